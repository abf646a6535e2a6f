"""Beliefs about one parameter: a density, or listed values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import xlog1py, xlogy

from ..arrays import Floats, Values, allowing_nan
from ..families import Family, Power

_LANDMARKS = np.array([1e-6, 0.02, 0.5, 0.98, 1 - 1e-6])
_MOST_LISTED = 2_000


@dataclass(frozen=True, eq=False)
class Density:
    """Need not be normalised, nor even have a finite area."""

    log_density: Callable[[Values], Values]
    lower: float = -np.inf
    upper: float = np.inf
    whole: bool = False
    landmarks: tuple[float, ...] = ()
    """Where its mass lies."""
    kinks: tuple[float, ...] = ()
    member: tuple[Family, tuple[float, ...]] | None = None
    """Set while it is exactly a family's member, so that a conjugate rule may apply."""
    power: Power | None = None

    def cut(self, lower: float, upper: float) -> Density | None:
        """The part between two ends, if any."""
        lower, upper = max(lower, self.lower), min(upper, self.upper)
        if self.whole:
            lower, upper = np.ceil(lower), np.floor(upper)
        if lower > upper or (lower == upper and not self.whole):
            return None
        if (lower, upper) == (self.lower, self.upper):
            return self
        return replace(self, lower=lower, upper=upper, member=None)


@dataclass(frozen=True, eq=False)
class Listed:
    values: Floats
    """Distinct and in order."""
    weights: Floats

    @property
    def lower(self) -> float:
        return float(self.values[0])

    @property
    def upper(self) -> float:
        return float(self.values[-1])

    def keep(self, kept: Values) -> Listed | None:
        return Listed(self.values[kept], self.weights[kept]) if self.weights[kept].sum() > 0 else None

    def cut(self, lower: float, upper: float) -> Listed | None:
        return self.keep((self.values >= lower) & (self.values <= upper))

    @allowing_nan
    def log_density(self, x: Values) -> Values:
        index = np.minimum(np.searchsorted(self.values, x), len(self.values) - 1)
        return np.where(self.values[index] == x, np.log(self.weights[index]), -np.inf)


type Shape = Density | Listed


def listed_values(values: Sequence[float], weights: Sequence[float]) -> Listed:
    distinct, index = np.unique(values, return_inverse=True)
    return Listed(distinct, np.bincount(index, weights).astype(float) / sum(weights))


@allowing_nan
def enumerated(shape: Shape) -> Shape | None:
    """A density over few whole numbers, as a list that can be summed exactly."""
    if isinstance(shape, Listed) or not shape.whole or shape.upper - shape.lower >= _MOST_LISTED:
        return shape
    values = np.arange(shape.lower, shape.upper + 1)
    logs = shape.log_density(values)
    return Listed(values, np.exp(logs - logs.max())) if np.isfinite(logs.max()) else None


@allowing_nan
def of_family(family: Family, parameters: tuple[float, ...]) -> Density:
    values = np.array(parameters)
    lower, upper = map(float, family.support(*values))
    if family.kernel and 0 in parameters:
        kernel = family.kernel
        return Density(lambda x: kernel(x, *values), lower, upper, member=(family, parameters))
    if family.period:
        lower, upper = lower + parameters[0], upper + parameters[0]
    if family.ppf:
        landmarks = family.quantile(_LANDMARKS, list(values))
    else:
        landmarks = family.mean(*values) + np.sqrt(family.variance(*values)) * np.array([-5, -2, 0, 2, 5])
    peak = [float(family.mode(*values))] if family.mode else []
    return Density(
        lambda x: family.log_density(x, *values),
        lower,
        upper,
        family.discrete,
        tuple(landmarks[np.isfinite(landmarks)]),
        tuple(filter(np.isfinite, peak)),
        (family, parameters),
    )


def of_power(power: Power, lower: float, upper: float) -> Density:
    def log_density(x: Values) -> Values:
        return xlogy(power.at_zero, x) + xlog1py(power.at_one, -x)

    return Density(log_density, lower, upper, power=power)


def drawn(xs: Sequence[float], heights: Sequence[float]) -> Density:
    scaled = np.array(heights) / np.trapezoid(heights, xs)
    raised = np.flatnonzero(scaled).tolist()
    lower, upper = xs[max(raised[0] - 1, 0)], xs[min(raised[-1] + 1, len(xs) - 1)]
    return Density(lambda x: np.log(np.interp(x, xs, scaled, 0, 0)), lower, upper, kinks=tuple(xs))
