"""What the likelihood says of data not yet seen, for given parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import Floats, Values, quietly
from ..digits import show
from ..errors import InputError
from ..families import FAMILIES, Family
from ..model import Likelihood
from ..model.regression import Regression, needs_predictors
from .marginal import Interval, mass_between


def trials_ahead(likelihood: Likelihood, future: float | None) -> float:
    """The trials or exposure that `next` covers: `future`, or else as much as one row of data.

    Where the number of trials is itself unknown, they count rows.
    """
    family = likelihood.family
    if isinstance(likelihood, Regression):
        needs_predictors()
    if others := [name for name in likelihood.columns if name != family.trials]:
        raise InputError(f"next is not defined while {others[0]} comes from a column: it has no value for a new row.")
    per_row = family.spellings[family.trials].parameter if family.trials else None
    if future is None:
        if per_row and per_row.name in likelihood.columns and not per_row.optional:
            raise InputError("The trials differ from row to row, so say how many next covers, with future.")
        return likelihood.known.get(family.trials or "", 1.0)
    whole = per_row is None or per_row.range.whole
    if not 0 < future <= limits.FUTURE or (whole and future != int(future)):
        kind = "a whole number" if whole else "an exposure"
        raise InputError(f"future must be {kind} above 0 and at most {limits.FUTURE:,}, not {show(future, 15)}.")
    if future != 1 and (family.total is None or family.trials in likelihood.open):
        raise InputError(f"A total of several {family.name} observations has no closed form. Leave future out.")
    return future


@dataclass(frozen=True, eq=False)
class Future:
    likelihood: Likelihood
    trials: float

    @quietly
    def given(self, values: Sequence[Values]) -> tuple[Family, Sequence[Values], float]:
        """The family that the total follows, its parameters and its offset."""
        family, arguments = self.likelihood.family, self.likelihood.arguments(values)
        if family.total is None or family.trials in self.likelihood.open:
            return family, arguments, 0
        name, parameters, offset = family.total(self.trials, *arguments)
        return FAMILIES[name], parameters, offset

    @quietly
    def probability(self, interval: Interval, values: Sequence[Values]) -> Floats:
        family, parameters, offset = self.given(values)
        below, above = interval.lower, interval.upper
        if family.discrete:
            first, above = interval.whole_ends()
            if first == above:
                return np.asarray(np.exp(family.log_density(np.float64(first - offset), *parameters)))
            below = first - 1
        chance = mass_between(
            lambda x: family.tail(x - offset, parameters, False),
            lambda x: family.tail(x - offset, parameters, True),
            below,
            above,
        )
        return np.asarray(np.nan_to_num(chance))
