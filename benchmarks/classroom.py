"""A whole class sends one value each, while their lecturer watches in Chromium."""

import asyncio
import contextlib
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator

from playwright.async_api import Page, async_playwright
from streamlit.proto.WidgetStates_pb2 import WidgetState

from .harness import Server, chromium_path, serve
from .results import Row, Target
from .timing import Effort
from .viewer_client import RefusalError, Viewer, viewing

_SECONDS = 20
_JOINING = 30
# The player's scene has one row for each entry that has reached it.
_NOTE_ARRIVALS = """() => {
  const player = document.querySelector("[data-scene]");
  window.arrivals = [];
  new MutationObserver(() => arrivals.push([Date.now() / 1000, Number(player.querySelector("[type=range]").max)]))
    .observe(player, { attributeFilter: ["data-scene"] });
}"""


async def _attend(server: Server, code: str, value: int, start: float) -> float:
    """When the student pressed Send. They press it twice, as the impatient do."""
    await asyncio.sleep(random.uniform(0, start - time.time() - 3))
    async with viewing(server.address, "classroom", {"room": code}) as viewer:
        await viewer.answer_as_a_new_browser()
        await viewer.idle(start + random.uniform(0, _SECONDS))
        pressed, entry = time.time(), _entry(viewer, value)
        await viewer.rerun(*entry)
        with contextlib.suppress(RefusalError):
            await viewer.rerun(*entry)
        await viewer.rerun()
        await viewer.idle(start + _SECONDS)
        return pressed


def _entry(viewer: Viewer, value: int) -> tuple[WidgetState, WidgetState]:
    field, send = viewer.elements("text_input")[0].text_input, viewer.elements("button")[0].button
    return WidgetState(id=field.id, string_value=str(value)), WidgetState(id=send.id, trigger_value=True)


async def _lecture(server: Server, page: Page, students: int) -> list[Row]:
    await page.goto(f"{server.address}classroom?likelihood=poisson&prior=gamma(2,0.02)")
    await page.get_by_role("button", name="Open a room").click()
    code = await page.locator(".st-key-code h1").inner_text()
    await page.wait_for_selector("[data-scene]")
    await page.evaluate(_NOTE_ARRIVALS)
    start = time.time() + _JOINING
    pressed = await asyncio.gather(*(_attend(server, code, value, start) for value in range(students)))
    await asyncio.sleep(3)
    values = (await page.evaluate("new URLSearchParams(location.search).get('added')")).split()
    arrivals, counts = await page.evaluate("arrivals"), Counter(map(int, values))
    delays = [
        min(when for when, rows in arrivals if rows > index) - pressed[int(value)] for index, value in enumerate(values)
    ]
    what = f"Classroom, {students} students in {_SECONDS} s"
    wrong = sum(abs(counts[value] - 1) for value in range(students))
    return [
        Row(f"{what}: entries lost or counted twice", wrong, "", target=Target("at most", 0)),
        Row(f"{what}: longest from Send to the player", max(delays), target=Target("at most", 2)),
        Row(f"{what}: median from Send to the player", statistics.median(delays)),
    ]


async def _in_chromium(server: Server, students: int) -> list[Row]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium_path())
        return await _lecture(server, await browser.new_page(), students)


def measure(effort: Effort) -> Iterator[Row]:
    with serve("app.py") as server:
        yield from asyncio.run(_in_chromium(server, effort.viewers))
