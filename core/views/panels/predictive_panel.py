"""Distributions over data not yet seen."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...families import Family
from ...inference.marginal import Marginal
from ...inference.reasons import no_posterior
from ...inference.trajectory import Trajectory
from ...scene import camera
from ...scene.marks import Span
from ...scene.scene import Panel, Scene, axis, stage
from ...text.digits import show_percent, show_within
from ...text.messages import Plural, say
from .belief_panel import distribution_marks


def outcome_labels(trajectory: Trajectory, future: float | None) -> Sequence[str]:
    return trajectory.data.labels if future in (None, 1) else ()


def _total_title(family: Family, n: float) -> Plural:
    if family.trials == "exposure":
        return Plural(n, t"the total over {n:g} more unit of exposure", t"the total over {n:g} more units of exposure")
    if family.kind == "yes or no":
        return Plural(n, t"the total over {n:g} more trial", t"the total over {n:g} more trials")
    return Plural(n, t"the total over {n:g} more observation", t"the total over {n:g} more observations")


def outcome_axis(trajectory: Trajectory, future: float | None, windows: Floats) -> dict[str, Any]:
    family = trajectory.likelihood.family
    if labels := outcome_labels(trajectory, future):
        names = [html.escape(label[:14], quote=False) for label in labels]
        return axis(t"the next observation", tickvals=list(range(len(names))), ticktext=names)
    title = t"the next observation" if future is None else _total_title(family, future)
    return axis(title, **({"dtick": 1} if family.discrete and np.diff(windows).max() < 14 else {}))


@allowing_nan
def outcome_windows(
    trajectory: Trajectory, predictive: Marginal, future: float | None, ranges: Floats | None = None
) -> Floats:
    if labels := outcome_labels(trajectory, future):
        return np.tile([-0.6, len(labels) - 0.4], (predictive.size, 1))
    family = trajectory.likelihood.family
    trials = future or trajectory.likelihood.known.get("trials")
    limits = (family.values.lower, trials if family.kind == "yes or no" and trials else np.inf)
    windows = camera.follow(
        camera.bulk(predictive) if ranges is None else ranges, limits, (0, 1), least=4 * predictive.whole
    )
    return np.asarray(windows + np.array([-0.5, 0.5]) * predictive.whole)


@allowing_nan
def attained(predictive: Marginal, ends: Floats) -> Floats:
    """The mass between each step's ends, both included. For whole numbers it exceeds the level asked for."""
    at = predictive.steps
    return np.asarray(predictive.cdf(ends[:, 1], at) - predictive.cdf(ends[:, 0] - predictive.whole, at))


def interval_texts(ends: Floats) -> list[str]:
    def text(lower: float, upper: float) -> str:
        low, high = show_within(lower, upper - lower), show_within(upper, upper - lower)
        return say(t"{low} to {high}") if upper > lower else low

    return [text(lower, upper) for lower, upper in ends.tolist()]


def expectation_scene(trajectory: Trajectory, level: float) -> Scene:
    """The prior predictive, as a still picture."""
    start = trajectory.at(0)
    if reason := no_posterior(start, 0):
        raise InputError(t"This prior expects nothing in particular: {reason}.")
    future = (
        10.0
        if start.likelihood.family.kind == "yes or no"
        and "trials" not in {*start.likelihood.known, *start.likelihood.open}
        else None
    )
    predictive = start.predictive(future)
    windows, ends = outcome_windows(start, predictive, future), predictive.eti(level)
    if np.isnan(ends).any():
        raise InputError(
            t"What this prior expects could not be computed accurately: it is too wide beside the likelihood."
        )
    marks, peaks, height = distribution_marks(predictive, windows, camera.reach(windows), "prior", "still", shade=ends)
    headline = t"How often each label is expected."
    if not outcome_labels(start, future):
        marks = [*marks, Span("prior", ends)]
        share, interval = show_percent(attained(predictive, ends)[0], 3), interval_texts(ends)[0]
        headline = (
            t"The prior is {share} sure that the next observation will be {interval}."
            if future is None
            else t"The prior is {share} sure that the successes in 10 trials will number {interval}."
        )
    layout = stage(outcome_axis(start, future, windows), axis(height), t=10)
    return Scene(
        start.steps,
        [Panel(layout, windows, camera.headroom(peaks), marks, hover=(say(t"value"), height))],
        [say(headline)],
    )
