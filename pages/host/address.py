"""The address holds the analysis, so that reloading and sharing lose nothing."""

import contextlib
from collections.abc import Mapping, Sequence

import streamlit as st

from core import InputError, limits
from core.assumptions import parse_likelihood
from core.assumptions.regression import Regression
from core.data.arrangement import named
from core.data.gallery import Example
from core.data.selection import used_columns
from core.data.sources import as_form, example_of
from core.data.table import Column
from core.data.writing import cells, table_notation
from core.inference.starting_points import starting_prior
from core.state import links
from core.state.saved import Saved
from core.state.settings import History, Upload

from ..controls import analysis
from ..controls.inputs import settle_echoes
from ..controls.state import ARRANGEMENT, OPENING, READING, SELECTION, State, switch_to
from .storage import forget_answer, keep_in_tab, kept

_SHARED = (*OPENING, *SELECTION, *READING, *ARRANGEMENT, "level", "step", "player", "hide", "guess")
_OMITTED, _KEPT = "omitted", "kept"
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
    omitted = given.get(_OMITTED, "").split(",")
    state.values, state.history = values | dict.fromkeys(filter(None, omitted), "") | given, History()
    state.source = source_of(state["data"])
    if "data" in omitted:
        state.source, state.upload = "Upload", None
    forget_answer(_tab_item())
    state.move(state.row)


def _tab_item() -> str:
    return f"data-{st.session_state['scope']}"


def _take_back_from_the_tab(state: State) -> None:
    if rest := links.unpacked(kept(_tab_item()) or "", state[_KEPT]):
        state.set(**rest.settings, omitted="")
        state.source = "Upload" if rest.columns else source_of(state["data"])
        state.upload = Upload.of(rest.name, state[_KEPT].encode(), rest.table) if rest.columns else state.upload
        state.move(state.row)


def _name_the_added(state: State) -> None:
    """A link may give added labels by position, which the next change of labels would alter."""
    if state["added"].lstrip()[:1].isdigit():
        with contextlib.suppress(InputError):
            state.set(added=named(state["added"], analysis.observations(state)[1].labels))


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
    if state.lacks():
        _take_back_from_the_tab(state)
    _name_the_added(state)
    state.dragging, state.anchor = False, None
    state.acted, state.touched, st.session_state["page"] = state.touched, False, page
    return state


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
    data: str | None = state["data"]
    if state.source == "Upload":
        if state.upload is None:
            return None if "data" in state.lacks() else ""
        data = state.memo("link", (analysis.data_key(state), state["group"]), lambda: _uploaded_notation(state))
    return None if data is None or links.too_long({"data": data, "added": state["added"]}) else data


def _packed(state: State, texts: dict[str, str], with_upload: bool) -> str:
    """What the link leaves out, for the tab to keep."""
    columns: list[Column] = []
    with contextlib.suppress(InputError):
        columns = columns_in_use(state) if with_upload else []
    if with_upload and not 0 < sum(len(own.missing) for own in columns) <= limits.KEPT_CELLS:
        return ""

    def pack() -> str:
        name, table = state.upload.name if state.upload else "", {own.name: cells(own) for own in columns}
        return links.packed(Saved("", texts, name, table or None))

    return state.memo("packed", (frozendict(texts), *columns), pack)


def write(state: State, own: Sequence[str]) -> None:
    """`own` names the settings of this page alone."""
    data, uploaded = linked_data(state), state.source == "Upload"
    address = {name: state[name] for name in (*_SHARED, *own) if state[name]} | {"data": data or ""}
    if uploaded and not state.lacks() and data is not None:
        address = {name: value for name, value in address.items() if name not in READING}
    omitted = sorted({*links.too_long(address), *(["data"] if data is None else [])})
    if state.lacks():
        keep_in_tab(_tab_item(), None)
        address |= {name: state[name] for name in (_OMITTED, _KEPT) if state[name]}
    elif omitted:
        from_file = uploaded and "data" in omitted
        text = _packed(state, state.pick(*(name for name in omitted if name != "data" or not uploaded)), from_file)
        keep_in_tab(_tab_item(), text)
        address = {name: value for name, value in address.items() if name not in omitted or name == "data"}
        address |= {_OMITTED: ",".join(omitted)} | ({_KEPT: links.receipt(text)} if text else {})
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
