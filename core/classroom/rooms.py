"""Every open room. The join code lets a student send; only the secret lets anyone change or close a room."""

import hashlib
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Any

from .. import limits
from ..assumptions import Likelihood
from ..errors import InputError
from .room import Room, Rules

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011", " -")
_CODE_LENGTH = 8


def code_of(secret: str) -> str:
    """A restored room keeps its code. The hash is slow, so that nobody can work out a secret for a code they saw."""
    digest = hashlib.pbkdf2_hmac("sha256", secret.encode(), b"nextprior room", 20_000)
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_CODE_LENGTH])


def tidy_code(typed: str) -> str:
    return typed.upper().translate(_LOOKALIKES)


@dataclass(frozen=True, eq=False)
class Seat:
    """All that a student can know of a room."""

    model: Likelihood
    rules: Rules
    sent: int
    allowance: int


class Rooms:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    def _find(self, code: str) -> Room | None:
        with self._lock:
            cutoff = time.monotonic() - limits.ROOM_IDLE_SECONDS
            self._rooms = {room.code: room for room in self._rooms.values() if room.last_active > cutoff}
            return self._rooms.get(tidy_code(code))

    def _add(self, room: Room) -> Room:
        self._find(room.code)
        with self._lock:
            if len(self._rooms) >= limits.ROOMS and room.code not in self._rooms:
                raise InputError(t"This server already has its {limits.ROOMS} rooms open. Try again later.")
            if self._rooms.setdefault(room.code, room).secret != room.secret:
                raise InputError(t"That room's code is taken. Open a new room.")
            return self._rooms[room.code]

    def open(self, likelihood: str, prior: str, guesses_first: bool = False) -> Room:
        secret = secrets.token_urlsafe(24)
        return self._add(Room(code_of(secret), secret, likelihood, prior, Rules(round=int(not guesses_first))))

    def held(self, code: str, secret: str) -> Room | None:
        """The room, for its lecturer, whose presence keeps it open."""
        room = self._find(code)
        if room is None or not secrets.compare_digest(room.secret.encode(), secret.encode()):
            return None
        room.last_active = time.monotonic()
        return room

    def reopen(self, record: Any) -> Room:
        """The room that a lecturer's browser kept: as it now is, or else as it was."""
        try:
            code = code_of(record["secret"])
            if room := self.held(code, record["secret"]):
                return room
            room = Room(code, record["secret"], str(record["likelihood"]), str(record["prior"]))
            room.restore(record)
        except KeyError, TypeError, ValueError, AttributeError, OverflowError:
            raise InputError(t"The room that this browser kept is damaged, and cannot be opened again.") from None
        return self._add(room)

    def close(self, code: str, secret: str) -> None:
        if room := self.held(code, secret):
            room.closed = True
            room.change(paused=True)
            with self._lock:
                self._rooms.pop(room.code, None)

    def _joined(self, code: str) -> Room:
        if (room := self._find(code)) is None:
            raise InputError(t"No room with this code is open. Check the code, or wait for the lecturer.")
        return room

    def seat(self, code: str, student: str) -> Seat:
        room = self._joined(code)
        return Seat(room.model, room.rules, len(room.sent_by(student)), room.allowance())

    def send(self, code: str, student: str, value: float, round_: int) -> None:
        room = self._joined(code)
        room.take(student, value, round_)
        room.last_active = time.monotonic()
