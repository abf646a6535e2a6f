"""The state's strings as the core's objects, each worked out again only when what it rests on changes."""

import contextlib
from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from core import InputError, Trajectory
from core.analysis import trajectory_of
from core.assumptions import Likelihood, parse_likelihood
from core.assumptions.regression import Regression
from core.data.arrangement import arranged
from core.data.doubts import NONE
from core.data.observations import Observations
from core.data.reader import Reading, ReadOptions, read_file, read_typed
from core.data.selection import CHOICES, Selection
from core.data.sources import as_form, example_of, load, table_of_form
from core.data.table import Table
from core.errors import listed
from core.inference.regression.trajectory import RegressionTrajectory
from core.inference.report import check_level
from core.notation import number, parse
from core.text.digits import show
from core.views.panels.display import Display

from .state import ARRANGEMENT, READING, SELECTION, State

_SLOW_FILE = 1_000_000


class WrongPageError(InputError):
    def __init__(self, page: str) -> None:
        super().__init__(f"This likelihood belongs on the {page.capitalize()} page.")
        self.page = page


def source_key(state: State) -> Hashable:
    return state.upload if state.source == "Upload" else state["data"], *state.pick(*READING).values()


def reading(state: State) -> Reading | None:
    """The cells behind the data, unless they are simulated or summarised."""

    def read() -> Reading | None:
        options = ReadOptions(**state.pick(*READING))
        if state.source != "Upload":
            form = as_form(state["data"])
            if form is None:
                return read_typed(state["data"], options)
            table = table_of_form(form)
            return Reading(table, ReadOptions()) if table else None
        if state.upload is None:
            return read_typed("")
        if state.upload.table:
            return Reading(state.upload.table, ReadOptions())
        if len(state.upload.content) < _SLOW_FILE:
            return read_file(state.upload.content, options)
        with st.spinner("Reading the file…", show_time=True):
            return read_file(state.upload.content, options)

    return state.memo("reading", source_key(state), read)


def table(state: State) -> Table | None:
    """None too if the cells cannot be read; `observations` then says why."""
    try:
        found = reading(state)
    except InputError:
        return None
    return found.table if found else None


def data_key(state: State) -> Hashable:
    return state["likelihood"], source_key(state), state.anchor, *state.pick(*SELECTION, *ARRANGEMENT).values()


def selection(state: State) -> Selection:
    chosen = state.pick(*CHOICES)
    chosen |= {name: own for name, own in example_choices(state).items() if not chosen[name]}
    return Selection(**chosen, skip=bool(state["skip"]))


def example_choices(state: State) -> dict[str, str]:
    """The columns and labels that a gallery entry chooses for itself."""
    form = as_form(state["data"]) if state.source == "Example" else None
    chosen = {name: getattr(example_of(form), name) for name in ("column", "counts", "success")} if form else {}
    return {"counts": NONE, "missing": NONE} | {name: value for name, value in chosen.items() if value} if form else {}


def observations(state: State) -> tuple[Likelihood, Observations]:
    if lacking := [name for name in state.lacks() if name != "other"]:
        raise InputError(
            "This link could not hold its data. Upload or paste them again; everything else was kept."
            if "data" in lacking
            else f"This link could not hold its {listed(lacking, 'and')}. Enter that again; everything else was kept."
        )

    def observe() -> tuple[Likelihood, Observations]:
        likelihood, found = parse_likelihood(state["likelihood"]), reading(state)
        written = state.source != "Upload" and as_form(state["data"])
        likelihood, data = load(found.table if found and not written else state["data"], likelihood, selection(state))
        return likelihood, replace(arranged(likelihood, data, **state.pick(*ARRANGEMENT)), anchor=state.anchor)

    return state.memo("observations", data_key(state), observe)


def likelihood(state: State) -> Likelihood | None:
    """The likelihood as far as it can be known, even while the data are at fault."""
    with contextlib.suppress(InputError):
        return observations(state)[0]
    with contextlib.suppress(InputError):
        return parse_likelihood(state["likelihood"])
    return None


def key(state: State, *settings: str) -> Hashable:
    """Changes whenever the analysis or one of these settings does."""
    return data_key(state), state["prior"], *state.pick(*settings).items()


def trajectory(state: State, prior: str | None = None) -> Trajectory:
    model, data = observations(state)
    if isinstance(model, Regression) != (st.session_state["scope"] == "regression"):
        raise WrongPageError("regression" if isinstance(model, Regression) else "update")
    return trajectory_of(model, state["prior"] if prior is None else prior, data, [0])


def regression(state: State) -> RegressionTrajectory:
    found = trajectory(state)
    assert isinstance(found, RegressionTrajectory)
    return found


def observed_name(state: State) -> str:
    with contextlib.suppress(InputError):
        return observations(state)[1].name
    return state["column"] or "y"


def setting(state: State, name: str, default: float) -> float:
    return number(parse(state[name], name), name) if state[name] else default


def whole_setting(state: State, name: str, default: int, most: int = 2**32 - 1) -> int:
    value = setting(state, name, default)
    if not 0 <= value <= most or value != int(value):
        raise InputError(f"{name} must be a whole number from 0 to {most:,}, not {show(value, 15)}.")
    return int(value)


def future(state: State) -> float | None:
    return setting(state, "future", 1) if state["future"] else None


def view(state: State) -> Display:
    return Display(state["view"] == "all", check_level(setting(state, "level", 0.95)), state["interval"] == "hdi")
