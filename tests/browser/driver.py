"""The app as a user sees it."""

import contextlib
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


class App:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.player = page.get_by_test_id("player").first

    def visit(self, path="", **query):
        self.page.goto(f"{self.address}{path}?{urlencode(query)}")
        self.page.wait_for_selector(
            "[data-scene], [data-testid=stAlert], [data-testid=stPageLink], [data-testid=stForm]"
        )
        if self.player.count():
            self.page.wait_for_selector(".np-axes svg", state="attached")
        return self.settle()

    def follow(self, path="", **query):
        """To another address with another picture, as Back does. It is far quicker than a visit."""
        before = self.player.get_attribute("data-scene")
        go = "(address) => { history.pushState({}, '', address); dispatchEvent(new PopStateEvent('popstate')); }"
        self.page.evaluate(go, f"{self.address}{path}?{urlencode(query)}")
        expect(self.player).not_to_have_attribute("data-scene", before)
        return self.settle()

    def settle(self):
        self.page.wait_for_timeout(150)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        return self

    @contextlib.contextmanager
    def redrawing(self):
        before = self.player.get_attribute("data-scene")
        yield
        expect(self.player).not_to_have_attribute("data-scene", before)
        self.settle()

    @property
    def query(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.page.url).query).items()}

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def pick(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def go_to(self, title):
        if title not in ("Start", "Examples"):
            tools = title in ("Update", "Predict", "Compare", "Regression", "Classroom")
            self.page.get_by_role("button", name="Tools" if tools else "Lessons").click()
        self.page.locator("a:visible").filter(has=self.page.get_by_text(title, exact=True)).first.click()
        expect(self.page).to_have_title(f"{title} · NextPrior")
        self.settle()

    def choose(self, label, option):
        # A list closes when the page scrolls under it.
        field = self.page.get_by_role("combobox", name=label).first
        field.scroll_into_view_if_needed()
        self.settle()
        field.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def enter(self, label, text):
        field = self.page.get_by_label(label, exact=True).first
        field.fill(text)
        field.blur()
        self.settle()

    def upload(self, name, content):
        self.pick("Upload")
        self.page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})

    def at_step(self, step):
        expect(self.player).to_have_attribute("data-step", str(step))

    def reads(self, label, text):
        expect(
            self.player.locator("tr", has=self.page.get_by_role("rowheader", name=label, exact=True))
            .locator("td")
            .first
        ).to_have_text(text)

    def on_axis(self, mark):
        """Where a mark's first point is, read against the tick labels that Plotly drew."""
        self.page.wait_for_timeout(700)
        panel = self.player.locator(".np-main").first
        ticks = [(tick.bounding_box(), tick.text_content()) for tick in panel.locator(".xtick text").all()]
        line = np.polyfit(
            [box["x"] + box["width"] / 2 for box, _ in ticks],
            [float(text.replace("−", "-").replace(",", "")) for _, text in ticks],
            1,
        )
        outline = panel.locator(f'[data-mark^="{mark}"]').first.get_attribute("d")
        return np.polyval(line, panel.bounding_box()["x"] + float(re.match(r"M([-\d.]+)", outline)[1]))
