import pytest

from core import limits
from core.data.reader import read_file, read_typed
from core.errors import InputError


def test_the_largest_tables_are_read():
    assert len(read_file(b"x\n" + b"1\n" * limits.ROWS).table.lines) == limits.ROWS
    widest = (b"1;" * (limits.COLUMNS - 1) + b"1\n") * 2
    assert len(read_file(widest).table.columns) == limits.COLUMNS


@pytest.mark.parametrize(
    ("piece", "count", "end", "message"),
    [
        ("1", limits.FILE_BYTES + 1, "", "50 MB"),
        ("1\n", limits.ROWS + 1, "", "2,000,000 rows"),
        ("1\n", 3 * limits.ROWS, "", "2,000,000 rows"),
        ("1 ", 2 * limits.ROWS, "", "2,000,000 rows"),
        ("HT", limits.ROWS, "", "2,000,000 rows"),
        ("1;" * limits.COLUMNS + "1\n", 2, "", "1,000 columns"),
        ("1;2\n", 100_000, "1;" * 900, "cells"),
    ],
    ids=["bytes", "rows", "many rows", "values", "letters", "columns", "ragged"],
)
def test_larger_ones_are_refused(piece, count, end, message):
    text = piece * count + end
    with pytest.raises(InputError, match=message):
        read_file(text.encode())
    with pytest.raises(InputError, match=message):
        read_typed(text)
