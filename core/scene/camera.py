"""What part of an axis is on show at each step. It moves rarely, and never back and forth."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Values, allowing_nan
from ..inference.atoms import Atoms
from ..inference.marginal import Marginal

_LOOK_AHEAD = 12
_LEVELS = np.array([0.003, 0.25, 0.75, 0.997])


@allowing_nan
def bulk(marginal: Marginal, typical: float = 1.0) -> Floats:
    """Where each step's mass is, as an array (steps, 2), without its heaviest tails."""
    if isinstance(marginal, Atoms) and len(marginal.values) <= 30:
        return np.tile(marginal.values[[0, -1]], (marginal.size, 1))
    lowest, low, high, highest = marginal.quantile(_LEVELS, marginal.steps[:, None]).T
    reach = 3 * (high - low)
    # Mass heaped on one point, or against 0, makes the quartiles say nothing about the rest.
    heaped = reach < 1e-3 * np.minimum(highest - lowest, typical)
    reach = np.where(heaped, np.where(reach == 0, np.inf, typical), reach)
    return np.stack([np.maximum(lowest, low - reach), np.minimum(highest, high + reach)], 1)


def spanning(ranges: Sequence[Floats]) -> Floats:
    """The smallest range that holds them all, whichever are missing."""
    ends: Values = np.array(ranges)
    lowest, highest = np.fmin.reduce(ends[..., 0]), np.fmax.reduce(ends[..., 1])
    return np.asarray(np.stack([lowest, highest], -1))


def _filled(ranges: Floats, otherwise: tuple[float, float]) -> Floats:
    """Steps without a range borrow the next one that has it."""
    known = np.flatnonzero(np.isfinite(ranges).all(1) & (np.abs(ranges) < 1e150).all(1))
    if not len(known):
        return np.tile(np.array(otherwise, float), (len(ranges), 1))
    return ranges[known[np.minimum(np.searchsorted(known, np.arange(len(ranges))), len(known) - 1)]]


@allowing_nan
def follow(
    ranges: Floats,
    limits: tuple[float, float],
    otherwise: tuple[float, float],
    sights: Floats | None = None,
    least: float = 0,
    fill: float = 0.2,
) -> Floats:
    """Windows that hold each step's range and the one before, and any of `sights` (steps, k) that are near.

    They close in once the range fills less than the share `fill` of them.
    """
    ranges = _filled(ranges, otherwise).copy()
    if sights is not None and sights.size:
        margin = 1.5 * np.diff(ranges)
        near = np.where((sights > ranges[:, :1] - margin) & (sights < ranges[:, 1:] + margin), sights, np.nan)
        ranges = np.stack([np.fmin.reduce(np.c_[ranges, near], 1), np.fmax.reduce(np.c_[ranges, near], 1)], 1)
    pairs, lowest, highest = ranges.tolist(), *limits
    windows: list[tuple[float, float]] = []
    for step, (low, high) in enumerate(pairs):
        before = pairs[max(step - 1, 0)]
        # A much wider prior would shrink its posterior to a needle; then only part of it is shown.
        if max(high, before[1]) - min(low, before[0]) < 6 * (high - low):
            low, high = min(low, before[0]), max(high, before[1])
        width = max(high - low, least) or abs(low) * 0.5 or 1.0
        if (
            windows
            and windows[-1][0] <= low
            and high <= windows[-1][1]
            and width > fill * (windows[-1][1] - windows[-1][0])
        ):
            windows.append(windows[-1])
            continue
        if width > fill * (highest - lowest):
            windows.append(limits)
            continue
        soon = pairs[step : step + _LOOK_AHEAD]
        start = max(min(low, *(a for a, _ in soon)), low - width * 0.3 / fill) - 0.15 * width
        stop = min(max(high, *(b for _, b in soon)), high + width * 0.3 / fill) + 0.15 * width
        start, stop = min(start, (low + high - width) / 2), max(stop, (low + high + width) / 2)
        windows.append(
            (lowest if start - lowest < width / 4 else start, highest if highest - stop < width / 4 else stop)
        )
    return np.array(windows, float)


@allowing_nan
def extent(points: Floats) -> Floats:
    """The range of each step's points, as an array (steps, 2). It is NaN where they span nothing."""
    ends = np.c_[np.fmin.reduce(points, 1), np.fmax.reduce(points, 1)]
    return np.where(np.diff(ends) > 0, ends, np.nan)


@allowing_nan
def snug(ranges: Floats, otherwise: Floats, sights: Floats, limits: tuple[float, float] = (-np.inf, np.inf)) -> Floats:
    """Windows that each step's range fills by more than half, for a shape with two axes to lose room on.

    They take in those of `sights` (steps, k) that are just outside. Steps without a range get `otherwise`.
    """
    margin = 0.15 * np.diff(ranges)
    near = np.where((sights > ranges[:, :1] - margin) & (sights < ranges[:, 1:] + margin), sights, np.nan)
    known = (np.abs(ranges) < 1e150).all(1)
    pairs = np.where(known[:, None], extent(np.c_[ranges, near]), otherwise).tolist()
    windows: list[tuple[float, float]] = []
    for step, (low, high) in enumerate(pairs):
        width = high - low
        start, stop = windows[-1] if windows else (np.nan, np.nan)
        if not known[step]:
            start, stop = low, high
        elif not (start <= low and high <= stop and width > 0.55 * (stop - start)):
            start, stop = low, high
            # The prior comes first, and then as many of the coming steps as there is room for.
            for before, after in pairs[max(step - 1, 0) : step + _LOOK_AHEAD]:
                if max(stop, after) - min(start, before) < 1.3 * width:
                    start, stop = min(start, before), max(stop, after)
            start, stop = max(start - 0.1 * width, limits[0]), min(stop + 0.1 * width, limits[1])
        windows.append((start, stop))
    return np.array(windows, float)


@allowing_nan
def headroom(peaks: Floats) -> Floats:
    """Vertical ranges from 0, with room for the peaks soon to come."""
    heights = _filled(np.where(peaks > 0, peaks, np.nan)[:, None], (1, 1))[:, 0].tolist()
    tops: list[float] = []
    for step, height in enumerate(heights):
        needed = max(height, min(heights[max(step - 1, 0)], 3 * height))
        if not tops or not 0.3 * tops[-1] < needed < 0.97 * tops[-1]:
            tops.append(1.12 * max(needed, min(max(heights[step : step + 3 * _LOOK_AHEAD]), 1.55 * needed)))
        else:
            tops.append(tops[-1])
    return np.asarray(np.c_[np.zeros(len(tops)), tops])


def padded(windows: Floats, share: float = 0.015) -> Floats:
    """A little wider, so that a mark on the very end is whole."""
    return np.asarray(windows + np.diff(windows) * np.array([-share, share]))


def reach(windows: Floats, limits: tuple[float, float] = (-np.inf, np.inf)) -> Floats:
    """How far each step's curve must be known: it stays on show while the window moves on."""
    width = np.diff(windows)
    lowest = np.maximum(windows[:, :1].min(), windows[:, :1] - 8 * width)
    highest = np.minimum(windows[:, 1:].max(), windows[:, 1:] + 8 * width)
    return np.clip(padded(np.c_[lowest, highest], 0.02), *limits)
