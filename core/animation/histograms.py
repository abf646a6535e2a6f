"""Draws piling up in bins."""

import numpy as np

from ..arrays import Floats, Values, quietly
from . import camera
from .scene import row


@quietly
def bin_edges(values: Floats, include: Floats, bins: int) -> Floats:
    """Even bins over most of the values and all of `include`. Whole numbers are never split between two."""
    low, high = np.quantile(np.clip(values, -1e100, 1e100), [0.005, 0.995])
    low, high = min(low, include.min()), max(high, include.max())
    if not (np.r_[values.ravel()[:5000], include] % 1).any():
        width = max(np.ceil((high - low + 1) / bins), 1)
        return np.asarray(np.floor(low) - 0.5 + width * np.arange(np.ceil((high - np.floor(low) + 1) / width) + 1))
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
