"""Logarithms of factorial ratios that keep their digits for huge arguments."""

import numpy as np
from scipy.special import betaln, gammaln, xlog1py, xlogy

from ..arrays import Values

LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)
# Above this, differences of gammaln lose more digits than two terms of Stirling's series do.
_LARGE = 1e4


def _stirling_error(x: Values) -> Values:
    return (1 / 12 - 1 / (360 * x * x)) / x


def log_ratio(a: Values, b: Values) -> Values:
    """log(a / b), accurate when they are close."""
    return np.where(np.abs(a - b) < b / 2, np.log1p((a - b) / b), np.log(a) - np.log(b))


def log_rising(a: Values, k: Values) -> Values:
    """log Γ(a + k) − log Γ(a)."""
    direct = gammaln(a + k) - gammaln(a)
    if not np.any(a > _LARGE):
        return direct
    series = (a - 0.5) * np.log1p(k / a) + k * np.log(a + k) - k
    return np.where(a > _LARGE, series + _stirling_error(a + k) - _stirling_error(a), direct)


def log_choose(n: Values, k: Values) -> Values:
    fewer = np.minimum(k, n - k)
    return log_rising(n - fewer + 1, fewer) - gammaln(fewer + 1)


def log_poisson(k: Values, mean: Values) -> Values:
    """log(mean^k e^−mean / k!), by Loader's saddle-point form for large k."""
    direct = np.where(np.isinf(mean), -np.inf, xlogy(k, mean) - mean - gammaln(k + 1))
    if not np.any(k > _LARGE):
        return direct
    saddle = k * log_ratio(mean, k) - (mean - k) - _stirling_error(k) - LOG_ROOT_TAU - 0.5 * np.log(k)
    return np.where((k > _LARGE) & np.isfinite(mean), saddle, direct)


def log_binomial(k: Values, n: Values, p: Values) -> Values:
    direct = log_choose(n, k) + xlogy(k, p) + xlog1py(n - k, -p)
    large = np.minimum(k, n - k) > _LARGE
    if not np.any(large):
        return direct
    return np.where(large, log_poisson(k, n * p) + log_poisson(n - k, n * (1 - p)) - log_poisson(n, n), direct)


def log_beta_function(a: Values, b: Values) -> Values:
    if not np.any(a + b > _LARGE):
        return betaln(a, b)
    smaller = np.minimum(a, b)
    return gammaln(smaller) - log_rising(np.maximum(a, b), smaller)


def log_beta_density(x: Values, a: Values, b: Values) -> Values:
    direct = xlogy(a - 1, x) + xlog1py(b - 1, -x) - log_beta_function(a, b)
    large = np.minimum(a, b) > _LARGE
    if not np.any(large):
        return direct
    return np.where(large, log_binomial(a - 1, a + b - 2, x) + np.log(a + b - 1), direct)
