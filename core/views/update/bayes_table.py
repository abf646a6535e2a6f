"""The textbook's table for a few listed values, with a row of it for each."""

import numpy as np

from ...arrays import allowing_nan
from ...scene.scene import Line
from ...text.digits import show
from ...text.messages import say
from ..panels.belief_panel import step_likelihood
from ..panels.estimates import Estimates

MOST_VALUES = 12


@allowing_nan
def bayes_table(estimates: Estimates) -> tuple[list[Line], list[str]]:
    (values, posterior), fit = estimates.marginal.atoms(), step_likelihood(estimates)
    steps = np.arange(len(posterior))
    prior = posterior[0 * steps if estimates.view.all_data else np.maximum(steps - 1, 0)]
    logs = fit([values[None]], steps[:, None])
    # Many rows make a likelihood too small to print, and a summary may not give its constant.
    top = logs.max(1, keepdims=True)
    likelihood = np.exp(logs - np.where((top < -200) | (not fit.complete), top, 0))
    updated = np.array([likelihood, prior * likelihood, posterior])
    updated[:, 0] = np.nan
    lines = [
        Line("ink", [list(map(show, cells[:, index].tolist())) for cells in (prior, *updated)], show(value, 6))
        for index, value in enumerate(values.tolist())
    ]
    sums = [list(map(show, cells.sum(1).tolist())) for cells in (prior, *updated)]
    # Likelihoods of different values are not parts of a whole.
    lines.append(Line("quiet", [sums[0], [""], *sums[2:]], say(t"total")))
    return lines, list(map(say, (t"prior", t"likelihood", t"product", t"posterior")))
