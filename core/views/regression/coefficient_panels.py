"""Parameter space: two coefficients together, an interval for each, and the evidence for each degree."""

import html
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from ...arrays import Floats, Values, allowing_nan
from ...inference.quadrature.posterior import step_groups
from ...inference.regression.linear import LinearPosterior
from ...inference.regression.trajectory import RegressionTrajectory
from ...scene import camera
from ...scene.contours import ellipses
from ...scene.marks import Bars, Dots, HorizontalRule, Lines, Mark, Rings, VerticalRule
from ...scene.scene import Panel, axis, column, row, short, stage
from ...text.messages import say
from ..panels.estimates import Estimates
from ..panels.joint_panel import CONTOURS, MASSES, patches, point_marks, ring_rows
from .samples import Samples


def _true_contours(trajectory: RegressionTrajectory, samples: Samples, many: Floats) -> tuple[Floats, Floats]:
    """Traced on grids that lean along the ridge, which an upright grid would miss."""
    usable, found = np.isfinite(samples.centre[:, 0]), []
    for group in filter(len, (steps[usable[steps]] for steps in step_groups(trajectory.fit, 2))):
        covariance = samples.covariance[group[len(group) // 2]]
        lean = float(np.nan_to_num(covariance[0, 1] / covariance[0, 0]))
        drawn = np.stack([many[group, :, 0], many[group, :, 1] - lean * many[group, :, 0]], 1)
        boxes = np.moveaxis(np.quantile(drawn, [0.004, 0.996], 2), 0, -1)

        def surface(values: Sequence[Values], at: Values, lean: float = lean, first: int = group[0]) -> Floats:
            return trajectory.posterior.log_density([values[0], values[1] + lean * values[0]], at + first)

        x, y = ring_rows(surface, patches(boxes + np.diff(boxes) * [-0.2, 0.2], 36), usable[group])
        found.append((group, x, y + lean * x))
    rings = np.full((2, len(usable), max((x.shape[1] for _, x, _ in found), default=1)), np.nan)
    for group, x, y in found:
        rings[:, group, : x.shape[1]] = x, y
    return rings[0], rings[1]


def _likelihood_lines(trajectory: RegressionTrajectory, samples: Samples, pair: list[int], windows: Floats) -> Mark:
    """One point fixes only the line's height there, so its contours are parallel lines."""
    model, design, steps = trajectory.likelihood, trajectory.design, trajectory.steps
    if not len(design.y):
        return Lines("likelihood", column(np.nan), column(np.nan))
    rows = np.maximum(steps - 1, 0)
    terms = np.broadcast_to(
        model.design({name: values[rows] for name, values in design.predictors.items()}), samples.centre.shape
    )
    y, constant = design.y[rows, None], np.broadcast_to(design.constant, design.y.shape)[rows, None]
    if isinstance(trajectory.posterior, LinearPosterior):
        heights = y + constant * trajectory.posterior.noise[:, None] * [-1, 0, 1]
    else:
        share = y / constant
        # All successes, or none, have no peak: these are where the likelihood is 0.2, 0.5 and 0.8.
        edge = logit(np.array([0.2, 0.5, 0.8]) ** (1 / constant)) * np.where(share > 0.5, 1, -1)
        heights = np.where(share % 1 == 0, edge, logit(share) + np.array([-1, 0, 1]) / np.sqrt(y * (1 - share)))
    middle, half = windows.mean(2), np.diff(windows)[..., 0] / 2
    held = samples.centre.copy()
    held[:, pair] = middle
    gaps, normal = heights - model.offset - (terms * held).sum(1, keepdims=True), terms[:, pair] * half
    length = np.linalg.norm(normal, axis=1, keepdims=True)
    nearest, along = (gaps / length**2)[..., None] * normal[:, None], (normal / length)[:, ::-1] * [-1, 1]
    ends = nearest[:, :, None] + np.r_[np.linspace(-1.5, 1.5, 7), np.nan][:, None] * along[:, None, None]
    points = (middle[:, None, None] + ends * half[:, None, None]).reshape(len(steps), -1, 2)
    points[np.diff(steps, prepend=0) != 1] = np.nan
    return Rings("likelihood", points[..., 0], points[..., 1], "evidence", say(t"this point"))


@allowing_nan
def pair_panel(trajectory: RegressionTrajectory, samples: Samples, both: Sequence[Estimates]) -> Panel:
    pair, posterior = [estimates.index for estimates in both], trajectory.posterior
    title = CONTOURS
    if (
        trajectory.method == "numeric"
        and samples.many is not None
        and not any(len(estimates.marginal.atoms()[0]) for estimates in both)
    ):
        x, y = _true_contours(trajectory, samples, samples.many @ trajectory.design.to_written.T)[
            :: 1 if pair == [0, 1] else -1
        ]
    else:
        df = posterior.df if isinstance(posterior, LinearPosterior) else np.inf
        x, y = ellipses(samples.centre[:, pair], samples.covariance[:, pair][:, :, pair], MASSES, df)
        title = title if isinstance(posterior, LinearPosterior) else t"ellipses show the spread"
    windows = np.stack([camera.padded(estimates.windows) for estimates in both], 1)
    marks = [
        _likelihood_lines(trajectory, samples, pair, windows),
        Rings("posterior", x, y, "belief", say(t"posterior")),
    ]
    *points, peak = point_marks(
        [estimates.mle for estimates in both],
        [estimates.map for estimates in both],
        [estimates.truth for estimates in both],
    )
    layout = stage(axis(both[0].parameter.meaning, nticks=5), axis(both[1].parameter.meaning), t=26)
    return Panel(
        layout, windows[:, 0], windows[:, 1], [*marks, *points, replace(peak, label=say(t"MAP"))], title=say(title)
    )


@allowing_nan
def intervals_panel(each: Sequence[Estimates]) -> Panel:
    """Each coefficient on a scale of its own, about a common zero."""
    ends = np.stack([estimates.interval[:, 0] for estimates in each], 1)
    reach = np.nan_to_num(np.fmax.reduce(np.abs(ends[len(ends) // 2 :]), (0, 2)), nan=1)
    places = np.arange(len(each), dtype=float)
    lines = np.pad(np.clip(ends / reach[:, None], -3, 3), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan).reshape(
        len(ends), -1
    )
    marks: list[Mark] = [
        HorizontalRule("quiet", column(0), cue="still"),
        Lines("posterior", row(places.repeat(3)), lines, size=column(6)),
    ]
    marks += [
        Dots(
            role,
            row(places + shift),
            np.array([getattr(estimates, role) for estimates in each]).T / reach,
            label=say(label),
            size=column(4),
        )
        for role, label, shift in (("mle", t"MLE", -0.1), ("map", t"MAP", 0.1))
    ]
    names = [html.escape(short(estimates.parameter.name, 90 // len(each) + 2), quote=False) for estimates in each]
    left = axis(t"own scales", tickvals=[0], ticktext=["0"])
    layout = stage(axis("", tickvals=places.tolist(), ticktext=names, tickangle=0), left, t=8, b=26)
    return Panel(layout, row([-0.6, len(each) - 0.4]), row([-1.15, 1.15]), marks, "below")


def degrees_panel(chances: Floats, degree: int) -> Panel:
    """From each degree's probability, as an array (steps, degrees from 0)."""
    degrees = row(np.arange(chances.shape[1]))
    marks = [
        Bars("evidence", degrees, np.nan_to_num(chances)),
        VerticalRule("quiet", column(degree), cue="still", label=say(t"on show")),
    ]
    layout = stage(axis(t"degree of the polynomial", dtick=1), axis(t"probability, from the evidence"))
    return Panel(layout, row([-0.6, chances.shape[1] - 0.4]), row([0, 1.05]), marks)
