"""Adding, moving and taking back a regression's points."""

import math
from typing import Any

import numpy as np

from core import InputError
from core.assumptions.regression import column_key
from core.data.arrangement import arranged
from core.data.doubts import NONE
from core.data.observations import Observations
from core.data.reader import read_typed
from core.data.selection import used_columns
from core.data.writing import cells, table_notation

from ..host.player import Handlers
from . import actions, analysis
from .data_controls import change_source, replace_table
from .data_preview import EDITABLE_ROWS
from .state import SELECTION, State

type Columns = dict[str, list[float | str]]


def _editable(state: State) -> bool:
    (model, data), table = analysis.observations(state), analysis.table(state)
    return (
        len(model.columns) == len(analysis.regression(state).likelihood.predictors) == 1
        and data.counts is None
        and (len(table.lines) if table else data.rows) <= EDITABLE_ROWS
    )


def _put(state: State, point: tuple[float, float], step: int | None = None) -> None:
    """Moves the point that comes at a step, or adds one. The table's other cells stay as they are."""
    if not _editable(state):
        raise InputError(f"Points can be edited for one predictor and up to {EDITABLE_ROWS} rows.")
    model, data, table = analysis.regression(state).likelihood, analysis.observations(state)[1], analysis.table(state)
    (across,) = model.predictors
    if table and len(table.lines):
        observed, across = (own.name for own in used_columns(table, model, analysis.selection(state)))
        columns: Columns = {own.name: cells(own) for own in table.columns}
        kept = np.delete(np.arange(len(table.lines)), np.concatenate(list(data.skipped.values())))
        rows = arranged(model, Observations(kept.astype(float)), shuffle=state["shuffle"]).y.astype(int).tolist()
    else:
        observed, rows = "y", list(range(data.rows))
        columns = {across: data.columns[column_key(across)].tolist(), observed: data.y.tolist()}
        state.set(shuffle="")
    if step is None:
        rows, step = [len(columns[observed])], 0
        columns = {name: [*own, ""] for name, own in columns.items()}
    x, y = point
    if data.labels and y not in (0, 1):
        raise InputError("The outcome must be 0 or 1.")
    spelt = data.labels and any(isinstance(own, str) and own for own in columns[observed])
    columns[across][rows[step]], columns[observed][rows[step]] = x, data.labels[int(y)] if spelt else y
    # A point put at 99 is meant to be there.
    state.set(column=observed if observed != "y" else "", missing=state["missing"] or NONE)
    replace_table(state, columns)


def _clear(state: State) -> None:
    (across,) = analysis.regression(state).likelihood.predictors
    change_source(state, "Type")
    state.set(data=table_notation({across: [], "y": []}), **dict.fromkeys((*SELECTION, "shuffle"), ""))
    state.move(0)


def _placed(state: State, place: dict[str, Any]) -> tuple[float, float]:
    """With no more digits than a pointer can give."""
    x, y = (
        round(float(place[own]), 2 - math.floor(math.log10(high - low)))
        for own, (low, high) in zip("xy", place["ranges"], strict=True)
    )
    trials = analysis.observations(state)[0].known.get("trials")
    return x, y if trials is None else float(round(min(max(y, 0), 1) * trials))


def _add(state: State, point: tuple[float, float]) -> None:
    rows = analysis.observations(state)[1].rows
    _put(state, point)
    state.move(rows + 1, "step")


def _add_typed(state: State, text: str) -> None:
    numbers = [value for own in read_typed(text).table.columns for value in own.numbers.tolist()]
    if len(numbers) != 2 or not all(map(math.isfinite, numbers)):
        raise InputError("Give the predictor and then the outcome, with a space between them.")
    _add(state, (numbers[0], numbers[1]))


def _move(state: State, place: dict[str, Any]) -> None:
    point, data = _placed(state, place), analysis.observations(state)[1]
    state.anchor = data.anchor or data
    if 0 <= place["row"] < data.rows:
        _put(state, point, int(place["row"]))
    # These are not new data, so the player stays at its step.
    state.memo("suited", analysis.source_key(state), bool)


def _undo(state: State) -> None:
    state.undo()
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
        "clear": lambda _: _clear(state),
        "shuffle": lambda _: actions.shuffle(state),
    }
    if editable := _editable(state):
        buttons = [
            {"label": "+ add", "title": "Add a point", "action": "add", "hint": "x y"},
            {"label": "Undo", "title": "Take back the last change", "action": "undo"},
            *buttons,
            {"label": "Clear", "title": "Start with no points, and click to add them", "action": "clear"},
        ]
    return {"actions": buttons, "handlers": handlers, "plotting": editable}
