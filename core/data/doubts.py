"""Things in a table that change the answer and that only its owner can settle."""

import re

import numpy as np

from ..arrays import Bools, Ints
from ..errors import AmbiguousInputError, listed, quoted
from ..families.family import COUNT
from ..text.digits import show
from .outcomes import key
from .reader.words import COUNTS, FREQUENCIES
from .table import Column, Table

NONE = "none"
_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = np.array([-9, -77, -88, -98, -99.9, -99.99, -999.25, -999.9, 999.9, *_NINES, *(-nines for nines in _NINES)])
# Ordinary values on their own, but codes for "refused" and the like beside one of those.
_COMPANIONS = np.array(
    [sign * (nines + step) for nines in _NINES[:3] for step in (-1, -2, -nines / 9, -nines / 4.5) for sign in (1, -1)]
)


def _codes(written: str) -> list[str]:
    """Numbers or labels with commas between them. The comma in −99,9 is a decimal mark."""
    pointed = re.sub(r"(?<=\d\d),(?=\d\b)", ".", written.replace("−", "-"))
    return [key(code) for code in re.split(r"[,;]|(?<=\d) (?=[-\d])", pointed) if code.strip()]


def coded_gaps(column: Column, codes: str) -> Bools:
    gaps = np.zeros(len(column.missing), np.bool_)
    for code in set(_codes(codes)) - {NONE}:
        try:
            gaps |= column.numbers == float(code)
        except ValueError:
            index, cells = column.texts()
            gaps |= np.array([key(cell) == code for cell in cells], np.bool_)[index]
    return gaps


def ask_about_codes(table: Table, column: Column, rows: Ints, known: str) -> None:
    """A code such as −99 is in doubt if it lies far from all the other values, or is alone in being negative.

    `known` are the codes already given. With "none" among them, there are no others.
    """
    y = column.numbers[rows]
    extremes = np.fmin.reduce(y, initial=np.inf), np.fmax.reduce(y, initial=-np.inf)
    if NONE in _codes(known) or not np.isin(extremes, _CODES).any():
        return
    coded = np.isin(y, np.r_[_CODES, _COMPANIONS])
    others = y[~coded & ~np.isnan(y)]
    if len(others) < 2:
        return
    low, high = float(others.min()), float(others.max())
    reach = 2 * max(high - low, min(abs(low), abs(high)) / 4)
    far = coded & ((y < low - reach) | (y > high + reach) | ((y < 0) & (low >= 0)))
    if np.isin(y[far], _CODES).any():
        codes, before = [f"{code:.15g}" for code in np.unique(y[far])], _codes(known)
        where = table.where(rows[far.argmax()])
        raise AmbiguousInputError(
            t"{where}: {listed(codes, 'and')} may stand for a missing value, "
            t"since the others in {quoted(column.name)} run from {show(low, 6)} to {show(high, 6)}.",
            "missing",
            {
                ", ".join(before + codes): t"{listed(codes)} means missing",
                ", ".join([*before, NONE]): t"It is a real value",
            },
        )


def ask_about_frequencies(table: Table, used: list[Column]) -> None:
    """An unused column of counts that is named like one, beside observations that could have been tallied."""
    for column in table.columns:
        name = key(column.heading or column.name)
        if column in used or not (FREQUENCIES.fullmatch(name) or COUNTS.fullmatch(name)):
            continue
        counts, observed = column.numbers[~column.missing], used[0].numbers[:10_000]
        numbering = len(counts) > 3 and (counts == np.arange(len(counts)) + 1).all()
        countable = len(table.columns) == 2 or not np.any(observed % 1 > 0)
        repeats = len(set(used[0].written(np.arange(len(observed))))) < len(observed)
        # "Number of children" is an ordinary column, unless each observation is listed once.
        tallied = countable or repeats if FREQUENCIES.fullmatch(name) else countable and not repeats and len(used) == 1
        if tallied and not numbering and COUNT.holds(counts).all() and (counts != 1).any():
            raise AmbiguousInputError(
                t"Column {quoted(column.name)} looks like frequencies. Say whether each row was seen that many times.",
                "counts",
                {column.name: t"Yes, {column.name} holds frequencies", NONE: t"No, each row counts once"},
            )
