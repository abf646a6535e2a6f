"""The predictive of a numerical posterior: the likelihood averaged over the quadrature's nodes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
lazy from scipy.interpolate import PchipInterpolator

from ...arrays import Bools, Floats, Values, allowing_nan
from ...families.family import REAL
from ...pacing import checkpoint
from ..exact.closed_form import ClosedForm
from ..future import Future
from ..marginal import Marginal
from ..search import first_whole, solve
from .nodes import Nodes

TOLERANCE = 5e-4
_MOST_POINTS = 900
_LIGHTEST = 1e-9
_CELLS_AT_ONCE = 200_000
# A cubic across a cell beyond these sizes would overflow.
_NEAREST, _FURTHEST = 1e-60, 1e60

type Cdf = Callable[[Floats], Floats]


@allowing_nan
def _averaged_cdf(nodes: Nodes, future: Future) -> Cdf:
    """Gives arrays (steps, points)."""
    family, parameters, offset = future.given(nodes.values)
    # Nodes lie between whole numbers too.
    anything = tuple(replace(parameter, range=REAL) for parameter in family.parameters)
    given = ClosedForm(replace(family, parameters=anything), parameters, offset)
    centres, widths = future.whereabouts(nodes.values)
    # Most nodes say only 0 or 1 about most points, where the data are sharp.
    low, high = centres - 5 * widths, centres + 5 * widths
    low = np.where(given.cdf(low, given.steps) < 1e-10, low, -np.inf)[:, None]
    high = np.where(given.cdf(high, given.steps) > 1 - 1e-10, high, np.inf)[:, None]

    @allowing_nan
    def each(x: Floats) -> Floats:
        checkpoint()
        within = (x > low) & (x < high)
        if within.mean() > 0.7:
            return given.cdf(x, given.steps[:, None])
        node, point = np.nonzero(within)
        found: Floats = (x >= high).astype(float)
        found[node, point] = given.cdf(x[point], node)
        return found

    def cdf(x: Floats) -> Floats:
        parts = np.array_split(x, min(len(x), len(x) * given.size // _CELLS_AT_ONCE + 1))
        return np.hstack([nodes.weights @ np.fmax(each(part), 0) for part in parts])

    return cdf


def _first_points(nodes: Nodes, future: Future) -> Floats:
    """The support's ends, and a ladder out from where a typical parameter puts the data."""
    heaviest = nodes.weights[-1].argmax()
    centre, width = np.nan_to_num(future.whereabouts([value[heaviest] for value in nodes.values]))
    ladder = (width or 1.0) * np.r_[0.5, 4.0 ** np.arange(14), 1e12, 1e20, np.inf]
    family, parameters, offset = future.given(nodes.values)
    lowest, highest = family.support(*parameters)
    ends = np.clip([np.min(lowest) + offset - family.discrete, np.max(highest) + offset], -_FURTHEST, _FURTHEST)
    x = np.clip(np.r_[centre - ladder, centre, centre + ladder], *ends)
    return np.unique(np.round(x) if family.discrete else np.where(np.abs(x) < _NEAREST, 0, x))


def _middles(low: Floats, high: Floats, whole: bool) -> Floats:
    """On a log scale where a cell spans powers of ten."""
    near, far = np.sort(np.abs([low, high]), 0)
    spans = (low * high >= 0) & (far > 1e3 * near) & (near > 0)
    middles = np.where(spans, np.copysign(np.sqrt(near * far), low + high), (low + high) / 2)
    return np.floor(middles) if whole else middles


def _table(cdf: Cdf, x: Floats, whole: bool) -> tuple[Floats, Floats, Bools]:
    """Halves each cell until a monotone cubic through the cdf is right, and the curve is smooth to the eye.

    Also gives the cells where that failed.
    """
    values = cdf(x)
    first = max(int((values.max(0) > 1e-8).argmax()) - 1, 0)
    last = max(len(x) - int((values.min(0) < 1 - 1e-8)[::-1].argmax()), first + 1)
    x, values = x[first : last + 1], values[:, first : last + 1]
    open_cells = np.ones(len(x) - 1, bool)
    while len(x) < _MOST_POINTS:
        room = 1 if whole else np.maximum(1e-12 * np.abs(x[1:]), _NEAREST)
        cells = np.flatnonzero(open_cells & (np.diff(x) > room))
        if not len(cells):
            break
        middles = _middles(x[cells], x[cells + 1], whole)
        found, mass, width = cdf(middles), np.diff(values)[:, cells].max(0), np.diff(x)[cells]
        error = np.abs(PchipInterpolator(x, values, axis=1)(middles) - found).max(0)
        wrong = (error > np.clip(mass / 200, 1e-7, 5e-5)) | (mass > 0.05)
        wrong |= whole & (mass / width > 2e-4) & (width <= 8)
        open_cells[cells] = wrong
        x, values = np.insert(x, cells + 1, middles), np.insert(values, cells + 1, found, 1)
        open_cells = np.insert(open_cells, cells, wrong)
    return x, values, open_cells & (np.diff(values).max(0) > TOLERANCE) & (np.diff(x) > whole)


