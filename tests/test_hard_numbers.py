"""Inputs on which a plausible method gives a wrong number. Expected values come from mpmath or a closed form."""

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, special, stats

from core import Groups, draw_parameters, summary, update
from core.data.observations import Observations
from core.inference.trajectory import animation_steps
from core.models import model_of
from core.views.panels.display import Display
from core.views.regression.scene import Framing, regression_scene


def best_location(y, log_density):
    """By the full sum, from the best of many starts."""

    def depth(centre):
        return -log_density(y - centre).sum()

    starts = sorted(np.quantile(y, np.linspace(0, 1, 200), method="lower"), key=depth)[:8]
    peaks = [optimize.minimize_scalar(depth, bounds=(x - 1, x + 1), options={"xatol": 1e-9}) for x in starts]
    return min(peaks, key=lambda peak: peak.fun).x


@pytest.mark.parametrize(
    ("centres", "rows"), [([-50, 50], 402), ([-5000, 3, 4000], 900), (range(0, 3000, 100), 1500), ([0, 1e6], 20_000)]
)
@pytest.mark.parametrize(("likelihood", "df"), [("cauchy(scale=1)", 1), ("student_t(df=2,scale=1)", 2)])
def test_the_mle_of_clustered_data(centres, rows, likelihood, df):
    random = np.random.RandomState(rows)
    y = random.choice(centres, rows) + random.standard_normal(rows)
    found = update(likelihood, "flat", y).at(rows).mle["location"][0]
    assert found == approx(best_location(y, lambda z: -(df + 1) / 2 * np.log1p(z**2 / df)), abs=1e-4)


@pytest.mark.parametrize(
    ("likelihood", "data", "best"),
    [
        (
            "student_t(df=2,scale=1)",
            "-76.1208 -194.9618 14.3132 -79.7588 14.6379 14.8399 -79.1792 14.4526 -194.7803 -195.1936 14.5481 -195.059",
            [14.53614],
        ),
        (
            "student_t(df=0.5)",
            "94.1573 94.2239 -93.5064 -93.3791 93.0129 94.1631 -93.7989 -93.9961",
            [-93.6515, 0.4438],
        ),
        ("student_t(df=0.3)", "-40.56 80.7878 -156.1151 -39.9269 44.3279 80.6212", [80.7031, 0.2281]),
        ("weibull", "2 2", [None, None]),
    ],
)
def test_the_highest_of_several_peaks(likelihood, data, best):
    # The peaks were found by expectation–maximisation from many starts.
    found = summary(update(likelihood, "flat", data))["parameters"]
    assert [estimates["mle"] for estimates in found.values()] == approx(best, abs=1e-4)


def test_a_map_beside_a_sliver_of_the_mesh():
    y = [32.6586, 32.7685, -214.2275, -213.7346, -214.5339]

    def depth(point):
        prior = stats.norm.logpdf(point[0], 0, 1000) + stats.halfcauchy.logpdf(point[1], 0, 10)
        return -prior - stats.t.logpdf(y, 2, *point).sum()

    found = update("student_t(df=2)", "location ~ normal(0,1000); scale ~ half_cauchy(10)", y).at(5).map
    best = optimize.minimize(depth, [-213, 9], method="Nelder-Mead", tol=1e-10).x
    assert np.ravel(list(found.values())) == approx(best, rel=1e-4)


def test_the_peak_of_a_mixture_of_dirichlets():
    def depth(point):
        chances = [*point, 1 - sum(point)]
        return -stats.dirichlet.pdf(chances, [5, 3, 3]) - stats.dirichlet.pdf(chances, [3, 4, 6])

    found = update("categorical(a,b,c)", "dirichlet(5,3,3) + dirichlet(3,4,6)").map
    best = optimize.minimize(depth, [0.22, 0.3], method="Nelder-Mead", tol=1e-12).x
    assert [found["a"][0], found["b"][0]] == approx(best, abs=1e-6)


@pytest.mark.parametrize("level", [0.9, 0.94, 0.95, 0.96])
def test_a_set_with_a_narrow_gap(level):
    pieces = update("bernoulli", "beta(20,10) + beta(10,20)")["p"].hdi(level)[0]
    parts = stats.beta(20, 10), stats.beta(10, 20)
    assert sum(np.diff(part.cdf(pieces)).sum() for part in parts) / 2 == approx(level)
    assert np.ptp(sum(part.pdf(pieces) for part in parts)) < 1e-6


