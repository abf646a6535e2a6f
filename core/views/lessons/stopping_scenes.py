"""A p-value beside the posterior and the Bayes factor, and the rule for stopping."""

import numpy as np

from ...analysis import update
from ...arrays import Floats, allowing_nan
from ...errors import InputError
from ...families import FAMILIES
from ...lessons.repetition import Experiment
from ...lessons.stopping import (
    MOST_FLIPS,
    SIGNIFICANT,
    STRONG,
    chance_of_alarm,
    p_value_fixed_flips,
    p_value_fixed_tails,
    verdicts,
)
from ...scene import camera
from ...scene.marks import Bars, HorizontalRule, Path, Point
from ...scene.scene import Line, Panel, Scene, axis, column, row, stage
from ...text.digits import show, show_chance, show_percent
from ...text.messages import Plural, say
from ..panels.belief_panel import distribution_marks

_VERDICTS = {"series1": "p < 0.05", "posterior": t"97.5% sure", "series2": t"Bayes factor > 20"}
MOST_OF_EACH = 40


@allowing_nan
def peeking_scene(prior: str, truth: float, seed: int) -> Scene:
    n = np.arange(MOST_FLIPS + 1)
    experiment = Experiment("proportion", prior, 1)
    flips = experiment.run(np.full(MOST_FLIPS, experiment.check(truth)), seed)
    ours, (once, ever) = verdicts(prior, np.r_[0, np.cumsum(flips)], n), chance_of_alarm(prior, truth)
    x, across = row(n), row([0, MOST_FLIPS])
    paths = [
        Path(role, x, row(100 * chances), label=say(name))
        for (role, name), chances in zip(_VERDICTS.items(), ever, strict=True)
    ]
    paths.append(Path("quiet", x, row(100 * once[0]), label=say(t"p < 0.05, one look")))
    layout = stage(axis(t"flips so far"), axis(t"% of all experiments stopped"), r=140)
    # The paths start at 0, where their names need room above the axis.
    heights = row([-0.08, 1]) * max(110 * ever.max(), 10)
    panels = [Panel(layout, across, heights, paths, title=say(t"Stop at the first alarm"))]
    for role, title, values, bar in (
        ("series1", t"p-value", ours.p_value, SIGNIFICANT),
        ("series2", t"Bayes factor", ours.bayes_factor, STRONG),
    ):
        logs = np.log10(np.r_[values, bar, 1])
        marks = [HorizontalRule("quiet", column(logs[-2]), cue="still", label=show(bar)), Path(role, x, row(logs[:-2]))]
        layout = stage(
            axis(""),
            axis(title, type="log", nticks=4, **({"dtick": 1} if np.ptp(logs) < 5 else {})),
            t=22,
            b=26,
            l=76,
            r=44,
        )
        extent = camera.padded(row([logs.min(), logs.max()]), 0.15)
        panels.append(Panel(layout, across, extent, marks, "side", say(t"One experiment") if role == "series1" else ""))
    sure = [HorizontalRule("quiet", column(level), cue="still") for level in (SIGNIFICANT / 2, 1 - SIGNIFICANT / 2)]
    layout = stage(axis(""), axis("P(p > 0.5)", dtick=0.5), t=8, b=26, l=76, r=44)
    panels.append(
        Panel(layout, across, row([-0.05, 1.05]), [*sure, Path("posterior", x, row(ours.above_half))], "side")
    )
    readout = [
        Line("series1", [list(map(show_chance, ours.p_value.tolist()))], say(t"p-value, two-sided")),
        Line("posterior", [list(map(show_chance, ours.above_half.tolist()))], "P(p > 0.5)"),
        Line("series2", [list(map(show, ours.bayes_factor.tolist()))], say(t"Bayes factor")),
    ]
    captions = [say(t"Is the coin fair? Test after every flip, and stop as soon as it looks biased.")]
    for shares in np.minimum(ever[:, 1:], 1).T.tolist():
        by_p, by_posterior, by_factor = map(show_percent, shares)
        caption = (
            t"Peeking so far gives false alarms in {by_p} of experiments by the p-value, "
            t"{by_posterior} by the posterior, and {by_factor} by the Bayes factor."
            if truth == 0.5
            else t"Peeking so far gives alarms in {by_p} of experiments by the p-value, "
            t"{by_posterior} by the posterior, and {by_factor} by the Bayes factor."
        )
        captions.append(say(caption))
    headlines = [
        say(
            Plural(heads, t"{show(heads)} head in {count}.", t"{show(heads)} heads in {count}.")
            if count
            else t"Before any flip."
        )
        for count, heads in enumerate(np.r_[0, np.cumsum(flips)].tolist())
    ]
    tokens = ["TH"[int(flip)] for flip in flips]
    return Scene(n, panels, headlines, (), captions, readout, tokens=tokens, token_kinds=flips.astype(int).tolist())


