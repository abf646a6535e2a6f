"""One visitor's analysis, as strings. The address mirrors it, and widgets only read and rewrite it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from core import InputError
from core.data.observations import Observations
from core.data.reader import ReadOptions
from core.data.selection import CHOICES
from core.state.settings import History, Settings, Upload

OPENING = {"likelihood": "bernoulli", "prior": "beta(2,2)", "data": "simulate(p=0.7,n=50,seed=1)"}
REGRESSION_OPENING = {"likelihood": "linear(x)", "prior": "auto", "data": "simulate(1 + 0.8*x,sd=1,n=30,seed=1)"}
SELECTION = (*CHOICES, "skip")
READING = tuple(vars(ReadOptions()))
ARRANGEMENT = ("added", "shuffle")


@dataclass
class State:
    values: dict[str, str]
    source: str = "Simulate"
    upload: Upload | None = None
    set_aside: dict[Hashable, frozendict[str, str]] = field(default_factory=dict)
    history: History = field(default_factory=History)
    moves: int = 0
    """Counts the times that the page, not the user, has moved the player."""
    motion: Literal["", "step", "play"] = ""
    """Whether the latest move is to be shown as a step, or is to start the player."""
    touched: bool = False
    """Whether a widget caused this run."""
    acted: bool = False
    """The same, still set once the address has been read."""
    dragging: bool = False
    anchor: Observations | None = None
    """A regression's rows from before the drag that is going on."""
    address: dict[str, str] | None = None
    _memos: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def pick(self, *names: str) -> dict[str, str]:
        return {name: self[name] for name in names}

    def set(self, **changes: str) -> None:
        self.values |= changes

    def setter(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.set(**{name: "" if value is None else str(value)})

    def move(self, row: int, motion: Literal["", "step", "play"] = "") -> None:
        self.set(step=str(row) if row else "")
        self.moves, self.motion = self.moves + 1, motion

    def place(self, name: str) -> int:
        return int(self[name][:12]) if self[name].isascii() and self[name].isdigit() else 0

    @property
    def row(self) -> int:
        return self.place("step")

    def swap(self, old: Hashable, new: Hashable, fresh: Mapping[str, str]) -> None:
        """Sets the present values of these names aside under `old`, and brings back those under `new`, if any."""
        self.set_aside[old] = frozendict(self.pick(*fresh))
        self.set(**self.set_aside.pop(new, fresh))

    @property
    def settings(self) -> Settings:
        return Settings(frozendict(self.values), self.source, self.upload, frozendict(self.set_aside))

    def _restore(self, settings: Settings) -> None:
        self.values, self.set_aside = dict(settings.values), dict(settings.set_aside)
        self.source, self.upload = settings.source, settings.upload

    def perform(self, act: Callable[[], object], gesture: Hashable = None) -> None:
        """An action can be undone, whatever it did. One that is refused changes nothing."""
        before, history = self.settings, self.history
        try:
            act()
        except InputError:
            self._restore(before)
            raise
        if self.history is history:
            self.history = history.after(before, self.settings, gesture)

    def undo(self) -> None:
        if not self.history.past:
            raise InputError("There is nothing to undo.")
        layers = self.pick("hide", "guess")
        before, self.history = self.history.undone()
        self._restore(before)
        self.set(**layers)
        self.move(self.row)

    def lacks(self) -> list[str]:
        """What the link had to leave out, and has not been given again."""
        given = {name for name, value in self.values.items() if value} | ({"data"} if self.upload else set())
        return [name for name in self["omitted"].split(",") if name and name not in given | {"added"}]

    def memo[T](self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        """Only the latest result is kept, and only for this visitor, so memory is bounded and nothing is shared."""
        known = self._memos.get(name)
        if known is None or known[0] != key:
            self._memos.pop(name, None)
            try:
                known = key, compute()
            except InputError as error:
                known = key, error.with_traceback(None)
            self._memos[name] = known
        if isinstance(known[1], InputError):
            raise known[1].with_traceback(None)
        result: T = known[1]
        return result


def current() -> State:
    """That of the page on show."""
    state: State = st.session_state["states"][st.session_state["scope"]]
    return state


def switch_to(scope: str, opening: Mapping[str, str]) -> State:
    """Pages about the analysis share one scope. Any other page has a scope of its own."""
    st.session_state["scope"] = scope
    st.session_state.setdefault("states", {}).setdefault(scope, State(dict(opening)))
    return current()
