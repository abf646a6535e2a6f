"""Few points for each step's curve, spent where it bends."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, allowing_nan
from ..inference.marginal import Marginal

POINTS = 80


@dataclass(frozen=True, eq=False)
class Curves:
    x: Floats
    y: Floats
    peak: Floats
    """The height that each step needs on the axis. An unbounded density goes off the top."""


def evenly(windows: Floats, points: int) -> Floats:
    return np.asarray(windows[:, :1] + np.diff(windows) * np.linspace(0, 1, points))


def in_order(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(x, axis=1, kind="stable") + x.shape[1] * np.arange(len(x))[:, None]
    return x.ravel()[order], y.ravel()[order]


@allowing_nan
def thinned(x: Floats, y: Floats, windows: Floats, points: int = POINTS) -> Curves:
    """Chooses among rising candidates, so corners and jumps stay exactly where they are."""
    steps, width = np.arange(len(x))[:, None], np.diff(windows)
    y = np.fmax(y, 0)
    peak = y.max(1)
    if (unbounded := np.isinf(peak)).any():
        poles = np.where(np.isinf(y), x, np.nan)
        first, last = np.fmin.reduce(poles, 1, keepdims=True), np.fmax.reduce(poles, 1, keepdims=True)
        clear = (np.minimum(np.abs(x - first), np.abs(x - last)) > width / 60) & np.isfinite(y)
        peak = np.where(unbounded, np.where(clear, y, 0).max(1), peak)
        y = np.minimum(y, 8 * peak[:, None])
    across = (np.diff(x) / width).astype(np.float32)
    up = (np.diff(y) / np.where(peak > 0, 2.5 * peak, 1)[:, None]).astype(np.float32)
    length = np.sqrt(across * across + up * up)
    # A segment of no length keeps the direction of the one before it.
    real = np.maximum.accumulate(np.where(length > 1e-6, np.arange(length.shape[1]), 0), 1)
    # Within a few degrees of the angle, at a tenth of the cost.
    direction = np.float32(np.pi / 2) * up / (np.abs(up) + across + np.float32(1e-30))
    turn = np.abs(np.diff(direction.ravel()[real + steps * real.shape[1]]))
    worth = (
        np.sqrt(turn * (length[:, 1:] + length[:, :-1]).clip(max=0.3))
        + 0.35 * turn
        + 0.3 * np.minimum(length[:, 1:], 0.1)
    )
    total = np.cumsum(np.fmax(worth, 1e-9), 1, dtype=float)
    wanted = (np.arange(points - 2) + 0.5) / (points - 2) + steps
    inner = np.searchsorted((total / total[:, -1:] + steps).ravel(), wanted) - steps * total.shape[1] + 1
    chosen = np.c_[0 * steps, inner, 0 * steps + x.shape[1] - 1]
    chosen += steps * x.shape[1]
    return Curves(np.where(peak[:, None] > 0, x.ravel()[chosen], np.nan), y.ravel()[chosen], peak)


@allowing_nan
def of_marginal(marginal: Marginal, windows: Floats, known: Floats, points: int = POINTS) -> Curves:
    """The density within `known`, falling to the axis where the support ends."""
    if marginal.whole and not len(marginal.atoms()[0]):
        # The outline would chase a heavy tail far beyond the picture.
        quartiles = marginal.eti(0.5)
        near = np.clip(quartiles + np.diff(quartiles) * np.array([-3, 3]), known[:, :1], known[:, 1:])
        x = np.round(np.sort(np.c_[evenly(known, 24), evenly(windows, 90), evenly(near, 70)], 1))
        return thinned(x, np.exp(marginal.logpdf(x, marginal.steps[:, None])), windows, points)
    x, logs = marginal.outline()
    if len(x) == 1 and x.shape[1] > 150:
        wanted = (
            (logs > np.where(np.isfinite(logs), logs, -np.inf).max(1, keepdims=True) - 11)
            & (x >= known[:, :1])
            & (x <= known[:, 1:])
        )
        kept = np.convolve(wanted.any(0), np.ones(3))[1:-1] > 0
        kept[[0, -1]] = True
        x, logs = x[:, kept], logs[:, kept]
    x = np.broadcast_to(x, logs.shape)
    ends = np.clip(np.c_[x[:, 0], x[:, -1]], known[:, :1], known[:, 1:])
    extra = np.c_[ends, evenly(np.clip(windows, ends[:, :1], ends[:, 1:]), 32)]
    extra = np.round(extra) if marginal.whole else extra
    heights = np.exp(marginal.logpdf(extra, marginal.steps[:, None]))
    y = np.select([x < ends[:, :1], x > ends[:, 1:]], [heights[:, :1], heights[:, 1:2]], np.exp(logs))
    x, y = in_order(np.c_[np.clip(x, ends[:, :1], ends[:, 1:]), extra], np.c_[y, heights])
    closed = np.where(ends == known, heights[:, :2], 0)
    return thinned(np.c_[ends[:, 0], x, ends[:, 1]], np.c_[closed[:, 0], y, closed[:, 1]], windows, points)


@allowing_nan
def of_logs(x: Floats, logs: Floats, windows: Floats, points: int) -> Curves:
    """A shape known only up to a constant, scaled to a peak of 1 within the window."""
    logs = np.where(np.isnan(logs), -np.inf, logs)
    seen = np.isfinite(logs) & (x >= windows[:, :1]) & (x <= windows[:, 1:])
    top = np.where(seen, logs, -np.inf).max(1, keepdims=True)
    found = thinned(x, np.where(logs == np.inf, np.inf, np.minimum(np.exp(logs - top), 4)), windows, points)
    unbounded = np.isposinf(logs).any(1)
    return Curves(found.x, found.y / np.where(unbounded, found.peak, 1)[:, None], found.peak)
