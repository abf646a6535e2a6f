"""Taking turns, so that a busy moment on the machine slows the product and its yardstick alike."""

import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    rounds: int
    fewest_rounds: int
    patience: float
    """Seconds after which a slow measurement settles for the fewest rounds."""
    motion: float
    """Seconds of each playback, scrub and drag."""
    viewers: int
    lecture: float
    """Seconds for which the viewers stay."""


FULL = Effort(rounds=9, fewest_rounds=3, patience=3, motion=1, viewers=200, lecture=180)
QUICK = Effort(rounds=1, fewest_rounds=1, patience=1, motion=0.4, viewers=10, lecture=20)


def fresh_seed() -> int:
    return random.randrange(2**32)


def medians(one_round: Callable[[], list[float]], effort: Effort) -> list[float]:
    """The median of each of a round's figures. The first round only warms up, unless time is too short to spare it."""
    rounds: list[list[float]] = []
    deadline = time.perf_counter() + effort.patience
    while len(rounds) < effort.fewest_rounds or (len(rounds) <= effort.rounds and time.perf_counter() < deadline):
        rounds.append(one_round())
    kept = rounds[1:] if len(rounds) > effort.fewest_rounds else rounds
    return [statistics.median(figures) for figures in zip(*kept, strict=True)]


def side_by_side[Case](
    effort: Effort, prepare: Callable[[], Case], *contenders: Callable[[Case], object]
) -> list[float]:
    """Each contender's median seconds. Every round prepares a new case, untimed, and gives it to all in turn."""

    def one_round() -> list[float]:
        case, seconds = prepare(), []
        for contender in contenders:
            start = time.perf_counter()
            contender(case)
            seconds.append(time.perf_counter() - start)
        return seconds

    return medians(one_round, effort)
