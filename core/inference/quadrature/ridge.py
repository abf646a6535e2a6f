"""Peaks on narrow, curved ridges, where a climb in both coordinates at once stops short."""

from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats, Ints, Values, allowing_nan
from ..search import climb

type Height = Callable[[Floats, Ints], Floats]

_CORRELATIONS = (0.98, 1.05)
_RUNGS = np.arange(-24.0, 25, 2)


@allowing_nan
def on_ridge(f: Height, places: Floats, reach: Floats) -> Bools:
    """Whether the curvature at each place ties the two coordinates closely together."""
    offsets = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1]]) / 300
    values = f(places[:, None] + offsets * reach[:, None], np.arange(len(places)))
    first, second, diagonal = (values[:, 1::2] + values[:, 2::2] - 2 * values[:, :1]).T
    correlation = np.abs(diagonal - first - second) / (2 * np.sqrt(first * second))
    return np.asarray((correlation > _CORRELATIONS[0]) & (correlation < _CORRELATIONS[1]))


@allowing_nan
def along_ridge(
    f: Height, places: Floats, reach: Floats, ends: tuple[Floats, Floats], outer: int, counts: bool
) -> tuple[Floats, Floats, Bools]:
    """Climbs one coordinate, with the other always at its best. A ridge that keeps rising does not settle.

    The outer coordinate is a logarithm, unless it `counts`.
    """

    def profile(values: Floats, rows: Ints) -> tuple[Floats, Floats]:
        each = np.repeat(rows, values.shape[1])
        start, arms = places[each], reach[each]
        start[:, outer], arms[:, outer] = values.ravel(), 0
        found, heights, _ = climb(lambda points, i: f(points, each[i]), start, arms, *ends)
        return found.reshape(*values.shape, 2), heights.reshape(values.shape)

    rows, here = np.arange(len(places)), places[:, [outer]]
    limits: Values = [end[outer] for end in ends]
    wanted = here * np.exp(_RUNGS) if counts else here + _RUNGS
    rungs, heights = profile(np.clip(wanted, *limits), rows)
    best = heights.argmax(1)
    level = (heights >= heights[rows, best, None] - 1e-7) & (rungs[..., outer] == wanted)
    endless = level.sum(1) > 1
    places = rungs[rows, best]
    arms = np.where(endless, 0, 0.2 * (places[:, outer] if counts else 1))[:, None]
    top, _, settled = climb(lambda points, i: profile(points[..., 0], i)[1], places[:, [outer]], arms, *limits)
    found, heights = profile(top, rows)
    return found[:, 0], heights[:, 0], settled & ~endless
