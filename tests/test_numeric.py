"""Numerical posteriors where grids and optimisers go wrong."""

import mpmath as mp
import numpy as np
import oracle
import pytest
from pytest import approx
from scipy import integrate, optimize, special, stats

from core import InputError, summary, update


def only(result):
    (found,) = result["parameters"].values()
    return found


def around(centre, width):
    return [centre + width * k for k in (-30, -10, -4, -1, 0, 1, 4, 10, 30)]


def line(*cuts):
    return [-mp.inf, *sorted(cuts), mp.inf]


HARD = {
    "needle prior with heavy tails": (
        "normal(sd=1)", "cauchy(5,1e-7)", [0.2, -0.4, 0.9],
        lambda y, m: oracle.normal(y, m, 1), lambda m: oracle.student_t(m, 1, 5, 1e-7),
        line(-5, -1, 0, 1, 3, *(5 + s * 10.0**k for k in range(-8, 1) for s in (-1, 1)), 5),
    ),
    "needle likelihoods far apart": (
        "cauchy(scale=0.001)", "normal(0,50)", [-20, -20.001, 35, 35.002, 3],
        lambda y, m: oracle.student_t(y, 1, m, 0.001), lambda m: oracle.normal(m, 0, 50),
        line(*(c + s * 10.0**k for c in (-20, 35, 3) for k in range(-4, 2) for s in (-1, 1)), -20, 35, 3),
    ),
    "prior and data far apart": (
        "student_t(df=30, scale=0.5)", "normal(0,0.1)", [40, 41, 39.5] * 10,
        lambda y, m: oracle.student_t(y, 30, m, 0.5), lambda m: oracle.normal(m, 0, 0.1), line(*around(0.2, 0.1)),
    ),
    "kinks everywhere": (
        "laplace(scale=0.7)", "laplace(1,2)", [0.3, 2.5, 1.7, 1.9, -3],
        lambda y, m: oracle.laplace(y, m, 0.7), lambda m: oracle.laplace(m, 1, 2), line(0.3, 2.5, 1.7, 1.9, -3, 1),
    ),
    "against a truncation": (
        "binomial(trials=1000)", "truncated(beta(4,6), 0, 0.2)", [600],
        lambda y, p: oracle.binomial(y, p, 1000), lambda p: oracle.beta(p, 4, 6) / mp.betainc(4, 6, 0, 0.2, True),
        [0, 0.15, 0.19, 0.198, 0.1995, 0.2],
    ),
    "against the largest observation": (
        "uniform(lower=0)", "lognormal(0,1)", [1.2, 3.7, 2.9] * 100,
        lambda y, x: 1 / x, lambda x: oracle.normal(mp.log(x), 0, 1) / x, [3.7, 3.71, 3.75, 4, 6, mp.inf],
    ),
    "unbounded at an end": (
        "poisson", "weibull(0.5,2)", [0, 0],
        oracle.poisson, lambda x: 0.25 * (x / 2) ** -0.5 * mp.exp(-mp.sqrt(x / 2)), [0, 1e-6, 0.01, 1, 5, mp.inf],
    ),
    "a gap that never recovers": (
        "bernoulli", "drawn([0,0.2,0.4,0.6,0.8,1],[0,1,0,0,2,0])", [1, 0] * 20,
        lambda y, p: oracle.binomial(y, p, 1),
        lambda p: np.interp(float(p), [0, 0.2, 0.4, 0.6, 0.8, 1], [0, 1, 0, 0, 2, 0]) / 0.6,
        [0, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 1],
    ),
    "a spread on its own scale": (
        "normal(mean=0)", "sd ~ half_cauchy(5)", [1, -2, 0.5, 3],
        lambda y, s: oracle.normal(y, 0, s), lambda s: 2 * oracle.student_t(s, 1, 0, 5), [0, 0.5, 1, 2, 4, 20, mp.inf],
    ),
    "a shape": (
        "gamma(rate=2)", "exponential(0.1)", [3.1, 4.4, 2.2, 5],
        lambda y, a: oracle.gamma(y, a, 2), lambda a: oracle.gamma(a, 1, 0.1), [0, 2, 5, 7, 9, 15, mp.inf],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", HARD)
def test_against_mpmath(name):
    likelihood, prior, data, density, prior_density, cuts = HARD[name]
    truth = oracle.Posterior(density, prior_density, data, cuts)
    trajectory = update(likelihood, prior, data)
    result = summary(trajectory)
    found = only(result)
    assert result["method"] == "numeric"
    assert (result["log_evidence"], found["mean"], found["sd"]) == approx(
        (truth.log_evidence, truth.mean, truth.sd), rel=1e-7
    )
    assert [truth.cdf(x) for x in found["eti"]] == approx([0.025, 0.975], rel=1e-6)
    assert sum(
        truth.cdf(upper) - (truth.cdf(lower) if lower > cuts[0] else 0) for lower, upper in found["hdi"]
    ) == approx(0.95)
    assert trajectory[trajectory.names[0]].mean[-1] == approx(truth.mean, rel=1e-7)


def test_a_tiny_probability_has_its_digits():
    chance = update("normal(sd=1)", "truncated(normal(0,1), -50, 50)", [0], steps=[1]).ask("mean > 12")
    assert chance[0] == approx(stats.norm.sf(12 * np.sqrt(2)), rel=1e-6, abs=0)


def test_a_million_observations_without_sufficient_statistics():
    y = np.random.RandomState(5).standard_cauchy(1_000_000) * 2 + 7
    result = summary(update("cauchy(scale=2)", "normal(0,10)", y))
    grid = np.median(y) + np.linspace(-0.03, 0.03, 41)
    logs = np.array([stats.cauchy.logpdf(y, m, 2).sum() for m in grid]) + stats.norm.logpdf(grid, 0, 10)
    weights = special.softmax(logs)
    mean = weights @ grid
    assert only(result)["mean"] == approx(mean, rel=1e-9)
    assert only(result)["sd"] == approx(np.sqrt(weights @ (grid - mean) ** 2), rel=1e-6)
    assert result["log_evidence"] == approx(special.logsumexp(logs) + np.log(0.0015), abs=1e-3)
    assert only(result)["mle"] == approx(
        optimize.brentq(lambda m: ((y - m) / (4 + (y - m) ** 2)).sum(), 6, 8), rel=1e-8
    )


def test_a_million_laplace_observations():
    y = np.sort(np.random.RandomState(5).laplace(3, 1, 1_000_001))
    found = only(summary(update("laplace(scale=1)", "flat", y)))
    grid = np.median(y) + np.linspace(-0.012, 0.012, 400_001)
    below, sums = np.searchsorted(y, grid), np.r_[0, np.cumsum(y - 3)]
    weights = special.softmax(-((grid - 3) * (2 * below - len(y)) + sums[-1] - 2 * sums[below]))
    mean = weights @ grid
    assert (found["mean"], found["sd"]) == approx((mean, np.sqrt(weights @ (grid - mean) ** 2)), rel=1e-6)
    assert found["mle"] == np.median(y)


@pytest.mark.parametrize(
    ("data", "proper", "mean"), [([60], False, None), ([60, 3], True, None), ([60, 3, 17], True, "finite")]
)
def test_serial_numbers_under_a_flat_prior(data, proper, mean):
    result = summary(update("discrete_uniform(lower=1)", "flat", data))
    found, n = only(result), len(data)
    assert result["proper"] is proper
    assert found["mean"] == (mean and approx(float(mp.zeta(n - 1, 60) / mp.zeta(n, 60)), rel=1e-7))
    if proper:
        upper = found["eti"][1]
        assert mp.zeta(n, upper + 1) / mp.zeta(n, 60) <= 0.025 < mp.zeta(n, upper) / mp.zeta(n, 60)
        assert (found["map"], found["hdi"][0][0]) == (60, 60)


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "log_joint"),
    [
        ("hypergeometric(marked=400, draws=300)", "discrete_uniform(1,100000)", [17],
         lambda n: stats.hypergeom.logpmf(17, n, 400, 300) - np.log(100_000 - 399)),
        ("binomial(p=0.3)", "poisson(40)", [9, 14, 11],
         lambda n: sum(stats.binom.logpmf(y, n, 0.3) for y in (9, 14, 11)) + stats.poisson.logpmf(n, 40)),
        ("discrete_uniform(lower=1)", "geometric(0.001)", [3100, 12, 2000],
         lambda n: np.where(n >= 3100, -3 * np.log(n), -np.inf) + stats.geom.logpmf(n, 0.001)),
    ],
)  # fmt: skip
def test_whole_number_parameters_against_direct_sums(likelihood, prior, data, log_joint):
    n = np.arange(1, 100_001)
    logs = np.nan_to_num(log_joint(n), nan=-np.inf)
    weights, result = special.softmax(logs), summary(update(likelihood, prior, data))
    found, mean = only(result), weights @ n
    assert (found["mean"], found["sd"]) == approx((mean, np.sqrt(weights @ (n - mean) ** 2)), rel=1e-7)
    assert result["log_evidence"] == approx(special.logsumexp(logs), rel=1e-7)
    assert found["eti"] == n[np.searchsorted(np.cumsum(weights), [0.025, 0.975])].tolist()
    assert found["map"] == n[weights.argmax()]
    order = np.argsort(-weights)
    chosen = n[order[: np.searchsorted(np.cumsum(weights[order]), 0.95) + 1]]
    assert found["hdi"] == [[chosen.min(), chosen.max()]]


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "missing"),
    [
        ("cauchy(scale=1)", "normal(0,10)", "-5 5", {"mle", "map", "mode"}),
        ("cauchy(scale=1)", "flat", "3", {"mean", "sd"}),
        ("laplace(scale=1)", "uniform(-9,9)", "1 2", {"mle", "map", "mode"}),
        ("bernoulli", "uniform(0.2,0.6)", "", {"mle", "map", "mode", "hdi"}),
        ("student_t(location=0, scale=1)", "gamma(2,0.1)", "0.1 -0.3 0.2", {"mle"}),
        ("normal(mean=0)", "sd ~ half_cauchy(1)", "2", {"sd"}),
    ],
)
def test_what_does_not_exist_is_null_with_a_reason(likelihood, prior, data, missing):
    result = summary(update(likelihood, prior, data))
    assert {what for what, value in only(result).items() if value is None} == missing
    assert result["notes"]


