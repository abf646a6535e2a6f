"""A column's cells as numbers, gaps and labels."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Ints
from ...errors import AmbiguousInputError, quoted
from ..table import Column
from .cells import Cells, ends_with, from_strings, matches, select, to_numpy
from .numerals import NUMBER_LIKE, Convention, parse, parse_strings
from .words import DASHES, MISSING, PLUSES

_MISSING, _DASH, _PLUS = (f"(?i:{'|'.join(map(re.escape, sorted(words)))})" for words in (MISSING, DASHES, PLUSES))


def text_column(name: str, cells: Sequence[str]) -> Column:
    trimmed = from_strings(cell.strip() for cell in cells)
    return build_column(name, trimmed, np.arange(1, len(cells) + 1), "value", Convention())[0]


def build_column(
    name: str, cells: Cells, lines: Ints, place: str, convention: Convention
) -> tuple[Column, frozenset[str]]:
    """The column, and the decimal marks it uses."""
    # Labels and gaps repeat, so each distinct one is examined once. Numbers seldom do.
    numeric = ends_with(cells, "0123456789")
    wordy = ~numeric
    words = select(cells, wordy).dictionary_encode()
    codes = to_numpy(words.indices)
    missing = np.zeros(len(cells), np.bool_)
    is_marker = matches(words.dictionary, _MISSING)
    is_sign = matches(words.dictionary, _PLUS)
    if is_sign.any():
        is_sign |= matches(words.dictionary, _DASH)
    if is_marker.any():
        missing[wordy] = (is_marker & ~is_sign)[codes]
    if (is_numeral := matches(words.dictionary, NUMBER_LIKE) & ~is_marker & ~is_sign).any():
        numeric[wordy] = is_numeral[codes]

    parsed = parse(select(cells, numeric), convention)
    numbers = parsed.numbers
    if len(numbers) < len(cells):
        numbers = np.full(len(cells), np.nan)
        numbers[numeric] = parsed.numbers
    doubt = None
    if parsed.doubtful is not None:
        row = int(np.flatnonzero(numeric)[parsed.doubtful])
        doubt = _which_mark(cells[row].as_py(), f"{place.capitalize()} {lines[row]}")

    @functools.cache
    def texts() -> tuple[Ints, Sequence[str]]:
        distinct = words if len(words) == len(cells) else cells.dictionary_encode()
        return to_numpy(distinct.indices).astype(np.intp), distinct.dictionary.to_pylist()

    return Column(name, numbers, missing, texts, doubt), parsed.marks


def _which_mark(cell: str, where: str) -> AmbiguousInputError:
    point, comma = (f"{parse_strings([cell], Convention(mark))[0]:.15g}" for mark in ("point", "comma"))
    return AmbiguousInputError(
        f"{where}: {quoted(cell)} could be {point} or {comma}. Set decimal to point or comma.",
        "decimal",
        {"point": f"Decimal point: it is {point}", "comma": f"Decimal comma: it is {comma}"},
    )
