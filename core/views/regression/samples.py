"""Coefficients that stand for each step's posterior in the picture."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtri

from ...arrays import Floats, allowing_nan
from ...inference.regression.linear import LinearPosterior
from ...inference.regression.trajectory import RegressionTrajectory

LINES = 10
_PER_SLAB = 60


@dataclass(frozen=True, eq=False)
class Samples:
    """Arrays run over steps, and are NaN where there is no posterior."""

    centre: Floats
    root: Floats
    """Times its transpose, it is the covariance of the centred coefficients, or the scale matrix of their t."""
    lines: Floats
    """(steps, LINES, centred coefficients). Each keeps its place within the posterior, and so moves smoothly."""
    many: Floats | None = None
    """(steps, draws, centred coefficients), for a posterior without a formula."""


def _levels(random: np.random.RandomState, columns: int) -> Floats:
    """Evenly spread in every column, so that ten lines show the whole range."""
    return np.stack([(random.permutation(LINES) + 0.5) / LINES for _ in range(columns)], 1)


def _exact(posterior: LinearPosterior) -> Samples:
    size, df = posterior.design.size, posterior.df[:, None]
    levels = _levels(np.random.RandomState(3), size + 1)
    stretch = np.where(np.isinf(df), 1, np.sqrt(df / (2 * gammaincinv(df / 2, levels[:, -1]))))
    gaps = ndtri(levels[:, :size]) @ posterior.centred_root.swapaxes(1, 2)
    lines = posterior.centred[:, None] + stretch[..., None] * gaps
    return Samples(posterior.centre, posterior.centred_root, lines)


@allowing_nan
def samples_of(trajectory: RegressionTrajectory) -> Samples:
    if isinstance(trajectory.posterior, LinearPosterior):
        return _exact(trajectory.posterior)
    steps, size, count = len(trajectory.steps), trajectory.design.size, LINES * _PER_SLAB
    many, lines = np.full((steps, count, size), np.nan), np.full((steps, LINES, size), np.nan)
    places = (_levels(np.random.RandomState(3), 1)[:, 0] * _PER_SLAB).astype(int)
    for step in range(steps):
        if (cloud := trajectory.cloud(step)) is None or not len(cloud[1]):
            continue
        points, weights = cloud
        many[step] = drawn = points[np.searchsorted(np.cumsum(weights), (np.arange(count) + 0.5) / count)]
        # One line from each slab of the last coefficient, at a fixed rank of the line's height.
        slabs = np.argsort(drawn[:, -1]).reshape(LINES, -1)
        lines[step] = drawn[np.take_along_axis(slabs, np.argsort(drawn[slabs, 0], 1), 1)[np.arange(LINES), places]]
    gaps = (many - many.mean(1, keepdims=True)).swapaxes(1, 2) / np.sqrt(count)
    return Samples(many.mean(1) @ trajectory.design.to_written.T, gaps, lines, many)
