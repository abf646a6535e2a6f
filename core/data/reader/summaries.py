"""Rows that summarise others. Their label can also be a name, a rating or a state, so their numbers are checked."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ...arrays import Bools, Floats, Ints, allowing_nan
from .cells import ends_with, filled, matches, select, starts_with, take, to_numpy
from .grid import Grid
from .header import Shape, is_word
from .numerals import SAMPLE, is_number
from .words import ALSO_LABELS, MARGINS, RATINGS, STATISTICS, SUBTOTALS, TOTALS, one_family

_DIGITS = "0123456789"
LABEL_COLUMNS = 4
CHECKED_COLUMNS = 6
CHECKED_ROWS = 20
UNLABELLED_ROWS = 50

_KINDS = STATISTICS | dict.fromkeys(TOTALS | MARGINS, "total")
_WORD = "|".join(re.escape(word) for word in sorted(_KINDS, key=lambda word: (-len(word), word)))
_BARE = rf"(?i:(?:{_WORD})\s*(?:[.:：=]|\(.*)?)"
# "Mean height", "Group A total"
_PHRASE = rf"(?i:(?:{_WORD})[\s:：=].*|.*\s(?:{_WORD})[.:：]?)"
_WORD_WITHIN = rf"(?:^|\s)(?P<word>{_WORD})(?:$|[\s.:：=(])"

_VALUES: dict[str, Callable[[Floats], list[float]]] = {
    # A row called "Total" often holds the mean or the number of rows.
    "total": lambda y: [y.sum(), y.mean(), len(y)],
    "sum": lambda y: [y.sum()],
    "exact sum": lambda y: [y.sum()],
    "mean": lambda y: [y.mean()],
    "median": lambda y: [float(np.median(y))],
    "sd": lambda y: [y.std(), y.std(ddof=1)],
    "variance": lambda y: [y.var(), y.var(ddof=1)],
    "se": lambda y: [y.std(ddof=1) / len(y) ** 0.5],
    "min": lambda y: [y.min()],
    "max": lambda y: [y.max()],
    "range": lambda y: [y.max() - y.min()],
    "count": lambda y: [len(y)],
}
# Beside these, "all" and "both" are answers.
_QUANTITIES = ("none", "some", "neither", "most", "one")
# An observation equals one of these by chance too often.
_COINCIDENCES = ("min", "max", "range", "count")


@dataclass(frozen=True, eq=False)
class _Label:
    """The rows that have one word in one column."""

    column: int
    word: str
    bare: bool
    rows: Ints


@dataclass(frozen=True, eq=False)
class Summaries:
    sure: Ints
    doubtful: Ints
    """Their numbers fit a summary, but that could be chance."""
    namesakes: Ints
    """Only their label suggests one."""


@allowing_nan
def find_summaries(grid: Grid, shape: Shape, numbers: Callable[[int], Floats]) -> Summaries:
    """`numbers` gives a column's."""
    labels = list(_labels(grid, shape)) if len(shape.span) > 1 else []
    # Most tables have no row to examine, and a million rows should not pay for those that do.
    if not labels and (len(shape.span) == 1 or filled(grid.columns[shape.span.start]).all()):
        last = grid.rows(np.array([len(grid.lines) - 1]))[0]
        # A total holds in every column. The last is the likeliest to be read anyway.
        numeric = [index for index, cell in enumerate(last) if is_number(cell)][:CHECKED_COLUMNS]
        values = numbers(numeric[-1]) if numeric else None
        if values is None or not np.isclose(np.nansum(values[:-1]), values[-1]):
            return Summaries(*np.empty((3, 0), np.intp))
    ordinary = np.ones(len(grid.lines), np.bool_)
    for label in labels:
        ordinary[label.rows] = False
    verdicts = {name: np.zeros_like(ordinary) for name in ("summary", "fits", "doubtful", "observation")}
    if not ordinary.any():
        return Summaries(*np.empty((3, 0), np.intp))
    evidence = _Evidence(grid, ordinary, numbers)
    for label in labels:
        verdicts[evidence.verdict(label)][label.rows] = True

    # Summaries come in blocks: one that fits by what could be chance is borne out by its neighbour.
    found, fits = verdicts["summary"], verdicts["fits"]
    fits[: evidence.observed] = False
    block = np.cumsum(ordinary)
    found |= fits & (np.bincount(block, found | fits)[block] > 1)
    end = found[evidence.end :]
    if end.any():
        end[end.argmax() :] = True
    for row, verdict in _unlabelled(grid, shape, ordinary, evidence):
        verdicts[verdict][row] = True
    return Summaries(*map(np.flatnonzero, (found, fits & ~found, verdicts["doubtful"] & ~found)))


