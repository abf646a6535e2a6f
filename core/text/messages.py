"""Whole sentences, looked up with gettext when shown.

A message is a t-string. Its key in the catalogue names each place after the last word of the expression there, so that
`t"Row {index + 1:,} of {data.rows}"` is "Row {index} of {rows}". A plain string is never translated: it is a user's
text, notation, or a message that has been said already.
"""

import contextlib
import functools
import gettext
import re
import tomllib
from collections.abc import Generator, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from string.templatelib import Template
from typing import Any

ENGLISH = gettext.NullTranslations()
LANGUAGE = ContextVar("language", default=ENGLISH)


@dataclass(frozen=True)
class Plural:
    """A message whose wording depends on a count. `one` may leave out places that `many` has."""

    count: float
    one: Template
    many: Template


type Message = Template | Plural
type Text = Message | str


@contextlib.contextmanager
def speaking(language: gettext.NullTranslations) -> Generator[None]:
    with LANGUAGE.set(language):
        yield


def worded_entries(path: Path) -> dict[str, dict[str, Any]]:
    """A TOML file's tables. The fields that its `messages` lists come as messages."""
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    worded = entries.pop("messages")
    return {
        name: {field: Template(value) if field in worded else value for field, value in entry.items()}
        for name, entry in entries.items()
    }


def place_names(expressions: Iterable[str]) -> dict[str, str]:
    """A name for each different expression."""
    names: dict[str, str] = {}
    for expression in dict.fromkeys(expressions):
        name = ["value", *re.findall(r"[A-Za-z]\w*", re.sub(r"'[^']*'|\"[^\"]*\"", "", expression))][-1].lower()
        names[expression] = f"{name}{len(names) + 1}" if name in names.values() else name
    return names


def key_of(strings: Sequence[str], names: Iterable[str]) -> str:
    literal = [text.replace("{", "{{").replace("}", "}}") for text in strings]
    return "".join(f"{text}{{{name}}}" for text, name in zip(literal, names, strict=False)) + literal[-1]


@functools.cache
def _key(strings: tuple[str, ...], expressions: tuple[str, ...], beside: tuple[str, ...] = ()) -> tuple[str, list[str]]:
    names = place_names((*beside, *expressions))
    places = [names[expression] for expression in expressions]
    return key_of(strings, places), places


def _expressions(template: Template) -> tuple[str, ...]:
    return tuple([place.expression for place in template.interpolations])


def kind_of(message: Message) -> str:
    """Its key in the catalogue, which is the same whatever the facts and the language."""
    template = message.many if isinstance(message, Plural) else message
    return _key(template.strings, _expressions(template))[0]


def say(text: Text) -> str:
    """In the reader's language. A place may hold another message."""
    if isinstance(text, str):
        return text
    template = text.many if isinstance(text, Plural) else text
    expressions = _expressions(template)
    key, names = _key(template.strings, expressions)
    if isinstance(text, Plural):
        one = _key(text.one.strings, _expressions(text.one), expressions)[0]
        # gettext counts in whole numbers, and "1.5 flips" is worded like "2 flips".
        pattern = LANGUAGE.get().ngettext(one, key, int(text.count) if text.count % 1 == 0 else 2)
    else:
        pattern = LANGUAGE.get().gettext(key)
    facts = {
        name: format(say(value) if isinstance(value := place.value, Template | Plural) else value, place.format_spec)
        for name, place in zip(names, template.interpolations, strict=True)
    }
    return pattern.format_map(facts)
