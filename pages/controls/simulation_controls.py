"""The true values, the size and the seed of a simulation."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from core import InputError
from core.assumptions import Likelihood
from core.assumptions.regression import Regression
from core.data.reader import read_number
from core.data.simulation import DEFAULT_ROWS, DEFAULT_SEED, with_own_names
from core.data.sources import as_form
from core.families import FAMILIES
from core.inference.starting_points import simulation
from core.notation import Call, Node, WeightedSum, write

from . import analysis
from .inputs import bound, menu, number, plain, slider_with_entry
from .prior_editor import Change, family_sliders
from .regression_controls import curve_controls
from .state import State


def _set_keyword(call: Call, change: Change, name: str, value: float) -> None:
    change(replace(call, keywords={**call.keywords, name: value}))


def _true_values(likelihood: Likelihood, call: Call, change: Change) -> None:
    source = call.arguments[0] if call.arguments else None
    if isinstance(source, tuple):
        text = " ".join(map(write, source))

        def typed(text: str) -> None:
            try:
                shares = list(map(read_number, text.replace(",", " ").split()))
                change(replace(call, arguments=(tuple(round(share / sum(shares), 9) for share in shares),)))
            except ValueError, ZeroDivisionError:
                raise InputError("Give one chance for each label, with spaces between them.") from None

        bound(st.text_input, "True chances", "true/chances", text, typed)
    elif isinstance(source, Call) and source.name in FAMILIES:
        family_sliders(source, "true", lambda new: change(replace(call, arguments=(new,))))
    for name, value in call.keywords.items():
        if name in likelihood.family.spellings and name not in ("n", "seed") and isinstance(value, float):
            parameter = likelihood.family.spellings[name].parameter
            move = partial(_set_keyword, call, change, name)
            slider_with_entry(parameter, f"true/{likelihood.family.name}/{name}", value, move, plain(f"True {name}"))


def simulation_controls(state: State, likelihood: Likelihood) -> None:
    call = with_own_names(as_form(state["data"]) or Call("simulate"), likelihood)

    def change(node: Node) -> None:
        state.set(data=write(node))

    n, seed = (
        value if isinstance(value := call.keywords.get(name), float) else usual
        for name, usual in (("n", DEFAULT_ROWS), ("seed", DEFAULT_SEED))
    )
    if isinstance(likelihood, Regression):
        curve_controls(state, call)
    else:
        _true_values(likelihood, call, change)
    with st.container(horizontal=True, wrap=False):
        for label, name, value, step in (("Observations", "n", n, 10), ("Seed", "seed", seed, 1)):
            number(
                label,
                f"simulate/{name}",
                value,
                partial(_set_keyword, call, change, name),
                step,
            )

    def choose_generator(name: str) -> None:
        truth: Mapping[str, float] = {}
        with contextlib.suppress(InputError):
            truth = analysis.observations(state)[1].truth
        if name in FAMILIES:
            by_unit = {
                p.unit: value
                for p in likelihood.family.parameters
                if (value := {**likelihood.known, **truth}.get(p.name)) is not None
            }
            alike = by_unit if likelihood.family.values is FAMILIES[name].values and not FAMILIES[name].bounds else {}
            usual = Call(
                name,
                tuple(
                    float(alike.get(p.unit, p.default) if p.unit != 0 else p.default)
                    for p in FAMILIES[name].parameters
                    if not p.optional
                ),
            )
            change(Call("simulate", (usual,), {"n": float(n), "seed": float(seed)}))
        elif not name:
            state.set(data=simulation(likelihood, n, seed, truth))

    values = likelihood.family.values
    others = {
        name: family.title
        for name, family in FAMILIES.items()
        if family.values.lower >= values.lower
        and family.values.upper <= values.upper
        and family.discrete == values.whole
    }
    if len(others) > 1 and not likelihood.has_labels and not isinstance(likelihood, Regression):
        source = call.arguments[0].name if call.arguments and isinstance(call.arguments[0], Call) else ""
        if call.arguments and isinstance(call.arguments[0], WeightedSum):
            source, others["mixture"] = "mixture", "A mixture (see Notation)"
        menu("Drawn from", "generator", source, {"": "The likelihood itself"} | others, choose_generator)