def _unlabelled(grid: Grid, shape: Shape, ordinary: Bools, evidence: _Evidence) -> Iterator[tuple[int, str]]:
    """Rows that lack the others' label, and the last row, if they hold the sum or the mean of those above."""
    blank = ordinary & ~filled(grid.columns[shape.span.start]) & (len(shape.span) > 1)
    blank &= 2 * blank.sum() <= len(blank)
    start, rest = 0, ordinary.copy()
    for row in np.union1d(np.flatnonzero(blank)[:UNLABELLED_ROWS], [evidence.end - 1]).tolist():
        blocks = [
            first + np.flatnonzero(rest[first:row]) for first in sorted({start, evidence.block_start(row), 0})[::-1]
        ]
        # A labelled row must be the exact sum of several. After one subtotal, a group of one row is credible.
        fewest = 3 if not blank[row] else 1 if start else 2
        for statistic in ("sum", "mean") if blank[row] else ("exact sum",):
            if fitting := [block for block in blocks if evidence.holds(row, statistic, block, fewest)]:
                sure = blank[row] and statistic == "sum" and row == evidence.end - 1 and len(fitting[0]) > 2
                yield row, "summary" if sure else "fits"
                start, rest[row] = row + 1, False
                break


def _labels(grid: Grid, shape: Shape) -> Iterator[_Label]:
    for column in range(min(shape.span.start + LABEL_COLUMNS, len(grid.columns))):
        cells = grid.columns[column]
        rows = np.arange(len(cells))
        if column in shape.numeric:
            # The first column may hold "Total 2020".
            wordy = ~ends_with(cells, _DIGITS) | ((column == shape.span.start) & ~starts_with(cells, _DIGITS))
            rows, cells = rows[wordy], select(cells, wordy)
        found = matches(cells, f"{_BARE}|{_PHRASE}")
        if not found.any():
            continue
        rows, cells = rows[found], select(cells, found)
        bare = matches(cells, _BARE)
        words = pc.extract_regex(pc.utf8_lower(cells), f"{_WORD_WITHIN}|$").field("word").dictionary_encode()
        codes = to_numpy(words.indices)
        for code, word in enumerate(words.dictionary.to_pylist()):
            for form in (True, False) if word in _KINDS else ():
                if (these := (codes == code) & (bare == form)).any():
                    yield _Label(column, word, form, rows[these])


