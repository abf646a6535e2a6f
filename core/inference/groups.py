"""Two groups learnt apart: their difference, their ratio, and the chance that one exceeds the other."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import ndtr, softmax

from ..arrays import Floats, Ints, Values, quietly
from ..errors import InputError
from .marginal import Marginal
from .search import solve
from .trajectory import Trajectory

_SCORES = np.linspace(-5.6, 5.6, 33)
_MOST_TERMS = 4_000


class Steps(Marginal):
    """Another marginal's steps, picked or repeated."""

    def __init__(self, inner: Marginal, picked: Ints) -> None:
        self.inner, self.picked, self.size, self.whole = inner, picked, len(picked), inner.whole

    def logpdf(self, x: Values, at: Values) -> Floats:
        return self.inner.logpdf(x, self.picked[at])

    def cdf(self, x: Values, at: Values) -> Floats:
        return self.inner.cdf(x, self.picked[at])

    def quantile(self, q: Values, at: Values) -> Floats:
        return self.inner.quantile(q, self.picked[at])

    def moments(self) -> tuple[Floats, Floats]:
        return self.inner.mean[self.picked], self.inner.sd[self.picked] ** 2

    def atoms(self) -> tuple[Floats, Floats]:
        values, masses = self.inner.atoms()
        return values, masses[self.picked]

    def outline(self) -> tuple[Floats, Floats]:
        x, logs = self.inner.outline()
        return x if len(x) == 1 else x[self.picked], logs[self.picked]


