"""The predictive distributions that conjugate pairs compound to."""

import numpy as np
from scipy import special

from ...arrays import Values
from ...families.discrete import log_orderings
from ...families.family import COUNT, NOT_NEGATIVE, POSITIVE, Family, Parameter
from ...families.special import log_beta_density, log_beta_function, log_binomial, log_rising
from ...families.summation import LAST_WHOLE, sum_masses, summed_tails


def _positive(*names: str) -> tuple[Parameter, ...]:
    return tuple(Parameter(name, name, name, POSITIVE, 1) for name in names)


def _beta_binomial_logpdf(x: Values, a: Values, b: Values, trials: Values) -> Values:
    # Likelihood × prior / posterior at any one p: each factor keeps its digits for huge arguments.
    p = np.clip((a + x) / (a + b + trials), 1e-15, 1 - 1e-15)
    return log_binomial(x, trials, p) + log_beta_density(p, a, b) - log_beta_density(p, a + x, b + (trials - x))


def _beta_binomial_variance(a: Values, b: Values, n: Values) -> Values:
    return n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1))


def _beta_binomial_bulk(a: Values, b: Values, n: Values) -> tuple[Values, Values]:
    return n * a / (a + b), np.sqrt(_beta_binomial_variance(a, b, n))


_BETA_BINOMIAL_TAILS = summed_tails(_beta_binomial_logpdf, _beta_binomial_bulk, lambda a, b, trials: (0, trials))

BETA_BINOMIAL = Family(
    name="beta_binomial",
    title=t"Beta-binomial",
    convention=t"A binomial whose p is beta(a, b).",
    parameters=(*_positive("a", "b"), Parameter("trials", "N", t"trials", COUNT, 1)),
    values=COUNT,
    bounds=lambda a, b, trials: (0, trials),
    logpdf=_beta_binomial_logpdf,
    bulk=_beta_binomial_bulk,
    cdf=_BETA_BINOMIAL_TAILS[0],
    sf=_BETA_BINOMIAL_TAILS[1],
    mean=lambda a, b, n: n * a / (a + b),
    variance=_beta_binomial_variance,
)


def _beta_waiting_logpdf(x: Values, a: Values, b: Values, r: Values) -> Values:
    p = np.clip((a + r) / (a + b + r + x), 0, 1 - 1e-15)
    return (
        log_binomial(r, x + r, p) + np.log(r / (x + r)) + log_beta_density(p, a, b) - log_beta_density(p, a + r, b + x)
    )


def _beta_waiting_bulk(a: Values, b: Values, r: Values) -> tuple[Values, Values]:
    centre = r * b / (a + 1)
    return centre, centre * np.sqrt((1 + (a + 1) / b) / r + 1 / (a + 1) + 1 / b)


def _beta_waiting_sf(x: Values, a: Values, b: Values, r: Values) -> Values:
    # So far out, the failures are a gamma over p, and their tail is that of p near 0.
    far = np.maximum(x, LAST_WHOLE)
    power = np.exp(log_rising(r, a) - a * np.log(far) - np.log(a) - log_beta_function(a, b))
    either = special.betainc(a, np.minimum(r, b), np.maximum(r, b) / (np.maximum(r, b) + far))
    beyond = np.where(r * (a + b) < 1e-6 * far, power, either)
    return beyond + sum_masses(_beta_waiting_logpdf, _beta_waiting_bulk, x + 1, LAST_WHOLE, a, b, r)


def _beta_waiting_cdf(x: Values, a: Values, b: Values, r: Values) -> Values:
    summed = x < LAST_WHOLE
    below = sum_masses(_beta_waiting_logpdf, _beta_waiting_bulk, 0, np.where(summed, x, np.nan), a, b, r)
    return np.where(summed, below, 1 - _beta_waiting_sf(np.where(summed, np.nan, x), a, b, r))