def test_early_steps_of_many_rows_are_as_they_would_be_alone():
    y = np.r_[400.3, 401, 399.5, np.random.RandomState(2).standard_cauchy(5000)]
    many = update("cauchy(scale=1)", "normal(0,1000)", y, steps=animation_steps(len(y)))
    alone = update("cauchy(scale=1)", "normal(0,1000)", y[:3])
    assert many.mle["location"][1] == approx(400.3)
    assert many["location"].sd[:4] == approx(alone["location"].sd)


@pytest.mark.parametrize(("a", "b"), [(1000, 1e9), (1e9, 1000), (3e7, 2e3), (0.01, 0.01)])
def test_quantiles_agree_with_the_cdf(a, b):
    found = update("bernoulli", f"beta({a},{b})")["p"].quantile(np.array([0.001, 0.3, 0.55]), 0)
    assert special.betainc(a, b, found) == approx([0.001, 0.3, 0.55], rel=1e-6)


@pytest.mark.parametrize("shape", [2e5, 1e8, 1e11])
@pytest.mark.parametrize("score", [-20, -5, 6])
def test_gamma_tails_for_huge_shapes(shape, score):
    x = round(shape + score * shape**0.5)
    with mp.workdps(40):
        height = mp.exp((shape - 1) * mp.log(x) - x - mp.loggamma(shape))
        cuts = [x + np.sign(score) * reach * shape**0.5 for reach in (0, 0.05, 0.2, 1, 3, 12)]
        tail = height * abs(mp.quad(lambda t: mp.exp((shape - 1) * mp.log(t / x) - (t - x)), cuts))
    found = update("poisson", f"gamma({shape},1)").ask(f"rate {'<' if score < 0 else '>'} {x}")
    assert found == approx(float(tail), rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "proper", "finite"),
    [
        # Along the ridge the marginal of trials goes as its prior over trials^a, for p ~ beta(a, 1).
        ("binomial", "p ~ beta(3,1); trials ~ flat", "16 18 22 25 27", True, ["mean"]),
        ("binomial", "p ~ beta(5,1); trials ~ flat", "16 18 22 25 27", True, ["mean", "sd"]),
        ("binomial", "p ~ beta(1.5,1); trials ~ flat", "160 180 220 250", True, []),
        ("negative_binomial", "p ~ flat; successes ~ half_cauchy(5)", "0 0 1 25 3 0 8 40 2 0", True, ["mean"]),
        ("negative_binomial", "flat", "3 90 0 12", False, []),
        ("beta", "flat", "0.3", False, []),
        # For a shape below 1/n the likelihood has an infinite integral over the scale.
        ("weibull", "flat", "simulate(shape=2,scale=3,n=60)", False, []),
        ("weibull", "shape ~ uniform(1,5); scale ~ flat", "simulate(shape=2,scale=3,n=60)", True, ["mean", "sd"]),
    ],
)
def test_tails_along_a_ridge(likelihood, prior, data, proper, finite):
    found = summary(update(likelihood, prior, data))
    *_, last = found["parameters"].values()
    assert (found["proper"], [what for what in ("mean", "sd") if last[what] is not None]) == (proper, finite)


def test_next_under_a_narrow_likelihood():
    exact = np.diff(stats.cauchy.cdf([50, 50.1], 0, 100))
    assert update("normal", "mean ~ cauchy(0,100); sd ~ uniform(0.01,0.02)").ask("50 < next < 50.1") == approx(exact)
    narrow = update("normal(sd=0.01)", "cauchy(0,100)").predictive()
    assert narrow.cdf(np.array([-300, 20, 1000]), 0) == approx(stats.cauchy.cdf([-300, 20, 1000], 0, 100), abs=5e-4)


def test_the_lighthouse_expects_a_smooth_and_even_curve():
    x = np.linspace(-12, 12, 97)
    exact = [integrate.quad(lambda s, v=v: np.arctan2(10 * s, s * s + v * v - 25) / (50 * np.pi), 0, 5)[0] for v in x]
    predictive = update("cauchy", "location ~ uniform(-5,5); scale ~ uniform(0,5)").predictive()
    assert np.exp(predictive.logpdf(x, 0)) == approx(exact, abs=0.01 * max(exact))


def test_a_predictive_wider_than_floating_point():
    predictive = update("lognormal(meanlog=0)", "sdlog ~ normal(3003,15)", "1 2").predictive()
    x = np.array([1e-100, 1, 5, 1e100])
    assert predictive.cdf(x, 2) == approx(stats.norm.cdf(np.log(x) / 3003), abs=1e-4)
    assert np.isnan(predictive.eti(0.95)).all()


