"""Each row's distribution depends on its predictors."""

from collections.abc import Mapping

from ..assumptions.regression import Regression
from ..assumptions.regression_prior import AUTO
from ..data.observations import Observations
from ..data.simulated_regression import simulate_regression
from ..errors import InputError
from ..inference.regression.trajectory import RegressionTrajectory
from ..notation import Call, WeightedSum, Word, write
from .model import Model


class RegressionModel(Model[Regression]):
    page = "regression"
    trajectory_type = RegressionTrajectory

    def simulate(self, call: Call) -> Observations:
        return simulate_regression(call, self.likelihood)

    def summarise(self, call: Call) -> Observations:
        raise InputError(t"A regression needs the rows themselves, not a summary.")

    def starting_prior(self, typical: tuple[float, ...] = ()) -> str:
        return AUTO

    def starting_simulation(self, n: float, seed: float, kept: Mapping[str, float] | None = None) -> str:
        curve = WeightedSum(((1.0, 1.0), *((0.8, Word(name)) for name in self.likelihood.predictors)))
        return write(Call("simulate", (curve,), {"n": float(n), "seed": float(seed)}))
