"""Changing a regression's terms, and with them its prior."""

import contextlib
from dataclasses import replace

import numpy as np

from ...assumptions.regression import KINDS, Regression
from ...data.sources import as_form
from ...errors import InputError
from ...families.discrete import BINOMIAL
from ...families.real import NORMAL
from ...notation import Call, Term, Word, as_call, as_term, parse, renamed, write
from .. import analysis
from ..settings import Settings


def regression_call(settings: Settings) -> Call:
    with contextlib.suppress(InputError):
        if (call := as_call(parse(settings.likelihood, "likelihood"), "likelihood")).name in KINDS:
            return renamed(call, (NORMAL if call.name == "linear" else BINOMIAL).name_for)
    return Call("linear")


def regression_of(settings: Settings) -> Regression | None:
    """None while the likelihood cannot be read, or is no regression."""
    likelihood = analysis.likelihood(settings)
    return likelihood if isinstance(likelihood, Regression) else None


def offered_priors(call: Call) -> tuple[str, ...]:
    if call.name == "logistic":
        return "auto", "normal", "cauchy", "flat"
    fixed = bool({"sd", "variance", "precision"} & set(call.keywords))
    return ("auto", "normal", "g_prior", "flat") if fixed else ("auto", "normal_inverse_gamma", "g_prior", "reference")


def change_regression(settings: Settings, call: Call) -> Settings:
    """Another kind of model needs another prior. The old one is set aside."""
    old, settings = regression_call(settings), settings.but(likelihood=write(call))
    if offered_priors(old) != offered_priors(call):
        settings = settings.swapped(offered_priors(old), offered_priors(call), {"prior": "auto"})
    if (form := settings.source == "Simulate" and as_form(settings.data)) and call.name == "logistic":
        noiseless = {name: node for name, node in form.keywords.items() if name != "sd"}
        settings = settings.but(data=write(replace(form, keywords=noiseless)))
    same_predictor = set(map(as_term, old.arguments[:1])) == set(map(as_term, call.arguments[:1]))
    return settings if same_predictor else settings.without("at")


def choose_predictors(settings: Settings, names: list[str]) -> Settings:
    call = regression_call(settings)
    kept = [node for node in call.arguments if (term := as_term(node)) and dict(term.powers).keys() <= set(names)]
    new = (Word(name) for name in names if Word(name) not in kept)
    return change_regression(settings, replace(call, arguments=(*kept, *new))).without("at")


def swap_predictor(settings: Settings, old: str, new: str) -> Settings:
    """When a predictor becomes the outcome, the former outcome takes its place."""
    call = regression_call(settings)
    terms = [term for node in call.arguments if (term := as_term(node))]
    if not any(old in dict(term.powers) for term in terms):
        return settings
    swapped = (Term(tuple((new if name == old else name, power) for name, power in term.powers)) for term in terms)
    return change_regression(settings, replace(call, arguments=tuple(swapped)))


def suit_the_table(before: Settings, settings: Settings) -> Settings:
    """New data rarely have the old columns. Start from a guess, which the menus then show."""
    if settings.source not in ("Type", "Upload") or analysis.source_key(before) == analysis.source_key(settings):
        return settings
    table, call = analysis.table(settings), regression_call(settings)
    if not table or len(table.columns) < 2 or not len(table.lines):
        return settings
    if settings.move is before.move:
        settings = settings.at(len(table.lines))
    names = [column.name for column in table.columns]
    wanted = {name.casefold() for node in call.arguments if (term := as_term(node)) for name, _ in term.powers}
    present = wanted <= {name.casefold() for name in names}
    if present and (settings.column in names or "y" in names):
        return settings
    varying = [c.name for c in table.columns if np.fmax.reduce(c.numbers) > np.fmin.reduce(c.numbers)] or names
    settings = settings.but(
        column=settings.column if settings.column in names else "y" if "y" in names else varying[-1]
    )
    if present:
        return settings
    # Identifiers tend to come first.
    nearest = next(name for name in (*varying[::-1], *names) if name != settings.column)
    constants = {name: node for name, node in call.keywords.items() if isinstance(node, float)}
    return change_regression(settings, Call(call.name, (Word(nearest),), constants))
