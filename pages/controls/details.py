"""The tabs under the player. Only the open one is worked out."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core import Trajectory, limits, table
from core.data.selection import CHOICES
from core.inference.formulas import update_formula
from core.inference.listed_table import listed_table
from core.inference.reasons import why_missing
from core.inference.report import as_csv
from core.inference.trajectory import animation_steps
from core.notation import Word, write
from core.text.digits import show_chance
from core.views.panels.predictive_panel import expectation_scene

from ..host import player
from . import analysis
from .data_preview import data_preview
from .inputs import acting, bound, plain
from .problems import explained
from .state import ARRANGEMENT, READING, State


def questions(state: State) -> list[str]:
    return [line.strip() for line in state["ask"].splitlines() if line.strip()]


def _this_step(state: State) -> tuple[Trajectory, int, int]:
    """The trajectory, and the rows that the step on screen goes from and to."""
    trajectory = analysis.trajectory(state)
    steps = animation_steps(trajectory.data.rows)
    index = int(np.searchsorted(steps, state.row, "right")) - 1
    return trajectory, 0 if state["view"] == "all" else int(steps[max(index - 1, 0)]), int(steps[index])


def _formula(state: State) -> None:
    trajectory, before, after = _this_step(state)
    rows = f"row {after:,}" if after - before == 1 else f"rows {before + 1:,} to {after:,}"
    st.caption(
        f"The update by {rows}. It follows the player whenever that rests."
        if after
        else "Step forward to see the numbers go in."
    )
    st.latex(
        state.memo("formula", (analysis.key(state), before, after), lambda: update_formula(trajectory, before, after))
    )
    if (columns := listed_table(trajectory, before, after)) is not None:
        formats = {name: st.column_config.NumberColumn(format="%.4g") for name in columns}
        st.dataframe(pd.DataFrame(columns), column_config=formats, hide_index=True, width="content")


def _steps(state: State) -> None:
    start, level = analysis.trajectory(state), analysis.view(state).level
    trajectory = start.at(animation_steps(start.data.rows))
    columns = state.memo("table", (analysis.key(state), level), lambda: table(trajectory, level))
    st.download_button(
        "Download as CSV",
        lambda: as_csv(columns).encode("utf-8-sig"),
        "steps.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    formats = {
        name: st.column_config.NumberColumn(format="%.6g")
        for name in columns
        if name not in ("step", "observation", "n")
    }
    st.dataframe(pd.DataFrame(columns), column_config=formats, hide_index=True, placeholder="—")


def _ask(state: State) -> None:
    trajectory, _, row = _this_step(state)
    example = f"{write(Word(trajectory.names[0]))} < 0.5"
    with st.container(horizontal=True, wrap=False):
        bound(
            st.text_area,
            "Questions, one on each line",
            "ask",
            state["ask"],
            state.setter("ask"),
            placeholder=f"{example}\nnext >= 1",
            height=100,
        )
        bound(
            st.text_input,
            "next is the total over",
            "future",
            state["future"],
            state.setter("future"),
            placeholder="one observation",
            width=190,
        )
    rows = sorted({0, row, trajectory.data.rows})
    moments = trajectory.at(rows)
    titles = [
        "Before any data" if own == 0 else f"After all {own:,} rows" if own == rows[-1] else f"After {own:,} rows"
        for own in rows
    ]
    for question in questions(state)[: limits.QUESTIONS]:
        with explained(state), st.container(horizontal=True):
            for step, (title, chance) in enumerate(
                zip(titles, moments.ask(question, analysis.future(state)).tolist(), strict=True)
            ):
                reason = f"No answer: {why_missing(moments, 'answer', '', step)}." if np.isnan(chance) else ""
                st.metric(
                    plain(f"P({question}) · {title.lower()}"),
                    show_chance(float(chance), 4),
                    delta_description=reason or None,
                )


def _expected(state: State) -> None:
    st.caption("What the first prior expects to see, before any data. If this looks absurd, so is the prior.")
    build = partial(expectation_scene, analysis.trajectory(state), analysis.view(state).level)
    player.still(player.encoded(state, "expected", analysis.key(state, "level"), build), "expected")


def _python(state: State) -> None:
    uploaded = state.source == "Upload" and state.upload is not None
    data = (
        f"Path({state.upload.name!r})"
        if uploaded and state.upload
        else repr(state["data"] if state.source != "Upload" else "")
    )
    arguments = [repr(state["likelihood"]), repr(state["prior"]), data]
    arguments += [f"{name}={value!r}" for name, value in state.pick(*CHOICES, *READING, *ARRANGEMENT).items() if value]
    arguments += ["skip=True"] * bool(state["skip"])
    asked = [f"level={analysis.view(state).level}", *[f"ask={questions(state)!r}"] * bool(questions(state))]
    asked += [f"future={analysis.future(state)}"] * bool(state["future"])
    function, call = "update", ", ".join(arguments)
    if uploaded and state.upload and state.upload.table:
        function, call, uploaded = "open_saved", '"analysis.json"', False
        st.caption("These data are in no file yet. Save the analysis through the player's Share button first.")
    lines = ["from pathlib import Path", ""] * uploaded + [
        f"from nextprior.core import {', '.join(sorted([function, 'summary']))}",
        "",
        f"trajectory = {function}({call})",
        f"print(summary(trajectory, {', '.join(asked)}))  # after all the data",
        f"print(summary(trajectory.at({_this_step(state)[2]}), {', '.join(asked)}))  # at the step on screen",
    ]
    st.code("\n".join(lines), "python", wrap_lines=True)


_TABS: dict[str, Callable[[State], None]] = {
    "Formula": _formula,
    "Steps": _steps,
    "Ask": _ask,
    "Data": data_preview,
    "What the prior expects": _expected,
    "Python": _python,
}


def details(state: State, titles: Sequence[str] = tuple(_TABS)) -> None:
    first = state.memo(
        "first tab", None, lambda: "Ask" if state["ask"] else titles[0] if "Formula" in titles else "Data"
    )
    tabs = st.tabs(list(titles), key=f"details/{titles[0]}", default=first, on_change=acting(bool))
    for tab, show in zip(tabs, map(_TABS.__getitem__, titles), strict=True):
        if tab.open:
            with tab, explained(state):
                show(state)
