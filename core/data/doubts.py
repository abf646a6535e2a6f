"""Things in a table that change the answer and that only its owner can settle."""

import re

import numpy as np

from ..arrays import Bools, Ints
from ..digits import show
from ..errors import AmbiguousInputError, listed, quoted
from ..families.family import COUNT
from .outcomes import key
from .reader.words import FREQUENCIES
from .table import Column, Table

NONE = "none"
_CODES = np.array([-9, -77, -88, -98, -999.9, -99.9, *(sign * (10**k - 1) for k in range(2, 10) for sign in (1, -1))])


def coded_gaps(column: Column, codes: str) -> Bools:
    """`codes` are numbers or labels, with commas between them."""
    gaps = np.zeros(len(column.missing), np.bool_)
    for code in map(key, filter(str.strip, re.split(r"[,;]|(?<=\d) (?=[-−\d])", "" if codes == NONE else codes))):
        try:
            gaps |= column.numbers == float(code.replace("−", "-"))
        except ValueError:
            index, cells = column.texts()
            gaps |= np.array([key(cell) == code for cell in cells], np.bool_)[index]
    return gaps


def ask_about_codes(table: Table, column: Column, rows: Ints) -> None:
    """A code such as −99 is in doubt if it lies far from all the other values, or is alone in being negative."""
    y = column.numbers[rows]
    if not np.isin([np.fmin.reduce(y, initial=np.inf), np.fmax.reduce(y, initial=-np.inf)], _CODES).any():
        return
    coded = np.isin(y, _CODES)
    others = y[~coded & ~np.isnan(y)]
    if len(others) < 2:
        return
    low, high = others.min(), others.max()
    reach = 2 * max(high - low, min(abs(low), abs(high)) / 4)
    far = coded & ((y < low - reach) | (y > high + reach) | ((y < 0) & (low >= 0)))
    if far.any():
        codes = [f"{code:.15g}" for code in np.unique(y[far])]
        raise AmbiguousInputError(
            f"{table.place.capitalize()} {table.lines[rows[far.argmax()]]}: {listed(codes, 'and')} may stand for a "
            f"missing value, since the others in {quoted(column.name)} run from {show(low, 6)} to {show(high, 6)}.",
            "missing",
            {",".join(codes): f"{listed(codes)} means missing", NONE: "It is a real value"},
        )


def ask_about_frequencies(table: Table, used: list[Column]) -> None:
    """An unused column of counts that is named like one, beside observations that could have been tallied."""
    for column in table.columns:
        if column in used or FREQUENCIES.isdisjoint((key(column.name), key(column.heading))):
            continue
        counts, observed = column.numbers[~column.missing], used[0].numbers[:10_000]
        numbering = len(counts) > 3 and (counts == np.arange(len(counts)) + 1).all()
        # Measurements that never repeat are not tallied, unless the table holds nothing else.
        tallied = len(table.columns) == 2 or len(np.unique(observed)) < len(observed)
        if tallied and not numbering and COUNT.holds(counts).all() and (counts != 1).any():
            raise AmbiguousInputError(
                f"Column {quoted(column.name)} looks like frequencies. Say whether each row was seen that many times.",
                "counts",
                {column.name: f"Yes, {column.name} holds frequencies", NONE: "No, each row counts once"},
            )
