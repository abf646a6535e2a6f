"""Tail probabilities for whole-number families that have only a mass function in closed form.

A long sum is cut into blocks that double in size away from its ends and from the peak. The masses are smooth across
each, so twelve of them give its total, and a million terms cost little more than a thousand.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.polynomial import legendre
from scipy.special import bernoulli, factorial

from ..arrays import Floats, Values, allowing_nan
from ..pacing import checkpoint
from .family import Formula

_ORDER = 12
_NODES, _WEIGHTS = legendre.leggauss(_ORDER)
_BLOCKS_AT_ONCE = 10_000
# A block this far below the heaviest, in logs, cannot change a sum.
_NEGLIGIBLE = 45
# Beyond this, floats skip whole numbers.
LAST_WHOLE = 2.0**52


def _corrections() -> Floats:
    """What the Euler–Maclaurin formula adds to Gauss's weights, for each even power of the spacing."""
    basis, rows = np.linalg.inv(legendre.legvander(_NODES, _ORDER - 1)), [_WEIGHTS]
    for power in range(2, _ORDER, 2):
        ends = legendre.legval(np.array([-1, 1]), legendre.legder(basis, power - 1))
        rows.append((2.0 ** (1 - power) - 1) * bernoulli(power)[-1] / factorial(power) * np.diff(ends)[:, 0])
    return np.array(rows)


_CORRECTIONS = _corrections()


def _block_sums(logpdf: Formula, starts: Floats, sizes: Floats, parameters: Sequence[Floats]) -> Floats:
    """The mass on each run of `sizes` whole numbers. Short ones are summed term by term."""
    found = np.empty(len(starts))
    for first in range(0, len(starts), _BLOCKS_AT_ONCE):
        checkpoint()
        part = slice(first, first + _BLOCKS_AT_ONCE)
        size, terms = sizes[part, None], np.arange(_ORDER)
        short = size <= _ORDER
        offsets = np.where(short, np.minimum(terms, size - 1), size * (_NODES + 1) / 2 - 0.5)
        weights = np.where(short, terms < size, size / 2 * ((2 / size) ** terms[::2] @ _CORRECTIONS))
        masses = np.exp(logpdf(starts[part, None] + offsets, *(column[part, None] for column in parameters)))
        found[part] = (weights * masses).sum(1)
    return np.maximum(found, 0)


class RunningSums:
    """The masses from `first` to `last` in blocks, for each of several settings of the parameters."""

    @allowing_nan
    def __init__(
        self, logpdf: Formula, bulk: Formula, first: Floats, last: Floats, parameters: Sequence[Floats]
    ) -> None:
        self._logpdf, self._parameters = logpdf, parameters
        rows = [column[:, None] for column in parameters]
        start, stop = np.ceil(first[:, None]), np.floor(last[:, None]) + 1
        centre, width = bulk(*rows)
        longest = np.fmax.reduce(last - first, initial=_ORDER)
        doubling = _ORDER * 2.0 ** np.arange(math.ceil(math.log2(float(longest) / _ORDER)))
        # From an end out in a tail, the masses fall faster than they do about the peak.
        outward = np.maximum(width, _ORDER / 2) * np.r_[doubling / _ORDER, 3, 6]
        cuts = np.c_[start, stop, start + doubling, stop - doubling, centre, centre - outward, centre + outward]
        self.edges = np.sort(np.clip(np.round(cuts), start, stop), 1)
        sizes = np.diff(self.edges)
        row, block = np.nonzero(sizes > 0)
        starts, sizes, values = self.edges[row, block], sizes[row, block], [each[row] for each in parameters]
        ceilings = np.maximum(logpdf(starts, *values), logpdf(starts + sizes - 1, *values)) + np.log(sizes)
        highest = np.full(len(first), -np.inf)
        np.maximum.at(highest, row, ceilings)
        live = ceilings > highest[row] - _NEGLIGIBLE
        self._masses = np.zeros(self.edges.shape)
        self._masses[row[live], block[live]] = _block_sums(logpdf, starts[live], sizes[live], [x[live] for x in values])
        self._below = np.cumsum(self._masses, 1) - self._masses
        self.totals: Floats = np.minimum(self._below[:, -1], 1)

    @allowing_nan
    def up_to(self, x: Values, row: Values) -> Floats:
        """The mass up to and including x, to about 1e-12 of the total."""
        end, row = np.broadcast_arrays(np.floor(x) + 1, row)
        block = np.zeros(end.shape, np.intp)
        for power in reversed(range(self.edges.shape[1].bit_length())):
            further = np.minimum(block + 2**power, self.edges.shape[1] - 1)
            block = np.where(self.edges[row, further] <= end, further, block)
        found, start = np.array(self._below[row, block]), self.edges[row, block]
        within = (end > start) & (self._masses[row, block] > 1e-16)
        values = [each[row[within]] for each in self._parameters]
        found[within] += _block_sums(self._logpdf, start[within], (end - start)[within], values)
        return np.where(np.isnan(end), np.nan, np.minimum(found, 1))


def sum_masses(logpdf: Formula, bulk: Formula, first: Values, last: Values, *parameters: Values) -> Values:
    """The total mass on first, …, last, for arrays of ranges and parameters alike."""
    shaped = np.broadcast_arrays(first, last, *parameters)
    wanted, found = shaped[1] >= shaped[0], np.zeros(shaped[0].shape)
    ranges = np.array([each[wanted] for each in shaped], float)
    parts = np.array_split(ranges, ranges.shape[1] // 2_000 + 1, 1)
    found[wanted] = np.concatenate(
        [RunningSums(logpdf, bulk, start, stop, values).totals for start, stop, *values in parts]
    )
    return found


def summed_tails(logpdf: Formula, bulk: Formula, bounds: Formula) -> tuple[Formula, Formula]:
    """The cdf and the survival function of a family with finite support."""
    return (
        lambda x, *parameters: sum_masses(logpdf, bulk, bounds(*parameters)[0], x, *parameters),
        lambda x, *parameters: sum_masses(logpdf, bulk, x + 1, bounds(*parameters)[1], *parameters),
    )
