"""Changing the likelihood, and with it the prior and the simulation."""

import contextlib

import numpy as np

from ...assumptions import Likelihood, parse_likelihood
from ...assumptions.arguments import given_arguments
from ...assumptions.likelihood import with_labels
from ...data.simulation import DEFAULT_ROWS, DEFAULT_SEED
from ...data.sources import as_form
from ...errors import InputError
from ...families import FAMILIES, Family, categorical
from ...inference.log_likelihood import LogLikelihood
from ...inference.mle import maximum_likelihood
from ...inference.starting_points import starting_likelihood
from ...models import model_of
from ...notation import Call, write
from .. import analysis
from ..settings import Settings

CATEGORICAL = categorical(["red", "green", "blue"])
CHOICES = FAMILIES | {CATEGORICAL.name: CATEGORICAL}
ABOUT_THE_PARAMETERS = ("ask", "future", "priors", "models", "other", "guesses", "meaning", "unit")


def _typical(settings: Settings, likelihood: Likelihood) -> tuple[float, ...]:
    """Rough sizes from the user's own data, so that the first prior is at least in their units."""
    if settings.source == "Simulate" or likelihood.has_labels:
        return ()
    with contextlib.suppress(InputError):
        model, data = analysis.observations(settings)
        best = maximum_likelihood(LogLikelihood(model, data, np.array([min(data.rows, 200)])))[0]
        return tuple(best.tolist()) if np.isfinite(best).all() else ()
    return ()


def _shape(text: str) -> tuple[str, ...]:
    try:
        likelihood = parse_likelihood(text)
    except InputError:
        return ()
    return likelihood.family.name, *likelihood.open


def simulated_size(call: Call) -> tuple[float, float]:
    """The number of rows, and the seed."""
    n, seed = call.keywords.get("n"), call.keywords.get("seed")
    return n if isinstance(n, float) else DEFAULT_ROWS, seed if isinstance(seed, float) else DEFAULT_SEED


def change_likelihood(settings: Settings, text: str) -> Settings:
    """New parameters need a new prior and, if simulated, new true values. The old ones are set aside."""
    old, new, changed = _shape(settings.likelihood), _shape(text), settings.but(likelihood=text)
    if not new or old == new:
        return changed
    before: dict[str, float] = {}
    if old[:1] == new[:1]:
        with contextlib.suppress(InputError):
            model, data = analysis.observations(settings)
            before = {**model.known, **data.truth}
    else:
        changed = changed.swapped(("added", *old[:1]), ("added", new[0]), {"added": "", "shuffle": ""})
    likelihood, fresh = parse_likelihood(text), dict.fromkeys(ABOUT_THE_PARAMETERS, "")
    if settings.source == "Simulate":
        size = simulated_size(as_form(settings.data) or Call(""))
        fresh["data"] = model_of(likelihood).starting_simulation(*size, before)
    fresh["prior"] = model_of(analysis.likelihood(changed) or likelihood).starting_prior(_typical(changed, likelihood))
    return changed.swapped((settings.source, *old), (settings.source, *new), fresh)


def choose_family(settings: Settings, name: str) -> Settings:
    family, table = CHOICES[name], analysis.table(settings)
    has_rows = table is not None and len(table.lines)
    if family is CATEGORICAL:
        return change_likelihood(settings, name if has_rows else with_labels(family.names))
    # With real data, a spread or a shape that was never measured is better learnt than assumed.
    unknown = tuple(p.name for p in family.parameters if p.name in family.learns or (p.unit == 1 and not p.optional))
    return change_likelihood(settings, starting_likelihood(family, unknown if has_rows else ()))


def _fitting(settings: Settings) -> dict[str, float]:
    """Values to fix the open parameters at: those that simulated the data, or else those that fit them."""
    with contextlib.suppress(InputError):
        model, data = analysis.observations(settings)
        best = (float(f"{value:.4g}") for value in _typical(settings, model))
        return dict(data.truth) | dict(zip(model.open, best, strict=False))
    return {}


def choose_open(settings: Settings, family: Family, call: Call, learnt: list[str]) -> Settings:
    if not 1 <= len(learnt) <= 2:
        raise InputError(t"One or two parameters can be learnt at a time.")
    kept = {name: (alias.parameter.name, node) for name, (alias, node) in given_arguments(family, call).items()}
    fitting = _fitting(settings)
    usual = {p.name: (p.name, fitting.get(p.name, float(p.default))) for p in family.parameters if not p.optional}
    fixed = dict(pair for name, pair in (usual | kept).items() if name not in learnt)
    return change_likelihood(settings, write(Call(family.name, (), fixed)))
