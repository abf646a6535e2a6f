"""What will be seen next, and how surprising each observation was."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.marginal import Marginal
from ...inference.prediction import plug_in, surprises
from ...inference.reasons import no_posterior
from ...inference.trajectory import Trajectory, animation_steps
from ...scene import camera
from ...scene.scene import Line, Mark, Panel, Scene, axis, column, row, so_far, stage
from ...text.digits import show, show_chance, show_percent, show_within
from ..panels import narration
from ..panels.belief_panel import distribution_marks
from ..panels.display import Display
from ..panels.estimates import Estimates
from ..panels.predictive_panel import attained, interval_texts, outcome_axis, outcome_labels, outcome_windows
from ..panels.trace_panel import against_n, along_n


def as_kind(marks: list[Mark], kind: Literal["bars", "dots"]) -> list[Mark]:
    """Several distributions on the same whole numbers need different shapes to be told apart."""
    return [replace(mark, kind=kind) if mark.kind == "stems" else mark for mark in marks]


def one_row(mark: Mark, index: int = 0) -> Mark:
    assert mark.x is not None and mark.y is not None
    return replace(mark, x=mark.x[[min(index, len(mark.x) - 1)]], y=mark.y[[index]], cue="still", shade=None)


def parameter_panel(estimates: Estimates, title: str) -> Panel:
    windows = np.tile([estimates.windows[:, 0].min(), estimates.windows[:, 1].max()], (len(estimates.windows), 1))
    # Held still, so that its narrowing can be seen, unless it would start out as a needle.
    if np.diff(estimates.bulk)[-1, 0] < np.ptp(windows[0]) / 40:
        windows = estimates.windows
    marks, peaks, _ = distribution_marks(
        estimates.marginal, windows, camera.reach(windows, estimates.limits), "posterior", "slide", 48
    )
    layout = stage(axis(estimates.title), axis("", visible=False), l=14)
    return Panel(layout, camera.padded(windows), camera.headroom(peaks), marks, "side", title)


def _band(trajectory: Trajectory, ends: Floats, title: str, label: str) -> Panel:
    settled = ends[len(ends) // 7 :]
    extent = np.nan_to_num([np.fmin.reduce(settled[:, 0]), np.fmax.reduce(settled[:, 1])])
    band = Mark("band", "posterior", row(along_n(trajectory)[0]), ends.T, label=label)
    return against_n(trajectory, title, extent + np.array([0, extent[0] == extent[1]]), [band])


@allowing_nan
def _plug_in_sentences(predictive: Marginal, guess: Marginal, labels: tuple[str, ...], level: float) -> list[str]:
    """How the MLE's own prediction compares with the predictive."""
    at = predictive.steps[:, None]
    if labels:
        index = np.arange(len(labels), dtype=float)
        fair, own = predictive.cdf(index, at) - predictive.cdf(index - 1, at), np.exp(guess.logpdf(index, at))
        rarest = np.nan_to_num(own, nan=1).argmin(1)
        return [
            (
                f"The MLE gives {labels[i]} a chance of {show_chance(b)}"
                if b
                else f"The MLE calls {labels[i]} impossible"
            )
            + f"; the predictive gives it {show_chance(a)}."
            for i, a, b in zip(rarest, fair[at[:, 0], rarest].tolist(), own[at[:, 0], rarest].tolist(), strict=True)
        ]
    ends = guess.eti(level)
    claimed, held = attained(guess, ends).tolist(), attained(predictive, ends).tolist()
    return [
        f"The MLE's plug-in is {show_percent(a, 3)} sure of {text}; the predictive gives that {show_percent(b, 3)}."
        for text, a, b in zip(interval_texts(ends), claimed, held, strict=True)
    ]


