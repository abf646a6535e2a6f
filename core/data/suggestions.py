"""Likelihoods that could have produced a column."""

import numpy as np

from .. import limits
from ..families.family import COUNT
from . import outcomes
from .table import Column, Table

_FREQUENCIES = ("n", "f", "count", "counts", "freq", "frequency", "frequencies", "number", "votes", "tally")


def suitable(column: Column) -> list[str]:
    """Names of families, the likeliest first."""
    present = np.flatnonzero(~column.missing)[:20_000]
    y = column.numbers[present]
    y = y[np.isfinite(y)]
    mostly_numbers = len(y) > len(present) / 2
    kinds = len(np.unique(y)) if mostly_numbers else len(outcomes.distinct(column, present)[1])
    labelled = ["bernoulli"] * (1 <= kinds <= 2) + ["categorical"] * (2 < kinds <= limits.CATEGORIES)
    if not mostly_numbers:
        return labelled
    if y.min() >= 0 and not (y % 1).any():
        # Counts whose spread is far below their size are more likely rounded measurements.
        counts = ["poisson", "negative_binomial", *["geometric"] * bool(y.min() >= 1)]
        return labelled[: kinds <= 2] + (
            ["normal", *counts] if y.var() < y.mean() / 4 and kinds > 2 else [*counts, "normal"]
        )
    if y.min() <= 0:
        return ["exponential"] * bool(y.min() == 0) + ["normal", "student_t", "cauchy"]
    skewed = ["exponential", "gamma", "lognormal"]
    return ["beta"] * bool(y.max() < 1) + (
        [*skewed, "normal"] if y.std() > y.mean() / 2 else ["normal", "student_t", "lognormal"]
    )


def likely_frequencies(table: Table, used: list[Column]) -> str | None:
    """An unused column of counts, named like one, beside observations that are each listed once."""
    named = [own for own in table.columns if own not in used and own.name.casefold() in _FREQUENCIES]
    if not named or len(used) > 1 or not COUNT.holds(named[0].numbers[~named[0].missing]).all():
        return None
    codes = used[0].texts()[0]
    return named[0].name if len(np.unique(codes)) == len(codes) else None
