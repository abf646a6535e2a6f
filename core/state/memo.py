"""What has been worked out from settings."""

import threading
from collections import OrderedDict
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


class SharedMemo:
    """The latest few results of all visitors. Nobody waits for another's work, which may be paused or stopped."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._latest: OrderedDict[Hashable, Any] = OrderedDict()

    def __call__[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        key = key, LANGUAGE.get()
        result = self._latest.get(key) or compute()
        with self._lock:
            self._latest[key] = result
            self._latest.move_to_end(key)
            if len(self._latest) > self._size:
                self._latest.popitem(last=False)
        return result
