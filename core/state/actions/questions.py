"""The questions that are asked, and moving their ends on the chart."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ... import limits
from ...inference.questions import read_question
from ...inference.starting_points import round_within
from ...notation import Word, write
from .. import analysis
from ..settings import Settings


def questions(settings: Settings) -> list[str]:
    return [line.strip() for line in settings.ask.splitlines() if line.strip()][: limits.QUESTIONS]


def move_end(settings: Settings, handle: Mapping[str, Any]) -> Settings:
    """The handle is called "end", then the question's index, then 0 for its lower end or 1 for its upper."""
    (index, side), asked = map(int, handle["name"].split()[1:]), questions(settings)
    trajectory, x = analysis.trajectory(settings), float(handle["x"])
    if index >= len(asked):
        return settings
    interval = read_question(asked[index], trajectory.likelihood, (), None).interval
    ends, parameter = [interval.lower, interval.upper], trajectory.likelihood.parameters[0]
    spread = float(np.nan_to_num(np.diff(trajectory.at(trajectory.data.rows).posterior.marginals[0].eti(0.5))[0, 0]))
    x = float(round(x)) if parameter.range.whole else round_within(x, (spread or abs(x)) / 4)
    ends[side] = min(x, ends[1]) if side == 0 else max(x, ends[0])
    low, high, name = write(float(ends[0])), write(float(ends[1])), write(Word(parameter.name))
    above, below = ("=" if included else "" for included in (interval.includes_lower, interval.includes_upper))
    if np.isfinite(ends).all():
        asked[index] = f"{low} <{above} {name} <{below} {high}"
    else:
        asked[index] = f"{name} >{above} {low}" if np.isfinite(ends[0]) else f"{name} <{below} {high}"
    return settings.but(ask="\n".join(asked))
