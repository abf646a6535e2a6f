"""The top of a table: which rows are titles, and whether the next one names the columns."""

import re
from collections import Counter
from dataclasses import dataclass

from ...errors import AmbiguousInputError, InputError, quoted
from ...text.messages import Message
from .numerals import is_number
from .words import (
    COLUMN_NAMES,
    DASHES,
    FAMILIES,
    NEARLY_A_NUMBER,
    PLUSES,
    REMARK,
    SUBHEADING,
    UNIT,
    is_missing,
    one_family,
)

MOST_TITLES = 30
_MOST_SUBHEADINGS = 3
type Row = list[str]


@dataclass(frozen=True)
class Shape:
    """What a table's rows look like, going by a sample."""

    numeric: tuple[int, ...]
    """The columns that hold mostly numbers."""
    span: range
    """The columns that most rows reach."""

    def numbers_in(self, row: Row) -> int:
        return sum(is_number(row[index]) for index in self.numeric)

    def words_in(self, row: Row) -> int:
        return sum(is_word(row[index]) for index in self.numeric)


def shape_of(rows: list[Row]) -> Shape:
    # Titles and the header have no say in what kind of column lies below them.
    first = next((i for i, row in enumerate(rows[:MOST_TITLES]) if any(map(is_number, row))), 0)
    above = rows[:first]
    labels_above = any(_recurs(row, above[index + 1 :]) for index, row in enumerate(above))
    if not first or (first > 2 and first == len(rows) - 1):
        first = min(1, len(rows) - 1)
    body = rows if labels_above else rows[first:]
    numeric = []
    for index, column in enumerate(zip(*body, strict=True)):
        present = [cell for cell in column if not is_missing(cell)]
        if present and 2 * sum(not is_word(cell) for cell in present) >= len(present):
            numeric.append(index)
    spans = Counter(_span(row) for row in body)
    return Shape(tuple(numeric), max(spans, key=lambda span: (spans[span], len(span))))


def shown(row: Row) -> str:
    return quoted(" ".join(filter(None, row)))


def no_rows_under(header: Row) -> InputError:
    return InputError(t"The table has a header, {shown(header)}, but no rows.")


def count_titles(rows: list[Row], lines: list[int], shape: Shape) -> int:
    titles = 0
    for index, row in enumerate(rows[: min(MOST_TITLES, len(rows) - 1)]):
        cells = list(filter(None, row))
        below = rows[index + 1 :]
        if below and SUBHEADING.fullmatch(max(below[0], key=len)) and len(cells) == len(shape.span):
            break
        remark = bool(REMARK.match(" ".join(cells))) and not (cells[0] == "#" and _span(row) == shape.span)
        if not remark and not cells[0].endswith(":") and _is_observation(row, below, shape):
            break
        prose = sum(len(cell.split()) for cell in cells) > len(cells) + 1 or cells[0].endswith(":")
        over_header = len(below) > 1 and _could_name(below[0], below[1:], shape)
        if over_header and lines[index + 1] > lines[index] + 1 + "".join(row).count("\n"):
            if shape.numeric or prose or len(cells) < len(shape.span) or named_like_columns(below[0]):
                titles = index + 1
        elif titles == index and (remark or _is_title(row, below[0], shape, prose, over_header)):
            titles = index + 1
    return titles


def _is_title(row: Row, following: Row, shape: Shape, prose: bool, over_header: bool) -> bool:
    span = _span(row)
    if len(span) == 1 and len(shape.span) > 1:
        # R leaves the corner above its row names blank.
        return over_header or not (len(shape.span) == 2 and span.stop == shape.span.stop)
    if not over_header:
        return False
    # Headings that span several columns leave gaps, which the names under them fill.
    gapped = span.stop != shape.span.stop or not all(row[span.start : span.stop])
    if gapped and _span(following).stop == shape.span.stop:
        return shape.words_in(following) > 0 or named_like_columns(following)
    if len(shape.span) == 1:
        # The word below may be a stray among the values, so the line above must be plainly a title.
        text = "".join(row)
        sentence = len(text.split()) > 3 and not re.search(r"[(\[?]| in \w{1,3}$", text)
        return not named_like_columns(row) and (named_like_columns(following) or (sentence and bool(shape.numeric)))
    return prose and (shape.words_in(following) > 1 or named_like_columns(following))


def has_header(rows: list[Row], shape: Shape, where: Message) -> bool:
    first, below = rows[0], rows[1:]
    if not below:
        return is_only_names(first)
    labels = [i for i, cell in enumerate(first) if i not in shape.numeric and not is_missing(cell)]
    recurring = [i for i in labels if _belongs(first[i], [row[i] for row in below if row != first])]
    words, numbers = shape.words_in(first), shape.numbers_in(first)
    if _is_bare_frame(rows) or (not numbers and not recurring and count_subheadings(below, shape)):
        return True
    if numbers:
        if (_counts_up(first, below, shape) and not recurring) or _numbers_the_columns(first, below):
            raise _ask(first, where)
        return words > numbers and not recurring
    if words:
        return words > 1 or not labels or len(recurring) < len(labels) or named_like_columns(first)
    if any(first[i] for i in shape.numeric) or not any(is_word(first[i]) for i in labels):
        return False
    return _names_labels(first, below, labels, where)