def test_totals_over_a_million_trials():
    # After HHH and a flat prior, P(total ≤ k) is a ratio of rising factorials.
    def below(k):
        return mp.rf(k + 1, 4) / mp.rf(10**6 + 1, 4)

    trajectory = update("bernoulli", "beta(1,1)", "HHH")
    low, high = trajectory.predictive(1e6).eti(0.95)[-1].astype(int).tolist()
    assert below(low - 1) < 0.025 <= below(low) and below(high - 1) < 0.975 <= below(high)
    assert trajectory.ask("next <= 20", 1e6)[-1] == approx(float(below(20)), rel=1e-9, abs=0)
    # Under a flat prior the wait for r successes exceeds x with chance r / x.
    assert update("geometric", "beta(1,1)").ask("next > 3e9", 1e6) == approx(1 / 3000, rel=1e-9)


def test_draws_without_a_seed_are_independent():
    arms = [update("bernoulli", "beta(1,1)", data) for data in ("HHHT", "HHTT")]
    first, second = (draw_parameters(arm, 20_000)[:, 0] for arm in arms)
    assert np.mean(first > second) == approx(31 / 42, abs=0.03)
    assert (draw_parameters(arms[0], 5, 7) == draw_parameters(arms[0], 5, 7)).all()


@pytest.mark.parametrize(
    ("likelihood", "first", "second", "chance"),
    [
        ("poisson", "gamma(0.001,0.001)", "gamma(0.001,0.001)", 0.5),
        ("poisson", "gamma(0.001,1)", "gamma(0.003,2)", special.betaincc(0.001, 0.003, 1 / 3)),
        ("poisson", "gamma(3,1)", "gamma(0.002,0.01)", special.betaincc(3, 0.002, 1 / 1.01)),
        ("bernoulli", "beta(0.01,0.01)", "beta(0.01,0.01)", 0.5),
        ("uniform(lower=0)", "pareto(0.001,1)", "pareto(0.003,1)", 0.75),
        ("normal(mean=0)", *["variance ~ inverse_gamma(0.001,0.001)"] * 2, 0.5),
        ("bernoulli", "beta(1,0.01)", "beta(1,0.03)", 0.75),
        ("bernoulli", "beta(0.001,1)", "beta(0.004,1)", 0.2),
    ],
)
def test_groups_whose_mass_piles_up_at_an_end(likelihood, first, second, chance):
    assert Groups(update(likelihood, first), update(likelihood, second)).a_exceeds_b == approx(chance, abs=1e-5)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
def test_the_difference_of_two_heavy_tailed_means(level):
    groups = Groups(update("normal", "reference", "1 2"), update("normal", "reference", "3 4"))
    assert groups.difference.eti(level)[0] == approx(stats.cauchy.interval(level, -2, 1), rel=1e-5)


def test_a_ratio_beyond_floating_point_is_left_out():
    vague = update("poisson", "gamma(0.001,0.001)")
    assert np.isnan(Groups(vague, vague).ratio.eti(0.95)).all()


X = np.arange(-7.0, 8)
Y = 20 + X + np.random.RandomState(1).standard_normal(15)
SEVENTH = ",".join(f"x**{power}" for power in range(1, 8))


