"""The predictive of a numerical posterior: the likelihood averaged over the quadrature's nodes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.interpolate import PchipInterpolator

from ...arrays import Bools, Floats, Ints, Values, quietly
from ..future import Future
from ..marginal import Marginal
from ..search import first_whole, solve
from .assessment import Assessment
from .refinement import LogDensity

TOLERANCE = 5e-4
_MOST_POINTS = 900
_LIGHTEST = 1e-9


@dataclass(frozen=True, eq=False)
class Nodes:
    values: list[Floats]
    weights: Floats
    """An array (steps, nodes)."""

    def heavier_than(self, weight: float) -> Nodes:
        kept = self.weights.max(0) > weight
        return Nodes([value[kept] for value in self.values], self.weights[:, kept])

    def cdf(self, future: Future, x: Floats) -> Floats:
        family, parameters, offset = future.given([value[:, None] for value in self.values])
        return np.asarray(self.weights @ np.nan_to_num(family.tail(x - offset, parameters, False)))


@quietly
def nodes_of(found: Assessment, f: LogDensity, steps: Ints, heaviest_panel: float) -> Nodes:
    """The mesh's nodes, with panels split until none holds more than a given share of any step's mass."""
    grids, log_weights = [], []
    for axis in found.axes:
        masses = np.exp(axis.logs + axis.mesh.log_weights - found.log_integral[:, None])[found.proper]
        shares = np.nan_to_num(masses).reshape(-1, axis.mesh.panels, axis.mesh.order).sum(-1).max(0, initial=0)
        mesh, parent = axis.mesh.split(np.maximum(np.ceil(shares / heaviest_panel), 1).astype(np.intp))
        live = np.repeat(shares[parent] > (1e-40 if len(found.axes) == 1 else 1e-12), mesh.order) | ~shares.any()
        grids.append(mesh.nodes[live])
        log_weights.append(mesh.log_weights[live])
    values, weights = (np.ix_([0], *each)[1:] for each in (grids, log_weights))
    logs = np.fmax(f(values, steps.reshape(-1, *(1,) * len(grids))) + sum(weights), -np.inf).reshape(len(steps), -1)
    shares = np.nan_to_num(np.exp(logs - logs.max(1, keepdims=True)))
    return Nodes(
        [value.ravel() for value in np.broadcast_arrays(*values)],
        shares / np.maximum(shares.sum(1, keepdims=True), 1),
    )


def _first_points(nodes: Nodes, future: Future) -> Floats:
    """The support's ends, and a ladder out from where a typical parameter puts the data."""
    heaviest = nodes.weights[-1].argmax()
    family, parameters, offset = future.given([value[heaviest] for value in nodes.values])
    middle = (
        family.ppf(np.array([0.25, 0.5, 0.75]), *parameters) if family.ppf else np.full(3, family.mean(*parameters))
    )
    centre = float(np.nan_to_num(middle[1])) + offset
    width = float(np.nan_to_num(middle[2] - middle[0] or np.sqrt(family.variance(*parameters)))) or 1.0
    ladder = width * np.r_[0.5, 4.0 ** np.arange(14), 1e12, 1e20]
    lowest, highest = family.support(*future.given(nodes.values)[1])
    ends = np.min(lowest) + offset - family.discrete, np.max(highest) + offset
    x = np.clip(np.r_[centre - ladder, centre, centre + ladder], *ends)
    return np.unique(np.round(x) if family.discrete else x)


def _table(nodes: Nodes, future: Future) -> tuple[Floats, Floats]:
    """Halves each cell until a monotone cubic through the cdf is right, and the curve is smooth to the eye."""
    x, whole = _first_points(nodes, future), future.likelihood.family.discrete
    values = nodes.cdf(future, x)
    first, last = (
        max(int((values.max(0) > 1e-8).argmax()) - 1, 0),
        len(x) - int((values.min(0) < 1 - 1e-8)[::-1].argmax()),
    )
    x, values = x[first : max(last, first + 1) + 1], values[:, first : max(last, first + 1) + 1]
    open_cells = np.ones(len(x) - 1, bool)
    while len(x) < _MOST_POINTS:
        cells = np.flatnonzero(open_cells & (np.diff(x) > (1 if whole else 1e-12 * np.abs(x[1:]))))
        if not len(cells):
            break
        middles = (x[cells] + x[cells + 1]) / 2
        middles = np.floor(middles) if whole else middles
        found, mass = nodes.cdf(future, middles), np.diff(values)[:, cells].max(0)
        wrong = np.abs(PchipInterpolator(x, values, axis=1)(middles) - found).max(0) > np.maximum(
            1e-7, np.minimum(2e-5, mass / 200)
        )
        wrong |= (mass > 0.05) | (whole & (mass / np.diff(x)[cells] > 2e-4) & (np.diff(x)[cells] <= 8))
        open_cells[:] = False
        open_cells[cells] = wrong
        x, values, open_cells = (
            np.insert(x, cells + 1, middles),
            np.insert(values, cells + 1, found, 1),
            np.insert(open_cells, cells, wrong),
        )
    return x, values


