"""From a grid of cells to a table, with a note of every row that is left out."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from ...arrays import Ints
from ...errors import AmbiguousInputError, InputError, listed
from ...text.messages import Message, Plural
from ..table import Column, Table
from .cells import filled, from_strings
from .columns import column_of
from .footer import count_footers, repeats_of
from .grid import Grid, check_size
from .header import Row, count_subheadings, count_titles, has_header, named_like_columns, no_rows_under, shape_of, shown
from .numerals import SAMPLE, Convention, is_number, mark_shown, parse
from .options import Reading, ReadOptions
from .summaries import find_summaries
from .words import STATISTICS, TOTALS

SAMPLE_CELLS = 4_000
type Reason = Literal["title", "subheading", "repeat", "summary", "footer", "hidden"]


def read_grid(grid: Grid, options: ReadOptions) -> Reading:
    rows = np.flatnonzero(grid.occupied())
    if not len(rows):
        raise InputError(t"The table is empty: it has no rows.")
    sample = grid.rows(rows[: max(12, min(SAMPLE, SAMPLE_CELLS // len(grid.columns)))])
    if (aside := _first_aside(grid, sample[0], False)) and not any(map(is_number, sample[0][:aside])):
        return _without_aside(grid, aside, options)
    titles = count_titles(sample, grid.lines[rows[:SAMPLE]].tolist(), shape_of(sample))
    notes = left_out(grid, rows[:titles], "title")
    rows, sample = rows[titles:], sample[titles:]
    if _omits_row_names(grid, rows):
        sample[0] = ["", *sample[0][:-1]]
        grid = replace(grid, widths=np.where(np.arange(len(grid.lines)) == rows[0], grid.widths + 1, grid.widths))
    shape = shape_of(sample)
    headed = options.header == "yes" if options.header else has_header(sample, shape, grid.where(rows[0]))
    header = sample[0] if headed else [""] * len(grid.columns)
    header_width = int(grid.widths[rows[0]])
    if headed:
        if aside := _first_aside(grid, header[:header_width], True):
            return _without_aside(grid, aside, options)
        start = 1 + count_subheadings(sample[1:], shape)
        notes += left_out(grid, rows[1:start], "subheading")
        rows, sample = rows[start:], sample[start:]
    if not len(rows):
        raise no_rows_under(header)
    end = len(rows) - count_footers(grid, rows, shape, sample)
    footers = left_out(grid, rows[end:], "footer")
    rows, sample = rows[:end], sample[:end]
    if len(rows) == 1 and not headed:
        reading = read_values([cell for cell in sample[0] if cell], options, grid.separator)
        return with_notes(reading, *notes, *footers)

    # In a lone column, an empty row is a missing value.
    lone = sum(bool(name) or filled(cells).any() for name, cells in zip(header, grid.columns, strict=True)) == 1
    body = grid.keep(np.arange(rows[0], rows[-1] + 1) if lone else rows)
    # Above a lone column of labels, an unfamiliar name or a single letter could be a label too.
    could_be_label = lone and not shape.numeric and (not named_like_columns(header) or len("".join(header)) < 2)
    repeats = repeats_of(header, body, shape) if headed and not could_be_label else rows[:0]
    if headed and could_be_label and not options.header and not named_like_columns(header):
        notes.append(t"{shown(header)} was taken as the header. If it is an observation, set header to no.")
    convention = Convention(
        options.decimal, mark_shown(cell for row in sample for cell in row), grid.separator == "semicolon"
    )
    if len(repeats):
        notes += left_out(body, repeats, "repeat")
        body = body.without(repeats)
    if not len(body.lines):
        raise InputError(t"The table has no rows besides headers and totals.")
    options = replace(options, header="yes" if headed else "no")
    columns = _columns(body, convention)
    found = find_summaries(body, shape, lambda index: columns[index].numbers)
    doubtful = settled(body, found.doubtful, "doubtful", options.doubtful)
    notes += left_out(body, totals := np.union1d(found.sure, doubtful), "summary") + footers
    notes += _kept(body, found.namesakes)
    if len(totals):
        body = body.without(totals)
        columns = _columns(body, convention)
    _check_alignment(body, header_width if headed else 0)
    return with_notes(_assemble(body, header, columns, convention, options), *notes)


def read_values(values: list[str], options: ReadOptions, separator: str) -> Reading:
    """A single line of values, as one column."""
    name, values = (values[0], values[1:]) if options.header == "yes" and values else ("", values)
    check_size(len(values), 1)
    places = np.arange(1, len(values) + 1)
    grid = Grid((from_strings(values),), places, np.ones_like(places), "value", separator)
    convention = Convention(options.decimal)
    return _assemble(
        grid, [name or "y"], _columns(grid, convention), convention, replace(options, header="yes" if name else "no")
    )


def with_notes(reading: Reading, *notes: Message) -> Reading:
    return replace(reading, table=replace(reading.table, notes=(*notes, *reading.table.notes)))


def _omits_row_names(grid: Grid, rows: Ints) -> bool:
    """R's write.table and printed data frames give their first column no header cell."""
    if len(rows) < 2 or not grid.separator:
        return False
    widths = grid.widths[rows[:SAMPLE]]
    if np.median(widths[1:]) != widths[0] + 1:
        return False
    top, *below = grid.rows(rows[:SAMPLE])
    names = [row[0] for row in below]
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    return (
        (grid.quoted or grid.separator == "space" or (counted and grid.separator == "tab"))
        and len(set(names)) == len(names)
        and any(row[widths[0]] for row in below)
        and not any(cell[:1].isdigit() for cell in top)
    )


