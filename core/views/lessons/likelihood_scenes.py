"""What a likelihood is: one function read two ways, a product of many, and the same up to a constant."""

import numpy as np
from scipy.special import binom

from ...analysis import update
from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...inference.log_likelihood import LogLikelihood
from ...inference.trajectory import Trajectory
from ...lessons.exponential import ExponentialFamily
from ...scene import camera, curves
from ...scene.scene import Line, Mark, Panel, Scene, axis, column, row, stage
from ...text.digits import counted, show
from ..panels import narration
from ..panels.belief_panel import distribution_marks
from ..panels.display import Display
from ..panels.estimates import Estimates

MOST_ROWS = 60
_POINTS = 161


def _flat(family: ExponentialFamily, data: str) -> Trajectory:
    """Under a flat prior the posterior is the likelihood's own shape."""
    trajectory = update(family.likelihood, f"{family.parameter} ~ flat", data)
    if not 1 <= trajectory.data.rows <= MOST_ROWS or trajectory.data.summary:
        raise InputError(f"This lesson takes from 1 to {MOST_ROWS} observations. The Update page takes more.")
    return trajectory


def _parameter_axis(family: ExponentialFamily) -> dict[str, object]:
    parameter = family.model.parameters[0]
    return axis(f"{parameter.meaning}, {parameter.symbol}")


def _grid(family: ExponentialFamily, include: Floats) -> Floats:
    allowed, seen = family.model.parameters[0].range, np.r_[family.sweep(include[0]), include[np.isfinite(include)]]
    ends = np.clip(camera.padded(row([seen.min(), seen.max()]), 0.25), allowed.lower, allowed.upper)
    return curves.evenly(ends + np.diff(ends) * np.array([1e-9, -1e-9]), _POINTS)


@allowing_nan
def data_panel(family: ExponentialFamily, values: Floats, title: str, include: float = np.nan) -> Panel:
    """The distribution of one observation, with a step for each value of the parameter."""
    members = family.members(values)
    ranges = members.quantile(np.array([0.01, 0.97]), members.steps[:, None])
    low, high = float(np.fmin(ranges.min(), include)), float(np.fmax(ranges.max(), include))
    low = 0 if family.model.family.values.lower >= 0 else low
    windows = np.tile(np.array([low, high]) + 0.6 * members.whole * np.array([-1, 1]), (len(values), 1))
    marks, peaks, height = distribution_marks(members, windows, windows, "ink", "slide")
    bottom = axis("the observation, y", **({"dtick": 1} if members.whole and high - low < 14 else {}))
    return Panel(stage(bottom, axis(height)), windows[:1], row([0, 1.12 * peaks.max()]), marks, title=title)


def likelihood_area(flat: Trajectory) -> float:
    """The likelihood over the posterior, which under a flat prior is the same everywhere."""
    marginal = flat.posterior.marginals[0]
    return float(
        np.exp(flat.fit([marginal.median], marginal.steps) - marginal.logpdf(marginal.median, marginal.steps))[-1]
    )


@allowing_nan
def two_readings_scene(family: ExponentialFamily, data: str) -> Scene:
    first = _flat(family, data).at(1)
    y, values, symbol = (
        float(first.data.y[0]),
        family.sweep(first.mle[family.parameter][0]),
        family.model.parameters[0].symbol,
    )
    x, discrete = _grid(family, first.mle[family.parameter]), family.model.family.discrete
    likelihood, heights = (np.exp(first.fit([own], np.intp(0))) for own in (x, values))
    left = data_panel(family, values, f"Fix {symbol}: a distribution over y", y)
    top = row([0, max(left.y[0, 1], 1.12 * likelihood.max())])
    seen, fixed = show(y), [show(own) for own in values.tolist()]
    link = Mark("rule", "quiet", y=column(heights))
    marks = [
        Mark("curve", "likelihood", x, likelihood, "still", "likelihood"),
        link,
        Mark("point", "mle", column(values), column(heights), label=f"{symbol} =", values=fixed),
    ]
    point = Mark("point", "mle", column(y), column(heights), label=f"y = {seen}")
    panels = [
        Panel(left.stage, left.x, top, [*left.marks, link, point], title=left.title),
        Panel(
            stage(_parameter_axis(family), axis("likelihood")),
            x[:, [0, -1]],
            top,
            marks,
            title=f"Fix y = {seen}: a likelihood",
        ),
    ]
    area = show(likelihood_area(first)) if first.proper[0] else "infinite"
    ending = ", but only by a quirk of this family" if area == "1" else ": nothing makes it 1"
    caption = (
        f""
        f"Over y {'the chances add up' if discrete else 'the area comes'} "
        f"to 1 for every {symbol}. Over {symbol} the whole area is {area}{ending}."
    )
    formula = [
        f"p(y = {seen} | {symbol} = {own}) = {show(height)}"
        for own, height in zip(fixed, heights.tolist(), strict=True)
    ]
    return Scene(
        np.arange(len(values)), panels, ["One function, two readings."], [Line("likelihood", [formula])], [caption]
    )


