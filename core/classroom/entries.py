"""What a class may send, and what its guesses add up to."""

import numpy as np

from .. import limits
from ..arrays import Floats
from ..assumptions import Likelihood, parse_likelihood
from ..data.selection import allowed_values, impossible
from ..errors import InputError
from ..families import FAMILIES
from ..inference.elicitation import from_moments, written
from ..text.digits import show


def room_likelihood(text: str) -> Likelihood:
    likelihood = parse_likelihood(text)
    if likelihood.columns or not likelihood.names:
        raise InputError(t"Each student sends one value, so the likelihood must state its labels and constants itself.")
    return likelihood


def takes_guesses(likelihood: Likelihood) -> bool:
    return len(likelihood.names) == 1


def check_observation(likelihood: Likelihood, value: float) -> None:
    if abs(value) > (limits.LARGEST_COUNT if likelihood.family.discrete else limits.LARGEST_NUMBER):
        raise InputError(t"{show(value, 15)} is too large.")
    if impossible(likelihood, np.array([value]), {})[0]:
        allowed = allowed_values(likelihood)
        raise InputError(t"{show(value, 15)} is not possible here. It must be {allowed}.")


def check_guess(likelihood: Likelihood, value: float) -> None:
    lower, upper = likelihood.limits(likelihood.open[0])
    if lower <= value <= upper and abs(value) < 1e30:
        return
    guess = show(value, 15)
    if upper - lower < np.inf:
        raise InputError(t"{guess} is not possible here. A guess must be from {show(lower)} to {show(upper)}.")
    if lower > -np.inf:
        raise InputError(t"{guess} is not possible here. A guess must be {show(lower)} or more.")
    raise InputError(t"{guess} is not possible here. A guess must be smaller.")


def pooled_prior(likelihood: Likelihood, guesses: Floats) -> str:
    """The beta, gamma or normal distribution with the guesses' mean and sd."""
    if not len(guesses) or not np.ptp(guesses):
        raise InputError(t"Pooling needs at least two different guesses.")
    allowed = likelihood.parameters[0].range
    family = FAMILIES["beta" if allowed.upper == 1 else "gamma" if allowed.lower >= 0 else "normal"]
    arguments = from_moments(family, float(guesses.mean()), float(guesses.std()))
    return f"{likelihood.names[0]} ~ {written(family, arguments, 4)}"
