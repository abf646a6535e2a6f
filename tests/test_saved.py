import json
import math
from pathlib import Path

import pytest
from pytest import approx

from core import InputError, open_saved
from core.cli import main
from core.state.saved import Saved

# Written by the page. It must open in every later release, so it is never edited.
VERSION_1 = Path(__file__).parent / "saved" / "version-1.json"
WHOLE = json.loads(VERSION_1.read_bytes())


def test_a_file_of_version_1_opens(capsys):
    # Of its labels, three are 表, one is 裏 and one is missing, so beta(4,2) becomes beta(7,3).
    assert open_saved(VERSION_1)["p"].mean[-1] == approx(0.7)
    assert main(["update", "--open", str(VERSION_1), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["n"] == 4
    assert found["answers"] == approx([sum(math.comb(9, k) for k in range(7)) / 2**9])


def test_a_file_of_version_2_opens():
    # Two cats and a dog count; a fish is skipped, and -99 is a gap.
    assert open_saved(VERSION_1.with_name("version-2.json"))["p"].mean[-1] == approx(3 / 5)


@pytest.mark.parametrize(
    ("settings", "mean"),
    [
        ({"prior": "normal(0, 2^2)", "data": "17"}, 16),
        ({"prior": "flat", "data": "1 2 4 -99"}, -23),
        ({"prior": "flat", "data": "y,count\n1,5\n2,3\n3,2\n6,10"}, 3),
    ],
)
def test_version_1_keeps_its_results_where_a_question_is_now_asked(settings, mean, tmp_path):
    path = tmp_path / "analysis.json"
    path.write_text(json.dumps(WHOLE | {"upload": None, "settings": {"likelihood": "normal(sd=1)"} | settings}))
    assert open_saved(path)["mean"].mean[-1] == approx(mean)


def test_flags_override_a_saved_analysis(capsys):
    main(["update", "--open", str(VERSION_1), "--prior", "beta(1,1)", "--json"])
    assert json.loads(capsys.readouterr().out)["parameters"]["p"]["mean"] == approx(4 / 6)


def test_cells_keep_every_digit_and_text_stays_text():
    columns = {"y": [0.1 + 0.2, "", 1e-300], "=label": ["NA ", "<b>", "1,5"]}
    saved = Saved.read(Saved("update", {"prior": "flat"}, "données.csv", columns).write())
    assert (saved.name, saved.columns, saved.settings) == ("données.csv", columns, {"prior": "flat"})
    assert saved.table.columns[0].numbers[[0, 2]].tolist() == [0.1 + 0.2, 1e-300]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (VERSION_1.read_bytes()[:-9], "damaged"),
        (b"\xff\x00", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[1]", "not an analysis"),
        (WHOLE | {"version": 3}, "newer NextPrior"),
        (WHOLE | {"settings": {"prior": 3}}, "damaged"),
        (WHOLE | {"settings": WHOLE["settings"] | {"prior": "beta(-1"}}, "damaged"),
        (WHOLE | {"upload": {"name": "a", "columns": {"a": [1], "b": []}}}, "damaged"),
        (WHOLE | {"upload": {"name": "a", "columns": {"a": [None]}}}, "damaged"),
    ],
    ids=range(9),
)
def test_a_damaged_or_newer_file_is_refused(content, words, tmp_path, capsys):
    path = tmp_path / "analysis.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(InputError, match=words):
        open_saved(path)
    assert main(["update", "--open", str(path)]) == 2
    assert words in capsys.readouterr().err
