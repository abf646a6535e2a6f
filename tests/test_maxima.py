"""Each stated maximum, in a process of its own that may take no more memory and time than a shared server has."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Peak memory is read from /proc.")
CLOUD_MB = 690
# What the server takes besides, and its own copy of an upload.
SERVER_MB = 150
PRELUDE = f"""
import re, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_CPU, ({2 * limits.PAGE_SECONDS},) * 2)
from core import *
from core.views.panels.display import Display
from core.views.predict.next_scenes import next_scene
from core.views.regression.scene import Framing, regression_scene
from core.views.update.scene import update_scene
from core.pacing import budgeted
def peak():
    own = int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1])
    return (own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) >> 10
"""


def within_the_cap(cases):
    """What each expression gave, or its refusal."""
    script = f"""{PRELUDE}
for case in {cases!r}:
    try:
        with budgeted():
            print(eval(case))
    except InputError as error:
        print(error)
print(peak())"""
    done = subprocess.run(
        [sys.executable, "-"], input=script, capture_output=True, text=True, cwd=Path(__file__).parents[1]
    )
    assert done.returncode == 0, done.stderr
    *answers, megabytes = done.stdout.splitlines()
    assert int(megabytes) < CLOUD_MB - SERVER_MB
    return answers


def digits(rows, columns):
    cells = np.full((rows, 2 * columns), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = np.random.RandomState(0).randint(48, 58, (rows, columns), np.uint8), ord("\n")
    return ",".join(["y", *(f"c{index}" for index in range(1, columns))]).encode() + b"\n" + cells.tobytes()


def workbook(rows, columns):
    blank, packed = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(blank)
    row = "<row>" + "<c><v>12.25</v></c>" * columns + "</row>"
    with (
        zipfile.ZipFile(blank) as parts,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in parts.namelist():
            sheet = f"<worksheet><sheetData>{row * rows}</sheetData></worksheet>"
            archive.writestr(name, sheet if "sheet1" in name else parts.read(name))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "rows", "columns"),
    [(digits, limits.ROWS, 13), (digits, 26_000, limits.COLUMNS), (workbook, limits.SHEET_CELLS // 5, 5)],
)
def test_the_largest_files(make, rows, columns, tmp_path):
    (path := tmp_path / "table").write_bytes(make(rows, columns))
    column = "y" if make is digits else "column 1"
    case = f"summary(update('normal(sd=1)', 'flat', Path({str(path)!r}), column={column!r}))['n']"
    assert within_the_cap([case]) == [str(rows)]


def scene(kind, *analysis, extra=""):
    return f"{kind}_scene(update{analysis!r}, Display(){extra}).rows[-1]"


def listed(count, start=0.5):
    return f"discrete([{','.join(f'{(index + start) / count:.5f}' for index in range(count))}])"


def test_the_largest_predictions():
    cases = [
        scene("next", "bernoulli", "beta(1,1)", "HHH", extra=f", {limits.FUTURE}"),
        scene("next", "geometric", "beta(1,1)", "3 1 4", extra=f", {limits.FUTURE}"),
        scene("next", f"binomial(trials={limits.LARGEST_COUNT})", "beta(1,1)", "5 7 9", extra=", None"),
        scene("next", "hypergeometric(marked=10000,draws=10000)", "flat", "990 1000 1010", extra=", None"),
    ]
    assert within_the_cap(cases) == ["3"] * 4


def test_the_largest_models():
    many, terms = limits.SIMULATED_ROWS, [f"x{index}" for index in range(limits.TERMS)]
    labels, cells = [f"c{index}" for index in range(limits.CATEGORIES)], limits.SIMULATED_CELLS // limits.TERMS
    mixture = "+".join(f"dirichlet({part + 1})" for part in range(limits.MIXTURE_PARTS))
    points = list(range(limits.DRAWN_POINTS))
    cases = [
        scene("update", "bernoulli", listed(limits.LIST_LENGTH), f"simulate(p=0.7,n={many})"),
        scene("update", "poisson", f"drawn({points}, {[own % 7 + 1 for own in points]})", "3 4"),
        f"summary(update('categorical({','.join(labels)})', {mixture!r}, 'c1 c2'))['n']",
        scene("update", "triangular(lower=0,upper=5)", "flat", f"simulate(mode=2,n={limits.KINKED_VALUES})"),
        f"summary(update('normal(sd=s)', 'cauchy(0,1)', dict(y=range({limits.UNPOOLED_VALUES}), s=[9] * 5000)))['n']",
        scene("regression", f"linear({','.join(terms)})", "auto", f"simulate(x0,n={cells})", extra=", Framing()"),
    ]
    assert within_the_cap(cases) == [str(n) for n in (many, 2, 2, limits.KINKED_VALUES, limits.UNPOOLED_VALUES, cells)]


def test_work_that_needs_more_is_refused_before_it_starts():
    powers = ",".join(f"a**{first}*b**{second}" for first in range(1, 6) for second in range(1, 5))
    cases = [
        scene("update", "normal", f"mean ~ {listed(5000)}; sd ~ {listed(5000)}", "1 2"),
        scene("regression", f"linear({powers})", "auto", "simulate(a,n=1000000)", extra=", Framing()"),
    ]
    assert all("a page may take 300" in answer for answer in within_the_cap(cases))
