"""Textbook examples and hard inputs, through the command. Their values come from SciPy, mpmath or a closed form."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from core.cli import main

FOLDER = Path(__file__).parent / "cases"
CASES = [case for file in sorted(FOLDER.glob("*.json")) for case in json.loads(file.read_text("utf-8"))]


@pytest.fixture
def run(capsys):
    def run(*extra, **flags):
        line = ["update", *extra]
        for flag, value in flags.items():
            values = value if isinstance(value, list) else [value]
            line += [str(FOLDER / value)] if flag == "file" else [f"--{flag}={each}" for each in values]
        return main(line), *capsys.readouterr()

    return run


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, run):
    status, out, err = run("--json", **case["args"])
    # A case with both may be read rightly or be refused with the cause.
    if "refuses" in case and (status or "expect" not in case):
        assert status == 2 and len(err.splitlines()) == 1
        assert all(word.lower() in err.lower() for word in case["refuses"])
        return
    result = json.loads(out)
    for key, expected in case["expect"].items():
        parameter, _, field = key.rpartition(".")
        got = (result["parameters"][parameter] if parameter else result)[field]
        if expected is None or isinstance(expected, bool | str):
            assert got == expected and type(got) is type(expected), key
        else:
            assert np.array(got) == approx(
                np.array(expected), rel=case.get("rtol", 1e-6), abs=1e-9 * (0 in np.ravel(expected))
            ), key


def test_the_readable_summary(run):
    _, out, _ = run(likelihood="bernoulli", prior="beta(1,1)", data="WLWWWLWLW", ask="p < 0.5")
    assert "Beta(7, 4)" in out and "0.3475 to 0.8784" in out and "0.1719" in out


def test_csv_has_a_row_for_each_step_and_no_formulas(run):
    _, out, _ = run("--csv", likelihood="categorical", prior="flat", data='table(y=["=SUM(A1)", "@b", "@b"])')
    header, *rows = csv.reader(io.StringIO(out))
    assert [row[1] for row in rows] == ["", "'=SUM(A1)", "'@b", "'@b"]
    assert not any(cell.startswith(("=", "@")) for cell in header)
    assert float(rows[-1][header.index("'@b.mean")]) == approx(3 / 5)


def test_skipped_rows_are_reported_on_standard_error(run):
    status, _, err = run(likelihood="bernoulli", prior="flat", file="tables/blank-cell.csv", column="x")
    assert status == 0 and "Skipped 1 row" in err and "line 3" in err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"step": 9}, "from 0 to 2"),
        ({"level": 95}, "0.95"),
        ({"ask": "q < 1"}, '"q"'),
        ({"ask": "next > 1", "future": 2.5}, "whole number"),
        ({"data": "a b"}, '--success "a" or "b"'),
        ({"file": "absent.csv"}, "either"),
        ({"colour": "red"}, "--colour"),
    ],
)
def test_bad_flags_get_one_line(run, flags, words):
    status, out, err = run(**{"likelihood": "bernoulli", "prior": "beta(1,1)", "data": "HT"} | flags)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert words in err
