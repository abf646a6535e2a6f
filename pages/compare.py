"""Does the choice matter? Rival priors, rival hypotheses, and two groups."""

import contextlib
from dataclasses import replace
from functools import partial

import streamlit as st

import pages
from core import InputError, Trajectory
from core.assumptions import Likelihood, parse_likelihood, parse_prior
from core.data.observations import Observations
from core.data.selection import Selection
from core.data.sides import UNSEEN_FAILURE
from core.data.sources import load
from core.data.splitting import split
from core.errors import AmbiguousInputError
from core.inference.comparison import Comparison
from core.inference.starting_points import second_group
from core.inference.strength import stronger
from core.inference.trajectory import animation_steps
from core.scene.scene import Scene
from core.views.compare.groups_scene import groups_scene
from core.views.compare.hypotheses_scene import hypotheses_scene
from core.views.compare.prior_scenes import priors_scene, strength_scene
from pages.controls import actions, analysis, frame
from pages.controls.inputs import bound, menu, switch
from pages.controls.rival_controls import rival_controls, rivals
from pages.controls.sidebar import sidebar
from pages.controls.state import State
from pages.host import address

_SHOWS = {"": "Priors", "strength": "The prior's strength", "models": "Hypotheses and models", "groups": "Two groups"}
_THRESHOLDS = {"3": "Threshold 3", "": "Threshold 10", "30": "Threshold 30", "100": "Threshold 100"}
_OWN = ("compare", "name", "priors", "models", "stacked", "parameter", "threshold", "group", "other", "future")


def _parameter(state: State, trajectory: Trajectory) -> str:
    return state["parameter"] if state["parameter"] in trajectory.names else trajectory.names[0]


def _priors(state: State) -> Scene:
    each = {
        rival.name: replace(rival, likelihood="").on(*analysis.observations(state)) for rival in rivals(state, "priors")
    }
    return priors_scene(
        each, _parameter(state, analysis.trajectory(state)), analysis.view(state), bool(state["stacked"])
    )


def _strength(state: State) -> Scene:
    def at_strength(factor: float) -> Trajectory:
        return analysis.trajectory(state, stronger(state["prior"], factor))

    return strength_scene(at_strength, _parameter(state, analysis.trajectory(state)), analysis.view(state))


def _models(state: State) -> Scene:
    named, (likelihood, data) = {rival.name: rival for rival in rivals(state, "models")}, analysis.observations(state)
    steps = animation_steps(data.rows)

    def at_width(name: str, width: float) -> Trajectory:
        return replace(named[name], prior=stronger(named[name].prior, width**-2)).on(likelihood, data)

    comparison = Comparison({name: rival.on(likelihood, data).at(steps) for name, rival in named.items()})
    return hypotheses_scene(comparison, analysis.setting(state, "threshold", 10), at_width)


def _second_group(state: State) -> str:
    """Beside a simulation, it is simulated too until one is typed."""
    if state["other"] or state.source != "Simulate" or "other" in state.lacks():
        return state["other"]
    with contextlib.suppress(InputError):
        return second_group(*analysis.observations(state))
    return ""


def _on_the_same_terms(text: str, likelihood: Likelihood, selection: Selection, first: Observations) -> Observations:
    """The first group's success and failure hold for the second, unless that is written in another known pair."""
    if len(first.labels) == 2 and first.rows and not likelihood.has_labels:
        failure, success = first.labels
        shared = replace(
            selection, success=success, failure=selection.failure if failure == UNSEEN_FAILURE else failure
        )
        try:
            return load(text, likelihood, shared)[1]
        except InputError:
            with contextlib.suppress(InputError):
                if not selection.success:
                    return load(text, likelihood, selection)[1]
            raise
    return load(text, likelihood, selection)[1]


def _groups(state: State) -> Scene:
    table = analysis.table(state)
    if state["group"] and table and len(table.columns) > 1:
        likelihood, data = split(
            table, state["group"], parse_likelihood(state["likelihood"]), analysis.selection(state)
        )
        notes = list(next(iter(data.values())).notes)
    else:
        likelihood, first = analysis.observations(state)
        if not (other := _second_group(state)).strip():
            names = [own.name for own in table.columns if own.name != first.name] if table else []
            raise AmbiguousInputError(
                "Which column tells the groups apart? Or type group B beside the data, in the sidebar."
                if names
                else "These data are group A. Type group B under them, in the sidebar.",
                "group",
                {name: name for name in names},
            )
        try:
            second = _on_the_same_terms(
                other, likelihood, replace(analysis.selection(state), column="", counts=""), first
            )
        except InputError as error:
            error.args = (f"Group B: {error}",)
            raise
        data, notes = {"A": first, "B": second}, [*first.notes, *(f"Group B: {note}" for note in second.notes)]
        notes += ["Group B is simulated."] * (state.source != "Simulate" and address.source_of(other) == "Simulate")
    prior = parse_prior(state["prior"], likelihood)
    each = {name: Trajectory(likelihood, prior, own, [0]) for name, own in data.items()}
    scene = groups_scene(
        each, _parameter(state, next(iter(each.values()))), analysis.view(state), analysis.future(state)
    )
    return replace(scene, notes=[*notes, *scene.notes])


def _group_controls(state: State) -> None:
    table = analysis.table(state)
    if table and len(table.columns) > 1:
        titles = {"": "No column: type group B"} | {column.name: column.name for column in table.columns}
        menu("The groups are in", "group", state["group"], titles, state.setter("group"))
    if not (state["group"] and table and len(table.columns) > 1):
        bound(
            st.text_area, "Group B (the data above are group A)", "other", _second_group(state), state.setter("other")
        )


def show() -> None:
    state = address.enter("compare")
    shown = state["compare"] if state["compare"] in _SHOWS else ""
    names: tuple[str, ...] = ()
    with contextlib.suppress(InputError):
        names = analysis.trajectory(state).names
        if shown in ("", "models"):
            rivals(state, shown or "priors")
    with frame.toolbar():
        switch("What to compare", "compare", shown, _SHOWS, state.setter("compare"))
        st.space("stretch")
        if len(names) > 1 and shown != "models":
            frame.setting_menu(
                state, "Parameter", "parameter", {"": names[0]} | {name: name for name in names[1:]}, 130
            )
        if shown == "":
            bound(st.toggle, "Stack them", "stacked", bool(state["stacked"]), lambda on: state.set(stacked="yes" * on))
        elif shown == "models":
            frame.setting_menu(state, "Threshold", "threshold", _THRESHOLDS, 150)
        else:
            frame.level_menu(state)
    build = partial({"": _priors, "strength": _strength, "models": _models, "groups": _groups}[shown], state)
    controls = partial(actions.controls, state) if shown in ("", "models") else dict
    position = "frame" if shown == "strength" else "step"
    frame.picture(state, ("level", *_OWN), build, controls, position, shown != "groups")
    if shown in ("", "models"):
        sidebar(state, prior=partial(rival_controls, state, shown or "priors"))
    else:
        sidebar(state, more_data=partial(_group_controls, state) if shown == "groups" else None)
    address.write(state, (*_OWN, "frame"))


if __name__ == "__main__":
    pages.run()
