"""Contours with a fixed number of points, so that one step's can flow into the next's."""

from collections.abc import Sequence

import contourpy
import numpy as np

from ..arrays import Floats, quietly

RING = 44
_MOST_RINGS = 6
_FLOOR = -40.0


def _resampled(line: Floats, scale: Floats, closed: bool) -> Floats:
    if closed:
        # Every ring starts at its rightmost point, so that rings do not spin as they flow.
        start = int(line[:-1, 0].argmax())
        line = np.concatenate([line[start:-1], line[: start + 1]])
    travelled = np.zeros(len(line))
    steps = (line[1:] - line[:-1]) / (np.maximum(line.max(0) - line.min(0), scale * 1e-9))
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=travelled[1:])
    wanted = _SHARES * travelled[-1]
    return np.array([np.interp(wanted, travelled, line[:, 0]), np.interp(wanted, travelled, line[:, 1])])


_SHARES = np.linspace(0, 1, RING)


def trace(x: Floats, y: Floats, logs: Floats, drops: Sequence[float]) -> list[Floats]:
    """Paths (2, RING) where logs (x, y), whose top is 0, have fallen by each of `drops`."""
    # The root of the drop is linear about a normal peak, so coarse grids still give round contours.
    depth = np.sqrt(-np.fmax(logs.T, _FLOOR))
    generator = contourpy.contour_generator(x, y, depth, line_type=contourpy.LineType.Separate)
    scale, paths = np.array([x[-1] - x[0], y[-1] - y[0]]), []
    for drop in drops:
        lines = sorted(generator.lines(np.sqrt(drop)), key=len, reverse=True)
        paths += [
            _resampled(np.asarray(line), scale, bool((line[0] == line[-1]).all()))
            for line in lines[:2]
            if len(line) > 3
        ]
    return paths[:_MOST_RINGS]


@quietly
def drops_holding(logs: Floats, masses: Sequence[float], whole: Floats) -> Floats:
    """For logs (steps, x, y) with top 0: how far they fall at the contours that hold these shares of `whole`."""
    size, bins, deepest = len(logs), 240, 12.0
    depth = np.minimum(np.fmin(-logs, deepest) * (bins / deepest), bins).astype(np.intp).reshape(size, -1)
    weights = np.exp(logs).reshape(size, -1)
    found = np.bincount(
        (depth + np.arange(size)[:, None] * (bins + 1)).ravel(), weights.ravel(), size * (bins + 1)
    )
    inside = np.cumsum(found.reshape(size, -1), 1)
    inside /= np.fmax(whole[:, None], inside[:, -1:])
    edges = (np.arange(bins + 1) + 1) * (deepest / bins)
    return np.array([np.interp(masses, own, edges, right=np.nan) for own in inside])


def as_rows(steps: Sequence[Sequence[Floats]]) -> tuple[Floats, Floats]:
    """Each step's paths side by side, split by NaN."""
    table = np.full((2, len(steps), max(1, *map(len, steps)), RING + 1), np.nan)
    for step, paths in enumerate(steps):
        for place, path in enumerate(paths):
            table[:, step, place, :RING] = path
    x, y = table.reshape(2, len(steps), -1)
    return x, y
