"""One parameter's range, cut into panels that each carry a few quadrature nodes."""

import functools
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.polynomial import legendre

from ...arrays import Floats, Ints, Values, allowing_nan
from ..search import stretch

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class OpenEnd:
    """An end that the panels stop short of. Beyond them the density is a power of the distance from `anchor`."""

    side: int
    """0 for the lower end, −1 for the upper."""
    limit: float
    anchor: float
    gauge: tuple[float, float]
    """The distances between which the power is read off."""


@dataclass(frozen=True, eq=False)
class Mesh(ABC):
    edges: Floats
    ends: tuple[OpenEnd, ...]

    @property
    def panels(self) -> int:
        return len(self.edges) - 1

    @property
    @abstractmethod
    def unit_nodes(self) -> Floats:
        """The nodes within a panel, from −1 to 1."""

    @property
    def order(self) -> int:
        return len(self.unit_nodes)

    @cached_property
    def _rule(self) -> tuple[Floats, Floats]:
        panel = np.arange(self.panels)
        t, log_weights = self.rule(panel, self.edges[1:])
        return self.place(panel[:, None], t).ravel(), log_weights.ravel()

    @property
    def nodes(self) -> Floats:
        return self._rule[0]

    @property
    def log_weights(self) -> Floats:
        return self._rule[1]

    @cached_property
    def to_series(self) -> Floats:
        """Turns a panel's values into Legendre coefficients, when multiplied from the right."""
        return np.asarray(np.linalg.inv(legendre.legvander(self.unit_nodes, self.order - 1)).T)

    def panel_of(self, x: Values) -> Ints:
        return np.asarray(np.clip(np.searchsorted(self.edges, x, "right") - 1, 0, self.panels - 1))

    @abstractmethod
    def place(self, panel: Values, t: Values) -> Floats: ...

    @abstractmethod
    def local(self, panel: Values, x: Values) -> Floats:
        """The inverse of `place`."""

    @abstractmethod
    def rule(self, panel: Values, x: Values) -> tuple[Floats, Floats]:
        """Local nodes and log weights, on a new last axis, that integrate a panel up to x."""

    @abstractmethod
    def split(self, parts: Ints) -> tuple[Self, Ints]:
        """Each panel cut into about so many, and each new panel's parent."""

    @abstractmethod
    def interpolation_error(self, logs: Floats) -> Floats:
        """How far a polynomial through each panel's log densities may be from the truth."""

    def quadrature_error(self, masses: Floats, mass: Floats) -> Values:
        """From masses (steps, panels, nodes, nodes of the other parameter), and each panel's total."""
        return 0.0

    def _shares(self, parts: Ints) -> tuple[Ints, Floats]:
        parent = np.repeat(np.arange(self.panels), parts)
        return parent, (np.arange(len(parent)) - (np.cumsum(parts) - parts)[parent]) / parts[parent]


@functools.cache
def gauss(order: int) -> tuple[Floats, Floats]:
    return legendre.leggauss(order)


@dataclass(frozen=True, eq=False)
class Panels(Mesh):
    """Gauss–Legendre panels. Each is even in the log of the distance from an anchor, so tails are straight lines."""

    growth: Floats
    points: int

    @property
    def unit_nodes(self) -> Floats:
        return gauss(self.points)[0]

    def place(self, panel: Values, t: Values) -> Floats:
        return np.asarray(stretch((t + 1) / 2, self.edges[panel], self.edges[panel + 1], self.growth[panel]))

    @allowing_nan
    def local(self, panel: Values, x: Values) -> Floats:
        start, stop, growth = self.edges[panel], self.edges[panel + 1], self.growth[panel]
        rate, falling = np.maximum(np.abs(growth), 1e-100), growth < 0
        share = np.log1p(np.where(falling, stop - x, x - start) / (stop - start) * np.expm1(rate)) / rate
        return np.asarray(np.clip(np.where(falling, 1 - 2 * share, 2 * share - 1), -1, 1))

    @allowing_nan
    def rule(self, panel: Values, x: Values) -> tuple[Floats, Floats]:
        nodes, weights = gauss(self.points)
        reach = (self.local(panel, x)[..., None] + 1) / 2
        share, growth = reach * (nodes + 1) / 2, self.growth[panel][..., None]
        rate, width = np.maximum(np.abs(growth), 1e-100), np.diff(self.edges)[panel][..., None]
        slope = np.log(width * (rate / np.expm1(rate))) + rate * np.where(growth < 0, 1 - share, share)
        return 2 * share - 1, slope + np.log(reach * weights / 2)

    def split(self, parts: Ints) -> tuple[Self, Ints]:
        roomy = np.diff(self.edges) > 2000 * EPSILON * np.maximum(np.abs(self.edges[1:]), np.abs(self.edges[:-1]))
        parts = np.where(roomy, parts, 1)
        parent, share = self._shares(parts)
        starts = np.where(share == 0, self.edges[parent], self.place(parent, 2 * share - 1))
        return replace(self, edges=np.r_[starts, self.edges[-1]], growth=(self.growth / parts)[parent]), parent

    def interpolation_error(self, logs: Floats) -> Floats:
        return np.asarray(
            (np.abs(logs.reshape(-1, self.points) @ self.to_series[:, -2:]) @ np.ones(2)).reshape(logs.shape[:-1])
        )

    def quadrature_error(self, masses: Floats, mass: Floats) -> Values:
        """Gauss's rule is exact to twice the degree of the interpolant, whose top terms tell how it converges."""
        top = (self.to_series[:, -2:] / gauss(self.points)[1][:, None] * 2).T.astype(masses.dtype)
        if masses.shape[-1] == 1:
            rough = np.abs(masses.reshape(-1, self.points) @ top.T).reshape(*mass.shape, 2) @ np.ones(2)
        else:
            rough = np.abs(top @ masses).reshape(*mass.shape, -1).sum(-1)
        return 0.1 * mass * np.minimum(rough / np.maximum(mass, 1e-300), 2) ** 2.5


