"""The view of the Update page."""

from dataclasses import replace

import numpy as np

from ... import limits
from ...data.reader import read_number
from ...scene.marks import Dots
from ...scene.scene import Scene, row
from ...state import analysis
from ...state.actions.prior import handle_count, sketch
from ...state.kinds import Words
from ...state.settings import Settings
from ...text.messages import say
from ..shared import display, observing_controls
from ..view import PlayerControls, View
from .scene import update_scene

MULTIPLIED = Words(
    "view",
    t"What is multiplied",
    titles={"": t"Last posterior × this observation", "all": t"First prior × all data so far"},
    side_by_side=True,
)
INTERVAL = Words("interval", t"Kind of interval", titles={"": t"equal tails", "hdi": t"highest density"})
GUESSES = Words("guesses")


def _with_guesses(scene: Scene, text: str) -> Scene:
    """A class's guesses lie along the axis."""
    if not (guesses := [read_number(word) for word in text.split()[: limits.ROOM_ENTRIES]]):
        return scene
    (main, *others), heights = scene.panels, 0.03 + 0.1 * (np.arange(len(guesses)) * 0.618 % 1)
    dots = Dots("ink", row(guesses), row(heights), "still", say(t"guesses"), relative=True)
    return replace(scene, panels=[replace(main, marks=[*main.marks, dots]), *others])


def _scene(settings: Settings) -> Scene:
    shown = replace(
        display(settings), all_data=settings[MULTIPLIED] == "all", highest_density=settings[INTERVAL] == "hdi"
    )
    return _with_guesses(update_scene(analysis.trajectory(settings), shown, handle_count(settings)), settings[GUESSES])


def _player(settings: Settings) -> PlayerControls:
    return replace(observing_controls(settings), extras={"sketch": sketch(settings)})


UPDATE = View(t"Update", _scene, (MULTIPLIED, Settings.level, INTERVAL, GUESSES), player=_player, glances=True)
