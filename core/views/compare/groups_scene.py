"""Two groups, learnt side by side."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

import numpy as np

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.contrast import Contrast
from ...inference.groups import Groups
from ...inference.trajectory import MOST_STEPS, Trajectory, animation_steps
from ...scene import camera, curves
from ...scene.palette import series
from ...scene.scene import Line, Mark, Panel, Scene, axis, column, row, short, stage
from ...text.digits import counted, show, show_chance
from ..panels.belief_panel import distribution_marks
from ..panels.display import Display
from ..panels.estimates import Estimates
from ..panels.predictive_panel import interval_texts
from .prior_scenes import shared_windows

_SURE = 1e-6


def _short_names(labels: Iterable[str]) -> list[str]:
    """A label that is a number is called a group, so that "P(1 > 2)" is never shown."""
    names = [f"group {own}" if not any(map(str.isalpha, own)) else own for own in labels]
    cut = [short(own, 16) for own in names]
    shared = len(list(takewhile(bool, map(str.__eq__, *names, strict=False))))
    return cut if cut[0] != cut[1] else [f"…{own[shared - 4 : shared + 7]}" for own in names]


def _chance(chance: float) -> str:
    """The integration does not reach further into the tails."""
    return f"< {_SURE:f}" if chance < _SURE else f"> {1 - _SURE:f}" if chance > 1 - _SURE else show_chance(chance)


@allowing_nan
def _contrast_panel(contrast: Contrast, ends: Floats, title: str) -> Panel:
    even = float(contrast.ratio)
    ranges = contrast.rough_range(2.4)
    if contrast.ratio:
        furthest: Floats = 3 * contrast.rough_range(1)[:, 1]
        ranges[:, 1] = np.minimum(ranges[:, 1], furthest)
    windows = camera.follow(
        ranges,
        (0 if contrast.ratio else -np.inf, np.inf),
        (even - 1, even + 1),
        np.full((len(ends), 1), even),
        fill=0.36,
    )
    lowest = np.maximum(windows[:, :1], 1e-9 if contrast.ratio else -np.inf)
    x = curves.evenly(camera.padded(ranges, 0.2).clip(lowest, windows[:, 1:]), 44)
    heights = np.exp(contrast.logpdf(x, contrast.steps[:, None]))
    marks = [
        Mark("curve", "posterior", x, heights, shade=ends),
        Mark("span", "posterior", ends),
        Mark("rule", "ink", column(even), cue="still", label="no difference"),
    ]
    return Panel(
        stage(axis(title), axis("", visible=False), l=14, t=24, b=42),
        windows,
        camera.headroom(heights.max(1)),
        marks,
        "side",
    )


@allowing_nan
def groups_scene(named: Mapping[str, Trajectory], parameter: str, view: Display, future: float | None) -> Scene:
    (a, b), names = named.values(), _short_names(named)
    first, second = names
    new = "next" if "new" in " ".join(names).lower().split() else "new"
    steps = animation_steps(max(a.data.rows, b.data.rows))
    groups = Groups(a, b, parameter, steps)
    like = Estimates(groups.trajectories[0], a.names.index(parameter), view)
    windows = shared_windows([camera.bulk(own) for own in (groups.a, groups.b)], like)
    known, marks, peaks, height = camera.reach(windows, like.limits), [], [], "density"
    for index, own in enumerate((groups.a, groups.b)):
        drawn, peak, height = distribution_marks(
            own,
            windows,
            known,
            series(index),
            "slide",
            label=names[index],
        )
        marks += drawn
        peaks.append(peak)
    panels = [
        Panel(
            stage(axis(like.title), axis(height)),
            camera.padded(windows),
            camera.headroom(np.fmax(*peaks)),
            marks,
            hover=(like.parameter.symbol, height),
        )
    ]

    above = groups.a_exceeds_b
    try:
        new_above = np.full(len(steps), np.nan) if a.likelihood.has_labels else groups.new_a_exceeds_new_b(future)
        caption = (
            f"P({first} > {second}) is about {parameter}, and can reach certainty. "
            f"Whether a {new} {first} exceeds a {new} {second} stays open."
        )
    except InputError as error:
        new_above, caption = np.full(len(steps), np.nan), str(error)
    readout = [
        Line("posterior", [list(map(_chance, above.tolist()))], f"P({first} > {second})"),
        Line("likelihood", [list(map(_chance, new_above.tolist()))], f"P({new} {first} > {new} {second})"),
    ]
    for sign, exists in (("−", groups.continuous), ("/", groups.has_ratio)):
        if exists:
            contrast, title = groups.ratio if sign == "/" else groups.difference, f"{first} {sign} {second}"
            ends = contrast.eti(view.level)
            panels.append(_contrast_panel(contrast, ends, title))
            readout.append(Line("ink", [interval_texts(ends)], f"{title}, {view.interval_name}"))
    x = row(np.arange(len(steps)) if steps[-1] <= MOST_STEPS else np.log10(np.where(steps > 0, steps, np.nan)))
    bottom = axis(
        "rows of each group so far",
        **({"type": "log", "dtick": 1} if steps[-1] > MOST_STEPS else {"dtick": 1} if steps[-1] < 8 else {}),
    )
    paths = [
        Mark("path", "posterior", x, row(above), label=f"{first} > {second}"),
        Mark("path", "likelihood", x, row(new_above), label=f"{new} {first} > {new} {second}"),
    ]
    panels.append(
        Panel(
            stage(bottom, axis("chance", nticks=3), t=8, b=42, r=min(90 + 8 * len(first + second), 250)),
            row([0, max(x[0, -1], 1)]),
            row([-0.05, 1.05]),
            paths,
            "below",
        )
    )
    counts = [own.n[picked].tolist() for own, picked in zip(groups.trajectories, groups.picked, strict=True)]
    headlines = [
        f"{counted(own, 'observation')} of {first}, {show(other)} of {second}."
        for own, other in zip(*counts, strict=True)
    ]
    notes = (
        []
        if groups.continuous
        else ["The difference and the ratio are drawn only for parameters without point masses or whole-number values."]
    )
    return Scene(steps, panels, headlines, (), [caption], readout, notes=notes)
