"""The list of priors or hypotheses to compare, held in the setting `priors` or `models`.

The first is always the analysis's own prior.
"""

import contextlib
from dataclasses import replace

from ...assumptions import parse_likelihood
from ...errors import InputError
from ...families import FAMILIES
from ...inference.rivals import MOST_RIVALS, Rival, suggested
from ...inference.starting_points import starting_likelihood, starting_prior
from ...text.messages import say
from .. import analysis
from ..settings import Settings

_NONE = "none"
_USUAL = {"priors": ("sceptic", "enthusiast", "flat"), "models": ("point",)}
_FIRST = t"Your prior"


def _usual(settings: Settings, name: str) -> str:
    trajectory = analysis.trajectory(settings)
    return "\n".join(str(suggested(kind, settings.prior, trajectory)) for kind in _USUAL[name])


def with_rivals(settings: Settings, name: str) -> Settings:
    """The usual ones are written down when first shown, so that they stay put when the first prior changes."""
    with contextlib.suppress(InputError):
        return settings if settings.text(name) else settings.but(**{name: _usual(settings, name)})
    return settings


def rivals(settings: Settings, name: str) -> list[Rival]:
    text = settings.text(name) or _usual(settings, name)
    lines = [] if text == _NONE else text.splitlines()
    if len(lines) >= MOST_RIVALS:
        raise InputError(t"At most {MOST_RIVALS} can be compared at once.")
    found: list[Rival] = []
    for rival in (Rival(settings.text("name") or say(_FIRST), settings.prior), *map(Rival.read, lines)):
        taken = rival.name in (earlier.name for earlier in found)
        found.append(replace(rival, name=f"{rival.name} {len(found) + 1}") if taken else rival)
    return found


def _stored(settings: Settings, name: str, changed: list[Rival], chosen: int) -> Settings:
    first, *others = changed
    settings = settings.but(name=None if first.name == say(_FIRST) else first.name, prior=first.prior, editing=chosen)
    return settings.but(**{name: "\n".join(map(str, others)) or _NONE})


def add_rival(settings: Settings, name: str, kind: str) -> Settings:
    present = rivals(settings, name)
    if kind in FAMILIES:
        likelihood = starting_likelihood(FAMILIES[kind])
        new = Rival(say(FAMILIES[kind].title), starting_prior(parse_likelihood(likelihood)), likelihood)
    else:
        new = suggested(kind, settings.prior, analysis.trajectory(settings))
    return _stored(settings, name, [*present, new], len(present))


def edit_rival(settings: Settings, name: str, index: int, field: str, text: str) -> Settings:
    present, cleaned = rivals(settings, name), text.replace("|", " ").strip() if field == "name" else text
    chosen = present[index]
    present[index] = chosen.with_prior(text) if field == "prior" else replace(chosen, **{field: cleaned})
    return _stored(settings, name, present, index)


def remove_rival(settings: Settings, name: str, index: int) -> Settings:
    present = rivals(settings, name)
    return _stored(settings, name, present[:index] + present[index + 1 :], 0)
