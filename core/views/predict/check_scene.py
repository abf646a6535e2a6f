"""Replicated data sets beside the real one."""

import html

import numpy as np

from ...inference.prediction import predictive_check
from ...inference.trajectory import Trajectory
from ...scene import camera
from ...scene.histograms import bin_edges, binned, centres, piling
from ...scene.marks import Bars, VerticalRule
from ...scene.scene import Line, Panel, Scene, axis, column, row, short, stage
from ...text.digits import show, show_within
from ...text.messages import Plural, Text, say

TITLES = {
    "minimum": t"Minimum",
    "maximum": t"Maximum",
    "mean": t"Mean",
    "median": t"Median",
    "sd": t"Standard deviation",
    "zeros": t"Number of zeros",
    "switches": t"Number of switches",
}
_AXES = {
    "minimum": t"minimum of a data set",
    "maximum": t"maximum of a data set",
    "mean": t"mean of a data set",
    "median": t"median of a data set",
    "sd": t"standard deviation of a data set",
    "zeros": t"number of zeros of a data set",
    "switches": t"number of switches of a data set",
}


def _tally(statistic: str, low: int, high: int, count: int) -> Text:
    """Of the replicates on the rarer side of the real data."""
    if count == 1:
        if low == high:
            return t"{statistic}: the first replicate equals the real data."
        return (
            t"{statistic}: the first replicate is below the real data."
            if low
            else t"{statistic}: the first replicate is above the real data."
        )
    if low < high:
        return Plural(
            low,
            t"{statistic}: {low} of {count} replicates is as low as the real data.",
            t"{statistic}: {low} of {count} replicates are as low as the real data.",
        )
    return Plural(
        high,
        t"{statistic}: {high} of {count} replicates is as high as the real data.",
        t"{statistic}: {high} of {count} replicates are as high as the real data.",
    )


def check_scene(trajectory: Trajectory, statistic: str) -> Scene:
    check, labels = predictive_check(trajectory.at(trajectory.data.rows), statistic), trajectory.data.labels
    title, bottom = say(TITLES[statistic]), _AXES[statistic]
    if labels and statistic == "zeros":
        label = short(labels[0])
        title, bottom = say(t"Count of {label}"), t"count of {label} of a data set"
    named = (
        {
            "tickvals": list(range(len(labels))),
            "ticktext": [html.escape(short(label, 8), quote=False) for label in labels],
        }
        if labels
        else {}
    )
    size, observed = len(check.replicated), check.observed
    edges = bin_edges(check.replicated, np.array([observed]), 40)
    filled = piling(check.replicated[:, None], edges)
    width = float(np.ptp(edges)) / 10
    value = show_within(observed, width)
    marks = [
        Bars("posterior", centres(edges), filled, label=say(t"replicates")),
        VerticalRule("likelihood", column(np.r_[np.nan, check.replicated]), cue="evidence"),
        VerticalRule("truth", column(observed), cue="still", label=say(t"real data: {value}")),
    ]
    main = Panel(
        stage(axis(bottom), axis(t"replicated data sets")),
        camera.padded(row(edges[[0, -1]]), 0.03),
        camera.headroom(np.maximum(filled.max(1), 4)),
        marks,
    )

    shared = bin_edges(check.replicates, check.data, 30)
    real, copies = (
        binned(check.data[None], shared),
        np.vstack([np.zeros(len(shared) - 1), binned(check.replicates, shared)]),
    )
    sides = [
        Panel(
            stage(axis("", **named), axis("", visible=False), l=14, t=22, b=26),
            row(shared[[0, -1]]),
            row([0, 1.1 * max(real.max(), np.quantile(copies.max(1), 0.9))]),
            [Bars(role, centres(shared), counts)],
            "side",
            name,
        )
        for role, counts, name in (
            ("truth", real, say(t"The real data")),
            ("likelihood", copies, say(t"This replicate")),
        )
    ]
    below, above = (
        np.r_[0, np.cumsum(test(check.replicated, observed))].tolist() for test in (np.less_equal, np.greater_equal)
    )
    captions = [say(t"Each replicate is a data set of the same size, simulated from one draw of the posterior.")]
    verdict = say(t"The model does not produce data like these.")
    for count in range(1, size + 1):
        tally = say(_tally(title, below[count], above[count], count))
        misfit = count >= 50 and min(below[count], above[count]) <= 0.01 * count
        captions.append(f"{tally} {verdict}" if misfit else tally)
    readout = [
        Line("truth", [[value]], say(t"Real")),
        Line(
            "likelihood",
            [["—", *(show_within(replicate, width) for replicate in check.replicated.tolist())]],
            say(t"This one"),
        ),
        Line("posterior", [list(map(show, below))], say(t"As low")),
        Line("posterior", [list(map(show, above))], say(t"As high")),
    ]
    headlines = [say(t"The real data."), *(say(t"Replicate {count + 1} of {size}.") for count in range(size))]
    return Scene(np.arange(size + 1), [main, *sides], headlines, captions=captions, readout=readout)
