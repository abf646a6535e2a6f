"""A mean direction is summarised as a number within one turn. That turn must not end where the data point."""

from dataclasses import replace

import numpy as np

from ..assumptions import Density, Joint, Likelihood, Prior
from ..data.observations import Observations
from ..families import Power


def recentred(prior: Prior, likelihood: Likelihood, data: Observations) -> Prior:
    """The same belief on another turn, where the prior is the same on every turn and the data point at its ends."""
    (component, *others), period = prior.components, likelihood.family.period
    if not period or others or isinstance(component.form, Joint) or likelihood.parameters[0].unit is not None:
        return prior
    shape = component.form[0]
    if not isinstance(shape, Density) or not np.isclose(shape.upper - shape.lower, period):
        return prior
    flat, centre = shape.power == Power(), (shape.lower + shape.upper) / 2
    if not flat and not (shape.member and shape.member[0].period):
        return prior
    pull = np.sum((1 if data.counts is None else data.counts) * np.exp(1j * (data.y - centre)))
    if pull.real >= 0:
        return prior
    # A prior with a peak of its own needs room for that too.
    shift = period / 2 if flat else np.copysign(period / 4, pull.imag)
    moved = replace(shape, lower=shape.lower + shift, upper=shape.upper + shift)
    return replace(prior, components=(replace(component, form=(moved, *component.form[1:])),))
