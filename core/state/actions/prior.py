"""Reshaping the prior on the chart."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...assumptions.arguments import all_arguments
from ...errors import InputError
from ...families import FAMILIES, Family
from ...inference.elicitation import adjustable, dragged, written
from ...inference.starting_points import SKETCH_POINTS
from ...notation import Call, numbers, statements, write
from .. import analysis
from ..settings import Settings


def _only_statement(settings: Settings) -> tuple[str, Call]:
    found = statements(settings.prior, "prior")
    name, node = found[0]
    return (f"{name} ~ " if name else "", node) if len(found) == 1 and isinstance(node, Call) else ("", Call(""))


def _draggable(settings: Settings) -> tuple[str, Family, tuple[float, ...]] | None:
    prefix, call = _only_statement(settings)
    family, prior = FAMILIES.get(call.name), analysis.trajectory(settings).prior.components[0].form
    # A prior that was cut to its parameter's range no longer has the family's quantiles.
    uncut = isinstance(prior, tuple) and getattr(prior[0], "member", None)
    if not family or not uncut or not adjustable(family) or (family.kernel and 0 in all_arguments(family, call, True)):
        return None
    return prefix, family, all_arguments(family, call)


def handle_count(settings: Settings) -> int:
    found = _draggable(settings)
    return adjustable(found[1]) if found else 0


def drag(settings: Settings, handle: Mapping[str, Any]) -> Settings:
    if not (found := _draggable(settings)):
        return settings
    prefix, family, values = found
    try:
        return settings.but(
            prior=prefix + written(family, dragged(family, values, handle["name"], float(handle["x"])), 3)
        )
    except InputError:
        return settings  # The family cannot go that far, so the handle stays behind the pointer.


def sketch(settings: Settings) -> dict[str, list[float]] | None:
    """A drawn prior on evenly spaced points, with heights as shares of the chart."""
    call = _only_statement(settings)[1]
    if call.name != "drawn" or len(call.arguments) != 2:
        return None
    xs, heights = (np.array(numbers(node, "drawn")) for node in call.arguments)
    even = np.linspace(xs[0], xs[-1], SKETCH_POINTS)
    return {
        "x": [float(f"{x:.12g}") for x in even],
        "y": (np.interp(even, xs, heights) / max(heights.max(), 1)).tolist(),
    }


def draw(settings: Settings, heights: Sequence[float]) -> Settings:
    points, shares = sketch(settings), tuple(round(float(height), 2) for height in heights)
    if not points or not any(shares):
        return settings
    return settings.but(prior=_only_statement(settings)[0] + write(Call("drawn", (tuple(points["x"]), shares))))
