"""A scene as bytes: the length of a JSON header, the header, then its arrays."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats, allowing_nan
from .marks import Mark
from .palette import PALETTE
from .scene import Scene

_MISSING = 65535
_QUANTISED_FROM = 9
# How many earlier rows stay on show, as in player/cues.js.
_TRAIL, _PILE = 7, 30
_FOR_EACH_STEP = ("headlines", "captions", "texts", "values")
# The player reads these of every mark, whatever its kind.
_USUAL = {"cue": "slide", "label": "", "values": (), "relative": False, "base": 0, "faint": False, "opens_as": ""}


@allowing_nan
def _quantised(values: Floats) -> bytes:
    """Each row's least value and range in full, then 16 bits for each value's place in that range."""
    values = np.where(np.isfinite(values), values, np.nan)
    least = np.nan_to_num(np.fmin.reduce(values, 1, keepdims=True))
    extent = np.nan_to_num(np.fmax.reduce(values, 1, keepdims=True)) - least
    places = (values - least) * ((_MISSING - 1) / np.where(extent > 0, extent, 1)) + 0.5
    return b"".join([np.c_[least, extent].astype("<f8").tobytes(), np.fmin(places, _MISSING).astype("<u2").tobytes()])


def _in_sight(scene: Scene, step: int) -> list[int]:
    """The rows that the player draws or measures while it rests at a step."""
    piles = any(getattr(mark, "cue", "") == "pile" for panel in scene.panels for mark in panel.marks)
    return sorted({0, *range(max(step - (_PILE if piles else _TRAIL) - 1, 0), step + 1), len(scene.rows) - 1})


def encode(scene: Scene, only_step: int | None = None) -> bytes:
    """With `only_step`, the rows and words that are out of sight at that step are left out."""
    arrays, steps = bytearray(), len(scene.rows)
    kept = None if only_step is None or steps <= _TRAIL else _in_sight(scene, only_step)

    def words(texts: Any) -> Any:
        if kept is None or not isinstance(texts, list | tuple) or not texts:
            return texts
        if isinstance(texts[0], str) and len(texts) == steps:
            return [text if step in kept else "" for step, text in enumerate(texts)]
        return list(map(words, texts)) if isinstance(texts[0], list | tuple) else texts

    def plain(value: Any) -> Any:
        if dataclasses.is_dataclass(value):
            given = {name: item for name, item in vars(value).items() if item is not None}
            given |= {name: words(given[name]) for name in _FOR_EACH_STEP if name in given}
            return {"kind": value.kind, **_USUAL, **given} if isinstance(value, Mark) else given
        if isinstance(value, np.generic) or value.dtype.kind != "f":
            return value.tolist()
        table = value.reshape(len(value), -1)
        # A path's one row spans all steps, and needs its digits when the axis closes in.
        packed = len(table) > 2 and table.shape[1] >= _QUANTISED_FROM
        reference = {"$array": len(arrays), "rows": len(table), "width": table.shape[1], "packed": packed}
        if kept and len(table) == steps:
            table, reference = table[kept], reference | {"rows": len(kept), "kept": kept}
        arrays.extend(_quantised(table) if packed else table.astype("<f8").tobytes())
        arrays.extend(bytes(-len(arrays) % 8))
        return reference

    return with_header({"scene": scene, "palette": PALETTE}, plain) + bytes(arrays)


def with_settings(content: bytes, **settings: Any) -> bytes:
    """An encoded scene, and what its page adds: `Settings` in player/types.js."""
    return with_header({"scene": "ready", "token": 0, "row": 0, "motion": "", "actions": []} | settings) + content


def with_header(header: Mapping[str, Any], plain: Any = None) -> bytes:
    text = json.dumps(header, default=plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text
