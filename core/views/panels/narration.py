"""The words beside the picture, for every step."""

import itertools
from collections.abc import Sequence

import numpy as np

from ...arrays import allowing_nan
from ...data.observations import Observations
from ...data.outcomes import COIN
from ...inference.exact.conjugate import Conjugate
from ...inference.reasons import no_posterior, why_missing
from ...inference.trajectory import Trajectory
from ...scene.palette import series
from ...scene.scene import Line
from ...text.digits import counted, show, show_chance, show_percent
from .display import Display
from .estimates import Estimates

BEATS = ("observe", "update", "posterior becomes prior")
_SPOKEN = {"H": "heads", "T": "tails"}


def spoken(data: Observations, label: str) -> str:
    return _SPOKEN[label] if data.labels == COIN else label


def _row_text(trajectory: Trajectory, row: int, digits: int) -> str:
    data, family = trajectory.data, trajectory.likelihood.family
    value = data.y[row]
    text = data.labels[int(value)][:24] if data.labels else show(value, digits)
    if family.trials and family.trials in data.columns:
        text += f" in {show(data.columns[family.trials][row], 4)}"
    return text if data.counts is None else f"{text} × {show(data.counts[row])}"


def _digits(data: Observations) -> int:
    """Enough to tell the observations apart, whatever offset they share."""
    spread = np.std(data.y[:200]) if data.rows else 0
    return int(np.clip(np.log10(np.abs(data.y[:200]).max() / spread) + 3, 3, 12)) if spread > 0 else 6


def tokens(trajectory: Trajectory) -> tuple[list[str], list[int]]:
    data, steps, digits = trajectory.data, trajectory.steps.tolist(), _digits(trajectory.data)
    if data.summary:
        return [f"summary of {show(data.summary['n'])}"] * (len(steps) - 1), [0] * (len(steps) - 1)
    pairs = list(itertools.pairwise(steps))
    texts = [_row_text(trajectory, a, digits) if b - a == 1 else f"+{b - a:,}" for a, b in pairs]
    kinds = [int(len(data.labels) == 2 and b - a == 1 and data.y[a] == 1) for a, b in pairs]
    if not trajectory.proper[0] and trajectory.proper.any():
        kinds[trajectory.proper.argmax() - 1] = 2
    return texts, kinds


def headlines(trajectory: Trajectory, texts: Sequence[str]) -> list[str]:
    data, steps = trajectory.data, trajectory.steps.tolist()
    lines = ["Before any data." if data.rows else "No data yet."]
    for before, after, text in zip(steps, steps[1:], texts, strict=False):
        if data.summary:
            lines.append(f"All {counted(data.summary['n'], 'observation')} at once.")
        elif after - before == 1:
            lines.append(f"Step {after} of {data.rows:,}: {_SPOKEN.get(text, text) if data.labels == COIN else text}.")
        else:
            lines.append(f"Rows {before + 1:,}–{after:,} of {data.rows:,}, as a batch.")
    return lines


def equation(trajectory: Trajectory, view: Display, texts: Sequence[str]) -> list[Line]:
    size, likelihood = len(trajectory.steps), trajectory.likelihood
    names = trajectory.posterior.describe()
    priors = (names[:1] * size if view.all_data else names[:1] + names[:-1]) if names else ["prior"] * size
    given = "θ" if likelihood.has_labels else ", ".join(parameter.symbol for parameter in likelihood.parameters)
    single = np.diff(trajectory.steps) == 1
    seen = [
        "all data" if view.all_data else text if alone and not trajectory.data.summary else "batch"
        for text, alone in zip(texts, single.tolist(), strict=True)
    ]
    letter = "P" if likelihood.family.discrete else "f"

    def after_the_start(parts: Sequence[str]) -> list[list[str]]:
        return [["", *parts]]

    return [
        Line("prior", [priors]),
        Line("quiet", after_the_start(["×"] * (size - 1))),
        Line("likelihood", after_the_start([f"{letter}({text} | {given})" for text in seen])),
        Line("quiet", after_the_start(["→"] * (size - 1))),
        Line("posterior", after_the_start(names[1:] if names else ["posterior"] * (size - 1))),
    ]


