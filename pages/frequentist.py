"""The two schools, side by side."""

import streamlit as st

import pages
from core.text.messages import say
from core.views.registry import PAGES
from pages.controls import frame
from pages.host import address

_SCHOOLS = t"""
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


def show() -> None:
    visit = address.enter(PAGES["frequentist"])
    frame.lesson(visit)
    st.subheader(say(t"How the schools differ"), anchor=False)
    st.markdown(say(_SCHOOLS))
    address.write(visit)


if __name__ == "__main__":
    pages.run()