@allowing_nan
def next_scene(start: Trajectory, view: Display, future: float | None) -> Scene:
    trajectory = start.at(animation_steps(start.data.rows))
    predictive, estimates = (
        trajectory.predictive(future),
        Estimates(trajectory, 0, replace(view, highest_density=False)),
    )
    windows, ends = outcome_windows(trajectory, predictive, future), predictive.eti(view.level)
    known, labels = (
        camera.reach(windows),
        tuple(narration.spoken(trajectory.data, own) for own in outcome_labels(trajectory, future)),
    )
    guesses = {name: plug_in(trajectory, name, future) for name in ("map", "mle")}

    marks, peaks, height = distribution_marks(
        predictive, windows, known, "posterior", "slide", label="posterior predictive", shade=None if labels else ends
    )
    before = [replace(one_row(mark), role="prior", label="prior predictive") for mark in marks]
    before = [
        replace(mark, kind="curve") if mark.kind == "stems" and mark.x is not None and mark.x.size > 25 else mark
        for mark in before
    ]
    marks = as_kind(marks, "bars") + before
    prior_peak: Floats = np.fmin(3 * peaks, float(peaks[0]))
    peaks = np.fmax(peaks, prior_peak)
    for name, guess in guesses.items():
        own, own_peaks, _ = distribution_marks(
            guess, windows, known, name, "slide", 56, label=f"{name.upper()} plug-in"
        )
        marks += [
            replace(mark, size=column(3.5)) if mark.kind == "dots" and mark.x is not None and mark.x.size > 14 else mark
            for mark in as_kind(own, "dots")
        ]
        peaks = np.fmax(peaks, own_peaks.clip(max=2.5 * peaks))
    marks += [] if labels else [Mark("span", "posterior", ends)]
    tops = row([0, 1.12]) if len(labels) == 2 else camera.headroom(peaks)
    main = Panel(
        stage(outcome_axis(trajectory, future, windows), axis(height)),
        windows,
        tops,
        marks,
        title="Prediction: the data",
        hover=("value", height),
    )

    if labels:
        index = float(len(labels) == 2)
        each = {"posterior": predictive, **guesses}
        chances = {name: own.cdf(index, own.steps) - own.cdf(index - 1, own.steps) for name, own in each.items()}
        titles = {"posterior": f"P({labels[int(index)][:12]})", "map": "by the MAP", "mle": "by the MLE"}
        readout = [Line(name, [list(map(show_chance, own.tolist()))], titles[name]) for name, own in chances.items()]
    else:
        coverage = ["—" if own != own else show_percent(own, 3) for own in attained(predictive, ends).tolist()]
        spreads = np.nan_to_num(np.diff(ends)[:, 0]).tolist()
        readout = [
            Line("posterior", [interval_texts(ends)], "Predicted range"),
            Line("posterior", [coverage], "It holds"),
            Line("posterior", [list(map(show_within, predictive.mean.tolist(), spreads, strict=False))], "Mean"),
            Line("posterior", [list(map(show, predictive.sd.tolist()))], "sd"),
        ]
    captions = _plug_in_sentences(predictive, guesses["mle"], labels, view.level)
    for step in range(predictive.size):
        if reason := no_posterior(trajectory, step):
            captions[step] = f"No predictive: {reason}."
        elif np.isnan(ends[step]).any():
            captions[step] = "No predictive: it could not be computed accurately."
        elif not guesses["mle"].proper[step]:
            captions[step] = (
                "There is no MLE to plug in." if step else "Before any data, the predictive is the prior predictive."
            )
        if not labels and np.isnan(predictive.mean[step]) and np.isfinite(ends[step]).all():
            captions[step] += " Its tails are too heavy for a mean."
    below = [] if labels else [_band(trajectory, ends, "data", "the prediction")]
    below.append(
        _band(trajectory, estimates.interval[:, 0], estimates.parameter.name, "the parameter, which narrows to a point")
    )
    tokens, kinds = narration.tokens(trajectory)
    panels = [main, parameter_panel(estimates, "Inference: the parameter"), *below]
    return Scene(
        trajectory.steps,
        panels,
        narration.headlines(trajectory, tokens),
        (),
        captions,
        readout,
        tokens=tokens,
        token_kinds=kinds,
    )


@allowing_nan
def _just_before(trajectory: Trajectory) -> list[Panel]:
    """The prediction that each single observation met. Rows with constants of their own met no common one."""
    if trajectory.data.columns or trajectory.data.summary:
        return []
    predictive, earlier = trajectory.predictive(), np.maximum(np.arange(len(trajectory.steps)) - 1, 0)
    windows = outcome_windows(trajectory, predictive, None)
    marks, peaks, height = distribution_marks(
        predictive, windows, camera.reach(windows), "prior", "slide", label="the prediction just before"
    )
    marks = [
        replace(mark, x=mark.x[np.minimum(earlier, len(mark.x) - 1)], y=mark.y[earlier])
        for mark in marks
        if mark.x is not None and mark.y is not None
    ]
    seen = np.where(
        np.diff(trajectory.steps, prepend=0) == 1, np.r_[np.nan, trajectory.data.y][trajectory.steps], np.nan
    )
    marks = [*as_kind(marks, "bars"), Mark("rule", "likelihood", column(seen), cue="evidence", label="observed")]
    layout = stage(outcome_axis(trajectory, None, windows), axis(height))
    return [Panel(layout, windows[earlier], camera.headroom(peaks)[earlier], marks, hover=("value", height))]


@allowing_nan
def surprise_scene(start: Trajectory) -> Scene:
    trajectory = start.at(animation_steps(start.data.rows))
    if not trajectory.data.rows:
        raise InputError("There are no observations to be surprised by yet.")
    each, total = np.r_[0, surprises(trajectory)], -trajectory.log_evidence
    x, counts = along_n(trajectory)[0], np.diff(trajectory.n, prepend=0)
    average = each / np.maximum(counts, 1)
    heights = Mark("dots", "likelihood", row(x[1:]), so_far(average[1:]), faint=len(x) > 60)
    panels = [
        *_just_before(trajectory),
        against_n(trajectory, "surprise of one", np.array([average.min(), average.max() + 1e-9]), [heights]),
        against_n(
            trajectory,
            "their sum",
            np.array([total.min(), total.max() + 1e-9]),
            [Mark("path", "posterior", row(x), row(total))],
        ),
    ]
    if len(panels) == 2:
        panels[0] = replace(panels[0], slot="main")
    given = "probability" if trajectory.likelihood.family.discrete else "density"
    captions = ["A surprise is minus the log of what the prediction gave to what then happened."] + [
        f"The prediction gave this a {given} of {show(np.exp(-own))}, so its surprise is {show(own)}."
        if count == 1 and abs(own) < 500
        else f"These {show(count)} observations add a surprise of {show(own)}."
        for own, count in zip(each[1:].tolist(), counts[1:].tolist(), strict=True)
    ]
    readout = [
        Line("likelihood", [["—", *map(show, each[1:].tolist())]], "Surprise"),
        Line("posterior", [[show(own, 4) for own in total.tolist()]], "Sum"),
        Line("ink", [[show(-own, 4) for own in total.tolist()]], "Log evidence"),
    ]
    tokens, kinds = narration.tokens(trajectory)
    return Scene(
        trajectory.steps,
        panels,
        narration.headlines(trajectory, tokens),
        (),
        captions,
        readout,
        tokens=tokens,
        token_kinds=kinds,
    )