def test_digits_are_withheld_when_the_tolerance_cannot_be_met():
    result = summary(update("normal(sd=1e-6)", "cauchy(1e9,1)", "summary(n=100, mean=1e9)"))
    assert only(result)["sd"] is None
    assert "could not reach" in result["notes"][0]


def test_the_data_that_a_prior_rules_out_are_named():
    with pytest.raises(InputError, match='observation 3, "T"'):
        summary(update("bernoulli", "point(1)", "HHTH"))


@pytest.mark.parametrize(
    "data", [[1.2, 3.4], [1.2, 3.4, 2.2, 5.1, 0.3, 2.9], "summary(n=1000000, mean=1000, sd=0.02)"], ids=str
)
def test_two_parameters_against_the_closed_form(data):
    exact = summary(update("normal", "reference", data))["parameters"]
    result = summary(update("normal", "mean ~ flat; variance ~ gamma(0,0)", data))
    assert result["method"] == "numeric"
    for name, expected in exact.items():
        for what, value in expected.items():
            got = result["parameters"][name][what]
            assert got is None if value is None else np.ravel(got) == approx(np.ravel(value), rel=1e-4), (
                name,
                what,
            )


def grid_posterior(log_joint, first, second):
    """Simpson's rule on a fine grid that holds all the mass."""
    logs = log_joint(first[:, None], second[None])
    density = np.exp(logs - logs.max())
    margins = [integrate.simpson(density, x=second, axis=1), integrate.simpson(density, x=first, axis=0)]
    area = integrate.simpson(margins[0], x=first)
    moments = []
    for x, margin in zip((first, second), margins, strict=True):
        mean = integrate.simpson(x * margin, x=x) / area
        moments += [mean, np.sqrt(integrate.simpson((x - mean) ** 2 * margin, x=x) / area)]
    start = np.unravel_index(logs.argmax(), logs.shape)
    peak = optimize.minimize(
        lambda p: -log_joint(*p), [first[start[0]], second[start[1]]], method="Nelder-Mead", tol=1e-11
    ).x
    return [np.log(area) + logs.max(), *moments, *peak]


