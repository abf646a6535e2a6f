"""Choosing a likelihood by what the data are."""

import contextlib
from functools import partial
from typing import get_args

import numpy as np
import streamlit as st

from core import InputError
from core.assumptions import Likelihood, parse_likelihood
from core.assumptions.arguments import given_arguments
from core.assumptions.likelihood import with_labels
from core.data.sources import as_form
from core.families import FAMILIES, Family, categorical
from core.families.family import Kind
from core.inference.log_likelihood import LogLikelihood
from core.inference.mle import maximum_likelihood
from core.inference.starting_points import simulation, starting_likelihood, starting_prior
from core.notation import Call, Node, Word, as_call, parse, write

from . import analysis
from .inputs import bound, menu, number, plain
from .state import State

CATEGORICAL = categorical(["red", "green", "blue"])
CHOICES = FAMILIES | {CATEGORICAL.name: CATEGORICAL}
_KINDS = {kind: kind.capitalize() for kind in get_args(Kind.__value__)}
_USUAL = {"counts": "poisson", "waiting times": "exponential"}


def _typical(state: State, likelihood: Likelihood) -> tuple[float, ...]:
    """Rough sizes from the user's own data, so that the first prior is at least in their units."""
    if state.source == "Simulate" or likelihood.has_labels:
        return ()
    with contextlib.suppress(InputError):
        model, data = analysis.observations(state)
        best = maximum_likelihood(LogLikelihood(model, data, np.array([min(data.rows, 200)])))[0]
        return tuple(best.tolist()) if np.isfinite(best).all() else ()
    return ()


def _shape(text: str) -> tuple[str, ...]:
    try:
        likelihood = parse_likelihood(text)
    except InputError:
        return ()
    return likelihood.family.name, *likelihood.open


def change_likelihood(state: State, text: str) -> None:
    """New parameters need a new prior and, if simulated, new true values. The old ones are set aside."""
    old, new = _shape(state["likelihood"]), _shape(text)
    before: dict[str, float] = {}
    with contextlib.suppress(InputError):
        model, data = analysis.observations(state)
        before = {**model.known, **data.truth}
    state.set(likelihood=text)
    if not new or old == new:
        return
    likelihood, fresh = parse_likelihood(text), {"ask": "", "future": "", "priors": "", "models": "", "other": ""}
    if old[:1] != new[:1]:
        state.swap(("added", *old[:1]), ("added", new[0]), {"added": "", "shuffle": ""})
    if state.source == "Simulate":
        size = (as_form(state["data"]) or Call("")).keywords
        n, seed = (
            value if isinstance(value := size.get(name), float) else usual
            for name, usual in (("n", 50.0), ("seed", 1.0))
        )
        fresh["data"] = simulation(likelihood, n, seed, before if old[:1] == new[:1] else {})
    fresh["prior"] = starting_prior(analysis.likelihood(state) or likelihood, _typical(state, likelihood))
    state.swap((state.source, *old), (state.source, *new), fresh)


def choose_family(state: State, name: str) -> None:
    family, table = CHOICES[name], analysis.table(state)
    if family is CATEGORICAL:
        own_labels = table is not None and len(table.lines)
        change_likelihood(state, name if own_labels else with_labels(family.names))
    else:
        # With real data, a spread or a shape that was never measured is better learnt than assumed.
        unknown = tuple(
            p.name for p in family.parameters if p.name in family.learns or (p.unit == 1 and not p.optional)
        )
        change_likelihood(state, starting_likelihood(family, unknown if table is not None and len(table.lines) else ()))


def _fitting(state: State) -> dict[str, float]:
    """Values to fix the open parameters at: those that simulated the data, or else those that fit them."""
    with contextlib.suppress(InputError):
        model, data = analysis.observations(state)
        best = (float(f"{value:.4g}") for value in _typical(state, model))
        return dict(data.truth) | dict(zip(model.open, best, strict=False))
    return {}


def _choose_open(state: State, family: Family, call: Call, learnt: list[str]) -> None:
    if not 1 <= len(learnt) <= 2:
        raise InputError("One or two parameters can be learnt at a time.")
    kept = {own: (alias.parameter.name, node) for own, (alias, node) in given_arguments(family, call).items()}
    fitting = _fitting(state)
    usual = {p.name: (p.name, fitting.get(p.name, float(p.default))) for p in family.parameters if not p.optional}
    fixed = dict(pair for own, pair in (usual | kept).items() if own not in learnt)
    change_likelihood(state, write(Call(family.name, (), fixed)))


def _constants(state: State, family: Family, call: Call) -> None:
    given = given_arguments(family, call)
    learnable = [p.name for p in family.parameters if not p.optional]
    if len(learnable) > 1:
        learnt = [name for name in learnable if name not in given]
        learn = partial(_choose_open, state, family, call)
        bound(
            st.pills,
            "Learn",
            f"learn/{family.name}",
            learnt,
            learn,
            options=learnable,
            selection_mode="multi",
        )
    given = {p.name: (family.spellings[p.name], float(p.default)) for p in family.parameters if p.optional} | given
    written = {alias.parameter.name: node for alias, node in given.values()}
    table = analysis.table(state)
    columns = (
        {column.name: f"Column {column.name}" for column in table.columns} if table and len(table.columns) > 1 else {}
    )

    def change(name: str, node: Node) -> None:
        change_likelihood(state, write(Call(family.name, (), written | {name: node})))

    def pick_column(name: str, column: str) -> None:
        change(name, Word(column) if column else float(family.spellings[name].parameter.default))

    for name, node in written.items():
        parameter, key = family.spellings[name].parameter, f"known/{family.name}/{name}"
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            if columns or isinstance(node, Word):
                chosen = node.text if isinstance(node, Word) else ""
                titles = {"": "The same in every row"} | columns | ({chosen: f"Column {chosen}"} if chosen else {})
                menu(f"Known {name}", f"{key}/column", chosen, titles, partial(pick_column, name))
            if isinstance(node, float):
                settings = {"label_visibility": "collapsed", "width": 82} if columns else {}
                number(
                    f"Known {name}",
                    key,
                    node,
                    partial(change, name),
                    parameter.range.whole,
                    **settings,
                )


def _labels(state: State, call: Call) -> None:
    def change(text: str) -> None:
        labels = tuple(Word(label.strip()) for label in text.split(",") if label.strip())
        change_likelihood(state, write(Call(call.name, labels)))

    text = ", ".join(label.text if isinstance(label, Word) else write(label) for label in call.arguments)
    bound(st.text_input, "Labels, between commas", "labels", text, change, placeholder="Those in the data")


def likelihood_controls(state: State) -> None:
    try:
        call = as_call(parse(state["likelihood"], "likelihood"), "likelihood")
    except InputError:
        call = Call("")
    family = CHOICES.get(call.name)
    kind = family.kind if family else None

    def choose_kind(chosen: str) -> None:
        choose_family(state, _USUAL.get(chosen) or next(name for name, own in CHOICES.items() if own.kind == chosen))

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        menu("The data are", "kind", kind, _KINDS, choose_kind)
        titles = {name: own.title for name, own in CHOICES.items() if own.kind == kind or not kind}
        menu("Family", "family", call.name, titles, partial(choose_family, state))
    if family:
        st.caption(plain(family.convention))
        with contextlib.suppress(InputError):
            _labels(state, call) if family is CATEGORICAL else _constants(state, family, call)
