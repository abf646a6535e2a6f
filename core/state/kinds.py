"""The kinds of setting. One declaration gives a setting's name in the address, its type and its control.

What is stored is the text as it was entered, so that a mistake stays in its field to be mended.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Self, overload

from ..errors import InputError
from ..families import Parameter
from ..notation import number, parse
from ..text.digits import show
from ..text.messages import Text

if TYPE_CHECKING:
    from .settings import Settings, Value


@dataclass(frozen=True, eq=False)
class Setting[T](ABC):
    name: str
    label: Text = ""
    """With a label it gets a control."""
    _: KW_ONLY
    titles: Mapping[str, Text] = frozendict()
    """The values that a menu offers."""
    side_by_side: bool = False
    """Buttons take the menu's place."""
    hint: Text = ""
    action: Callable[[Settings, str], Settings] | None = None
    """Changes it, if other settings depend on it."""

    @abstractmethod
    def read(self, text: str) -> T: ...

    def changed(self, settings: Settings, value: Value) -> Settings:
        return self.action(settings, str(value)) if self.action else settings.but(**{self.name: value})

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: Settings, owner: type) -> T: ...
    def __get__(self, settings: Settings | None, owner: type) -> Self | T:
        return self if settings is None else settings[self]


@dataclass(frozen=True, eq=False, kw_only=True)
class Words(Setting[str]):
    default: str = ""
    many_lines: bool = False

    def read(self, text: str) -> str:
        return text or self.default


@dataclass(frozen=True, eq=False, kw_only=True)
class PriorText(Words):
    likelihood: str = "bernoulli"
    forms: Collection[str] = ()
    """The only forms of prior that the view can use, if it is particular."""


class Flag(Setting[bool]):
    def read(self, text: str) -> bool:
        return bool(text)


class Place(Setting[int]):
    """Anything but a count means the start."""

    def read(self, text: str) -> int:
        return int(text[:12]) if text.isascii() and text.isdigit() else 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Number[D: float | None](Setting[float | D]):
    default: D
    slides_as: Parameter | None = None

    def read(self, text: str) -> float | D:
        return number(parse(text, self.name), self.name) if text else self.default


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Setting[int]):
    default: int = 1
    least: int = 0
    most: int = 2**32 - 1
    step: int = 1

    def read(self, text: str) -> int:
        value = number(parse(text, self.name), self.name) if text else self.default
        if not self.least <= value <= self.most or value != int(value):
            shown = show(value, 15)
            raise InputError(t"{self.name} must be a whole number from {self.least:,} to {self.most:,}, not {shown}.")
        return int(value)