class _Evidence:
    """What the other rows say about a labelled one."""

    def __init__(self, grid: Grid, ordinary: Bools, numbers: Callable[[int], Floats]) -> None:
        self.grid = grid
        self.ordinary = np.flatnonzero(ordinary)
        self.end = int(self.ordinary[-1]) + 1
        self.observed = 0
        """A summary counts every row above this one, whatever its label."""
        self.block_starts = np.flatnonzero(np.diff(self.ordinary, prepend=-2) > 1)
        self.numbers = numbers

    def verdict(self, label: _Label) -> str:
        kind, rows = _KINDS[label.word], label.rows[:CHECKED_ROWS]
        others = take(self.grid.columns[label.column], self.ordinary[:SAMPLE]).to_pylist()
        others = {cell.lower() for cell in others if cell}
        leads = not any(filled(take(cells, rows)).any() for cells in self.grid.columns[: label.column])
        among_numbers = bool(others) and not any(map(is_word, others))
        if (label.word in SUBTOTALS and (leads or label.bare)) or (leads and among_numbers):
            return "summary"
        clear = label.word not in ALSO_LABELS | MARGINS
        last = rows[0] >= self.end
        if leads and label.bare and clear and len(rows) == 1 and (last or kind == "total"):
            return "summary"
        akin = one_family({label.word, *others}) or (kind == "mean" and not RATINGS.isdisjoint(others))
        fitting = sum(self._fits(int(row), kind) for row in rows)
        if label.word in MARGINS and (fitting < len(rows) or not others.isdisjoint(_QUANTITIES)):
            # A margin is often a weighted mean, which the rows do not show.
            at_an_end = label.rows[-1] >= self.end or not rows[0]
            return "fits" if label.bare and at_an_end and others.isdisjoint(_QUANTITIES) else "observation"
        if fitting == len(rows):
            return "fits" if akin or kind in _COINCIDENCES or not (leads or clear) else "summary"
        out_of_place = leads and not akin and (last or (label.bare and kind == "mean"))
        suspect = (label.bare and clear) or out_of_place or 2 * fitting > len(rows)
        return "doubtful" if suspect else "observation"

    @allowing_nan
    def _fits(self, row: int, kind: str) -> bool:
        """Whether the row's numbers are that statistic of the block above, of all above, or of the block below."""
        cells = self.grid.rows(np.array([row]))[0]
        columns = [index for index, cell in enumerate(cells) if is_number(cell)][:CHECKED_COLUMNS]
        if not columns:
            return kind == "total" and sum(map(bool, cells)) == 1
        place = int(np.searchsorted(self.ordinary, row))
        starts = self.block_starts
        above, below = starts[starts < place].max(initial=0), starts[starts > place].min(initial=len(self.ordinary))
        blocks = [self.ordinary[above:place], self.ordinary[:place]]
        if kind == "total" or not place:
            blocks.append(self.ordinary[place:below])

        def summarises(block: Ints) -> bool:
            return 2 * sum(self._equals(row, column, cells[column], kind, block) for column in columns) >= len(columns)

        if kind not in _VALUES or any(map(summarises, blocks)):
            return kind in _VALUES
        # One of those above may be called Max.
        if place == row or row < self.end or not summarises(np.arange(row)):
            return False
        if kind not in _COINCIDENCES:
            self.observed = max(self.observed, row)
        return True

    def block_start(self, row: int) -> int:
        starts = self.ordinary[self.block_starts]
        return int(starts[starts <= row].max(initial=0))

    @allowing_nan
    def holds(self, row: int, kind: str, block: Ints, fewest: int) -> bool:
        """Whether each of the row's numbers is that statistic of a block with so many that are not 0."""
        cells = self.grid.rows(np.array([row]))[0]
        columns = [index for index, cell in enumerate(cells) if is_number(cell)][:CHECKED_COLUMNS]
        return bool(columns) and all(
            np.count_nonzero(np.nan_to_num(self.numbers(column)[block[:100]])) >= fewest
            and self._equals(row, column, cells[column], kind, block)
            for column in columns
        )

    def _equals(self, row: int, column: int, cell: str, kind: str, block: Ints) -> bool:
        numbers = self.numbers(column)
        y = numbers[block]
        y = y[~np.isnan(y)]
        if len(y) < (1 if kind in ("total", "sum") else 2):
            return False
        decimals = re.search(r"[.,](\d+)\D*$", cell)
        rounding = 0.501 * 10.0 ** -len(decimals[1] if decimals else "") / (100 if "%" in cell else 1)
        tolerance = 0 if kind == "exact sum" else rounding
        return bool(np.isclose(_VALUES[kind](y), numbers[row], rtol=1e-9, atol=tolerance).any())
