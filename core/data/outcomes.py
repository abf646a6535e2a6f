"""Labels as outcomes: which one is a success, and which category each cell belongs to."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..errors import AmbiguousInputError, InputError, listed, quoted, unknown
from .table import Column

COIN = ("T", "H")
# Failure's spellings, then success's. A lone T is tails, so the coin comes first.
_PAIRS = [
    tuple(set(words.split()) for words in pair)
    for pair in (
        ("t tail tails", "h head heads"),
        ("l loss lose lost land", "w win won water"),
        ("0 n no f false fail failure", "1 y yes t true s success"),
        ("-", "+"),
    )
]


def key(label: str) -> str:
    """What spellings of one label share."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    if plain in ("–", "—", "−"):
        return "-"
    try:
        return f"{float(plain) + 0.0:.15g}" if plain[-1:].isdigit() else plain
    except ValueError:
        return plain


def distinct(column: Column, used: Ints) -> tuple[Ints, dict[str, str]]:
    """Each used row's index among the labels, and each label's key with its first spelling."""
    codes, cells = column.texts()
    codes = codes[used]
    first_row = np.full(len(cells), -1)
    first_row[codes[::-1]] = used[::-1]
    spelt: dict[str, str] = {}
    position: dict[str, int] = {}
    index = np.zeros(len(cells), np.intp)
    for code in sorted(np.flatnonzero(first_row >= 0).tolist(), key=first_row.__getitem__):
        number = column.numbers[first_row[code]]
        name = key(cells[code]) if np.isnan(number) else f"{number + 0.0:.15g}"
        spelt.setdefault(name, cells[code])
        index[code] = position.setdefault(name, len(position))
    return index[codes], spelt


def _sides(keys: Sequence[str], seen: Ints, spelt: dict[str, str], success: str) -> tuple[set[str], set[str]]:
    chosen = key(success)
    share = dict(zip(keys, seen / max(seen.sum(), 1), strict=True))
    failures, successes = max(_PAIRS, key=lambda pair: sum(share.get(word, 0) for word in pair[0] | pair[1]))
    known = failures | successes
    strangers = [name for name in keys if name not in known]
    both_sides_seen = not failures.isdisjoint(keys) and not successes.isdisjoint(keys)
    if (not strangers or (both_sides_seen and sum(share[name] for name in strangers) <= 0.5)) and (
        not success or chosen in known
    ):
        return (successes, failures) if chosen in failures else (failures, successes)
    commonest = sorted(keys, key=lambda name: -share[name])
    if not success:
        shown = [spelt[name] for name in commonest[:20]]
        raise AmbiguousInputError(
            f"The data hold {listed(map(quoted, shown), 'and', 5)}. Say which of them counts as a success.",
            "success",
            {label: label for label in shown},
        )
    if chosen not in keys and (len(keys) > 1 or difflib.get_close_matches(chosen, keys, cutoff=0.8)):
        raise unknown("success label", success, [spelt[name] for name in commonest[:20]])
    return set([name for name in commonest if name != chosen][:1]), {chosen}


def _refuse_runs(column: Column, used: Ints, success: str) -> None:
    """Digits that run together are one number to the reader, and "0001" would pass for a single success."""
    codes, cells = column.texts()
    seen = np.bincount(codes[used], minlength=len(cells))
    present = np.flatnonzero(seen).tolist()
    if not all(re.fullmatch("[01]+", cells[code]) for code in present):
        return
    runs = {cells[code]: seen[code] for code in present if len(cells[code]) > 1}
    # A stray "10" among single digits is only an unusable row.
    if success not in runs and (2 * sum(runs.values()) >= max(len(used), 1) or any(run[0] == "0" for run in runs)):
        run = next(iter(runs))
        spaced = quoted(" ".join(run[:40]), 20)
        raise InputError(f"{quoted(run, 20)} is not one outcome. If it is several, put spaces between them: {spaced}.")


def yes_or_no(column: Column, used: Ints, success: str) -> tuple[Floats, tuple[str, str]]:
    """1 for success, 0 for failure and NaN for any third label; and what to call the two."""
    index, spelt = distinct(column, used)
    if not spelt and not success:
        return np.empty(0), COIN
    _refuse_runs(column, used, success)
    keys = list(spelt)
    failures, successes = _sides(keys, np.bincount(index, minlength=len(keys)), spelt, success)
    values = np.array([1 if name in successes else 0 if name in failures else np.nan for name in keys], float)

    def called(side: set[str], other: set[str], otherwise: str) -> str:
        seen = next((spelt[name] for name in keys if name in side), None)
        return seen or next(
            (b for name in keys if name in other and (b := _OPPOSITES.get(name)) and key(b) in side),
            otherwise,
        )

    return values[index], (
        called(failures, successes, "other"),
        called(successes, failures, success or "success"),
    )


_SPELT_PAIRS = ("T H", "tails heads", "L W", "0 1", "no yes", "N Y", "false true", "failure success", "- +")
_OPPOSITES = {key(a): b for pair in _SPELT_PAIRS for a, b in (pair.split(), pair.split()[::-1])}


def sorted_labels(column: Column, used: Ints) -> list[str]:
    spelt = distinct(column, used)[1]
    if not np.isnan(column.numbers[used]).any():
        return [spelt[name] for name in sorted(spelt, key=float)]
    return [spelt[name] for name in sorted(spelt)]


def categories(column: Column, used: Ints, labels: Sequence[str]) -> Floats:
    """Each used row's index among the labels, NaN if it has another."""
    index, spelt = distinct(column, used)
    position = {key(label): place for place, label in enumerate(labels)}
    found = [position.get(name, position.get(key(spelling), np.nan)) for name, spelling in spelt.items()]
    return np.array(found, float)[index]
