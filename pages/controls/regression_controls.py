"""The model, the prior and the simulation of the Regression page."""

import contextlib
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from core import InputError
from core.assumptions.regression import Regression
from core.data.sources import as_form
from core.families import Parameter
from core.families.discrete import BINOMIAL
from core.families.family import POSITIVE, REAL
from core.families.real import NORMAL
from core.inference.regression.degrees import HIGHEST_DEGREE, degree_of, polynomial
from core.notation import Call, Node, Term, Word, as_call, as_term, parse, renamed, statements, write

from . import analysis
from .inputs import bound, menu, number, plain, switch
from .prior_editor import sliders
from .state import State

_KINDS = {"linear": "Linear", "logistic": "Logistic"}
_PRIORS = {
    "auto": ("Automatic, in the data's units", ()),
    "normal": ("Normal on every coefficient", ("mean", "sd")),
    "normal_inverse_gamma": ("Normal-inverse-gamma", ("mean", "kappa", "shape", "scale")),
    "g_prior": ("Zellner's g", ("g", "shape", "scale")),
    "cauchy": ("Cauchy on every coefficient", ("location", "scale")),
    "reference": ("1/variance (improper)", ()),
    "flat": ("Flat (improper)", ()),
}
_USUAL = {"mean": 0.0, "location": 0.0, "sd": 2.5, "kappa": 0.1, "shape": 1.0, "scale": 1.0, "g": 100.0}


def _call(state: State) -> Call:
    with contextlib.suppress(InputError):
        if (call := as_call(parse(state["likelihood"], "likelihood"), "likelihood")).name in _KINDS:
            return renamed(call, (NORMAL if call.name == "linear" else BINOMIAL).name_for)
    return Call("linear")


def _offered(call: Call) -> tuple[str, ...]:
    if call.name == "logistic":
        return "auto", "normal", "cauchy", "flat"
    fixed = bool({"sd", "variance", "precision"} & set(call.keywords))
    return ("auto", "normal", "g_prior", "flat") if fixed else ("auto", "normal_inverse_gamma", "g_prior", "reference")


def _change(state: State, call: Call) -> None:
    """Another kind of model needs another prior. The old one is set aside."""
    old = _call(state)
    state.set(likelihood=write(call))
    if _offered(old) != _offered(call):
        state.swap(_offered(old), _offered(call), {"prior": "auto"})
    if (form := state.source == "Simulate" and as_form(state["data"])) and call.name == "logistic":
        state.set(
            data=write(replace(form, keywords={name: own for name, own in form.keywords.items() if name != "sd"}))
        )
    if {as_term(own) for own in old.arguments[:1]} != {as_term(own) for own in call.arguments[:1]}:
        state.set(at="")


def _choose_predictors(state: State, call: Call, names: list[str]) -> None:
    kept = [own for own in call.arguments if (term := as_term(own)) and {name for name, _ in term.powers} <= set(names)]
    _change(state, replace(call, arguments=(*kept, *(Word(name) for name in names if Word(name) not in kept))))
    state.set(at="")


def swap_predictor(state: State, old: str, new: str) -> None:
    """When a predictor becomes the outcome, the former outcome takes its place."""
    call = _call(state)
    terms = [term for own in call.arguments if (term := as_term(own))]
    if any(name == old for term in terms for name, _ in term.powers):
        swapped = (Term(tuple((new if name == old else name, power) for name, power in term.powers)) for term in terms)
        _change(state, replace(call, arguments=tuple(swapped)))


def suit_the_table(state: State) -> None:
    """New data rarely have the old columns. Start from a guess, which the menus then show."""
    table, call = analysis.table(state), _call(state)
    if not table or len(table.columns) < 2 or not len(table.lines):
        return
    names = [own.name for own in table.columns]
    if not state.motion:
        state.move(len(table.lines))
    wanted = {name.casefold() for own in call.arguments if (term := as_term(own)) for name, _ in term.powers}
    if wanted <= {name.casefold() for name in names} and (state["column"] in names or "y" in names):
        return
    varying = [own.name for own in table.columns if np.fmax.reduce(own.numbers) > np.fmin.reduce(own.numbers)] or names
    state.set(column=state["column"] if state["column"] in names else "y" if "y" in names else varying[-1])
    if not wanted <= {name.casefold() for name in names}:
        # Identifiers tend to come first.
        nearest = next(name for name in (*varying[::-1], *names) if name != state["column"])
        constants = {name: own for name, own in call.keywords.items() if isinstance(own, float)}
        _change(state, Call(call.name, (Word(nearest),), constants))


