"""Priors that say as little as they can, and may be improper."""

from ..errors import InputError, listed
from ..families import Alias, Power
from ..families.family import POSITIVE, REAL
from ..notation import Call, bind
from .likelihood import Likelihood
from .shapes import Density, of_power

NAMES = ("flat", "jeffreys", "reference")


def _is_spread(scale: Alias) -> bool:
    return bool(scale.parameter.unit) and scale.parameter.range is POSITIVE


def default_scales(call: Call, likelihood: Likelihood) -> tuple[Alias, ...]:
    """Jeffreys and reference priors are the same on every scale; books write them for the variance."""
    variance = likelihood.family.spellings.get("variance")
    if call.name == "flat" or variance is None:
        return likelihood.scales
    return tuple(variance if scale.base == variance.base else scale for scale in likelihood.scales)


def _reference(likelihood: Likelihood, scales: tuple[Alias, ...]) -> tuple[Power, ...]:
    if not any(_is_spread(scale) or scale.parameter.range is REAL for scale in scales):
        raise InputError(
            t"reference means 1/variance, and {likelihood.family.name} learns no spread. Use flat or jeffreys."
        )
    return tuple(Power(-1) if _is_spread(scale) else Power() for scale in scales)


def shapes(call: Call, likelihood: Likelihood, scales: tuple[Alias, ...]) -> tuple[Density, ...]:
    bind(call, [])
    bases = tuple(scale.base for scale in scales)
    if call.name == "flat":
        return tuple(of_power(Power(), *likelihood.limits(base)) for base in bases)
    factors = _reference(likelihood, scales) if call.name == "reference" else likelihood.family.jeffreys.get(bases)
    if factors is None:
        raise InputError(
            t"There is no Jeffreys prior here for {listed(bases, 'and')} of {likelihood.family.name}. "
            t"Use flat, gamma(0,0) for 1/x, or a proper prior."
        )
    found = []
    for scale, factor in zip(scales, factors, strict=True):
        ends = likelihood.limits(scale.base)
        if isinstance(factor, Power):
            # With base = x^k, the density base^a becomes x^(ka + k − 1).
            found.append(of_power(Power((factor.at_zero + 1) * scale.power - 1, factor.at_one), *ends))
        else:
            found.append(Density(factor, *ends))
    return tuple(found)
