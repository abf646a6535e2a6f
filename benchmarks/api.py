"""The Python API. A trajectory computes nothing until asked, so each measurement asks for its numbers."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import summary, update
from core.arrays import Floats
from core.data.sources import Source
from core.inference.trajectory import animation_steps

from . import peers
from .models import CLASS_SIZE, COIN, MEAN, MILLION, MODELS, ONE_NUMERIC, SIZES, Model
from .results import Row, Target, Yardstick, attempt
from .timing import Effort, fresh_seed, side_by_side


def _every_step(model: Model, flips: Floats) -> None:
    trajectory = update(model.likelihood, model.prior, flips)
    p = trajectory["p"]
    if not np.isfinite(np.c_[trajectory.mle["p"], trajectory.map["p"], p.mean, p.eti(0.95)][1:]).all():
        raise RuntimeError("Some steps have no estimates, so their time means nothing.")


def _last_step(model: Model, data: Source) -> None:
    result = summary(update(model.likelihood, model.prior, data))
    if any(found["eti"] is None for found in result["parameters"].values()):
        raise RuntimeError(f"There is no posterior, so its time means nothing: {result['notes']}")


def _against_conjugate_models(effort: Effort) -> Iterator[Row]:
    ours, theirs = side_by_side(effort, lambda: COIN.values(10_000), partial(_every_step, COIN), peers.conjugate_loop)
    what = "API, MLE, MAP, mean and interval after each of 10,000 observations"
    yield Row(what, ours, "s", Yardstick("conjugate-models", theirs), Target("faster", 50))


def _against_emcee(effort: Effort) -> Iterator[Row]:
    flips = partial(ONE_NUMERIC.values, CLASS_SIZE)
    ours, theirs = side_by_side(effort, flips, partial(_every_step, ONE_NUMERIC), peers.emcee_fit)
    what = "API, all 200 steps of a one-parameter numerical posterior"
    yield Row(what, ours, "s", Yardstick("one emcee fit", theirs), Target("faster", 10))


def _with_ids(model: Model) -> bytes:
    table = pd.DataFrame({"id": np.arange(MILLION) + 1, "y": model.values(MILLION)})
    return table.to_csv(index=False, float_format="%.5f").encode()


def _against_pandas(model: Model, effort: Effort, ids: bool = False) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")

        def written() -> Path:
            path.write_bytes(_with_ids(model) if ids else model.csv(MILLION))
            return path

        ours, theirs = side_by_side(effort, written, partial(_last_step, model), pd.read_csv)
    what = f"API, million-row CSV to posterior, {'`id,y` with five decimals' if ids else model.name}"
    yield Row(what, ours, "s", Yardstick("pandas.read_csv", theirs), Target("within", 4))


def _against_lstsq(effort: Effort) -> Iterator[Row]:
    names = [f"x{index}" for index in range(10)]

    def table() -> Floats:
        return np.asfortranarray(
            np.c_[np.ones(100_000), np.random.default_rng(fresh_seed()).normal(size=(100_000, 11))]
        )

    def ours(rows: Floats) -> None:
        columns = dict(zip([*names, "y"], rows.T[1:], strict=True))
        trajectory = update(f"linear({','.join(names)})", "auto", columns, steps=animation_steps(len(rows)).tolist())
        estimates = (np.c_[trajectory.mle[name], trajectory.map[name], trajectory[name].eti(0.95)] for name in names)
        if not all(np.isfinite(table[20:]).all() for table in estimates):
            raise RuntimeError("Some steps have no estimates, so their time means nothing.")

    mine, theirs = side_by_side(effort, table, ours, lambda rows: np.linalg.lstsq(rows[:, :-1], rows[:, -1]))
    what = "API, linear regression, 100,000 rows of ten terms, every step of the animation"
    yield Row(what, mine, "s", Yardstick("numpy.linalg.lstsq", theirs), Target("within", 5))


def _update(model: Model, rows: int, effort: Effort) -> Iterator[Row]:
    # These rows are many and have no target, so they get less time each.
    brief = replace(effort, patience=effort.patience / 8)
    (seconds,) = side_by_side(brief, lambda: model.columns(rows), partial(_last_step, model))
    yield Row(f"API, update and summary, {model.name}, {rows:,} observations", seconds)


_MEASUREMENTS: dict[str, Callable[[Effort], Iterator[Row]]] = {
    "against conjugate-models": _against_conjugate_models,
    "against emcee": _against_emcee,
    "against lstsq": _against_lstsq,
    "CSV, id and y": partial(_against_pandas, MEAN, ids=True),
    **{f"CSV, {model.name}": partial(_against_pandas, model) for model in (COIN, MEAN)},
    **{f"{model.name}, {rows:,} observations": partial(_update, model, rows) for model in MODELS for rows in SIZES},
}


def measure(effort: Effort) -> Iterator[Row]:
    for name, rows in _MEASUREMENTS.items():
        yield from attempt(f"API, {name}", rows(effort))
