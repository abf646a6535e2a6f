"""Tail probabilities for discrete families that have only a mass function in closed form."""

import numpy as np

from ..arrays import Values
from ..errors import InputError
from .family import Formula

_MOST_TERMS = 20_000_000


def sum_masses(logpdf: Formula, first: Values, last: Values, *parameters: Values) -> Values:
    """The total mass on first, …, last, for arrays of ranges and parameters alike."""
    shaped = np.broadcast_arrays(first, last, *parameters)
    start, stop, *flat = (np.ravel(array).astype(float) for array in shaped)
    lengths = np.maximum(np.nan_to_num(stop - start + 1), 0)
    if lengths.sum() > _MOST_TERMS:
        raise InputError(f"This probability is a sum of more than {_MOST_TERMS:,} terms. Ask about smaller numbers.")
    owner = np.repeat(np.arange(len(start)), lengths.astype(int))
    x = start[owner] + np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
    masses = np.exp(logpdf(x, *(parameter[owner] for parameter in flat)))
    return np.minimum(np.bincount(owner, masses, len(start)), 1.0).reshape(shaped[0].shape)


def summed_tails(logpdf: Formula, bounds: Formula) -> tuple[Formula, Formula]:
    """The cdf and the survival function of a family with finite support."""
    return (
        lambda x, *parameters: sum_masses(logpdf, bounds(*parameters)[0], x, *parameters),
        lambda x, *parameters: sum_masses(logpdf, x + 1, bounds(*parameters)[1], *parameters),
    )
