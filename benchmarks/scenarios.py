"""What the `page` group opens in the browser: each page, view and kind of model, at each size."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .models import CLASS_SIZE, COIN, COUNTS, LINE, LOGISTIC, MEAN, MILLION, MODELS, NORMAL_GAMMA, SIZES, Model


@dataclass(frozen=True)
class Scenario:
    name: str
    path: str
    query: Mapping[str, str]
    ratio: float | None = 3
    """The most that a change may take, in redraws of the floor app."""
    most_bytes: int | None = None
    plays: bool = True
    """Whether its playback is timed too."""
    upload: Model | None = None
    """A million rows from this model are uploaded first."""


def _sized(name: str, path: str, model: Model, sizes: tuple[int, ...] = SIZES, **settings: str) -> Iterator[Scenario]:
    for rows in sizes:
        usual = rows == CLASS_SIZE
        conjugate = usual and not path and model in (COIN, COUNTS, MEAN)
        ratio = 1.5 if conjugate else 3 if model.pooled or rows <= CLASS_SIZE else None
        most_bytes = None if path or not usual else 300_000 if model.parameters == 1 else 600_000
        yield Scenario(f"{name}, {rows:,} observations", path, model.query(rows, **settings), ratio, most_bytes, usual)


def scenarios() -> Iterator[Scenario]:
    for model in MODELS:
        path = "regression" * (model in (LINE, LOGISTIC))
        yield from _sized(f"{path.capitalize() or 'Update'}, {model.name}", path, model)
    yield Scenario("Update, normal mean, 1,000,000 uploaded rows", "", MEAN.query(), upload=MEAN)
    for view in ("", "mixture", "surprise", "check"):
        sizes = tuple(rows for rows in SIZES if view != "check" or rows < MILLION)
        yield from _sized(f"Predict, {view or 'next value'}", "predict", COUNTS, sizes, show=view, draws="posterior")
    for view in ("", "strength", "models", "groups"):
        yield from _sized(f"Compare, {view or 'priors'}", "compare", COIN, compare=view)
    yield from _sized("Monte Carlo, metropolis", "monte-carlo", COIN, sampler="metropolis")
    for name in ("plain", "importance", "hamiltonian", "gibbs"):
        model = NORMAL_GAMMA if name == "gibbs" else COIN
        yield from _sized(f"Monte Carlo, {name}", "monte-carlo", model, (CLASS_SIZE,), sampler=name)
    yield Scenario("Bayes' rule", "bayes-rule", {"seen": "umbrella, umbrella, no umbrella"})
    yield Scenario("Likelihood, two scales", "likelihood", {"show": "scales"})
    for view in ("", "coverage", "error", "peeking", "stopping"):
        yield Scenario(f"Frequentist, {view or 'two questions'}", "frequentist", {"show": view})
