"""What the `page` group opens in the browser: one line for each page, view and kind of model."""

from collections.abc import Mapping
from dataclasses import dataclass

from .models import (
    CATEGORIES,
    COIN,
    COUNTS,
    LINE,
    LOGISTIC,
    MEAN,
    MILLION,
    NORMAL_GAMMA,
    ONE_NUMERIC,
    ONE_UNPOOLED,
    TWO_NUMERIC,
    Model,
)


@dataclass(frozen=True)
class Scenario:
    name: str
    path: str
    query: Mapping[str, str]
    control: str = ""
    """The start of a number field's label. Left empty, it is the first number among the prior's controls."""
    ratio: float = 3
    """The most that a change may take, in redraws of the floor app."""
    most_bytes: int | None = None
    upload: Model | None = None
    """A million rows from this model are uploaded first."""


SCENARIOS = (
    Scenario("Update, coin", "", COIN.query(), ratio=1.5, most_bytes=300_000),
    Scenario("Update, Poisson-gamma", "", COUNTS.query(), ratio=1.5, most_bytes=300_000),
    Scenario("Update, normal mean", "", MEAN.query(), ratio=1.5, most_bytes=300_000),
    Scenario("Update, one numerical parameter (Bernoulli)", "", ONE_NUMERIC.query(), most_bytes=300_000),
    Scenario("Update, one numerical parameter (Cauchy)", "", ONE_UNPOOLED.query(), most_bytes=300_000),
    Scenario("Update, two numerical parameters", "", TWO_NUMERIC.query(), most_bytes=600_000),
    Scenario("Update, normal-gamma", "", NORMAL_GAMMA.query(), most_bytes=600_000),
    Scenario("Update, three categories", "", CATEGORIES.query(), most_bytes=600_000),
    Scenario("Update, coin, 10 observations", "", COIN.query(10)),
    Scenario("Update, coin, 10,000 observations", "", COIN.query(10_000)),
    Scenario("Update, coin, 1,000,000 observations", "", COIN.query(MILLION)),
    Scenario("Update, normal mean, 1,000,000 uploaded rows", "", MEAN.query(), upload=MEAN),
    Scenario("Predict, the next value", "predict", COUNTS.query()),
    Scenario("Predict, mixture", "predict", COUNTS.query(show="mixture", draws="posterior")),
    Scenario("Predict, surprise", "predict", COUNTS.query(show="surprise")),
    Scenario("Predict, check", "predict", COUNTS.query(show="check")),
    Scenario("Compare, priors", "compare", COIN.query()),
    Scenario("Compare, strength", "compare", COIN.query(compare="strength")),
    Scenario("Compare, hypotheses", "compare", COIN.query(compare="models")),
    Scenario("Compare, two groups", "compare", COIN.query(compare="groups")),
    Scenario("Regression, linear", "regression", LINE.query()),
    Scenario("Regression, logistic", "regression", LOGISTIC.query()),
    Scenario("Bayes' rule", "bayes-rule", {"seen": "umbrella, umbrella, no umbrella"}),
    Scenario("Likelihood, two scales", "likelihood", {"show": "scales"}),
    *(
        Scenario(f"Frequentist, {view or 'two questions'}", "frequentist", {"show": view})
        for view in ("", "coverage", "error", "peeking", "stopping")
    ),
    *(
        Scenario(f"Monte Carlo, {name}", "monte-carlo", COIN.query(sampler=name))
        for name in ("plain", "importance", "metropolis", "hamiltonian")
    ),
    Scenario("Monte Carlo, gibbs", "monte-carlo", NORMAL_GAMMA.query(sampler="gibbs")),
)
