"""The single highest point of a curve, or NaN where there is none."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints, Values, allowing_nan
from .search import climb

# An outline that stops beyond this stands for one that goes on for ever.
_FAR = 1e100
_FAR_WHOLE = 1e14


def tie_tolerance(height: Values) -> Values:
    return np.where(np.isfinite(height), 1e-10 + 1e-14 * np.abs(height), 0)


def best_maximums(heights: Floats, most: int, within: float) -> tuple[Ints, Ints]:
    """The row and column of each row's highest local maxima, best first."""
    maximum = (heights >= heights.max(1, keepdims=True) - within) & (heights > -np.inf)
    # A point given twice differs from itself by rounding, and must not count as a maximum on a slope.
    for lag in (1, 2):
        maximum[:, lag:] &= heights[:, lag:] > heights[:, :-lag]
        maximum[:, :-lag] &= heights[:, :-lag] >= heights[:, lag:]
    rows, columns = np.nonzero(maximum)
    order = np.lexsort((-heights[rows, columns], rows))
    rows, columns = rows[order], columns[order]
    kept = np.arange(len(rows)) - np.searchsorted(rows, rows) < most
    return rows[kept], columns[kept]


@allowing_nan
def unique_best(size: int, rows: Ints, places: Floats, heights: Floats, apart: Floats, slack: float = 0) -> Floats:
    """Each row's highest place, unless another as high lies further than `apart` from it."""
    order = np.lexsort((heights, rows))
    best, top = np.full((size, places.shape[1]), np.nan), np.full(size, np.nan)
    best[rows[order]], top[rows[order]] = places[order], heights[order]
    rival = (heights >= top[rows] - tie_tolerance(top[rows]) - slack) & (np.abs(places - best[rows]) > apart).any(1)
    best[rows[rival]] = np.nan
    return best


def _extent(x: Floats, chosen: Values) -> Values:
    """The distance from each row's first chosen point to its last."""
    rows = np.arange(len(x))
    return np.where(chosen.any(1), x[rows, -1 - chosen[:, ::-1].argmax(1)] - x[rows, chosen.argmax(1)], -np.inf)


@allowing_nan
def outline_peak(x: Floats, heights: Floats, logpdf: Callable[[Values, Values], Floats], whole: bool) -> Floats:
    heights = np.fmax(heights, -np.inf)
    x = np.broadcast_to(x, heights.shape)
    top = heights.max(1, keepdims=True)
    level = heights >= top - tie_tolerance(top)
    width = _extent(x, heights >= top - 1)
    apart = np.maximum(0.5 * whole, 2e-3 * width)

    rows, columns = best_maximums(heights, 3, 0.5)
    start, last = x[rows, columns], len(x.T) - 1
    before, after = (x[rows, (columns + side).clip(0, last)] for side in (-2, 2))
    reach: Floats = np.maximum(after - start, start - before)
    reach[(columns == 0) | (columns == last) | (_extent(x, level) > apart)[rows]] = 0
    arms: Floats = width[rows].clip(reach * 1e-6, reach / 2)
    places, climbed, _ = climb(
        lambda points, i: logpdf(points[..., 0], rows[i, None]),
        start[:, None],
        arms[:, None],
        -np.inf,
        np.inf,
        whole,
    )
    # At a jump or an end the outline holds the limit, which a search can only approach.
    stayed = ~(climbed >= heights[rows, columns] - tie_tolerance(climbed))
    places[stayed, 0], climbed[stayed] = start[stayed], heights[rows, columns][stayed]
    peak = unique_best(len(x), rows, places, climbed, apart[rows, None])[:, 0]

    highest = np.full(len(x), -np.inf)
    np.maximum.at(highest, rows, climbed)
    level &= heights >= (highest - tie_tolerance(highest))[:, None]
    for end in (0, -1):
        at_end = np.where(np.abs(x[:, end]) < (_FAR_WHOLE if whole else _FAR), x[:, end], np.nan)
        peak = np.where(level[:, end] & ~np.isnan(peak), at_end, peak)
    return np.where((_extent(x, level) > apart) | (top[:, 0] == -np.inf), np.nan, peak)
