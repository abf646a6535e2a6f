"""Priors for a regression's coefficients and noise."""

from collections.abc import Sequence

from ..errors import InputError, quoted
from ..families import Power
from ..notation import Call, Node, Word, bind
from .forms import parts_for, weighted_terms
from .prior import JOINT_FORMS, Component, Joint, Prior, finite, independent, joint_arguments, named_priors
from .regression import Regression
from .shapes import Density, of_power

AUTO = "auto"
G_PRIOR = "g_prior"
EVERY = "coefficients"
_LINEAR_ADVICE = (
    t"linear takes auto, reference, g_prior(g, shape, scale) or normal_inverse_gamma(mean, kappa, shape, scale); "
    t"and with sd= fixed, normal priors, as in coefficients ~ normal(0,10)."
)


def _joint_prior(call: Call, model: Regression) -> Prior | None:
    """A prior that names no parameter, and is about them all."""
    size, spellings = len(model.terms), model.family.spellings
    noisy, scales = len(model.scales) > size, model.scales
    if noisy and call.name != "flat":
        scales = (*scales[:size], spellings["precision" if call.name == "normal_gamma" else "variance"])
    if call.name in ("flat", "reference") or (call.name == "jeffreys" and model.linear):
        bind(call, [])
        power = {"flat": 0, "reference": -1, "jeffreys": -1 - size / 2}[call.name]
        powers = [Power()] * size + ([Power(power)] if noisy else [])
        shapes = (of_power(factor, *model.limits(scale.base)) for factor, scale in zip(powers, scales, strict=True))
        return Prior(scales, (Component(1, tuple(shapes)),))
    forms = {AUTO: (), G_PRIOR: ("g", "shape", "scale")} | {name: form[0] for name, form in JOINT_FORMS.items()}
    if call.name not in forms:
        return None
    if call.name != AUTO and not model.linear:
        raise InputError(t"{call.name} is a prior for linear. Try auto, flat, or coefficients ~ normal(0,2.5).")
    if call.name in JOINT_FORMS and not noisy:
        raise InputError(
            t"{call.name} is also a prior for the noise, which is fixed here. Try coefficients ~ normal(0,10)."
        )
    names = forms[call.name][: 1 if not noisy and len(call.arguments) + len(call.keywords) == 1 else None]
    given = joint_arguments(call) if call.name in JOINT_FORMS else bind(call, names, required=True)
    values = tuple(finite(call, name, given[name], signed=name == "mean") for name in names)
    if call.name == G_PRIOR and values[0] == 0:
        raise InputError(t"In g_prior, g must be above 0.")
    return Prior(scales, (Component(1, Joint(call.name, values)),))


def _check_linear(prior: Prior, size: int) -> None:
    form = prior.components[0].form
    assert isinstance(form, tuple)
    named = [
        shape.member[0].name
        if shape.member
        else "power"
        if shape.power and shape.upper > 1e300 and shape.lower <= 0
        else ""
        for shape in form
        if isinstance(shape, Density)
    ]
    coefficients = {
        "flat" if isinstance(shape, Density) and shape.power and shape.lower < -1e300 else name
        for shape, name in zip(form[:size], named, strict=False)
    }
    fitting = {"variance": "inverse_gamma", "precision": "gamma"}.get(prior.scales[-1].parameter.name)
    exact = (
        coefficients <= {"flat", "normal"}
        if len(form) == size
        else coefficients == {"flat"} and named[-1] in ("power", fitting)
    )
    if len(prior.components) > 1 or len(named) < len(form) or not exact:
        raise InputError(_LINEAR_ADVICE)


def regression_prior(written: Sequence[tuple[str | None, Node]], model: Regression) -> Prior:
    name, node = written[0]
    if name is None and len(written) == 1:
        terms = weighted_terms(node)
        if len(terms) == 1 and (joint := _joint_prior(terms[0][1], model)):
            return joint
        written = [(EVERY, node)]
    general = [part for name, part in written if (name or "").casefold() == EVERY]
    apart = [(name and name.strip("\"'"), part) for name, part in written if (name or "").casefold() != EVERY]
    if len(general) > 1:
        raise InputError(t"{EVERY} is given two priors.")
    taken = {(model.family.name_for(name or "") or "").casefold() for name, _ in apart}
    rest = [
        (name, part) for part in general for name in model.names[: len(model.terms)] if name.casefold() not in taken
    ]
    if model.linear and len(model.scales) > len(model.terms) and not taken & {"sd", "variance", "precision"}:
        raise InputError(t"The noise has no prior. {_LINEAR_ADVICE}")
    nodes = named_priors([*apart, *rest], model)
    if any(isinstance(part, Word) and part.text.lower() == "jeffreys" for part in nodes.values()):
        raise InputError(
            t"There is no Jeffreys prior for {quoted(model.family.name)} here. Use flat, or a proper prior."
        )
    prior = Prior(tuple(nodes), independent([parts_for(part, model, scale) for scale, part in nodes.items()]))
    if model.linear:
        _check_linear(prior, len(model.terms))
    return prior
