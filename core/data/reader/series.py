"""Values written one after another on a line, rather than down a column."""

import csv
import re

from ... import limits
from ...errors import AmbiguousInputError, InputError, quoted
from .dialect import SAMPLE_LENGTH, one_or_several
from .grid import check_size
from .numerals import SAMPLE, is_number, marks_fitting
from .options import SEPARATORS, ReadOptions
from .words import one_family

_WIDE_MARKS = str.maketrans("，、；\u3000", ",,; ")
# The symbols, and what shows that they run together. "NY" and "SF" are places, and "--" is a gap.
_RUNS = {"HT": r"\w\w", "WL": r"\w\w", "TF": r"\w\w", "YN": r"\w{3}", "SF": r"\w{3}", "−+-": r"[-−]\+|\+[-−]"}
_BRACKETED = re.compile(r"(?:c?\(|\[)([^][()]*)[])]")


def split_runs(text: str) -> list[str] | None:
    """Each letter of text such as "HHT HTT"."""
    for symbols, run in _RUNS.items():
        if re.fullmatch(rf"[\s,;{symbols}]+", text, re.IGNORECASE) and re.search(run, text):
            check_size(sum(map(text.upper().count, symbols)), 1)
            return re.findall(r"[^\s,;]", text)
    return None


def split_line(line: str, options: ReadOptions) -> tuple[list[str], str]:
    """The values, and the separator between them."""
    line = line.translate(_WIDE_MARKS).strip()
    if bracketed := _BRACKETED.fullmatch(line):
        line = bracketed[1].strip()
    check_size(max(*map(line.count, ",;\t|"), len(line.split(maxsplit=limits.ROWS + 1))) - 1, 1)
    separator = options.separator or _choose(line, options.decimal)
    if options.separator:
        return _cut(line, separator), separator
    # A comma before a space ends a value; one between digits may be part of it.
    spaced_commas = separator == "comma" and _commas_in_numbers(line, options.decimal)
    values = _between_spaces(line) if spaced_commas else _cut(line, separator)
    if any(" " in value or "," in value for value in values) and '"' not in line:
        values = [part for value in values for part in _loosen(value)]
    return values, "" if spaced_commas else separator


def wrapped_values(text: str, options: ReadOptions) -> list[str] | None:
    """The values of a list that runs over lines of unequal length, which cannot be a table's rows."""
    if options.separator or options.header == "yes" or "\t" in text or len(text) > SAMPLE_LENGTH:
        return None
    lines = [line for line in text.split("\n") if line.strip()]
    if all(is_number(line.strip()) for line in lines):
        return None
    rows = [re.split(r"[,;]? +|;|,$", line.strip()) for line in lines]
    rows = [[part for cell in row if cell for part in _loosen(cell)] for row in rows]
    values = [value for row in rows for value in row]
    alike = all(map(is_number, values)) or one_family({value.lower() for value in values})
    if not alike or len(set(map(len, rows))) == 1 or re.search(r"[,;] *[,;]|\d,\d|;", text):
        return None
    return values


def _choose(line: str, decimal: str) -> str:
    for separator in ("tab", "semicolon", "pipe"):
        if SEPARATORS[separator] in line:
            return separator
    if "," not in line:
        return "space" if " " in line else "none"
    words = line.rstrip(",").split(maxsplit=SAMPLE)[:SAMPLE]
    if len(words) > 1:
        inner = [word for word in words if "," in word]
        return "space" if all(_fits(word, decimal) for word in inner) else "comma"
    if not _fits(line, decimal):
        return "comma"
    if decimal == "comma" or re.search(r",0\d", line):
        return "none"
    if re.fullmatch(r"\d{3}(?:,\d{3}){2,}", line):
        return "comma"
    raise one_or_several("Line 1", line, "comma")


def _between_spaces(line: str) -> list[str]:
    pieces = [piece.strip() for piece in line.rstrip(",").split(", ")]
    return [value for piece in pieces for value in ([piece] if is_number(piece) else piece.split() or [""])]


def _commas_in_numbers(line: str, decimal: str) -> bool:
    values = _between_spaces(line)
    inner = [value for value in values if "," in value]
    if len(values) == 1 or not inner or not all(_fits(value, decimal) for value in inner):
        return False
    if decimal or len(inner) == len(values) or all("point" in marks_fitting(value) for value in inner):
        return True
    raise AmbiguousInputError(
        f"Value {values.index(inner[0]) + 1}: {quoted(inner[0])} could be one number or two. "
        "Set decimal to comma for one, or to point for two.",
        "decimal",
        {"comma": f"{inner[0]} is one number", "point": "Each comma separates two values"},
    )


def _fits(text: str, decimal: str) -> bool:
    marks = marks_fitting(text)
    return decimal in marks if decimal else bool(marks)


def _cut(line: str, separator: str) -> list[str]:
    mark = SEPARATORS[separator]
    try:
        quote = "'" if line.startswith("'") and line.endswith("'") else '"'
        cells = next(csv.reader([line.rstrip(mark)], delimiter=mark, quotechar=quote, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"The line {quoted(line)} cannot be cut into values. Check the separator.") from None
    return [cell.strip() for cell in cells]


def _loosen(value: str) -> list[str]:
    """Split a value that is really several, as in "1 0, 1 1", but not "about 2" or "New York"."""
    if (" " not in value and "," not in value) or is_number(value):
        return [value]
    parts = [word.rstrip(",") for word in value.split()]
    if not all(map(is_number, parts)):
        parts = value.replace(",", " ").split()
    return parts if all(map(is_number, parts)) or one_family({part.lower() for part in parts}) else [value]
