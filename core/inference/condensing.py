"""Data without sufficient statistics, as few weighted points as will give the same sums."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from ..arrays import Floats, Ints
from ..families import Totals

_ORDER = 8
_BIN_WIDTH = 0.4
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


def condensed(t: Totals, positive: bool, fineness: int) -> Sample:
    """Each observation shares its weight among 8 nodes of its bin, by polynomial interpolation.

    Any function that is smooth across a bin then has the same sum over the nodes as over the data.
    Bins are narrow where the data are dense, and widen in the tails.
    """
    if few := distinct_rows(t, 300) if len(np.unique(t.y[:2000])) <= 300 else None:
        return few
    x = np.log(np.maximum(t.y, 1e-300)) if positive else t.y
    low, centre, high = np.quantile(x[:: max(len(x) // 20_000, 1)], [0.25, 0.5, 0.75])
    spread = (high - low) / 2 or float(np.std(x))
    position = np.arcsinh((x - centre) / spread) * (fineness / _BIN_WIDTH)
    whole = np.floor(position).astype(np.intp)
    occupied = np.flatnonzero(np.bincount(whole - whole.min())) + whole.min()
    bin_of, within = np.searchsorted(occupied, whole), 2 * (position - whole) - 1

    moments, earlier, current = [], within, np.ones_like(within)
    for _ in range(_ORDER):
        moments.append(_by_step(t, bin_of, len(occupied), current))
        earlier, current = current, 2 * within * current - earlier
    accurate = (np.stack(moments, -1) @ _TO_NODES).reshape(len(t.ends), -1)
    rough = np.repeat(moments[0] / _ORDER, _ORDER, 1)
    nodes = centre + spread * np.sinh((occupied[:, None] + (_NODES + 1) / 2).ravel() * (_BIN_WIDTH / fineness))
    return Sample(np.exp(nodes) if positive else nodes, {}, np.stack([accurate, rough]))
