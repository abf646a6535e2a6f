"""The forms of the notation that describe one parameter's prior."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .. import limits
from ..arrays import allowing_nan
from ..errors import InputError, quoted
from ..families import Alias
from ..notation import Call, Node, WeightedSum, as_call, bind, number, numbers, write
from ..text.messages import Text
from . import shapes, vague
from .arguments import all_arguments, find_family
from .likelihood import Likelihood
from .shapes import Density, Listed, Shape

type Parts = list[tuple[float, Shape]]


def weighted_terms(node: Node) -> list[tuple[float, Call]]:
    terms = node.terms if isinstance(node, WeightedSum) else ((1.0, node),)
    if len(terms) > limits.MIXTURE_PARTS:
        raise InputError(t"A mixture has at most {limits.MIXTURE_PARTS} parts.")
    total = sum(weight for weight, _ in terms)
    if any(weight < 0 for weight, _ in terms) or not 0 < total < np.inf:
        raise InputError(t"A mixture's weights must be finite and not negative, and not all 0.")
    return [(weight / total, as_call(term, "prior")) for weight, term in terms]


def _point(call: Call) -> Shape:
    value = number(bind(call, ["value"], required=True)["value"], t"A point")
    return shapes.listed_values(numbers((value,), t"A point"), [1])


def _heights(call: Call, node: Node, size: int) -> tuple[float, ...]:
    heights = numbers(node, t"discrete's weights" if call.name == "discrete" else t"drawn's heights")
    if len(heights) != size:
        given = len(heights)
        raise InputError(
            t"discrete has {size} values but {given} weights."
            if call.name == "discrete"
            else t"drawn has {size} values but {given} heights."
        )
    if min(heights) < 0 or max(heights) == 0:
        raise InputError(
            t"discrete's weights must not be negative, nor all 0."
            if call.name == "discrete"
            else t"drawn's heights must not be negative, nor all 0."
        )
    return heights


def _discrete(call: Call) -> Shape:
    given = bind(call, ["values", "weights"])
    values = numbers(given.get("values", ()), t"discrete's values")
    weights = given.get("weights", (1.0,) * len(values))
    return shapes.listed_values(values, _heights(call, weights, len(values)))


def _drawn(call: Call) -> Shape:
    given = bind(call, ["values", "heights"], required=True)
    xs = numbers(given["values"], t"drawn's values")
    if not 2 <= len(xs) <= limits.DRAWN_POINTS or min(np.diff(xs)) <= 0:
        raise InputError(t"drawn takes from 2 to {limits.DRAWN_POINTS} values, each larger than the one before.")
    return shapes.drawn(xs, _heights(call, given["heights"], len(xs)))


_FORMS: dict[str, Callable[[Call], Shape]] = {"point": _point, "discrete": _discrete, "drawn": _drawn}
NAMES = (*_FORMS, "truncated", *vague.NAMES)


@allowing_nan
def _mass_within(shape: Shape, lower: float, upper: float) -> float:
    if isinstance(shape, Listed):
        return float(shape.weights[(shape.values >= lower) & (shape.values <= upper)].sum())
    if shape.member is None or shape.member[0].discrete or shape.member[0].period:
        raise InputError(t"This mixture cannot be truncated as a whole. Truncate each of its parts instead.")
    family, values = shape.member
    ends = np.clip([lower, upper], shape.lower, shape.upper)
    below, above = np.nan_to_num(family.cdf(ends, *values)), np.nan_to_num(family.sf(ends, *values))
    return float(below[1] - below[0] if below[0] < 0.5 else above[0] - above[1])


def _truncated(call: Call, likelihood: Likelihood, scale: Alias) -> Parts:
    given = bind(call, ["prior", "lower", "upper"])
    if "prior" not in given:
        raise InputError(t"truncated needs a prior and its ends, as in truncated(beta(4,6), 0, 0.2).")
    lower = number(given.get("lower", -np.inf), t"truncated's lower end")
    upper = number(given.get("upper", np.inf), t"truncated's upper end")
    parts = _uncut(given["prior"], likelihood, scale)
    masses = [w * _mass_within(shape, lower, upper) for w, shape in parts] if len(parts) > 1 else [1.0]
    cuts = [shape.cut(lower, upper) for _, shape in parts]
    if not any(cut and mass > 0 for cut, mass in zip(cuts, masses, strict=True)):
        raise InputError(t"{quoted(write(call))} leaves nothing of the prior. Widen its ends.")
    return [(mass / sum(masses), cut or part[1]) for mass, cut, part in zip(masses, cuts, parts, strict=True)]


def _uncut(node: Node, likelihood: Likelihood, scale: Alias) -> Parts:
    parts: Parts = []
    for weight, call in weighted_terms(node):
        if call.name == "truncated":
            parts += [(weight * share, shape) for share, shape in _truncated(call, likelihood, scale)]
        elif call.name in _FORMS:
            parts.append((weight, _FORMS[call.name](call)))
        elif call == Call("uniform"):
            if not np.isfinite(likelihood.limits(scale.base)).all():
                raise InputError(
                    t"{scale.parameter.name} has no bounds, so uniform needs ends, as in uniform(0,10). Or use flat."
                )
            parts.append((weight, vague.shapes(Call("flat"), likelihood, (scale,))[0]))
        elif call.name in vague.NAMES:
            parts.append((weight, vague.shapes(call, likelihood, (scale,))[0]))
        else:
            family = find_family(call.name, "prior", NAMES)
            parts.append((weight, shapes.of_family(family, all_arguments(family, call, family.kernel is not None))))
    return parts


def fit_range(shape: Shape, likelihood: Likelihood, scale: Alias) -> Shape | None:
    """The shape cut to the values that the parameter can take."""
    allowed, period = scale.parameter.range, likelihood.family.period
    lower, upper = likelihood.limits(scale.base)
    if period and scale.parameter.unit is None and shape.upper - shape.lower > period * 1.001:
        lower, upper = -period / 2, period / 2
    if isinstance(shape, Density):
        cut = (replace(shape, whole=True, member=None, power=None) if allowed.whole else shape).cut(lower, upper)
        if cut and cut.whole and not allowed.closed and cut.lower == allowed.lower:
            cut = cut.cut(cut.lower + 1, upper)
        found = cut and shapes.enumerated(cut)
    else:
        found = shape.cut(lower, upper)
    return found.keep(allowed.holds(found.values)) if isinstance(found, Listed) else found


def _out_of_range(node: Node, likelihood: Likelihood, scale: Alias) -> Text:
    prior, name, (lower, upper) = quoted(write(node)), scale.parameter.name, likelihood.limits(scale.base)
    values = (
        t"whole numbers from {lower:g} to {upper:g}" if scale.parameter.range.whole else t"from {lower:g} to {upper:g}"
    )
    problem = (
        t"The prior {prior} has a part with no mass in the range of {name}, {values}."
        if isinstance(node, WeightedSum)
        else t"The prior {prior} has no mass in the range of {name}, {values}."
    )
    return t"{problem} Choose one that reaches into that range."


def parts_for(node: Node, likelihood: Likelihood, scale: Alias) -> Parts:
    """One parameter's prior as the weighted parts of a mixture, most often of one part."""
    fitted: Parts = []
    for weight, shape in _uncut(node, likelihood, scale):
        inside = fit_range(shape, likelihood, scale)
        if inside is None:
            raise InputError(_out_of_range(node, likelihood, scale))
        fitted.append((weight, inside))
    return fitted
