"""One or two logistic coefficients through the numerical engine.

An intercept and a slope can be correlated far beyond what a product of meshes can follow. So each is integrated
against the other's distance from their ridge.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints, Values, allowing_nan
from ...assumptions import Component, Density, Listed
from ...assumptions.shapes import of_power
from ...families import Power
from ...families.real import NORMAL
from ..atoms import Atoms
from ..blends import stack
from ..exact.closed_form import ClosedForm
from ..log_likelihood import LogLikelihood
from ..marginal import Marginal
from ..quadrature.assessment import Assessment
from ..quadrature.first_mesh import mesh_about
from ..quadrature.joint_peak import joint_peak, starts_from
from ..quadrature.nodes import Nodes, nodes_of
from ..quadrature.posterior import marginals_of, step_groups, within_tolerance
from ..quadrature.refinement import LogDensity, integrate
from .design import Design
from .logistic import LogisticPosterior, Maximum


@dataclass(frozen=True)
class Shear:
    """Coordinates in which coefficient `index` comes first, and the other is measured from a line."""

    index: int
    centre: float = 0
    base: float = 0
    slope: float = 0

    def coefficients(self, values: Sequence[Values]) -> list[Values]:
        if len(values) == 1:
            return list(values)
        other = values[1] + (self.base + self.slope * (values[0] - self.centre)) if self.slope else values[1]
        return [values[0], other][:: 1 - 2 * self.index]


@dataclass(frozen=True, eq=False)
class _Run:
    found: Assessment
    f: LogDensity
    shear: Shear
    within: Ints
    """Its steps, as `f` counts them."""

    @cached_property
    def nodes(self) -> Nodes:
        return nodes_of(self.found, self.f, self.within, 0.02 if len(self.found.axes) == 1 else 0.2).heavier_than(1e-9)

    def peak(self) -> Floats:
        meshes, first = [axis.mesh for axis in self.found.axes], self.within[0]
        found = joint_peak(
            lambda values, at: self.f(values, at + first), meshes, starts_from(self.found), len(self.within)
        )
        return np.stack(self.shear.coefficients(list(found.T)), 1)


class LogisticQuadrature(LogisticPosterior):
    method = "numeric"

    def __init__(self, component: Component, design: Design, fit: LogLikelihood) -> None:
        super().__init__(component, design, fit)
        self._first = int((~self.proper).sum())
        self._runs: list[_Run] = []
        each: list[list[Marginal]] = [[self._missing(index)] if self._first else [] for index in range(design.size)]
        self._resolved = np.ones(len(self.ends), bool)
        for group in filter(len, (steps[self.proper[steps]] for steps in step_groups(fit, design.size))):
            maximum = self.rough_maximum(int(group[-1]))
            runs = self._integrate(group, maximum, 0)
            seconds = self._integrate(group, maximum, 1) if runs[0].shear.slope else []
            each[0] += [marginals_of(run.found)[0] for run in runs]
            if design.size == 2:
                each[1] += [marginals_of(run.found)[0 if seconds else 1] for run in seconds or runs]
            for batch in filter(None, (runs, seconds)):
                self._resolved[group] &= np.concatenate(
                    [run.found.proper & within_tolerance(run.found) for run in batch]
                )
            self._log_integral[group] = np.concatenate([run.found.log_integral for run in runs])
            self._runs += runs
        self.marginals = tuple(map(stack, each))

    def _missing(self, index: int) -> Marginal:
        if isinstance(shape := self.shapes[index], Listed):
            return Atoms(shape.values, np.full((self._first, len(shape.values)), np.nan))
        return ClosedForm(NORMAL, (np.full(self._first, np.nan), 1))

    @allowing_nan
    def _integrate(self, group: Ints, maximum: Maximum, index: int) -> list[_Run]:
        order, fit = [index, 1 - index][: self.design.size], self.fit.at(group)
        place, root = self.design.to_written @ maximum.place, self.design.to_written @ maximum.root
        shapes, centres = [self.shapes[axis] for axis in order], place[order]
        widths, shear = np.linalg.norm(root, axis=1)[order], Shear(index)
        # An edge or a jump of the prior must stay parallel to an axis.
        smooth = all(isinstance(shape, Density) and shape.lower == -shape.upper == -np.inf for shape in shapes)
        if len(order) == 2 and smooth and abs(tie := root[0] @ root[1]) > 0.7 * widths.prod():
            shear = Shear(index, centres[0], centres[1], tie / widths[0] ** 2)
            shapes[1], centres[1], widths[1] = (
                of_power(Power(), -np.inf, np.inf),
                0,
                np.exp(maximum.log_volume) / widths[0],
            )

        def f(values: Sequence[Values], at: Values) -> Floats:
            coefficients = shear.coefficients(values)
            return np.asarray(fit(coefficients, at) + self.log_prior(coefficients))

        meshes = [mesh_about(*arguments, len(order)) for arguments in zip(shapes, centres, widths, strict=True)]
        found = integrate(f, meshes, np.arange(len(group)))
        parts = np.split(np.arange(len(group)), np.cumsum([len(integral.proper) for integral in found]))
        return [_Run(integral, f, shear, within) for integral, within in zip(found, parts, strict=False)]

    @property
    def resolved(self) -> Bools:
        return self._resolved

    def find_peak(self) -> Floats:
        if self.design.size == 1:
            return super().find_peak()
        peaks = np.vstack([np.full((self._first, 2), np.nan), *(run.peak() for run in self._runs)])
        return np.where(self.resolved[:, None], peaks, np.nan)

    def cloud(self, step: int) -> tuple[Floats, Floats]:
        step -= self._first
        for run in self._runs:
            if step < len(run.within):
                break
            step -= len(run.within)
        return np.stack(run.shear.coefficients(run.nodes.values), 1) @ self.design.to_centred.T, run.nodes.weights[step]