@allowing_nan
def product_scene(family: ExponentialFamily, data: str) -> Scene:
    trajectory = _flat(family, data)
    estimates, steps = Estimates(trajectory, 0, Display()), np.arange(len(trajectory.steps))[:, None]
    x = _grid(family, np.r_[estimates.mle[-1], estimates.bulk[-1]])
    one = LogLikelihood.of(trajectory.likelihood, trajectory.data, trajectory.steps, cumulative=False)([x], steps)
    every = np.where(steps > 0, trajectory.fit([x], steps), np.nan)
    best = trajectory.fit([estimates.mle], steps[:, 0])
    top, each_top = np.fmax(every.max(1), best)[:, None], np.exp(one[1:]).max()
    peak = Mark("rule", "mle", column(estimates.mle), label="MLE", values=estimates.mle_texts)
    window, bottom = x[:, [0, -1]], _parameter_axis(family)
    floor = 1.25 * np.nanmin(np.r_[top[1:, 0], -4]) - 6
    extent = row([floor, max(np.nanmax(top), one[1:].max(), 0) + 0.5])
    products = [
        Mark("curve", "likelihood", x, 0.6 * np.exp(one) / each_top, "pile", "this observation", faint=True),
        Mark("curve", "ink", x, np.exp(every - top), label="their product", size=column(3.5)),
        peak,
    ]
    sums = [
        Mark("curve", "likelihood", x, np.maximum(one, 2 * floor), "pile", base=floor, faint=True),
        Mark("curve", "ink", x, np.maximum(every, 2 * floor), label="their sum", base=floor, size=column(3.5)),
        peak,
    ]
    panels = [
        Panel(stage(bottom, axis("likelihood (rescaled)")), window, row([0, 1.1]), products),
        Panel(stage(bottom, axis("log likelihood")), window, extent, sums),
    ]
    captions = ["Each observation brings a curve. Independent observations multiply, so their logarithms add."] + [
        f"The product peaks at {show(np.exp(own))}, and the sum at its logarithm, {show(own)}: both at the MLE."
        if own > -700
        else "The product and the sum peak at the same place."
        for own in np.nan_to_num(best[1:], nan=-np.inf).tolist()
    ]
    tokens, kinds = narration.tokens(trajectory)
    return Scene(
        trajectory.steps,
        panels,
        narration.headlines(trajectory, tokens),
        (),
        captions,
        tokens=tokens,
        token_kinds=kinds,
    )


@allowing_nan
def sequence_or_count_scene(bernoulli: ExponentialFamily, data: str) -> Scene:
    sequence = _flat(bernoulli, data)
    n, heads, x = sequence.n, sequence.fit.totals.total, row(np.linspace(0, 1, _POINTS))
    ordered = np.exp(sequence.fit([x], sequence.steps[:, None]))
    orders = binom(n, heads)
    counted_only = orders[:, None] * ordered
    panels = []
    for heights, title in ((ordered, "This exact sequence"), (counted_only, "This count, in any order")):
        tops = 1.15 * heights.max(1, keepdims=True) * np.array([0, 1])
        layout = stage(_parameter_axis(bernoulli), axis("likelihood"), l=72)
        panels.append(Panel(layout, row([0, 1]), tops, [Mark("curve", "likelihood", x, heights)], title=title))
    windows = np.tile([0.0, 1.0], (len(n), 1))
    marks, peaks, _ = distribution_marks(sequence["p"], windows, windows, "posterior", "slide")
    layout = stage(axis("p"), axis("density"), l=52)
    panels.append(Panel(layout, windows[:1], camera.headroom(peaks), marks, title="The posterior from either"))
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    formulas = [
        f"p{str(z).translate(raised)} (1 − p){str(own - z).translate(raised)}, and {show(ways)} times that"
        for z, own, ways in zip(heads.astype(int), n.astype(int), orders.tolist(), strict=True)
    ]
    captions = [
        f"The count has {counted(ways, 'order')}. "
        f"That constant does not depend on p, so it cancels: here under a flat prior."
        for ways in orders.tolist()
    ]
    tokens, kinds = narration.tokens(sequence)
    headlines = [
        f"{counted(z, 'success', 'successes')} in {own:.0f}." for z, own in zip(heads.tolist(), n, strict=True)
    ]
    return Scene(
        sequence.steps, panels, headlines, [Line("likelihood", [formulas])], captions, tokens=tokens, token_kinds=kinds
    )