@allowing_nan
def _weights(estimates: Estimates) -> list[str]:
    """What the prior counts as, at each step, where a conjugate rule can say."""
    posterior, data = estimates.trajectory.posterior, estimates.trajectory.data
    if not isinstance(posterior, Conjugate) or not posterior.prior_is_proper:
        return [""] * len(posterior.proper)
    rule = posterior.rule
    worth = rule.worth(posterior.known, *posterior.distribution.written)
    plain = estimates.trajectory.likelihood.known.get("exposure") == 1
    noun = "flip" if data.labels == COIN else "observation" if plain else rule.units
    counts_as = f"The prior counts as {counted(round(float(worth[0]), 9), noun)}"
    return [
        f"{counts_as}, {show_percent(share)} of the weight" if share < 1 else counts_as
        for share in (worth[0] / worth).tolist()
    ]


def _gap(mle: float, peak: float, width: float, weight: str) -> str:
    gap = peak - mle
    if abs(gap) <= 1e-7 * (width or abs(mle)):
        return (
            f"{weight}, yet it leaves the MAP equal to the MLE."
            if weight
            else "The prior leaves the MAP equal to the MLE."
        )
    pull = f"pulls the MAP {show(abs(gap), 2)} {'above' if gap > 0 else 'below'} the MLE."
    return f"{weight}, and {pull}" if weight else f"The prior {pull}"


def captions(each: Sequence[Estimates]) -> list[str]:
    """One sentence on the gap between MLE and MAP, or on why one of them is missing."""
    first, lines = each[0], []
    trajectory, weights = first.trajectory, _weights(first)
    mles, peaks = (np.array([getattr(own, name) for own in each]).T for name in ("mle", "map"))
    with np.errstate(all="ignore"):
        furthest = np.nan_to_num(np.abs(peaks - mles) / np.array([own.widths for own in each]).T).argmax(1).tolist()
    no_mle, no_peak = np.isnan(mles).any(1).tolist(), np.isnan(peaks).any(1).tolist()
    for step, (index, weight) in enumerate(zip(furthest, weights, strict=True)):
        parts = []
        if step and trajectory.proper[step] and not trajectory.proper[step - 1]:
            parts.append("This observation makes the posterior proper.")
        if no_mle[step] or no_peak[step]:
            parts += [f"{weight}."] * bool(weight)
            if reason := no_posterior(trajectory, step):
                parts.append(f"No MAP, mean or interval: {reason}.")
            elif no_peak[step]:
                parts.append(f"No MAP: {why_missing(trajectory, 'map', '', step)}.")
            if no_mle[step]:
                parts.append(f"No MLE{' yet' * (step < 3)}: {why_missing(trajectory, 'mle', '', step)}.")
        else:
            gap = _gap(mles[step, index], peaks[step, index], each[index].widths[step], weight)
            parts.append(gap if len(each) == 1 or "equal" in gap else f"{gap[:-1]} in {each[index].parameter.name}.")
        if (
            len(each) == 1
            and trajectory.proper[step]
            and np.isnan(first.marginal.mean[step])
            and not no_posterior(trajectory, step)
        ):
            parts.append(f"No mean: {why_missing(trajectory, 'mean', '', step)}.")
        lines.append(" ".join(parts))
    return lines


def readout(each: Sequence[Estimates]) -> tuple[list[Line], list[str]]:
    trajectory, view = each[0].trajectory, each[0].view
    if trajectory.likelihood.has_labels:
        lines = [
            Line("ink", [own.mle_texts, own.map_texts, own.texts(own.marginal.mean)], own.parameter.name)
            for own in each
        ]
        columns = ["MLE", "MAP", "Mean"]
    else:
        lines = [
            Line("mle", [own.mle_texts for own in each], "MLE"),
            Line("map", [own.map_texts for own in each], "MAP"),
            Line("posterior", [own.texts(own.marginal.mean) for own in each], "Mean"),
            Line("posterior", [own.interval_texts for own in each], view.interval_name),
        ]
        columns = [own.parameter.symbol for own in each] if len(each) > 1 else []
    if (weights := trajectory.posterior.weights) is not None:
        for part, weight in enumerate(weights.T):
            lines.append(
                Line(
                    series(part),
                    [list(map(show_chance, np.ravel(weight).tolist()))],
                    f"Weight of part {part + 1}",
                    np.ravel(weight),
                )
            )
    return lines, columns
