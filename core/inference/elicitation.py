"""From a belief in words to a family's member."""

from collections.abc import Callable, Sequence

import numpy as np
lazy from scipy.optimize import least_squares

from ..arrays import Floats, allowing_nan
from ..assumptions import Likelihood
from ..errors import InputError
from ..families import Family
from ..families.family import POSITIVE
from ..notation import Call, write
from ..text.digits import show
from .exact.rules import RULES

HANDLES = {"median": 0.5, "90th percentile": 0.9}
_DIGITS = 6


def adjustable(family: Family) -> int:
    """How many facts pin a member down; 0 if this family cannot be fitted. Its last two parameters are free."""
    return min(len(family.parameters), 2) if family.ppf and not (family.valid and len(family.parameters) > 2) else 0


def written(family: Family, values: Sequence[float], digits: int = _DIGITS) -> str:
    """The member in the notation, with enough digits to place a narrow one."""
    spread = float(np.sqrt(allowing_nan(family.variance)(*np.array(values))))
    rounded = []
    for parameter, value in zip(family.parameters, values, strict=True):
        extra = int(np.log10(abs(value) / spread)) if parameter.unit is None and abs(value) > spread > 0 else 0
        rounded.append(float(f"{value:.{min(digits + extra, 17)}g}"))
    return write(Call(family.name, tuple(rounded)))


@allowing_nan
def _fit(
    family: Family, start: Sequence[float], misfit: Callable[[Floats], Floats], centre: float, spread: float
) -> tuple[float, ...]:
    free = range(len(family.parameters))[-adjustable(family) :]
    logged = np.array([family.parameters[i].range is POSITIVE for i in free])
    scale = 1.0 if family.logged else spread

    def member(u: Floats) -> Floats:
        values = np.array(start, float)
        values[free] = np.where(logged, np.exp(u), (0 if family.logged else centre) + u * scale)
        return values

    def guesses() -> list[Floats]:
        units = [family.parameters[i].unit for i in free]
        size = abs(centre) or spread
        sharp = np.log(max(size / spread, 0.5))
        natural = [np.log(size) if unit is None else 0 if not unit else unit * np.log(size) for unit in units]
        located = [np.log(spread) if log else side - 0.5 for side, log in enumerate(logged)]
        # Shapes grow as the square of the mean over the sd, and take a rate or a scale along with them.
        return [
            np.array(located),
            *(np.array(natural) + sharp * power for power in (2, 1, 0)),
            np.array([np.log(size), -sharp][: len(free)]),
        ]

    for guess in sorted(guesses(), key=lambda u: np.nan_to_num(np.abs(misfit(member(u))).sum(), nan=np.inf)):
        found = least_squares(
            lambda u: np.arcsinh(np.nan_to_num(misfit(member(u)), nan=1e6)),
            guess,
            method="lm",
            xtol=1e-12,
            ftol=1e-14,
        )
        values = member(found.x)
        allowed = all(p.range.holds(v) for p, v in zip(family.parameters, values, strict=True))
        if found.cost < 1e-16 and allowed and (not family.valid or family.valid[0](*values)):
            return tuple(values.tolist())
    raise InputError(t"No {family.title} distribution fits that belief. Change the numbers, or choose another family.")


def from_quantiles(
    family: Family, facts: Sequence[tuple[float, float]], start: Sequence[float] = ()
) -> tuple[float, ...]:
    """The member that has probability q below x, for each (q, x)."""
    q, x = np.array(sorted(facts)[: adjustable(family)]).T
    if not (q[0] > 0 and q[-1] < 1) or (np.diff(q) <= 0).any() or (np.diff(x) <= 0).any():
        raise InputError(
            t"The percentages must lie between 0 and 100, and the larger one must go with the larger value."
        )
    if not ((x > family.values.lower) & (x < family.values.upper)).all():
        raise InputError(
            t"A {family.title} prior needs values inside {show(family.values.lower)} to {show(family.values.upper)}."
        )
    assert family.ppf
    ppf, spread = family.ppf, float(np.ptp(x)) or abs(x[0]) or 1.0
    start = start or [parameter.default for parameter in family.parameters]
    if family.values.lower == 0:
        return _fit(
            family,
            start,
            lambda values: np.log(ppf(q, *values) / x) * x.mean() / spread,
            x.mean(),
            spread / 2,
        )
    return _fit(family, start, lambda values: (ppf(q, *values) - x) / spread, x.mean(), spread / 2)


def from_interval(family: Family, lower: float, upper: float, sure: float) -> tuple[float, ...]:
    """So sure that it lies between two values, with the doubt shared equally between the two sides."""
    return from_quantiles(family, [((1 - sure) / 2, lower), ((1 + sure) / 2, upper)])


def from_moments(family: Family, mean: float, sd: float) -> tuple[float, ...]:
    if not sd > 0:
        raise InputError(t"The sd must be above 0.")

    def misfit(values: Floats) -> Floats:
        return np.array(
            [(family.mean(*values) - mean) / sd, np.log(family.variance(*values) / sd**2)][: adjustable(family)]
        )

    return _fit(family, [parameter.default for parameter in family.parameters], misfit, mean, sd)


def from_guess(likelihood: Likelihood, guess: float, worth: float) -> tuple[Family, tuple[float, ...]]:
    """The conjugate prior whose mean is the guess, and which counts as so many observations."""
    rule = RULES.get((likelihood.family.name, likelihood.names[0]))
    if rule is None or len(likelihood.names) > 1 or set(likelihood.columns) - set(likelihood.family.pooled_columns):
        raise InputError(t"Only a conjugate prior can be worth a number of observations. State the belief another way.")
    if not worth > 0:
        raise InputError(t"The guess must be worth more than 0 observations.")
    family, size = rule.prior, abs(guess) or 1.0

    def misfit(values: Floats) -> Floats:
        return np.array([(family.mean(*values) - guess) / size, np.log(rule.worth(likelihood.known, *values) / worth)])

    return family, _fit(
        family, [parameter.default for parameter in family.parameters], misfit, guess, size / np.sqrt(worth)
    )


@allowing_nan
def dragged(family: Family, values: Sequence[float], handle: str, x: float) -> tuple[float, ...]:
    """The member after one of HANDLES has moved to x. The median carries the other along."""
    assert family.ppf
    (middle, high), levels = (
        family.quantile(np.array(list(HANDLES.values())), list(np.array(values))),
        list(HANDLES.values()),
    )
    lowest, highest = family.values.lower, family.values.upper
    room = 1e-3 * min(high - middle, highest - lowest)
    x = float(np.clip(x, lowest + 20 * room, highest - 20 * room))
    if handle == "median":
        # The gap keeps its size, unless an end of the range squeezes it.
        middle, high = x, x + min(high - middle, 0.9 * (highest - x), 8 * (x - lowest))
    else:
        high = max(x, middle + 10 * room)
    return from_quantiles(family, list(zip(levels, (middle, high), strict=True)), values)
