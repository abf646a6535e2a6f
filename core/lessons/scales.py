"""One belief on another scale. Quantiles carry over; a density, and so its peak, does not."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit

from ..arrays import Floats, Values, allowing_nan
from ..inference.marginal import Marginal
from ..text.messages import Text


@dataclass(frozen=True)
class Scale:
    title: Text
    forth: Callable[[Values], Values]
    back: Callable[[Values], Values]
    log_slope: Callable[[Values], Values]
    """log |d back / du| at u."""
    lowest: float = -np.inf
    falling: bool = False


SCALES = {
    "p": Scale(t"log-odds, log(p / (1 − p))", logit, expit, lambda u: log_expit(u) + log_expit(-u)),
    "variance": Scale(t"precision, 1 / σ²", np.reciprocal, np.reciprocal, lambda u: -2 * np.log(u), 0, falling=True),
}


class Rescaled(Marginal):
    """For a distribution that has a density."""

    def __init__(self, inner: Marginal, scale: Scale) -> None:
        self.inner, self.scale, self.size = inner, scale, inner.size

    @allowing_nan
    def logpdf(self, x: Values, at: Values) -> Floats:
        found = self.inner.logpdf(self.scale.back(x), at) + self.scale.log_slope(x)
        return np.asarray(np.where(x > self.scale.lowest, found, -np.inf))

    @allowing_nan
    def cdf(self, x: Values, at: Values) -> Floats:
        return (self.inner.sf if self.scale.falling else self.inner.cdf)(self.scale.back(x), at)

    @allowing_nan
    def quantile(self, q: Values, at: Values) -> Floats:
        return np.asarray(self.scale.forth(self.inner.quantile(1 - q if self.scale.falling else q, at)))

    def moments(self) -> tuple[Floats, Floats]:
        """Left out: they do not carry over, and the lesson does not show them."""
        return np.full(self.size, np.nan), np.full(self.size, np.nan)

    @allowing_nan
    def outline(self) -> tuple[Floats, Floats]:
        x = self.quantile(expit(np.linspace(-14, 14, 113)), self.steps[:, None])
        x = np.c_[np.full(self.size, self.scale.lowest + 1e-300), x] if np.isfinite(self.scale.lowest) else x
        return x, self.logpdf(x, self.steps[:, None])
