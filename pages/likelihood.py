"""What a likelihood is, and where conjugate priors come from."""

from functools import partial

import streamlit as st

import pages
from core import InputError, update
from core.assumptions import parse_likelihood
from core.inference.starting_points import offered
from core.lessons.exponential import ExponentialFamily, exponential_families, find_exponential
from core.notation import Call, write
from core.scene.scene import Scene
from core.views.lessons.conjugacy_scenes import family_scene, two_scales_scene
from core.views.lessons.likelihood_scenes import product_scene, sequence_or_count_scene, two_readings_scene
from pages.controls.inputs import bound, menu, switch
from pages.controls.lesson import View, show_lesson
from pages.controls.prior_controls import prior_controls
from pages.controls.state import State
from pages.host import address

_BELIEFS = {
    "p": {"belief": "p", "prior": "beta(4,2)", "sample": "HHTHHHHTHHHHTHHHHHTH"},
    "variance": {"belief": "variance", "prior": "variance ~ inverse_gamma(3,3)", "sample": "simulate(sd=1.2,n=30)"},
}
_LIKELIHOODS = {"p": "bernoulli", "variance": "normal(mean=0)"}
_OPENING = {"family": "binomial", "data": "7 5 8 6 9 7 8 4 7 8", "flips": "HHTHTHHHTH", **_BELIEFS["p"]}


def _family(state: State) -> ExponentialFamily:
    return find_exponential(state["family"])


def _choose_family(state: State, name: str) -> None:
    """The data stay if they can. Otherwise they are set aside for a sample that suits the new family."""
    family = exponential_families()[name]

    def observed(data: str) -> str:
        return " ".join(f"{y:.3g}" for y in update(family.likelihood, f"{family.parameter} ~ flat", data).data.y)

    try:
        observed(state["data"])
    except InputError:
        sample = observed(write(Call("simulate", (), {family.parameter: float(family.usual), "n": 15.0})))
        state.swap(state["family"], name, {"data": sample})
    state.set(family=name)


def _family_menu(state: State) -> None:
    titles = {name: family.title for name, family in exponential_families().items()}
    menu("Family", "lesson/family", state["family"], titles, partial(_choose_family, state))
    if state["family"] in titles:
        st.caption(f"`{_family(state).likelihood}`")


def _typed(state: State, name: str, label: str) -> None:
    bound(st.text_area, label, f"lesson/{name}", state[name], state.setter(name), height=90)


def _data_controls(state: State, label: str) -> None:
    _family_menu(state)
    _typed(state, "data", label)


def _belief(state: State) -> str:
    return _LIKELIHOODS.get(state["belief"], "bernoulli")


def _scales(state: State) -> Scene:
    return two_scales_scene(update(_belief(state), state["prior"], state["sample"]))


def _scale_controls(state: State) -> None:
    titles = {"p": "p, log-odds", "variance": "Variance, precision"}
    switch(
        "The two scales",
        "lesson/belief",
        state["belief"],
        titles,
        lambda name: state.set(**_BELIEFS[name]),
        width="stretch",
    )
    with st.container(key="prior"):
        likelihood = parse_likelihood(_belief(state))
        forms = offered(likelihood, likelihood.scale_named("variance") or likelihood.scales[0]).keys()
        prior_controls(likelihood, state["prior"], state.setter("prior"), forms=forms - {"discrete", "spike"})
    _typed(state, "sample", "Observations")


_VIEWS = {
    "": View(
        "Two readings",
        "Watch the marked height as the parameter moves. It is one number, p(y | θ), on two different curves.",
        lambda state: two_readings_scene(_family(state), state["data"]),
        lambda state: _data_controls(state, "Observations (the first is used)"),
        {
            "One flip: an area of a half": {"family": "bernoulli", "data": "H T H H"},
            "A short wait: an area of four": {"family": "exponential", "data": "0.5 1.2 0.3 2.1"},
        },
    ),
    "product": View(
        "Many observations",
        "Watch the product narrow as curves pile up, while the sum of logarithms keeps the same peak.",
        lambda state: product_scene(_family(state), state["data"]),
        lambda state: _data_controls(state, "Observations"),
        {
            "Straight lines make a bell": {"family": "bernoulli", "data": "HHTHTHHHTHHTHHHTHTHH"},
            "One outlier drags the peak": {"family": "normal", "data": "1.2 0.4 0.9 1.6 0.7 1.1 12"},
        },
    ),
    "count": View(
        "Sequence or count",
        "Watch the two vertical axes drift apart, while the shapes and the posterior stay the same.",
        lambda state: sequence_or_count_scene(find_exponential("bernoulli"), state["flips"]),
        lambda state: _typed(state, "flips", "Flips"),
        {"184,756 orders, one shape": {"flips": "HT" * 10}, "All heads: only one order": {"flips": "H" * 8}},
    ),
    "families": View(
        "Exponential families",
        "Watch the slope of M(t) at zero follow the mean. The formulas and the conjugate prior are below.",
        lambda state: family_scene(_family(state)),
        _family_menu,
        {
            "Bernoulli: what does β count?": {"family": "bernoulli", "data": "H T H H"},
            "Poisson: variance equals mean": {"family": "poisson", "data": "2 4 3 1 5"},
        },
    ),
    "scales": View(
        "Two scales",
        "Watch the MAP land in a different place on each scale, while the MLE and the median agree.",
        _scales,
        _scale_controls,
        {
            "Flat on p has a peak in log-odds": _BELIEFS["p"] | {"prior": "beta(1,1)"},
            "Variance against precision": _BELIEFS["variance"],
        },
    ),
}


def _formulas(family: ExponentialFamily) -> None:
    facts, derivation = st.columns(2, gap="large")
    facts.subheader("The family", anchor=False)
    for title, formula in family.facts().items():
        facts.markdown(f":gray[{title}]  \n$\\displaystyle {formula}$")
    facts.caption(family.moments_need)
    derivation.subheader("Its conjugate prior", anchor=False)
    for count, (title, formula) in enumerate(family.derivation().items(), 1):
        derivation.markdown(f":gray[{count} · {title}]  \n$\\displaystyle {formula}$")
    derivation.markdown(family.remark)


def show() -> None:
    state = address.enter("likelihood", _OPENING)
    if show_lesson(state, "Likelihood", _VIEWS) is _VIEWS["families"] and state["family"] in exponential_families():
        _formulas(_family(state))


if __name__ == "__main__":
    pages.run()
