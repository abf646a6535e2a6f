"""Everything that a visitor has entered on a page, and the way back through its changes."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field

from ..data.table import Table

# How the picture is being looked at. Changing these is nothing to undo.
VIEWPOINT = ("step", "frame", "hide", "guess", "editing")
_MOST_UNDONE = 100


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False, compare=False)
    digest: str
    table: Table | None = field(repr=False, compare=False)
    """The cells, if they were edited or come from a saved analysis, and so need no reading."""

    @staticmethod
    def of(name: str, content: bytes, table: Table | None = None) -> Upload:
        return Upload(name, b"" if table else content, hashlib.blake2b(content).hexdigest(), table)


@dataclass(frozen=True)
class Settings:
    values: frozendict[str, str]
    """By their names in the address."""
    source: str
    upload: Upload | None
    set_aside: frozendict[Hashable, frozendict[str, str]]
    """What was entered for another source or likelihood, should the user go back to it."""

    @property
    def substance(self) -> Hashable:
        entered = {name: value for name, value in self.values.items() if value and name not in VIEWPOINT}
        return frozendict(entered), self.source, self.upload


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
        while len({own.upload for own in past if own.upload and own.upload.content} - {now.upload}) > 1:
            past = past[1:]
        return History(past, gesture)

    def undone(self) -> tuple[Settings, History]:
        return self.past[-1], History(self.past[:-1])
