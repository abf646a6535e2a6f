"""Sliders and menus that write a prior's notation."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from core import InputError, Trajectory, limits
from core.data.observations import Observations
from core.data.reader import read_typed
from core.errors import quoted
from core.families import FAMILIES, Alias, Parameter
from core.families.family import POSITIVE, REAL
from core.inference.starting_points import offered, plausible, round_within, starting_form, starting_prior
from core.model import Likelihood, parse_prior
from core.model.arguments import given_arguments
from core.model.prior import DIRICHLET, JOINT_FORMS
from core.notation import Call, Node, WeightedSum, as_call, bind, statements, write

from .belief_form import belief_form
from .inputs import bound, button, menu, number, plain, slider_with_entry, switch

Change = Callable[[Node], None]
_EXPLAINED = {
    "flat": "The same density everywhere: improper unless the range is finite.",
    "jeffreys": "The root of Fisher's information: the same belief on every scale. Often improper.",
    "haldane": "Beta(0, 0). Improper until a success and a failure have both been seen.",
    "reference": "Flat on the logarithm of the spread. Improper until the data vary.",
    "drawn": "Draw on the chart with the mouse or a finger. Where you draw zero, no data can bring belief back.",
    "normal_gamma": "The precision is gamma(shape, rate); given it, the mean is normal and worth kappa observations.",
    "normal_inverse_gamma": "The variance is inverse gamma; given it, the mean is normal, worth kappa observations.",
    DIRICHLET: "Each number acts as a count of its label, seen before the data.",
}
_JOINT_TITLES = {
    "normal_inverse_gamma": "Normal-inverse-gamma",
    "normal_gamma": "Normal-gamma",
    "reference": "1/variance (improper)",
    "jeffreys": "Jeffreys (improper)",
    "": "One for each parameter",
}


@dataclass(frozen=True)
class Editor:
    """The controls for one parameter's prior, or for one part of it."""

    likelihood: Likelihood
    scale: Alias
    key: str
    quartiles: Callable[[], tuple[float, float] | None]

    def start(self, form: str) -> Node:
        return starting_form(form, self.likelihood, self.scale, self.quartiles())


def _form_of(node: Node) -> str:
    if isinstance(node, WeightedSum):
        return "spike" if _form_of(node.terms[0][1]) == "point" else "mixture"
    call = as_call(node, "prior")
    if call.name == "truncated" and call.arguments:
        return _form_of(call.arguments[0])
    return "haldane" if call == Call("beta", (0.0, 0.0)) else call.name


def sliders(
    call: Call,
    parameters: Sequence[Parameter],
    values: Sequence[Node],
    key: str,
    change: Change,
    by_name: bool = False,
) -> None:
    def move(index: int, value: float) -> None:
        moved = (*values[:index], value, *values[index + 1 :])
        named = {parameter.name: own for parameter, own in zip(parameters, moved, strict=True)}
        change(Call(call.name, (), named) if by_name else Call(call.name, moved))

    for index, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
        if isinstance(value, float):
            label = plain(parameter.name) if call.name == DIRICHLET else ""
            slider_with_entry(parameter, f"{key}/{call.name}/{index}", value, partial(move, index), label)


def family_sliders(call: Call, key: str, change: Change) -> None:
    family = FAMILIES[call.name]
    given = given_arguments(family, call)
    pairs = [given[name] for name in family.names if name in given]
    by_name = any(alias.power != 1 for alias, _ in pairs) or list(given) != list(family.names[: len(given)])
    sliders(call, [alias.parameter for alias, _ in pairs], [node for _, node in pairs], key, change, by_name)


def _list_entry(label: str, key: str, node: Node, change: Change) -> None:
    def typed(text: str) -> None:
        column = read_typed(text).table.columns[0]
        if column.doubt or not len(column.numbers) or np.isnan(column.numbers).any():
            raise InputError(f"{quoted(text)} must be numbers with spaces between them.")
        change(tuple(column.numbers.tolist()))

    bound(st.text_input, label, key, " ".join(map(write, node)) if isinstance(node, tuple) else "", typed)


def _listed(call: Call, key: str, change: Change) -> None:
    given = bind(call, ["values", "weights"])
    values, weights = given.get("values", ()), given.get("weights", ())

    def change_values(new: Node) -> None:
        assert isinstance(new, tuple)
        change(
            Call(
                call.name,
                (new, ((weights if isinstance(weights, tuple) else ()) + (1.0,) * len(new))[: len(new)]),
            )
        )

    _list_entry("Values", f"{key}/values", values, change_values)
    _list_entry("Weights", f"{key}/weights", weights, lambda new: change(Call(call.name, (values, new))))


