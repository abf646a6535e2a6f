"""The posterior after each requested step, with one interface whatever computed it."""

import bisect
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints, allowing_nan
from ..assumptions import Component, Joint, Likelihood, Prior
from ..assumptions.prior import DIRICHLET
from ..data.observations import Observations
from ..errors import InputError, listed, quoted, unknown
from ..text.digits import show
from ..text.messages import Text
from .directions import recentred
from .exact.conjugate import find_conjugate
from .exact.dirichlet import Dirichlet
from .exact.normal_joint import find_normal_joint
from .future import trials_ahead
from .log_likelihood import LogLikelihood
from .marginal import Marginal
from .mixture import MixturePosterior
from .mle import maximum_likelihood
from .posterior import Posterior
from .quadrature.posterior import NumericPosterior
from .questions import answer

_SINGLE_STEPS = 50
MOST_STEPS = 200


ONLY_NEAR: ContextVar[int | None] = ContextVar("only near", default=None)
"""Set to a number of rows while only the first prior and the update at that step are wanted."""


def animation_steps(rows: int) -> Ints:
    steps, near = _all_steps(rows), ONLY_NEAR.get()
    if near is None:
        return steps
    step = int(np.searchsorted(steps, near, "right")) - 1
    return np.unique(steps[[0, max(step - 1, 0), step]])


def _all_steps(rows: int) -> Ints:
    """Every row up to 200; beyond that the first 50, and then growing batches."""
    if rows <= MOST_STEPS:
        return np.arange(rows + 1)
    batches = MOST_STEPS - _SINGLE_STEPS
    ends = np.geomspace(_SINGLE_STEPS, rows, batches + 1)[1:].round().astype(np.intp)
    return np.asarray(np.r_[np.arange(_SINGLE_STEPS + 1), np.maximum(ends, _SINGLE_STEPS + 1 + np.arange(batches))])


def _update(component: Component, fit: LogLikelihood) -> Posterior:
    form = component.form
    if isinstance(form, Joint) and form.name == DIRICHLET:
        return Dirichlet(form.parameters, fit)
    exact: Posterior | None
    if isinstance(form, Joint) or len(form) == 2:
        exact = find_normal_joint(component, fit)
    else:
        exact = find_conjugate(form[0], fit)
    if exact is not None:
        return exact
    assert not isinstance(form, Joint)
    return NumericPosterior(form, fit)


def _posterior(prior: Prior, fit: LogLikelihood) -> Posterior:
    parts = [_update(component, fit) for component in prior.components]
    return parts[0] if len(parts) == 1 else MixturePosterior(parts, [c.weight for c in prior.components])


def separately(likelihood: Likelihood, prior: Prior, data: Observations) -> Posterior:
    """A posterior for each row on its own, as if each were a whole experiment."""
    ends = np.arange(data.rows) + 1
    return _posterior(prior, LogLikelihood(likelihood.on_scales(prior.scales), data, ends, cumulative=False))