def _check_alignment(body: Grid, header_width: int) -> None:
    """Refuse rows whose cells may have slid into the wrong columns."""
    width = header_width or int(np.bincount(body.widths).argmax())
    advice = t"Check the separator, and put quotes around cells that contain it."
    wrong = np.zeros(len(body.lines), np.bool_)
    for cells in body.columns[width:] if header_width or body.separator in ("comma", "space") else ():
        wrong |= filled(cells)
    if body.separator == "space" and not wrong.any():
        wrong, advice = (body.widths < width) & body.occupied(), t"Write NA in empty cells."
    if wrong.any():
        row = np.flatnonzero(wrong)[:1]
        where, cells, count = body.where(row[0]), shown(body.rows(row)[0]), int(body.widths[row[0]])
        table = Plural(width, t"a table of {width} column", t"a table of {width} columns")
        raise InputError(
            Plural(
                count,
                t"{where}, {cells}, has {count} cell in {table}. {advice}",
                t"{where}, {cells}, has {count} cells in {table}. {advice}",
            )
        )


def _columns(body: Grid, convention: Convention) -> list[Column]:
    return [column_of("", cells, body.lines, body.place, convention, body.place == "value") for cells in body.columns]


def _assemble(body: Grid, header: Row, every: list[Column], convention: Convention, options: ReadOptions) -> Reading:
    used = [index for index, cells in enumerate(body.columns) if header[index] or filled(cells).any()]
    check_size(len(body.lines), len(used))
    columns = _named([every[index] for index in used], [" ".join(header[index].split()) for index in used])
    notes: tuple[Message, ...] = ()
    if len(used) > 1 and not header[used[0]] and header[used[1]] and _numbers_rows(columns[0]):
        columns, notes = columns[1:], (t"The unnamed first column only numbers the rows, and was left out.",)
    marks = {mark for index in used[:30] for mark in parse(body.columns[index][:SAMPLE], convention).marks} or {"point"}
    decimal = options.decimal or (min(marks) if len(marks) == 1 else "")
    options = replace(options, separator=body.separator, decimal=decimal)
    return Reading(Table(columns, body.lines, body.place, notes), options)


def _numbers_rows(column: Column) -> bool:
    return column.numbers[0] in (0, 1) and bool((column.numbers[1:] == column.numbers[:-1] + 1).all())


def _named(columns: list[Column], header: Row) -> tuple[Column, ...]:
    """Columns that share a heading are all numbered, so that none is picked by it unasked."""
    headings = [given or ("y" if len(header) == 1 else f"column {place}") for place, given in enumerate(header, 1)]
    uses, seen, named = Counter(map(str.casefold, headings)), Counter[str](), []
    for column, heading in zip(columns, headings, strict=True):
        name = heading
        while uses[name.casefold()] > (name == heading):
            seen[heading.casefold()] += 1
            name = f"{heading} ({seen[heading.casefold()]})"
        named.append(replace(column, name=name, heading="" if name == heading else heading))
    return tuple(named)


