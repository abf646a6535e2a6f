"""Choosing a likelihood by what the data are."""

import contextlib
from functools import partial

import streamlit as st

from core import InputError
from core.assumptions.arguments import given_arguments
from core.families import Family
from core.notation import Call, Node, Word, as_call, parse, write
from core.state import analysis
from core.state.actions.likelihood import (
    CATEGORICAL,
    CHOICES,
    change_likelihood,
    choose_family,
    choose_open,
)
from core.state.settings import Settings
from core.views.update.view import touring

from ..host.session import sends
from .inputs import bound, caption, menu, slider_with_entry

_KINDS = {
    "yes or no": t"Yes or no",
    "counts": t"Counts",
    "waiting times": t"Waiting times",
    "measurements": t"Measurements",
    "categories": t"Categories",
}
_USUAL = {"counts": "poisson", "waiting times": "exponential"}


def _constants(settings: Settings, family: Family, call: Call) -> None:
    given = given_arguments(family, call)
    learnable = [p.name for p in family.parameters if not p.optional]
    if len(learnable) > 1:
        learnt = [name for name in learnable if name not in given]
        learn = sends(choose_open, family, call)
        bound(
            st.pills,
            t"Learn",
            f"learn/{family.name}",
            learnt,
            learn,
            options=learnable,
            selection_mode="multi",
        )
    given = {p.name: (family.spellings[p.name], float(p.default)) for p in family.parameters if p.optional} | given
    written = {alias.parameter.name: node for alias, node in given.values()}
    table = analysis.table(settings)
    columns = (
        {column.name: t"Column {column.name}" for column in table.columns} if table and len(table.columns) > 1 else {}
    )

    def change(name: str, node: Node) -> None:
        sends(change_likelihood)(write(Call(family.name, (), written | {name: node})))

    def pick_column(name: str, column: str) -> None:
        change(name, Word(column) if column else float(family.spellings[name].parameter.default))

    for name, node in written.items():
        parameter, key = family.spellings[name].parameter, f"known/{family.name}/{name}"
        if columns or isinstance(node, Word):
            chosen = node.text if isinstance(node, Word) else ""
            titles = {"": t"The same in every row"} | columns | ({chosen: t"Column {chosen}"} if chosen else {})
            menu(t"Where {name} comes from", f"{key}/column", chosen, titles, partial(pick_column, name))
        if isinstance(node, float):
            slider_with_entry(parameter, key, node, partial(change, name), t"Known {name}")


def _labels(settings: Settings, call: Call) -> None:
    def change(text: str) -> None:
        labels = tuple(Word(label.strip()) for label in text.split(",") if label.strip())
        sends(change_likelihood)(write(Call(call.name, labels)))

    text = ", ".join(label.text if isinstance(label, Word) else write(label) for label in call.arguments)
    bound(st.text_input, t"Labels, between commas", "labels", text, change, placeholder=t"Those in the data")


def likelihood_controls(settings: Settings) -> None:
    try:
        call = as_call(parse(settings.likelihood, "likelihood"), "likelihood")
    except InputError:
        call = Call("")
    family = CHOICES.get(call.name)
    kind = family.kind if family else None

    def choose_kind(chosen: str) -> None:
        sends(choose_family)(_USUAL.get(chosen) or next(name for name, each in CHOICES.items() if each.kind == chosen))

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        menu(t"The data are", "kind", kind, _KINDS, choose_kind)
        titles = {name: each.title for name, each in CHOICES.items() if each.kind == kind or not kind}
        menu(t"Family", "family", call.name, titles, sends(choose_family))
    if family:
        if not touring(settings):
            caption(family.convention)
        with contextlib.suppress(InputError):
            _labels(settings, call) if family is CATEGORICAL else _constants(settings, family, call)
