import subprocess
import sys
from pathlib import Path

import pytest
from reader_support import cells, contents

from core.data.reader import ReadOptions, read_typed, text_column
from core.errors import AmbiguousInputError


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            [1, 0, 1],
            ["1 0 1", "1,0,1", "1, 0, 1", "1;0;1;", " 1\t0\t1\n", "1 0, 1", "[1, 0, 1]", "１，０、１"],
        ),
        ([1, 0, 1, 1, 0], ["1 0 1\n1 0", "1, 0, 1,\n1, 0", "1,0,1 1,0"]),
        (list("HHTHTT"), ["HHTHTT", "HHTH TT", "HHTH\nTT", "H,H,T,H,T,T"]),
        (["HH", "TH", "TT"], ["HH, TH, TT", "HH TH TT", "HH\nTH\nTT"]),
        ([172, 168, 181], ["172 168 181;", "172 168 181,"]),
        ([1, 0, 1, 0], ["1,0, 1,0", "1,0 1,0"]),
        ([0.5, -0.25, 0.12], ["1/2 -1/4 12%"]),
        (list("WlW"), ["WlW", "W l W"]),
        (["yes", "no"], ["yes no", "yes,no", "['yes', 'no']", '"yes" "no"']),
        (["New York", "Rome"], ["New York, Rome", '"New York" Rome']),
        (
            [1.5, 2.25],
            [
                "1.5 2.25",
                "1.5,2.25",
                "1,5 2,25",
                "1,5; 2,25",
                "1,5, 2,25",
                "1,5\t2,25",
                "1,5 2,25,",
                "1,5 , 2,25",
            ],
        ),
        ([1234.5, -2], ["1,234.5 −2", "1 234,5; -2", "1,234.5, -2"]),
        ([1.234, 2.345], ["1.234 2.345", "1.234; 2.345"]),
        ([120, 135, 150], ["120,135,150", "120 135 150"]),
        ([1, None, 0], ["1,,0", "1 NA 0"]),
        (["abc", 1, 2], ["abc 1 2"]),
        ([1, "about 2", 3], ["1, about 2, 3"]),
        ([1.05], ["1,05"]),
        ([437], ["437"]),
        ([1101], ["1101"]),
        ([], ["", " \n "]),
    ],
)
def test_a_typed_line(expected, spellings):
    for text in spellings:
        reading = read_typed(text)
        assert contents(reading) == {"y": expected}, text
        assert reading.table.place == "value"
        assert reading.table.lines.tolist() == list(range(1, len(expected) + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.64\n1.70", {"y": [1.64, 1.7]}),
        ("H\nT\nH", {"y": list("HTH")}),
        ("toss\nH\nT", {"toss": list("HT")}),
        ("x\ty\r\n1,5\t\r\n2\t3\r\n", {"x": [1.5, 2], "y": [None, 3]}),
        ("1\t2\n3\t4", {"column 1": [1, 3], "column 2": [2, 4]}),
    ],
)
def test_pasted_cells(text, expected):
    assert contents(read_typed(text)) == expected


@pytest.mark.parametrize(
    ("text", "option", "answers"),
    [
        ("1,5", "separator", {"none": [1.5], "comma": [1, 5]}),
        ("1,234 2,345", "decimal", {"point": [1234, 2345], "comma": [1.234, 2.345]}),
        ("3,0, 2,5", "decimal", {"point": [3, 0, 2, 5], "comma": [3, 2.5]}),
        ("172 168; 175", "separator", {"semicolon": [172168, 175], "space": [172, 168, 175]}),
        ("172 168, 175", "separator", {"comma": [172168, 175], "space": [172, 168, 175]}),
        ("172 168\n175", "separator", {"none": [172168, 175], "space": [172, 168, 175]}),
        ("1, 0,1", "decimal", {"point": [1, 0, 1], "comma": [1, 0.1]}),
    ],
)
def test_questions(text, option, answers):
    with pytest.raises(AmbiguousInputError) as asked:
        contents(read_typed(text))
    assert (asked.value.option, set(asked.value.choices)) == (option, set(answers))
    for answer, expected in answers.items():
        assert contents(read_typed(text, ReadOptions(**{option: answer}))) == {"y": expected}


def test_text_column():
    assert cells(text_column("y", [" a ", "1.5", "", "None", "NA"])) == ["a", 1.5, None, "None", None]
    assert cells(text_column("y", [])) == []


def test_reading_does_not_import_pandas():
    script = (
        "import sys; from core.data.reader import *; read_typed('1 0 1').table.columns[0].texts();"
        "read_file(b'x;y\\n1,5;a\\n2;b'); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)