class Averaged(Marginal):
    """Probabilities are good to TOLERANCE, and NaN at steps where that could not be shown."""

    @allowing_nan
    def __init__(self, levels: Callable[[float], Nodes], future: Future, usable: Bools) -> None:
        self._all, self._future = levels(0.4), future
        nodes = self._all.heavier_than(_LIGHTEST)
        if not nodes.weights.size:
            nodes = Nodes([value[:1] for value in self._all.values], self._all.weights[:, :1])
        self.size, self.whole = len(usable), future.likelihood.family.discrete
        start, cdf = _first_points(nodes, future), _averaged_cdf(nodes, future)
        x, values, unsure = _table(cdf, start, self.whole)
        # Checked against more nodes, which take over if they disagree.
        for share in (0.15, 0.03, 0.006) if len(nodes.values) == 1 else (0.15,):
            checked = slice(None, None, len(x) // (40 if len(nodes.values) == 1 else 12) + 1)
            finer = _averaged_cdf(levels(share).heavier_than(_LIGHTEST), future)
            gaps: Floats = finer(x[checked]) - values[:, checked]
            error = abs(gaps).max(1)
            if error[usable].max(initial=0) < TOLERANCE / 10:
                break
            x, values, unsure = _table(cdf := finer, start, self.whole)
            # At worst the error falls in proportion to the nodes' weights.
            error /= 3
        self._x, self._values, self._untabulated = x, values, cdf
        self._unsure = np.r_[values[:, 0].max() > TOLERANCE, unsure, values[usable, -1].min(initial=1) < 1 - TOLERANCE]
        """Below the table, in each of its cells, and above it."""
        self._exists = usable & (error < TOLERANCE)
        self._cubics = PchipInterpolator(x, values, axis=1).c

    def _cell(self, x: Values, at: Values) -> tuple[Floats, Values]:
        cell = np.clip(np.searchsorted(self._x, x, "right") - 1, 0, len(self._x) - 2)
        return np.clip(x, self._x[0], self._x[-1]) - self._x[cell], self._cubics[:, cell, at]

    def cdf(self, x: Values, at: Values) -> Floats:
        t, (a, b, c, d) = self._cell(np.floor(x) if self.whole else x, at)
        found = np.array(np.clip(((a * t + b) * t + c) * t + d, 0, 1))
        x, at = np.broadcast_arrays(x, at)
        if (unsure := self._unsure[np.searchsorted(self._x, x)]).any():
            places, index = np.unique(x[unsure], return_inverse=True)
            found[unsure] = self._untabulated(places)[at[unsure], index]
        return np.where(self._exists[at], found, np.nan)

    @allowing_nan
    def logpdf(self, x: Values, at: Values) -> Floats:
        if self.whole:
            return np.asarray(np.log(np.maximum(self.cdf(np.round(x), at) - self.cdf(np.round(x) - 1, at), 0)))
        t, (a, b, c, _) = self._cell(x, at)
        density = np.where((x < self._x[0]) | (x > self._x[-1]), 0, np.maximum((3 * a * t + 2 * b) * t + c, 0))
        return np.asarray(
            np.where(self._exists[at] & ~self._unsure[np.searchsorted(self._x, x)], np.log(density), np.nan)
        )

    def quantile(self, q: Values, at: Values) -> Floats:
        q, at = np.broadcast_arrays(q, at)
        passed = (self._values[at] < q[..., None]).sum(-1)
        cell = np.clip(passed - 1, 0, len(self._x) - 2)
        lower, upper = self._x[cell], self._x[cell + 1]
        if self.whole:
            found = first_whole(lambda x: self.cdf(x, at) >= q, lower + 1, upper)
        else:
            found = solve(lambda x, i: self.cdf(x, at.flat[i]) - q.flat[i], lower.ravel(), upper.ravel(), 1e-7).reshape(
                q.shape
            )
        return np.where(self._exists[at] & ~self._unsure[passed], found, np.nan)

    @allowing_nan
    def moments(self) -> tuple[Floats, Floats]:
        nodes = self._all.heavier_than(0)
        family, parameters, offset = self._future.given(nodes.values)

        def average(terms: Values) -> Floats:
            """NaN where the faintest nodes still add to it, which is how an infinite integral shows."""
            parts = np.where(nodes.weights > 0, nodes.weights * terms, 0)
            settled = np.abs(parts * (nodes.weights < _LIGHTEST)).sum(1) <= TOLERANCE * np.abs(parts).sum(1)
            return np.asarray(np.where(settled & self._exists, parts.sum(1), np.nan))

        means = family.mean(*parameters) + offset
        mean = average(means)
        return mean, average(family.variance(*parameters) + (means - mean[:, None]) ** 2)

    def outline(self) -> tuple[Floats, Floats]:
        middles = (self._x[1:] + self._x[:-1]) / 2
        x = np.union1d(self._x, np.round(middles) if self.whole else middles)[None]
        return x, self.logpdf(x, self.steps[:, None])
