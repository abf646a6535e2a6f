"""One model of each kind, with fresh data and fresh priors."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import update

from .timing import fresh_seed

CLASS_SIZE = 200
MILLION = 1_000_000
SIZES = (10, CLASS_SIZE, 10_000, MILLION)


@dataclass(frozen=True)
class Model:
    name: str
    likelihood: str
    prior: str
    truth: str
    """What `simulate` needs besides a size and a seed."""
    parameters: int = 1
    pooled: bool = True
    """Whether sufficient statistics exist. Without them every observation has to be visited."""

    def query(self, rows: int = CLASS_SIZE, **settings: str) -> dict[str, str]:
        """Address parameters. Each call draws another seed."""
        data = f"simulate({self.truth},n={rows},seed={fresh_seed()})"
        return {"likelihood": self.likelihood, "prior": self.prior, "data": data} | settings

    def columns(self, rows: int) -> dict[str, NDArray[Any]]:
        """A fresh sample as a user would hold it: categories are labels, not their codes."""
        data = update(self.likelihood, self.prior, self.query(rows)["data"]).data
        predictors = {name.removeprefix("column "): values for name, values in data.columns.items()}
        return {**predictors, "y": np.array(data.labels)[data.y.astype(int)] if len(data.labels) > 2 else data.y}

    def values(self, rows: int) -> NDArray[Any]:
        return self.columns(rows)["y"]

    def csv(self, rows: int) -> bytes:
        return pd.DataFrame(self.columns(rows)).to_csv(index=False, float_format="%.7g").encode()


COIN = Model("coin", "bernoulli", "beta(2,2)", "p=0.7")
COUNTS = Model("Poisson-gamma", "poisson", "gamma(2,1)", "rate=3")
MEAN = Model("normal mean", "normal(sd=2)", "normal(1,3)", "mean=2")
NORMAL_GAMMA = Model("normal-gamma", "normal", "normal_gamma(1,1,2,2)", "mean=2,sd=1.5", 2)
CATEGORIES = Model("three categories", "categorical(A,B,C)", "dirichlet(2,2,2)", "[0.5,0.3,0.2]", 3)
ONE_NUMERIC = Model("one numerical parameter (Bernoulli)", "bernoulli", "normal(0.5,0.2)", "p=0.7")
TWO_NUMERIC = Model(
    "two numerical parameters (normal)", "normal", "mean ~ normal(1,10); sd ~ half_cauchy(5)", "mean=2,sd=1.5", 2
)
ONE_UNPOOLED = Model("one numerical parameter (Cauchy)", "cauchy(scale=1)", "normal(1,5)", "location=2", pooled=False)
TWO_UNPOOLED = Model(
    "two numerical parameters (Student's t)",
    "student_t(df=4)",
    "location ~ normal(1,10); scale ~ half_cauchy(5)",
    "location=2,scale=1.5",
    2,
    pooled=False,
)

LINE = Model("linear regression", "linear(x)", "normal_inverse_gamma(0.5,0.1,2,2)", "1+0.8*x", 3)
LOGISTIC = Model("logistic regression", "logistic(x)", "coefficients ~ normal(0.5,2.5)", "1+0.8*x", 2, pooled=False)
_PREDICTORS = [f"x{index}" for index in range(20)]
WIDE_LOGISTIC = Model(
    "logistic regression, 20 predictors and 1,000 rows",
    f"logistic({','.join(_PREDICTORS)})",
    LOGISTIC.prior,
    "+".join(f"0.1*{name}" for name in _PREDICTORS),
    21,
    pooled=False,
)
MODELS = (
    COIN,
    COUNTS,
    MEAN,
    NORMAL_GAMMA,
    CATEGORIES,
    ONE_NUMERIC,
    ONE_UNPOOLED,
    TWO_NUMERIC,
    TWO_UNPOOLED,
    LINE,
    LOGISTIC,
)


def fresh_values(start: float) -> Iterator[float]:
    """Values for a prior's control that rise from `start` by a percent or two, and so never repeat."""
    value = start
    while True:
        value = float(f"{value + (abs(value) or 1) * random.uniform(0.01, 0.02):.5g}")
        yield value
