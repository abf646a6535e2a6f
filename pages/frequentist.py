"""The two schools, side by side."""

from functools import partial

import streamlit as st

import pages
from core.assumptions import parse_likelihood
from core.lessons.repetition import METHODS, MODELS, Experiment
from core.scene.scene import Scene
from core.views.lessons.repetition_scenes import coverage_scene, error_scene, two_questions_scene
from core.views.lessons.stopping_scenes import peeking_scene, stopping_rule_scene
from pages.controls import analysis
from pages.controls.inputs import bound, menu, switch
from pages.controls.lesson import View, setting_number, setting_slider, show_lesson
from pages.controls.prior_controls import prior_controls
from pages.controls.state import State
from pages.host import address

_MODELS = {
    "proportion": {"model": "proportion", "prior": "beta(2,2)", "truth": "0.7"},
    "mean": {"model": "mean", "prior": "normal(0,1)", "truth": "0.5"},
}
_COIN = _MODELS["proportion"] | {"n": "20", "method": "wilson", "drawn": ""}
_OPENING = _COIN | {"seed": "1", "coin": "beta(1,1)", "bias": "0.5", "heads": "9", "tails": "3"}
_SCHOOLS = """
| | Frequentist | Bayesian |
|---|---|---|
| Probability is | a long-run frequency | a degree of belief, which may rest on frequencies |
| The parameter is | fixed and unknown | unknown, so it has a distribution |
| An interval promises | how often the method covers the truth | how probable it is, given the data and the prior |
| It needs | the plan of the experiment, stopping rule included | a prior |
| Its strength | error rates that hold whatever the truth | direct answers, and earlier knowledge put to use |
| Its risk | a guarantee on average is read as one about this case | a confident, wrong prior takes much data to undo |
| Both need | a likelihood that suits the data | a likelihood that suits the data |
"""


def _experiment(state: State) -> Experiment:
    return Experiment(state["model"], state["prior"], analysis.whole_setting(state, "n", 20))


def _repeating(state: State) -> tuple[str, float, int]:
    return state["method"], analysis.view(state).level, analysis.whole_setting(state, "seed", 1)


def _truth(state: State) -> float:
    return analysis.setting(state, "truth", 0.5)


def _coverage(state: State) -> Scene:
    return coverage_scene(_experiment(state), None if state["drawn"] else _truth(state), *_repeating(state))


def _prior(state: State, likelihood: str, name: str, forms: tuple[str, ...] = ()) -> None:
    st.header("Prior", anchor=False)
    with st.container(key="prior"):
        prior_controls(parse_likelihood(likelihood), state[name], state.setter(name), forms=forms)


def _experiment_controls(state: State, repeats: bool = True, draws: bool = False) -> None:
    titles, likelihood = {"proportion": "A proportion", "mean": "A mean, sd 1"}, MODELS.get(state["model"], "bernoulli")
    switch(
        "What is estimated",
        "lesson/model",
        state["model"],
        titles,
        lambda name: state.set(**_MODELS[name]),
        width="stretch",
    )
    if draws:
        bound(
            st.toggle,
            "Draw the truth from the prior",
            "drawn",
            bool(state["drawn"]),
            lambda on: state.set(drawn="yes" * on),
        )
    if not (draws and state["drawn"]):
        setting_slider(state, "truth", parse_likelihood(likelihood).parameters[0], "The truth")
    if repeats:
        with st.container(horizontal=True, wrap=False):
            setting_number(state, "n", "Observations", 5)
            setting_number(state, "seed", "Seed")
        if likelihood == "bernoulli":
            methods = {name: title + " (exact)" * (name == "exact") for name, (title, _) in METHODS.items()}
            menu("Confidence method", "method", state["method"], methods, state.setter("method"))
    _prior(state, likelihood, "prior")


def _peeking_controls(state: State) -> None:
    setting_slider(state, "bias", parse_likelihood("bernoulli").parameters[0], "The true chance of heads")
    setting_number(state, "seed", "Seed")
    _prior(state, "bernoulli", "coin", ("beta", "discrete", "mixture", "spike", "flat", "jeffreys"))


def _rule_controls(state: State) -> None:
    with st.container(horizontal=True, wrap=False):
        setting_number(state, "heads", "Heads")
        setting_number(state, "tails", "Tails")
    _prior(state, "bernoulli", "coin")


_VIEWS = {
    "": View(
        "Two questions",
        "Watch what varies. In one panel it is the data we might have had; in the other, the parameter.",
        lambda state: two_questions_scene(_experiment(state), _truth(state), *_repeating(state)),
        _experiment_controls,
        {
            "Much data: nearly one answer": _COIN | {"n": "500"},
            "A firm prior: two answers": _COIN | {"prior": "beta(10,30)"},
        },
    ),
    "coverage": View(
        "Coverage",
        "Watch how often each kind of interval catches the truth.",
        _coverage,
        partial(_experiment_controls, draws=True),
        {
            "Wald fails for a rare event": _COIN | {"truth": "0.05", "method": "wald", "prior": "beta(1,1)"},
            "A wrong prior misses": _COIN | {"prior": "beta(10,30)"},
            "That prior, when it is true": _COIN | {"prior": "beta(10,30)", "drawn": "yes"},
        },
    ),
    "error": View(
        "Error",
        "Watch the three estimates' errors as n grows.",
        lambda state: error_scene(_experiment(state), _truth(state)),
        partial(_experiment_controls, repeats=False),
        {
            "A good prior wins early": _COIN | {"prior": "beta(7,3)"},
            "A bad one loses, then recovers": _COIN | {"prior": "beta(2,10)"},
            "One that excludes the truth": _COIN | {"prior": "uniform(0,0.5)"},
        },
    ),
    "peeking": View(
        "Peeking",
        "Watch alarms pile up when we may stop at the first one. The curves are exact sums over all sequences.",
        lambda state: peeking_scene(
            state["coin"], analysis.setting(state, "bias", 0.5), analysis.whole_setting(state, "seed", 1)
        ),
        _peeking_controls,
        {
            "A fair coin turns significant": {"bias": "0.5", "coin": "beta(1,1)", "seed": "6"},
            "A biased coin: caution costs": {"bias": "0.6", "coin": "beta(1,1)"},
        },
    ),
    "stopping": View(
        "The stopping rule",
        "Watch the same flips give two p-values, and one posterior.",
        lambda state: stopping_rule_scene(
            state["coin"], *(analysis.whole_setting(state, own, 1) for own in ("heads", "tails"))
        ),
        _rule_controls,
        {"Either side of 0.05": {"heads": "9", "tails": "3"}, "Five heads, then a tail": {"heads": "5", "tails": "1"}},
    ),
}


def show() -> None:
    show_lesson(address.enter("frequentist", _OPENING), "Frequentist and Bayesian", _VIEWS)
    st.subheader("How the schools differ", anchor=False)
    st.markdown(_SCHOOLS)


if __name__ == "__main__":
    pages.run()