def _names_labels(first: Row, below: list[Row], labels: list[int], where: Message) -> bool:
    """With no numbers to go by, a name is a word that does not belong with those under it."""
    columns = [(first[i], [row[i] for row in below if not is_missing(row[i])]) for i in labels]
    belonging = [_belongs(first[i], [row[i] for row in below]) for i in labels]
    if all(first[i].lower() in COLUMN_NAMES for i in labels):
        if columns[0][0] == "y" and one_family({"y", *map(str.lower, columns[0][1])}):
            raise _ask(first, where)
        return not (first[labels[0]] == "Y" and belonging[0])
    if 2 * sum(belonging) > len(belonging) or (any(belonging) and not named_like_columns(first)):
        return False
    if named_like_columns(first) or any(_stands_apart(name, cells) for name, cells in columns):
        return True
    raise _ask(first, where)


def _stands_apart(name: str, cells: list[str]) -> bool:
    counts = Counter(cell.lower() for cell in cells)
    if not cells or name.lower() in counts:
        return not cells
    # The share of labels seen once estimates the chance that one more would be new.
    settled = len(counts) > 1 and 20 * list(counts.values()).count(1) < len(cells)
    settled &= not all(len(cell) == len(name) < 3 and cell.isascii() for cell in cells)
    longer = len(name) > 2 * max(map(len, cells))
    return one_family(set(counts)) or settled or longer


def _belongs(cell: str, column: list[str]) -> bool:
    """Whether the cell recurs in the column, or is of one family with at least half of it."""
    labels = [other.lower() for other in column if not is_missing(other) or (cell in PLUSES and other in DASHES)]
    kin = (sum(label in family for label in labels) for family in FAMILIES if cell.lower() in family)
    return cell.lower() in labels or 2 * max(kin, default=0) >= max(len(labels), 1)


def is_only_names(row: Row) -> bool:
    """Whether a row with nothing under it is a header rather than a line of values."""
    if not all(map(is_word, filter(None, row))):
        return False
    labels = [cell.lower() for cell in row if cell]
    outcomes = one_family(set(labels)) and not named_like_columns(row)
    return len(set(labels)) == len(labels) and not outcomes


def _counts_up(first: Row, below: list[Row], shape: Shape) -> bool:
    """Whether the numbers could be names: years, or 1, 2, 3 after a word above numbers."""
    names = [first[i] for i in shape.numeric if is_number(first[i])]
    if not all(name.isdecimal() and len(name) < 5 for name in names):
        return False
    years = all(_is_year(name) for name in names) and not any(
        _is_year(row[i]) for row in below for i in shape.numeric if first[i] in names
    )
    steps = {int(name) - index for index, name in enumerate(names)}
    return len(names) > 1 and (years or (len(steps) == 1 and shape.words_in(first) > 0))


def _numbers_the_columns(first: Row, below: list[Row]) -> bool:
    """pandas calls unnamed columns 0, 1, …, and would have written a measured zero as 0.0."""
    cells = [cell for row in below for cell in row if cell]
    return (
        first == list(map(str, range(len(first)))) and len(below) > 1 and all(re.search(r"\d[.,]\d", c) for c in cells)
    )


def count_subheadings(rows: list[Row], shape: Shape) -> int:
    """How many rows under the header go on describing the columns, with units or a survey's questions."""
    found = 0
    for index, row in enumerate(rows[: min(_MOST_SUBHEADINGS, len(rows) - 1)]):
        below = rows[index + 1 :]
        if any(map(is_number, row)):
            break
        describes = [
            (SUBHEADING.fullmatch(cell) or (place in shape.numeric and re.fullmatch(UNIT, cell)))
            and not SUBHEADING.fullmatch(below[-1][place])
            and all(other[place] != cell for other in below)
            for place, cell in enumerate(row)
        ]
        if any(describes) or (shape.words_in(row) > 1 and not _recurs(row, below)):
            found = index + 1
    return found


def _is_bare_frame(rows: list[Row]) -> bool:
    """pandas numbers both the rows and the columns of a frame that has no names."""
    edges = rows[0], [row[0] for row in rows]
    return all(len(edge) > 1 and edge == ["", *map(str, range(len(edge) - 1))] for edge in edges)


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:1[89]|20)\d\d", cell))


def _is_observation(row: Row, below: list[Row], shape: Shape) -> bool:
    if shape.numeric:
        return shape.numbers_in(row) > 0 and not shape.words_in(row) and _span(row).stop <= _reach(below)
    return _recurs(row, below)


def _could_name(row: Row, below: list[Row], shape: Shape) -> bool:
    cells = [row[index] for index in shape.span]
    named = cells[1:] if len(cells) > 1 and not cells[0] else cells
    others = [other for other in below if other != row] if shape.numeric else below
    return all(map(is_word, named)) and not _recurs(row, others)


def _recurs(row: Row, below: list[Row]) -> bool:
    return any(cell and _belongs(cell, [other[i] for other in below]) for i, cell in enumerate(row))


def named_like_columns(row: Row) -> bool:
    return any(cell.lower() in COLUMN_NAMES or cell.endswith(("?", "？")) for cell in row)


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell) or NEARLY_A_NUMBER.fullmatch(cell[:80]))


def _span(row: Row) -> range:
    used = [index for index, cell in enumerate(row) if cell]
    return range(used[0], used[-1] + 1)


def _reach(rows: list[Row]) -> int:
    return max(_span(row).stop for row in rows)


def _ask(row: Row, where: Message) -> AmbiguousInputError:
    return AmbiguousInputError(
        t"{where}: {shown(row)} could be a header or the first observation. Set header to yes or no.",
        "header",
        {"yes": t"It is a header", "no": t"It is an observation"},
    )
