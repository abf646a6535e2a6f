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


def quietly[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Silence NumPy's warnings: log(0) and 0/0 are how "impossible" and "does not exist" arise."""

    @functools.wraps(function)
    def quiet(*args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return quiet
