"""Arrow arrays of strings. They cross to NumPy by buffer, since Arrow's own converters import pandas."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...arrays import Bools, Ints

type Cells = Any


def from_strings(strings: Sequence[str]) -> Cells:
    text = "".join(strings)
    sizes = map(len, strings) if text.isascii() else (len(string.encode(errors="replace")) for string in strings)
    offsets = np.fromiter(itertools.accumulate(sizes, initial=0), np.int32)
    return pa.StringArray.from_buffers(len(strings), pa.py_buffer(offsets), pa.py_buffer(text.encode(errors="replace")))


def to_numpy(array: Any) -> NDArray[Any]:
    if array.type == pa.bool_():
        bits = np.frombuffer(array.buffers()[1] or b"", np.uint8)
        return np.unpackbits(bits, bitorder="little")[array.offset :][: len(array)].view(np.bool_)
    return np.from_dlpack(array)


def take(cells: Cells, rows: Ints) -> Cells:
    buffer = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer]))


def select(cells: Cells, chosen: Bools) -> Cells:
    if chosen.all():
        return cells
    bits = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    return cells.filter(pa.Array.from_buffers(pa.bool_(), len(chosen), [None, bits]))


def matches(cells: Cells, pattern: str) -> Bools:
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def equals(cells: Cells, text: str) -> Bools:
    return to_numpy(pc.equal(cells, from_strings([text])[0]))


def filled(cells: Cells) -> Bools:
    offsets = _offsets(cells)
    return offsets[1:] > offsets[:-1]


def joined(cells: Cells) -> bytes:
    offsets = _offsets(cells)
    return bytes(memoryview(cells.buffers()[2] or b"")[offsets[0] : offsets[-1]])


def _has_byte(cells: Cells, places: Ints, wanted: set[int]) -> Bools:
    found = np.frombuffer(cells.buffers()[2] or b"\0", np.uint8).take(places, mode="clip").tobytes()
    return np.frombuffer(found.translate(bytes(byte in wanted for byte in range(256))), np.bool_) & filled(cells)


def starts_with(cells: Cells, characters: str) -> Bools:
    return _has_byte(cells, _offsets(cells)[:-1].astype(np.intp), set(characters.encode("ascii")))


def ends_with(cells: Cells, characters: Iterable[str]) -> Bools:
    """Judged by the last byte alone: exact for ASCII, and otherwise a quick way to narrow a search."""
    last = np.subtract(_offsets(cells)[1:], 1, dtype=np.intp)
    return _has_byte(cells, last, {character.encode()[-1] for character in characters})


def _offsets(cells: Cells) -> NDArray[np.int32]:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
