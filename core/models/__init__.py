"""What is learnt, from which data, and how that becomes a trajectory."""

from typing import Any

from ..assumptions import Likelihood
from ..assumptions.regression import Regression
from .model import Model
from .regression import RegressionModel
from .single import SingleModel

MODELS: dict[type[Likelihood], type[Model[Any]]] = {Likelihood: SingleModel, Regression: RegressionModel}


def model_of(likelihood: Likelihood) -> Model:
    return MODELS[type(likelihood)](likelihood)
