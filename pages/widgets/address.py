"""The address holds the analysis, so that reloading and sharing lose nothing."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote_plus

import streamlit as st

from core import InputError, limits
from core.data.gallery import Example
from core.data.selection import used_columns
from core.data.sources import as_form, example_of
from core.data.table import Column
from core.data.writing import cells, table_notation
from core.inference.starting_points import starting_prior
from core.model import parse_likelihood
from core.model.regression import Regression

from . import analysis
from .inputs import settle_echoes
from .state import ARRANGEMENT, OPENING, READING, SELECTION, State, switch_to

_SHARED = (*OPENING, *SELECTION, *READING, *ARRANGEMENT, "level", "step", "player")
_OMITTED = "omitted"
# These are repeated in the address, and kept as one on each line.
_REPEATED = ("ask", "priors", "models", "hypotheses")


def of_example(example: Example) -> dict[str, str]:
    given = {"likelihood": example.likelihood, "prior": example.prior, "ask": example.ask}
    given |= {"at": example.at} if example.at else {}
    return given | {"data": f'example("{example.name}")'}


def source_of(data: str) -> str:
    try:
        form = as_form(data)
    except InputError:
        return "Type"
    return {"simulate": "Simulate", "example": "Example"}.get(form.name if form else "", "Type")


def page_of(example: Example) -> str:
    return "regression" if isinstance(parse_likelihood(example.likelihood), Regression) else "update"


def adopt(state: State, given: dict[str, str], opening: Mapping[str, str]) -> None:
    """Starts afresh from a link. What it leaves out is filled in to suit what it gives."""
    values = dict(opening) if "likelihood" not in given else {"data": ""}
    try:
        if (form := as_form(given.get("data", ""))) and form.name == "example" and "likelihood" not in given:
            values |= of_example(example_of(form))
        elif "likelihood" in given and "prior" not in given:
            values["prior"] = starting_prior(parse_likelihood(given["likelihood"]))
    except InputError:
        pass  # The page meets the same fault, and explains it.
    state.values = values | given
    state.source = "Upload" if given.get(_OMITTED) else source_of(state["data"])
    state.move(state.row)


def enter(page: str, opening: Mapping[str, str] | None = None) -> State:
    """The state, taken from the address on arrival and when the browser goes back or forward.

    A page that gives its `opening` settings has a state of its own, apart from the analysis.
    """
    settle_echoes()
    state = switch_to("analysis" if opening is None else page, opening or OPENING)
    given = {
        name: "\n".join(st.query_params.get_all(name)) if name in _REPEATED else st.query_params[name]
        for name in st.query_params
    }
    saved, upload = st.session_state.pop("opening", (None, None))
    if saved:
        given, state.address, state.touched = dict(saved.settings), None, False
    # A widget's message can carry an address older than the one just written.
    if given and given != state.address and not state.touched:
        if opening is None or "likelihood" in opening:
            adopt(state, given, opening or OPENING)
        else:
            state.values = {**opening, **given}
            state.move(state.row)
        if upload:
            state.source, state.upload = "Upload", upload
    elif page != st.session_state.get("page", page):
        state.set(**({"frame": ""} if opening is None else {}))
        state.move(state.row)
    state.dragging, state.anchor = False, None
    state.acted, state.touched, st.session_state["page"] = state.touched, False, page
    return state


def _fits(data: str) -> bool:
    return len(data) <= limits.LINK_LENGTH and len(quote_plus(data)) <= limits.LINK_LENGTH


def columns_in_use(state: State) -> list[Column]:
    """Only these go into a link or a saved analysis, which so give away nothing else from a file."""
    if (table := analysis.table(state)) is None:
        return []
    used = used_columns(table, parse_likelihood(state["likelihood"]), analysis.selection(state))
    return used + [own for own in table.columns if own.name == state["group"] and own not in used]


def _uploaded_notation(state: State) -> str | None:
    table = analysis.table(state)
    if table is None or len(table.lines) > limits.LINK_LENGTH // 2:
        return None
    try:
        columns = columns_in_use(state)
    except InputError:
        return None
    return table_notation({column.name: cells(column) for column in columns})


def linked_data(state: State) -> str | None:
    """The data as a link holds them, or None if they do not fit."""
    if state.source != "Upload":
        return state["data"] if _fits(state["data"]) else None
    if state.upload is None:
        return None if state[_OMITTED] else ""
    data = state.memo("link", (analysis.data_key(state), state["group"]), lambda: _uploaded_notation(state))
    return data if data is not None and _fits(data) else None


def write(state: State, own: Sequence[str]) -> None:
    """`own` names the settings of this page alone."""
    data = linked_data(state)
    address = {name: state[name] for name in (*_SHARED, *own) if state[name]} | {"data": data or ""}
    if data is None:
        address[_OMITTED] = "data"
    elif state.source == "Upload":
        address = {name: value for name, value in address.items() if name not in READING}
    _show(state, address)


def write_all(state: State) -> None:
    """For a page with a state of its own. Every setting is written, so that a link outlives changes of default."""
    _show(state, {name: value for name, value in state.values.items() if value})


def as_query(address: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: value.split("\n") if name in _REPEATED else [value] for name, value in address.items()}


def _show(state: State, address: dict[str, str]) -> None:
    state.address, wanted = address, as_query(address)
    if wanted != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(wanted)
