"""What is wrong with the input, said where the picture would be, with the ways out as buttons."""

import contextlib
from collections.abc import Generator

import streamlit as st

import pages
from core import InputError
from core.data.arrangement import AddedError
from core.errors import AmbiguousInputError, UnusableRowsError
from core.text.digits import counted

from ..host import address
from . import analysis
from .inputs import button, plain
from .state import State

_MOST_BUTTONS = 20


def explain(state: State, error: InputError) -> None:
    asks = isinstance(error, AmbiguousInputError)
    (st.info if asks else st.error)(plain(str(error)), icon=":material/help:" if asks else ":material/error:")
    with st.container(horizontal=True):
        if isinstance(error, AmbiguousInputError):
            for index, (value, label) in enumerate(list(error.choices.items())[:_MOST_BUTTONS]):
                button(plain(label[:80]), state.setter(error.option), value, key=f"answer/{index}")
        elif isinstance(error, analysis.WrongPageError):
            link = state.pick("likelihood", "prior", "column") | {"data": address.linked_data(state) or ""}
            st.page_link(
                pages.page(error.page), label="Open it there", icon=":material/arrow_forward:", query_params=link
            )
        elif isinstance(error, UnusableRowsError) and not state["skip"]:
            button(f"Skip {counted(len(error.rows), 'unusable row')}", state.setter("skip"), "yes", key="skip")
        elif isinstance(error, AddedError):
            button("Drop the added observations", state.setter("added"), "", key="drop")


@contextlib.contextmanager
def explained(state: State) -> Generator[None]:
    try:
        yield
    except InputError as error:
        explain(state, error)


def is_about_data(state: State) -> bool:
    try:
        analysis.observations(state)
    except InputError:
        return True
    return False


def data_notes(state: State) -> None:
    """What was left out of the data, and whether the address could hold them."""
    notes = list(analysis.observations(state)[1].notes)
    if address.linked_data(state) is None:
        notes.append("These data are too large for a link: the address keeps everything else, and asks for them again.")
    if notes:
        st.info(plain(" ".join(notes)), icon=":material/info:")
