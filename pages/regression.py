"""Watch a line being learnt."""

from functools import partial

import pages
from core.views.registry import PAGES
from pages.controls import frame
from pages.controls.details import details
from pages.controls.regression_controls import model_controls, prior_controls
from pages.controls.sidebar import sidebar
from pages.host import address


def show() -> None:
    visit = address.enter(PAGES["regression"])
    frame.toolbar(visit)
    if frame.picture(visit):
        details(visit.settings, ("steps", "ask", "data", "python"))
    sidebar(visit.settings, partial(prior_controls, visit.settings), model=partial(model_controls, visit.settings))
    address.write(visit)


if __name__ == "__main__":
    pages.run()
