"""The player's messages, which are written in JavaScript and translated with all the others."""

import functools
import json
import re
from pathlib import Path

from .messages import LANGUAGE

_ROOT = Path(__file__).parents[2]
FOLDERS = (_ROOT / "core" / "player", _ROOT / "pages" / "host")
_MESSAGE = re.compile(r'\bsay\(\s*"((?:[^"\\]|\\.)*)"')


@functools.cache
def player_messages() -> tuple[str, ...]:
    sources = [path.read_text(encoding="utf-8") for folder in FOLDERS for path in folder.glob("*.js")]
    return tuple(sorted({json.loads(f'"{literal}"') for source in sources for literal in _MESSAGE.findall(source)}))


def player_words() -> dict[str, str]:
    """The messages that the reader's language translates, for the player's `words` setting."""
    translate = LANGUAGE.get().gettext
    return {message: said for message in player_messages() if (said := translate(message)) != message}
