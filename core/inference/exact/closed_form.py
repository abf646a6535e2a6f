"""A family's member at every step."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from scipy.special import ndtr

from ...arrays import Bools, Floats, Values, allowing_nan
from ...families import Family
from ...families.summation import LAST_WHOLE, RunningSums
from ..marginal import Interval, Marginal, mass_between
from ..search import first_whole, solve

_KNOTS = ndtr([-7, -4.4, -2.8, -1.4, 0, 1.4, 2.8, 4.4, 7])
_MOST_KEPT = 20_000
_BETWEEN = np.linspace(0, 1, 14, endpoint=False)


class ClosedForm(Marginal):
    """Steps whose parameters are out of range are improper: everything about them is NaN."""

    def __init__(self, family: Family, parameters: Sequence[Values], offset: float = 0) -> None:
        self.family, self.offset, self.whole = family, offset, family.discrete
        self.written: list[Floats] = [np.asarray(p, float) for p in np.broadcast_arrays(*parameters)]
        self.size = len(self.written[0])
        in_range = [p.range.holds(value) for p, value in zip(family.parameters, self.written, strict=True)]
        self.proper: Bools = np.logical_and.reduce(in_range)
        self.parameters = [np.where(self.proper, value, np.nan) for value in self.written]

    def _at(self, at: Values) -> list[Floats]:
        return [value[at] for value in self.parameters]

    def logpdf(self, x: Values, at: Values) -> Floats:
        inside = self.family.log_density((np.round(x) if self.whole else x) - self.offset, *self._at(at))
        return np.asarray(np.where(self.proper[at], inside, np.nan))

    def _tail(self, x: Values, at: Values, upper: bool) -> Floats:
        return np.asarray(np.where(self.proper[at], self.family.tail(x - self.offset, self._at(at), upper), np.nan))

    @cached_property
    @allowing_nan
    def _running_sums(self) -> RunningSums:
        assert self.family.bulk
        first, last = (end + 0 * self.parameters[0] for end in self.family.support(*self.parameters))
        return RunningSums(self.family.logpdf, self.family.bulk, first, np.minimum(last, LAST_WHOLE), self.parameters)

    def cdf(self, x: Values, at: Values) -> Floats:
        if not self.family.bulk or self.size > _MOST_KEPT:
            return self._tail(x, at, False)
        found = np.where(self.proper[at], self._running_sums.up_to(x - self.offset, at), np.nan)
        far = x - self.offset >= LAST_WHOLE
        return np.where(far, self._tail(np.where(far, x, np.nan), at, False), found) if np.any(far) else found

    def probability(self, interval: Interval) -> Floats:
        if not self.whole:
            return super().probability(interval)
        # Not from the running sums, so that a tiny probability has all its digits.
        first, last = interval.whole_ends()
        below, above = (partial(self._tail, at=self.steps, upper=upper) for upper in (False, True))
        return np.asarray(allowing_nan(mass_between)(below, above, first - 1, last))

    def sf(self, x: Values, at: Values) -> Floats:
        return self._tail(x, at, True)

    @allowing_nan
    def quantile(self, q: Values, at: Values) -> Floats:
        if self.family.ppf:
            return np.asarray(self.family.quantile(q, self._at(at)) + self.offset)
        q, at = np.broadcast_arrays(q, at)
        lower, upper = (
            np.where(self.proper[at], end + self.offset, np.nan) for end in self.family.support(*self._at(at))
        )
        if not self.whole:
            found = solve(lambda x, i: self.cdf(x, at.flat[i]) - q.flat[i], lower.ravel(), upper.ravel())
            return found.reshape(q.shape)
        reach = np.minimum(lower + 16, upper)
        while np.any(short := (self.cdf(reach, at) < q - 1e-13) & (reach < upper)):
            reach = np.where(short, np.minimum(lower + (reach - lower) * 16, upper), reach)
        return first_whole(lambda x: self.cdf(x, at) >= q - 1e-13, lower, reach)

    def moments(self) -> tuple[Floats, Floats]:
        return self.family.mean(*self.parameters) + self.offset, self.family.variance(*self.parameters)

    @allowing_nan
    def find_mode(self) -> Floats:
        if self.family.mode is None:
            return super().find_mode()
        return np.asarray(np.where(self.proper, self.family.mode(*self.parameters) + self.offset, np.nan))

    @allowing_nan
    def outline(self) -> tuple[Floats, Floats]:
        at = self.steps[:, None]
        knots = np.clip(self.quantile(_KNOTS, at), -1e300, 1e300)
        x = (knots[:, :-1, None] + np.diff(knots)[..., None] * _BETWEEN).reshape(self.size, -1)
        lower, upper = (end + self.offset + 0 * at for end in self.family.support(*self._at(at)))
        last = knots[:, -1:]
        x = np.c_[np.where(np.isfinite(lower), lower, x[:, :1]), x, last, np.where(np.isfinite(upper), upper, last)]
        x = np.round(x) if self.whole else x
        return x, self.logpdf(x, at)
