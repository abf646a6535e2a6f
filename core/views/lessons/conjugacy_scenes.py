"""A family's moment generating function, and one belief on two scales."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.marginal import Marginal
from ...inference.trajectory import Trajectory, animation_steps
from ...lessons.exponential import ExponentialFamily
from ...lessons.scales import SCALES, Rescaled
from ...scene import camera
from ...scene.scene import Line, Mark, Panel, Scene, axis, column, row, stage
from ...text.digits import show, show_within
from ..panels import narration
from ..panels.belief_panel import distribution_marks
from ..panels.display import Display
from ..panels.estimates import Estimates
from .likelihood_scenes import data_panel


@allowing_nan
def family_scene(family: ExponentialFamily) -> Scene:
    values, symbol = family.sweep(), family.model.parameters[0].symbol
    mean, variance = (family.value(formula, values) + 0 * values for formula in (family.mean, family.variance))
    means = list(map(show, mean.tolist()))
    left = data_panel(family, values, "")
    panels = [replace(left, marks=[*left.marks, Mark("rule", "posterior", column(mean), label="mean", values=means)])]
    caption = "Its moment generating function has no simple form, or is infinite for every t above 0."
    if family.mgf:
        t = row(np.linspace(-1, 1, 81)) / np.median(np.abs(mean) + np.sqrt(variance))
        within = family.value(family.mgf_within, values) if family.mgf_within else np.inf
        t = np.clip(t, -0.98 * column(within), 0.98 * column(within)) + 0 * column(values)
        reach = row([t.min(), t.max()])
        marks = [
            Mark(
                "lines",
                "ink",
                t,
                np.minimum(family.value(family.mgf, column(values), t=t), 30),
                label="M(t)",
                size=column(3),
            ),
            Mark("lines", "posterior", reach, 1 + column(mean) * reach, size=column(2)),
            Mark("point", "posterior", column(0), column(1), label="slope", values=means),
        ]
        panels.append(Panel(stage(axis("t"), axis("moment generating function")), reach, row([0, 3]), marks))
        caption = "M(t) is the mean of exp(ty). It passes through 1 at t = 0, where its slope is the mean."
    readout = [Line("posterior", [means], "Mean"), Line("ink", [list(map(show, variance.tolist()))], "Variance")]
    headlines = [f"{family.title}, {symbol} = {show(own)}." for own in values.tolist()]
    return Scene(np.arange(len(values)), panels, headlines, (), [caption], readout)


def _scale_panel(marginal: Marginal, title: str, limits: tuple[float, float], marked: dict[str, Floats]) -> Panel:
    ranges = camera.bulk(marginal)
    windows = camera.follow(ranges, limits, (0, 1), marked["mle"][:, None], fill=0.36)
    marks, peaks, _ = distribution_marks(marginal, windows, camera.reach(windows, limits), "posterior", "slide")
    names = {"ink": "median", "mle": "MLE", "map": "MAP"}
    marks += [Mark("rule", role, column(own), label=names[role]) for role, own in marked.items()]
    return Panel(stage(axis(title), axis("density")), camera.padded(windows), camera.headroom(peaks), marks)


@allowing_nan
def two_scales_scene(start: Trajectory) -> Scene:
    trajectory = start.at(animation_steps(start.data.rows))
    name, own = trajectory.names[0], Estimates(trajectory, 0, Display())
    if name not in SCALES or len(own.marginal.atoms()[0]):
        raise InputError("This view needs a prior with a density, on p or on the variance.")
    scale = SCALES[name]
    other = Rescaled(own.marginal, scale)
    first = {"ink": own.marginal.median, "mle": own.mle, "map": own.map}
    second = {"ink": other.median, "mle": scale.forth(own.mle), "map": other.mode}
    panels = [
        _scale_panel(own.marginal, own.title, own.limits, first),
        _scale_panel(other, scale.title, (scale.lowest, np.inf), second),
    ]
    back = {role: scale.back(values) for role, values in second.items()}
    titles = {"mle": "MLE", "ink": "Median", "map": "MAP"}
    readout = [Line(role, [own.texts(first[role]), own.texts(back[role])], title) for role, title in titles.items()]
    symbol = own.parameter.symbol
    captions = [
        f"Turned back into {symbol}, the right-hand MLE and median are the same, but its MAP "
        f"is {show_within(b, abs(a - b))}, not {show_within(a, abs(a - b))}."
        if abs(a - b) > 1e-6 * abs(a)
        else "The same belief on two scales. Each stretch of an axis changes the density, and so can move its peak."
        for a, b in zip(first["map"].tolist(), back["map"].tolist(), strict=True)
    ]
    tokens, kinds = narration.tokens(trajectory)
    headlines = narration.headlines(trajectory, tokens)
    return Scene(
        trajectory.steps, panels, headlines, (), captions, readout, ["First", f"Second, as {symbol}"], tokens, kinds
    )
