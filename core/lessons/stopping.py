"""Testing whether a coin is fair, and what the rule for stopping does to the answer."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc, nbdtrc

from ..arrays import Bools, Floats, Values, allowing_nan
from ..assumptions import parse_likelihood, parse_prior
from ..data.observations import Observations
from ..errors import InputError
from ..families import FAMILIES
from ..inference.trajectory import separately

SIGNIFICANT = 0.05
STRONG = 20.0
MOST_FLIPS = 150


def p_value_fixed_flips(heads: int, tails: int) -> float:
    """The chance of at least so many heads from a fair coin, in a planned number of flips."""
    return float(bdtrc(heads - 1, heads + tails, 0.5))


def p_value_fixed_tails(heads: int, tails: int) -> float:
    """The same when flipping goes on until so many tails."""
    return float(nbdtrc(heads - 1, tails, 0.5)) if heads else 1.0


@dataclass(frozen=True, eq=False)
class Verdicts:
    p_value: Floats
    """Two-sided and exact, for a planned number of flips."""
    above_half: Floats
    """The posterior probability that p > 0.5."""
    bayes_factor: Floats
    """For the prior against p = 0.5."""

    @property
    def alarms(self) -> list[Bools]:
        """Whether each of the three calls the coin biased."""
        sure = np.minimum(self.above_half, 1 - self.above_half) < SIGNIFICANT / 2
        return [self.p_value < SIGNIFICANT, sure, self.bayes_factor > STRONG]


@allowing_nan
def verdicts(prior: str, heads: Values, flips: Values) -> Verdicts:
    likelihood, (k, n) = parse_likelihood("binomial(trials=n)"), np.array([heads, flips], float)
    parsed = parse_prior(prior, likelihood)
    trial = separately(likelihood, parsed, Observations(k[:1], columns={"trials": n[:1]}))
    if trial.method != "exact" or not trial.prior_is_proper:
        raise InputError(t"This view weighs thousands of possible results, so it needs a proper beta prior.")
    posterior = separately(likelihood, parsed, Observations(k, columns={"trials": n}))
    fair = FAMILIES["binomial"].log_density(k, np.float64(0.5), n)
    p_value = np.minimum(2 * bdtr(np.minimum(k, n - k), n.astype(int), 0.5), 1)
    marginal = posterior.marginals[0]
    return Verdicts(p_value, marginal.sf(0.5, marginal.steps), np.exp(posterior.log_evidence() - fair))


def chance_of_alarm(prior: str, truth: float, most: int = MOST_FLIPS) -> tuple[Floats, Floats]:
    """Arrays (3 verdicts, flips from 0): the chance of an alarm at that flip alone, and at any flip so far.

    Both are exact sums over every sequence of flips.
    """
    flips, heads = (indices[1:] for indices in np.tril_indices(most + 1))
    alarms = np.zeros((3, most + 1, most + 1), bool)
    alarms[:, flips, heads] = verdicts(prior, heads, flips).alarms
    every, going = np.eye(1, most + 1), np.eye(1, most + 1).repeat(3, 0)
    once, ever = np.zeros((2, 3, most + 1))
    for n in range(1, most + 1):
        every, going = ((1 - truth) * chances + truth * np.roll(chances, 1, 1) for chances in (every, going))
        once[:, n], ever[:, n] = (every * alarms[:, n]).sum(1), ever[:, n - 1] + (going * alarms[:, n]).sum(1)
        going[alarms[:, n]] = 0
    return once, ever
