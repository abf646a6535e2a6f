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
from ...scene.marks import Curve, Path, Span, VerticalRule
from ...scene.palette import series
from ...scene.scene import Line, Panel, Scene, axis, column, row, short, stage
from ...text.digits import show, show_chance
from ...text.messages import Plural, say
from ..panels.belief_panel import distribution_marks
from ..panels.display import Display
from ..panels.estimates import Estimates
from ..panels.predictive_panel import interval_texts
from .prior_scenes import shared_windows

_SURE = 1e-6


def _short_names(labels: Iterable[str]) -> list[str]:
    """A label that is a number is called a group, so that "P(1 > 2)" is never shown."""
    names = [label if any(map(str.isalpha, label)) else say(t"group {label}") for label in labels]
    cut = [short(name, 16) for name in names]
    shared = len(list(takewhile(bool, map(str.__eq__, *names, strict=False))))
    return cut if cut[0] != cut[1] else [f"…{name[shared - 4 : shared + 7]}" for name in names]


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
        Curve("posterior", x, heights, shade=ends),
        Span("posterior", ends),
        VerticalRule("ink", column(even), cue="still", label=say(t"no difference")),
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
    # Beside a group that is itself called "new", that word would mislead.
    if "new" in " ".join(names).lower().split():
        event, stays_open = (
            t"next {first} > next {second}",
            t"Whether a next {first} exceeds a next {second} stays open.",
        )
    else:
        event, stays_open = t"new {first} > new {second}", t"Whether a new {first} exceeds a new {second} stays open."
    steps = animation_steps(max(a.data.rows, b.data.rows))
    groups = Groups(a, b, parameter, steps)
    like = Estimates(groups.trajectories[0], a.names.index(parameter), view)
    windows = shared_windows([camera.bulk(marginal) for marginal in (groups.a, groups.b)], like)
    known, marks, peaks, height = camera.reach(windows, like.limits), [], [], ""
    for index, marginal in enumerate((groups.a, groups.b)):
        drawn, peak, height = distribution_marks(marginal, windows, known, series(index), "slide", label=names[index])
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
        caption = say(t"P({first} > {second}) is about {parameter}, and can reach certainty.") + " " + say(stays_open)
    except InputError as error:
        new_above, caption = np.full(len(steps), np.nan), str(error)
    readout = [
        Line("posterior", [list(map(_chance, above.tolist()))], f"P({first} > {second})"),
        Line("likelihood", [list(map(_chance, new_above.tolist()))], f"P({say(event)})"),
    ]
    for sign, exists in (("−", groups.continuous), ("/", groups.has_ratio)):
        if exists:
            contrast, title = groups.ratio if sign == "/" else groups.difference, f"{first} {sign} {second}"
            ends = contrast.eti(view.level)
            panels.append(_contrast_panel(contrast, ends, title))
            readout.append(Line("ink", [interval_texts(ends)], say(t"{title}, {view.interval_name}")))
    x = row(steps if steps[-1] <= MOST_STEPS else np.log10(np.where(steps > 0, steps, np.nan)))
    bottom = axis(
        t"rows of each group so far",
        **({"type": "log", "dtick": 1} if steps[-1] > MOST_STEPS else {"dtick": 1} if steps[-1] < 8 else {}),
    )
    paths = [
        Path("posterior", x, row(above), label=f"{first} > {second}"),
        Path("likelihood", x, row(new_above), label=say(event)),
    ]
    panels.append(
        Panel(
            stage(bottom, axis(t"chance", nticks=3), t=8, b=42, r=min(90 + 8 * len(first + second), 250)),
            row([0, max(x[0, -1], 1)]),
            row([-0.05, 1.05]),
            paths,
            "below",
        )
    )
    counts = [group.n[picked].tolist() for group, picked in zip(groups.trajectories, groups.picked, strict=True)]
    headlines = [
        say(
            Plural(
                n,
                t"{show(n)} observation of {first}, {show(m)} of {second}.",
                t"{show(n)} observations of {first}, {show(m)} of {second}.",
            )
        )
        for n, m in zip(*counts, strict=True)
    ]
    note = t"The difference and the ratio are drawn only for parameters without point masses or whole-number values."
    return Scene(steps, panels, headlines, (), [caption], readout, notes=[] if groups.continuous else [say(note)])
