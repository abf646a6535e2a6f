"""The lecturer's controls for an open room."""

import itertools
from dataclasses import replace

import numpy as np
import streamlit as st

from core import limits
from core.classroom.entries import pooled_prior
from core.classroom.room import Entry, Room
from core.data.reader import read_number
from core.scene.scene import Mark, Scene, row
from core.text.digits import counted, show
from core.views.update.scene import update_scene

from . import analysis, sharing
from .inputs import bound, button, menu
from .state import State


def spaced(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


def _door() -> str:
    return sharing.link_to("classroom", {}).partition("://")[2].rstrip("?")


def room_scene(state: State, room: Room | None) -> Scene:
    """The class's guesses lie along the axis, and the way in stays on show in full screen."""
    scene = update_scene(analysis.trajectory(state), analysis.view(state))
    main, *others = scene.panels
    if guesses := [read_number(own) for own in state["guesses"].split()[: limits.ROOM_ENTRIES]]:
        heights = 0.03 + 0.1 * (np.arange(len(guesses)) * 0.618 % 1)
        dots = Mark("dots", "ink", row(guesses), row(heights), "still", "guesses", relative=True)
        main = replace(main, marks=[*main.marks, dots])
    invitation = [f"Join at {_door()} with {spaced(room.code)}."] if room else []
    return replace(scene, panels=[main, *others], notes=[*scene.notes, *invitation])


def invitation(room: Room, width: int, key: str) -> None:
    sharing.qr_code(sharing.link_to("classroom", {"room": [room.code]}), width)
    with st.container(key=key, width="content"):
        st.title(spaced(room.code), anchor=False)
        st.text(_door())


def _pool(state: State, room: Room) -> None:
    state.set(prior=pooled_prior(room.model, np.array(room.values(guesses=True))))
    room.next_round()


def round_controls(state: State, room: Room) -> None:
    rules, guesses = room.rules, room.values(guesses=True)
    if rules.round:
        sent = sum(own.round == rules.round for own in room.entries)
        st.markdown(f"**Round {rules.round}:** {counted(sent, 'entry', 'entries')}")
        button("Next round", room.next_round)
    else:
        spread = f", from {show(min(guesses))} to {show(max(guesses))}" if guesses else ""
        st.markdown(f"**{counted(len(guesses), 'guess', 'guesses')}**{spread}")
        button("Pool them into the prior", _pool, state, room, type="primary")
        button("Keep my prior", room.next_round)
    bound(st.toggle, "Pause", "room/paused", rules.paused, lambda on: room.change(paused=on))


def entry_controls(state: State, room: Room) -> None:
    titles = {
        str(count): f"{counted(count, 'entry', 'entries')} each a round" for count in range(1, limits.ALLOWANCE + 1)
    }
    menu(
        "Entries from each student",
        "room/allowance",
        str(room.rules.allowance),
        titles,
        lambda count: room.change(allowance=int(count)),
        label_visibility="collapsed",
    )
    labels = analysis.observations(state)[1].labels

    def title(entry: Entry, place: int) -> str:
        value = labels[int(entry.value)] if labels and entry.round else show(entry.value, 10)
        return f"{value} ({'step' if entry.round else 'guess'} {place})"

    places = itertools.count(1), itertools.count(1)
    latest = dict([(str(own.number), title(own, next(places[own.round > 0]))) for own in room.entries][::-1])
    # The list keeps its key as entries arrive, so that it stays open while the lecturer looks through it.
    bound(
        st.selectbox,
        "Remove an entry",
        "room/remove",
        None,
        lambda number: room.change(without=int(number or 0)),
        options=list(latest),
        format_func=latest.__getitem__,
        placeholder="Remove an entry…",
        label_visibility="collapsed",
    )
