"""Bayes' rule as a unit square and as a crowd. Each observation takes three steps: weigh, rule out, rescale."""

import numpy as np

from ...arrays import Floats, Values
from ...lessons.bayes_rule import CROWD, Problem
from ...scene.marks import Annotation, Area, Icons, Lines, Mark
from ...scene.palette import series
from ...scene.scene import Line, Panel, Scene, axis, column, row, short, stage
from ...text.digits import show_chance
from ...text.messages import say

_WEIGH, _RULE_OUT, _RESCALE = range(3)
_GAP = 0.003
# The first colours of the series are too like those of the prior and the likelihood.
_ROLES = [series(index) for index in (3, 5, 4, 2, 1, 0)]


class _Timetable:
    """Which observation each step is about, and how far it has got. Step 0 is the prior alone."""

    def __init__(self, problem: Problem) -> None:
        steps = np.arange(3 * len(problem.seen) + 1)
        self.problem, self.phase, self.seen = (
            problem,
            np.where(steps > 0, (steps - 1) % 3, -1),
            np.maximum(steps - 1, 0) // 3,
        )
        self.taken = steps // 3
        self.widths = problem.beliefs[self.taken]
        self.likelihoods = np.vstack([problem.likelihoods, 0 * problem.prior])[self.seen]

    def during(self, *phases: int) -> Floats:
        return column(np.isin(self.phase, phases))


def _boxes(widths: Floats, heights: Floats, base: float = 0) -> tuple[Floats, Floats]:
    """Columns side by side, as outlines."""
    right, gap = np.cumsum(widths, 1), np.minimum(_GAP, widths / 4)
    left, right, top = right - widths + gap, right - gap, heights
    x, y = (
        np.stack([left, left, right, right, np.nan * top], -1),
        np.stack([base + 0 * top, top, top, base + 0 * top, np.nan * top], -1),
    )
    return x.reshape(len(x), -1), y.reshape(len(y), -1)


def _bare(x: list[float], y: list[float], marks: list[Mark]) -> Panel:
    hidden = axis("", visible=False)
    return Panel(stage(hidden, hidden, l=6, r=10, t=6, b=6), row(x), row(y), marks)


def _square(times: _Timetable, names: list[str]) -> Panel:
    problem, widths = times.problem, times.widths
    heights = np.where(times.during(_RESCALE), 1, times.likelihoods * (times.phase >= 0)[:, None])
    kept, middles = _boxes(widths, heights), np.cumsum(widths, 1) - widths / 2
    edges = np.c_[0 * widths[:, 0], np.cumsum(widths, 1)].repeat(2, 1)
    outline = np.c_[edges, edges[:, 0]], np.c_[0 * widths[:, 0], heights.repeat(2, 1), 0 * widths[:, :2]]
    evidences = [
        say(t"evidence: the area left, {show_chance(area)}")
        for area in np.r_[problem.evidences, 1][times.seen].tolist()
    ]
    marks: list[Mark] = [
        Area(
            "prior",
            *_boxes(widths, heights, 1),
            strength=0.55 * times.during(-1, _WEIGH) + 0.08 * times.during(_RULE_OUT),
        ),
        Area("likelihood", *kept, strength=times.during(_WEIGH, _RULE_OUT)),
        Area("posterior", *kept, strength=0.8 * times.during(_RESCALE)),
        Lines("evidence", *outline, strength=times.during(_RULE_OUT)),
        Annotation("evidence", column(0.5), column(0.96), values=evidences, strength=times.during(_RULE_OUT)),
    ]
    for index, name in enumerate(names):
        x = column(np.where(widths[:, index] > 0, middles[:, index], np.nan))
        shares, chances = (list(map(show_chance, table[:, index].tolist())) for table in (widths, times.likelihoods))
        above = column(np.minimum(heights[:, index] + 0.035, 0.96))
        marks += [
            Annotation(_ROLES[index], x, column(1.05), label=name),
            Annotation("prior", x, column(-0.05), values=shares, strength=1 - times.during(_RESCALE)),
            Annotation("posterior", x, column(-0.05), values=shares, strength=times.during(_RESCALE)),
            Annotation("likelihood", x, above, values=chances, strength=times.during(_WEIGH, _RULE_OUT)),
        ]
    return _bare([-0.01, 1.01], [-0.1, 1.1], marks)


