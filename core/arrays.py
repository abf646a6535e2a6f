"""Array types, and the floating-point setting that the mathematics runs under."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
# A number or an array of them. Formulas take either and broadcast, which NumPy's stubs cannot follow.
type Values = Any


def allowing_nan[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Silence NumPy's warnings: log(0) and 0/0 are how "impossible" and "does not exist" arise."""

    @functools.wraps(function)
    def quiet(*args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return quiet


def first_float(reached: Callable[[Floats], Values], lower: Values, upper: Values) -> Floats:
    """The smallest float from lower to upper at which a rising condition holds, however many powers of ten apart."""

    def ranked(bits: Values) -> Values:
        return np.where(bits < 0, np.iinfo(np.int64).min - bits, bits)

    below, above = (ranked(np.asarray(end, float).view(np.int64)) for end in (lower, upper))
    for _ in range(64):
        middle = (below >> 1) + (above >> 1) + (below & above & 1)
        holds = reached(ranked(middle).view(float))
        below, above = np.where(holds, below, middle), np.where(holds, middle, above)
    return np.asarray(ranked(above).view(float))
