"""A lecture hall on one server: every viewer changes their own prior, while one more runs a very heavy analysis."""

import asyncio
import contextlib
import math
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import AsyncGenerator, Generator, Iterator, Mapping
from dataclasses import dataclass, field

from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.exceptions import WebSocketException

from .harness import Server, serve
from .memory import peak_resident, resident
from .models import CLASS_SIZE, COIN, COUNTS, LOGISTIC, MEAN, MILLION, NORMAL_GAMMA, ONE_NUMERIC, fresh_values
from .results import Row, Target, Yardstick
from .timing import Effort
from .viewer_client import PageError, Viewer, viewing

_INTERVAL = 10
_PROMPT = 1
_PATIENCE = 300
_RUSH = 20
_STOPS = (0.2, 0.3, 0.5, 0.7, 1, 1.2, 1.5, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50)
# Viewers take these in turn, each with 200 observations of their own.
_CLASS = (*(COIN,) * 4, *(COUNTS, MEAN) * 2, NORMAL_GAMMA, ONE_NUMERIC)
# The slowest analysis found that stays within the page's time limit: a sampled posterior, on the most rows allowed.
_HEAVY = LOGISTIC.query(MILLION)


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)

    @contextlib.contextmanager
    def noting_errors(self) -> Generator[None]:
        try:
            yield
        except (PageError, WebSocketException, OSError) as error:
            self.errors[repr(error)] += 1


class Student:
    """Changes the first number among the prior's controls."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        fields = (element.text_input for element in viewer.elements("text_input"))
        self._field = next(entry for entry in fields if "prior/" in entry.id)
        self._values = fresh_values(float(self._field.value if self._field.set_value else self._field.default))

    def _picture(self) -> list[bytes]:
        return [element.bidi_component.bytes for element in self._viewer.elements("bidi_component")]

    async def play(self) -> float:
        start = time.monotonic()
        await self._viewer.rest_at(random.randrange(1, CLASS_SIZE))
        return time.monotonic() - start

    async def slide(self, value: float | None = None) -> float:
        await self._viewer.approach_a_slider(random.randrange(CLASS_SIZE))
        return await self.change(value)

    async def change(self, value: float | None = None) -> float:
        """Seconds until the script has ended, with a new picture."""
        before, start = self._picture(), time.monotonic()
        async with asyncio.timeout(_PATIENCE):
            await self._viewer.rerun(WidgetState(id=self._field.id, string_value=str(value or next(self._values))))
        seconds = time.monotonic() - start
        if self._picture() in ([], before):
            raise PageError("The picture did not change.")
        return seconds


@contextlib.asynccontextmanager
async def _seated(server: Server, query: Mapping[str, str], page: str = "") -> AsyncGenerator[Student]:
    async with asyncio.timeout(_PATIENCE) as arrival, viewing(server.address, page, query) as viewer:
        arrival.reschedule(None)
        yield Student(viewer)


async def _attend(server: Server, query: Mapping[str, str], changes: int, end: float, tally: Tally) -> None:
    await asyncio.sleep(random.uniform(0, _INTERVAL))
    arrival = time.monotonic()
    with tally.noting_errors():
        async with _seated(server, query) as student:
            for turn in range(1, changes + 1):
                # A turn that passes while the last answer is awaited is lost, and counts as late.
                if (pause := arrival + turn * _INTERVAL - time.monotonic()) >= 0:
                    await asyncio.sleep(pause)
                    tally.waits.append(await student.slide())
            # Leaving early would free memory just as its level is being judged.
            await asyncio.sleep(end - time.monotonic())


async def _hog(server: Server, end: float, tally: Tally) -> None:
    with tally.noting_errors():
        async with _seated(server, _HEAVY, "regression") as student:
            while not tally.waits or time.monotonic() < end:
                tally.waits.append(await student.change())


async def _sample_memory(server: Server, end: float) -> list[int]:
    samples = []
    while time.monotonic() < end:
        samples.append(resident(server.pid))
        await asyncio.sleep(0.5)
    return samples


async def _lecture(server: Server, effort: Effort) -> list[Row]:
    # The server's imports are paid for before the class arrives.
    for model in set(_CLASS):
        async with _seated(server, model.query()) as student:
            await student.change()
    hall, heavy, changes = Tally(), Tally(), int(effort.lecture // _INTERVAL)
    end = time.monotonic() + _INTERVAL + effort.lecture
    async with asyncio.TaskGroup() as tasks:
        memory = tasks.create_task(_sample_memory(server, end))
        tasks.create_task(_hog(server, end, heavy))
        for seat in range(effort.viewers):
            tasks.create_task(_attend(server, _CLASS[seat % len(_CLASS)].query(), changes, end, hall))
    errors = hall.errors + heavy.errors
    for error, count in errors.most_common():
        print(f"{count} × {error}", file=sys.stderr)

    what, samples = f"{effort.viewers} viewers", memory.result()
    sixth = len(samples) // 6
    earlier, last = statistics.median(samples[-3 * sixth : -2 * sixth]), statistics.median(samples[-sixth:])
    prompt = 100 * sum(wait <= _PROMPT for wait in hall.waits) / (effort.viewers * changes)
    return [
        Row(f"{what}: changes answered within {_PROMPT} s", prompt, "%", target=Target("at least", 95)),
        Row(f"{what}: errors", errors.total(), "", target=Target("at most", 0)),
        Row(f"{what}: the server's peak memory", peak_resident(server.pid), "B", target=Target("at most", 550e6)),
        Row(f"{what}: memory at the end", last, "B", Yardstick("past halfway", earlier), Target("within", 1.05)),
        Row(f"{what}: median wait", statistics.median(hall.waits or [math.nan])),
        Row(f"{what}: the heavy viewer's median wait", statistics.median(heavy.waits or [math.nan])),
    ]


async def _follow_the_link(server: Server, query: Mapping[str, str], end: float, tally: Tally) -> None:
    await asyncio.sleep(random.uniform(0, _RUSH))
    start = time.monotonic()
    with tally.noting_errors():
        async with _seated(server, query) as student:
            tally.waits.append(time.monotonic() - start)
            await asyncio.sleep(random.uniform(_INTERVAL, 3 * _INTERVAL))
            tally.waits.append(await student.play())
            await asyncio.sleep(random.uniform(0, 3 * _INTERVAL))
            tally.waits.append(await student.slide(random.choice(_STOPS)))
            await asyncio.sleep(end - time.monotonic())


async def _rush(server: Server, effort: Effort) -> list[Row]:
    async with _seated(server, COIN.query()) as student:
        await student.slide()
    query, crowd, size = COIN.query(), Tally(), effort.viewers * 5 // 2
    end = time.monotonic() + _RUSH + 6 * _INTERVAL
    await asyncio.gather(*(_follow_the_link(server, query, end, crowd) for _ in range(size)))
    what, prompt = f"{size} viewers of one link", 100 * sum(wait <= _PROMPT for wait in crowd.waits) / (3 * size)
    return [
        Row(f"{what}: answered within {_PROMPT} s", prompt, "%", target=Target("at least", 95)),
        Row(f"{what}: errors", crowd.errors.total(), "", target=Target("at most", 0)),
        Row(f"{what}: the server's peak memory", peak_resident(server.pid), "B", target=Target("at most", 690e6)),
    ]


def measure(effort: Effort) -> Iterator[Row]:
    with serve("app.py") as server:
        yield from asyncio.run(_rush(server, effort))
    with serve("app.py") as server:
        yield from asyncio.run(_lecture(server, effort))
