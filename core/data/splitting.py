"""One table as two groups."""

from dataclasses import replace

import numpy as np

from ..digits import counted
from ..errors import InputError, listed, quoted
from . import outcomes
from .selection import find_column
from .table import Table


def split(table: Table, group: str) -> dict[str, Table]:
    """Each label's rows, without the column that labels them."""
    column = find_column(table, group)
    used = np.flatnonzero(~column.missing)
    index, spelt = outcomes.distinct(column, used)
    if len(spelt) != 2:
        found = listed(map(quoted, list(spelt.values())[:6]), "and", 5)
        raise InputError(f"Column {quoted(column.name)} must hold two groups, but holds {len(spelt):,}: {found}.")
    lacking = len(table.lines) - len(used)
    notes = (f"Skipped {counted(lacking, 'row')} with no group.",) * bool(lacking)
    groups = {}
    for place, label in enumerate(spelt.values()):
        rows = used[index == place]
        columns = tuple(own.take(rows) for own in table.columns if own is not column)
        groups[label] = replace(
            table, columns=columns, lines=table.lines[rows], notes=(*table.notes, *notes) if not place else ()
        )
    return groups
