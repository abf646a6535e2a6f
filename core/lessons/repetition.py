"""What estimates and intervals do when an experiment is repeated."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri, softmax

from ..analysis import update
from ..arrays import Bools, Floats, allowing_nan
from ..assumptions import Likelihood, parse_likelihood, parse_prior
from ..data.observations import Observations
from ..errors import InputError, quoted, unknown
from ..families import FAMILIES
from ..inference.marginal import Marginal
from ..inference.posterior import Posterior
from ..inference.prediction import draw_parameters
from ..inference.trajectory import separately
from ..notation import write
from ..text.messages import Text, say

MOST_OBSERVATIONS = 1_000
MODELS = {"proportion": "bernoulli", "mean": "normal(sd=1)"}
_SCORES = np.linspace(-6, 6, 241)


def _wald(k: Floats, n: int, tail: float) -> Floats:
    return np.asarray((k / n)[:, None] + np.sqrt(k * (n - k) / n**3)[:, None] * ndtri([tail, 1 - tail]))


def _wilson(k: Floats, n: int, tail: float) -> Floats:
    z = ndtri([tail, 1 - tail])
    ends = (k[:, None] + z**2 / 2 + z * np.sqrt((k * (n - k) / n)[:, None] + z**2 / 4)) / (n + z**2)
    return np.where(k[:, None] == [0, n], [0, 1], ends)


def _clopper_pearson(k: Floats, n: int, tail: float) -> Floats:
    return np.asarray(
        np.where(
            k[:, None] == [0, n], [0, 1], np.c_[betaincinv(k, n - k + 1, tail), betaincinv(k + 1, n - k, 1 - tail)]
        )
    )


# Each method's name, and (successes, trials, one tail's mass) → the ends.
METHODS: dict[str, tuple[Text, Callable[[Floats, int, float], Floats]]] = {
    "wald": (t"Wald", _wald),
    "wilson": (t"Wilson", _wilson),
    "exact": (t"Clopper–Pearson", _clopper_pearson),
}


def holds(ends: Floats, truth: Floats | float) -> Bools:
    return np.asarray((ends[:, 0] <= truth) & (truth <= ends[:, 1]))


@dataclass(frozen=True)
class Experiment:
    """n coin flips, or n measurements of sd 1. Its result is their total."""

    model: str
    prior: str
    n: int

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise unknown(t"There is no model {quoted(self.model)}.", self.model, MODELS)
        if not 1 <= self.n <= MOST_OBSERVATIONS:
            raise InputError(t"An experiment has from 1 to {MOST_OBSERVATIONS:,} observations.")

    @property
    def counts(self) -> bool:
        return self.model == "proportion"

    @property
    def likelihood(self) -> Likelihood:
        return parse_likelihood(MODELS[self.model])

    def check(self, truth: float) -> float:
        parameter = self.likelihood.parameters[0]
        if not parameter.range.holds(truth):
            raise InputError(t"The true {parameter.name} must be {parameter.range.words}.")
        return truth

    def posteriors(self, totals: Floats) -> Posterior:
        """One for each total, all from the same prior."""
        text = f"binomial(trials={self.n})" if self.counts else f"normal(sd={write(self.n**-0.5)})"
        likelihood = parse_likelihood(text)
        data = Observations(totals if self.counts else totals / self.n)
        return separately(likelihood, parse_prior(self.prior, likelihood), data)

    @allowing_nan
    def possible(self, truth: float) -> tuple[Floats, Floats]:
        """The totals that can occur and their chances: all that matter for counts, and a fine grid for means."""
        if not self.counts:
            return self.n * self.check(truth) + np.sqrt(self.n) * _SCORES, softmax(-(_SCORES**2) / 2)
        totals = np.arange(self.n + 1.0)
        chances = np.exp(FAMILIES["binomial"].log_density(totals, np.float64(self.check(truth)), float(self.n)))
        return totals[chances > 1e-14], chances[chances > 1e-14]

    def run(self, truths: Floats, seed: int) -> Floats:
        random = np.random.RandomState([seed, 2])
        found = random.binomial(self.n, truths) if self.counts else random.normal(self.n * truths, np.sqrt(self.n))
        return np.asarray(found, float)

    def method_name(self, method: str) -> str:
        if method not in METHODS:
            raise unknown(t"There is no method {quoted(method)}.", method, METHODS)
        return say(METHODS[method][0]) if self.counts else "z"

    @allowing_nan
    def confidence(self, totals: Floats, method: str, level: float) -> Floats:
        self.method_name(method)
        if self.counts:
            return METHODS[method][1](totals, self.n, (1 - level) / 2)
        return np.asarray(totals[:, None] / self.n + ndtri([(1 - level) / 2, (1 + level) / 2]) / np.sqrt(self.n))

    def credible(self, totals: Floats, level: float) -> Floats:
        distinct, index = np.unique(totals, return_inverse=True)
        return self.posteriors(distinct).marginals[0].eti(level)[index]


@dataclass(frozen=True, eq=False)
class Repetitions:
    truths: Floats
    estimates: Floats
    confidence: Floats
    credible: Floats
    long_run: tuple[float, float]
    """The exact coverage of the confidence intervals, and of the credible ones."""


def _mass_within(marginal: Marginal, ends: Floats) -> Floats:
    at = marginal.steps
    return np.asarray(marginal.cdf(ends[:, 1], at) - marginal.cdf(np.nextafter(ends[:, 0], -np.inf), at))


@allowing_nan
def coverage(experiment: Experiment, truth: float | None, method: str, level: float) -> tuple[float, float]:
    """The long-run coverage of confidence and credible intervals. A truth of None is drawn from the prior."""
    if truth is None and not experiment.counts:
        return level, np.nan if len(experiment.posteriors(np.zeros(1)).marginals[0].atoms()[0]) else level
    if truth is None:
        totals = np.arange(experiment.n + 1.0)
        posterior = experiment.posteriors(totals)
        chances, marginal = np.exp(posterior.log_evidence()), posterior.marginals[0]
        each = (experiment.confidence(totals, method, level), marginal.eti(level))
        first, second = (np.sum(chances * _mass_within(marginal, ends), where=chances > 1e-14) for ends in each)
        return float(first), float(second)
    totals, chances = experiment.possible(truth)
    credible = experiment.credible(totals, level)
    if experiment.counts:
        confidence = experiment.confidence(totals, method, level)
        return float(chances @ holds(confidence, truth)), float(chances @ holds(credible, truth))
    # Both ends rise with the mean of the data, so the interval covers between two crossings.
    scores = _SCORES
    edges = []
    for side in (0, 1):
        for _ in range(2):
            ends = experiment.credible(experiment.n * truth + np.sqrt(experiment.n) * scores, level)[:, side]
            past = int(np.sum(ends <= truth if side == 0 else ends < truth))
            scores = np.linspace(scores[max(past - 1, 0)], scores[min(past, len(scores) - 1)], 100)
        edges.append(scores.mean())
        scores = _SCORES
    return level, round(float(ndtr(edges[0]) - ndtr(edges[1])), 4)


def repeat(
    experiment: Experiment, truth: float | None, method: str, level: float, times: int = 300, seed: int = 1
) -> Repetitions:
    if truth is None:
        truths = draw_parameters(update(MODELS[experiment.model], experiment.prior), times, seed)[:, 0]
    else:
        truths = np.full(times, experiment.check(truth))
    totals = experiment.run(truths, seed)
    intervals = experiment.confidence(totals, method, level), experiment.credible(totals, level)
    return Repetitions(truths, totals / experiment.n, *intervals, coverage(experiment, truth, method, level))


@dataclass(frozen=True, eq=False)
class SamplingDistribution:
    chances: Floats
    estimates: dict[str, Floats]
    """The value of "mle", "map" and "mean" for each result that can occur."""

    def squared_error(self, name: str, truth: float) -> float:
        """NaN if some result leaves no estimate."""
        return float(self.chances @ (self.estimates[name] - truth) ** 2)


def sampling_distribution(experiment: Experiment, truth: float) -> SamplingDistribution:
    totals, chances = experiment.possible(truth)
    marginal = experiment.posteriors(totals).marginals[0]
    return SamplingDistribution(chances, {"mle": totals / experiment.n, "map": marginal.mode, "mean": marginal.mean})
