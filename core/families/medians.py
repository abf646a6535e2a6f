"""Running medians and absolute deviations, which stand in for the Laplace's sufficient statistics."""

import numpy as np

from ..arrays import Floats, Ints, Values
from .totals import Totals


def _ranked(t: Totals) -> tuple[Floats, Floats, Ints]:
    """The values in order, with each one's count and the first step that includes it."""

    def rank() -> tuple[Floats, Floats, Ints]:
        order = np.argsort(t.y)
        counts = np.ones(len(order)) if t.counts is None else t.counts[order]
        return t.y[order], counts, np.searchsorted(t.ends, order, side="right")

    return t.once("ranked", rank)


def medians(t: Totals) -> tuple[Values, Values]:
    """The lower and upper median at each step."""
    values, counts, joins = _ranked(t)
    ends = np.full((2, len(t.ends)), np.nan)
    for step in np.flatnonzero(t[np.arange(len(t.ends))].n):
        so_far = np.flatnonzero(joins <= step)
        below = np.cumsum(counts[so_far])
        half = below[-1] / 2
        ends[:, step] = values[so_far[[np.searchsorted(below, half), np.searchsorted(below, half, "right")]]]
    return ends[0][t.at], ends[1][t.at]


def absolute_deviations(t: Totals, centre: Values) -> Values:
    """Σ |y − centre|, from counts and sums of the data between neighbouring centres."""
    values, counts, joins = _ranked(t)
    origin = values[len(values) // 2] if len(values) else 0.0
    centres, which = np.unique(centre, return_inverse=True)
    width = len(centres) + 1
    gaps = np.repeat(np.arange(width), np.diff(np.r_[0, np.searchsorted(values, centres), len(values)]))

    def below(terms: Floats) -> Floats:
        cells = np.bincount(joins * width + gaps, terms, len(t.ends) * width)
        by_step = cells.reshape(-1, width).cumsum(1)
        return by_step.cumsum(0) if t.cumulative else by_step

    number, total = below(counts), below(counts * (values - origin))
    deviations = (centres - origin) * (2 * number[:, :-1] - number[:, -1:]) + total[:, -1:] - 2 * total[:, :-1]
    return deviations[t.at, which.reshape(np.shape(centre))]
