import sys
import threading

import pytest

from core import InputError, limits, update
from core.pacing import budgeted, checkpoint
from core.text.digits import show
from pages.host.turns import Turns


def test_a_long_run_lets_others_in_and_is_stopped_at_the_limit(monkeypatch):
    turns, served = Turns(), threading.Event()

    def visit():
        with turns.take():
            served.set()

    with turns.take():
        threading.Thread(target=visit).start()
        while not served.is_set():
            checkpoint()
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0)
    with pytest.raises(InputError, match="seconds that a page may take"), turns.take():
        update("cauchy(scale=1)", "normal(0,1)", [1, 2]).log_evidence  # noqa: B018
    assert update("cauchy(scale=1)", "normal(0,1)", [1, 2]).log_evidence[-1] < 0


def test_the_limit_stops_work_that_has_no_checkpoint(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.05)
    with budgeted():
        with pytest.raises(InputError, match="seconds that a page may take"):
            while True:
                show(1.5)
        assert show(2.5) == "2.5"
    assert sys.monitoring.get_tool(4) is None


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "words"),
    [
        ("triangular(lower=0,upper=5)", "flat", "simulate(mode=2,n=501)", "at most 500 different rows"),
        ("linear(a,b,c)", "auto", "simulate(1+a,n=1000000)", "at most 666,666 rows"),
    ],
)
def test_analyses_that_would_exhaust_a_server_are_refused(likelihood, prior, data, words):
    with pytest.raises(InputError, match=words):
        update(likelihood, prior, data).log_evidence  # noqa: B018
