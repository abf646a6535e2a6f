"""What the player reports, applied once however often it arrives.

The browser numbers its events and repeats each until the server has confirmed it. The address then holds its effect.
"""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Inbox:
    session: str = field(default_factory=lambda: secrets.token_hex(8))
    confirmed: dict[str, int] = field(default_factory=dict)
    """The last number applied, for each load of the page."""

    def take(self, report: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        """A report meant for an earlier session may hold events that are already in the address, so it is dropped."""
        client = str(report.get("client"))
        for number, action, value in report.get("events", ()) if report.get("session") == self.session else ():
            if number > self.confirmed.get(client, 0):
                self.confirmed[client] = number
                yield action, value
