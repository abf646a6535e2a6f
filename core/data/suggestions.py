"""Likelihoods that could have produced a column."""

import numpy as np

from .. import limits
from . import outcomes
from .table import Column


def suitable(column: Column) -> list[str]:
    """Names of families, the likeliest first."""
    present = np.flatnonzero(~column.missing)[:20_000]
    y = column.numbers[present]
    y = y[np.isfinite(y)]
    mostly_numbers = len(y) > len(present) / 2
    kinds = len(np.unique(y)) if mostly_numbers else len(outcomes.distinct(column, present, "ignore")[1])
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
