"""One table as two groups."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Bools
from ..assumptions import Likelihood
from ..errors import InputError, listed, quoted
from . import outcomes
from .doubts import coded_gaps
from .observations import Observations
from .selection import Selection, find_column, observe
from .table import Column, Contents, Table


def _masked(column: Column, rows: Bools) -> Contents:
    return replace(column.read(), missing=column.missing | rows)


def split(
    table: Table, group: str, likelihood: Likelihood, selection: Selection
) -> tuple[Likelihood, dict[str, Observations]]:
    """Each label's observations, in the labels' sorted order. The whole table settles what its cells mean."""
    column = find_column(table, group, "group")
    unlabelled = column.missing | coded_gaps(column, selection.missing)
    labels = outcomes.sorted_labels(column, np.flatnonzero(~unlabelled), selection.case)
    if len(labels) != 2:
        count, found = len(labels), listed(map(quoted, labels[:6]), "and", 5)
        raise InputError(t"Column {quoted(column.name)} must hold two groups, but holds {count:,}: {found}.")
    others = tuple(
        replace(other, read=partial(_masked, other, unlabelled)) for other in table.columns if other is not column
    )
    likelihood, data = observe(replace(table, columns=others), likelihood, selection)
    kept = np.delete(np.arange(len(table.lines)), np.concatenate(list(data.skipped.values())))
    index = outcomes.categories(column, kept, labels, selection.case)
    return likelihood, {label: data.take(index == place) for place, label in enumerate(labels)}