RANDOM = np.random.RandomState(8)
NARROW, LIFETIMES, SPLIT = (
    RANDOM.gamma(80, 0.5, 50_000),
    3 * RANDOM.weibull(2, 40),
    [-4.2, -4, -3.9, 5, 5.1, 5.3],
)


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "log_joint", "first", "second"),
    [
        ("gamma", "shape ~ exponential(0.01); rate ~ exponential(1)", NARROW,
         lambda a, b: 50_000 * (a * np.log(b) - special.gammaln(a)) + (a - 1) * np.log(NARROW).sum()
         - b * NARROW.sum() + stats.expon.logpdf(a, scale=100) - b, (76, 84), (1.9, 2.1)),
        ("weibull", "shape ~ gamma(2,1); scale ~ lognormal(1,1)", LIFETIMES,
         lambda k, s: sum(stats.weibull_min.logpdf(y, k, scale=s) for y in LIFETIMES)
         + stats.gamma.logpdf(k, 2) + stats.lognorm.logpdf(s, 1, scale=np.e), (0.5, 4.5), (1.5, 6)),
        ("cauchy", "location ~ normal(0,10); scale ~ uniform(0.1,0.6)", SPLIT,
         lambda m, s: sum(stats.cauchy.logpdf(y, m, s) for y in SPLIT) + stats.norm.logpdf(m, 0, 10)
         + stats.uniform.logpdf(s, 0.1, 0.5), (-25, 25), (0.1, 0.6)),
        ("uniform", "lower ~ uniform(-5,2); upper ~ uniform(2,12)", [1, 4, 2.5, 3],
         lambda a, b: np.where((a <= 1) & (b >= 4), -4 * np.log(b - a) - np.log(70), -np.inf), (-5, 1), (4, 12)),
    ],
    ids=["a narrow ridge", "no sufficient statistics", "two peaks", "two edges"],
)  # fmt: skip
def test_two_parameters_against_a_fine_grid(likelihood, prior, data, log_joint, first, second):
    expected = grid_posterior(log_joint, np.linspace(*first, 1201), np.linspace(*second, 401))
    result = summary(update(likelihood, prior, data))
    a, b = result["parameters"].values()
    assert [result["log_evidence"], a["mean"], a["sd"], b["mean"], b["sd"], a["map"], b["map"]] == approx(
        expected, rel=1e-4
    )


