"""One visitor's browser tab, and the gestures that are timed in it. The clocks are in probe.js."""

import contextlib
import math
import time
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, expect

from .models import fresh_values

PLAYER = "[data-testid=player][data-scene]"
_PROBE = Path(__file__).with_name("probe.js")
_PATIENCE_MS = 90_000
_DRAG_PIXELS = 200
_SLIDE_PIXELS = 50
_ROUND_TRIP_MS = 100


class Tab:
    def __init__(self, page: Page, picture: str) -> None:
        """`picture` selects the element whose `data-scene`, or else whose text, changes with each redraw."""
        self.page, self.picture = page, picture
        self.first_visit: float = page.evaluate("(picture) => probe.firstPicture(picture)", picture)
        self._player = page.locator(PLAYER).first
        self._values: Iterator[float] | None = None
        self.rest()

    def rest(self) -> None:
        self.page.evaluate("probe.rest()")
        if faults := self.page.get_by_test_id("stException").all_inner_texts():
            raise RuntimeError(faults[0])

    def revisit(self) -> float:
        """The bytes of scripts and styles that a second visit fetches."""
        self.page.wait_for_selector(".np-axes svg", state="attached")
        self.page.goto(self.page.url)
        self.page.wait_for_selector(".np-axes svg", state="attached")
        return float(self.page.evaluate("probe.fetched()"))

    def change(self) -> list[float]:
        """Enters a value that the field never held. Gives the seconds to the new picture, and the bytes received."""
        fields = self.page.locator(".st-key-prior :is([data-testid=stTextInput], [data-testid=stNumberInput]) input")
        field = next(own for own in fields.all() if own.input_value()[-1:].isdigit())
        self._values = self._values or fresh_values(float(field.input_value()))
        field.fill(str(next(self._values)))
        # Typing redraws the field, and that is no part of the answer.
        self.page.evaluate("probe.frames(2)")
        before = self.page.evaluate("(picture) => (probe.timeChange(picture), probe.received())", self.picture)
        self.page.keyboard.press("Enter")
        seconds = self.page.evaluate("probe.result()")
        self.rest()
        return [seconds, self.page.evaluate("probe.received()") - before]

    def upload(self, content: bytes) -> None:
        self.page.get_by_text("Upload", exact=True).first.click()
        chooser = self.page.locator("input[type=file]")
        chooser.set_input_files({"name": "data.csv", "mimeType": "text/csv", "buffer": content})
        expect(self.page.get_by_test_id("stAlert")).to_contain_text("too large for a link", timeout=_PATIENCE_MS)
        self.rest()

    @property
    def can_play(self) -> bool:
        return self._player.locator(".np-play:enabled").count() > 0

    def play(self, seconds: float) -> list[float]:
        """Frames a second, and the websocket's bytes in both directions meanwhile."""
        # At the top speed there are no rests, and labels and axes change most often.
        speed = self._player.get_by_label("Speed")
        speed.select_option(index=speed.locator("option").count() - 1)
        found: list[float] = self._player.evaluate("(player, seconds) => probe.play(player, seconds)", seconds)
        return found

    def scrub(self, seconds: float) -> float:
        return float(self._player.evaluate("(player, seconds) => probe.scrub(player, seconds)", seconds))

    def drag(self, seconds: float) -> float:
        """Redraws a second. The handle goes one way only, so that no prior comes twice."""
        self.page.get_by_role("slider", name="The first prior's median").hover()
        box, mouse = self.page.locator(".np-knob:hover").bounding_box(), self.page.mouse
        assert box
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.down()
        self._count_pictures()
        start = time.perf_counter()
        while (share := (time.perf_counter() - start) / seconds) < 1:
            mouse.move(x - _DRAG_PIXELS * share, y)
        rate = float(self.page.evaluate("probe.result()"))
        mouse.up()
        self.rest()
        return rate

    def slide(self, seconds: float) -> float:
        """The percentage of a slider's moves that bring their own picture, from half a second after it is reached."""
        slider = self.page.locator(".st-key-prior input[type=range]").first
        thumb, mouse = slider.locator("../.."), self.page.mouse
        self.page.evaluate("(ms) => probe.delay(ms)", _ROUND_TRIP_MS)
        thumb.hover()
        self.page.wait_for_timeout(500)
        box = thumb.bounding_box()
        assert box
        mouse.down()
        slider.evaluate("(slider, picture) => probe.countFollowed(slider, picture)", self.picture)
        start = time.perf_counter()
        while (share := (time.perf_counter() - start) / seconds) < 1:
            mouse.move(box["x"] + box["width"] / 2 + _SLIDE_PIXELS * math.sin(2 * math.pi * share), box["y"])
        followed = float(self.page.evaluate("probe.result()"))
        mouse.up()
        return followed

    def pictures_after(self, button: str, seconds: float) -> float:
        """Redraws a second, from the first one that the button causes."""
        self.page.evaluate("(picture) => probe.timeChange(picture)", self.picture)
        self.page.get_by_role("button", name=button).click()
        self.page.evaluate("probe.result()")
        self._count_pictures()
        self.page.wait_for_timeout(1000 * seconds)
        return float(self.page.evaluate("probe.result()"))

    def _count_pictures(self) -> None:
        self.page.evaluate("(picture) => probe.countPictures(picture)", self.picture)


@contextlib.contextmanager
def visit(browser: Browser, address: str, query: Mapping[str, str], picture: str = PLAYER) -> Generator[Tab]:
    """Each visit has a browser profile of its own, with an empty cache."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.add_init_script(path=_PROBE)
        page = context.new_page()
        page.goto(f"{address}?{urlencode(query)}", wait_until="commit")
        yield Tab(page, picture)
