"""Special functions that keep their digits for huge arguments."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import betainc, betaincc, betaln, gammainc, gammaincc, gammaln, ndtr, xlog1py, xlogy

from ..arrays import Values

LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)
# Above this, differences of gammaln lose more digits than two terms of Stirling's series do.
_LARGE = 1e4
# Above this shape, SciPy's series for the gamma's tails stops before it has converged.
_HUGE_SHAPE = 1e5
_LOG_SERIES = (-1.0) ** np.arange(20) / np.arange(2, 22)
_TEMME = ((-1 / 3, 1 / 12, -2 / 135, 1 / 864, 1 / 2835, -139 / 777600), (-1 / 540, -1 / 288, 1 / 378))


def _stirling_error(x: Values) -> Values:
    return (1 / 12 - 1 / (360 * x * x)) / x


def log_ratio(a: Values, b: Values) -> Values:
    """log(a / b), accurate when they are close."""
    return np.where(np.abs(a - b) < b / 2, np.log1p((a - b) / b), np.log(a) - np.log(b))


def beta_sf(x: Values, a: Values, b: Values) -> Values:
    """SciPy's own is ten times slower than its cdf, and is needed only where 1 − x would lose digits of x."""
    x, a, b = np.broadcast_arrays(x, a, b)
    found, tiny = np.asarray(betainc(b, a, 1 - x)), x < 1e-3
    found[tiny] = betaincc(a[tiny], b[tiny], x[tiny])
    return found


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


def _gamma_tail(shape: Values, x: Values, upper: bool) -> Values:
    """For huge shapes, by Temme's uniform expansion (DLMF 8.12)."""
    direct, huge = gammaincc if upper else gammainc, shape > _HUGE_SHAPE
    if not np.any(huge):
        return direct(shape, x)
    # Further out the tail is below the smallest float.
    excess = np.clip((x - shape) / shape, -0.2, 0.2)
    eta = excess * np.sqrt(2 * polyval(excess, _LOG_SERIES))
    score, sign = eta * np.sqrt(shape), 1 if upper else -1
    series = polyval(eta, _TEMME[0]) + polyval(eta, _TEMME[1]) / shape
    tail = ndtr(-sign * score) + sign * np.exp(-(score**2) / 2 - LOG_ROOT_TAU) / np.sqrt(shape) * series
    return np.where(huge, np.maximum(tail, 0), direct(np.where(huge, 1, shape), x))


def gamma_below(shape: Values, x: Values) -> Values:
    return _gamma_tail(shape, x, False)


def gamma_above(shape: Values, x: Values) -> Values:
    return _gamma_tail(shape, x, True)
