"""Which separator a text uses, judged on its first lines together with the decimal mark."""

import csv
import io
import itertools
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...errors import AmbiguousInputError, quoted
from ...text.messages import Message
from ..table import location
from .grid import Delimited
from .numerals import SAMPLE, is_number, marks_fitting
from .options import SEPARATORS, ReadOptions
from .words import NEARLY_A_NUMBER, REMARK, UNIT, is_missing, one_family

# Below the longest cell that the csv module accepts.
SAMPLE_LENGTH = 100_000
_DECLARATION = re.compile(r'"?sep=([,;\t| ])"?[,;\t]*(?=\n)', re.IGNORECASE)
_UNIT = re.compile(rf".*, (?:in )?(?:{UNIT})|.*\([^)]*,.*\)")
# Signs that a cell was cut at the wrong separator.
_LEFTOVERS = {
    "tab": r'"[,;]"',
    "semicolon": r'\t|","',
    "pipe": r'\t|"[,;]"',
    "comma": r'\S\t+\S|\d[;|]|[;|]-?\d|"[; ]"|^-?\d+ +-?\d+$',
    "space": r"[,;|]$|\d;|[^\d\s],",
}


@dataclass(frozen=True)
class _Row:
    line: int
    text: str
    cells: list[str]

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))


def delimited(text: str, options: ReadOptions) -> Delimited:
    separator = options.separator
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
        separator = separator or next(name for name, mark in SEPARATORS.items() if mark == declared[1])
    if "，" in text and not any(mark in text for mark in ",;\t"):
        widened = text.replace("，", ",")
        if (separator or _choose(widened, options)) == "comma":
            text = widened
    separator = separator or _choose(text, options)
    if separator == "space":
        text = _single_spaced(text)
    return Delimited(text, separator, usual_width(text, separator))


def usual_width(text: str, separator: str) -> int:
    return _commonest_width(_sample(text, separator))


def _blank_length(text: str) -> int:
    return len(text) - len(text.lstrip("\n"))


def _sample(text: str, separator: str) -> list[_Row]:
    skipped = _blank_length(text)
    body = text[skipped : skipped + SAMPLE_LENGTH + 1]
    lines = io.StringIO(body[:SAMPLE_LENGTH]).readlines()
    if len(body) > SAMPLE_LENGTH and len(lines) > 1:
        lines.pop()
    reader = csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)
    rows = (
        _Row(reader.line_num + skipped, lines[reader.line_num - 1].strip(), [cell.strip() for cell in cells])
        for cells in reader
        if "".join(cells).strip()
    )
    return list(itertools.islice(rows, SAMPLE))


