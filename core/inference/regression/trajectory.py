"""A regression's trajectory, and its forecasts."""

from functools import cached_property

import numpy as np
from scipy.special import expit

from ... import limits
from ...arrays import Floats
from ...assumptions import Density, Joint
from ...assumptions.regression import Regression
from ...assumptions.regression_prior import AUTO
from ...errors import InputError, listed, quoted, unknown
from ...text.digits import show
from ...text.messages import Text, say
from ..marginal import Marginal
from ..mixture import MixturePosterior
from ..posterior import Posterior
from ..sampling.weighted import Weighted
from ..trajectory import Trajectory
from .design import Design
from .importance import LogisticSampled
from .linear import AUTO_WIDTH, LinearPosterior, centred_least_squares, least_squares, prior_rows
from .logistic import LogisticPosterior, centred_mle
from .quadrature import LogisticQuadrature


class RegressionTrajectory(Trajectory):
    likelihood: Regression

    @cached_property
    def design(self) -> Design:
        return Design.of(self.likelihood, self.data)

    @cached_property
    def unchecked(self) -> Posterior:
        design, components = self.design, self.prior.components
        if self.likelihood.linear:
            return LinearPosterior(self.prior, design, self.steps)
        integrates = (
            design.size <= 2 and self.data.derived(("distinct", design), self._distinct_rows) <= limits.INTEGRATED_ROWS
        )
        if len(components) > 1 and not integrates:
            raise InputError(
                t"A mixture needs at most two coefficients, and at most {limits.INTEGRATED_ROWS:,} different rows."
            )
        parts = [
            (LogisticQuadrature if integrates else LogisticSampled)(component, design, self.fit)
            for component in components
        ]
        if len(parts) > 1:
            return MixturePosterior(parts, [component.weight for component in components])
        if integrates and not parts[0].resolved.all() and all(isinstance(shape, Density) for shape in parts[0].shapes):
            return LogisticSampled(components[0], design, self.fit)
        return parts[0]

    def _distinct_rows(self) -> int:
        rows = np.stack([self.data.y, *self.data.columns.values()], 1)
        return next(
            count
            for size in (10 * limits.INTEGRATED_ROWS, None)
            if (count := len(np.unique(rows[:size], axis=0))) > limits.INTEGRATED_ROWS or size is None
        )

    @cached_property
    def mle(self) -> dict[str, Floats]:
        if self.likelihood.linear:
            noise = self.names[-1] if len(self.names) > self.design.size else None
            return self._by_name(least_squares(self.design, self.steps, noise))
        return self._by_name(self.centred_mle @ self.design.to_written.T)

    @property
    def centred_mle(self) -> Floats:
        """Lines are worked out from the design's centred terms, and from coefficients such as these."""
        find = centred_least_squares if self.likelihood.linear else centred_mle
        return self.fit.totals.once("centred mle", lambda: find(self.design, self.steps))

    @property
    def centred_map(self) -> Floats:
        posterior, written = self.posterior, self.posterior.peak[:, : self.design.size]
        if isinstance(posterior, LinearPosterior):
            return posterior.centred + 0 * written
        return posterior.peaks[1] if isinstance(posterior, LogisticSampled) else written @ self.design.to_centred.T

    def cloud(self, step: int) -> tuple[Floats, Floats] | None:
        """Weighted centred coefficients that stand for a logistic posterior at a step, if it has one."""
        posterior = self.posterior
        if not (self.proper & posterior.resolved)[step]:
            return None
        parts, shares = (
            (posterior.parts, posterior.weights[step])
            if isinstance(posterior, MixturePosterior)
            else ([posterior], [1])
        )
        clouds = [part.cloud(step) for part in parts if isinstance(part, LogisticPosterior)]
        weights = np.concatenate([share * masses for share, (_, masses) in zip(shares, clouds, strict=True)])
        return np.vstack([points for points, _ in clouds]), weights / weights.sum()

    def _terms_at(self, predictors: dict[str, float]) -> Floats:
        names = self.likelihood.predictors
        if strangers := [name for name in predictors if name not in names]:
            raise unknown(t"There is no predictor {quoted(strangers[0])}.", strangers[0], names)
        if lacking := [name for name in names if name not in predictors]:
            raise InputError(t"A forecast needs a value for {listed(lacking, 'and')}.")
        return np.asarray(self.design.terms_at({name: np.float64(value) for name, value in predictors.items()}, 1)[0])

    def forecast(self, predictors: dict[str, float], new: bool = True) -> Marginal:
        """For linear: a new observation at these values of the predictors, or else the line's height there."""
        if not isinstance(self.posterior, LinearPosterior):
            raise InputError(t"A logistic regression forecasts a chance: use chance_at.")
        return self.posterior.forecast(self._terms_at(predictors), new)

    def chance_at(self, predictors: dict[str, float]) -> Floats:
        """For logistic: the chance that a new trial at these values of the predictors succeeds."""
        if self.likelihood.linear:
            raise InputError(t"A linear regression forecasts a distribution: use forecast.")
        terms, clouds = self._terms_at(predictors), map(self.cloud, range(len(self.steps)))
        return np.array(
            [
                np.nan if cloud is None else min(cloud[1] @ expit(cloud[0] @ terms + self.likelihood.offset), 1)
                for cloud in clouds
            ]
        )

    def chance_interval(self, predictors: dict[str, float], level: float = 0.95) -> Floats:
        """The same chance's equal-tailed interval, good to about two digits."""
        terms = self._terms_at(predictors)

        def line(step: int) -> tuple[Floats, Floats] | None:
            cloud = self.cloud(step)
            return None if cloud is None else (cloud[0] @ terms + self.likelihood.offset, cloud[1])

        return np.asarray(expit(Weighted(line, 0 * self.steps).eti(level)))

    def special_reason(self, what: str, step: int) -> Text | None:
        if not self.n[step]:
            return None
        if what in ("mle", "posterior") and (what == "mle" or not self.proper[step]):
            reason = self.design.shortcoming(self.steps, step) or (
                t"the line fits the rows so far exactly, which says nothing of the noise"
                if self.likelihood.linear
                else t"the data are separated, so an ever steeper or higher curve fits ever better"
            )
            if self.likelihood.linear and self.design.independent(self.steps)[step].all():
                reason = t"there are too few rows to learn the noise"
            return reason if what == "mle" else t"the posterior is still improper, because {reason}"
        if self.method == "sampled" and what == "posterior" and not self.posterior.resolved[step]:
            return t"too few of the sampler's draws count"
        if self.method == "sampled" and what == "mode" and self.proper[step]:
            return t"draws do not locate it"
        return (
            t"the climb to it did not settle"
            if self.method == "sampled" and what == "map" and self.proper[step]
            else None
        )

    @property
    def prior_is_automatic(self) -> bool:
        return self.prior.components[0].form == Joint(AUTO, ())

    @property
    def ridge_penalty(self) -> float:
        return prior_rows(self.prior, self.design).penalty

    @property
    def prior_in_words(self) -> str:
        if self.likelihood.linear:
            return say(prior_rows(self.prior, self.design).words)
        if not self.prior_is_automatic:
            return ""
        return say(
            t"On the log-odds, the height at the predictors' average and each "
            t"term's typical effect are 0, give or take {AUTO_WIDTH}."
        )

    def special_remarks(self) -> list[str]:
        posterior = self.posterior
        found = []
        if self.prior_is_automatic:
            found.append(say(t"The automatic prior follows the data's units. {self.prior_in_words}"))
        if isinstance(posterior, LogisticSampled) and posterior.effective[-1]:
            worth = posterior.effective[-1]
            errors = [
                marginal.error[-1] / marginal.sd[-1]
                for marginal in posterior.marginals
                if isinstance(marginal, Weighted)
            ]
            error = float(np.fmax.reduce([*errors, 1 / np.sqrt(worth)]))
            found.append(
                say(
                    t"Sampled: {posterior.draws:,} weighted draws, worth {show(round(float(worth), -1))} in the end. "
                    t"An estimate's error is up to about {show(100 * error, 1)}% of the posterior's spread."
                )
            )
        return found
