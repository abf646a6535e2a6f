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


def encode(scene: Scene) -> bytes:
    arrays = bytearray()

    def plain(value: Any) -> Any:
        if dataclasses.is_dataclass(value):
            given = {name: item for name, item in vars(value).items() if item is not None}
            return {"kind": value.kind, **_USUAL, **given} if isinstance(value, Mark) else given
        if isinstance(value, np.generic) or value.dtype.kind != "f":
            return value.tolist()
        table = value.reshape(len(value), -1)
        # A path's one row spans all steps, and needs its digits when the axis closes in.
        packed = len(table) > 2 and table.shape[1] >= _QUANTISED_FROM
        reference = {"$array": len(arrays), "rows": len(table), "width": table.shape[1], "packed": packed}
        arrays.extend(_quantised(table) if packed else table.astype("<f8").tobytes())
        arrays.extend(bytes(-len(arrays) % 8))
        return reference

    return _with_header({"scene": scene, "palette": PALETTE}, plain) + bytes(arrays)


def with_settings(content: bytes, **settings: Any) -> bytes:
    """An encoded scene, and what its page adds: `Settings` in player/types.js."""
    return _with_header({"scene": "ready", "token": 0, "row": 0, "motion": "", "actions": []} | settings) + content


def _with_header(header: Mapping[str, Any], plain: Any = None) -> bytes:
    text = json.dumps(header, default=plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text
