"""Data without sufficient statistics, as few weighted points as will give the same sums."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from ..arrays import Floats, Ints
from ..families import Totals
from ..pacing import afford

_ORDER = 8
_BIN_WIDTH = 0.3
_QUANTILES = np.linspace(0, 1, 17)
_NODES = chebyshev.chebpts1(_ORDER)
_TO_NODES = np.linalg.inv(chebyshev.chebvander(_NODES, _ORDER - 1))


@dataclass(frozen=True, eq=False)
class Sample:
    y: Floats
    columns: Mapping[str, Floats]
    weights: Floats
    """(1 or 2, steps, points): accurate weights, and for condensed data rough ones that are all positive."""


def _by_step(t: Totals, point: Ints, points: int, terms: Floats | float = 1.0) -> Floats:
    """The sum of the terms for each step and point."""
    afford(4 * len(t.ends) * points)
    step = np.repeat(np.arange(len(t.ends)), np.diff(t.ends, prepend=0))
    weights = np.broadcast_to(terms * (1.0 if t.counts is None else t.counts), point.shape)
    batches = np.bincount(step * points + point, weights, len(t.ends) * points).reshape(len(t.ends), points)
    return np.asarray(batches.cumsum(0) if t.cumulative else batches, float)


def distinct_rows(t: Totals, most: int) -> Sample | None:
    key = np.zeros(len(t.y), np.intp)
    for column in (t.y, *t.columns.values()):
        values, codes = np.unique(column, return_inverse=True)
        if len(values) > most:
            return None
        key = key * len(values) + codes
    _, first, point = np.unique(key, return_index=True, return_inverse=True)
    if len(first) > most:
        return None
    columns = {name: column[first] for name, column in t.columns.items()}
    return Sample(t.y[first], columns, _by_step(t, point, len(first))[None])


def _bin_edges(x: Floats, fineness: int) -> Floats:
    """Narrow wherever the data are dense, in each of their clusters, and wider with the distance from there."""
    quantiles = np.unique(np.quantile(x[:: max(len(x) // 20_000, 1)], _QUANTILES, method="lower"))
    gaps = np.diff(quantiles) if len(quantiles) > 1 else np.ptp(x, keepdims=True)
    widths = 4 * np.minimum(np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]])[: len(quantiles)]
    edges, last = [float(x.min())], x.max()
    while edges[-1] <= last:
        step = _BIN_WIDTH * (widths + np.abs(quantiles - edges[-1])).min()
        edges.append(edges[-1] + max(step, 1e-12 * abs(edges[-1])))
    return np.interp(np.arange(fineness * (len(edges) - 1) + 1) / fineness, np.arange(len(edges)), edges)


def condensed(t: Totals, positive: bool, fineness: int) -> Sample:
    """Each observation shares its weight among 8 nodes of its bin, by polynomial interpolation.

    Any function that is smooth across a bin then has the same sum over the nodes as over the data.
    """
    if few := distinct_rows(t, 300) if len(np.unique(t.y[:2000])) <= 300 else None:
        return few
    x = np.log(np.maximum(t.y, 1e-300)) if positive else t.y
    edges = _bin_edges(x, fineness)
    place, widths = np.searchsorted(edges, x, "right") - 1, np.diff(edges)
    seen = np.bincount(place) > 0
    occupied, bin_of = np.flatnonzero(seen), (np.cumsum(seen) - 1)[place]
    within = 2 * (x - edges[place]) / widths[place] - 1

    moments, earlier, current = [], within, np.ones_like(within)
    for _ in range(_ORDER):
        moments.append(_by_step(t, bin_of, len(occupied), current))
        earlier, current = current, 2 * within * current - earlier
    accurate = (np.stack(moments, -1) @ _TO_NODES).reshape(len(t.ends), -1)
    rough = np.repeat(moments[0] / _ORDER, _ORDER, 1)
    nodes = (edges[occupied, None] + widths[occupied, None] * (_NODES + 1) / 2).ravel()
    return Sample(np.exp(nodes) if positive else nodes, {}, np.stack([accurate, rough]))
