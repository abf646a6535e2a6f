"""A scene as one HTML file, which plays with no network and no Python."""

import base64
import html
import json
from pathlib import Path

lazy from plotly.offline import get_plotlyjs

from ..text.messages import LANGUAGE
from ..text.player_words import player_words
from .wire import with_settings

PLAYER_FOLDER = Path(__file__).parents[1] / "player"
_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:"
_STYLE = """
body { font-family: system-ui, sans-serif; color: #1D2433; --st-background-color: #FFFFFF; }
@media (prefers-color-scheme: dark) { body { color: #E9ECF2; --st-background-color: #11151D; } }
"""


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def standalone(scene: bytes, title: str, row: int = 0, **layers: object) -> str:
    """From an encoded scene."""
    # A module in a data address cannot import by a relative path, so each gets a name.
    modules = {
        f"player/{path.name}": "data:text/javascript;base64,"
        + _base64(path.read_bytes().replace(b'from "./', b'from "player/'))
        for path in sorted(PLAYER_FOLDER.glob("*.js"))
    }
    content = _base64(with_settings(scene, row=row, alone=True, words=player_words(), **layers))
    language = LANGUAGE.get().info().get("language", "en").replace("_", "-")
    return f"""<!doctype html>
<html lang="{html.escape(language)}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)} · NextPrior</title>
<style>{_STYLE}{(PLAYER_FOLDER / "player.css").read_text(encoding="utf-8")}</style>
<script>{get_plotlyjs()}</script>
<script type="importmap">{json.dumps({"imports": modules})}</script>
<body>
<script type="module">
import {{ Player }} from "player/player.js";
const player = new Player(window.Plotly, () => {{}});
document.body.append(player.root);
player.load(Uint8Array.from(atob("{content}"), (c) => c.charCodeAt(0)));
</script>
"""
