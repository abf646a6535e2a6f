"""The posterior under any prior, by quadrature."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, Values, allowing_nan
from ...assumptions import Density, Listed, Shape
from ..blends import stack
from ..future import Future
from ..log_likelihood import CONDENSE_ABOVE, LogLikelihood
from ..marginal import Interval, Marginal
from ..posterior import Posterior
from .assessment import STANDARDS, Assessment
from .far_tails import with_far_tails
from .first_mesh import first_meshes
from .joint_peak import joint_peak, starts_from
from .nodes import nodes_of
from .predictive import TOLERANCE, Averaged
from .refinement import LogDensity, integrate
from .tabulated import tabulate

_STEPS_AT_ONCE = 400


def step_groups(fit: LogLikelihood, dimensions: int) -> list[Ints]:
    """Runs of steps alike enough to share a mesh. In two dimensions that means within a factor of 4 in n."""
    n, steps = fit.totals.n, np.arange(len(fit.ends))
    key = steps // _STEPS_AT_ONCE
    if dimensions == 2:
        key = 100 * key + np.where(n < 2, n, 2 + np.floor(np.log(np.maximum(n, 1)) / np.log(4)))
    if fit.condenses and fit.totals.cumulative:
        # Bins that suit all the rows are too wide for the first few, which may lie anywhere.
        key = 10 * key + np.searchsorted(CONDENSE_ABOVE * 16 ** np.arange(4), fit.ends)
    return np.split(steps, np.flatnonzero(np.diff(key)) + 1)


def _target(shapes: Sequence[Shape], fit: LogLikelihood, factor: LogDensity | None = None) -> LogDensity:
    @allowing_nan
    def log_density(values: Sequence[Values], at: Values) -> Floats:
        found = fit(values, at) + sum(shape.log_density(x) for shape, x in zip(shapes, values, strict=True))
        return np.asarray(found + factor(values, at) if factor else found)

    return log_density


@dataclass(frozen=True, eq=False)
class _Run:
    """Consecutive steps that were integrated together."""

    found: Assessment
    f: LogDensity
    first: int
    """The index, among the steps that `f` knows, of the first one here."""
    distortion: float

    def predictive(self, future: Future) -> Marginal:
        steps = self.first + np.arange(len(self.found.proper))
        usable = self.found.proper & np.isfinite(self.found.log_integral) & (self.found.error < TOLERANCE)
        return Averaged(lambda share: nodes_of(self.found, self.f, steps, share, future), future, usable)

    def peak(self) -> Floats:
        meshes, size = [axis.mesh for axis in self.found.axes], len(self.found.proper)
        return joint_peak(lambda values, at: self.f(values, at + self.first), meshes, starts_from(self.found), size)


def _integrate(shapes: Sequence[Shape], start: LogLikelihood, factor: LogDensity | None = None) -> list[_Run]:
    """Data that were condensed too coarsely for this model are condensed again, more finely."""
    steps, likelihood = np.arange(len(start.ends)), start.likelihood
    for fit in start.ever_finer():
        f = _target(shapes, fit, factor)
        meshes = first_meshes(shapes, fit, range(len(shapes)))
        runs = integrate(f, meshes, steps, diagonal=likelihood.open in likelihood.family.ordered)
        checked = {0: _probes(runs[0], 0), len(steps) - 1: _probes(runs[-1], -1)} if fit.condenses else {}
        distortion = max((fit.condensing_error(probes, step) for step, probes in checked.items()), default=0.0)
        if distortion < STANDARDS[len(shapes)].promised / 10:
            break
    parts = np.split(steps, np.cumsum([len(run.proper) for run in runs[:-1]], dtype=int))
    if len(shapes) == 2 and not factor:
        runs = [with_far_tails(run, f, part, likelihood.parameters) for run, part in zip(runs, parts, strict=True)]
    return [_Run(run, f, int(part[0]), distortion) for run, part in zip(runs, parts, strict=True)]


@allowing_nan
def _probes(found: Assessment, step: int) -> Floats:
    """Points across a step's mass, as an array (3, parameters)."""
    columns = []
    for axis in found.axes:
        logs = axis.logs[step] + axis.mesh.log_weights
        below = np.cumsum(np.nan_to_num(np.exp(logs - logs.max())))
        columns.append(axis.mesh.nodes[np.searchsorted(below, below[-1] * np.array([0.03, 0.5, 0.97]))])
    return np.stack(columns, 1)


def _alone(shape: Shape, fit: LogLikelihood, index: int) -> Assessment:
    """One parameter's prior with no data."""
    meshes = first_meshes([shape], fit, [index])
    return integrate(lambda values, at: shape.log_density(values[0]), meshes, np.zeros(1, np.intp))[0]


def within_tolerance(found: Assessment, distortion: float = 0) -> Bools:
    return found.error + distortion < STANDARDS[len(found.axes)].promised


def marginals_of(found: Assessment, distortion: float = 0) -> list[Marginal]:
    usable = found.proper & np.isfinite(found.log_integral) & within_tolerance(found, distortion)
    flat_within = 1e-5 if len(found.axes) == 1 else 0.05
    return [tabulate(axis, found.log_integral, usable, flat_within) for axis in found.axes]


def prior_alone(shape: Shape, fit: LogLikelihood, index: int) -> tuple[Marginal | None, float]:
    """One parameter's prior as a distribution, unless it is improper, and the log of its area."""
    found = _alone(shape, LogLikelihood(fit.likelihood, fit.data, np.zeros(1, np.intp)), index)
    return marginals_of(found)[0] if found.proper[0] else None, float(found.log_integral[0])


