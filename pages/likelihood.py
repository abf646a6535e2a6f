"""What a likelihood is, and where conjugate priors come from."""

import streamlit as st

import pages
from core.lessons.exponential import ExponentialFamily, exponential_families
from core.text.messages import say
from core.views.lessons.likelihood import FAMILIES, FAMILY
from core.views.registry import PAGES
from pages.controls import frame
from pages.host import address


def _formulas(family: ExponentialFamily) -> None:
    facts, derivation = st.columns(2, gap="large")
    facts.subheader(say(t"The family"), anchor=False)
    for title, formula in family.facts().items():
        facts.markdown(f":gray[{say(title)}]  \n$\\displaystyle {formula}$")
    facts.caption(say(family.moments_need))
    derivation.subheader(say(t"Its conjugate prior"), anchor=False)
    for count, (title, formula) in enumerate(family.derivation().items(), 1):
        derivation.markdown(f":gray[{count} · {say(title)}]  \n$\\displaystyle {formula}$")
    derivation.markdown(say(family.remark))


def show() -> None:
    visit = address.enter(PAGES["likelihood"])
    frame.lesson(visit)
    if visit.view is FAMILIES and (family := exponential_families().get(visit.settings[FAMILY])):
        _formulas(family)
    address.write(visit)


if __name__ == "__main__":
    pages.run()
