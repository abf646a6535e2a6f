"""A line being learnt, in data space and in parameter space."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, allowing_nan
from ...inference.reasons import no_posterior, remarks, why_missing
from ...inference.regression.trajectory import RegressionTrajectory
from ...inference.trajectory import animation_steps
from ...scene import camera
from ...scene.scene import Line, Panel, Scene, axis, short, stage
from ...text.digits import show, show_chance, show_within
from ..panels import narration
from ..panels.belief_panel import distribution_marks, estimate_marks
from ..panels.display import Display
from ..panels.estimates import Estimates
from ..panels.predictive_panel import interval_texts
from .coefficient_panels import degrees_panel, intervals_panel, pair_panel
from .data_panel import MOST_POINTS, data_panel, overprints, points
from .samples import samples_of


@dataclass(frozen=True)
class Framing:
    across: str = ""
    """The predictor along the horizontal axis."""
    pair: Sequence[str] = ()
    at: dict[str, float] = field(default_factory=dict)
    """Values of the predictors to forecast at."""
    degrees: Floats | None = None
    """Each polynomial degree's probability at each step, to show in place of the coefficients."""


def _single_panel(own: Estimates) -> Panel:
    windows = own.windows
    marks, peaks, height = distribution_marks(
        own.marginal, windows, camera.reach(windows), "posterior", "belief", label="posterior"
    )
    return Panel(
        stage(axis(own.parameter.meaning), axis(height)),
        windows,
        camera.headroom(peaks),
        [*marks, *estimate_marks(own)],
    )


def _roughly(chance: float) -> str:
    return "almost 1" if chance > 0.995 else "almost 0" if chance < 0.005 else f"{chance:.2f}"


def _forecasts(trajectory: RegressionTrajectory, at: dict[str, float], view: Display) -> list[str]:
    where = ", ".join(f"{short(name)} = {show(value, 10)}" for name, value in at.items())
    if not trajectory.likelihood.linear:
        chances = zip(
            trajectory.chance_at(at).tolist(), trajectory.chance_interval(at, view.level).tolist(), strict=True
        )
        return [
            f"At {where}: chance {show_chance(own, 2)} ({_roughly(low)} to {_roughly(high)})." * (own == own)
            for own, (low, high) in chances
        ]
    new = trajectory.forecast(at)
    pairs = zip(new.median.tolist(), new.eti(view.level).tolist(), interval_texts(new.eti(view.level)), strict=True)
    return [
        f"At {where}, expect {show_within(centre, ends[1] - ends[0])} ({text})." * (centre == centre)
        for centre, ends, text in pairs
    ]


def _captions(trajectory: RegressionTrajectory, degrees: Floats | None) -> list[str]:
    linear, size = trajectory.likelihood.linear, trajectory.design.size
    has_mle = np.isfinite(trajectory.mle[trajectory.names[0]]).tolist()
    usual = f"The MLE is {'least squares' if linear else 'the best-fitting curve'}. {trajectory.prior_in_words}"
    if trajectory.prior_is_automatic:
        usual = (
            "The MLE is least squares. The MAP is ridge regression on the standardised terms."
            if linear
            else "The MAP is the MLE, pulled towards a level curve."
        )
        usual = (
            f"{usual[:-1]}, with λ = {show(trajectory.ridge_penalty)}."
            if linear and np.isfinite(trajectory.ridge_penalty)
            else usual
        )
    captions = []
    for step, exists in enumerate(has_mle):
        if reason := no_posterior(trajectory, step):
            captions.append(f"No lines or intervals: {reason}.")
        elif not trajectory.n[step]:
            captions.append("Before any data, the lines are drawn from the prior.")
        elif not exists:
            captions.append(f"There is a posterior, but no MLE: {why_missing(trajectory, 'mle', '', step)}.")
        elif degrees is not None and np.isfinite(degrees[step]).all():
            best = int(degrees[step].argmax())
            verdict = " Least squares spends the extra terms on the noise." * (best < size - 1)
            captions.append(
                f"The evidence favours degree {best}, with probability {show_chance(degrees[step, best], 2)}.{verdict}"
            )
        else:
            captions.append(usual)
    return captions


@allowing_nan
def regression_scene(start: RegressionTrajectory, view: Display, framing: Framing) -> Scene:
    trajectory = start.at(animation_steps(start.data.rows))
    model, size, samples = trajectory.likelihood, trajectory.design.size, samples_of(trajectory)
    each = [Estimates(trajectory, index, view) for index in range(len(trajectory.names))]
    across = framing.across if framing.across in model.predictors else next(iter(model.predictors), "")
    forecasts = [Line("ink", [_forecasts(trajectory, framing.at, view)])] if framing.at else []
    panels = [data_panel(trajectory, samples, across, view, framing.at)]
    chosen = [
        each[trajectory.names.index(name)] for name in dict.fromkeys(framing.pair) if name in trajectory.names[:size]
    ]
    if framing.degrees is not None:
        panels.append(degrees_panel(framing.degrees, size - 1))
    elif size > 1:
        panels.append(pair_panel(trajectory, samples, [*chosen, *(own for own in each if own not in chosen)][:2]))
    elif trajectory.method != "sampled":
        panels.append(_single_panel(each[0]))
    if size > 2 and framing.degrees is None:
        panels.append(intervals_panel(each[:size]))
    readout = []
    for own in each if framing.degrees is None else ():
        name = short(own.parameter.name, 11)
        readout += [
            Line("ink", [own.mle_texts, own.map_texts], name),
            Line("posterior", [own.interval_texts], view.interval_name.split()[0]),
        ]
    tokens, _ = narration.tokens(trajectory)
    headlines = [
        own if own.endswith("batch.") else own.partition(":")[0].rstrip(".") + "."
        for own in narration.headlines(trajectory, tokens)
    ]
    notes = remarks(trajectory)[trajectory.prior_is_automatic :]
    notes += ["Points that coincide are nudged apart in the picture."] * overprints(*points(trajectory, across))
    notes += [f"{MOST_POINTS:,} of the points are drawn; all are used."] * (trajectory.data.rows > MOST_POINTS)
    return Scene(
        trajectory.steps,
        panels,
        headlines,
        forecasts,
        _captions(trajectory, framing.degrees),
        readout,
        ["MLE", "MAP"],
        beats=narration.BEATS,
        notes=notes,
    )