def _mixture(editor: Editor, node: WeightedSum, change: Change) -> None:
    terms = node.terms

    def put(index: int, weight: float, term: Node) -> None:
        change(WeightedSum((*terms[:index], (weight, term), *terms[index + 1 :])))

    for index, (weight, term) in enumerate(terms[: limits.MIXTURE_PARTS]):
        key = f"{editor.key}/part{index}"
        with st.container(border=True):
            number(f"Weight of part {index + 1}", f"{key}/weight", weight, partial(put, index, term=term), 0.1)
            _edit(replace(editor, key=key), term, partial(put, index, weight), part=True)
    with st.container(horizontal=True):
        extra = (0.5, editor.start(next(iter(offered(editor.likelihood, editor.scale)))))
        button(
            "Add a part",
            change,
            WeightedSum((*terms, extra)),
            key=f"{editor.key}/more",
            disabled=len(terms) >= 6,
        )
        button(
            "Drop the last",
            change,
            WeightedSum(terms[:-1]) if len(terms) > 2 else terms[0][1],
            key=f"{editor.key}/fewer",
        )


def _truncation(editor: Editor, inner: Node, ends: Sequence[Node], change: Change) -> None:
    def toggle(on: bool) -> None:
        low, high = editor.quartiles() or plausible(editor.likelihood, editor.scale)
        change(Call("truncated", (inner, *(round_within(end, high - low) for end in (low, high)))) if on else inner)

    bound(st.toggle, "Truncate", f"{editor.key}/truncate", bool(ends), toggle)
    if len(ends) == 2 and isinstance(ends[0], float) and isinstance(ends[1], float):
        with st.container(horizontal=True, wrap=False):
            number(
                "From",
                f"{editor.key}/from",
                ends[0],
                lambda low: change(Call("truncated", (inner, low, ends[1]))),
            )
            number(
                "To",
                f"{editor.key}/to",
                ends[1],
                lambda high: change(Call("truncated", (inner, ends[0], high))),
            )


def _edit(editor: Editor, node: Node, change: Change, part: bool = False) -> None:
    form, titles = _form_of(node), offered(editor.likelihood, editor.scale)
    if part:
        titles = {name: title for name, title in titles.items() if name in FAMILIES}
    if form not in titles and (form in FAMILIES or form == "point"):
        titles[form] = FAMILIES[form].title if form in FAMILIES else "Point mass"

    def choose(chosen: str) -> None:
        change(editor.start(chosen))

    menu(
        f"Prior for {editor.scale.parameter.name}",
        f"{editor.key}/form",
        form,
        titles,
        choose,
        label_visibility="collapsed",
    )
    if isinstance(node, WeightedSum):
        _mixture(editor, node, change)
        return
    call, change_inner = as_call(node, "prior"), change
    ends: tuple[Node, ...] = ()
    if call.name == "truncated" and call.arguments and not isinstance(call.arguments[0], WeightedSum):
        outer, call, ends = call, as_call(call.arguments[0], "prior"), call.arguments[1:]

        def change_inner(new: Node) -> None:
            change(replace(outer, arguments=(new, *ends)))

    if form in _EXPLAINED:
        st.caption(_EXPLAINED[form])
    elif call.name == "discrete":
        _listed(call, editor.key, change_inner)
    elif call.name == "point":
        sliders(
            call,
            [replace(editor.scale.parameter, name="at")],
            call.arguments[:1] or (0.0,),
            editor.key,
            change_inner,
        )
    elif call.name in FAMILIES:
        family_sliders(call, editor.key, change_inner)
        if not part:
            st.caption(plain(FAMILIES[call.name].convention))
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                belief_form(editor.likelihood, editor.scale, FAMILIES[call.name], editor.key, change)
                _truncation(editor, call, ends, change)


def _quartiles(likelihood: Likelihood, text: str, index: int) -> tuple[float, float] | None:
    """The present prior's middle half, so that another form starts out much the same."""
    with contextlib.suppress(InputError):
        start = Trajectory(likelihood, parse_prior(text, likelihood), Observations(np.empty(0)))
        low, high = start.posterior.marginals[index].eti(0.5)[0].tolist()
        return (low, high) if high - low > 1e-12 * abs(high) and abs(high) > 1e-30 else None
    return None


