"""Rows under the header that are not observations: totals, footers and repeated headers."""

import re

import numpy as np

from ...arrays import Ints
from .cells import ends_with, equals, take
from .grid import Grid
from .header import Row, Shape
from .numerals import is_number
from .words import NEARLY_A_NUMBER, REMARK, STATISTICS, TOTALS, is_missing

MOST_FOOTERS = 20
_WORD = "|".join(map(re.escape, sorted({*TOTALS, *STATISTICS})))
_SUMMARY = re.compile(rf"(?i)({_WORD})(?:\s*[:：=(].*|\s+[-\d.,]+|\.)?")


def count_footers(grid: Grid, rows: Ints, shape: Shape, above: list[Row]) -> int:
    """How many of the last rows are summaries or remarks. `above` is a sample from the top."""
    last = rows[1:][-MOST_FOOTERS:]
    tail = grid.rows(last)
    gaps = np.diff(rows[-len(last) - 1 :]) > 1
    for index in range(len(tail)):
        # A footer starts at a row that is plainly one, and runs to the end.
        if _starts_footer(tail[index], bool(gaps[index]), shape, [*above, *tail]) and all(
            _continues_footer(row, previous, shape)
            for previous, row in zip(tail[index:], tail[index + 1 :], strict=False)
        ):
            return len(tail) - index
    return 0


def _starts_footer(row: Row, after_gap: bool, shape: Shape, sample: list[Row]) -> bool:
    index, first = next((index, cell) for index, cell in enumerate(row) if cell)
    cells = list(filter(None, row))
    if REMARK.match(" ".join(cells)) and not (len(shape.span) > 1 and len(cells) == len(shape.span) > 2):
        return True
    if any(other[index] == first and other != row for other in sample):
        return False
    if summary := _SUMMARY.fullmatch(first):
        # "Average" is also a rating, and "N" an answer.
        plain = summary[1].lower() in TOTALS or summary[1] != first or index in shape.numeric
        has_value = bool(shape.numeric) or summary[1] != first or any(map(is_number, cells))
        return has_value and (plain or after_gap)
    if any(map(is_number, cells)) or is_missing(first) or NEARLY_A_NUMBER.fullmatch(first[:80]):
        return False
    prose = len(" ".join(cells).split()) > max(2, len(cells))
    if len(shape.span) == 1:
        return after_gap and prose and (bool(shape.numeric) or sample.count(row) <= 2)
    return (len(cells) == 1 and (after_gap or prose)) or (after_gap and prose and bool(shape.numeric))


def _continues_footer(row: Row, previous: Row, shape: Shape) -> bool:
    cells = list(filter(None, row))
    if _SUMMARY.fullmatch(cells[0]) or REMARK.match(" ".join(cells)):
        return True
    if len(shape.span) == 1 and is_number(cells[0]):
        return bool(re.fullmatch(rf"(?i)(?:{_WORD})\s*[.:：]?", "".join(previous)))
    sentence = len(cells) == 1 and " " in cells[0]
    return not shape.numbers_in(row) and (sentence or bool(shape.numeric))


def repeats_of(header: Row, grid: Grid, shape: Shape) -> Ints:
    # A column of numbers narrows the search fastest.
    named = sorted((i for i, name in enumerate(header) if name), key=lambda i: i not in shape.numeric)
    rows = np.flatnonzero(ends_with(grid.columns[named[0]], [header[named[0]]]))
    for index in named:
        rows = rows[equals(take(grid.columns[index], rows), header[index])]
    return rows
