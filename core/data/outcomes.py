"""Labels as outcomes: which spellings are one label, and which category each cell belongs to."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..errors import AmbiguousInputError, quoted
from .reader.words import PAIRS, one_family
from .table import Column

COIN = ("T", "H")
# Case may be all that tells such labels apart, as with the genotypes AA, Aa and AaBb.
_SHORT = re.compile(r"[^\W\d](?:/?[^\W\d])?|([^\W\d])\1(?:([^\W\d])\2)+")


def key(label: str, cased: bool = False) -> str:
    """What spellings of one label share."""
    plain = " ".join(unicodedata.normalize("NFKC", label if cased else label.casefold()).split())
    if plain in ("–", "—", "−"):
        return "-"
    try:
        return f"{float(plain) + 0.0:.15g}" if plain[-1:].isdigit() else plain
    except ValueError:
        return plain


def distinct(column: Column, used: Ints, case: str) -> tuple[Ints, dict[str, str]]:
    """Each used row's index among the labels, and each label's key with its first spelling."""
    codes, cells = column.texts()
    codes = codes[used]
    first_row = np.full(len(cells), -1)
    first_row[codes[::-1]] = used[::-1]
    spelt: dict[str, str] = {}
    position: dict[str, int] = {}
    index = np.zeros(len(cells), np.intp)
    for code in sorted(np.flatnonzero(first_row >= 0).tolist(), key=first_row.__getitem__):
        number, cell = column.numbers[first_row[code]], cells[code]
        name = key(cell, case == "match") if np.isnan(number) else f"{number + 0.0:.15g}"
        if spelt.setdefault(name, cell) != cell and not case and _SHORT.fullmatch(name) and not one_family({name}):
            first, second = quoted(spelt[name]), quoted(cell)
            raise AmbiguousInputError(
                t"{first} and {second} differ only in letter case. Say whether that matters.",
                "case",
                {"match": t"They are different labels", "ignore": t"They are the same label"},
            )
        index[code] = position.setdefault(name, len(position))
    return index[codes], spelt


def in_order(spelt: dict[str, str]) -> list[str]:
    """The keys, sorted as numbers if they all are."""
    try:
        return sorted(spelt, key=float)
    except ValueError:
        return sorted(spelt, key=lambda name: (name.casefold(), name))


def sorted_labels(column: Column, used: Ints, case: str) -> list[str]:
    spelt = distinct(column, used, case)[1]
    return [spelt[name] for name in in_order(spelt)]


def categories(column: Column, used: Ints, labels: Sequence[str], case: str) -> Floats:
    """Each used row's index among the labels, NaN if it has another."""
    cased = case == "match" or len(set(map(key, labels))) < len(labels)
    index, spelt = distinct(column, used, "match" if cased else "ignore")
    position = {key(label, cased): place for place, label in enumerate(labels)}
    found = [position.get(name, position.get(key(spelling, cased), np.nan)) for name, spelling in spelt.items()]
    return np.asarray(np.array(found, float)[index])


def outcome_index(written: str, labels: Sequence[str]) -> int | None:
    """The label that a word stands for: itself in any case, or another word for the same side of a known pair."""
    same = [{key(written), *side} for pair in PAIRS for side, other in (pair, pair[::-1])
            if key(written) in side and set(map(key, labels)) <= side | other]  # fmt: skip
    for found in (
        [index for index, label in enumerate(labels) if key(label, True) == key(written, True)],
        [index for index, label in enumerate(labels) if key(label) in {key(written)}.union(*same)],
    ):
        if len(found) == 1:
            return found[0]
    return None
