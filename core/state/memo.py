"""The one cache of what is worked out from settings."""

from collections.abc import Callable, Hashable
from typing import Any

from ..errors import InputError
from ..text.messages import LANGUAGE


class Memo:
    """Each visitor has one, holding only the latest result of each name, so memory is bounded and nothing is shared."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Hashable, Any]] = {}

    def __call__[T](self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        key = key, LANGUAGE.get()
        if name not in self._latest or self._latest[name][0] != key:
            self._latest.pop(name, None)
            try:
                self._latest[name] = key, compute()
            except InputError as error:
                self._latest[name] = key, error.with_traceback(None)
        result = self._latest[name][1]
        if isinstance(result, InputError):
            raise result.with_traceback(None)
        return result
