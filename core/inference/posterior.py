"""What every way of computing a posterior provides, for all requested steps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Values
from ..errors import InputError
from .marginal import Interval, Marginal


class Posterior(ABC):
    method = "exact"
    marginals: Sequence[Marginal]
    proper: Bools
    prior_is_proper: bool
    weights: Floats | None = None
    """A mixture's weights, as an array (steps, parts)."""

    @property
    def resolved(self) -> Bools:
        """Whether the stated tolerance was met."""
        return np.ones(len(self.proper), bool)

    @property
    def ruled_out(self) -> Bools:
        """Whether the data are impossible under every value that the prior allows."""
        return np.zeros(len(self.proper), bool)

    @abstractmethod
    def log_evidence(self) -> Floats:
        """Meaningless unless the prior is proper."""

    @abstractmethod
    def log_density(self, values: Sequence[Values], at: Values) -> Floats:
        """The joint log density, or an unnormalised shape where the posterior is improper."""

    def predictive(self, trials: float) -> Marginal:
        """The distribution of the total over so many further trials, or so much exposure."""
        raise InputError(t"next is not defined for a regression. Ask about its coefficients.")

    def draw(self, random: np.random.RandomState, size: int) -> Floats:
        """Parameters drawn from the last step, as an array (size, parameters)."""
        return self.marginals[0].quantile(random.random_sample(size), np.full(size, len(self.proper) - 1))[:, None]

    def find_peak(self) -> Floats:
        return self.marginals[0].mode[:, None]

    @cached_property
    def peak(self) -> Floats:
        """The MAP, as an array (steps, parameters)."""
        return self.find_peak()

    def probability(self, index: int, interval: Interval) -> Floats:
        return self.marginals[index].probability(interval)

    def next_probability(self, interval: Interval, trials: float) -> Floats:
        return self.predictive(trials).probability(interval)

    def exceeds(self, larger: int, smaller: int) -> Floats | None:
        """The chance that one parameter exceeds another, where comparing them means something."""
        return None

    def describe(self) -> list[str] | None:
        """Each step's distribution by name, where it has one."""
        return None