def _constant(state: State, call: Call, columns: list[str]) -> None:
    name = "sd" if call.name == "linear" else "trials"
    given = call.keywords.get(name)

    def put(node: Node | None) -> None:
        others = {own: value for own, value in call.keywords.items() if own not in (name, "variance", "precision")}
        _change(state, replace(call, keywords=others | ({} if node is None else {name: node})))

    titles = {
        "": "Learn it" if name == "sd" else "One: yes or no",
        "number": "A known sd" if name == "sd" else "The same in every row",
    }
    titles |= {f"column {own}": f"Column {own}" for own in columns}
    chosen = f"column {given.text}" if isinstance(given, Word) else "number" * (given is not None)
    usual = {"": None, "number": 1.0 if name == "sd" else 5.0}
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        menu(
            "The noise" if name == "sd" else "Trials",
            f"regression/{name}",
            chosen,
            titles,
            lambda new: put(usual.get(new, Word(new[7:]))),
        )
        if isinstance(given, float):
            number(
                f"Known {name}",
                f"regression/{name}/value",
                given,
                put,
                name == "trials",
                label_visibility="collapsed",
                width=82,
            )


def model_controls(state: State) -> None:
    call, table, model = _call(state), analysis.table(state), analysis.likelihood(state)
    switch(
        "Kind of regression",
        "regression/kind",
        call.name,
        _KINDS,
        lambda kind: _change(state, Call(kind, call.arguments)),
        width="stretch",
    )
    columns = (
        [own.name for own in table.columns if own.name != analysis.observed_name(state)]
        if table and len(table.lines)
        else []
    )
    if len(columns) > 1 and isinstance(model, Regression):
        chosen = [name for name in model.predictors if name in columns]
        bound(
            st.multiselect,
            "Predictors",
            f"regression/predictors/{hash(tuple(columns))}",
            chosen,
            partial(_choose_predictors, state, call),
            options=columns,
        )

    def retype(text: str) -> None:
        _change(state, replace(call, arguments=as_call(parse(f"linear({text})", "terms"), "terms").arguments))

    bound(
        st.text_input, "Terms, such as x, x**2, x*z", "regression/terms", ", ".join(map(write, call.arguments)), retype
    )
    if isinstance(model, Regression) and (degree := degree_of(model)):
        bound(
            st.slider,
            "Degree of the polynomial",
            "regression/degree",
            degree,
            lambda new: _change(state, polynomial(call, model.predictors[0], new)),
            min_value=1,
            max_value=HIGHEST_DEGREE,
        )
    _constant(state, call, columns)


def prior_controls(state: State) -> None:
    offered, call = _offered(_call(state)), Call("")
    with contextlib.suppress(InputError, ValueError):
        ((name, node),) = statements(state["prior"], "prior")
        call = as_call(node, "prior") if name in (None, "coefficients") else call

    def put(node: Node) -> None:
        state.set(
            prior="coefficients ~ " * (isinstance(node, Call) and node.name in ("normal", "cauchy")) + write(node)
        )

    def names(form: str) -> tuple[str, ...]:
        return _PRIORS[form][1][: 1 if form == "g_prior" and "normal" in offered else None]

    titles = {form: _PRIORS[form][0] for form in offered}
    menu(
        "Prior",
        "regression/prior",
        call.name,
        titles,
        lambda form: put(Call(form, tuple(_USUAL[own] for own in names(form)))),
        label_visibility="collapsed",
        placeholder="As under Notation",
    )
    if call.name in offered and len(call.arguments) == len(names(call.name)):
        parameters = [
            Parameter(own, own, own, REAL if own in ("mean", "location") else POSITIVE, 1) for own in names(call.name)
        ]
        sliders(call, parameters, call.arguments, "regression/prior", put)
    if call.name == "auto":
        with contextlib.suppress(InputError):
            st.caption(plain(analysis.regression(state).prior_in_words))


def curve_controls(state: State, call: Call) -> None:
    def retype(text: str) -> None:
        kept = {name: own for name, own in call.keywords.items() if name in ("sd", "n", "seed")}
        state.set(data=write(Call(call.name, (parse(text, "curve"),), kept)))

    curve = write(call.arguments[0]).replace("+ -", "- ") if call.arguments else ""
    linear = _call(state).name == "linear"
    bound(
        st.text_input,
        "The true curve" if linear else "The true log-odds",
        "regression/curve",
        curve,
        retype,
        placeholder="1 + 0.5*x",
    )
    if linear and isinstance(sd := call.keywords.get("sd", 1.0), float):
        number(
            "True noise sd",
            "regression/noise",
            sd,
            lambda new: state.set(data=write(replace(call, keywords={**call.keywords, "sd": new}))),
        )
