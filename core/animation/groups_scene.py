"""Two groups, learnt side by side."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats, quietly
from ..digits import show_chance
from ..errors import InputError
from ..inference.groups import Contrast, Groups
from ..inference.trajectory import MOST_STEPS, Trajectory, animation_steps
from . import camera, curves
from .belief_panel import distribution_marks
from .compare_scenes import shared_windows
from .estimates import Estimates
from .options import View
from .palette import series
from .predictive_panel import interval_texts
from .scene import Line, Mark, Panel, Scene, axis, column, row, short, stage


@quietly
def _contrast_panel(contrast: Contrast, ends: Floats, title: str) -> Panel:
    even = float(contrast.ratio)
    ranges = contrast.rough_range(2.4)
    ranges[:, 1] = np.minimum(ranges[:, 1], 3 * contrast.rough_range(1)[:, 1]) if contrast.ratio else ranges[:, 1]
    windows = camera.follow(
        ranges,
        (0 if contrast.ratio else -np.inf, np.inf),
        (even - 1, even + 1),
        np.full((len(ends), 1), even),
        fill=0.36,
    )
    x = curves.evenly(
        np.clip(
            camera.padded(ranges, 0.2), np.maximum(windows[:, :1], 1e-9 if contrast.ratio else -np.inf), windows[:, 1:]
        ),
        44,
    )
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


@quietly
def groups_scene(named: Mapping[str, Trajectory], parameter: str, view: View, future: float | None) -> Scene:
    (a, b), names = named.values(), [short(name) for name in named]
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
            label=f"{'AB'[index]}: {names[index]}" if names[index] != "AB"[index] else names[index],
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
        caption = f"P(A > B) is about {parameter}, and can reach certainty. Whether a new A exceeds a new B stays open."
    except InputError as error:
        new_above, caption = np.full(len(steps), np.nan), str(error)
    readout = [
        Line("posterior", [list(map(show_chance, above.tolist()))], "P(A > B)"),
        Line("likelihood", [list(map(show_chance, new_above.tolist()))], "P(new A > new B)"),
    ]
    for title, exists in (("A − B", groups.continuous), ("A / B", groups.has_ratio)):
        if exists:
            contrast = groups.ratio if "/" in title else groups.difference
            ends = contrast.eti(view.level)
            panels.append(_contrast_panel(contrast, ends, title))
            readout.append(Line("ink", [interval_texts(ends)], f"{title}, {view.interval_name}"))
    x = row(np.arange(len(steps)) if steps[-1] <= MOST_STEPS else np.log10(np.where(steps > 0, steps, np.nan)))
    bottom = axis(
        "rows of each group so far",
        **({"type": "log", "dtick": 1} if steps[-1] > MOST_STEPS else {"dtick": 1} if steps[-1] < 8 else {}),
    )
    paths = [
        Mark("path", "posterior", x, row(above), label="A > B"),
        Mark("path", "likelihood", x, row(new_above), label="new A > new B"),
    ]
    panels.append(
        Panel(
            stage(bottom, axis("chance", nticks=3), t=8, b=42, r=110),
            row([0, max(x[0, -1], 1)]),
            row([-0.05, 1.05]),
            paths,
            "below",
        )
    )
    counts = [own.n[picked].tolist() for own, picked in zip(groups.trajectories, groups.picked, strict=True)]
    headlines = [f"{first:,.0f} observations of A, {second:,.0f} of B." for first, second in zip(*counts, strict=True)]
    notes = (
        []
        if groups.continuous
        else ["The difference and the ratio are drawn only for parameters without point masses or whole-number values."]
    )
    return Scene(steps, panels, headlines, (), [caption], readout, notes=notes)
