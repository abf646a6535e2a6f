"""A likelihood and a prior, read from the notation and checked against each other."""

from .likelihood import Likelihood, parse_likelihood
from .prior import Component, Joint, Prior, parse_prior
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
