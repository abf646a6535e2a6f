"""The views of the Predict page."""

from dataclasses import replace

from ...analysis import update
from ...scene.scene import Scene
from ...state import analysis
from ...state.kinds import Flag, Setting, Words
from ...state.settings import Settings
from ..shared import display, observing_controls
from ..view import View
from .check_scene import check_scene
from .mixture_scenes import mixture_scene
from .next_scenes import next_scene, surprise_scene

_FUTURE = replace(
    Settings.future, label=t"The total over how many more trials, or what exposure", hint=t"Total over how many?"
)
DRAWS = Words(
    "draws",
    t"Draw from",
    titles={"": t"A normal with gamma precision", "prior": t"Your prior", "posterior": t"Your posterior"},
)
_LOG = Flag("log", t"Log scale")
_STATISTIC = Words(
    "statistic",
    t"Statistic",
    titles={
        "minimum": t"Minimum",
        "maximum": t"Maximum",
        "mean": t"Mean",
        "median": t"Median",
        "sd": t"Standard deviation",
        "zeros": t"Number of zeros",
        "switches": t"Number of switches",
    },
)


def _with_future(settings: Settings) -> Settings:
    """Rows with trials of their own leave no usual number for the next one."""
    likelihood = None if settings.text("future") else analysis.likelihood(settings)
    return settings.but(future=100) if likelihood and "trials" in likelihood.columns else settings


def _draws_from_the_analysis(settings: Settings) -> bool:
    return settings[DRAWS] in ("prior", "posterior")


def _mixture(settings: Settings) -> Scene:
    if not _draws_from_the_analysis(settings):
        return mixture_scene(update("normal(mean=0)", "precision ~ gamma(2,2)").at(0), settings[_LOG])
    trajectory = analysis.trajectory(settings)
    return mixture_scene(trajectory.at(trajectory.data.rows if settings[DRAWS] == "posterior" else 0), settings[_LOG])


def _statistic(settings: Settings) -> Words:
    likelihood, usual = analysis.likelihood(settings), {"yes or no": "mean", "categories": "zeros"}
    return replace(_STATISTIC, default=usual.get(likelihood.family.kind if likelihood else "", "minimum"))


def _statistic_menu(settings: Settings) -> list[Setting]:
    return [_statistic(settings)]


NEXT = View(
    t"The next value",
    lambda settings: next_scene(analysis.trajectory(settings), display(settings), settings.future),
    (_FUTURE, Settings.level),
    player=observing_controls,
    prepare=_with_future,
    glances=True,
)
MIXTURE = View(
    t"A predictive is a mixture", _mixture, (DRAWS, _LOG), position="frame", about_data=_draws_from_the_analysis
)
SURPRISE = View(t"Surprise", lambda settings: surprise_scene(analysis.trajectory(settings)), player=observing_controls)
CHECK = View(
    t"Check the model",
    lambda settings: check_scene(analysis.trajectory(settings), settings[_statistic(settings)]),
    (_STATISTIC,),
    offer=_statistic_menu,
    position="frame",
)