def test_a_whole_number_beside_a_chance():
    data, n = [16, 18, 22, 25, 27], np.arange(27, 301)
    logs = sum(np.log(special.comb(n, y)) for y in data) + special.betaln(2 + sum(data), 3 + 5 * n - sum(data))
    result = summary(update("binomial", "p ~ beta(2,3); trials ~ discrete_uniform(1,300)", data))
    assert result["parameters"]["trials"]["mean"] == approx(special.softmax(logs) @ n, rel=1e-5)
    assert result["log_evidence"] == approx(special.logsumexp(logs) - special.betaln(2, 3) - np.log(300), rel=1e-5)
    p = (1 + sum(data)) / (3 + 5 * n)
    heights = sum(stats.binom.logpmf(y, n, p) for y in data) + stats.beta.logpdf(p, 2, 3)
    assert result["parameters"]["trials"]["map"] == n[heights.argmax()]


def test_equal_observations_leave_a_spread_improper():
    trajectory = update("normal", "mean ~ normal(0,10); sd ~ half_cauchy(1)", "2.5 2.5 2.5 3")
    assert trajectory.proper.tolist() == [True, True, False, False, True]


@pytest.mark.parametrize("data", [[16, 18, 22, 25, 27], [16, 18, 22, 25, 28], [14, 18, 20, 26, 25, 19], [3, 4, 4, 5]])
def test_the_mle_on_a_narrow_ridge_is_the_best_of_every_number_of_trials(data):
    trials = np.arange(max(data), 5000)
    best = trials[stats.binom.logpmf(np.c_[data], trials, np.mean(data) / trials).sum(0).argmax()]
    found = update("binomial", "p ~ beta(2,2); trials ~ poisson(50)", data).mle
    assert (found["trials"][-1], found["p"][-1]) == approx((best, np.mean(data) / best))


@pytest.mark.parametrize(
    ("likelihood", "other", "data"),
    [("negative_binomial", "successes", "3 4 3 4 3 5"), ("binomial", "trials", "1 9 2 14 3 0")],
)
def test_a_ridge_that_rises_for_ever_has_no_mle(likelihood, other, data):
    # Each tends to the Poisson when the variance is on the wrong side of the mean.
    assert np.isnan(update(likelihood, f"p ~ beta(2,2); {other} ~ gamma(5,0.2)", data).mle["p"][-1])


@pytest.mark.parametrize("prior", ["flat", "von_mises(0,0.1)"])
def test_directions_on_both_sides_of_pi_average_to_pi(prior):
    trajectory = update("von_mises(concentration=20)", prior, [3.1, -3.1, 3.0, -3.0])
    assert abs(trajectory["mean"].mean[-1]) == approx(np.pi) and abs(trajectory.mle["mean"][-1]) == approx(np.pi)
    assert "Directions are given from" in summary(trajectory)["notes"][-1]
