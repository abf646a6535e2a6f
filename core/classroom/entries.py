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
        raise InputError("Each student sends one value, so the likelihood must state its labels and constants itself.")
    return likelihood


def takes_guesses(likelihood: Likelihood) -> bool:
    return len(likelihood.names) == 1


def check_observation(likelihood: Likelihood, value: float) -> None:
    if abs(value) > (limits.LARGEST_COUNT if likelihood.family.discrete else limits.LARGEST_NUMBER):
        raise InputError(f"{show(value, 15)} is too large.")
    if impossible(likelihood, np.array([value]), {})[0]:
        raise InputError(f"{show(value, 15)} is not possible here. It must be {allowed_values(likelihood)}.")


def check_guess(likelihood: Likelihood, value: float) -> None:
    lower, upper = likelihood.limits(likelihood.open[0])
    if not (lower <= value <= upper and abs(value) < 1e30):
        ends = (
            f"from {show(lower)} to {show(upper)}"
            if upper - lower < np.inf
            else f"{show(lower)} or more"
            if lower > -np.inf
            else "smaller"
        )
        raise InputError(f"{show(value, 15)} is not possible here. A guess must be {ends}.")


def pooled_prior(likelihood: Likelihood, guesses: Floats) -> str:
    """The beta, gamma or normal distribution with the guesses' mean and sd."""
    if not len(guesses) or not np.ptp(guesses):
        raise InputError("Pooling needs at least two different guesses.")
    allowed = likelihood.parameters[0].range
    family = FAMILIES["beta" if allowed.upper == 1 else "gamma" if allowed.lower >= 0 else "normal"]
    return (
        f"{likelihood.names[0]} ~ "
        f"{written(family, from_moments(family, float(guesses.mean()), float(guesses.std())), 4)}"
    )
