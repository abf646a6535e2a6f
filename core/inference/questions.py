"""Questions such as `p < 0.5`, `Bush > Dukakis` and `next >= 5`, answered for every step."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, allowing_nan
from ..assumptions import Likelihood
from ..data.outcomes import COIN, outcome_index
from ..errors import InputError, quoted, unknown
from ..families import Alias
from ..notation import Node, Term, Word, convert, syntax_tree, write
from .future import trials_ahead
from .marginal import Interval
from .posterior import Posterior

_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_COMPARISONS = (*_MIRRORED, ast.Eq, ast.NotEq)


def _narrowed(interval: Interval, comparison: type, bound: float) -> Interval:
    if comparison in (ast.Gt, ast.GtE, ast.Eq, ast.NotEq) and bound >= interval.lower:
        interval = replace(interval, lower=bound, includes_lower=comparison is not ast.Gt)
    if comparison in (ast.Lt, ast.LtE, ast.Eq, ast.NotEq) and bound <= interval.upper:
        interval = replace(interval, upper=bound, includes_upper=comparison is not ast.Lt)
    return interval


def _rescaled(interval: Interval, power: float) -> Interval:
    """The same event about x^power, for a positive x."""
    lower, upper = np.maximum([interval.lower, interval.upper], 0) ** power
    if power > 0:
        return replace(interval, lower=lower, upper=upper)
    return Interval(upper, lower, interval.includes_upper, interval.includes_lower)


def _bound(node: Node, labels: Sequence[str]) -> float:
    """A number, or for labelled outcomes the index of a label."""
    text = node.text if isinstance(node, Word) else write(node)
    if (index := outcome_index(text, labels)) is not None:
        return float(index)
    if isinstance(node, float) and len(labels) in (0, 2):
        return node
    if labels:
        raise unknown(t"There is no outcome {quoted(text)}.", text, labels)
    raise InputError(t"{quoted(text)} must be a number.")


def _scale(name: str, likelihood: Likelihood) -> Alias:
    index = outcome_index(name, likelihood.names) if likelihood.has_labels else None
    if scale := likelihood.scale_named(name) if index is None else likelihood.scales[index]:
        return scale
    raise unknown(t"There is no parameter {quoted(name)}.", name, [*likelihood.open_spellings, "next"])


class Question(NamedTuple):
    interval: Interval
    parameter: int | None = None
    """The parameter's, or None for the next observation. The interval is on that parameter's scale in the prior."""
    negated: bool = False
    exceeds: int | None = None
    """Another parameter that it is compared with, in place of the interval."""


def bare(question: str) -> str:
    """Without any P(…) around it."""
    return re.sub(r"^\s*Pr?\((.*?)(?:\|\s*\w+\s*)?\)\s*$", r"\1", question).strip()


def _not_comparable(question: str) -> InputError:
    return InputError(t"In {quoted(question)}, compare with a number: only two categories can be compared.")


@allowing_nan
def read_question(question: str, likelihood: Likelihood, labels: Sequence[str], future: float | None) -> Question:
    tree = syntax_tree(re.sub(r"(?<![<>=!])=(?!=)", "==", bare(question)), "question")
    example = f"{write(Word(likelihood.names[0]))} > 0.5"
    refusal = InputError(t"{quoted(question)} is not a question that can be answered. Try {example} or next > 1.")
    if (
        not isinstance(tree, ast.Compare)
        or len(tree.ops) > 2
        or not all(isinstance(op, _COMPARISONS) for op in tree.ops)
    ):
        raise refusal
    nodes, signs = [convert(term) for term in (tree.left, *tree.comparators)], [type(op) for op in tree.ops]
    terms = [Word(node.name) if isinstance(node, Term) else node for node in nodes]
    names = [term.text if isinstance(term, Word) else "" for term in terms]
    names = ["next" if name.casefold() == "next" else name for name in names]
    place = names.index("next") if "next" in names else next((i for i, name in enumerate(names) if name), -1)
    if place < 0 or (len(terms) == 3 and (place != 1 or ast.NotEq in signs)):
        raise refusal
    about_next = names[place] == "next"
    if not about_next:
        scales = {name: _scale(name, likelihood) for name in filter(None, names)}
        if len(names) == 2 and all(names):
            first, second = (likelihood.open.index(scales[name].base) for name in names)
            if signs[0] not in _MIRRORED or first == second:
                raise _not_comparable(question)
            larger, smaller = (first, second) if signs[0] in (ast.Gt, ast.GtE) else (second, first)
            return Question(Interval(), larger, exceeds=smaller)

    labels = labels or (COIN if likelihood.family.values.upper == 1 and likelihood.family.discrete else ())
    outcomes = labels if about_next and future in (None, 1) else ()
    interval = Interval()
    for index, term in enumerate(terms):
        if index != place:
            sign = signs[min(index, place)]
            interval = _narrowed(interval, _MIRRORED.get(sign, sign) if index < place else sign, _bound(term, outcomes))
    if interval.lower > interval.upper:
        raise InputError(t"In {quoted(question)}, the lower end is above the upper end.")
    if about_next:
        return Question(interval, None, ast.NotEq in signs)
    asked = scales[names[place]]
    index = likelihood.open.index(asked.base)
    power = asked.power / likelihood.scales[index].power
    return Question(interval if power == 1 else _rescaled(interval, power), index, ast.NotEq in signs)


@allowing_nan
def answer(
    question: str, likelihood: Likelihood, posterior: Posterior, labels: Sequence[str], future: float | None
) -> Floats:
    interval, index, negated, smaller = read_question(question, likelihood, labels, future)
    if index is None:
        found = posterior.next_probability(interval, trials_ahead(likelihood, future))
    elif smaller is None:
        found = posterior.probability(index, interval)
    elif (found := posterior.exceeds(index, smaller)) is None:
        raise _not_comparable(question)
    return 1 - found if negated else found
