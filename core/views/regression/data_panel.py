"""The points so far, and the lines that could have made them."""

import numpy as np
from scipy.special import expit, ndtri, stdtrit

from ...arrays import Floats, Values, allowing_nan
from ...inference.regression.linear import LinearPosterior
from ...inference.regression.trajectory import RegressionTrajectory
from ...inference.starting_points import round_within
from ...scene import camera, curves
from ...scene.marks import Annotation, Area, Dots, Lines, Mark, VerticalRule
from ...scene.scene import Panel, axis, column, row, short, stage
from ...text.digits import show
from ...text.messages import say
from ..panels.display import Display
from .samples import Samples

MOST_POINTS = 1_000


def _window(values: Floats, include: float = np.nan) -> Floats:
    low, high = np.fmin.reduce(values, initial=include), np.fmax.reduce(values, initial=include)
    if not high > low:
        centre = np.nan_to_num(low)
        return row(centre + max(4.0, 1e-9 * abs(centre)) * np.array([-1, 1]))
    return camera.padded(row([low, high]), 0.14)


def _leaves_room(low: Floats, high: Floats, window: Floats) -> Floats:
    """For each step, 0 if a band would only tint the whole picture, and otherwise 1."""
    covered = (np.clip(high, *window[0]) - np.clip(low, *window[0])).mean(1) / np.ptp(window)
    return column(~(covered > 0.97))


def _band(x: Floats, low: Floats, high: Floats, role: str, strength: Floats) -> Area:
    return Area(
        role,
        np.c_[x, x[:, ::-1]],
        np.c_[low, high[:, ::-1]],
        strength=strength,
        opens_as="prior" if role == "posterior" else "",
    )


def points(trajectory: RegressionTrajectory, across: str) -> tuple[Floats, Floats]:
    design = trajectory.design
    x: Values = design.predictors.get(across, np.arange(len(design.y)) + 1.0)
    return x, design.y if trajectory.likelihood.linear else design.y / design.constant


def _rounded(window: Floats) -> list[float]:
    """To few enough digits for a link."""
    low, high = window[0].tolist()
    fine = (high - low) / 100
    return [round_within(end, fine) if 0 < fine < np.inf else end for end in (low, high)]


@allowing_nan
def data_windows(trajectory: RegressionTrajectory, across: str, at: dict[str, float], held: Floats | None) -> Floats:
    """The ranges of both axes, as an array (2, 2). Each stays as `held` while everything lies within it."""
    x, y = points(trajectory, across)
    place = at.get(across, np.nan)
    windows = np.array([_rounded(_window(x, place)), _rounded(camera.padded(_window(y), 0.08))])
    if held is not None:
        for index, values in enumerate((np.r_[x, place], y)):
            if not ((values < held[index, 0]) | (values > held[index, 1])).any():
                windows[index] = held[index]
    return windows if trajectory.likelihood.linear else np.array([windows[0], [-0.07, 1.07]])


def overprints(x: Floats, y: Floats) -> bool:
    """Whether so many points coincide that their pattern is lost. Data that can be dragged are never that many."""
    return len(x) > 300 and len(np.unique((x + 1j * y)[:MOST_POINTS])) < min(len(x), MOST_POINTS) / 2


def _nudged(values: Floats, seed: int) -> Floats:
    distinct = np.unique(values[:MOST_POINTS])
    gap = min(np.median(np.diff(distinct)), np.ptp(distinct) / 10) if len(distinct) > 1 else 0
    return np.asarray(values + np.random.RandomState(seed).uniform(-0.45, 0.45, len(values)) * gap)


def _point_marks(trajectory: RegressionTrajectory, x: Floats, y: Floats) -> list[Mark]:
    x, y = (_nudged(x, 1), _nudged(y, 2)) if overprints(x, y) else (x, y)
    steps, kept = trajectory.steps, np.unique(np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int))
    shown = np.c_[0 * steps, np.searchsorted(kept, steps)].astype(float)
    newest = np.where(np.diff(steps, prepend=0) == 1, steps, 0)
    return [
        Dots(
            "ink",
            row(np.r_[x[kept], np.nan, np.nan]),
            row(np.r_[y[kept], np.nan, np.nan]),
            size=column(4 if len(x) <= 200 else 2),
            shown=shown,
        ),
        Dots(
            "likelihood", column(np.r_[np.nan, x][newest]), column(np.r_[np.nan, y][newest]), "evidence", size=column(7)
        ),
    ]


