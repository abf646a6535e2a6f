"""The player's own buttons and gestures: add, undo, shuffle, and reshape the prior."""

from typing import Any

import numpy as np

from core import InputError
from core.assumptions.arguments import all_arguments
from core.assumptions.likelihood import with_labels
from core.data.arrangement import added_words, can_add, named
from core.data.doubts import NONE
from core.data.reader import ReadOptions, read_typed
from core.data.selection import Selection, observe
from core.families import FAMILIES, Family
from core.inference.elicitation import adjustable, dragged, written
from core.inference.starting_points import SKETCH_POINTS
from core.notation import Call, numbers, statements, write
from core.state.settings import History
from core.views.panels.narration import spoken

from ..host.player import Handlers
from . import analysis
from .data_controls import change_source
from .state import ARRANGEMENT, SELECTION, State

_MOST_BUTTONS = 6


def _buttons(state: State) -> list[dict[str, Any]]:
    likelihood, data = analysis.observations(state)
    offered: list[dict[str, Any]] = []
    if can_add(likelihood, data) and 0 < len(data.labels) <= _MOST_BUTTONS:
        order = range(len(data.labels))[:: 1 if likelihood.has_labels else -1]
        offered += [
            {
                "label": f"+ {spoken(data, data.labels[i])[:12]}",
                "title": "Add this observation",
                "action": "add",
                "value": i,
            }
            for i in order
        ]
    elif can_add(likelihood, data):
        offered.append({"label": "+ add", "title": "Add an observation", "action": "add"})
    others = (
        ("Undo", "Take back the last change", True),
        ("Shuffle", "Shuffle the order: the path changes, the end does not", data.summary is None),
        ("Clear", "Start with no data, and add them one by one", can_add(likelihood, data)),
    )
    return offered + [
        {"label": label, "title": title, "action": label.lower()} for label, title, shown in others if shown
    ]


def _add(state: State, values: list[float]) -> None:
    data = analysis.observations(state)[1]
    state.set(added=named(" ".join([state["added"], *map(write, values)]).strip(), data.labels))
    state.move(data.rows + len(values), "step")


def _add_typed(state: State, text: str) -> None:
    likelihood = analysis.observations(state)[0]
    # One word is one value, so its comma is a decimal mark.
    options = ReadOptions(separator="none" * (len(text.split()) == 1))
    _add(state, observe(read_typed(text, options).table, likelihood, Selection(missing=NONE))[1].y.tolist())


def _undo(state: State) -> None:
    """A link has no history, but its added observations can still be taken back."""
    if state.history.past or not state["added"]:
        state.undo()
        return
    state.history = History()
    rows, (seed, _, shuffled) = analysis.observations(state)[1].rows - 1, state["shuffle"].partition(":")
    # A row added later must not fall inside the shuffle.
    state.set(
        added=" ".join(added_words(state["added"])[:-1]),
        shuffle=seed and f"{seed}:{min(int(shuffled or rows), rows)}",
    )
    state.move(rows)


def shuffle(state: State) -> None:
    rows = analysis.observations(state)[1].rows
    state.set(shuffle=f"{int(state['shuffle'].partition(':')[0] or 0) % 1_000_000 + 1}:{rows}")


def _clear(state: State) -> None:
    """What was there is set aside: a simulation, a file or an example comes back with its source."""
    likelihood = analysis.observations(state)[0]
    if state.source != "Type":
        change_source(state, "Type")
    if likelihood.has_labels:
        state.set(likelihood=with_labels(likelihood.names))
    state.set(data="", **dict.fromkeys((*SELECTION, *ARRANGEMENT), ""))
    state.move(0)


def _only_statement(state: State) -> tuple[str, Call] | None:
    found = statements(state["prior"], "prior")
    name, node = found[0]
    return (f"{name} ~ " if name else "", node) if len(found) == 1 and isinstance(node, Call) else None


def _draggable(state: State) -> tuple[str, Family, tuple[float, ...]] | None:
    prefix, call = _only_statement(state) or ("", Call(""))
    family, prior = FAMILIES.get(call.name), analysis.trajectory(state).prior.components[0].form
    # A prior that was cut to its parameter's range no longer has the family's quantiles.
    whole = isinstance(prior, tuple) and getattr(prior[0], "member", None)
    if not family or not whole or not adjustable(family) or (family.kernel and 0 in all_arguments(family, call, True)):
        return None
    return prefix, family, all_arguments(family, call)


def handle_count(state: State) -> int:
    found = _draggable(state)
    return adjustable(found[1]) if found else 0


def _drag(state: State, move: dict[str, Any]) -> None:
    if found := _draggable(state):
        prefix, family, values = found
        try:
            state.set(prior=prefix + written(family, dragged(family, values, move["name"], float(move["x"])), 3))
        except InputError:
            return  # The family cannot go that far, so the handle stays behind the pointer.


def sketch(state: State) -> dict[str, list[float]] | None:
    """A drawn prior on evenly spaced points, with heights as shares of the chart."""
    _, call = _only_statement(state) or ("", Call(""))
    if call.name != "drawn" or len(call.arguments) != 2:
        return None
    xs, heights = (np.array(numbers(node, "drawn")) for node in call.arguments)
    even = np.linspace(xs[0], xs[-1], SKETCH_POINTS)
    return {
        "x": [float(f"{x:.12g}") for x in even],
        "y": (np.interp(even, xs, heights) / max(heights.max(), 1)).tolist(),
    }


def _draw(state: State, heights: list[float]) -> None:
    found, points = _only_statement(state), sketch(state)
    shares = tuple(round(float(height), 2) for height in heights)
    if found and points and any(shares):
        state.set(prior=found[0] + write(Call("drawn", (tuple(points["x"]), shares))))


def controls(state: State) -> dict[str, Any]:
    """The player's buttons, and what they and its gestures do."""
    handlers: Handlers = {
        "add": lambda value: _add(state, [float(value)]),
        "type": lambda text: _add_typed(state, str(text)),
        "undo": lambda _: _undo(state),
        "shuffle": lambda _: shuffle(state),
        "clear": lambda _: _clear(state),
        "drag": lambda move: _drag(state, move),
        "draw": lambda heights: _draw(state, heights),
    }
    return {"actions": _buttons(state), "handlers": handlers}