class Contrast(Marginal):
    """A − B, or A / B. Averages the wider one's cdf over quantiles of the narrower, where it is smooth."""

    @quietly
    def __init__(self, a: Marginal, b: Marginal, ratio: bool = False) -> None:
        self.a, self.b, self.ratio, self.size = a, b, ratio, a.size
        self._middles = [own.eti(0.8) for own in (a, b)]
        widths = [np.diff(np.log(ends) if ratio else ends)[:, 0] for ends in self._middles]
        self._over_b = widths[1] <= widths[0]

    def _nodes(self, scores: Floats, at: Ints) -> Floats:
        nodes = np.empty((len(at), len(scores)))
        for own, rows in ((self.b, self._over_b[at]), (self.a, ~self._over_b[at])):
            if rows.any():
                nodes[rows] = own.quantile(ndtr(scores), at[rows, None])
        return nodes

    @cached_property
    def _usual_nodes(self) -> Floats:
        return self._nodes(_SCORES, self.steps)

    @quietly
    def _terms(self, x: Floats, at: Ints, nodes: Floats, density: bool) -> Floats:
        terms = np.empty(nodes.shape)
        for over_b, other in ((True, self.a), (False, self.b)):
            if (rows := self._over_b[at] == over_b).any():
                own, value, steps = nodes[rows], x[rows, None], at[rows, None]
                if self.ratio:
                    partner, stretch = (own * value, own) if over_b else (own / value, own / value**2)
                else:
                    partner, stretch = own + (value if over_b else -value), 1
                if density:
                    terms[rows] = np.nan_to_num(np.exp(other.logpdf(partner, steps)) * stretch, posinf=0)
                else:
                    terms[rows] = other.cdf(partner, steps) if over_b else 1 - other.cdf(partner, steps)
        return terms

    def _average(self, x: Values, at: Values, density: bool, refine: bool = True) -> Floats:
        shape = np.broadcast(x, at).shape
        x, at = (np.ravel(own) for own in np.broadcast_arrays(x, at))
        terms = self._terms(x, at, self._usual_nodes[at], density)
        found = terms @ softmax(-(_SCORES**2) / 2)
        # Where every other node gives another answer there is a kink, and many more nodes are needed.
        rough = np.flatnonzero(np.abs(found - terms[:, ::2] @ softmax(-(_SCORES[::2] ** 2) / 2)) > 2e-5)
        if refine and len(rough):
            scores = np.linspace(-6, 6, int(np.clip(40_000 // len(rough), 201, 6001)))
            found[rough] = self._terms(x[rough], at[rough], self._nodes(scores, at[rough]), density) @ softmax(
                -(scores**2) / 2
            )
        return np.asarray(found.reshape(shape))

    def cdf(self, x: Values, at: Values) -> Floats:
        return self._average(x, at, False)

    @quietly
    def logpdf(self, x: Values, at: Values) -> Floats:
        return np.asarray(np.log(self._average(x, at, True, refine=False)))

    @quietly
    def rough_range(self, stretch: float) -> Floats:
        """About the middle 80%, stretched, as if both were normal or log-normal."""
        a, b = (np.log(ends) if self.ratio else ends for ends in self._middles)
        arms = stretch * np.hypot(np.diff(a), np.diff(b)) / 2 * np.array([-1, 1])
        ends = (a - b).mean(1, keepdims=True) + arms
        return np.asarray(np.exp(np.clip(ends, -300, 300)) if self.ratio else ends)

    @quietly
    def quantile(self, q: Values, at: Values) -> Floats:
        shape = np.broadcast(q, at).shape
        q, at = (np.ravel(own) for own in np.broadcast_arrays(q, at))
        # Bounds that hold whatever the shapes: both at their own quantiles a little further out.
        low, high = (self.a.quantile(p, at) for p in (q / 2, (1 + q) / 2))
        b_high, b_low = (self.b.quantile(p, at) for p in (1 - q / 2, (1 - q) / 2))
        lower, upper = (low / b_high, np.minimum(high / b_low, 1e300)) if self.ratio else (low - b_high, high - b_low)
        found = solve(lambda x, i: self._average(x, at[i], False, refine=False) - q[i], lower, upper, 1e-5)
        slope = np.exp(self.logpdf(found, at))
        return np.asarray(
            np.where(slope > 0, np.clip(found - (self.cdf(found, at) - q) / slope, lower, upper), found).reshape(shape)
        )

    def moments(self) -> tuple[Floats, Floats]:
        """A ratio's are left out: they are often infinite."""
        missing = np.nan if self.ratio else 0
        return self.a.mean - self.b.mean + missing, self.a.sd**2 + self.b.sd**2 + missing

    def outline(self) -> tuple[Floats, Floats]:
        ends = self.rough_range(3)
        spread: Callable[..., Floats] = np.geomspace if self.ratio else np.linspace
        x = quietly(spread)(*np.where(np.isfinite(ends), ends, 1).T, 41, axis=1)
        return x, self.logpdf(x, self.steps[:, None])


@quietly
def chance_above(a: Marginal, b: Marginal) -> Floats:
    """P(A > B) for independent A and B. Ties do not count."""
    if not (a.whole or len(a.atoms()[0]) or len(b.atoms()[0])):
        return np.asarray(1 - Contrast(a, b).cdf(0.0, a.steps))
    if not a.whole:
        values, masses = b.atoms()
        return np.where(masses.sum(1) > 1 - 1e-9, (masses * (1 - a.cdf(values, a.steps[:, None]))).sum(1), np.nan)
    first, last = b.quantile(np.array([1e-10, 1 - 1e-8]), b.steps[:, None]).T
    x = np.nan_to_num(first)[:, None] + np.arange(min(np.nanmax(last - first, initial=0) + 1, _MOST_TERMS))
    masses, own = (np.exp(each.logpdf(x, a.steps[:, None])) for each in (b, a))
    above = 1 - a.cdf(x[:, :1] - 1, a.steps[:, None]) - np.cumsum(own, 1)
    # What lies beyond the last term can add at most this much.
    unseen = (1 - masses.sum(1)) * above[:, -1]
    return np.where(unseen < 1e-4, (masses * above).sum(1) + unseen / 2, np.nan)


class Groups:
    """Step k has the first k rows of each group, or all of the shorter one."""

    def __init__(self, a: Trajectory, b: Trajectory, parameter: str | None = None, steps: Values = None) -> None:
        self.steps: Ints = np.atleast_1d(max(a.data.rows, b.data.rows) if steps is None else steps)
        self.parameter = parameter or a.names[0]
        rows = [np.minimum(self.steps, own.data.rows) for own in (a, b)]
        self.trajectories = [own.at(used) for own, used in zip((a, b), rows, strict=True)]
        self.picked = [np.searchsorted(own.steps, used) for own, used in zip(self.trajectories, rows, strict=True)]
        self.a, self.b = self._aligned(lambda own: own[self.parameter])

    def _aligned(self, of: Callable[[Trajectory], Marginal]) -> list[Marginal]:
        return [Steps(of(own), picked) for own, picked in zip(self.trajectories, self.picked, strict=True)]

    @property
    def continuous(self) -> bool:
        return not any(own.whole or len(own.atoms()[0]) for own in (self.a, self.b))

    @property
    def has_ratio(self) -> bool:
        likelihood = self.trajectories[0].likelihood
        return self.continuous and likelihood.limits(likelihood.open[likelihood.names.index(self.parameter)])[0] >= 0

    @cached_property
    def difference(self) -> Contrast:
        if not self.continuous:
            raise InputError("The difference is given only for parameters without point masses or whole-number values.")
        return Contrast(self.a, self.b)

    @cached_property
    def ratio(self) -> Contrast:
        if not self.has_ratio:
            raise InputError("The ratio is given only for a continuous parameter that cannot be negative.")
        return Contrast(self.a, self.b, ratio=True)

    @property
    def a_exceeds_b(self) -> Floats:
        return (
            np.asarray(1 - self.difference.cdf(0.0, self.a.steps)) if self.continuous else chance_above(self.a, self.b)
        )

    def new_a_exceeds_new_b(self, future: float | None = None) -> Floats:
        return chance_above(*self._aligned(lambda own: own.predictive(future)))