class Averaged(Marginal):
    """Probabilities are good to TOLERANCE, and NaN at steps where that could not be shown."""

    @quietly
    def __init__(self, levels: Callable[[float], Nodes], future: Future, usable: Bools) -> None:
        self._all, self._future = levels(0.4), future
        nodes = self._all.heavier_than(_LIGHTEST)
        if not nodes.weights.size:
            nodes = Nodes([value[:1] for value in self._all.values], self._all.weights[:, :1])
        self.size, self.whole = len(usable), future.likelihood.family.discrete
        x, values = _table(nodes, future)
        # Where the data are far sharper than the belief, the nodes show through as steps; then more are taken.
        for share in (0.15, 0.03, 0.006) if len(nodes.values) == 1 else (0.15,):
            checked = slice(None, None, len(x) // (40 if len(nodes.values) == 1 else 12) + 1)
            nodes = levels(share).heavier_than(_LIGHTEST)
            error = np.abs(nodes.cdf(future, x[checked]) - values[:, checked]).max(1)
            if error[usable].max(initial=0) < TOLERANCE / 10:
                break
            x, values = _table(nodes, future)
            # At worst the error falls in proportion to the nodes' weights.
            error /= 3
        self._x, self._values = x, values
        self._exists = usable & (error < TOLERANCE)
        self._cubics = PchipInterpolator(x, values, axis=1).c

    def _cell(self, x: Values, at: Values) -> tuple[Floats, Values]:
        cell = np.clip(np.searchsorted(self._x, x, "right") - 1, 0, len(self._x) - 2)
        return np.clip(x, self._x[0], self._x[-1]) - self._x[cell], self._cubics[:, cell, at]

    def cdf(self, x: Values, at: Values) -> Floats:
        t, (a, b, c, d) = self._cell(np.floor(x) if self.whole else x, at)
        return np.where(self._exists[at], np.clip(((a * t + b) * t + c) * t + d, 0, 1), np.nan)

    @quietly
    def logpdf(self, x: Values, at: Values) -> Floats:
        if self.whole:
            return np.asarray(np.log(np.maximum(self.cdf(np.round(x), at) - self.cdf(np.round(x) - 1, at), 0)))
        t, (a, b, c, _) = self._cell(x, at)
        density = np.where((x < self._x[0]) | (x > self._x[-1]), 0, np.maximum((3 * a * t + 2 * b) * t + c, 0))
        return np.where(self._exists[at], np.log(density), np.nan)

    def quantile(self, q: Values, at: Values) -> Floats:
        q, at = np.broadcast_arrays(q, at)
        cell = np.clip((self._values[at] < q[..., None]).sum(-1) - 1, 0, len(self._x) - 2)
        lower, upper = self._x[cell], self._x[cell + 1]
        if self.whole:
            found = first_whole(lambda x: self.cdf(x, at) >= q, lower + 1, upper)
        else:
            found = solve(lambda x, i: self.cdf(x, at.flat[i]) - q.flat[i], lower.ravel(), upper.ravel(), 1e-7).reshape(
                q.shape
            )
        return np.where(self._exists[at], found, np.nan)

    @quietly
    def moments(self) -> tuple[Floats, Floats]:
        nodes = self._all.heavier_than(0)
        family, parameters, offset = self._future.given(nodes.values)

        def average(terms: Values) -> Floats:
            """NaN where the faintest nodes still add to it, which is how an infinite integral shows."""
            parts = np.where(nodes.weights > 0, nodes.weights * terms, 0)
            settled = np.abs(parts * (nodes.weights < _LIGHTEST)).sum(1) <= TOLERANCE * np.abs(parts).sum(1)
            return np.where(settled & self._exists, parts.sum(1), np.nan)

        means = family.mean(*parameters) + offset
        mean = average(means)
        return mean, average(family.variance(*parameters) + (means - mean[:, None]) ** 2)

    def outline(self) -> tuple[Floats, Floats]:
        middles = (self._x[1:] + self._x[:-1]) / 2
        x = np.union1d(self._x, np.round(middles) if self.whole else middles)[None]
        return x, self.logpdf(x, self.steps[:, None])
