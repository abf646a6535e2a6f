"""Watch a line being learnt."""

from functools import partial

import streamlit as st

import pages
from core import InputError
from core.assumptions.regression import Regression
from core.inference.regression.degrees import degree_of, degree_probabilities
from core.inference.trajectory import animation_steps
from core.notation import as_call, number, parse
from core.scene.scene import Scene
from core.views.regression.scene import Framing, regression_scene
from pages.controls import analysis, frame, point_actions
from pages.controls.details import details
from pages.controls.inputs import bound, switch
from pages.controls.regression_controls import model_controls, prior_controls, suit_the_table
from pages.controls.sidebar import sidebar
from pages.controls.state import REGRESSION_OPENING, State
from pages.host import address

_OWN = ("show", "across", "first", "second", "at")
_SHOWS = {"": "Coefficients", "degree": "Choose the degree"}


def _at(state: State, model: Regression) -> dict[str, float]:
    """One value for each predictor, in their order, with semicolons or spaces between them."""
    words = state["at"].replace(";", " ").replace(", ", " ").split()
    if words and len(words) != len(model.predictors):
        raise InputError(f"A forecast needs one value for each of: {', '.join(model.predictors)}.")
    return {
        name: number(parse(word, "forecast"), "A forecast's place")
        for name, word in zip(model.predictors, words, strict=False)
    }


def _compares(state: State, model: Regression) -> bool:
    return state["show"] == "degree" and model.linear and degree_of(model) is not None


def _scene(state: State) -> Scene:
    trajectory, degrees = analysis.regression(state), None
    model, data = trajectory.likelihood, trajectory.data
    if _compares(state, model):
        call = as_call(parse(state["likelihood"], "likelihood"), "likelihood")
        compare = partial(degree_probabilities, call, state["prior"], data, animation_steps(data.rows))
        degrees = state.memo("degrees", (analysis.key(state), "degrees"), compare)
    pair = [state["first"] or model.names[0], state["second"]]
    return regression_scene(
        trajectory, analysis.view(state), Framing(state["across"], pair, _at(state, model), degrees)
    )


def _tools(state: State, model: Regression) -> None:
    if model.linear and degree_of(model) is not None:
        switch("What to show", "regression/show", state["show"], _SHOWS, state.setter("show"))
    st.space("stretch")
    if len(model.predictors) > 1:
        first, *others = model.predictors
        frame.setting_menu(
            state,
            "Predictor on the axis",
            "across",
            {"": f"Along {first}"} | {own: f"Along {own}" for own in others},
            150,
        )
    if len(names := model.names[: len(model.terms)]) > 2 and not _compares(state, model):
        for setting, usual in (("first", names[0]), ("second", names[1])):
            titles = {"" if own == usual else own: own for own in names}
            frame.setting_menu(state, f"The {setting} coefficient of the pair", setting, titles, 130)
    hint = f"Forecast at {' '.join(model.predictors)}"
    bound(
        st.text_input,
        "Forecast at",
        "regression/at",
        state["at"],
        state.setter("at"),
        placeholder=hint,
        label_visibility="collapsed",
        width=170,
    )


def show() -> None:
    state = address.enter("regression", REGRESSION_OPENING)
    if state.source in ("Type", "Upload"):
        state.memo("suited", analysis.source_key(state), lambda: suit_the_table(state) if state.acted else None)
    with frame.toolbar():
        if isinstance(model := analysis.likelihood(state), Regression):
            _tools(state, model)
        frame.level_menu(state)
    if frame.picture(state, ("level", *_OWN), lambda: _scene(state), lambda: point_actions.controls(state)):
        details(state, ("Steps", "Ask", "Data", "Python"))
    sidebar(state, partial(prior_controls, state), model=partial(model_controls, state))
    address.write(state, (*_OWN, "ask"))


if __name__ == "__main__":
    pages.run()