@pytest.mark.parametrize("prior", ["auto", "reference"])
def test_forecasts_and_curves_are_the_same_far_from_zero(prior):
    near, far = (update(f"linear({SEVENTH})", prior, {"x": X + shift, "y": Y}) for shift in (0, 2017))
    assert far.forecast({"x": 2023.5}).eti(0.95)[-1] == approx(near.forecast({"x": 6.5}).eti(0.95)[-1], rel=1e-8)
    panels = [regression_scene(trajectory, Display(), Framing()).panels[0] for trajectory in (near, far)]
    for mark, other in zip(panels[0].marks, panels[1].marks, strict=True):
        assert other.y[-1] == approx(mark.y[-1], abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("width", [10, 1e12])
def test_a_forecast_far_from_zero_under_a_prior_on_the_raw_powers(width):
    with mp.workdps(150):
        terms = mp.matrix([[mp.mpf(x + 2017) ** power for power in range(8)] for x in [*X, 6.5]])
        seen, new = terms[:15, :], terms[15, :]
        covariance = mp.inverse(seen.T * seen + mp.eye(8) / mp.mpf(width) ** 2)
        exact = float((new * covariance * seen.T * mp.matrix(Y))[0]), float(mp.sqrt((new * covariance * new.T)[0]))
    trajectory = update(f"linear({SEVENTH},sd=1)", f"normal(0,{width})", {"x": X + 2017, "y": Y})
    line = trajectory.forecast({"x": 2023.5}, new=False)
    assert (line.mean[-1], line.sd[-1]) == approx(exact, rel=1e-6)


def test_a_logistic_curve_is_the_same_far_from_zero():
    x = np.tile(X, 6)
    y = np.random.RandomState(2).random_sample(len(x)) < special.expit(x / 4)
    near, far = (update(f"logistic({SEVENTH})", "auto", {"x": x + shift, "y": y}).at(90) for shift in (0, 2017))
    assert far.chance_at({"x": 2020}) == approx(near.chance_at({"x": 3}), abs=1e-6)
    assert far.centred_map == approx(near.centred_map) and far.centred_mle == approx(near.centred_mle)


@pytest.mark.parametrize("noise", [3, 0.1, 1e-3, 1e-7])
def test_the_automatic_prior_gives_way_to_thirty_points(noise):
    random = np.random.RandomState(3)
    x = random.uniform(-3, 3, 30)
    y = 1 + 2 * x + noise * random.standard_normal(30)
    squares = np.polyfit(x, y, 1, full=True)[1][0]
    trajectory = update("linear(x)", "auto", {"x": x, "y": y})
    assert trajectory["variance"].eti(0.95)[-1] == approx(squares / stats.chi2.ppf([0.975, 0.025], 28), rel=0.15, abs=0)


def test_the_automatic_prior_holds_still_while_a_point_is_dragged():
    before = update("linear(x,x**2)", "auto", {"x": X, "y": Y})
    moved = Observations(np.r_[90, Y[1:]], columns={"column x": np.r_[3, X[1:]]}, anchor=before.data)
    during = model_of(before.likelihood).trajectory(before.prior, moved)
    for name in before.names:
        assert during[name].eti(0.9)[0] == approx(before[name].eti(0.9)[0])
    assert during.mle["x"][-1] == approx(np.polyfit(moved.columns["column x"], moved.y, 2)[1])


@pytest.mark.parametrize(
    ("known", "data"),
    [
        ({"population": 200}, [5, 6, 8]),
        ({"population": 60}, [3, 3, 4, 3]),
        ({"draws": 10}, [3, 3, 4, 3, 2, 3]),
        ({"marked": 12}, [5, 6, 5, 5, 6]),
    ],
)
def test_the_mle_of_two_whole_numbers_is_the_best_pair(known, data):
    names = [name for name in ("population", "marked", "draws") if name not in known]
    pairs = dict(zip(names, np.mgrid[1:201, 1:201], strict=True))
    given = [(known | pairs)[name] for name in ("population", "marked", "draws")]
    heights = np.nan_to_num(sum(stats.hypergeom.logpmf(y, *given) for y in data), nan=-np.inf)
    best = np.argwhere(heights > heights.max() - 1e-9) + 1
    (name, value), priors = *known.items(), "; ".join(f"{name} ~ discrete_uniform(1,200)" for name in names)
    found = summary(update(f"hypergeometric({name}={value})", priors, data))["parameters"]
    for estimate in ("mle", "map"):
        assert [found[name][estimate] for name in names] == (best[0].tolist() if len(best) == 1 else [None, None])


@pytest.mark.parametrize(("draws", "data"), [(656, [253, 257, 261]), (258, [107, 94]), (22, [14, 12, 9, 12, 10, 7])])
@np.errstate(invalid="ignore")
def test_the_mle_on_a_long_ridge_of_whole_numbers_is_right_or_left_out(draws, data):
    population, marked = np.mgrid[draws:1500, 1:600]
    heights = sum(
        special.gammaln([marked + 1, population - marked + 1, population - draws + 1]).sum(0)
        - special.gammaln([marked - y + 1, population - marked - draws + y + 1, population + 1]).sum(0)
        for y in data
    )
    best = np.nan_to_num(heights, nan=-np.inf).argmax()
    found = summary(update(f"hypergeometric(draws={draws})", "population ~ poisson(700); marked ~ poisson(300)", data))
    pair = [found["parameters"][name]["mle"] for name in ("population", "marked")]
    assert pair in ([population.flat[best], marked.flat[best]], [None, None])
    assert draws != 656 or pair == [702, 275]