def _places(counts: Values) -> tuple[list[Floats], list[Floats], float]:
    """Each hypothesis's members in columns across the unit square, and the height of one."""
    rows = max(round(np.sqrt(counts.sum() * 0.8)), 3)
    place = np.arange(counts.sum())
    x, y = (place // rows + 0.5) / max(np.ceil(counts.sum() / rows), 3), (place % rows + 0.5) / rows
    cuts = np.cumsum(counts)[:-1]
    return np.split(x, cuts), np.split(y, cuts), 1 / rows


def _crowd(times: _Timetable, names: list[str]) -> Panel:
    counts, size = times.problem.crowd, len(times.phase)
    layouts, marks = [_places(sizes) for sizes in counts], []
    heights = column([layouts[taken][2] for taken in times.taken])
    for index in range(len(names)):
        staying, leaving = np.full((2, 2, size, max(counts[0, index], 1)), np.nan)
        for step, (taken, phase) in enumerate(zip(times.taken, times.phase, strict=True)):
            x, y = (places[index] for places in layouts[taken][:2])
            kept = counts[taken + (phase in (_WEIGH, _RULE_OUT)), index]
            # The lowest stay, as in the square. Sorted by column again, they glide straight to their new places.
            order = np.argsort(y, kind="stable")
            for group, members in ((staying, np.sort(order[:kept])), (leaving, order[kept:])):
                group[:, step, : len(members)] = x[members], y[members]
        left = counts[times.taken + (times.phase == _RULE_OUT), index]
        middles = [
            places.mean() if len(places) else np.nan for places in (layouts[taken][0][index] for taken in times.taken)
        ]
        marks += [
            Icons(_ROLES[index], leaving[0], leaving[1], faint=True, size=heights, strength=times.during(_WEIGH)),
            Icons(_ROLES[index], staying[0], staying[1], size=heights),
            Annotation(
                _ROLES[index], column(middles), column(1.05), values=[f"{names[index]}: {count:,}" for count in left]
            ),
        ]
    remaining, exact = (
        table[times.taken + (times.phase == _RULE_OUT)].sum(1) for table in (counts, times.problem.joint * CROWD)
    )
    totals = [
        say(
            t"{CROWD:,} cases"
            if count >= CROWD
            else t"{count:,} of {CROWD:,}, rounded"
            if abs(count - true) > 1e-6
            else t"{count:,} of {CROWD:,}"
        )
        for count, true in zip(remaining, exact, strict=True)
    ]
    return _bare([-0.01, 1.01], [-0.1, 1.1], [*marks, Annotation("ink", column(0.5), column(-0.05), values=totals)])


def bayes_rule_scene(problem: Problem, focus: int = 0) -> Scene:
    """The formula follows the hypothesis `focus`."""
    times, names = _Timetable(problem), list(map(short, problem.hypotheses))
    name, seen = names[focus], [short(problem.outcomes[index]) for index in problem.seen]
    headlines, captions = (
        [say(t"The prior.")],
        [say(t"Each hypothesis gets a column as wide as its chance, and its share of the crowd.")],
    )
    prior = show_chance(problem.prior[focus])
    terms = [[say(t"prior {prior}"), *[""] * 6]]
    for count, outcome in enumerate(seen):
        prior, likelihood, evidence, posterior = (
            show_chance(chance)
            for chance in (
                problem.beliefs[count, focus],
                problem.likelihoods[count, focus],
                problem.evidences[count],
                problem.beliefs[count + 1, focus],
            )
        )
        formula = [
            say(t"prior {prior}"),
            "×",
            say(t"likelihood {likelihood}"),
            "÷",
            say(t"evidence {evidence}"),
            "=",
            say(t"posterior {posterior}"),
        ]
        terms += [formula[:shown] + [""] * (7 - shown) for shown in (3, 5, 7)]
        headlines += [say(t"Weigh."), say(t"Seen: {outcome}."), say(t"Rescale.")]
        weigh = say(t"The height in each column is the chance of “{outcome}” there.")
        captions += [
            say(t"The last posterior is now the prior.") + " " + weigh if count else weigh,
            say(t"Everything that is not “{outcome}” is ruled out. What is left had a chance of {evidence}."),
            say(
                t"P({outcome} | {name}) is {likelihood}, but P({name} | {outcome}, and all before) is {posterior}."
                if count
                else t"P({outcome} | {name}) is {likelihood}, but P({name} | {outcome}) is {posterior}."
            ),
        ]
    roles = ("prior", "quiet", "likelihood", "quiet", "evidence", "quiet", "posterior")
    equation = [
        Line("ink", [[f"{name}:"]]),
        *(Line(role, [texts]) for role, texts in zip(roles, zip(*terms, strict=True), strict=True)),
    ]
    landed = [outcome if phase == _RULE_OUT else "" for outcome in seen for phase in range(3)]
    return Scene(
        np.arange(len(headlines)),
        [_square(times, names), _crowd(times, names)],
        headlines,
        equation,
        captions,
        tokens=landed,
    )