@dataclass(frozen=True, eq=False)
class Blocks(Mesh):
    """Runs of whole numbers, with edges at halves. Three nodes sum a run exactly if it is short or smooth."""

    @property
    def unit_nodes(self) -> Floats:
        return np.array([-1.0, 0.0, 1.0])

    @staticmethod
    def _arm(size: Values) -> Values:
        return np.sqrt(np.maximum(3 * size**2 - 7, 0) / 20)

    def _frame(self, panel: Values) -> tuple[Values, Values]:
        start, stop = self.edges[panel], self.edges[panel + 1]
        return (start + stop) / 2, self._arm(stop - start)

    def place(self, panel: Values, t: Values) -> Floats:
        centre, arm = self._frame(panel)
        return np.asarray(centre + arm * t)

    def local(self, panel: Values, x: Values) -> Floats:
        centre, arm = self._frame(panel)
        return np.asarray((x - centre) / np.where(arm > 0, arm, np.inf))

    @allowing_nan
    def rule(self, panel: Values, x: Values) -> tuple[Floats, Floats]:
        start = self.edges[panel]
        end: Values = np.minimum(x, self.edges[panel + 1])
        size = (end // 1 + 0.5 - start)[..., None]
        arm = self._arm(size)
        outer = np.where(size > 1, (size**2 - 1) / (24 * arm**2), 1 / 3)
        weights = size * np.where(self.unit_nodes == 0, np.maximum(1 - 2 * outer, 0), outer)
        return self.local(panel[..., None], start[..., None] + size / 2 + arm * self.unit_nodes), np.log(weights)

    def split(self, parts: Ints) -> tuple[Self, Ints]:
        sizes = np.diff(self.edges)
        parts = np.where((sizes <= 8) & (parts > 1), sizes, parts).astype(np.intp)
        parent, share = self._shares(parts)
        return replace(self, edges=np.r_[self.edges[parent] + np.round(share * sizes[parent]), self.edges[-1]]), parent

    def interpolation_error(self, logs: Floats) -> Floats:
        sizes = np.diff(self.edges)
        relative = np.minimum(sizes / np.abs(self.edges[:-1] + sizes / 2), 1)
        rise, bend = np.ptp(logs, axis=-1), np.abs(logs @ [1.0, -2.0, 1.0])
        error = 1e-5 * rise**6 + 2e-3 * bend * (relative + np.minimum(bend, 1)) + 1e-3 * rise * relative**5
        return np.asarray(np.where(sizes == 1, 0, error + 1e-3 * (sizes == 2)))


@dataclass(frozen=True, eq=False)
class Points(Mesh):
    """Listed values, which are summed as they are. `edges` holds them, and one more to close the last."""

    @property
    def unit_nodes(self) -> Floats:
        return np.zeros(1)

    def place(self, panel: Values, t: Values) -> Floats:
        return np.asarray(self.edges[panel])

    def local(self, panel: Values, x: Values) -> Floats:
        return np.zeros(np.shape(x))

    def rule(self, panel: Values, x: Values) -> tuple[Floats, Floats]:
        return np.zeros((len(panel), 1)), np.zeros((len(panel), 1))

    def split(self, parts: Ints) -> tuple[Self, Ints]:
        return self, np.arange(self.panels)

    def interpolation_error(self, logs: Floats) -> Floats:
        return np.zeros(logs.shape[:-1])
