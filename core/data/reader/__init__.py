"""One reader for uploaded files, pasted cells and typed values."""

import math
import re
from dataclasses import replace

from ... import limits
from ...errors import InputError, quoted
from .columns import text_column
from .decoding import decode, tidy
from .dialect import delimited
from .grid import split
from .header import is_only_names, no_rows_under
from .layout import read_grid, read_values, with_notes
from .options import CHOICES, Reading, ReadOptions
from .series import TALLY, split_line, split_runs, wrapped_values
from .workbook import OLE, ZIP, read_workbook

__all__ = ["CHOICES", "ReadOptions", "Reading", "read_file", "read_number", "read_typed", "text_column"]

_AUTOMATIC = ReadOptions()
_LINE_BREAK = re.compile(r"\S[^\S\n]*+\n\s*+\S")


def read_file(content: bytes, options: ReadOptions = _AUTOMATIC) -> Reading:
    """Read delimited text or a workbook, told apart by content."""
    _check_length(len(content))
    if content.startswith((ZIP, OLE)):
        return read_workbook(content, options)
    text, encoding = decode(content, options.encoding)
    text, options = tidy(text), replace(options, encoding=encoding, sheet="")
    if text.isspace() or not text or _LINE_BREAK.search(text):
        # Each form of a large file is let go before the next is made.
        ready = delimited(text, options)
        del text
        grid = split(ready)
        del ready
        return read_grid(grid, options)
    text = text.strip()
    runs = split_runs(text)
    values, separator = (runs, "") if runs else split_line(text, options)
    del text
    nameless = runs or TALLY.fullmatch(values[0] if values else "") or options.header == "no"
    if not nameless and (is_only_names(values) or (options.header and len(values) < 2)):
        raise no_rows_under(values)
    return read_values(values, options, separator)


def read_typed(text: str, options: ReadOptions = _AUTOMATIC) -> Reading:
    """Read values that were typed, or cells that were pasted."""
    _check_length(len(text))
    text, options = tidy(text), replace(options, encoding="", sheet="")
    if not text.strip():
        return read_values([], options, "")
    if options.header != "yes" and options.separator != "none" and (runs := split_runs(text)):
        return read_values(runs, options, "")
    if "\n" not in text.strip():
        values, separator = split_line(text, options)
        return read_values(values, options, separator)
    if wrapped := wrapped_values(text, options):
        note = t"The lines differ in length, so they were read as one list of values."
        return with_notes(read_values(wrapped, options, ""), note)
    return read_grid(split(delimited(text, options)), options)


def read_number(text: str) -> float:
    """One number as a person types it: 1.7, 1,7, 70% or 1/3."""
    if re.fullmatch(r"-?[0-9]{1,15}(?:\.[0-9]+)?", text):
        return float(text)
    column = read_values([tidy(text).strip().replace(" / ", "/")], _AUTOMATIC, "").table.columns if text.strip() else ()
    if not column:
        raise InputError(t"Type a number first.")
    if column[0].doubt:
        raise InputError(t"{quoted(text)} can be read in two ways. Leave out any mark between the thousands.")
    if not math.isfinite(number := float(column[0].numbers[0])):
        raise InputError(t"{quoted(text)} is not one number. Type one such as 3, 1.7 or 1/3.")
    return number


def _check_length(length: int) -> None:
    if length > limits.FILE_BYTES:
        megabytes = limits.FILE_BYTES >> 20
        raise InputError(t"The data are larger than {megabytes} MB. Use a part, or a summary.")
