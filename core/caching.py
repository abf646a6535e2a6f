"""Python 3.11's cached_property has one lock for all instances, so one visitor's long sum would stop everyone's."""

import contextlib
import functools
from typing import TypeVar

T = TypeVar("T", covariant=True)


class cached_property(functools.cached_property[T]):  # noqa: TID251
    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = contextlib.nullcontext()