def _each_parameter(likelihood: Likelihood, text: str, key: str, change: Callable[[str], None]) -> None:
    written, family = statements(text, "prior"), likelihood.family

    def put(index: int, name: str | None, node: Node) -> None:
        changed = [*written[:index], (name, node), *written[index + 1 :]]
        change("; ".join(f"{own} ~ " * bool(own) + write(term) for own, term in changed))

    for index, (name, node) in enumerate(written[: len(likelihood.open)]):
        scale = family.spellings.get((name or "").lower(), likelihood.scales[index])
        if scale.own not in likelihood.open:
            continue
        editor = Editor(
            likelihood,
            scale,
            f"{key}/{scale.own}",
            partial(_quartiles, likelihood, text, likelihood.open.index(scale.own)),
        )
        scales = {alias.parameter.name: alias for alias in family.scales(scale.own)}

        def rescale(chosen: str, index: int = index) -> None:
            alias = family.spellings[chosen]
            put(index, chosen, starting_form(next(iter(offered(likelihood, alias))), likelihood, alias))

        if len(scales) > 1:
            switch(
                "Scale of the prior",
                f"{editor.key}/scale",
                scale.parameter.name,
                {own: own for own in scales},
                rescale,
            )
        elif len(likelihood.open) > 1:
            st.markdown(f"**{scale.parameter.name}**")
        _edit(editor, node, partial(put, index, name))


def _joint(likelihood: Likelihood, text: str, key: str, change: Callable[[str], None]) -> None:
    name, node = statements(text, "prior")[0]
    form = "" if name else _form_of(node)
    conjugate = "variance" in likelihood.family.spellings
    titles = {
        own: title
        for own, title in _JOINT_TITLES.items()
        if conjugate or not own or (own == "jeffreys" and likelihood.open in likelihood.family.jeffreys)
    }

    def choose(chosen: str) -> None:
        if chosen in JOINT_FORMS:
            same = as_call(node, "prior").arguments if form in JOINT_FORMS else (0.0, 1.0, 2.0, 2.0)
            change(write(Call(chosen, same)))
            return
        each = [
            (scale, _quartiles(likelihood, text, 0) if index == 0 else None)
            for index, scale in enumerate(likelihood.scales)
        ]
        starts = [
            f"{s.own} ~ {write(starting_form(next(iter(offered(likelihood, s))), likelihood, s, q))}" for s, q in each
        ]
        change(chosen or "; ".join(starts))

    if len(titles) > 1 or form:
        menu("Prior", f"{key}/joint", form, titles, choose, label_visibility="collapsed")
    if not form:
        _each_parameter(likelihood, text, key, change)
        return
    if form in JOINT_FORMS:
        names, call = JOINT_FORMS[form][0], as_call(node, "prior")
        parameters = [Parameter(own, own, own, REAL if own == "mean" else POSITIVE, 1) for own in names]
        given = bind(call, names, required=True)
        sliders(call, parameters, [given[own] for own in names], key, lambda new: change(write(new)))
    st.caption(_EXPLAINED.get(form, ""))


def _categories(likelihood: Likelihood, text: str, key: str, change: Callable[[str], None]) -> None:
    call, size = as_call(statements(text, "prior")[0][1], "prior"), len(likelihood.names)
    values = call.arguments * size if len(call.arguments) == 1 else call.arguments
    if call.name != DIRICHLET or len(values) != size:
        raise InputError("These controls need one number for each label.")
    st.caption(f"Dirichlet. {_EXPLAINED[DIRICHLET]}")
    sliders(
        call,
        [replace(parameter, range=POSITIVE) for parameter in likelihood.parameters],
        values,
        key,
        lambda new: change(write(new)),
    )


def prior_controls(likelihood: Likelihood, text: str, change: Callable[[str], None], key: str = "prior") -> None:
    controls = _categories if likelihood.has_labels else _joint if len(likelihood.open) == 2 else _each_parameter
    try:
        if not text.strip("; "):
            raise InputError("There is no prior.")
        controls(likelihood, text, key, change)
    except InputError:
        # The page explains what is wrong, and the text can be mended under Notation.
        button("Start from a simple prior", change, starting_prior(likelihood), key=f"{key}/restart")
