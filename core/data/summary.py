"""Data given only as their totals."""

import math

import numpy as np

from .. import limits
from ..assumptions import Likelihood
from ..assumptions.arguments import argument_value
from ..errors import InputError, listed
from ..notation import Call, bind
from ..text.digits import show
from .observations import Observations
from .selection import allowed_values, impossible


def needed(likelihood: Likelihood) -> tuple[str, ...]:
    """What a summary must state besides n; empty if this likelihood needs the observations themselves."""
    each = [likelihood.family.summaries.get(name) for name in likelihood.open]
    if likelihood.columns or not each or None in each:
        return ()
    return tuple(dict.fromkeys(name for names in each for name in names or ()))


def _stated(call: Call, likelihood: Likelihood) -> dict[str, float]:
    given = bind(call, ["n"], ["total", "mean", "sd", "largest"], required=True)
    stated = {name: argument_value("summary", name, node) for name, node in given.items()}
    n = stated["n"]
    if not all(map(math.isfinite, stated.values())) or not 0 <= n <= limits.LARGEST_COUNT or n != int(n):
        raise InputError(t"summary needs finite numbers, with n a whole number from 0 to {limits.LARGEST_COUNT:g}.")
    if stated.get("sd", 0) < 0 or (n == 0 and stated.get("total", 0) != 0):
        raise InputError(t"In summary, sd must not be negative, and no observations have a total of 0.")
    if "total" in stated:
        total = stated["total"]
        if likelihood.family.discrete and total % 1:
            raise InputError(t"In summary, total must be a whole number, not {show(total, 15)}.")
        mean = total / max(n, 1)
        if not math.isclose(stated.setdefault("mean", mean), mean):
            raise InputError(t"In summary, total and mean disagree. Give one of them.")
    if "mean" in stated:
        stated.setdefault("total", stated["mean"] * n)
    if n <= 1:
        stated["sd"] = 0
    if "sd" in stated:
        stated["squares"] = stated["sd"] ** 2 * (n - 1)
    return stated


def summarise(call: Call, likelihood: Likelihood) -> Observations:
    family, wanted = likelihood.family, needed(likelihood)
    if not wanted:
        raise InputError(
            t"A summary is not enough for this {family.name} likelihood. Give the observations themselves."
        )
    stated = _stated(call, likelihood)
    if stated["n"] == 0:
        return Observations(np.empty(0))
    if lacking := [name for name in wanted if name not in stated]:
        parameters = listed(likelihood.open, "and")
        raise InputError(t"This summary also needs {listed(lacking, 'and')}, to learn {parameters}.")
    name = "largest" if "largest" in wanted else "mean"
    value = stated[name]
    # The mean of whole numbers lies between two that are possible.
    checked = np.array([math.floor(value), math.ceil(value)] if family.discrete and name == "mean" else [value], float)
    if impossible(likelihood, checked, {}).any():
        allowed = allowed_values(likelihood)
        raise InputError(t"This summary's {name}, {show(value, 6)}, is impossible: each observation is {allowed}.")
    return Observations(np.array([value]), summary=None if stated["n"] == 1 and checked[0] == value else stated)
