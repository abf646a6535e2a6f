"""The address holds the settings, so that reloading and sharing lose nothing."""

import contextlib
from dataclasses import replace

import streamlit as st

from core import InputError
from core.state import analysis, links
from core.state.history import History
from core.text.messages import say
from core.views.view import Page
from core.views.visit import Visit

from .session import session
from .storage import forget_answer, keep_in_tab, kept

_SLOW_FILE = 1_000_000


def _query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _settle_echoes() -> None:
    """A widget that reports the value we just replaced has not yet heard of ours, unless nothing else changed."""
    echoes, session().echoes = session().echoes, []
    if len(echoes) == 1 and not session().touched:
        echoes[0]()


def leave_for(name: str) -> None:
    """For a page without settings."""
    session().page, session().touched = name, False


def enter(page: Page) -> Visit:
    """The settings are taken from the address on arrival, and when the browser goes back or forward."""
    _settle_echoes()
    tab, item = session(), f"data-{page.scope}"
    given = links.from_query((name, text) for name, texts in _query().items() for text in texts)
    visit, opened = tab.visits.get(page.scope), st.session_state.pop("opening", None)
    # A widget's message can carry an address older than the one just written.
    if opened or not visit or (given and given != tab.addresses.get(page.scope) and not tab.touched):
        visit = Visit(page, opened or page.opened(given, over=visit.settings if visit else None), History())
        forget_answer(item)
    elif page.name != tab.page:
        moved = visit.settings.at(visit.settings.step)
        visit.settings = moved if visit.page is page else moved.without("frame")
    visit.page, tab.visits[page.scope], tab.scope = page, visit, page.scope
    settings = replace(visit.settings, anchor=None)
    if settings.lacks:
        settings = links.completed(settings, kept(item) or "")
    if settings.source == "Upload" and settings.upload and len(settings.upload.content) > _SLOW_FILE:
        with st.spinner(say(t"Reading the file…"), show_time=True), contextlib.suppress(InputError):
            analysis.reading(settings)
    visit.settings = page.view(settings).prepare(settings)
    tab.dragging, tab.touched, tab.page = False, False, page.name
    return visit


def write(visit: Visit) -> None:
    address, for_the_tab = visit.page.link(visit.settings)
    if "omitted" in address:
        keep_in_tab(f"data-{visit.page.scope}", None if visit.settings.lacks else for_the_tab)
    session().addresses[visit.page.scope] = address
    if (wanted := links.as_query(address)) != _query():
        st.query_params.from_dict(wanted)
