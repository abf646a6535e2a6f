"""A distribution over listed values."""

import numpy as np

from ..arrays import Floats, Values, allowing_nan
from . import highest_density
from .highest_density import Pieces
from .marginal import Interval, Marginal
from .search import first_whole


class Atoms(Marginal):
    def __init__(self, values: Floats, masses: Floats) -> None:
        self.values, self.masses, self.size = values, masses, len(masses)
        self._below = np.c_[0 * masses[:, 0], np.cumsum(masses, 1)]

    def atoms(self) -> tuple[Floats, Floats]:
        return self.values, self.masses

    def logpdf(self, x: Values, at: Values) -> Floats:
        return np.full(np.broadcast(x, at).shape, -np.inf)

    def outline(self) -> tuple[Floats, Floats]:
        return self.values[None, [0, -1]], np.full((self.size, 2), -np.inf)

    def cdf(self, x: Values, at: Values) -> Floats:
        return np.asarray(self._below[at, np.searchsorted(self.values, x, "right")])

    def quantile(self, q: Values, at: Values) -> Floats:
        first = np.zeros(np.broadcast(q, at).shape)
        index = first_whole(
            lambda i: self._below[at, i.astype(int) + 1] >= q - 1e-12, first, first + len(self.values) - 1
        )
        return np.asarray(self.values[index.astype(int)] + self._below[at, 0])

    def moments(self) -> tuple[Floats, Floats]:
        mean = self.masses @ self.values
        return mean, (self.masses * (self.values - mean[:, None]) ** 2).sum(1)

    @allowing_nan
    def find_mode(self) -> Floats:
        heaviest = self.masses >= self.masses.max(1, keepdims=True) * (1 - 1e-10)
        return np.where(heaviest.sum(1) == 1, self.values[heaviest.argmax(1)], np.nan)

    def hdi(self, level: Values) -> Pieces:
        return highest_density.of_listed(self.values, self.masses, np.broadcast_to(level, self.size))

    def probability(self, interval: Interval) -> Floats:
        return np.asarray(np.minimum(self.masses @ interval.holds(self.values), 1))