def _first_aside(grid: Grid, top: Row, is_header: bool) -> int | None:
    """Where cells beside the table start: under no heading, and either statistics or beyond an empty column."""
    start = next(index for index, name in enumerate(top) if name)
    gap = next((index for index in range(start, len(top)) if not filled(grid.columns[index]).any()), len(top))
    named = max(index + 1 for index, name in enumerate(top if is_header else top[:gap]) if name)
    first = next((index for index in range(named, len(top)) if filled(grid.columns[index]).any()), None)
    if first is None or grid.separator == "space":
        return None
    labels = [
        cell.lower().rstrip(": ") in {*STATISTICS, *TOTALS} for cell in grid.columns[first][:SAMPLE].to_pylist() if cell
    ]
    return first if (is_header and first > named) or (labels and labels[0] and 2 * sum(labels) > len(labels)) else None


def _without_aside(grid: Grid, first: int, options: ReadOptions) -> Reading:
    kept = replace(grid, columns=grid.columns[:first], widths=np.minimum(grid.widths, first))
    return with_notes(read_grid(kept, options), t"Cells beside the table, under no heading, were left out.")


def _kept(grid: Grid, rows: Ints) -> list[Message]:
    if not len(rows):
        return []
    where, cells, more = grid.where(rows[0]), shown(grid.rows(rows[:1])[0]), len(rows) - 1
    if not more:
        return [t"{where}, {cells}, was kept as an observation. Remove it if it is a summary."]
    return [t"{where}, {cells}, and {more:,} more like it were kept as observations. Remove any that are summaries."]


def settled(grid: Grid, rows: Ints, option: Literal["doubtful", "hidden"], answer: str) -> Ints:
    """Which of these rows to leave out: all or none, as the user says."""
    if answer or not len(rows):
        return rows if answer == "drop" else rows[:0]
    where, cells, more = grid.where(rows[0]), shown(grid.rows(rows[:1])[0]), len(rows) - 1
    if option == "hidden":
        doubt = t"{where}, {cells}, is hidden or filtered out in the workbook."
        several = Plural(more, t"{doubt} So is {more:,} more.", t"{doubt} So are {more:,} more.")
    else:
        doubt = t"{where}, {cells}, may be a total or another summary."
        several = t"{doubt} So may {more:,} more."
    if more:
        doubt, drop, keep = several, t"Leave them out", t"Keep them as data"
    else:
        drop, keep = t"Leave it out", t"Keep it as data"
    raise AmbiguousInputError(t"{doubt} Set {option} to drop or keep.", option, {"drop": drop, "keep": keep})


def left_out(grid: Grid, rows: Ints, reason: Reason) -> list[Message]:
    if len(rows) <= 3:
        cells = map(shown, grid.rows(rows))
        return [_one_left_out(grid.where(row), text)[reason] for row, text in zip(rows.tolist(), cells, strict=True)]
    numbers = listed(map(str, grid.lines[rows].tolist()), "and")
    return [_several_left_out(t"Rows {numbers}" if grid.place == "row" else t"Lines {numbers}")[reason]]


def _one_left_out(where: Message, cells: str) -> dict[Reason, Message]:
    return {
        "title": t"{where}, {cells}, was left out as a title.",
        "subheading": t"{where}, {cells}, was left out as more of the header.",
        "repeat": t"{where}, {cells}, was left out as a repeated header.",
        "summary": t"{where}, {cells}, was left out as a summary.",
        "footer": t"{where}, {cells}, was left out as a total or a footer.",
        "hidden": t"{where}, {cells}, was left out as a hidden row.",
    }


def _several_left_out(where: Message) -> dict[Reason, Message]:
    return {
        "title": t"{where} were left out, each as a title.",
        "subheading": t"{where} were left out, each as more of the header.",
        "repeat": t"{where} were left out, each as a repeated header.",
        "summary": t"{where} were left out, each as a summary.",
        "footer": t"{where} were left out, each as a total or a footer.",
        "hidden": t"{where} were left out, each as a hidden row.",
    }
