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
from ...scene.marks import Curve, HorizontalRule, Point, VerticalRule
from ...scene.scene import Line, Panel, Scene, axis, column, row, stage
from ...text.digits import show
from ...text.messages import Plural, Text, say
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
        raise InputError(t"This lesson takes from 1 to {MOST_ROWS} observations. The Update page takes more.")
    return trajectory


def _parameter_axis(family: ExponentialFamily) -> dict[str, object]:
    parameter = family.model.parameters[0]
    return axis(t"{parameter.meaning}, {parameter.symbol}")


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
    bottom = axis(t"the observation, y", **({"dtick": 1} if members.whole and high - low < 14 else {}))
    return Panel(stage(bottom, axis(height)), windows[:1], row([0, 1.12 * peaks.max()]), marks, title=title)


def likelihood_area(flat: Trajectory) -> float:
    """The likelihood over the posterior, which under a flat prior is the same everywhere."""
    marginal = flat.posterior.marginals[0]
    return float(
        np.exp(flat.fit([marginal.median], marginal.steps) - marginal.logpdf(marginal.median, marginal.steps))[-1]
    )


def _about_the_area(family: ExponentialFamily, first: Trajectory) -> Text:
    symbol = family.model.parameters[0].symbol
    if not first.proper[0]:
        return t"Over {symbol} the whole area is infinite: nothing makes it 1."
    if (area := show(likelihood_area(first))) != "1":
        return t"Over {symbol} the whole area is {area}: nothing makes it 1."
    other = f"{2 * abs(first.data.y[0]) + 1:.2g}"
    if (elsewhere := show(likelihood_area(_flat(family, other)))) == "1":
        return t"Over {symbol} the whole area is 1, but only by a quirk of this family."
    return t"Over {symbol} the whole area happens to be 1 for this y. For y = {show(float(other))} it is {elsewhere}."


@allowing_nan
def two_readings_scene(family: ExponentialFamily, data: str) -> Scene:
    first = _flat(family, data).at(1)
    y, values, symbol = (
        float(first.data.y[0]),
        family.sweep(first.mle[family.parameter][0]),
        family.model.parameters[0].symbol,
    )
    x, discrete = _grid(family, first.mle[family.parameter]), family.model.family.discrete
    likelihood, heights = (np.exp(first.fit([grid], np.intp(0))) for grid in (x, values))
    left = data_panel(family, values, say(t"Fix {symbol}: a distribution over y"), y)
    top = row([0, max(left.y[0, 1], 1.12 * likelihood.max())])
    seen, fixed = show(y), [show(value) for value in values.tolist()]
    link = HorizontalRule("quiet", column(heights))
    marks = [
        Curve("likelihood", x, likelihood, "still", say(t"likelihood")),
        link,
        Point("mle", column(values), column(heights), label=f"{symbol} =", values=fixed),
    ]
    point = Point("mle", column(y), column(heights), label=f"y = {seen}")
    panels = [
        Panel(left.stage, left.x, top, [*left.marks, link, point], title=left.title),
        Panel(
            stage(_parameter_axis(family), axis(t"likelihood")),
            x[:, [0, -1]],
            top,
            marks,
            title=say(t"Fix y = {seen}: a likelihood"),
        ),
    ]
    over_y = (
        t"Over y the chances add up to 1 for every {symbol}."
        if discrete
        else t"Over y the area comes to 1 for every {symbol}."
    )
    caption = f"{say(over_y)} {say(_about_the_area(family, first))}"
    formula = [
        f"p(y = {seen} | {symbol} = {value}) = {show(height)}"
        for value, height in zip(fixed, heights.tolist(), strict=True)
    ]
    return Scene(
        np.arange(len(values)),
        panels,
        [say(t"One function, two readings.")],
        [Line("likelihood", [formula])],
        [caption],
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
    peak = VerticalRule("mle", column(estimates.mle), label=say(t"MLE"), values=estimates.mle_texts)
    window, bottom = x[:, [0, -1]], _parameter_axis(family)
    floor = 1.25 * np.nanmin(np.r_[top[1:, 0], -4]) - 6
    extent = row([floor, max(np.nanmax(top), one[1:].max(), 0) + 0.5])
    products = [
        Curve("likelihood", x, 0.6 * np.exp(one) / each_top, "pile", say(t"this observation"), faint=True),
        Curve("ink", x, np.exp(every - top), label=say(t"their product"), size=column(3.5)),
        peak,
    ]
    sums = [
        Curve("likelihood", x, np.maximum(one, 2 * floor), "pile", base=floor, faint=True),
        Curve("ink", x, np.maximum(every, 2 * floor), label=say(t"their sum"), base=floor, size=column(3.5)),
        peak,
    ]
    panels = [
        Panel(stage(bottom, axis(t"likelihood (rescaled)")), window, row([0, 1.1]), products),
        Panel(stage(bottom, axis(t"log likelihood")), window, extent, sums),
    ]
    logs = np.nan_to_num(best[1:], nan=-np.inf)
    captions = [
        say(t"Each observation brings a curve. Independent observations multiply, so their logarithms add.")
    ] + [
        say(
            t"The product peaks at {show(product)}, and the sum at its logarithm, {show(log)}: both at the MLE."
            if log > -700
            else t"The product and the sum peak at the same place."
        )
        for log, product in zip(logs.tolist(), np.exp(logs).tolist(), strict=True)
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
    for heights, title in ((ordered, say(t"This exact sequence")), (counted_only, say(t"This count, in any order"))):
        tops = 1.15 * heights.max(1, keepdims=True) * np.array([0, 1])
        layout = stage(_parameter_axis(bernoulli), axis(t"likelihood"), l=72)
        panels.append(Panel(layout, row([0, 1]), tops, [Curve("likelihood", x, heights)], title=title))
    windows = np.tile([0.0, 1.0], (len(n), 1))
    marks, peaks, _ = distribution_marks(sequence["p"], windows, windows, "posterior", "slide")
    layout = stage(axis("p"), axis(t"density"), l=52)
    panels.append(Panel(layout, windows[:1], camera.headroom(peaks), marks, title=say(t"The posterior from either")))
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    powers = [
        f"p{str(z).translate(raised)} (1 − p){str(trials - z).translate(raised)}"
        for z, trials in zip(heads.astype(int), n.astype(int), strict=True)
    ]
    formulas = [
        say(t"{formula}, for both" if ways == 1 else t"{formula}, and {show(ways)} times that")
        for formula, ways in zip(powers, orders.tolist(), strict=True)
    ]
    cancels = say(t"That constant does not depend on p, so it cancels: here under a flat prior.")
    captions = [
        say(Plural(ways, t"The count has {show(ways)} order.", t"The count has {show(ways)} orders.")) + " " + cancels
        for ways in orders.tolist()
    ]
    tokens, kinds = narration.tokens(sequence)
    headlines = [
        say(Plural(z, t"{show(z)} success in {trials:.0f}.", t"{show(z)} successes in {trials:.0f}."))
        for z, trials in zip(heads.tolist(), n, strict=True)
    ]
    return Scene(
        sequence.steps, panels, headlines, [Line("likelihood", [formulas])], captions, tokens=tokens, token_kinds=kinds
    )
