"""Tables back in the notation, so that a link can hold them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..notation import Call, Node, Word, write
from .table import Column


def cells(column: Column) -> list[float | str]:
    codes, texts = column.texts()
    pairs = zip(column.numbers.tolist(), codes.tolist(), column.missing.tolist(), strict=True)
    return ["" if missing else texts[code] if np.isnan(number) else number for number, code, missing in pairs]


def table_notation(columns: Mapping[str, Sequence[float | str]]) -> str:
    lists: dict[str, Node] = {
        name: tuple(Word(c) if isinstance(c, str) else c for c in values) for name, values in columns.items()
    }
    if all(write(Word(name)) == name for name in lists) and len({name.casefold() for name in lists}) == len(lists):
        return write(Call("table", (), lists))
    return write(Call("table", tuple((Word(name), values) for name, values in lists.items())))
