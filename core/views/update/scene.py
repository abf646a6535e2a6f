"""The scene of the Update page."""

from collections.abc import Sequence

import numpy as np

from ...arrays import allowing_nan
from ...inference.elicitation import HANDLES
from ...inference.reasons import remarks
from ...inference.trajectory import Trajectory, animation_steps
from ...scene.scene import Handle, Panel, Scene
from ...text.messages import say
from ..panels import narration
from ..panels.belief_panel import belief_panel
from ..panels.category_panels import rows_panel, shares_panel, triangle_panel
from ..panels.display import Display
from ..panels.estimates import Estimates
from ..panels.joint_panel import joint_panel
from ..panels.trace_panel import trace_panel
from .asked import with_questions
from .bayes_table import MOST_VALUES, bayes_table

_USUAL_VIEW = Display()


def _panels(each: list[Estimates]) -> list[Panel]:
    if each[0].trajectory.likelihood.has_labels:
        return [*([triangle_panel(each)] if len(each) == 3 else []), rows_panel(each), shares_panel(each)]
    joint = [joint_panel(*each)] if len(each) == 2 else []
    return [*joint, *map(belief_panel, each), *map(trace_panel, each)]


@allowing_nan
def _handles(estimates: Estimates, count: int) -> list[Handle]:
    names, at = list(HANDLES)[:count], np.zeros(count, np.intp)
    x = estimates.marginal.quantile(np.array([HANDLES[name] for name in names]), at)
    heights = np.exp(estimates.marginal.logpdf(x, at))
    return [
        Handle(*each) for each in zip(names, x.tolist(), heights.tolist(), strict=True) if np.isfinite(each[1:]).all()
    ]


def update_scene(
    trajectory: Trajectory, view: Display = _USUAL_VIEW, handles: int = 0, asked: Sequence[str] = ()
) -> Scene:
    """`handles` is how many of the prior's quantiles can be dragged."""
    trajectory = trajectory.at(animation_steps(trajectory.data.rows))
    each = [Estimates(trajectory, index, view) for index in range(len(trajectory.names))]
    tokens, kinds = narration.tokens(trajectory)
    tabled = each[0].listed and len(each[0].marginal.atoms()[0]) <= MOST_VALUES
    readout, columns = bayes_table(each[0]) if tabled else narration.readout(each)
    scene = Scene(
        rows=trajectory.steps,
        panels=_panels(each),
        headlines=narration.headlines(trajectory, tokens),
        equation=narration.equation(trajectory, view, tokens),
        captions=narration.captions(each),
        readout=readout,
        columns=columns,
        tokens=tokens,
        token_kinds=kinds,
        beats=list(map(say, narration.BEATS[: 2 if view.all_data else 3])),
        handles=_handles(each[0], handles) if handles else (),
        notes=[*remarks(trajectory), *[say(t"The MLE here is the best of the listed values.")] * each[0].listed],
    )
    return with_questions(scene, trajectory, asked) if asked else scene
