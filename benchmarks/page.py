"""The app through Chromium, beside the yardstick app."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

from playwright.sync_api import Browser, sync_playwright

from .harness import launch, serve
from .models import COIN, COUNTS, MILLION, NORMAL_GAMMA, ONE_NUMERIC, TWO_NUMERIC
from .results import Row, Target, Yardstick, attempt
from .scenarios import Scenario, scenarios
from .tab import Tab, visit
from .timing import Effort, fresh_seed, medians

_SMOOTH = Target("at least", 55)
_PICTURES = {"floor": "[data-testid=stText]", "loop": ".gtitle", "frames": ".gtitle"}


@dataclass(frozen=True)
class Bench:
    browser: Browser
    app: str
    yardsticks: str
    effort: Effort

    def coin(self) -> AbstractContextManager[Tab]:
        return visit(self.browser, self.app, COIN.query())

    def yardstick(self, mode: str) -> AbstractContextManager[Tab]:
        return visit(self.browser, self.yardsticks, {"mode": mode, "seed": str(fresh_seed())}, _PICTURES[mode])


def _scenario(bench: Bench, floor: Tab, scenario: Scenario) -> Iterator[Row]:
    name, effort = scenario.name, bench.effort
    with visit(bench.browser, bench.app + scenario.path, scenario.query) as tab:
        if scenario.upload:
            tab.upload(scenario.upload.csv(MILLION))
        seconds, size, least, _ = medians(lambda: tab.change() + floor.change(), effort)
        yield Row(f"{name}: change to picture", seconds, "s", Yardstick("floor", least), scenario.target)
        if not scenario.plays:
            return
        light = Target("at most", scenario.most_bytes) if scenario.most_bytes else None
        yield Row(f"{name}: received per change", size, "B", target=light)
        if tab.can_play:
            rate, traffic = tab.play(effort.motion)
            yield Row(f"{name}: playback", rate, "frames/s", target=_SMOOTH)
            yield Row(f"{name}: traffic during playback", traffic, "B", target=Target("at most", 0))
            yield Row(f"{name}: scrubbing", tab.scrub(effort.motion), "frames/s", target=_SMOOTH)


def _against_frames(bench: Bench) -> Iterator[Row]:
    with bench.coin() as coin, bench.yardstick("frames") as frames:
        seconds, size, their_seconds, their_size = medians(lambda: coin.change() + frames.change(), bench.effort)
    what, name = "Update, coin, against Plotly frames", "Plotly frames"
    yield Row(f"{what}: change to picture", seconds, "s", Yardstick(name, their_seconds), Target("faster", 8))
    yield Row(f"{what}: received per change", size, "B", Yardstick(name, their_size))


def _against_loop(bench: Bench) -> Iterator[Row]:
    with bench.coin() as coin:
        rate = coin.play(bench.effort.motion)[0]
    with bench.yardstick("loop") as loop:
        theirs = loop.pictures_after("Play", bench.effort.motion)
    yield Row("Update, coin, against a server loop: playback", rate, "frames/s", Yardstick("a chart per step", theirs))


def _first_visit(bench: Bench) -> Iterator[Row]:
    def one_round() -> list[float]:
        with bench.coin() as coin:
            ours = coin.first_visit
        with bench.yardstick("floor") as floor:
            return [ours, floor.first_visit]

    ours, least = medians(one_round, bench.effort)
    yield Row("First visit, to the first curve", ours, "s", Yardstick("floor", least), Target("within", 2))
    with bench.coin() as coin:
        yield Row("Second visit: scripts and styles fetched again", coin.revisit(), "B", target=Target("at most", 0))


def _dragging(bench: Bench) -> Iterator[Row]:
    with bench.coin() as coin:
        rate = coin.drag(2 * bench.effort.motion)
    yield Row("Update, coin: dragging the prior's median", rate, "redraws/s", target=Target("at least", 10))


def _sliding(bench: Bench) -> Iterator[Row]:
    for model in (COIN, COUNTS, NORMAL_GAMMA, ONE_NUMERIC, TWO_NUMERIC):
        with visit(bench.browser, bench.app, model.query() | {"step": "30"}) as tab:
            followed = tab.slide(2 * bench.effort.motion)
        yield Row(
            f"Update, {model.name}: slider moves with their own picture", followed, "%", target=Target("at least", 90)
        )


def measure(effort: Effort) -> Iterator[Row]:
    # Both servers start in the checkout's root, so both read its .streamlit/config.toml.
    with serve("app.py") as app, serve("benchmarks/yardsticks.py") as yardsticks, sync_playwright() as playwright:
        bench = Bench(launch(playwright), app.address, yardsticks.address, effort)
        with bench.yardstick("floor") as floor:
            for scenario in scenarios():
                yield from attempt(scenario.name, _scenario(bench, floor, scenario))
        # By now both servers are warm.
        yield from attempt("First visit", _first_visit(bench))
        yield from attempt("Dragging", _dragging(bench))
        yield from attempt("Sliding", _sliding(bench))
        yield from attempt("Against Plotly frames", _against_frames(bench))
        yield from attempt("Against a server loop", _against_loop(bench))
