"""Where the data come from, and which of their columns are used."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import streamlit as st

from core import InputError, limits
from core.assumptions import Likelihood
from core.assumptions.regression import Regression
from core.data import outcomes
from core.data.arrangement import added_words
from core.data.doubts import NONE
from core.data.gallery import Example, examples
from core.data.selection import used_columns
from core.data.simulation import DEFAULT_ROWS, DEFAULT_SEED
from core.data.sources import as_form, example_of, table_of_cells
from core.data.suggestions import suitable
from core.data.table import Column, Table
from core.data.writing import table_notation
from core.inference.starting_points import simulation
from core.state.saved import is_saved
from core.state.settings import Upload
from core.text.digits import counted

from ..host import address
from . import analysis
from .inputs import acting, bound, button, menu, plain, switch
from .likelihood_controls import CHOICES, choose_family
from .regression_controls import swap_predictor
from .sharing import open_saved_file
from .simulation_controls import simulation_controls
from .state import ARRANGEMENT, READING, SELECTION, State

_SOURCES = ("Simulate", "Type", "Upload", "Example")
_ADDED_SHOWN = 60
_MOST_LABELS = 30
_FILE_CHOICES = dict.fromkeys((*SELECTION, *READING, "group"), "")


def choose_example(state: State, name: str) -> None:
    state.source = "Example"
    state.set(
        **_FILE_CHOICES
        | dict.fromkeys((*ARRANGEMENT, "future", "priors", "models", "other", "group", "at"), "")
        | address.of_example(examples()[name])
    )
    state.move(0)


def change_source(state: State, source: str) -> None:
    likelihood = analysis.likelihood(state)
    simulated = source == "Simulate" and likelihood is not None
    data = simulation(likelihood, DEFAULT_ROWS, DEFAULT_SEED) if simulated and likelihood else ""
    # A simulation belongs to one likelihood; typed and uploaded data outlive it.
    old, new = (("data", name, state["likelihood"] * (name == "Simulate")) for name in (state.source, source))
    state.swap(
        old,
        new,
        {"data": data, "omitted": "", "other": "", **_FILE_CHOICES, **dict.fromkeys(ARRANGEMENT, "")},
    )
    state.source = source


def replace_table(state: State, columns: Mapping[str, Sequence[float | str]]) -> None:
    """An edited upload stays an upload, so that links still hold only the columns in use. Other data become typed."""
    if state.source == "Upload" and state.upload:
        title = f"{state.upload.name.removesuffix(', edited')}, edited"
        state.upload = Upload.of(title, repr(columns).encode(), table_of_cells(columns))
        return
    kept = analysis.example_choices(state) | {name: state[name] for name in (*SELECTION, *ARRANGEMENT) if state[name]}
    change_source(state, "Type")
    state.set(**kept, data=table_notation(columns))


def _choose_column(state: State, likelihood: Likelihood, name: str) -> None:
    """What was said of the old column's cells does not hold for the new one's."""
    before = analysis.observed_name(state)
    state.set(column=name, **dict.fromkeys(("success", "failure", "missing", "case", "skip", *ARRANGEMENT), ""))
    state.set(**{setting: "" for setting in ("counts", "group") if state[setting] == name})
    if isinstance(likelihood, Regression):
        swap_predictor(state, name, before)


def retype(state: State, text: str) -> None:
    """Answers about the old text hold for more of the same. Otherwise they hold only if they name what is there."""
    if state["data"] and not text.startswith(state["data"]):
        naming = ("success", "failure", "column", "counts", "group", "missing")
        state.set(
            **{name: "" for name in naming if state[name].casefold() not in text.casefold()}, doubtful="", skip=""
        )
    state.set(data=text)


def _type(state: State) -> None:
    hint = "H T H H, or 1.64 1.70, or cells from a spreadsheet, or summary(n=20, total=17)"
    hint = "x y\n1 2.1\n2 3.9" if st.session_state["scope"] == "regression" else hint
    bound(
        st.text_area,
        "Observations",
        "typed",
        state["data"],
        partial(retype, state),
        placeholder=hint,
        label_visibility="collapsed",
    )


def _upload(state: State) -> None:
    def receive() -> None:
        file = st.session_state["file"]
        if file and is_saved(file.getvalue()):
            open_saved_file(file.getvalue())
            return
        state.upload = Upload.of(file.name, file.getvalue()) if file else None
        # After a link that could not hold its file, the link's choice of columns still applies.
        state.set(
            **({} if state["omitted"] else _FILE_CHOICES),
            **({} if state["omitted"] else dict.fromkeys(ARRANGEMENT, "")),
        )
        state.set(omitted="")

    st.file_uploader(
        "A table: CSV, TSV, text, xlsx, xls or ods",
        key="file",
        on_change=acting(receive),
        max_upload_size=limits.FILE_BYTES >> 20,
    )
    if state.upload and state.upload.name != getattr(st.session_state["file"], "name", None):
        st.caption(plain(f"Using {state.upload.name}."))


def _examples_here() -> dict[str, Example]:
    page = "regression" if st.session_state["scope"] == "regression" else "update"
    return {name: example for name, example in examples().items() if address.page_of(example) == page}


def _example(state: State) -> None:
    chosen = None
    with contextlib.suppress(InputError):
        chosen = example_of(form) if (form := as_form(state["data"])) else None
    titles = {name: example.title for name, example in _examples_here().items()}
    menu(
        "Example",
        "example",
        chosen.name if chosen else None,
        titles,
        partial(choose_example, state),
        label_visibility="collapsed",
    )
    if chosen:
        st.caption(plain(f"{chosen.story} {'Made-up teaching data. ' * chosen.made_up}{chosen.credit}"))


def _sides(state: State, observed: Column) -> None:
    sides = {"failure": state["failure"], "success": state["success"]}
    with contextlib.suppress(InputError):
        labels = analysis.observations(state)[1].labels
        if not labels or (labels in (outcomes.COIN, ("0", "1")) and not any(sides.values())):
            return
        sides = dict(zip(sides, labels, strict=True))
    if not any(sides.values()):
        return

    def choose(side: str, label: str) -> None:
        other = "failure" if side == "success" else "success"
        # Giving one side the other's label swaps them.
        state.set(**{side: label, other: sides[side] if label == sides[other] else state[other] or sides[other]})

    rows = np.flatnonzero(~observed.missing)[:20_000]
    seen = state.memo(
        "labels", (observed, state["case"]), lambda: outcomes.sorted_labels(observed, rows, state["case"] or "ignore")
    )
    titles = {label: label for label in (*seen[:_MOST_LABELS], *sides.values()) if label}
    with st.container(horizontal=True, wrap=False):
        for side in ("success", "failure"):
            menu(f"Counts as a {side}", side, sides[side], titles, partial(choose, side))


def _columns(state: State, table: Table, likelihood: Likelihood) -> None:
    names = {column.name: column.name for column in table.columns}
    observed = None
    with contextlib.suppress(InputError):
        observed = used_columns(table, likelihood, analysis.selection(state))[0]
    if len(names) > 1:
        menu(
            "Observations are in",
            "column",
            observed.name if observed else state["column"],
            names,
            partial(_choose_column, state, likelihood),
        )
        menu(
            "Frequencies are in",
            "counts",
            state["counts"],
            {NONE if state["counts"] == NONE else "": "No column: one observation a row"} | names,
            state.setter("counts"),
        )
    if observed is None:
        return
    if not likelihood.has_labels:
        _sides(state, observed)
    if isinstance(likelihood, Regression):
        return
    fitting = state.memo("suggestions", (id(table), observed.name), lambda: suitable(observed))
    if fitting and (state.source == "Upload" or likelihood.family.name not in fitting):
        chosen = likelihood.family.name if likelihood.family.name in fitting else None

        def pick(name: str | None) -> None:
            if name:
                choose_family(state, name)

        bound(
            st.pills,
            "Likelihoods that suit these values",
            "suits",
            chosen,
            pick,
            options=fitting,
            format_func=lambda name: CHOICES[name].title,
        )


def _added(state: State) -> None:
    with contextlib.suppress(InputError):
        data, words = analysis.observations(state)[1], added_words(state["added"])
        shown = [
            word.strip('"') if word[0] == '"' or not data.labels else data.labels[int(float(word))]
            for word in words[-_ADDED_SHOWN:]
        ]
        more = "… " * (len(words) > len(shown))
        st.caption(plain(f"And {counted(len(words), 'observation')} added one by one: {more}{' '.join(shown)}"))


def data_controls(state: State, likelihood: Likelihood | None) -> None:
    switch(
        "Source of the data",
        "source",
        state.source,
        {name: name for name in _SOURCES},
        partial(change_source, state),
        width="stretch",
        size="small",
        wrap=False,
    )
    if state.source == "Simulate" and likelihood:
        with contextlib.suppress(InputError):
            simulation_controls(state, likelihood)
    elif state.source in ("Type", "Upload"):
        (_type if state.source == "Type" else _upload)(state)
        if likelihood and (table := analysis.table(state)) and len(table.lines):
            _columns(state, table, likelihood)
    elif state.source == "Example":
        _example(state)
    if state["added"]:
        _added(state)
    if state["shuffle"]:
        button("Back to the first order", state.setter("shuffle"), "", icon=":material/undo:", type="tertiary")
