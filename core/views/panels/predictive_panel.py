"""Distributions over data not yet seen."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.marginal import Marginal
from ...inference.reasons import no_posterior
from ...inference.trajectory import Trajectory
from ...scene import camera
from ...scene.scene import Mark, Panel, Scene, axis, stage
from ...text.digits import show_percent, show_within
from .belief_panel import distribution_marks


def outcome_labels(trajectory: Trajectory, future: float | None) -> Sequence[str]:
    return trajectory.data.labels if future in (None, 1) else ()


def outcome_axis(trajectory: Trajectory, future: float | None, windows: Floats) -> dict[str, Any]:
    family = trajectory.likelihood.family
    if labels := outcome_labels(trajectory, future):
        names = [html.escape(label[:14], quote=False) for label in labels]
        return axis("the next observation", tickvals=list(range(len(names))), ticktext=names)
    unit = (
        "units of exposure"
        if family.trials == "exposure"
        else "trials"
        if family.kind == "yes or no"
        else "observations"
    )
    title = "the next observation" if future is None else f"the total over {future:g} more {unit}"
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
    return [
        "—"
        if lower != lower
        else show_within(lower, upper - lower) + f" to {show_within(upper, upper - lower)}" * (upper > lower)
        for lower, upper in ends.tolist()
    ]


def expectation_scene(trajectory: Trajectory, level: float) -> Scene:
    """The prior predictive, as a still picture."""
    start = trajectory.at(0)
    if reason := no_posterior(start, 0):
        raise InputError(f"This prior expects nothing in particular: {reason}.")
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
            "What this prior expects could not be computed accurately: it is too wide beside the likelihood."
        )
    marks, peaks, height = distribution_marks(predictive, windows, camera.reach(windows), "prior", "still", shade=ends)
    headline = "How often each label is expected."
    if not outcome_labels(start, future):
        marks.append(Mark("span", "prior", ends))
        share = show_percent(attained(predictive, ends)[0], 3)
        what = "the next observation will be" if future is None else f"the successes in {future:g} trials will number"
        headline = f"The prior is {share} sure that {what} {interval_texts(ends)[0]}."
    layout = stage(outcome_axis(start, future, windows), axis(height), t=10)
    return Scene(
        start.steps,
        [Panel(layout, windows, camera.headroom(peaks), marks, hover=("value", height))],
        [headline],
    )
