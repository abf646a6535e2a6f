"""`nextprior update`, from the start of its process to the end."""

import itertools
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .models import COIN, MODELS, SIZES, Model
from .results import Row, Target, Yardstick, attempt
from .timing import Effort, side_by_side


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def _update(model: Model, *data: str | Path) -> None:
    program = Path(sysconfig.get_path("scripts"), "nextprior")
    _run(program, "update", "--likelihood", model.likelihood, "--prior", model.prior, *data)


def _small_input(effort: Effort) -> Iterator[Row]:
    ours, theirs = side_by_side(
        effort,
        lambda: "".join("H" if flip else "T" for flip in COIN.values(10)),
        lambda flips: _update(COIN, "--data", flips),
        lambda _: _run(sys.executable, "-c", "import scipy.stats"),
    )
    yield Row("Command, 10 typed flips", ours, "s", Yardstick("import scipy.stats", theirs), Target("within", 1.3))


def _file(what: str, model: Model, rows: int, effort: Effort) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        (seconds,) = side_by_side(effort, lambda: path.write_bytes(model.csv(rows)), lambda _: _update(model, path))
    yield Row(what, seconds)


def measure(effort: Effort) -> Iterator[Row]:
    yield from attempt("Command, 10 typed flips", _small_input(effort))
    for model, rows in itertools.product(MODELS, SIZES):
        what = f"Command, {model.name}, CSV of {rows:,} rows"
        yield from attempt(what, _file(what, model, rows, replace(effort, patience=0)))
