"""Adding, moving and taking back a regression's points."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from core import InputError
from core.data.doubts import NONE
from core.data.reader import read_typed
from core.data.writing import table_notation
from core.model.regression import column_key

from . import actions, analysis
from .data_controls import change_source
from .data_preview import EDITABLE_ROWS
from .player import Handlers
from .state import SELECTION, State

type Points = list[tuple[float, float]]
_MOST_UNDONE = 50


class Edit(NamedTuple):
    before: Points
    data: str
    """What it led to."""
    row: int | None
    """The row that was dragged."""


def _editable(state: State) -> bool:
    model, data = analysis.observations(state)
    trajectory = analysis.regression(state)
    return (
        len(model.columns) == len(trajectory.likelihood.predictors) == 1
        and data.counts is None
        and data.rows <= EDITABLE_ROWS
    )


def _rewrite(state: State, change: Callable[[Points], Points]) -> tuple[Points, int]:
    """Gives the points as they were, and how many there now are.

    Edited points are typed data from then on; a simulation, file or example is set aside as it was.
    """
    if not _editable(state):
        raise InputError(f"Points can be edited for one predictor and up to {EDITABLE_ROWS} rows.")
    (name,), data = analysis.regression(state).likelihood.predictors, analysis.observations(state)[1]
    before = list(zip(data.columns[column_key(name)].tolist(), data.y.tolist(), strict=True))
    points = change(before)
    if state.source != "Type":
        change_source(state, "Type")
    observed = data.name if data.rows and data.name != name else "y"
    columns = {name: [x for x, _ in points], observed: [y for _, y in points]}
    # A point put at 99 is meant to be there.
    state.set(**dict.fromkeys((*SELECTION, "shuffle"), ""))
    state.set(data=table_notation(columns), column=observed * (observed != "y"), missing=NONE)
    return before, len(points)


def _history(state: State) -> list[Edit]:
    """The edits that led to the present data."""
    edits: list[Edit] = st.session_state.setdefault("point edits", [])
    if edits and edits[-1].data != state["data"]:
        edits.clear()
    return edits


def _edit(state: State, change: Callable[[Points], Points], row: int | None = None) -> int:
    edits = _history(state)
    before, count = _rewrite(state, change)
    # A drag is many moves of one row, and is undone at once.
    if row is not None and edits and edits[-1].row == row:
        before = edits.pop().before
    edits[:] = [*edits[-_MOST_UNDONE:], Edit(before, state["data"], row)]
    return count


def _undo(state: State) -> None:
    edits = _history(state)
    state.move(_rewrite(state, lambda points: edits.pop().before if edits else points[:-1])[1])


def _placed(state: State, place: dict[str, Any]) -> tuple[float, float]:
    """With no more digits than a pointer can give."""
    x, y = (
        round(float(place[own]), 2 - math.floor(math.log10(high - low)))
        for own, (low, high) in zip("xy", place["ranges"], strict=True)
    )
    trials = analysis.observations(state)[0].known.get("trials")
    return x, y if trials is None else float(round(min(max(y, 0), 1) * trials))


def _add(state: State, point: tuple[float, float]) -> None:
    state.move(_edit(state, lambda points: [*points, point]), "step")


def _add_typed(state: State, text: str) -> None:
    numbers = [value for own in read_typed(text).table.columns for value in own.numbers.tolist()]
    if len(numbers) != 2 or not all(map(math.isfinite, numbers)):
        raise InputError("Give the predictor and then the outcome, with a space between them.")
    _add(state, (numbers[0], numbers[1]))


def _move(state: State, place: dict[str, Any]) -> None:
    point, data = _placed(state, place), analysis.observations(state)[1]
    state.anchor = data.anchor or data
    _edit(state, lambda points: [point if row == place["row"] else own for row, own in enumerate(points)], place["row"])
    # These are not new data, so the player stays at its step.
    state.memo("suited", analysis.source_key(state), bool)


def controls(state: State) -> dict[str, Any]:
    buttons: list[dict[str, Any]] = [
        {"label": "Shuffle", "title": "Shuffle the order: the path changes, the end does not", "action": "shuffle"}
    ]
    handlers: Handlers = {
        "plot": lambda place: _add(state, _placed(state, place)),
        "type": lambda text: _add_typed(state, str(text)),
        "move": lambda place: _move(state, place),
        "undo": lambda _: _undo(state),
        "clear": lambda _: state.move(_edit(state, lambda points: [])),
        "shuffle": lambda _: actions.shuffle(state),
    }
    if editable := _editable(state):
        buttons = [
            {"label": "+ add", "title": "Add a point", "action": "add", "hint": "x y"},
            {"label": "Undo", "title": "Take back the last edit, or else the last point", "action": "undo"},
            *buttons,
            {"label": "Clear", "title": "Start with no points, and click to add them", "action": "clear"},
        ]
    return {"actions": buttons, "handlers": handlers, "plotting": editable}
