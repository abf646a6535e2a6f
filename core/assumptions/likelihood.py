"""A likelihood is a family with some parameters left open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from .. import limits
from ..arrays import Values, allowing_nan
from ..errors import InputError, listed, quoted
from ..families import Alias, Family, Parameter, categorical
from ..notation import Call, Word, write
from ..text.digits import show
from .arguments import find_family, given_arguments, own_value, with_defaults

CATEGORICAL = "categorical"


@dataclass(frozen=True, eq=False)
class Likelihood:
    family: Family
    scales: tuple[Alias, ...]
    """The open parameters, each on the scale that the prior is written in."""
    known: Mapping[str, float] = field(default_factory=dict)
    columns: Mapping[str, tuple[Alias, str]] = field(default_factory=dict)
    """Constants that come from the data: their scale and their column's name."""

    @property
    def open(self) -> tuple[str, ...]:
        """The family's own names for the open parameters."""
        return tuple(scale.base for scale in self.scales)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(scale.parameter for scale in self.scales)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def open_spellings(self) -> list[str]:
        return [name for name, alias in self.family.spellings.items() if alias.base in self.open]

    @property
    def has_labels(self) -> bool:
        return self.family.kind == "categories"

    def scale_named(self, written: str) -> Alias | None:
        """An open parameter, on the scale that a name or a symbol stands for."""
        scale = self.family.spellings.get(self.family.name_for(written) or "")
        if scale and scale.base in self.open:
            return scale
        # In books, θ is whatever is being learnt.
        alone = len(self.scales) == 1 and len(self.family.scales(self.open[0])) == 1
        return self.scales[0] if alone and not scale and written.casefold() in ("θ", "theta") else None

    def on_scales(self, scales: tuple[Alias, ...]) -> Self:
        return replace(self, scales=scales)

    @allowing_nan
    def arguments(self, values: Sequence[Values] = (), columns: Mapping[str, Values] | None = None) -> list[Values]:
        """The family's parameters in order, with None for any that has no value here."""
        learnt = {s.base: v if s.power == 1 else v**s.power for s, v in zip(self.scales, values, strict=False)}
        every = {**self.known, **(columns or {}), **learnt}
        return [every.get(name) for name in self.family.names]

    def limits(self, base: str) -> tuple[float, float]:
        """The range of an open parameter, given the known ones."""
        allowed = self.family.spellings[base].parameter.range
        below = [self.known[a] for a, b in self.family.ordered if b == base and a in self.known]
        above = [self.known[b] for a, b in self.family.ordered if a == base and b in self.known]
        return max([allowed.lower, *below]), min([allowed.upper, *above])


def labelled(labels: Sequence[str]) -> Likelihood:
    """The categorical likelihood. With no labels it waits for those of the data."""
    if len(labels) == 1 or len(labels) > limits.CATEGORIES:
        found = listed(map(quoted, labels), "and", 5)
        raise InputError(t"categorical takes from 2 to {limits.CATEGORIES} labels, not {len(labels)}: {found}.")
    if len(set(labels)) < len(labels) or "" in labels:
        raise InputError(t"Each label of categorical must be different, and not empty.")
    family = categorical(labels)
    return Likelihood(family, tuple(Alias(parameter, parameter.name, 1) for parameter in family.parameters))


def _labels(call: Call) -> list[str]:
    if call.keywords or not all(isinstance(label, Word | float) for label in call.arguments):
        raise InputError(t"categorical takes only labels, as in categorical(red, green, blue).")
    return [label.text.strip() if isinstance(label, Word) else write(label) for label in call.arguments]


def family_likelihood(call: Call, others: Sequence[str]) -> Likelihood:
    """`others` names the likelihoods that are not families, for the advice on a misspelling."""
    if call.name == CATEGORICAL:
        return labelled(_labels(call))
    family = find_family(call.name, "likelihood", [CATEGORICAL, *others])
    given = given_arguments(family, call)
    columns = {base: (alias, node.text) for base, (alias, node) in given.items() if isinstance(node, Word)}
    constants = {base: own_value(family, *pair) for base, pair in given.items() if base not in columns}
    known = with_defaults(family, constants, besides=columns)
    scales = tuple(family.spellings[name] for name in family.names if name not in known and name not in columns)
    _check_open(family, [scale.base for scale in scales])
    likelihood = Likelihood(family, scales, known, columns)
    for smaller, larger in family.ordered:
        if known.get(smaller, -np.inf) > known.get(larger, np.inf):
            value = show(known[smaller])
            raise InputError(t"In {family.name}, {smaller} ({value}) must not exceed {larger}.")
    return likelihood


def _check_open(family: Family, names: Sequence[str]) -> None:
    if not names:
        raise InputError(
            t"Nothing is left to learn. Leave out one of {family.name}'s values, such as {family.learns[0]}."
        )
    if len(names) > 2:
        fixed = [p for p in family.parameters if p.name not in family.learns]
        example = write(Call(family.name, (), {p.name: float(p.default) for p in fixed}))
        raise InputError(
            t"{family.name} has three open parameters, {listed(names, 'and')}, and at most two can be learnt. "
            t"Fix one or more, as in {example}."
        )


def with_labels(labels: Sequence[str]) -> str:
    """A categorical likelihood in the notation, stating its labels so that it needs no data to tell them."""
    return write(Call("categorical", tuple(map(Word, labels))))
