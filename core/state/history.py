"""The way back through a visitor's changes."""

from collections.abc import Hashable
from dataclasses import dataclass

from .settings import Settings

_MOST_UNDONE = 100


@dataclass(frozen=True)
class History:
    past: tuple[Settings, ...] = ()
    gesture: Hashable = None
    """The drag that made the latest change. Its further moves are undone with it."""

    def after(self, before: Settings, now: Settings, gesture: Hashable = None) -> History:
        continued = gesture is not None and gesture == self.gesture
        if continued or before.substance == now.substance:
            return History(self.past, gesture if continued else None)
        past = (*self.past, before)[-_MOST_UNDONE:]
        # A file can be 50 MB, so only the one before the present one is held on to.
        while len({old.upload for old in past if old.upload and old.upload.content} - {now.upload}) > 1:
            past = past[1:]
        return History(past, gesture)

    def undone(self) -> tuple[Settings, History]:
        return self.past[-1], History(self.past[:-1])
