"""What one picture on a shared server may take. The command and Python set no budget."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextvars import ContextVar
from pathlib import Path
from types import CodeType

from . import limits
from .errors import InputError

_PACER: ContextVar[Callable[[], object] | None] = ContextVar("pacer", default=None)
_CORE = str(Path(__file__).parent)
# Once a run has been stopped, the rest of its page still has to be drawn.
_GRACE_SECONDS = 3


def checkpoint() -> None:
    """Long computations stop by here now and then, so that a server can pause them or call them off."""
    if pace := _PACER.get():
        pace()


def afford(cells: float) -> None:
    """Called before work that holds so many floats at once, temporary ones included."""
    if _PACER.get() and 8 * cells > limits.WORK_BYTES:
        needed, allowed = 8 * cells / 2**20, limits.WORK_BYTES >> 20
        raise InputError(
            t"This needs about {needed:,.0f} MB, and a page may take {allowed}. "
            t"Use fewer rows, terms or values, or the command, which has no such limit."
        )


class _Watch:
    """While any run is overdue, every call and every turn of a loop in the core is a checkpoint."""

    _TOOL = 4
    _EVENTS = (sys.monitoring.events.PY_START, sys.monitoring.events.JUMP)

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._overdue: set[threading.Event] = set()

    @staticmethod
    def _passing(code: CodeType, *_: int) -> object:
        if not code.co_filename.startswith(_CORE) or code.co_filename == __file__:
            return sys.monitoring.DISABLE
        checkpoint()
        return None

    def review(self, finished: threading.Event) -> None:
        with self._lock:
            before = bool(self._overdue)
            self._overdue = {run for run in (*self._overdue, finished) if not run.is_set()}
            if self._overdue and not before:
                sys.monitoring.use_tool_id(self._TOOL, "nextprior")
                for event in self._EVENTS:
                    sys.monitoring.register_callback(self._TOOL, event, self._passing)
                sys.monitoring.set_events(self._TOOL, sum(self._EVENTS))
            elif before and not self._overdue:
                sys.monitoring.free_tool_id(self._TOOL)


_WATCH = _Watch()


def is_budgeted() -> bool:
    return _PACER.get() is not None


@contextlib.contextmanager
def budgeted(pause: Callable[[float], object] = bool) -> Generator[None]:
    """Holds the work within to a page's time and memory. At checkpoints, `pause` hears the seconds spent."""
    started, allowed, finished = time.thread_time(), float(limits.PAGE_SECONDS), threading.Event()

    def pace() -> None:
        nonlocal allowed
        spent = time.thread_time() - started
        if spent > allowed:
            allowed = spent + _GRACE_SECONDS
            raise InputError(
                t"This needs more than the {limits.PAGE_SECONDS} seconds that a page may take. "
                t"Use fewer observations, or the command, which has no such limit."
            )
        pause(spent)

    timer, token = threading.Timer(allowed, _WATCH.review, [finished]), _PACER.set(pace)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        _PACER.reset(token)
        finished.set()
        timer.cancel()
        _WATCH.review(finished)
