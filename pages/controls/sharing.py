"""The link, its QR code, and an analysis as a file: to save, to open, or to play offline."""

import html
import io
from functools import partial
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

import pages
from core import InputError, limits
from core.data.writing import cells
from core.pacing import budgeted
from core.scene.standalone import standalone
from core.state.saved import Saved
from core.state.settings import Upload

from ..host import address, player
from .inputs import acting, plain
from .state import READING, State, current

_MOST_IN_A_QR_CODE = 1_500
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def link_to(page: str, query: dict[str, list[str]]) -> str:
    here, shown = st.context.url or "", st.session_state["page"]
    base = here.rstrip("/").removesuffix(f"/{shown}")
    # Streamlit cuts the page's name out of its own address, even from the middle of the base path.
    if (prefix := st.get_option("server.baseUrlPath").strip("/")) and not base.endswith(prefix):
        base = urlsplit(here)._replace(path=f"/{prefix}").geturl()
    return f"{base}/{page * (page != 'update')}?{urlencode(query, doseq=True, safe='(),*')}"


def qr_code(link: str, width: int) -> None:
    picture = io.BytesIO()
    segno.make(link, error="l", micro=False).save(
        picture, kind="svg", light="white", border=3, omitsize=True, xmldecl=False
    )
    st.image(picture.getvalue().decode(), width=width, alt="QR code of the link")


def unreachable() -> str | None:
    """Why a phone could not follow a link to this server, with the way out."""
    if st.get_option("server.address") in _LOOPBACK and urlsplit(st.context.url or "").hostname in _LOOPBACK:
        return (
            "Phones cannot reach this copy: it listens on this computer only. Start it with "
            "`make run FLAGS=--server.address=0.0.0.0` (or give `nextprior` that flag) and open the Network URL "
            "that it prints, or use a deployed copy."
        )
    if urlsplit(st.context.url or "").hostname in _LOOPBACK:
        return (
            "Phones cannot follow an address on this computer. "
            "Open this page by the Network URL that the server printed."
        )
    return None


def _saver(state: State, page: str) -> partial[bytes]:
    """The cells are gathered only on a click, and then on another thread."""
    linked = state.address or {}
    settings = {name: value for name, value in linked.items() if name not in ("omitted", "kept", "player")}
    settings |= state.pick(*filter(None, linked.get("omitted", "").split(",")))
    if state.source != "Upload" or state.upload is None:
        return partial(Saved(page, settings | (state.pick("data") if "likelihood" in settings else {})).write)
    settings = {name: value for name, value in settings.items() if name not in (*READING, "data")}
    name, columns = state.upload.name, address.columns_in_use(state)
    return partial(lambda: Saved(page, settings, name, {own.name: cells(own) for own in columns}).write())


def open_saved_file(content: bytes) -> None:
    with budgeted():
        saved = Saved.read(content)
    if saved.page not in pages.PAGES:
        raise InputError("This saved analysis is damaged: it names no page of NextPrior.")
    table = saved.table
    st.session_state["opening"] = saved, table and Upload.of(saved.name, content, table)
    st.session_state["switch to"] = saved.page
    _dismiss()


def _dismiss() -> None:
    st.session_state.pop("sharing", None)
    st.session_state["dialogs"] = st.session_state.get("dialogs", 0) + 1


@st.dialog("Share", width="large", on_dismiss=acting(_dismiss))
def _dialog(state: State, scene: bytes, row: int) -> None:
    shown = st.session_state["page"]
    page = "update" if shown == "classroom" else shown
    query = {
        name: values for name, values in address.as_query(state.address or {}).items() if name not in ("player", "kept")
    }
    link = link_to(page, query)
    code, rest = st.columns([2, 3], gap="medium")
    with code:
        if len(link) <= _MOST_IN_A_QR_CODE:
            qr_code(link, 420)
        else:
            st.info("This link is too long for a QR code that phones can read.")
        st.caption(unreachable() or "")
    with rest:
        st.markdown(
            "**Link** to the step on screen"
            + ". It leaves out the data, which are too large for it." * ("omitted" in query)
        )
        st.code(link, None)
        st.markdown("**Embed** the player alone")
        alone = link_to(page, query | {"player": ["only"], "embed": ["true"]})
        st.code(
            f'<iframe src="{html.escape(alone)}" width="100%" height="680" '
            f'title="NextPrior" allow="fullscreen"></iframe>',
            None,
        )
        with st.container(horizontal=True):
            offline = partial(standalone, scene, pages.PAGES[page], row, **player.layers(state))
            st.download_button(
                "Offline player", offline, "nextprior.html", "text/html", on_click="ignore", icon=":material/wifi_off:"
            )
            st.download_button(
                "Save the analysis",
                _saver(state, page),
                "analysis.json",
                "application/json",
                on_click="ignore",
                icon=":material/save:",
            )
        if file := st.file_uploader(
            "Open a saved analysis",
            key=f"saved/{st.session_state.get('dialogs')}",
            max_upload_size=limits.SAVED_BYTES // 10**6 + 1,
        ):
            try:
                open_saved_file(file.getvalue())
                st.rerun()
            except InputError as error:
                st.error(plain(str(error)), icon=":material/error:")


def show_dialog() -> None:
    """Comes after the page, which has by then written its address."""
    page, row = st.session_state["sharing"]
    if page == st.session_state["page"] and "room" not in st.query_params:
        _dialog(current(), st.session_state["on show"], row)
