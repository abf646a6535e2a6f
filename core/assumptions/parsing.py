"""Reads a likelihood or a prior, whichever kind of model it belongs to."""

from ..errors import InputError
from ..notation import as_call, parse, statements
from .likelihood import Likelihood, family_likelihood
from .prior import Prior, family_prior
from .regression import KINDS, Regression, parse_regression
from .regression_prior import regression_prior


def parse_likelihood(text: str) -> Likelihood:
    if not text.strip():
        raise InputError(t"Name a likelihood, such as bernoulli or normal(sd=1).")
    call = as_call(parse(text, "likelihood"), "likelihood")
    return parse_regression(call) if call.name in KINDS else family_likelihood(call, KINDS)


def parse_prior(text: str, likelihood: Likelihood) -> Prior:
    written = statements(text, "prior")
    if not written:
        raise InputError(t"Name a prior, such as beta(2,2) or flat.")
    return (
        regression_prior(written, likelihood)
        if isinstance(likelihood, Regression)
        else family_prior(written, likelihood)
    )
