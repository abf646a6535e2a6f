"""Bayes' rule for a few named hypotheses and outcomes."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, quoted, unknown
from ..notation import parse
from ..text.digits import show

MOST_HYPOTHESES = 6
MOST_OUTCOMES = 6
MOST_SEEN = 8
CROWD = 1000


@dataclass(frozen=True)
class Hypothesis:
    """Written `name: prior | chance, chance, …`. The last outcome takes whatever chance is left."""

    name: str
    prior: str
    chances: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}: {self.prior} | {', '.join(self.chances)}"

    @staticmethod
    def read(line: str) -> Hypothesis:
        name, _, rest = line.rpartition(":")
        prior, _, chances = rest.partition("|")
        return Hypothesis(name.strip(), prior.strip(), tuple(split_names(chances)))

    def for_outcomes(self, old: Sequence[str], new: Sequence[str]) -> Hypothesis:
        """Each chance stays with its outcome. A new outcome starts at 0."""
        rest = "0"
        with contextlib.suppress(InputError):
            rest = f"{max(round(1 - sum(_chance(text, '', self.name) for text in self.chances), 12), 0):.12g}"
        chances = {successors(old, new).get(name): text for name, text in zip(old, (*self.chances, rest), strict=False)}
        return Hypothesis(self.name, self.prior, tuple(chances.get(name, "0") for name in new[:-1]))


def successors(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """What each outcome is now called. One that is gone was renamed, if an unknown one stands in its place."""
    renamed = {before: after for before, after in zip(old, new, strict=False) if after not in old}
    return renamed | {name: name for name in old if name in new}


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")] if text.strip() else []


def _share(text: str) -> float | None:
    """A number, a fraction such as 1/6, or a percentage."""
    value = parse(text.replace("%", "/100"), "number")
    return value if isinstance(value, float) else None


def _prior(text: str, hypothesis: str) -> float:
    if not text:
        raise InputError(t"The prior of {quoted(hypothesis)} is empty. Give a number such as 0.3, 30% or 1/3.")
    if (weight := _share(text)) is None:
        raise InputError(t"The prior of {quoted(hypothesis)} must be a number, not {quoted(text)}.")
    if not 0 <= weight <= 1e50:
        raise InputError(t"The prior of {quoted(hypothesis)} must be 0 or more, not {quoted(text)}.")
    return weight


def _chance(text: str, outcome: str, hypothesis: str) -> float:
    outcome, hypothesis = quoted(outcome), quoted(hypothesis)
    if not text:
        raise InputError(t"The chance of {outcome} given {hypothesis} is empty. Give a number such as 0.3, 30% or 1/3.")
    if (chance := _share(text)) is None:
        raise InputError(t"The chance of {outcome} given {hypothesis} must be a number, not {quoted(text)}.")
    if not 0 <= chance <= 1:
        raise InputError(t"The chance of {outcome} given {hypothesis} must be from 0 to 1, not {quoted(text)}.")
    return chance


def _well_named(names: Sequence[str], most: int) -> bool:
    return 2 <= len(names) <= most and len({name.casefold() for name in names} - {""}) == len(names)


@dataclass(frozen=True, eq=False)
class Problem:
    hypotheses: tuple[str, ...]
    outcomes: tuple[str, ...]
    prior: Floats
    chances: Floats
    """P(outcome | hypothesis), as an array (hypotheses, outcomes)."""
    seen: tuple[int, ...]
    """Observations, independent of each other given the hypothesis."""

    @staticmethod
    def read(hypotheses: Sequence[Hypothesis], outcomes: Sequence[str], seen: Sequence[str]) -> Problem:
        names = tuple(hypothesis.name for hypothesis in hypotheses)
        if not _well_named(names, MOST_HYPOTHESES):
            raise InputError(t"Give from 2 to {MOST_HYPOTHESES} hypotheses, each with a name of its own.")
        if not _well_named(outcomes, MOST_OUTCOMES):
            raise InputError(t"Give from 2 to {MOST_OUTCOMES} outcomes, each with a name of its own.")
        weights = np.array([_prior(hypothesis.prior, hypothesis.name) for hypothesis in hypotheses])
        if not weights.any():
            raise InputError(t"At least one hypothesis needs a prior above 0.")
        rows = []
        for hypothesis in hypotheses:
            name = hypothesis.name
            if len(hypothesis.chances) != len(outcomes) - 1:
                raise InputError(t"{quoted(name)} needs a chance for every outcome but the last.")
            given = [_chance(text, outcome, name) for text, outcome in zip(hypothesis.chances, outcomes, strict=False)]
            total = sum(given)
            if (rest := 1 - total) < -1e-12:
                raise InputError(t"The chances given {quoted(name)} add up to {show(total, 6)}, more than 1.")
            rows.append([*given, rest if rest > 1e-12 else 0.0])
        if len(seen) > MOST_SEEN:
            raise InputError(t"This lesson takes at most {MOST_SEEN} observations. The Update page takes more.")
        if strangers := [name for name in seen if name not in outcomes]:
            name = strangers[0]
            raise unknown(t"There is no outcome {quoted(name)}.", name, outcomes)
        problem = Problem(
            names, tuple(outcomes), weights / weights.sum(), np.array(rows), tuple(map(outcomes.index, seen))
        )
        if not (possible := problem.joint.any(1)).all():
            outcome = seen[int(possible.argmin()) - 1]
            raise InputError(t"No hypothesis that is still possible could give {quoted(outcome)}.")
        return problem

    @property
    def likelihoods(self) -> Floats:
        """An array (observations, hypotheses)."""
        return self.chances[:, list(self.seen)].T

    @property
    def joint(self) -> Floats:
        """The chance of each hypothesis and all the observations so far, as an array (observations + 1, hypotheses)."""
        return np.asarray(np.cumprod(np.vstack([self.prior, self.likelihoods]), 0), float)

    @property
    def beliefs(self) -> Floats:
        return np.asarray(self.joint / self.joint.sum(1, keepdims=True))

    @property
    def evidences(self) -> Floats:
        """Each observation's chance, just before it was seen."""
        return np.asarray((self.beliefs[:-1] * self.likelihoods).sum(1))

    @property
    def crowd(self) -> Ints:
        """`joint` as whole members of the crowd, who start out as exactly 1,000."""
        first = np.diff(np.round(np.cumsum(self.prior) * CROWD), prepend=0)
        return np.minimum.accumulate(np.vstack([first, np.round(self.joint[1:] * CROWD)])).astype(np.intp)
