"""Visitors' scripts take turns: many threads at once would spend their time handing over Python's global lock."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Generator

from core.pacing import budgeted, is_budgeted

# After this the next in the queue starts anyway, so that a run without checkpoints holds nobody up.
_TURN_SECONDS = 0.15
# A run that has computed for this long is heavy, and gives way to others.
_HEAVY_SECONDS = 0.25
_LONGEST_PAUSE = 2
_CROWD, _CROWD_SECONDS = 50, 5


class Turns:
    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._finished, self._deadline = threading.Event(), 0.0
        self._starts: deque[float] = deque(maxlen=_CROWD)

    def _wait(self) -> tuple[threading.Event, float]:
        with self._queue:
            self._finished.wait(self._deadline - time.monotonic())
            self._finished, self._deadline = threading.Event(), time.monotonic() + _TURN_SECONDS
            return self._finished, self._deadline

    @property
    def busy(self) -> bool:
        """Whether anyone is waiting."""
        return self._queue.locked()

    @property
    def crowded(self) -> bool:
        """Whether so many pages have run lately that there is no time for extras."""
        return len(self._starts) == _CROWD and time.monotonic() - self._starts[0] < _CROWD_SECONDS

    def count_a_page(self) -> None:
        self._starts.append(time.monotonic())

    def _give_way(self) -> None:
        until = time.monotonic() + _LONGEST_PAUSE
        while self.busy and time.monotonic() < until:
            time.sleep(0.02)

    @contextlib.contextmanager
    def take(self) -> Generator[None]:
        """A heavy run lets the queue empty before it goes on."""
        if is_budgeted():
            yield
            return
        finished, deadline = self._wait()

        def pause(spent: float) -> None:
            nonlocal finished, deadline
            if spent > _HEAVY_SECONDS and time.monotonic() > deadline - _TURN_SECONDS / 2 and self.busy:
                finished.set()
                self._give_way()
                finished, deadline = self._wait()

        try:
            with budgeted(pause):
                yield
        finally:
            finished.set()


TURNS = Turns()