class Trajectory:
    """Arrays run over `steps`, each a number of rows of data. NaN stands for what does not exist."""

    def __init__(
        self,
        likelihood: Likelihood,
        prior: Prior,
        data: Observations,
        steps: Sequence[int] | Ints | None = None,
    ) -> None:
        self.likelihood, self.prior, self.data = likelihood.on_scales(prior.scales), prior, data
        self.steps: Ints = np.arange(data.rows + 1) if steps is None else np.unique(steps)
        if not len(self.steps) or self.steps.dtype.kind not in "iu" or self.steps[0] < 0 or self.steps[-1] > data.rows:
            raise InputError(t"A step is a whole number from 0 to {data.rows:,}, the number of rows.")

    def at(self, steps: int | Sequence[int] | Ints) -> Self:
        """The same analysis at other steps. Nothing is computed for the steps left out."""
        return type(self)(self.likelihood, self.prior, self.data, np.atleast_1d(steps))

    @cached_property
    def fit(self) -> LogLikelihood:
        return LogLikelihood.of(self.likelihood, self.data, self.steps)

    @cached_property
    def working_prior(self) -> Prior:
        return recentred(self.prior, self.likelihood, self.data)

    @cached_property
    def unchecked(self) -> Posterior:
        """The posterior, even if the prior rules out the data."""
        return _posterior(self.working_prior, self.fit)

    @cached_property
    def posterior(self) -> Posterior:
        posterior = self.unchecked
        if posterior.ruled_out.any():
            raise self._ruled_out(int(self.steps[posterior.ruled_out.argmax()]))
        return posterior

    def _ruled_out(self, by_row: int) -> InputError:
        rows = bisect.bisect(range(by_row), False, key=lambda row: bool(self.at(row).unchecked.ruled_out[0]))
        names = listed(self.names, "and")
        if rows == 0:
            return InputError(t"The prior has no mass in the range of {names}. Choose one that reaches into it.")
        if self.data.summary:
            value = show(self.data.y[0], 6)
            return InputError(
                t"The prior rules out the summary, {value}: no value of {names} that it allows could produce "
                t"the data so far. Widen the prior, or check the data."
            )
        value = quoted(self.data.text(rows - 1))
        return InputError(
            t"The prior rules out observation {rows}, {value}: no value of {names} that it allows could produce "
            t"the data so far. Widen the prior, or check the data."
        )

    @property
    def names(self) -> tuple[str, ...]:
        return self.likelihood.names

    @property
    def method(self) -> str:
        return self.posterior.method

    @property
    def n(self) -> Floats:
        return np.asarray(self.fit.totals.n)

    @property
    def proper(self) -> Bools:
        return self.posterior.proper

    def __getitem__(self, name: str) -> Marginal:
        """One parameter's own distribution."""
        if name not in self.names:
            raise unknown(t"There is no parameter {quoted(name)}.", name, self.names)
        return self.posterior.marginals[self.names.index(name)]

    def _by_name(self, columns: Floats) -> dict[str, Floats]:
        return dict(zip(self.names, columns.T, strict=True))

    @cached_property
    def mle(self) -> dict[str, Floats]:
        found = self.fit.totals.once("mle", lambda: maximum_likelihood(self.fit)).copy()
        if period := self.likelihood.family.period:
            # Of the equal directions, the one within the prior's turn.
            for index, (parameter, marginal) in enumerate(
                zip(self.likelihood.parameters, self.posterior.marginals, strict=True)
            ):
                if parameter.unit is None:
                    found[:, index] += period * np.nan_to_num(np.round((marginal.median - found[:, index]) / period))
        return self._by_name(found)

    @cached_property
    def map(self) -> dict[str, Floats]:
        return self._by_name(self.posterior.peak)

    @cached_property
    @allowing_nan
    def log_evidence(self) -> Floats:
        if not self.posterior.prior_is_proper:
            return np.full(len(self.steps), np.nan)
        known = self.posterior.resolved & self.fit.complete
        return np.select([self.n == 0, known], [0.0, self.posterior.log_evidence()], np.nan)

    @property
    def truth(self) -> dict[str, float]:
        """The values that simulated the data, on the prior's scales."""
        known = [scale for scale in self.likelihood.scales if scale.base in self.data.truth]
        return {scale.parameter.name: self.data.truth[scale.base] ** (1 / scale.power) for scale in known}

    def special_reason(self, what: str, step: int) -> Text | None:
        """Why the "posterior", or one summary of it, is missing, where a kind of model knows better than `reasons`."""
        return None

    def special_remarks(self) -> list[str] | None:
        """The same for what a reader should know beside the numbers."""
        return None

    def predictive(self, future: float | None = None) -> Marginal:
        """The next observation, or the total over `future` more trials or units of exposure."""
        return self.posterior.predictive(trials_ahead(self.likelihood, future))

    def ask(self, question: str, future: float | None = None) -> Floats:
        """The probability of a statement such as `p < 0.5` or `next > 10`."""
        found = answer(question, self.likelihood, self.posterior, self.data.labels, future)
        return np.where(self.proper & self.posterior.resolved, found, np.nan)
