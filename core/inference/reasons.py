"""Why a number is missing, and what else a reader should know, in plain words."""

import numpy as np

from ..arrays import allowing_nan
from ..text.digits import show, show_within
from .atoms import Atoms
from .quadrature.assessment import STANDARDS
from .trajectory import Trajectory

_PRIOR_MASS = 0.999
# Half the 99% point of chi-squared with one degree of freedom.
_CLEARLY_WORSE = 3.32


def no_posterior(trajectory: Trajectory, step: int) -> str | None:
    """The reason that holds for every summary at once, if there is one."""
    if reason := trajectory.own_reason("posterior", step):
        return reason
    if not trajectory.proper[step]:
        which = "prior is" if trajectory.n[step] == 0 else "posterior is still"
        return f"the {which} improper: its area is infinite"
    if not trajectory.posterior.resolved[step]:
        return (
            f"the integration could not reach a relative error of {STANDARDS[min(len(trajectory.names), 2)].promised:g}"
        )
    return None


def why_missing(trajectory: Trajectory, what: str, name: str, step: int) -> str:
    totals = trajectory.fit.totals
    if reason := trajectory.own_reason(what, step):
        return reason
    if what == "mle":
        if trajectory.n[step] == 0:
            return "it needs one observation"
        if len(trajectory.names) == 2 and totals.smallest[step] == totals.largest[step]:
            return "it needs two different observations"
        searched = trajectory.likelihood.open not in trajectory.likelihood.family.mle
        return "no single allowed value fits the data best" + ", as far as a search can tell" * searched
    if what == "log_evidence" and not trajectory.posterior.prior_is_proper:
        return "the prior is improper, so its constant is arbitrary"
    if reason := no_posterior(trajectory, step):
        return reason
    if what == "log_evidence":
        return "the summary does not give every constant of the likelihood"
    if what in ("mean", "sd"):
        hedge = ", or too nearly so to compute" if trajectory.method == "numeric" and len(trajectory.names) == 2 else ""
        return f"the tails are so heavy that it is infinite{hedge}"
    if what in ("map", "mode"):
        mixed = any(len(m.atoms()[0]) and not isinstance(m, Atoms) for m in trajectory.posterior.marginals)
        return "a point mass and a density cannot be compared" if mixed else "there is no single highest point"
    if what == "hdi":
        return "equally probable values leave it open which to include"
    return (
        "it lies beyond the range of floating point"
        if what in ("eti", "median")
        else "it could not be computed accurately"
    )


@allowing_nan
def surprise(trajectory: Trajectory) -> str | None:
    """A warning when, at the last step, nothing that the prior finds plausible fits the data."""
    last = len(trajectory.steps) - 1
    best = np.array([trajectory.mle[name][last] for name in trajectory.names])
    if not trajectory.posterior.prior_is_proper or not np.isfinite(best).all():
        return None
    start = trajectory if trajectory.steps[0] == 0 else trajectory.at(0)
    tails = np.array([1 - _PRIOR_MASS, 1 + _PRIOR_MASS]) / 2
    lower, upper = np.array(
        [marginal.quantile(tails, np.zeros(2, np.intp)) for marginal in start.posterior.marginals]
    ).T
    outside = (best < lower) | (best > upper)
    if not outside.any():
        return None
    typical = np.array([marginal.median[last] for marginal in trajectory.posterior.marginals])
    points = np.array([best, np.clip(best, lower, upper), np.clip(typical, lower, upper)])
    if trajectory.likelihood.has_labels:
        points /= points.sum(1, keepdims=True)
    heights = trajectory.fit(list(points.T), np.array(last))
    if not heights[0] - np.fmax.reduce(heights[1:]) > _CLEARLY_WORSE:
        return None
    index = int(outside.argmax())
    low, high = (show_within(end[index], upper[index] - lower[index], 2) for end in (lower, upper))
    return (
        f"The data are very surprising under this prior. They point to {trajectory.names[index]} = "
        f"{show_within(best[index], upper[index] - lower[index])}, but the prior puts {show(100 * _PRIOR_MASS)}% "
        f"of its belief between {low} and {high}."
    )


def remarks(trajectory: Trajectory) -> list[str]:
    """What a reader should know beside the numbers."""
    if (own := trajectory.own_remarks()) is not None:
        return own
    found = [surprise(trajectory)]
    if trajectory.working_prior is not trajectory.prior:
        form = trajectory.working_prior.components[0].form
        assert isinstance(form, tuple)
        ends = f"{show(form[0].lower)} to {show(form[0].upper)}"
        found.append(f"Directions are given from {ends}, so that the turn does not end where the data point.")
    return list(filter(None, found))
