"""What will we see next?"""

import streamlit as st

import pages
from core.text.messages import say
from core.views.predict.mixture_scenes import mixed_or_mixture_scene
from core.views.predict.views import DRAWS, MIXTURE
from core.views.registry import PAGES
from pages.controls import frame
from pages.controls.inputs import button
from pages.controls.sidebar import sidebar
from pages.host import address, player
from pages.host.session import callback, sets

_ASIDE = (
    t"A **mixture** of normals is still a density: no single value has any probability. "
    t"A **mixed** distribution has both kinds of mass. Here 40% of days have exactly no rain, and the rest spread out."
)


def show() -> None:
    visit = address.enter(PAGES["predict"])
    frame.toolbar(visit)
    frame.picture(visit)
    if visit.view is MIXTURE:
        aside = st.expander(say(t"A mixture is not a mixed distribution"), key="aside", on_change=callback())
        if aside.open:
            with aside:
                st.markdown(say(_ASIDE))
                player.still(player.encoded(visit.settings, "aside", None, mixed_or_mixture_scene), "aside/picture")
    if visit.view is MIXTURE and not MIXTURE.about_data(visit.settings):
        with st.sidebar:
            st.header(say(t"A ready example"), anchor=False)
            st.markdown(say(t"Normal data with mean 0, and a gamma(2, 2) prior on their precision."))
            button(t"Use my own analysis", sets(DRAWS), "posterior")
    else:
        sidebar(visit.settings)
    address.write(visit)


if __name__ == "__main__":
    pages.run()
