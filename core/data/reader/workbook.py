"""Workbooks: their limits, and the choice of sheet."""

import io
import json
import re
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ... import limits
from ...errors import AmbiguousInputError, InputError, listed, quoted, unknown
from .decoding import tidy
from .dialect import usual_width
from .grid import Delimited, Grid, check_size, split
from .layout import left_out, read_grid, settled, with_notes
from .numerals import SAMPLE, is_number
from .options import Reading, ReadOptions

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# With the server itself and the upload, this stays within Community Cloud's 690 MB.
MEMORY_BYTES = 380 * 2**20
_ONE_AT_A_TIME = threading.Lock()
_DAMAGED = t"The file is damaged, protected by a password, or not a workbook. Save it again as xlsx or CSV."
_TOO_LARGE = t"The workbook is damaged or too large to open. Delete far-off cells, or save the sheet as CSV."


def read_workbook(content: bytes, options: ReadOptions) -> Reading:
    if content.startswith(ZIP):
        _check_unpacked_size(content)
    exported = _export(content, options)
    match exported.get("problem"):
        case "too wide":
            check_size(0, exported["columns"])
        case "too large":
            raise InputError(_TOO_LARGE)
    names = tuple(exported["names"])
    if options.sheet and not exported["texts"]:
        raise unknown(t"There is no sheet {quoted(options.sheet)}.", options.sheet, names)
    grids = {name: _grid(text) for name, text in exported["texts"].items() if text.strip('\n", ')}
    if not grids:
        raise InputError(
            t"The sheet is empty: it has no rows." if options.sheet else t"The workbook is empty: it has no rows."
        )
    tables = [name for name, grid in grids.items() if _holds_table(grid)] or list(grids)
    if len(tables) > 1:
        raise AmbiguousInputError(
            t"The workbook has data on several sheets. Set sheet to {listed(map(quoted, tables))}.",
            "sheet",
            {name: name for name in tables},
        )
    grid = grids.pop(tables[0])
    hidden = np.flatnonzero(np.isin(grid.lines, exported["hidden"][tables[0]]) & grid.occupied())
    dropped = settled(grid, hidden, "hidden", options.hidden)
    notes = left_out(grid, dropped, "hidden")
    reading = read_grid(grid.without(dropped), replace(options, sheet=tables[0], encoding=""))
    notes += [t"Sheet {quoted(name)} holds no table and was left out." for name in grids]
    return replace(with_notes(reading, *notes), sheets=names)


def _check_unpacked_size(content: bytes) -> None:
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise InputError(_DAMAGED) from None
    if size > limits.UNPACKED_BYTES:
        megabytes = limits.UNPACKED_BYTES >> 20
        raise InputError(t"The workbook unpacks to more than {megabytes} MB. Save the sheet as CSV.")


def _export(content: bytes, options: ReadOptions) -> Any:
    request = {
        "wanted": options.sheet[:200],
        "decimal": options.decimal,
        "columns": limits.COLUMNS,
        "cells": limits.SHEET_CELLS,
        "length": limits.FILE_BYTES,
        "memory": MEMORY_BYTES,
    }
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_export.py")), json.dumps(request)]
    try:
        with _ONE_AT_A_TIME:
            done = subprocess.run(command, input=content, capture_output=True, timeout=limits.PAGE_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(_TOO_LARGE) from None
    if done.returncode:
        # A process that the library aborts cannot report, so its last words are all there is to go by.
        raise InputError(_TOO_LARGE if re.search(rb"(?i)memory|limit exceeded", done.stderr) else _DAMAGED)
    return json.loads(done.stdout)


def _grid(text: str) -> Grid:
    text = tidy(text)
    return replace(split(Delimited(text, "comma", usual_width(text, "comma"))), place="row", separator="")


def _holds_table(grid: Grid) -> bool:
    """False for a sheet with only a title or some sentences."""
    rows = grid.rows(np.flatnonzero(grid.occupied())[:SAMPLE])
    cells = [cell for row in rows for cell in row if cell]
    several_columns = sum(sum(map(bool, row)) > 1 for row in rows) > 1
    short_labels = sum(" " not in cell for cell in cells) > 2
    return several_columns or short_labels or len(set(cells)) < len(cells) or any(map(is_number, cells))
