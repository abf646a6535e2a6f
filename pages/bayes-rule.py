"""The chance of the data given a hypothesis is not the chance of the hypothesis given the data."""

import contextlib
import secrets
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import pages
from core import InputError
from core.families import FAMILIES
from core.lessons.bayes_rule import MOST_OUTCOMES, Hypothesis, Problem, split_names, successors
from core.scene.scene import Scene, short
from core.views.lessons.bayes_rule_scenes import bayes_rule_scene
from pages.controls.inputs import acting, bound, menu, slider_with_entry
from pages.controls.lesson import View, show_lesson
from pages.controls.state import State
from pages.host import address

_RAIN = {"hypotheses": "Rain: 0.1 | 0.9\nDry: 0.9 | 0.2", "outcomes": "umbrella, no umbrella", "seen": "umbrella"}
_TEST = {
    "hypotheses": "Ill: 0.01 | 0.9\nHealthy: 0.99 | 0.1",
    "outcomes": "positive, negative",
    "seen": "positive, positive",
}
_DICE = {
    "hypotheses": (
        "4 sides: 1 | 1, 0, 0\n6 sides: 1 | 4/6, 2/6, 0\n8 sides: 1 | 4/8, 2/8, 2/8\n12 sides: 1 | 4/12, 2/12, 2/12"
    ),
    "outcomes": "1 to 4, 5 or 6, 7 or 8, 9 to 12",
    "seen": "1 to 4, 5 or 6, 1 to 4",
}
_TRIES = {
    "An umbrella: is it raining?": _RAIN | {"focus": ""},
    "A 90% accurate test, twice": _TEST | {"focus": ""},
    "Which die came from the bag?": _DICE | {"focus": "6 sides"},
}


def _hypotheses(state: State) -> list[Hypothesis]:
    return list(map(Hypothesis.read, state["hypotheses"].splitlines()))


def _seen(state: State) -> list[str]:
    return [] if state["seen"] == "-" else split_names(state["seen"])


def _problem(state: State) -> Problem:
    return Problem.read(_hypotheses(state), split_names(state["outcomes"]), _seen(state))


def _focus(state: State, problem: Problem) -> int:
    return problem.hypotheses.index(state["focus"]) if state["focus"] in problem.hypotheses else 0


def _scene(state: State) -> Scene:
    problem = _problem(state)
    return bayes_rule_scene(problem, _focus(state, problem))


def _see(state: State, seen: list[str], play: bool) -> None:
    Problem.read(_hypotheses(state), split_names(state["outcomes"]), seen)
    state.set(seen=", ".join(seen) or "-", frame=str(3 * (len(seen) - play)))
    state.move(0, "play" if play else "")


def _player_controls(state: State) -> dict[str, Any]:
    outcomes = split_names(state["outcomes"])[:MOST_OUTCOMES]
    actions: list[dict[str, Any]] = [
        {"label": f"+ {short(name, 12)}", "title": "See this outcome", "action": "add", "value": index}
        for index, name in enumerate(outcomes)
    ]
    actions.append({"label": "Undo", "title": "Take back the last observation", "action": "undo"})
    handlers = {
        "add": lambda index: _see(state, [*_seen(state), *outcomes[int(index) :][:1]], True),
        "undo": lambda _: _see(state, _seen(state)[:-1], False),
    }
    return {"actions": actions, "handlers": handlers}


def _rename_outcomes(state: State, text: str) -> None:
    old, new = split_names(state["outcomes"]), split_names(text)
    resized, renamed = [own.for_outcomes(old, new) for own in _hypotheses(state)], successors(old, new)
    seen = [renamed[name] for name in _seen(state) if name in renamed]
    state.set(outcomes=", ".join(new), hypotheses="\n".join(map(str, resized)), seen=", ".join(seen) or "-")


def _edit_table(state: State, rows: list[dict[str, str]], key: str) -> None:
    edits, size = st.session_state[key], len(split_names(state["outcomes"])) + 1
    changes = {int(row): changed for row, changed in edits["edited_rows"].items()}
    rows = [row | changes.get(index, {}) for index, row in enumerate(rows)]
    rows = [row for index, row in enumerate(rows) if index not in edits["deleted_rows"]]
    rows += [{"0": f"Another {len(rows) + 1}", "1": "0.1"} | added for added in edits["added_rows"]]
    lines = []
    for row in rows:
        # A comma in a cell is a decimal mark; in the address it parts the chances.
        name, prior, *chances = (
            str(row.get(str(i)) or "0").replace("\n", " ").replace(",", "." if i else ",") for i in range(size)
        )
        lines.append(str(Hypothesis(name, prior, tuple(chances))))
    state.set(hypotheses="\n".join(lines))
    st.session_state["table shows"] = state["hypotheses"], state["outcomes"]


def _editor(state: State) -> None:
    with st.popover("Edit hypotheses and outcomes", icon=":material/edit:"):
        bound(
            st.text_input,
            "Outcomes, between commas",
            "outcomes",
            state["outcomes"],
            partial(_rename_outcomes, state),
            width=560,
        )
        titles = ["Hypothesis", "Prior", *split_names(state["outcomes"])[:MOST_OUTCOMES][:-1]]
        names = list(map(str, range(len(titles))))
        # The table is replaced only when something else changed the hypotheses, since a new one loses the focus.
        shown, (key, rows) = (state["hypotheses"], state["outcomes"]), st.session_state.get("table", ("", []))
        if st.session_state.get("table shows") != shown or key not in st.session_state:
            rows = [dict(zip(names, (own.name, own.prior, *own.chances), strict=False)) for own in _hypotheses(state)]
            key, rows = f"hypotheses/{secrets.token_hex(4)}", rows[:20]
            st.session_state["table"], st.session_state["table shows"] = (key, rows), shown
        st.data_editor(
            pd.DataFrame(rows, columns=names, dtype="string"),
            column_config=dict(zip(names, titles, strict=True)),
            num_rows="dynamic",
            hide_index=True,
            key=key,
            on_change=acting(_edit_table, state, rows, key),
        )
        st.caption(
            "Each row gives the chance of an outcome if that hypothesis is true. The last outcome gets the rest."
        )


def _set_prior(state: State, index: int, share: float) -> None:
    """The others share what is left, in the same proportions as before."""
    others = np.delete(_problem(state).prior, index)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    shares = np.insert(others * (1 - share), index, share)
    changed = (replace(own, prior=f"{new:.10g}") for own, new in zip(_hypotheses(state), shares, strict=True))
    state.set(hypotheses="\n".join(map(str, changed)))


def _controls(state: State) -> None:
    with contextlib.suppress(InputError):
        problem, chance = _problem(state), FAMILIES["bernoulli"].parameters[0]
        names, index = problem.hypotheses, _focus(state, problem)
        menu("The formula follows", "focus", names[index], {name: name for name in names}, state.setter("focus"))
        with st.container(key="prior"):
            share = float(f"{problem.prior[index]:.6g}")
            slider_with_entry(chance, "lesson/share", share, partial(_set_prior, state, index), "Its prior")


def show() -> None:
    state = address.enter("bayes-rule", _RAIN)
    watch = "Watch an observation rule out part of the square, and the rest stretch to fill it."
    view = View("The chance of A given B is not the chance of B given A.", watch, _scene, _controls, _TRIES, _editor)
    show_lesson(state, "Bayes' rule", {"": view}, **_player_controls(state))


if __name__ == "__main__":
    pages.run()
