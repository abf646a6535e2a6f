"""A slide, as the player takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..text.messages import Text, say


@dataclass(frozen=True)
class Slide:
    words: Text
    row: int
    hidden: Sequence[str] = ()
    """The layers that are off."""
    onwards: Text = ""
    """The words on the button to the next slide."""
    before_the_update: bool = False
    """It rests where the step's observation has landed, and the posterior is still to come."""
    links: Sequence[tuple[Text, str]] = ()
    """Each with the name of a page."""

    def said(self) -> dict[str, Any]:
        links = [[say(words), page] for words, page in self.links]
        return vars(self) | {"words": say(self.words), "onwards": say(self.onwards), "links": links}
