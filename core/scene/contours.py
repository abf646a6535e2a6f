"""Contours with a fixed number of points, so that one step's can flow into the next's."""

from collections.abc import Sequence
from dataclasses import dataclass

import contourpy
import numpy as np

from ..arrays import Floats, Ints, Values, allowing_nan

RING = 44
_RINGS_PER_LEVEL = 2
_DEEPEST = 12.0
_BINS = 240


@dataclass(frozen=True, eq=False)
class Rings:
    steps: Ints
    points: Floats
    """An array (rings, RING, 2)."""


def _resampled(points: Floats, offsets: Ints) -> tuple[Floats, Floats]:
    """Closed lines, given end to end, as evenly spaced points; and each line's size."""
    starts, line = offsets[:-1], np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    highest = np.maximum.reduceat(points, starts)
    extent = np.maximum(highest - np.minimum.reduceat(points, starts), 1e-9)
    moves = np.diff(points, axis=0) / extent[line[1:]]
    travelled = np.r_[0, np.cumsum(np.hypot(moves[:, 0], moves[:, 1]))]
    first, length = travelled[starts], travelled[offsets[1:] - 1] - travelled[starts]
    # Every ring starts at its rightmost point, so that rings do not spin as they flow.
    rightmost = np.maximum.reduceat(np.where(points[:, 0] == highest[line, 0], travelled, 0), starts) - first
    wanted = first[:, None] + (rightmost[:, None] + length[:, None] * np.linspace(0, 1, RING)) % length[:, None]
    return np.stack([np.interp(wanted, travelled, coordinate) for coordinate in points.T], -1), extent.prod(1)


@allowing_nan
def trace(x: Floats, y: Floats, logs: Values, drops: Floats) -> list[Rings]:
    """For logs (steps, x, y) with top 0 on even grids: where each step has fallen by each of its drops."""
    size, across, up = logs.shape
    # The root of the drop is linear about a normal peak, so coarse grids still give round contours.
    # All steps lie side by side in one array, with a wall around each that closes its rings.
    depth = np.full((size, up + 2, across + 2), 1e3)
    depth[:, 1:-1, 1:-1] = np.sqrt(np.fmin(-logs, 4 * _DEEPEST)).swapaxes(1, 2)
    columns, rows = np.meshgrid(np.arange(across + 2.0), np.arange(size * (up + 2.0)))
    found: list[Rings] = []
    unmasked: Values = None
    for level in np.sqrt(np.nan_to_num(drops)).T:
        heights = (depth - level[:, None, None]).reshape(columns.shape)
        generator = contourpy.SerialContourGenerator(
            columns,
            rows,
            heights,
            unmasked,
            corner_mask=False,
            line_type=contourpy.LineType.ChunkCombinedOffset,
            fill_type=contourpy.FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=contourpy.ZInterp.Linear,
        )
        lines: Values = generator.lines(-1e-9)
        if lines[0][0] is None:
            continue
        points, sizes = _resampled(lines[0][0], lines[1][0].astype(np.intp))
        steps = (points[:, 0, 1] // (up + 2)).astype(np.intp)
        order = np.lexsort((-sizes, steps))
        order = order[np.arange(len(order)) - np.searchsorted(steps[order], steps[order]) < _RINGS_PER_LEVEL]
        cells = points[order] - np.c_[np.ones(len(order)), 1 + steps[order] * (up + 2)][:, None]
        found.append(Rings(steps[order], np.array([x[0], y[0]]) + cells * np.array([x[1] - x[0], y[1] - y[0]])))
    return found


@allowing_nan
def drops_holding(logs: Values, masses: Sequence[float], total: Floats) -> Floats:
    """For logs (steps, x, y) with top 0: how far they fall at the contours that hold these shares of `total`."""
    size = len(logs)
    depth = (np.fmin(-logs, _DEEPEST) * (_BINS / _DEEPEST)).astype(np.intp).reshape(size, -1)
    depth += np.arange(size)[:, None] * (_BINS + 1)
    inside = np.bincount(depth.ravel(), np.exp(logs).ravel(), size * (_BINS + 1)).reshape(size, -1).cumsum(1)
    inside /= np.fmax(total[:, None], inside[:, -1:])
    edges = (np.arange(_BINS + 1) + 1) * (_DEEPEST / _BINS)
    return np.array([np.interp(masses, shares, edges, right=np.nan) for shares in inside])


def as_rows(size: int, found: Sequence[Rings]) -> tuple[Floats, Floats]:
    """Each step's rings side by side, split by NaN."""
    steps = np.concatenate([np.empty(0, np.intp), *(rings.steps for rings in found)])
    order = np.argsort(steps, kind="stable")
    place = np.arange(len(order)) - np.searchsorted(steps[order], steps[order])
    table = np.full((size, place.max(initial=0) + 1, RING + 1, 2), np.nan)
    if found:
        table[steps[order], place, :RING] = np.concatenate([rings.points for rings in found])[order]
    return table[..., 0].reshape(size, -1), table[..., 1].reshape(size, -1)


@allowing_nan
def ellipses(
    centres: Floats, covariances: Floats, masses: Sequence[float], df: Values = np.inf
) -> tuple[Floats, Floats]:
    """Contours of a normal or a t in two dimensions, for centres (steps, 2) and scale matrices (steps, 2, 2)."""
    tails, df = -np.log1p(-np.array(masses)), np.reshape(df, (-1, 1))
    radii = np.sqrt(np.where(np.isinf(df), 2 * tails, df * np.expm1(2 * tails / df)))[..., None]
    sds = np.sqrt(np.diagonal(covariances, 0, 1, 2))
    lag = np.arccos(np.clip(covariances[:, 0, 1] / sds.prod(1), -1, 1))
    angles = np.r_[np.linspace(0, 2 * np.pi, RING), np.nan]
    x, y = (
        centres[:, i, None, None] + sds[:, i, None, None] * radii * np.cos(angles - i * lag[:, None, None])
        for i in (0, 1)
    )
    return x.reshape(len(x), -1), y.reshape(len(y), -1)
