"""Draws piling up in bins."""

import numpy as np

from ..arrays import Floats, Values, allowing_nan
from . import camera
from .scene import row


def _lattice(values: Floats) -> float:
    """What all the values are multiples of, as counts are of 1 and means of n counts of 1/n; or else 0."""
    if not (values % 1).any():
        return 1
    gaps = np.diff(np.unique(values))
    unit = gaps[gaps > 1e-6 * np.abs(values).max()].min(initial=np.inf)
    return float(unit) if unit < np.inf and np.allclose(values / unit, np.round(values / unit), 0, 1e-6) else 0


@allowing_nan
def bin_edges(values: Floats, include: Floats, bins: int) -> Floats:
    """Even bins over most of the values and all of `include`. Values on a lattice fill them evenly."""
    low, high = np.quantile(np.clip(values, -1e100, 1e100), [0.005, 0.995])
    low, high = min(low, include.min()), max(high, include.max())
    if unit := _lattice(np.r_[values.ravel()[:5000], include]):
        low, high = np.floor(low / unit + 1e-6), high / unit
        width = max(np.ceil((high - low + 1) / bins), 1)
        return np.asarray(unit * (low - 0.5 + width * np.arange(np.ceil((high - low + 1 - 1e-6) / width) + 1)))
    low, high = camera.padded(row([low, high if high > low else low + 1]), 0.02)[0]
    return np.asarray(np.linspace(low, high, bins + 1))


def binned(values: Floats, edges: Floats, weights: Values = None) -> Floats:
    """Each row's counts. Values beyond the edges are left out."""
    index = np.searchsorted(edges, values, "right") + np.arange(len(values))[:, None] * (len(edges) + 1)
    counts = np.bincount(index.ravel(), None if weights is None else weights.ravel(), len(values) * (len(edges) + 1))
    return counts.reshape(len(values), -1)[:, 1:-1].astype(float)


def piling(values: Floats, edges: Floats, weights: Values = None) -> Floats:
    """The counts of no rows, of the first, of the first two, and so on."""
    return np.vstack([np.zeros(len(edges) - 1), np.cumsum(binned(values, edges, weights), 0)])


def centres(edges: Floats) -> Floats:
    return row((edges[1:] + edges[:-1]) / 2)
