"""Yes-or-no data: which label is the success and which the failure. How often each occurs has no say."""

import difflib
import re
from collections.abc import Set

import numpy as np

from ..arrays import Floats, Ints
from ..errors import AmbiguousInputError, InputError, listed, quoted, unknown
from .outcomes import COIN, distinct, in_order, key
from .reader.words import NON_ANSWERS, PAIRS
from .table import Column

UNSEEN_FAILURE = "other"
_MOST_OFFERED = 20
_SPELT_PAIRS = (
    *("T H", "tails heads", "L W", "0 1", "no yes", "N Y", "false true", "failure success", "fail pass", "- +"),
    *("裏 表", "反 正", "뒤 앞", "cruz cara", "いいえ はい", "否 是", "아니요 예"),
)
_OPPOSITES = {key(a): b for pair in _SPELT_PAIRS for a, b in (pair.split(), pair.split()[::-1])}

type Sides = tuple[Set[str], Set[str]]


def _known_pair(seen: Set[str], failure: str, success: str) -> Sides | None:
    """The one known pair that has both sides among the labels, or else holds them all."""
    either_way = [order for pair in PAIRS for order in (pair, pair[::-1])[: 1 + bool(failure or success)]]
    pairs = [(no, yes) for no, yes in either_way if failure in {"", *no} and success in {"", *yes}]
    if covering := [(no, yes) for no, yes in pairs if seen <= no | yes]:
        return covering[0]
    both = {(seen & no, seen & yes) for no, yes in pairs if (seen | {failure}) & no and (seen | {success}) & yes}
    widest = max(both, key=lambda pair: len(pair[0] | pair[1]), default=None)
    return widest if widest and all(no <= widest[0] and yes <= widest[1] for no, yes in both) else None


def _sides(spelt: dict[str, str], named: dict[str, str], cased: bool) -> Sides:
    """`named` holds what the user gave for the failure and the success, if anything."""
    seen, keys = frozenset(spelt), {side: key(label, cased) for side, label in named.items()}
    if keys["failure"] and keys["failure"] == keys["success"]:
        label = named["success"]
        raise InputError(t"{quoted(label)} cannot be both the success and the failure.")
    if pair := _known_pair(seen, keys["failure"], keys["success"]):
        return pair
    others = [name for name in in_order(spelt) if name not in keys.values()]
    for side, name in keys.items():
        lost = len(others) > 1 or (others and all(keys.values())) or difflib.get_close_matches(name, others, cutoff=0.8)
        if name and name not in seen and lost:
            label = named[side]
            missing = {
                "success": t"There is no success label {quoted(label)}.",
                "failure": t"There is no failure label {quoted(label)}.",
            }
            raise unknown(missing[side], label, [spelt[known] for known in in_order(spelt)[:_MOST_OFFERED]])
    if side := next((side for side in ("success", "failure") if not keys[side]), ""):
        if not any(keys.values()) or len(others) > 1 or NON_ANSWERS.intersection(map(key, others)):
            offered = [spelt[name] for name in others[:_MOST_OFFERED]]
            opposite = _OPPOSITES.get(keys["success"] or keys["failure"])
            labels = listed(map(quoted, spelt.values()), "and", 5)
            question = {
                "success": t"The data hold {labels}. Say which counts as a success.",
                "failure": t"The data hold {labels}. Say which counts as a failure. "
                t"Rows with any other label can then be skipped.",
            }
            raise AmbiguousInputError(question[side], side, {label: label for label in (opposite, *offered) if label})
        keys[side] = next(iter(others), "")
    return {keys["failure"]}, {keys["success"]}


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
        raise InputError(t"{quoted(run, 20)} is not one outcome. If it is several, put spaces between them: {spaced}.")


def yes_or_no(column: Column, used: Ints, success: str, failure: str, case: str) -> tuple[Floats, tuple[str, str]]:
    """1 for success, 0 for failure and NaN for any third label; and what to call the two."""
    index, spelt = distinct(column, used, case)
    if not spelt and not success and not failure:
        return np.empty(0), COIN
    _refuse_runs(column, used, success)
    # Known pairs are the same in any case, unless the data hold one of their words in two.
    cased = case == "match" and len(set(map(key, spelt))) < len(spelt)
    spelt = {key(name, cased): label for name, label in spelt.items()}
    failures, successes = _sides(spelt, {"failure": failure, "success": success}, cased)
    values = np.array([1 if name in successes else 0 if name in failures else np.nan for name in spelt], float)

    def called(side: Set[str], other: Set[str], otherwise: str) -> str:
        seen = (label for name, label in spelt.items() if name in side)
        opposite = (word for name in spelt if name in other and (word := _OPPOSITES.get(name)) and key(word) in side)
        return next(seen, None) or next(opposite, otherwise)

    return values[index], (
        called(failures, successes, failure or UNSEEN_FAILURE),
        called(successes, failures, success or "success"),
    )