BETA_NEGATIVE_BINOMIAL = Family(
    name="beta_negative_binomial",
    title=t"Beta negative binomial",
    convention=t"A negative binomial whose p is beta(a, b).",
    parameters=_positive("a", "b", "successes"),
    values=COUNT,
    logpdf=_beta_waiting_logpdf,
    bulk=_beta_waiting_bulk,
    cdf=_beta_waiting_cdf,
    sf=_beta_waiting_sf,
    mean=lambda a, b, r: r * b / np.maximum(a - 1, 0),
    variance=lambda a, b, r: r * b * (a + r - 1) * (a + b - 1) / ((a - 1) ** 2 * np.maximum(a - 2, 0)),
)


def _beta_tail(a: Values, b: Values, part: Values, rest: Values) -> Values:
    """P(beta(a, b) < part / (part + rest)), without rounding that ratio to 1."""
    total = part + rest
    return np.where(part < rest, special.betainc(a, b, part / total), special.betaincc(b, a, rest / total))


GAMMA_POISSON = Family(
    name="gamma_poisson",
    title=t"Negative binomial",
    convention=t"A Poisson whose mean is gamma(shape, rate).",
    parameters=_positive("shape", "rate"),
    values=COUNT,
    logpdf=lambda x, shape, rate: log_orderings(x, shape) - shape * np.log1p(1 / rate) - x * np.log1p(rate),
    cdf=lambda x, shape, rate: _beta_tail(shape, x + 1, rate, 1),
    sf=lambda x, shape, rate: _beta_tail(x + 1, shape, 1, rate),
    mean=lambda shape, rate: shape / rate,
    variance=lambda shape, rate: shape * (rate + 1) / rate**2,
)

BETA_PRIME = Family(
    name="beta_prime",
    title=t"Beta prime",
    convention=t"A gamma of shape k whose rate is gamma(shape, scale). With k = 1 it is the Lomax.",
    parameters=_positive("k", "shape", "scale"),
    values=NOT_NEGATIVE,
    logpdf=lambda x, k, shape, s: (
        special.xlogy(k - 1, x / s) - (k + shape) * np.log1p(x / s) - special.betaln(k, shape) - np.log(s)
    ),
    cdf=lambda x, k, shape, s: _beta_tail(k, shape, x, s),
    sf=lambda x, k, shape, s: _beta_tail(shape, k, s, x),
    ppf=lambda q, k, shape, s: s * special.betaincinv(k, shape, q) / special.betainccinv(shape, k, q),
    mean=lambda k, shape, s: s * k / np.maximum(shape - 1, 0),
    variance=lambda k, shape, s: s**2 * k * (k + shape - 1) / ((shape - 1) ** 2 * np.maximum(shape - 2, 0)),
    mode=lambda k, shape, s: s * np.maximum(k - 1, 0) / (shape + 1),
)


def _plateau_sf(x: Values, shape: Values, edge: Values) -> Values:
    return np.where(x < edge, 1 - shape / (shape + 1) * x / edge, (edge / x) ** shape / (shape + 1))


UNIFORM_PARETO = Family(
    name="uniform_pareto",
    title=t"Flat, then Pareto",
    convention=t"A uniform from 0 whose upper end is pareto(shape, minimum).",
    parameters=_positive("shape", "minimum"),
    values=NOT_NEGATIVE,
    logpdf=lambda x, shape, m: np.log(shape / (shape + 1) / m) - (shape + 1) * np.log(np.maximum(x / m, 1)),
    cdf=lambda x, shape, m: np.where(x < m, shape / (shape + 1) * x / m, 1 - _plateau_sf(x, shape, m)),
    sf=_plateau_sf,
    ppf=lambda q, shape, m: (
        m * np.where(q < shape / (shape + 1), q * (shape + 1) / shape, ((1 - q) * (shape + 1)) ** (-1 / shape))
    ),
    mean=lambda shape, m: shape * m / (2 * np.maximum(shape - 1, 0)),
    variance=lambda shape, m: shape * m**2 / (3 * np.maximum(shape - 2, 0)) - (shape * m / (2 * (shape - 1))) ** 2,
    mode=lambda shape, m: np.nan * m,
)
