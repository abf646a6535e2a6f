"""Cells in named columns: what every source of data becomes before a likelihood reads it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Column:
    """`numbers` is NaN where a cell is missing or is not a number."""

    name: str
    numbers: Floats
    missing: Bools
    # A function, so that a million numbers need not be kept as strings too.
    texts: Callable[[], tuple[Ints, Sequence[str]]]
    """Each row's index into the distinct cells, and those cells as written but trimmed."""
    doubt: Exception | None = None
    """Set when the cells can be read as numbers in two ways. Raised only if they are used as numbers."""

    def take(self, rows: Ints) -> Column:
        def texts() -> tuple[Ints, Sequence[str]]:
            codes, cells = self.texts()
            return codes[rows], cells

        return Column(self.name, self.numbers[rows], self.missing[rows], texts, self.doubt)

    def text(self, row: int) -> str:
        codes, cells = self.texts()
        return cells[int(codes[row])]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints
    """Where each row is, counted as the user would: an editor's line, a sheet's row, a typed value."""
    place: str = "line"
    notes: tuple[str, ...] = ()
    """What was left out and why, such as a title or a totals row."""


def number_column(name: str, numbers: Floats) -> Column:
    def texts() -> tuple[Ints, Sequence[str]]:
        distinct, codes = np.unique(numbers, return_inverse=True)
        return codes, ["" if np.isnan(number) else f"{number:.15g}" for number in distinct]

    return Column(name, numbers, np.isnan(numbers), texts)
