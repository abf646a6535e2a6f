"""One step's joint posterior as a surface that can be turned."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from plotly import graph_objects

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.reasons import no_posterior
from ...inference.trajectory import Trajectory
from ...scene.palette import PALETTE
from ...text.messages import say
from .category_panels import boxes_of
from .display import Display
from .estimates import Estimates
from .joint_panel import box_of, is_smooth

_POINTS = 71
# Just inside the ends, where a density may be infinite.
_SHARES = np.linspace(0.002, 0.998, _POINTS)


def has_surface(trajectory: Trajectory) -> bool:
    """Whether its posterior has two dimensions."""
    return len(trajectory.names) == (3 if trajectory.likelihood.has_labels else 2)


def _rectangle(both: Sequence[Estimates]) -> list[Floats]:
    return list(np.meshgrid(*(np.interp(_SHARES, [0, 1], box_of(estimates)[0]) for estimates in both)))


def _triangle(each: Sequence[Estimates]) -> list[Floats]:
    """The three chances, on a grid whose sides follow the edge where the third runs out."""
    (first, second, third), across, up = boxes_of(each)[0], *np.meshgrid(_SHARES, _SHARES)
    x = np.interp(across, [0, 1], [max(first[0], 1 - second[1] - third[1]), min(first[1], 1 - second[0] - third[0])])
    low, high = np.maximum(second[0], 1 - x - third[1]), np.minimum(second[1], 1 - x - third[0])
    y = low + (high - low) * up
    return [x, y, 1 - x - y]


def _axis(title: str) -> dict[str, Any]:
    return {"title": {"text": title}, "exponentformat": "e", "nticks": 5}


@allowing_nan
def surface_figure(trajectory: Trajectory, row: int) -> graph_objects.Figure:
    """The density after so many rows. For three categories it is over the chances of the first two."""
    if not has_surface(trajectory):
        raise InputError(t"A surface needs two unknown parameters, or three categories.")
    step = trajectory.at(min(max(row, 0), trajectory.data.rows))
    if reason := no_posterior(step, 0):
        raise InputError(t"There is no surface at this step: {reason}.")
    each = [Estimates(step, index, Display()) for index in range(len(step.names))]
    if not is_smooth(each):
        raise InputError(t"There is no surface: listed values, whole numbers and point masses have no smooth density.")
    grid = _triangle(each) if step.likelihood.has_labels else _rectangle(each)
    heights = np.exp(step.posterior.log_density(grid, np.zeros(grid[0].shape, np.intp)))
    heights = np.where(np.isfinite(heights), heights, np.nan)
    if not (top := float(np.fmax.reduce(heights, None))) > 0:
        raise InputError(t"There is no surface at this step: the density is too extreme to draw.")
    x, y, z = (html.escape(title, quote=False) for title in (each[0].title, each[1].title, say(t"posterior density")))
    colour = PALETTE["posterior"].light
    surface = graph_objects.Surface(
        x=grid[0],
        y=grid[1],
        z=heights,
        cmin=0,
        cmax=top,
        colorscale=[[0, "#FBE8EF"], [1, colour]],
        showscale=False,
        contours={"z": {"show": True, "color": colour, "start": top / 8, "end": top, "size": top / 8}},
        hovertemplate=f"{x}: %{{x:.6g}}<br>{y}: %{{y:.6g}}<br>{z}: %{{z:.3g}}<extra></extra>",
    )
    scene = {
        "xaxis": _axis(x),
        "yaxis": _axis(y),
        "zaxis": _axis(z) | {"range": [0, 1.05 * top]},
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.7},
        "camera": {"eye": {"x": -1.2, "y": -1.5, "z": 0.8}, "center": {"x": 0, "y": 0, "z": -0.15}},
    }
    # With a constant `uirevision`, it stays as it was turned when the step changes.
    layout = {"scene": scene, "margin": dict.fromkeys("lrtb", 0), "height": 460, "uirevision": "turned"}
    return graph_objects.Figure(surface, layout)
