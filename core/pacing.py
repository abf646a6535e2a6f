"""Long computations stop by here now and then, so that a server can pause them or call them off."""

from collections.abc import Callable
from contextvars import ContextVar

PACER: ContextVar[Callable[[], object]] = ContextVar("pacer", default=bool)


def checkpoint() -> None:
    PACER.get()()
