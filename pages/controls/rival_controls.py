"""The list of priors or hypotheses on the Compare page. The first is always the analysis's own prior."""

import contextlib
from dataclasses import replace
from functools import partial

import streamlit as st

from core import InputError
from core.assumptions import parse_likelihood
from core.families import FAMILIES
from core.inference.rivals import MOST_RIVALS, Rival, suggested
from core.inference.starting_points import starting_likelihood, starting_prior

from . import analysis
from .inputs import bound, button, menu
from .prior_controls import prior_controls
from .state import State

NONE = "none"
_USUAL = {"priors": ("sceptic", "enthusiast", "flat"), "models": ("point",)}
_ADDABLE = {
    "priors": {"sceptic": "A sceptic", "enthusiast": "An enthusiast", "flat": "A flat prior", "wider": "A wider prior"},
    "models": {"point": "A point", "above": "One-sided, above", "below": "One-sided, below", "wider": "A wider prior"},
}


def rivals(state: State, setting: str) -> list[Rival]:
    """The usual ones are written down when first shown, so that they stay put when the first prior changes."""
    if not state[setting]:
        trajectory = analysis.trajectory(state)
        state.set(**{setting: "\n".join(str(suggested(kind, state["prior"], trajectory)) for kind in _USUAL[setting])})
    lines = [] if state[setting] == NONE else state[setting].splitlines()
    if len(lines) >= MOST_RIVALS:
        raise InputError(f"At most {MOST_RIVALS} can be compared at once.")
    found: list[Rival] = []
    for rival in (Rival(state["name"] or "Your prior", state["prior"]), *map(Rival.read, lines)):
        taken = rival.name in (own.name for own in found)
        found.append(replace(rival, name=f"{rival.name} {len(found) + 1}") if taken else rival)
    return found


def _store(state: State, setting: str, changed: list[Rival], chosen: int) -> None:
    first, *others = changed
    state.set(name=first.name * (first.name != "Your prior"), prior=first.prior, editing=str(chosen))
    state.set(**{setting: "\n".join(map(str, others)) or NONE})


def _add(state: State, setting: str, kind: str) -> None:
    present = rivals(state, setting)
    if kind in FAMILIES:
        likelihood = starting_likelihood(FAMILIES[kind])
        new = Rival(FAMILIES[kind].title, starting_prior(parse_likelihood(likelihood)), likelihood)
    else:
        new = suggested(kind, state["prior"], analysis.trajectory(state))
    _store(state, setting, [*present, new], len(present))


def _edit(state: State, setting: str) -> None:
    present, usual = rivals(state, setting), analysis.observations(state)[0]
    index = min(int(state["editing"]), len(present) - 1) if state["editing"] in tuple("012345") else 0
    chosen, key = present[index], f"{setting}/{index}"

    def change(field: str, text: str) -> None:
        cleaned = text.replace("|", " ").strip() if field == "name" else text
        changed = chosen.with_prior(text) if field == "prior" else replace(chosen, **{field: cleaned})
        _store(state, setting, [*present[:index], changed, *present[index + 1 :]], index)

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        menu(
            "Edit", "editing", str(index), {str(i): own.name for i, own in enumerate(present)}, state.setter("editing")
        )
        bound(st.text_input, "Its name", f"{key}/name", chosen.name, partial(change, "name"), max_chars=40)
    if chosen.likelihood:
        bound(st.text_input, "Its likelihood", f"{key}/likelihood", chosen.likelihood, partial(change, "likelihood"))
    with contextlib.suppress(InputError):
        prior_controls(
            parse_likelihood(chosen.likelihood) if chosen.likelihood else usual,
            chosen.prior,
            partial(change, "prior"),
            key,
        )
    if index:
        bound(st.text_input, "In the notation", f"{key}/text", chosen.prior, partial(change, "prior"))
    addable = dict(_ADDABLE[setting])
    if setting == "models" and not usual.has_labels:
        addable |= {
            name: f"{family.title} likelihood"
            for name, family in FAMILIES.items()
            if family.discrete == usual.family.discrete
        }
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        menu(
            "Add another",
            f"{setting}/add",
            None,
            addable,
            partial(_add, state, setting),
            placeholder="Add…",
            label_visibility="collapsed",
            disabled=len(present) >= MOST_RIVALS,
        )
        button("Remove", _store, state, setting, present[:index] + present[index + 1 :], 0, disabled=not index)


def rival_controls(state: State, setting: str) -> None:
    try:
        _edit(state, setting)
    except InputError:
        if likelihood := analysis.likelihood(state):
            prior_controls(likelihood, state["prior"], state.setter("prior"))
        button("Start the list again", state.setter(setting), "")
