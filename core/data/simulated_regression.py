"""Seeded points about a true curve, such as simulate(1 + 0.5*x - 0.2*x**2, sd=1, n=30)."""

import numpy as np
from scipy.special import expit

from .. import limits
from ..arrays import allowing_nan
from ..assumptions.arguments import own_value
from ..assumptions.regression import INTERCEPT, Regression, column_key, value_of
from ..errors import InputError, quoted
from ..families.real import NORMAL
from ..notation import Call, Node, Term, WeightedSum, as_term, bind, number, write
from .observations import Observations
from .simulation import size_and_seed

REACH = 3.0
"""Every predictor is uniform from −REACH to REACH."""


def true_curve(node: Node) -> dict[Term, float]:
    curve: dict[Term, float] = {}
    for weight, part in node.terms if isinstance(node, WeightedSum) else ((1.0, node),):
        term, size = (Term(()), part) if isinstance(part, float) else (as_term(part), 1.0)
        if term is None or not np.isfinite(weight * size):
            raise InputError(t"{quoted(write(node))} is not a curve to simulate from. Try 1 + 0.5*x - 0.2*x**2.")
        curve[term] = curve.get(term, 0) + weight * size
    return curve


@allowing_nan
def simulate_regression(call: Call, model: Regression) -> Observations:
    if set(model.columns) & {"sd", "trials"}:
        raise InputError(t"To simulate, the likelihood must state its sd or trials itself, not take them from data.")
    terms = {name: term for name, term in zip(model.names, model.terms, strict=False) if name not in ("n", "seed")}
    given = bind(call, ["curve", "n", "seed"], [*terms, "sd"] if model.linear else [*terms])
    rows, seed = size_and_seed(given)
    sd = own_value(NORMAL, NORMAL.spellings["sd"], given.pop("sd", model.known.get("sd", 1.0)))
    if "curve" in given and len(given) > 1:
        raise InputError(t"simulate takes either a curve or the true coefficients, not both.")
    by_name = {terms[name]: number(node, name) for name, node in given.items() if name != "curve"}
    curve = true_curve(given["curve"]) if "curve" in given else {Term(()): model.offset} | by_name
    names = {*model.predictors, *(name for term in curve for name, _ in term.powers)}
    if rows * len(names) > limits.SIMULATED_CELLS:
        predictors, most = len(names), limits.SIMULATED_CELLS // len(names)
        raise InputError(t"With {predictors} predictors, simulate at most {most:,} rows.")
    # A stream for each variable, by its name, so that neither n nor the terms change the earlier points.
    columns = {
        name: np.random.RandomState([seed, *name.encode()]).uniform(-REACH, REACH, rows).round(3) for name in names
    }
    line, random = (
        np.zeros(rows) + sum(size * value_of(term, columns) for term, size in curve.items()),
        np.random.RandomState([seed]),
    )
    if not np.isfinite(line).all():
        raise InputError(t"These true values are too extreme to simulate from.")
    y = random.normal(line, sd) if model.linear else random.binomial(int(model.known["trials"]), expit(line))
    fixed = {} if INTERCEPT in model.names else {Term(()): model.offset}
    within = all(term in model.terms or size == fixed.get(term, 0) for term, size in curve.items())
    truth = {name: curve.get(term, 0.0) for name, term in terms.items()} | ({"sd": sd} if model.linear else {})
    used = {column_key(name): columns[name] for name in model.predictors}
    return Observations(np.asarray(y, float), columns=used, truth=truth if within else {})