def _commonest_width(rows: list[_Row]) -> int:
    # Counted from the end, so that data win a tie with titles.
    widths = Counter(len(row.cells) for row in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 1


def _choose(text: str, options: ReadOptions) -> str:
    start = text[: _blank_length(text) + 2 * SAMPLE_LENGTH]
    samples = {
        name: [
            row
            for row in _sample(_single_spaced(start) if name == "space" else start, name)
            if not REMARK.match(row.text)
        ]
        for name in _LEFTOVERS
        if SEPARATORS[name] in start
    }
    support = {name: _support(name, rows, start) for name, rows in samples.items()}
    for name in sorted(support, key=lambda name: -support[name]):
        if support[name] and not _inside_numbers(name, samples[name], options):
            return name
        if support[name]:
            break
    return "none"


def _support(separator: str, rows: list[_Row], text: str) -> int:
    """How many rows the separator cuts cleanly into the same number of cells."""
    wide = [row for row in rows if len(row.cells) > 1]
    width = _commonest_width(wide)
    clean = [
        row
        for row in wide
        if len(row.cells) == width
        and not any(re.search(_LEFTOVERS[separator], cell) and not is_number(cell) for cell in row.cells)
    ]
    numeric = [row for row in clean if row.has_number]
    if not clean:
        return 0
    if separator == "space":
        return len(clean) if _spaces_divide(rows, clean, text) else 0
    if separator == "comma" and not numeric and len(rows[0].cells) == 1 and all(", " in r.text for r in wide):
        # Answers such as "Yes, always" under a one-cell header.
        return 0
    if len(rows) == 2 and numeric == rows[1:] and width > 2:
        # A name above a single line of values.
        return 1
    lone_numbers = sum(row.has_number for row in rows if len(row.cells) == 1)
    headed = bool(numeric) and not wide[0].has_number and len(wide[0].cells) == width
    if headed and lone_numbers:
        headed = wide[0].line < next(row.line for row in rows if row.has_number) and not any(
            len(row.cells) == 1 and not row.has_number and wide[0].line < row.line < numeric[0].line for row in rows
        )
    return len(clean) if headed or 2 * len(wide) > len(rows) or len(numeric) > max(lone_numbers, 1) else 0


def _spaces_divide(rows: list[_Row], clean: list[_Row], text: str) -> bool:
    """Spaces also occur inside labels, so they must be shown to lie between columns."""
    numeric = [row for row in clean if row.has_number]
    lone_numbers = sum(row.has_number for row in rows if len(row.cells) == 1)
    if len(clean) <= lone_numbers or (2 * len(clean) < len(rows) and len(numeric) < 2):
        return False
    if 2 * len(re.findall(r'" +\S|\S +"|\S  +\S', text[:SAMPLE_LENGTH])) > len(clean):
        return True
    columns = list(zip(*(row.cells for row in clean[1:] or clean), strict=True))
    counting = [2 * sum(map(is_number, column)) > len(column) for column in columns]
    if not any(counting):
        families = (one_family({cell.lower() for cell in column}) for column in columns)
        return len(clean) == len(rows) and len(clean) > 2 and any(families)
    if sum(counting) > 1 or not clean[0].has_number:
        return True
    # "Group 1" and "1.5 cm" are single cells.
    return len(rows[0].cells) > 1 and all(len(set(column)) > 1 for column in columns)


def _inside_numbers(separator: str, rows: list[_Row], options: ReadOptions) -> bool:
    """Whether the commas or spaces belong to the numbers of a single column. Asks if nothing tells."""
    first = next((index for index, row in enumerate(rows) if row.has_number), None)
    if separator not in ("comma", "space") or first is None:
        return False
    data = [row for row in rows[first:] if row.has_number and not re.search(r"[^\W\d]{2}", row.text)]
    cut = [row for row in data if len(row.cells) > 1]
    marks = {options.decimal} if options.decimal else {"point", "comma"}
    if 2 * len(data) <= sum(not is_missing(row.text) for row in rows[first:]) or not cut:
        return False
    if not all(marks.intersection(marks_fitting(row.text)) for row in cut):
        return False
    above = [row for row in rows if row.line < data[0].line and not is_missing(row.text)]
    header = above[-1] if above and options.header != "no" else None
    if header and not NEARLY_A_NUMBER.fullmatch(header.text[:80]):
        if len(header.cells) == 1:
            return True
        if separator == "space" and len(header.cells) != len(cut[0].cells):
            return True
        like_title = ", " in header.text and header.line + 1 < data[0].line
        if separator == "comma" and not like_title and not _UNIT.fullmatch(header.text[-80:]):
            return False
    padded = any(re.match(r"0\d|\d+[.,]", cell) for row in cut for cell in row.cells[1:])
    if (len(cut) < len(data) and separator == "comma") or padded or (separator, options.decimal) == ("comma", "comma"):
        return True
    raise one_or_several(location("line", cut[0].line), cut[0].text, separator)


def one_or_several(where: Message, text: str, separator: str, otherwise: str = "none") -> AmbiguousInputError:
    """The text is cut at a comma or a space by `separator`, and stays one number under `otherwise`."""
    several = t"Each comma separates two values" if separator == "comma" else t"Each space separates two values"
    return AmbiguousInputError(
        t"{where}: {quoted(text)} could be one number or several. "
        t"Set separator to {otherwise} for one, or to {separator} for several.",
        "separator",
        {otherwise: t"{text[:30]} is one number", separator: several},
    )


def _single_spaced(text: str) -> str:
    """Aligned text with one space between cells, and quotes around cells that hold a space."""
    text = text.replace("\t", "  ")
    lines = [line.strip() for line in text[:SAMPLE_LENGTH].split("\n", SAMPLE)[:SAMPLE] if line.strip()]
    gaps = Counter(len(re.findall("  +", line)) for line in lines)
    if '"' not in text and len(gaps.keys() - {0}) == 1 and 2 * gaps[0] < len(lines):
        # Wide gaps alone give a table, so a single space beside a letter lies within a cell.
        phrase = r"(?<!\S)(?<!\S )(?=\S*[^\W\d]|\S+ [^\W\d])\S+(?: \S+)+"
        if any("  " in line and re.search(phrase, line) for line in lines):
            text = re.sub(r"(?m)^(?=.*\S  ).*", lambda line: re.sub(phrase, r'"\g<0>"', line[0]), text)
    characters = np.frombuffer(f"\n{text}\n".encode(errors="replace"), np.uint8)
    space = characters == ord(" ")
    if (spare := space & np.roll(space | (characters == ord("\n")), -1)).any():
        characters = characters[~spare]
    if (indent := (characters == ord(" ")) & np.roll(characters == ord("\n"), 1)).any():
        characters = characters[~indent]
    return str(characters[1:-1].data, "utf-8")
