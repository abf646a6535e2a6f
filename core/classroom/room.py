"""One room: its model, its round, and what has been sent."""

import threading
import time
from dataclasses import astuple, dataclass, field, replace
from typing import Any

from .. import limits
from ..errors import InputError
from .entries import check_guess, check_observation, room_likelihood, takes_guesses

_DOUBLE_CLICK_SECONDS = 1.0


@dataclass(frozen=True)
class Entry:
    number: int
    student: str
    round: int
    """Round 0 holds the guesses."""
    value: float


@dataclass(frozen=True)
class Rules:
    round: int = 1
    allowance: int = 1
    """Entries from each student in a round."""
    paused: bool = False


@dataclass(eq=False)
class Room:
    """Whoever holds the object may change it, so `Rooms` hands it out only for its secret."""

    code: str
    secret: str = field(repr=False)
    likelihood: str
    prior: str
    rules: Rules = Rules()
    entries: tuple[Entry, ...] = ()
    version: int = 0
    """Rises with every change."""
    closed: bool = False
    last_active: float = field(default_factory=time.monotonic)
    _round_began: float = -1e9
    _last_sent: dict[str, float] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.model = room_likelihood(self.likelihood)

    def sent_by(self, student: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.student == student and entry.round == self.rules.round]

    def allowance(self) -> int:
        return self.rules.allowance if self.rules.round else 1

    def _check(self, value: float, round_: int) -> None:
        (check_observation if round_ else check_guess)(self.model, value)

    def take(self, student: str, value: float, round_: int) -> None:
        """`round_` is the one on the student's screen, so that a guess is never taken for an observation."""
        with self._lock:
            if self.rules.paused:
                raise InputError(t"The room is paused. Send it again when the lecturer says so.")
            if round_ != self.rules.round:
                raise InputError(t"The class has moved on to another question. Please answer that one.")
            self._check(value, round_)
            if len(self.sent_by(student)) >= self.allowance():
                raise InputError(t"You have already sent yours for this round.")
            if len(self.entries) >= limits.ROOM_ENTRIES:
                raise InputError(t"The room is full: it holds {limits.ROOM_ENTRIES:,} entries.")
            if time.monotonic() - self._last_sent.get(student, -1e9) < limits.SECONDS_BETWEEN_ENTRIES:
                raise InputError(t"That was too quick after your last one. Send it again if you meant it.")
            self._last_sent[student] = time.monotonic()
            self.version += 1
            self.entries += (Entry(self.version, student, round_, value),)

    def change(self, prior: str | None = None, without: int | None = None, **rules: Any) -> None:
        """`without` is the number of an entry to remove."""
        with self._lock:
            self.prior, self.rules = prior or self.prior, replace(self.rules, **rules)
            self.entries = tuple(entry for entry in self.entries if entry.number != without)
            self.version += 1

    def next_round(self) -> None:
        """A second press at once, before anything was sent, is a double click."""
        unused = not any(entry.round == self.rules.round for entry in self.entries)
        if not (unused and time.monotonic() - self._round_began < _DOUBLE_CLICK_SECONDS):
            self._round_began = time.monotonic()
            self.change(round=self.rules.round + 1, paused=False)

    def values(self, guesses: bool = False) -> list[float]:
        return [entry.value for entry in self.entries if (entry.round == 0) == guesses]

    def record(self) -> dict[str, Any]:
        """Everything that is needed to open the room again."""
        with self._lock:
            kept = {name: getattr(self, name) for name in ("secret", "likelihood", "prior", "version")}
            return kept | {
                "rules": astuple(self.rules),
                "entries": [tuple(vars(entry).values()) for entry in self.entries],
            }

    def restore(self, record: dict[str, Any]) -> None:
        """From a browser, so nothing in it is trusted."""
        round_, allowance, paused = record["rules"]
        self.rules = Rules(
            max(int(round_), not takes_guesses(self.model)), min(max(int(allowance), 1), limits.ALLOWANCE), bool(paused)
        )
        self.entries = tuple(
            Entry(int(number), str(student)[:64], int(round_), float(value))
            for number, student, round_, value in record["entries"][: limits.ROOM_ENTRIES]
        )
        self.version = int(record["version"])
        for entry in self.entries:
            self._check(entry.value, entry.round)
