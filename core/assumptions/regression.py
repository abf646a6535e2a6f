"""`linear(…)` and `logistic(…)`: a family whose parameters are the coefficients, and whose constants are columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .. import limits
from ..arrays import Values
from ..errors import InputError, quoted
from ..families import Alias, Family, Parameter
from ..families.discrete import BERNOULLI, BINOMIAL
from ..families.family import REAL
from ..families.real import NORMAL
from ..families.special import log_choose
from ..notation import Call, Node, Term, Word, as_term, bind, number, renamed, write
from .arguments import own_value
from .likelihood import Likelihood

KINDS = ("linear", "logistic")
INTERCEPT = "intercept"
_RESERVED = (INTERCEPT, "coefficients", "sd", "variance", "precision", "trials", "next")


def column_key(name: str) -> str:
    """The family's own name for a predictor, which is apart from that of its coefficient."""
    return f"column {name}"


@dataclass(frozen=True, eq=False)
class Regression(Likelihood):
    terms: tuple[Term, ...] = ()
    """One for each coefficient. The intercept's is the empty product."""
    offset: float = 0
    """The intercept, if it is fixed."""

    @property
    def linear(self) -> bool:
        return self.family.name == "linear"

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name, _ in term.powers))

    def design(self, predictors: Mapping[str, Values]) -> Values:
        """The terms at these values of the predictors, along a new last axis."""
        return np.stack(
            np.broadcast_arrays(*(value_of(term, predictors) for term in self.terms), *predictors.values())[
                : len(self.terms)
            ],
            -1,
        )


def value_of(term: Term, predictors: Mapping[str, Values]) -> Values:
    return math.prod((predictors[name] ** power for name, power in term.powers), start=np.float64(1))


def softplus(x: Values) -> Values:
    """log(1 + e^x) to within the rounding of 1, several times faster than `logaddexp`."""
    odds: Values = np.exp(np.minimum(x, 40))
    return np.maximum(np.log(1 + odds), x)


def _log_density(
    linear: bool, terms: Sequence[Term], offset: float, names: Sequence[str], y: Values, *values: Values
) -> Values:
    extra, predictors = values[len(terms)], dict(zip(names, values[len(terms) + 1 :], strict=True))
    line = offset + sum(slope * value_of(term, predictors) for slope, term in zip(values, terms, strict=False))
    return NORMAL.logpdf(y, line, extra) if linear else y * line - extra * softplus(line) + log_choose(extra, y)


def needs_predictors(*_: Values) -> Values:
    raise InputError(t"A regression's next observation depends on its predictors. Ask for a forecast instead.")


def _terms(call: Call) -> list[Term]:
    terms: list[Term] = []
    for node in call.arguments:
        if (term := as_term(node)) is None:
            raise InputError(
                t"{quoted(write(node))} is not a term. Use a column, a power such as x**2, or a product such as x*z."
            )
        if term.name.casefold() in _RESERVED or not term.name:
            raise InputError(t"A predictor cannot be called {quoted(term.name)}. Rename that column.")
        if any(
            dict(term.powers) == dict(earlier.powers) or term.name.casefold() == earlier.name.casefold()
            for earlier in terms
        ):
            raise InputError(t"The term {quoted(term.name)} is given twice.")
        terms.append(term)
    if len(terms) > limits.TERMS:
        raise InputError(t"A regression takes at most {limits.TERMS} terms, not {len(terms)}.")
    return terms


def _constant(base: Family, given: Mapping[str, Node]) -> tuple[dict[str, float], dict[str, tuple[Alias, str]]]:
    """The noise or the trials, if given: as a number, or as a column."""
    if len(given) > 1:
        raise InputError(t"Give the noise once: as sd, variance or precision.")
    for name, node in given.items():
        alias = base.spellings[name]
        return (
            ({}, {alias.base: (alias, node.text)})
            if isinstance(node, Word)
            else ({alias.base: own_value(base, alias, node)}, {})
        )
    return ({} if base is NORMAL else {"trials": 1.0}), {}


def parse_regression(call: Call) -> Regression:
    linear = call.name == "linear"
    base, extras = (NORMAL, ("sd", "variance", "precision")) if linear else (BINOMIAL, ("trials",))
    given = bind(renamed(replace(call, arguments=()), base.name_for), [], (INTERCEPT, *extras))
    offset = number(given.pop(INTERCEPT), t"The intercept") if INTERCEPT in given else None
    terms = (Term(()), *_terms(call)) if offset is None else tuple(_terms(call))
    if not terms or not math.isfinite(offset or 0):
        raise InputError(t"{call.name} needs a term to learn and a finite intercept, as in {call.name}(x).")
    known, columns = _constant(base, given)
    names = list(dict.fromkeys(name for term in terms for name, _ in term.powers))
    coefficients = [
        Parameter(
            term.name or INTERCEPT,
            term.name or INTERCEPT,
            t"coefficient of {term.name}" if term.name else t"intercept",
            REAL,
            0,
        )
        for term in terms
    ]
    predictors = [Parameter(column_key(name), name, name, REAL, 0) for name in names]
    family = Family(
        name=call.name,
        title=t"Linear" if linear else t"Logistic",
        convention="",
        kind=base.kind,
        parameters=(*coefficients, base.parameters[1], *predictors),
        aliases=base.aliases,
        values=BERNOULLI.values if known.get("trials") == 1 else base.values,
        caps=() if linear else ("trials",),
        logpdf=partial(_log_density, linear, terms, offset or 0, names),
        cdf=needs_predictors,
        sf=needs_predictors,
        mean=needs_predictors,
        variance=needs_predictors,
    )
    learnt = coefficients if known or columns else [*coefficients, *base.parameters[1:]]
    columns |= {
        parameter.name: (Alias(parameter, parameter.name, 1), name)
        for parameter, name in zip(predictors, names, strict=True)
    }
    return Regression(
        family, tuple(Alias(parameter, parameter.name, 1) for parameter in learnt), known, columns, terms, offset or 0
    )
