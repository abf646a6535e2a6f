"""What one picture on a shared server may take. The command and Python set no budget."""

import contextlib
import math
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
    _SECONDS = 0.1

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deadlines: dict[object, float] = {}
        self._monitoring = False
        # One thread for all runs, since starting a timer for each costs about a millisecond.
        self._patrol = threading.Thread(target=self._keep_reviewing, daemon=True)

    @staticmethod
    def _passing(code: CodeType, *_: int) -> object:
        if not code.co_filename.startswith(_CORE) or code.co_filename == __file__:
            return sys.monitoring.DISABLE
        checkpoint()
        return None

    def _review(self) -> None:
        overdue = time.monotonic() > min(self._deadlines.values(), default=math.inf)
        if overdue and not self._monitoring:
            sys.monitoring.use_tool_id(self._TOOL, "nextprior")
            for event in self._EVENTS:
                sys.monitoring.register_callback(self._TOOL, event, self._passing)
            sys.monitoring.set_events(self._TOOL, sum(self._EVENTS))
        elif self._monitoring and not overdue:
            sys.monitoring.free_tool_id(self._TOOL)
        self._monitoring = overdue

    def _keep_reviewing(self) -> None:
        while True:
            time.sleep(self._SECONDS)
            with self._lock:
                self._review()

    @contextlib.contextmanager
    def over(self, seconds: float) -> Generator[None]:
        run = object()
        with self._lock:
            self._deadlines[run] = time.monotonic() + seconds
            if not self._patrol.ident:
                self._patrol.start()
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[run]
                self._review()


_WATCH = _Watch()


def is_budgeted() -> bool:
    return _PACER.get() is not None


@contextlib.contextmanager
def budgeted(pause: Callable[[float], object] = bool) -> Generator[None]:
    """Holds the work within to a page's time and memory. At checkpoints, `pause` hears the seconds spent."""
    started, allowed = time.thread_time(), float(limits.PAGE_SECONDS)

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

    with _PACER.set(pace), _WATCH.over(allowed):
        yield
