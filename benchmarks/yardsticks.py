"""A Streamlit app of three yardsticks, chosen by `?mode=`. Each has the product's kind of control: a number field.

floor   echoes the number as text. No Streamlit app answers sooner.
loop    animates a coin's 200 flips by sending a chart for each.
frames  sends all 200 as the frames of one Plotly figure.
"""

import time
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    import plotly.graph_objects as go

FLIPS = 200


class Coin:
    """The usual picture, made the usual way. The imports are local so that the floor does not pay for them."""

    def __init__(self, a: float) -> None:
        import numpy as np

        self.a, self.b = a, 2.0
        self.flips = np.random.default_rng(int(st.query_params.get("seed", 0))).binomial(1, 0.7, FLIPS)
        self.p = np.linspace(0, 1, 400)

    def _counts(self, step: int) -> tuple[int, int]:
        heads = int(self.flips[:step].sum())
        return heads, step - heads

    def figure(self, step: int) -> go.Figure:
        import plotly.graph_objects as go

        title = f"Beta({self.a}, {self.b}) after {step} flips"
        return go.Figure(self.marks(step), {"title": {"text": title}, "yaxis": {"range": [0, 14]}})

    def marks(self, step: int) -> list[go.Scatter]:
        import plotly.graph_objects as go
        from scipy.stats import beta

        marks = []
        for name, seen, a, b in (
            ("prior", max(step - 1, 0), self.a, self.b),
            ("likelihood", step, 1, 1),
            ("posterior", step, self.a, self.b),
        ):
            heads, tails = self._counts(seen)
            marks.append(go.Scatter(name=name, x=self.p, y=beta.pdf(self.p, a + heads, b + tails)))
        heads = self._counts(step)[0]
        for name, peak in (("MLE", heads / (step or 1)), ("MAP", (self.a + heads - 1) / (self.a + self.b + step - 2))):
            marks.append(go.Scatter(name=name, mode="lines", x=[peak] * 2, y=[0, 14]))
        return marks


def floor(a: float) -> None:
    st.text(f"a = {a}")


def loop(a: float) -> None:
    coin, playing, place = Coin(a), st.button("Play"), st.empty()
    place.plotly_chart(coin.figure(0))
    if playing:
        for step in range(1, FLIPS + 1):
            time.sleep(1 / 60)
            place.plotly_chart(coin.figure(step))


def frames(a: float) -> None:
    coin = Coin(a)
    figure = coin.figure(0)
    figure.frames = [{"data": coin.marks(step)} for step in range(FLIPS + 1)]
    at_once = {"frame": {"duration": 0, "redraw": False}, "transition": {"duration": 0}}
    play = {"method": "animate", "label": "Play", "args": [None, at_once]}
    st.plotly_chart(figure.update_layout(updatemenus=[{"type": "buttons", "buttons": [play]}]))


if __name__ == "__main__":
    with st.container(key="prior"):
        chosen = st.number_input("a", value=2.0, format="%g")
    {"floor": floor, "loop": loop, "frames": frames}[st.query_params.get("mode", "floor")](chosen)
