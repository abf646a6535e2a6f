"""Mistakes in what a user gave us. Every message is one line that can be shown as it is."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Literal

from .arrays import Ints
from .text.messages import Text, kind_of, say


class InputError(ValueError):
    """Input that cannot be used, with the cause and a way forward. It is put into words only when shown."""

    def __init__(self, message: Text) -> None:
        super().__init__(message)
        self.message = message

    @property
    def kind(self) -> str:
        return self.message if isinstance(self.message, str) else kind_of(self.message)

    def __str__(self) -> str:
        return say(self.message)


class AmbiguousInputError(InputError):
    """Input with several readings. Setting `option` to a key of `choices` settles it."""

    def __init__(self, message: Text, option: str, choices: Mapping[str, Text]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = dict(choices)


class UnusableRowsError(InputError):
    """Rows that hold something the likelihood cannot produce. The other rows could be used."""

    def __init__(self, message: Text, rows: Ints) -> None:
        super().__init__(message)
        self.rows = rows


def quoted(text: object, longest: int = 60) -> str:
    """Users' text, on one line and cut short, for use inside a message."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[: longest + 1])
    return f'"{shown[:longest]}…"' if len(shown) > longest else f'"{shown}"'


def listed(words: Iterable[Text], last: Literal["or", "and"] = "or", most: int = 12) -> str:
    items = list(map(say, words))
    if (more := len(items) - most) > 0:
        items = [*items[:most], say(t"{more} more")]
    if len(items) < 2:
        return "".join(items)
    others, final = say(t", ").join(items[:-1]), items[-1]
    return say(t"{others} or {final}" if last == "or" else t"{others} and {final}")


def unknown(missing: Text, word: str, known: Iterable[str]) -> InputError:
    """`missing` is the sentence that says there is no such word. The nearest one among `known` is offered after it."""
    choices = {name.casefold(): name for name in known}
    for nearest in difflib.get_close_matches(word.casefold()[:80], choices, n=1, cutoff=0.6):
        return InputError(t"{missing} Did you mean {quoted(choices[nearest])}?")
    names = listed(map(quoted, choices.values()))
    return InputError(t"{missing} Use {names}." if choices else missing)
