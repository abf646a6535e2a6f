"""Adding observations one by one, and changing their order."""

from ...assumptions.likelihood import with_labels
from ...data.arrangement import added_words, named
from ...data.doubts import NONE
from ...data.reader import ReadOptions, read_typed
from ...data.selection import Selection, observe
from ...notation import write
from .. import analysis
from ..settings import ARRANGEMENT, SELECTION, Settings
from .data import change_source


def add(settings: Settings, *values: float) -> Settings:
    data = analysis.observations(settings)[1]
    added = " ".join([settings.added, *(write(float(value)) for value in values)]).strip()
    return settings.but(added=named(added, data.labels)).at(data.rows + len(values), "step")


def add_typed(settings: Settings, text: str) -> Settings:
    likelihood = analysis.observations(settings)[0]
    # One word is one value, so its comma is a decimal mark.
    options = ReadOptions(separator="none" if len(text.split()) == 1 else "")
    return add(settings, *observe(read_typed(text, options).table, likelihood, Selection(missing=NONE))[1].y.tolist())


def take_back(settings: Settings) -> Settings:
    """Without the last added observation, if there is one."""
    if not settings.added:
        return settings
    rows, (seed, _, shuffled) = analysis.observations(settings)[1].rows - 1, settings.shuffle.partition(":")
    # A row added later must not fall inside the shuffle.
    order = seed and f"{seed}:{min(int(shuffled or rows), rows)}"
    return settings.but(added=" ".join(added_words(settings.added)[:-1]), shuffle=order).at(rows)


def shuffle(settings: Settings) -> Settings:
    rows = analysis.observations(settings)[1].rows
    return settings.but(shuffle=f"{int(settings.shuffle.partition(':')[0] or 0) % 1_000_000 + 1}:{rows}")


def clear(settings: Settings) -> Settings:
    """What was there is set aside: a simulation, a file or an example comes back with its source."""
    likelihood = analysis.observations(settings)[0]
    cleared = change_source(settings, "Type").without("data", *SELECTION, *ARRANGEMENT).at(0)
    return cleared.but(likelihood=with_labels(likelihood.names)) if likelihood.has_labels else cleared
