"""Replicated data sets beside the real one."""

import html

import numpy as np

from ...inference.prediction import predictive_check
from ...inference.trajectory import Trajectory
from ...scene import camera
from ...scene.histograms import bin_edges, binned, centres, piling
from ...scene.scene import Line, Mark, Panel, Scene, axis, column, row, short, stage
from ...text.digits import show, show_within

TITLES = {"zeros": "number of zeros", "switches": "number of switches", "sd": "standard deviation"}


def check_scene(trajectory: Trajectory, statistic: str) -> Scene:
    check, title = predictive_check(trajectory.at(trajectory.data.rows), statistic), TITLES.get(statistic, statistic)
    labels = trajectory.data.labels
    title = f"count of {short(labels[0])}" if labels and statistic == "zeros" else title
    named = (
        {"tickvals": list(range(len(labels))), "ticktext": [html.escape(short(own, 8), quote=False) for own in labels]}
        if labels
        else {}
    )
    size, observed = len(check.replicated), check.observed
    edges = bin_edges(check.replicated, np.array([observed]), 40)
    filled = piling(check.replicated[:, None], edges)
    width = float(np.ptp(edges)) / 10
    marks = [
        Mark("bars", "posterior", centres(edges), filled, label="replicates"),
        Mark("rule", "likelihood", column(np.r_[np.nan, check.replicated]), cue="evidence"),
        Mark("rule", "truth", column(observed), cue="still", label=f"real data: {show_within(observed, width)}"),
    ]
    main = Panel(
        stage(axis(f"{title} of a data set"), axis("replicated data sets")),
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
            [Mark("bars", role, centres(shared), counts)],
            "side",
            name,
        )
        for role, counts, name in (("truth", real, "The real data"), ("likelihood", copies, "This replicate"))
    ]
    below, above = (
        np.r_[0, np.cumsum(test(check.replicated, observed))].tolist() for test in (np.less_equal, np.greater_equal)
    )
    captions = ["Each replicate is a data set of the same size, simulated from one draw of the posterior."]
    for count in range(1, size + 1):
        fewer, side = min((below[count], "low"), (above[count], "high"))
        verdict = " The model does not produce data like these." if count >= 50 and fewer <= 0.01 * count else ""
        verb = "has" if fewer == 1 else "have"
        captions.append(f"{fewer} of {count} replicates {verb} a {title} as {side} as the real data's.{verdict}")
    readout = [
        Line("truth", [[show_within(observed, width)]], "Real"),
        Line("likelihood", [["—", *(show_within(own, width) for own in check.replicated.tolist())]], "This one"),
        Line("posterior", [list(map(show, below))], "As low"),
        Line("posterior", [list(map(show, above))], "As high"),
    ]
    headlines = ["The real data.", *(f"Replicate {count + 1} of {size}." for count in range(size))]
    return Scene(np.arange(size + 1), [main, *sides], headlines, captions=captions, readout=readout)