@allowing_nan
def data_panel(
    trajectory: RegressionTrajectory,
    samples: Samples,
    across: str,
    view: Display,
    at: dict[str, float],
    held: Floats | None = None,
) -> Panel:
    """Along the predictor `across`, with any others at their values in `at`, or else at their average."""
    model, design, posterior = trajectory.likelihood, trajectory.design, trajectory.posterior
    seen_x, seen_y = points(trajectory, across)
    x_window, y_window = data_windows(trajectory, across, at, held)[:, None]
    straight = model.linear and all(dict(term.powers).get(across, 0) < 2 for term in model.terms)
    x = curves.evenly(x_window, 25 if straight else 49)
    terms, height = design.terms_at(design.centres | at | {across: x[0]}, x.size), float(np.ptp(y_window))

    def shown(line: Values) -> Floats:
        return np.asarray(
            np.clip(line, y_window[0, 0] - 40 * height, y_window[0, 1] + 40 * height) if model.linear else expit(line)
        )

    def curve(centred: Floats) -> Floats:
        return shown(centred @ terms.T + model.offset)

    tails, marks = np.array([1 - view.level, 1 + view.level]) / 2, []
    if isinstance(posterior, LinearPosterior):
        reach = np.where(np.isinf(posterior.df), ndtri(tails[1]), stdtrit(posterior.df, tails[1]))[:, None]
        for new, role, name in ((True, "quiet", t"band for new points"), (False, "posterior", t"band for the mean")):
            centre, width = posterior.line(terms, new)
            low, high = shown(centre - reach * width), shown(centre + reach * width)
            place = int(x.size * (0.28 if new else 0.8))
            edge = (high if new else low)[:, [place]]
            inside = np.where(
                (edge > y_window[0, 0]) & (edge < y_window[0, 1]), edge + height * (0.03 if new else -0.035), np.nan
            )
            drawn = _leaves_room(low, high, y_window)
            marks += [
                _band(x, low, high, role, drawn * (0.15 if new else 0.2)),
                Annotation(role, x[:, [place]], np.where(drawn, inside, np.nan), label=say(name), faint=True),
            ]
    elif samples.many is not None:
        # Averaged over a few nearby levels, or the separate draws would show as steps.
        levels = tails[:, None] + tails[0] * np.linspace(-0.5, 0.5, 5)
        ranks = (levels * samples.many.shape[1]).astype(np.intp)
        ends = np.array([np.sort(terms @ draws.T)[:, ranks].mean(2) for draws in samples.many])
        low, high = shown(np.moveaxis(ends, 2, 0) + model.offset)
        marks.append(_band(x, low, high, "posterior", 0.2 * _leaves_room(low, high, row([0, 1]))))
    stops = [0, x.size - 1] if straight else list(range(0, x.size, 1 + (len(trajectory.steps) > 100)))
    lines = np.pad(curve(samples.lines)[..., stops], ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    marks.append(
        Lines(
            "posterior",
            row(np.tile(np.r_[x[0, stops], np.nan], lines.shape[1])),
            lines.reshape(len(lines), -1),
            size=column(1.2),
            opens_as="prior",
            faint=True,
        )
    )
    if truth := [trajectory.truth[name] for name in model.names[: design.size] if name in trajectory.truth]:
        marks.append(Lines("truth", x, curve(row(truth) @ design.to_centred.T), "still", say(t"true")))
    marks += [
        Lines("mle", x, curve(trajectory.centred_mle), label=say(t"least squares" if model.linear else t"MLE")),
        Lines("map", x, curve(trajectory.centred_map), label=say(t"MAP")),
    ]
    places = {name: f"{short(name, 11)} = {show(value, 10)}" for name, value in at.items()}
    if place := places.pop(across, ""):
        marks.append(VerticalRule("ink", column(at[across]), cue="still", label=say(t"forecast at {place}")))
    outcome = trajectory.data.name
    left = outcome if model.linear else t"chance of success" if outcome == "y" else t"chance of {outcome}"
    others = short(", ".join(places.values()), 26)
    title = say(t"with {others}" if others else t"others at their average") if len(model.predictors) > 1 else ""
    layout = stage(axis(across or t"row"), axis(left), t=52 if others else 32)
    return Panel(layout, x_window, y_window, [*marks, *_point_marks(trajectory, seen_x, seen_y)], title=title)
