"""A distribution known by weighted draws."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from ...arrays import Floats, Ints, Values
from ..highest_density import Pieces
from ..marginal import Marginal

_SCORES = np.linspace(-4.5, 4.5, 451)


class Weighted(Marginal):
    """`cloud(step)` gives the draws and their weights, which add up to 1, or None. Draws give no density or peak."""

    def __init__(self, cloud: Callable[[int], tuple[Floats, Floats] | None], finite_moments: Ints) -> None:
        """Draws cannot show that a mean or a variance is infinite, so each step says how many of the two are not."""
        self._cloud, self._finite_moments, self.size = cloud, finite_moments, len(finite_moments)

    def _each(self, read: Callable[[Floats, Floats, Floats], Values], x: Values, at: Values) -> Floats:
        x, at = np.broadcast_arrays(x, at)
        found = np.full(x.shape, np.nan)
        for step in np.unique(at).tolist():
            if (cloud := self._cloud(step)) is not None:
                order = np.argsort(cloud[0])
                here = at == step
                found[here] = read(x[here], cloud[0][order], np.cumsum(cloud[1][order]))
        return found

    def cdf(self, x: Values, at: Values) -> Floats:
        return self._each(
            lambda x, draws, below: np.minimum(np.r_[0, below][np.searchsorted(draws, x, "right")], 1), x, at
        )

    def quantile(self, q: Values, at: Values) -> Floats:
        place = np.interp(ndtri(q), _SCORES, np.arange(len(_SCORES)))
        left = np.minimum(np.nan_to_num(place).astype(np.intp), len(_SCORES) - 2)
        return np.asarray(
            self._quantiles[at, left] * (left + 1 - place) + self._quantiles[at, left + 1] * (place - left)
        )

    @cached_property
    def _quantiles(self) -> Floats:
        """Kept at close levels, since sorting the draws is slow and keeping them sorted takes memory."""
        return self._each(lambda q, draws, below: np.interp(q, below, draws), ndtr(_SCORES), self.steps[:, None])

    def logpdf(self, x: Values, at: Values) -> Floats:
        return np.full(np.broadcast(x, at).shape, np.nan)

    def outline(self) -> tuple[Floats, Floats]:
        return np.full((1, 2), np.nan), np.full((self.size, 2), np.nan)

    def find_mode(self) -> Floats:
        return np.full(self.size, np.nan)

    @cached_property
    def _summaries(self) -> Floats:
        found = np.full((3, self.size), np.nan)
        for step in range(self.size):
            if (cloud := self._cloud(step)) is not None:
                draws, weights = cloud
                squares = (draws - weights @ draws) ** 2
                found[:, step] = weights @ draws, weights @ squares, np.sqrt(weights**2 @ squares)
        return np.where(self._finite_moments >= [[1], [2], [2]], found, np.nan)

    def moments(self) -> tuple[Floats, Floats]:
        return self._summaries[0], self._summaries[1]

    @property
    def error(self) -> Floats:
        """The standard error of the mean."""
        return np.asarray(self._summaries[2])

    def hdi(self, level: Values) -> Pieces:
        """The shortest single interval."""
        starts = (1 - np.reshape(level, (-1, 1, 1))) * np.linspace(0.02, 0.98, 49)[:, None]
        ends = self.quantile(starts + np.reshape(level, (-1, 1, 1)) * [0, 1], self.steps[:, None, None])
        return np.asarray(ends[self.steps, np.nan_to_num(np.diff(ends)[..., 0]).argmin(1), None])
