"""The lecturer's controls for an open room."""

import itertools

import numpy as np
import streamlit as st

from core import limits
from core.classroom.entries import pooled_prior
from core.classroom.room import Entry, Room
from core.state import analysis
from core.state.settings import Settings
from core.text.digits import show
from core.text.messages import Plural, say

from . import sharing
from .inputs import bound, button, menu


def spaced(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


def door() -> str:
    return sharing.link_to("classroom", {}).partition("://")[2].rstrip("?")


def invitation(room: Room, width: int, key: str) -> None:
    sharing.qr_code(sharing.link_to("classroom", {"room": [room.code]}), width)
    with st.container(key=key, width="content"):
        st.title(spaced(room.code), anchor=False)
        st.text(door())


def _pool(room: Room) -> None:
    room.change(prior=pooled_prior(room.model, np.array(room.values(guesses=True))))
    room.next_round()


def round_controls(room: Room) -> None:
    rules, guesses = room.rules, room.values(guesses=True)
    if rules.round:
        sent = sum(entry.round == rules.round for entry in room.entries)
        st.markdown(
            say(Plural(sent, t"**Round {rules.round}:** {sent} entry", t"**Round {rules.round}:** {sent} entries"))
        )
        button(t"Next round", room.next_round)
    else:
        count, low, high = len(guesses), show(min(guesses, default=0)), show(max(guesses, default=0))
        spread = Plural(count, t"**{count} guess**, from {low} to {high}", t"**{count} guesses**, from {low} to {high}")
        st.markdown(say(spread if guesses else t"**0 guesses**"))
        button(t"Pool them into the prior", _pool, room, type="primary")
        button(t"Keep my prior", room.next_round)
    bound(st.toggle, t"Pause", "room/paused", rules.paused, lambda on: room.change(paused=on))


def entry_controls(settings: Settings, room: Room) -> None:
    titles = {
        str(count): Plural(count, t"{count} entry each a round", t"{count} entries each a round")
        for count in range(1, limits.ALLOWANCE + 1)
    }
    menu(
        t"Entries from each student",
        "room/allowance",
        str(room.rules.allowance),
        titles,
        lambda count: room.change(allowance=int(count)),
        label_visibility="collapsed",
    )
    labels = analysis.observations(settings)[1].labels

    def title(entry: Entry, place: int) -> str:
        value = labels[int(entry.value)] if labels and entry.round else show(entry.value, 10)
        return say(t"{value} (step {place})" if entry.round else t"{value} (guess {place})")

    places = itertools.count(1), itertools.count(1)
    latest = dict([(str(entry.number), title(entry, next(places[entry.round > 0]))) for entry in room.entries][::-1])
    # The list keeps its key as entries arrive, so that it stays open while the lecturer looks through it.
    bound(
        st.selectbox,
        t"Remove an entry",
        "room/remove",
        None,
        lambda number: room.change(without=int(number or 0)),
        options=list(latest),
        format_func=latest.__getitem__,
        placeholder=t"Remove an entry…",
        label_visibility="collapsed",
    )