def _tail_panel(chances: Floats, heads: int, title: str, p_value: float, step: int) -> Panel:
    x, shown = row(np.arange(chances.size)), column(np.arange(4) >= step)
    marks = [
        Bars("quiet", x, row(chances), faint=True),
        Bars("series1", x, np.where(x >= heads, chances, 0) * shown),
        Point(
            "series1",
            column(heads),
            column(chances[heads]),
            label=say(t"one-sided p = {show_chance(p_value)}"),
            strength=shown,
        ),
    ]
    layout = stage(axis(t"heads, if the coin is fair"), axis(t"probability"))
    return Panel(layout, row([-0.7, chances.size - 0.3]), row([0, 1.15 * chances.max()]), marks, title=title)


@allowing_nan
def stopping_rule_scene(prior: str, heads: int, tails: int) -> Scene:
    if not (0 <= heads <= MOST_OF_EACH and 1 <= tails <= MOST_OF_EACH):
        raise InputError(t"Give from 0 to {MOST_OF_EACH} heads, and from 1 to {MOST_OF_EACH} tails.")
    n, fair = heads + tails, np.float64(0.5)
    planned, waited = p_value_fixed_flips(heads, tails), p_value_fixed_tails(heads, tails)
    by_flips = FAMILIES["binomial"].log_density(np.arange(n + 1.0), fair, float(n))
    by_tails = FAMILIES["negative_binomial"].log_density(np.arange(max(heads + 7.0, 2 * tails + 7)), fair, float(tails))
    panels = [
        _tail_panel(np.exp(by_flips), heads, say(Plural(n, t"Planned: {n} flip", t"Planned: {n} flips")), planned, 1),
        _tail_panel(
            np.exp(by_tails),
            heads,
            say(Plural(tails, t"Planned: until {tails} tail", t"Planned: until {tails} tails")),
            waited,
            2,
        ),
    ]
    final, window = update("bernoulli", prior, [1] * heads + [0] * tails, steps=[n]), row([0, 1])
    marks, peaks, _ = distribution_marks(
        final["p"], window, window, "posterior", "still", strength=column(np.arange(4) == 3), shade=row([0, 0.5])
    )
    panels.append(
        Panel(
            stage(axis(t"chance of heads, p"), axis(t"density"), l=52),
            window,
            camera.headroom(peaks),
            marks,
            title=say(t"The posterior, under either plan"),
        )
    )
    planned_p, waited_p = show_chance(planned, 5), show_chance(waited, 5)
    chance = show_chance(final.ask("p <= 0.5")[0])
    captions = [
        t"Two people saw the very same flips. They had different plans for when to stop.",
        Plural(
            n,
            t"With {n} flip planned, a fair coin gives {heads} or more heads with probability {planned_p}.",
            t"With {n} flips planned, a fair coin gives {heads} or more heads with probability {planned_p}.",
        ),
        Plural(
            tails,
            t"Flipping until {tails} tail, it does so with probability {waited_p}.",
            t"Flipping until {tails} tails, it does so with probability {waited_p}.",
        ),
        t"The two likelihoods differ only by a constant, so there is one posterior, with P(p ≤ 0.5) = {chance}.",
    ]
    headline = (
        Plural(tails, t"1 head and {tails} tail.", t"1 head and {tails} tails.")
        if heads == 1
        else Plural(tails, t"{heads} heads and {tails} tail.", t"{heads} heads and {tails} tails.")
    )
    return Scene(np.arange(4), panels, [say(headline)], (), list(map(say, captions)))
