"""Delimited text cut into cells, before anything is known about headers or totals."""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ... import limits
from ...arrays import Bools, Ints
from ...errors import InputError
from ...text.messages import Message
from ..table import Place, location
from .cells import Cells, filled, from_strings, take, to_numpy
from .options import SEPARATORS

# As many as a full table of the largest size could hold. Only very ragged rows can claim more.
MOST_CELLS = limits.FILE_BYTES // 2
_BLOCK_BYTES = 4 * 2**20


@dataclass(frozen=True, eq=False)
class Grid:
    columns: tuple[Cells, ...]
    lines: Ints
    widths: Ints
    """How many cells each row had before short rows were padded."""
    place: Place = "line"
    separator: str = ""
    quoted: bool = False

    def rows(self, chosen: Ints) -> list[list[str]]:
        return [list(row) for row in zip(*(take(c, chosen).to_pylist() for c in self.columns), strict=True)]

    def occupied(self) -> Bools:
        occupied = np.zeros(len(self.lines), np.bool_)
        for column in self.columns:
            occupied |= filled(column)
        return occupied

    def keep(self, rows: Ints) -> Grid:
        """The given rows, which are in order."""
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            span = slice(int(rows[0]), int(rows[-1]) + 1)
            columns, lines, widths = [c[span] for c in self.columns], self.lines[span], self.widths[span]
        else:
            columns, lines, widths = (
                [take(c, rows) for c in self.columns],
                self.lines[rows],
                self.widths[rows],
            )
        return replace(self, columns=tuple(columns), lines=lines, widths=widths)

    def without(self, rows: Ints) -> Grid:
        return self.keep(np.delete(np.arange(len(self.lines)), rows))

    def where(self, row: int | np.intp) -> Message:
        return location(self.place, self.lines[row])


def check_size(rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise InputError(t"The table has more than {limits.ROWS:,} rows. Use a part of it, or a summary.")
    if columns > limits.COLUMNS:
        raise InputError(t"The table has more than {limits.COLUMNS:,} columns. Keep only those you need.")
    if rows * columns > MOST_CELLS:
        raise InputError(t"The table spans more than {MOST_CELLS:,} cells. Keep only the columns you need.")


class Delimited:
    """Text that is ready to be cut. Only bytes are kept, since a string can be four times the size."""

    def __init__(self, text: str, separator: str, width: int) -> None:
        """`width` is the usual number of cells in a row. Rows of other widths are slower, not lost."""
        self.separator, self.width, mark = separator, width, SEPARATORS[separator]
        if '"' in text and f'{mark} "' in text:
            text = re.sub(f'{re.escape(mark)} +"(?=[^"\n{re.escape(mark)}])', f'{mark}"', text)
        # The added empty line comes back as a row unless an open quotation swallows it.
        self.content = text.encode(errors="replace") + (b"\n" if text.endswith("\n") else b"\n\n")


def split(text: Delimited) -> Grid:
    content, separator, width = text.content, text.separator, text.width
    mark, has_quotes = SEPARATORS[separator], b'"' in content
    line_count = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
    # Twice the limit leaves room for titles, blank lines and cells of several lines.
    check_size(line_count // 2 - 1, 1)
    check_size(0, width)
    columns, widths = _parse_ragged(content, mark, width, line_count)
    lines = np.arange(1, len(widths) + 1)
    if len(widths) != line_count:
        breaks = sum(to_numpy(pc.count_substring(column, "\n")) for column in columns)
        lines += np.cumsum(breaks) - breaks
        _check_quotes(content, mark, lines, line_count)
    spaces = " \t\v\f" if has_quotes else " \t\v\f".replace(mark, "")
    if not content.isascii() or any(space in content for space in spaces.encode()) or len(widths) != line_count:
        for index, column in enumerate(columns):
            columns[index] = pc.utf8_trim_whitespace(column)
    pa.default_memory_pool().release_unused()
    return Grid(tuple(columns), lines, widths, "line", separator, has_quotes)


def _check_quotes(content: bytes, mark: str, lines: Ints, line_count: int) -> None:
    """A stray quotation mark would hide the following rows inside one cell."""
    breaks = np.r_[-1, np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))]
    long = np.flatnonzero(np.diff(lines) > 1)
    closing = f'^(?:[^"]|"")*" *(?:{re.escape(mark)}|$)'
    last = np.minimum(lines[long + 1] - 2, len(breaks) - 2)
    spans = zip(breaks[last].tolist(), breaks[last + 1].tolist(), strict=True)
    ends = from_strings([content[start + 1 : stop].decode() for start, stop in spans])
    broken = lines[long[~to_numpy(pc.match_substring_regex(ends, closing))]]
    if len(broken) or lines[-1] != line_count:
        line = broken[0] if len(broken) else lines[-1]
        raise InputError(t'Line {line} opens a quotation mark (") that is not closed. Close or remove it.')


def _parse_ragged(content: bytes, mark: str, width: int, line_count: int) -> tuple[list[Cells], Ints]:
    texts: dict[int, bytearray] = defaultdict(bytearray)
    places: dict[int, array[int]] = defaultdict(lambda: array("q"))

    def set_aside(row: Any) -> str:
        texts[row.actual_columns] += f"{row.text}\n".encode()
        places[row.actual_columns].append(row.number - 1)
        return "skip"

    # Arrow pads empty lines to the full width, so they count before it starts.
    if line_count * width > MOST_CELLS:
        check_size(min(line_count, limits.ROWS), width)
    columns = _parse(content, mark, width, set_aside)
    widths = np.full(len(columns[0]) + sum(map(len, places.values())), width)
    if not places:
        return columns, widths
    widest = max(width, *places)
    check_size(min(len(widths), limits.ROWS), widest)
    blocks = {width: columns}
    for other, rows in places.items():
        widths[rows] = other
        blocks[other] = _parse(bytes(texts.pop(other)), mark, other, None)
    merged = []
    for index in range(widest):
        parts = {size: block.pop(0) for size, block in blocks.items() if index < size}
        # The final blank stands for every cell that a short row lacks.
        stacked = pa.concat_arrays([*parts.values(), from_strings([""])])
        order = np.full(len(widths), len(stacked) - 1)
        rows_of = [places.get(size) or np.flatnonzero(widths == size) for size in parts]
        order[np.concatenate(rows_of)] = np.arange(len(stacked) - 1)
        merged.append(take(stacked, order))
    return merged, widths


def _parse(content: bytes, mark: str, width: int, on_ragged_row: Any) -> list[Cells]:
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=mark,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        megabytes = _BLOCK_BYTES >> 20
        raise InputError(
            t'A row is longer than {megabytes} MB. Look for a quotation mark (") that is not closed.'
        ) from None
    columns, table = table.columns, None
    # One at a time, so that the table is never held twice.
    for index, column in enumerate(columns):
        columns[index] = column.combine_chunks() if column.num_chunks else from_strings([])
    return list(columns)
