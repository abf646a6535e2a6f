"""A likelihood and a prior, read from the notation and checked against each other."""

from .likelihood import Likelihood
from .parsing import parse_likelihood, parse_prior
from .prior import Component, Joint, Prior
from .shapes import Density, Listed, Shape

__all__ = [
    "Component",
    "Density",
    "Joint",
    "Likelihood",
    "Listed",
    "Prior",
    "Shape",
    "parse_likelihood",
    "parse_prior",
]
