"""The chances of several categories: a triangle for three, and a row for each."""

import html
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Values, allowing_nan
from ...scene import camera, curves
from ...scene.marks import Annotation, Curve, Dots, Lines, Mark, Path, Point, Rings
from ...scene.palette import series
from ...scene.scene import Panel, axis, column, row, short, stage
from ...text.messages import say
from .belief_panel import step_likelihood
from .estimates import Estimates
from .joint_panel import CONTOURS, Surface, patches, point_marks, ring_marks, ring_rows
from .trace_panel import against_n, along_n

_HEIGHT = np.sqrt(3) / 2
CORNERS = np.array([[0, 0], [1, 0], [0.5, _HEIGHT]])


_short = partial(short, longest=14)


def _projected(first: Values, second: Values) -> tuple[Values, Values]:
    """The first label's corner is at the left, the second's at the right, the third's on top."""
    third = 1 - first - second
    return second + third / 2, third * _HEIGHT


def _on_triangle(surface: Surface) -> Surface:
    @allowing_nan
    def flat(values: Sequence[Values], at: Values) -> Floats:
        third = 1 - values[0] - values[1]
        return np.where(third > 1e-4, surface([*values, np.maximum(third, 1e-4)], at), -np.inf)

    return flat


def _closing_in(boxes: Floats, centres: Values) -> tuple[Bools, Floats, Floats]:
    """The whole triangle, until the posterior is too small to read in it. First, the steps at which it is."""
    sizes = np.diff(boxes).max((1, 2))
    close = sizes < 0.14
    views = []
    for centre, full_view in zip(centres, ([-0.08, 1.08], [-0.09, _HEIGHT + 0.06]), strict=True):
        near = camera.follow(centre[:, None] + sizes[:, None] * [-0.7, 0.7], (-np.inf, np.inf), (0, 1), fill=0.5)
        views.append(np.where(close[:, None], near, full_view))
    # Room on the left for the inset.
    views[0][:, 0] -= 0.35 * close * np.diff(views[0])[:, 0]
    return close, views[0], views[1]


def _inset(names: Sequence[str], centres: Floats, close: Bools, x: Floats, y: Floats) -> list[Mark]:
    """In a close-up, the whole triangle in a corner of the window, with a dot where the close-up is."""

    def placed(across: Values, up: Values) -> tuple[Floats, Floats]:
        shares = 0.08 + 0.22 * across, 0.62 + 0.32 * up
        left, bottom = (np.where(close[:, None], window[:, :1], np.nan) for window in (x, y))
        return left + np.diff(x) * shares[0], bottom + np.diff(y) * shares[1]

    outline = CORNERS[[0, 1, 2, 0]].T
    return [
        Lines("quiet", *placed(*outline)),
        Dots("posterior", *placed(*centres[..., None]), size=column(4)),
        *(
            Annotation("quiet", *placed(across, up + (0.16 if up else -0.2)), label=short(name, 8), faint=True)
            for name, (across, up) in zip(names, CORNERS, strict=True)
        ),
    ]


@allowing_nan
def boxes_of(each: Sequence[Estimates]) -> Floats:
    """A little beyond each category's mass, as an array (steps, categories, 2)."""
    ranges = [np.where(np.isfinite(category.bulk), category.bulk, [0, 1]) for category in each]
    return np.clip(camera.padded(np.stack(ranges, 1), 0.15), 0, 1)


@allowing_nan
def triangle_panel(each: Sequence[Estimates]) -> Panel:
    trajectory, view = each[0].trajectory, each[0].view
    boxes = boxes_of(each)
    rings = _projected(
        *ring_rows(_on_triangle(trajectory.posterior.log_density), patches(boxes[:, :2], 56), trajectory.proper)
    )
    everywhere = np.tile([0.0, 1.0], (len(boxes), 2, 1))
    fit = step_likelihood(each[0])

    def likelihood_within(bounds: Floats) -> tuple[Values, Values]:
        return _projected(*ring_rows(_on_triangle(fit), patches(bounds, 56)))

    # One observation's contours owe nothing to the prior.
    likelihood = (
        likelihood_within(boxes[:, :2])
        if view.all_data
        else fit.totals.once("rings", lambda: likelihood_within(everywhere))
    )
    marks: list[Mark] = [Rings("quiet", row([0, 1, 0.5, 0]), row([0, 0, _HEIGHT, 0]), "still")]
    centres = np.array(_projected(*(boxes[:, :2].mean(2) / boxes.mean(2).sum(1, keepdims=True)).T))
    (close, *windows), names = _closing_in(boxes, centres), [category.parameter.name for category in each]
    for label, (x, y) in zip(map(_short, names), CORNERS, strict=True):
        marks.append(Point("quiet", column(np.where(close, np.nan, x)), column(y), label=say(t"all {label}")))
    marks += _inset(names, centres, close, windows[0], windows[1]) if close.any() else []
    marks += ring_marks(trajectory, view, likelihood, rings)
    marks += point_marks(
        *(_projected(getattr(each[0], name), getattr(each[1], name)) for name in ("mle", "map", "truth"))
    )
    hidden = axis("", visible=False)
    layout = stage(hidden, hidden, l=10, r=10, t=24, b=10)
    return Panel(layout, windows[0], windows[1], marks, title=say(CONTOURS))


@allowing_nan
def rows_panel(each: Sequence[Estimates]) -> Panel:
    count, view = len(each), each[0].view
    highest = np.fmax.reduce([category.bulk[:, 1] for category in each])
    windows = camera.follow(np.c_[0 * highest, highest], (0, 1), (0, 1))
    known, marks = np.tile([0.0, 1.0], (len(windows), 1)), []
    for index, category in enumerate(each):
        base, drawn = (
            count - 1 - index,
            curves.of_marginal(category.marginal, windows, known, 48 if count <= 6 else 24),
        )
        tops: Floats = camera.headroom(drawn.peak)[:, 1:]
        heights = (drawn.y / tops).clip(max=1.1) * 0.92
        shade = category.interval[:, :2].reshape(len(windows), -1)
        marks.append(
            Curve(
                "posterior",
                drawn.x,
                base + heights,
                view.cue,
                say(t"posterior") if index == 0 else "",
                base=base,
                shade=shade,
                faint=count > 6,
            )
        )
        for role, x, name in (
            ("truth", category.truth, t"true"),
            ("mle", category.mle, t"MLE"),
            ("map", category.map, t"MAP"),
        ):
            label = say(name) if index == count - 1 and count != 3 else ""
            marks.append(Point(role, column(x), column(base), label=label))
    names = [html.escape(_short(category.parameter.name), quote=False) for category in each][::-1]
    left = axis("", tickvals=list(range(count)), ticktext=names)
    margin = min(24 + 8 * max(len(_short(category.parameter.name)) for category in each), 130)
    layout = stage(axis(t"chance of each label"), left, l=margin, t=12)
    return Panel(
        layout, camera.padded(windows), row([-0.12 * count**0.5, count]), marks, "side" if count == 3 else "main"
    )


def shares_panel(each: Sequence[Estimates]) -> Panel:
    trajectory = each[0].trajectory
    x, means = row(along_n(trajectory)[0]), np.array([category.marginal.mean for category in each])
    largest = np.argsort(-np.nan_to_num(means[:, -1]))[:6].tolist()
    marks = [
        Path(series(place), x, row(means[index]), label=_short(each[index].parameter.name))
        for place, index in enumerate(largest)
    ]
    return against_n(trajectory, t"mean", np.array([0, np.nan_to_num(means).max() or 1], float), marks)