class NumericPosterior(Posterior):
    def __init__(self, shapes: Sequence[Shape], fit: LogLikelihood) -> None:
        self._shapes, self._fit = shapes, fit
        self.method = "exact" if all(isinstance(shape, Listed) for shape in shapes) else "numeric"
        self._groups = step_groups(fit, len(shapes))
        nothing = LogLikelihood(fit.likelihood, fit.data, np.zeros(1, np.intp))
        # Before any data two parameters are independent, and each gets the longer reach of one.
        self._before = len(shapes) == 2 and not fit.ends[0]
        if self._before:
            self._groups = [group[group > 0] for group in self._groups if group[-1] > 0]
        self._fits = [fit if len(group) == len(fit.ends) else fit.at(group) for group in self._groups]
        self._runs = [run for group in self._fits for run in _integrate(shapes, group)]
        each = [marginals_of(run.found, run.distortion) for run in self._runs]
        integrals = [run.found.log_integral for run in self._runs]
        proper = [run.found.proper for run in self._runs]
        resolved = [within_tolerance(run.found, run.distortion) for run in self._runs]

        if len(shapes) == 1 and fit.ends[0] == 0:
            self.prior_is_proper, self._log_area = bool(proper[0][0]), float(integrals[0][0])
        else:
            alone = [_alone(shape, nothing, index) for index, shape in enumerate(shapes)]
            self.prior_is_proper = all(found.proper[0] for found in alone)
            self._log_area = float(sum(found.log_integral[0] for found in alone))
            if self._before:
                each.insert(0, [marginals_of(found)[0] for found in alone])
                integrals.insert(0, np.array([self._log_area]))
                proper.insert(0, np.array([self.prior_is_proper]))
                resolved.insert(0, np.array([all(within_tolerance(found)[0] for found in alone)]))
        self._log_integral, self._resolved = np.concatenate(integrals), np.concatenate(resolved)
        self.proper, self._first_marginals = np.concatenate(proper), each[0]
        self.marginals = tuple(stack(parts) for parts in zip(*each, strict=True))

    @property
    def resolved(self) -> Bools:
        return self._resolved

    @property
    def ruled_out(self) -> Bools:
        return np.asarray(self._log_integral == -np.inf)

    @allowing_nan
    def log_evidence(self) -> Floats:
        return np.where(self.proper, self._log_integral - self._log_area, np.nan)

    @allowing_nan
    def log_density(self, values: Sequence[Values], at: Values) -> Floats:
        found = _target(self._shapes, self._fit)(values, at) - np.where(self.proper, self._log_integral, 0)[at]
        for shape, x in zip(self._shapes, values, strict=True):
            if np.any(outside := (x < shape.lower) | (x > shape.upper)):
                found = np.where(outside, -np.inf, found)
        return np.asarray(found)

    def find_peak(self) -> Floats:
        if len(self._shapes) == 1:
            return super().find_peak()
        peaks = [run.peak() for run in self._runs]
        if self._before:
            modes = np.array([[marginal.mode[0] for marginal in self._first_marginals]], float)
            peaks.insert(0, modes + 0 * modes.sum())
        return np.where((self.proper & self.resolved)[:, None], np.vstack(peaks), np.nan)

    @allowing_nan
    def _share(self, shapes: Sequence[Shape], factor: LogDensity | None = None) -> Floats:
        """A fresh integral over the whole one, so that a tiny probability has all its digits."""
        fits = [self._fit.at(np.zeros(1, np.intp))] * self._before + self._fits
        runs = [run for fit in fits for run in _integrate(shapes, fit, factor)]
        integral = np.concatenate(
            [np.where(within_tolerance(run.found, run.distortion), run.found.log_integral, np.nan) for run in runs]
        )
        return np.where(self.proper & self.resolved, np.minimum(np.exp(integral - self._log_integral), 1), np.nan)

    def probability(self, index: int, interval: Interval) -> Floats:
        rough, shape = super().probability(index, interval), self._shapes[index]
        if isinstance(shape, Listed) or not np.any(rough < 0.05):
            return rough
        inside = shape.cut(*(interval.whole_ends() if shape.whole else (interval.lower, interval.upper)))
        if inside is None:
            return 0 * rough
        fresh = self._share([inside if place == index else other for place, other in enumerate(self._shapes)])
        return np.where((rough < 0.05) & ((rough < 1e-3) | ~np.isnan(fresh)), fresh, rough)

    def next_probability(self, interval: Interval, trials: float) -> Floats:
        future = Future(self._fit.likelihood, trials)
        # Beside a narrow likelihood the chance leaps from 0 to 1, and a panel must end wherever it does.
        typical = [np.nan_to_num(marginal.median[-1], nan=1) for marginal in self.marginals]
        shapes = [
            replace(shape, kinks=(*shape.kinks, *future.turning_points(interval, typical, index, shape)))
            if isinstance(shape, Density)
            else shape
            for index, shape in enumerate(self._shapes)
        ]
        return self._share(shapes, lambda values, at: np.log(future.probability(interval, values)))

    def draw(self, random: np.random.RandomState, size: int) -> Floats:
        if len(self._shapes) == 1 or not self._fit.ends[-1]:
            last = np.full(size, len(self.proper) - 1)
            return np.stack([marginal.quantile(random.random_sample(size), last) for marginal in self.marginals], 1)
        run = self._runs[-1]
        nodes = nodes_of(run.found, run.f, np.array([run.first + len(run.found.proper) - 1]), 0.05)
        return np.stack(nodes.values, 1)[random.choice(nodes.weights.shape[1], size, p=nodes.weights[0])]

    def predictive(self, trials: float) -> Marginal:
        future = Future(self._fit.likelihood, trials)
        runs = _integrate(self._shapes, self._fit.at(np.zeros(1, np.intp))) if self._before else []
        return stack([run.predictive(future) for run in runs + self._runs])
