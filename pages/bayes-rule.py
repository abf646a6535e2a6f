"""The chance of the data given a hypothesis is not the chance of the hypothesis given the data."""

from functools import partial

import pandas as pd
import streamlit as st

import pages
from core.lessons.bayes_rule import MOST_OUTCOMES, Hypothesis
from core.state.settings import Settings
from core.text.messages import say
from core.views.lessons.bayes_rule import HYPOTHESES, OUTCOMES, hypotheses, outcomes
from core.views.registry import PAGES
from pages.controls import frame
from pages.controls.editor import Rows, editor
from pages.controls.inputs import bound, caption
from pages.host import address
from pages.host.session import sets

_MOST_SHOWN = 20


def _with_rows(settings: Settings, rows: Rows) -> Settings:
    lines = []
    for cells in rows:
        # A comma in a cell is a decimal mark; in the address it parts the chances.
        name, prior, *chances = (
            str(cells.get(str(i)) or "0").replace("\n", " ").replace(",", "." if i else ",")
            for i in range(len(outcomes(settings)) + 1)
        )
        lines.append(str(Hypothesis(name, prior, tuple(chances))))
    return settings.but(hypotheses="\n".join(lines))


def _editor(settings: Settings) -> None:
    titles = [say(t"Hypothesis"), say(t"Prior"), *outcomes(settings)[:MOST_OUTCOMES][:-1]]
    fresh = [say(t"Another"), "0.1", *["0"] * len(titles)]
    columns = {str(i): st.column_config.TextColumn(title, default=fresh[i]) for i, title in enumerate(titles)}

    def cells() -> pd.DataFrame:
        rows = [(row.name, row.prior, *row.chances) for row in hypotheses(settings)[:_MOST_SHOWN]]
        return pd.DataFrame(
            [dict(zip(columns, row, strict=False)) for row in rows], columns=list(columns), dtype="string"
        )

    with st.popover(say(t"Edit hypotheses and outcomes"), icon=":material/edit:"):
        bound(st.text_input, OUTCOMES.label, "outcomes", settings[OUTCOMES], sets(OUTCOMES), width=560)
        editor("hypotheses", lambda now: (now[HYPOTHESES], now[OUTCOMES]), cells, _with_rows, columns)
        caption(t"Each row gives the chance of an outcome if that hypothesis is true. The last outcome gets the rest.")


def show() -> None:
    visit = address.enter(PAGES["bayes-rule"])
    frame.lesson(visit, partial(_editor, visit.settings))
    address.write(visit)


if __name__ == "__main__":
    pages.run()
