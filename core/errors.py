"""Mistakes in what a user gave us. Every message is one line that can be shown as it is."""

import difflib
from collections.abc import Iterable, Mapping

from .arrays import Ints


class InputError(ValueError):
    """Input that cannot be used, with the cause and a way forward."""


class AmbiguousInputError(InputError):
    """Input with several readings. Setting `option` to a key of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = dict(choices)


class UnusableRowsError(InputError):
    """Rows that hold something the likelihood cannot produce. The other rows could be used."""

    def __init__(self, message: str, rows: Ints) -> None:
        super().__init__(message)
        self.rows = rows


def quoted(text: object, longest: int = 60) -> str:
    """Users' text, on one line and cut short, for use inside a message."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[: longest + 1])
    return f'"{shown[:longest]}…"' if len(shown) > longest else f'"{shown}"'


def listed(words: Iterable[str], last: str = "or", most: int = 12) -> str:
    items = list(words)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def unknown(kind: str, word: str, known: Iterable[str]) -> InputError:
    """The error for a word that is not among `known`, naming the nearest one."""
    choices = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold()[:80], choices, n=1, cutoff=0.6)
    if near:
        advice = f" Did you mean {quoted(choices[near[0]])}?"
    else:
        advice = f" Use {listed(quoted(name) for name in choices.values())}." if choices else ""
    return InputError(f"There is no {kind} {quoted(word)}.{advice}")
