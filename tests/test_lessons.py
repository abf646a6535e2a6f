"""Every formula and figure of the lessons, against SciPy, sums, integrals or a published value."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats
from test_scenes import check, mark

from core import InputError, update
from core.families import FAMILIES
from core.lessons.bayes_rule import Hypothesis, Problem
from core.lessons.exponential import exponential_families
from core.lessons.repetition import Experiment, coverage, holds, repeat, sampling_distribution
from core.lessons.scales import SCALES, Rescaled
from core.lessons.stopping import chance_of_alarm, p_value_fixed_flips, p_value_fixed_tails, verdicts
from core.notation.expressions import latex
from core.scene.palette import PALETTE
from core.views.lessons.bayes_rule_scenes import bayes_rule_scene
from core.views.lessons.conjugacy_scenes import family_scene, two_scales_scene
from core.views.lessons.likelihood_scenes import (
    likelihood_area,
    product_scene,
    sequence_or_count_scene,
    two_readings_scene,
)
from core.views.lessons.repetition_scenes import coverage_scene, error_scene, two_questions_scene
from core.views.lessons.stopping_scenes import peeking_scene, stopping_rule_scene
from core.views.registry import open_link

SCIPY = {
    "bernoulli": stats.bernoulli,
    "binomial": lambda p: stats.binom(10, p),
    "geometric": stats.geom,
    "negative_binomial": lambda p: stats.nbinom(3, p),
    "poisson": stats.poisson,
    "exponential": lambda rate: stats.expon(scale=1 / rate),
    "gamma": lambda rate: stats.gamma(3, scale=1 / rate),
    "inverse_gamma": lambda scale: stats.invgamma(5, scale=scale),
    "normal": lambda mean: stats.norm(mean, 1.5),
    "normal_precision": lambda precision: stats.norm(0.5, precision**-0.5),
    "lognormal": lambda meanlog: stats.lognorm(0.5, scale=np.exp(meanlog)),
    "laplace": lambda scale: stats.laplace(0.5, scale),
    "pareto": lambda shape: stats.pareto(shape, scale=1.5),
}


def problem(lines, outcomes, seen):
    return Problem.read(list(map(Hypothesis.read, lines)), outcomes, seen)


def test_a_second_test_starts_from_the_first_posterior():
    found = problem(["Ill: 1% | 0.9", "Well: 99% | 1/10"], ["+", "-"], ["+", "+"])
    assert found.beliefs[:, 0] == approx([0.01, 9 / 108, 81 / 180])
    assert found.evidences == approx([0.108, 18 / 108])
    assert found.crowd.tolist() == [[10, 990], [9, 99], [8, 10]]
    scene = bayes_rule_scene(found)
    check(scene)
    icons = [drawn for drawn in scene.panels[1].marks if drawn.kind == "icons" and not drawn.faint]
    assert sum(np.isfinite(crowd.x).sum(1) for crowd in icons).tolist() == [1000, 108, 108, 108, 18, 18, 18]
    x, y = mark(scene, "lines", "evidence").x[2], mark(scene, "lines", "evidence").y[2]
    assert np.trapezoid(y, x) == approx(0.108)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["A: 1 | 0.7, 0.7", "B: 1 | 0, 0"], "add up to 1.4"),
        (["A: 1 | 0, 1", "B: 1 | 0, 0"], 'could give "x"'),
        (["A: 1 | 1, 0", "a: 1 | 0, 0"], "name of its own"),
        (["A: lots | 1, 0", "B: 1 | 0, 0"], "must be a number"),
    ],
)
def test_a_faulty_table_is_explained(lines, words):
    with pytest.raises(InputError, match=words):
        problem(lines, ["x", "y", "z"], ["x"])


@pytest.mark.parametrize("name", exponential_families())
def test_every_formula_of_an_exponential_family(name):
    family = exponential_families()[name]
    for theta in family.sweep()[[3, 29]]:
        known = SCIPY[name](theta)
        y, eta = known.ppf([0.1, 0.5, 0.95]), family.value(family.natural, theta)
        density = known.pmf(y) if family.model.family.discrete else known.pdf(y)
        value = lambda formula, theta=theta, **others: family.value(formula, theta, **others)  # noqa: E731
        assert value(family.density, y=y) == approx(density)
        assert np.exp(family.members(np.array([theta])).logpdf(y, 0)) == approx(density)
        assert (value(family.mean), value(family.variance)) == approx((known.mean(), known.var()))
        exponent = eta * value(family.statistic, y=y) - value(family.normaliser, eta=eta)
        assert value(family.base, y=y) * np.exp(exponent) == approx(density)
        if family.mgf:
            t, ends = 0.3 * (value(family.mgf_within) if family.mgf_within else 1), known.ppf([1e-16, 1 - 1e-14])
            assert value(family.mgf, t=t) == approx(
                known.expect(lambda y, t=t: np.exp(t * y), lb=ends[0], ub=ends[1]), 1e-5
            )
        if family.mgf_within:
            assert value(family.mgf, t=value(family.mgf_within) * (1 - 1e-9)) > 1e7


@pytest.mark.parametrize("name", exponential_families())
def test_every_step_to_the_conjugate_prior(name):
    family, (alpha, beta) = exponential_families()[name], (7.3, 2.9) if name == "geometric" else (2.3, 5.9)
    theta = family.sweep()[[2, 17, 30]]

    def value(formula, at=theta, **others):
        return family.value(formula, at, **{"alpha": alpha, "beta": beta} | others)

    eta = value(family.natural)
    assert value(family.substituted) == approx(np.exp(alpha * eta - beta * value(family.normaliser, eta=eta)))
    slope = np.abs(value(family.natural, theta + 1e-6) - value(family.natural, theta - 1e-6)) / 2e-6
    assert value(family.slope) + 0 * theta == approx(slope)
    prior, *arguments = family.conjugate
    for same_shape in (
        value(family.substituted) * slope,
        np.exp(FAMILIES[prior].logpdf(theta, *map(value, arguments))),
    ):
        ratio = value(family.kernel) / same_shape
        assert ratio == approx(ratio[0] + 0 * ratio)
    y = SCIPY[name](family.usual).ppf([0.3, 0.8])
    start = f"{family.parameter} ~ {prior}({value(arguments[0])}, {value(arguments[1])})"
    after = [value(formula, alpha=alpha + value(family.statistic, y=y).sum(), beta=beta + 2) for formula in arguments]
    assert update(family.likelihood, start, y)[family.parameter].mean[-1] == approx(FAMILIES[prior].mean(*after))


@pytest.mark.parametrize(
    ("formula", "typeset"),
    [
        ("a - (b - 1)", r"{a} - \left({b} - 1\right)"),
        ("(a / b)**2", r"\left(\frac{{a}}{{b}}\right)^{2}"),
        ("-a * (1 + b)", r"-{a} \cdot \left(1 + {b}\right)"),
        ("a * -b", r"{a} \cdot \left(-{b}\right)"),
        ("choose(a + 1, b)", r"\binom{{a} + 1}{{b}}"),
    ],
)
def test_typesetting_keeps_the_meaning(formula, typeset):
    assert latex(formula, {}) == typeset


@pytest.mark.parametrize("name", exponential_families())
def test_the_likelihood_scenes_of_every_family(name):
    family = exponential_families()[name]
    data = " ".join(map(str, SCIPY[name](family.usual).ppf([0.6, 0.2, 0.9, 0.7])))
    for scene in (two_readings_scene(family, data), product_scene(family, data), family_scene(family)):
        check(scene)


def test_a_likelihood_need_not_have_an_area_of_one():
    assert likelihood_area(update("binomial(trials=10)", "flat", "7")) == approx(1 / 11)
    assert likelihood_area(update("exponential", "flat", "0.5")) == approx(4)


def test_a_sequence_and_its_count_differ_by_a_constant():
    scene = sequence_or_count_scene(exponential_families()["bernoulli"], "HHTHT")
    count = mark(scene, "curve", "likelihood", 1)
    assert count.y[5] == approx(stats.binom.pmf(3, 5, count.x[0]))
    assert count.y[5] == approx(10 * mark(scene, "curve", "likelihood").y[5])


def test_the_map_moves_with_the_scale_and_the_median_does_not():
    coin = update("bernoulli", "beta(2,2)", "HHTH")
    odds = Rescaled(coin["p"], SCALES["p"])
    assert odds.mode[-1] == approx(np.log(5 / 3)) and coin.map["p"][-1] == approx(4 / 6)
    assert SCALES["p"].back(odds.median[-1]) == approx(stats.beta.median(5, 3))
    assert integrate.quad(lambda u: np.exp(odds.logpdf(u, 4)), -30, 30)[0] == approx(1)
    spread = update("normal(mean=0)", "variance ~ inverse_gamma(3,2)", "1 -2")
    precision = Rescaled(spread["variance"], SCALES["variance"])
    assert (precision.mode[-1], precision.median[-1]) == approx((3 / 4.5, stats.gamma.median(4) / 4.5))
    check(two_scales_scene(coin))
    check(two_scales_scene(spread))


@pytest.mark.parametrize("method", ["wald", "wilson", "exact"])
@pytest.mark.parametrize("truth", [0.05, 0.42])
def test_coverage_is_the_exact_binomial_sum(method, truth):
    k, experiment = np.arange(21), Experiment("proportion", "beta(2,5)", 20)
    if method == "wald":
        ends = (k / 20)[:, None] + np.outer(np.sqrt(k * (20 - k) / 20**3), stats.norm.ppf([0.05, 0.95]))
    else:
        ends = np.array([stats.binomtest(int(heads), 20).proportion_ci(0.9, method) for heads in k])
    assert experiment.confidence(k.astype(float), method, 0.9) == approx(ends, abs=1e-9)
    credible = np.transpose(stats.beta.interval(0.9, 2 + k, 25 - k))
    exact = [stats.binom.pmf(k, 20, truth) @ holds(intervals, truth) for intervals in (ends, credible)]
    found = repeat(experiment, truth, method, 0.9, 20_000)
    assert found.long_run == approx(exact)
    assert [holds(intervals, truth).mean() for intervals in (found.confidence, found.credible)] == approx(
        exact, abs=0.012
    )


@pytest.mark.parametrize(
    ("model", "prior"), [("proportion", "beta(10,30)"), ("proportion", "normal(0.3,0.2)"), ("mean", "normal(1,0.3)")]
)
def test_credible_intervals_cover_at_their_level_when_the_prior_is_true(model, prior):
    found = repeat(Experiment(model, prior, 15), None, "wald", 0.8, 20_000)
    assert found.long_run[1] == approx(0.8)
    seen = [holds(intervals, found.truths).mean() for intervals in (found.confidence, found.credible)]
    assert seen == approx(found.long_run, abs=0.012)


def test_coverage_of_a_mean_under_a_wrong_prior():
    # The posterior is normal(0.8 ȳ, √0.2), and ȳ is normal(2, 0.5).
    exact = np.diff(stats.norm.cdf((2 + stats.norm.ppf([0.025, 0.975]) * np.sqrt(0.2)) / 0.8, 2, 0.5))[0]
    assert coverage(Experiment("mean", "normal(0,1)", 4), 2, "wald", 0.95) == approx((0.95, exact), abs=1e-4)


def test_squared_errors():
    found = sampling_distribution(Experiment("proportion", "beta(3,5)", 12), 0.7)
    shrunk = lambda a, b: (12 * 0.21 + (a - 0.7 * (a + b)) ** 2) / (12 + a + b) ** 2  # noqa: E731
    assert [found.squared_error(name, 0.7) for name in found.estimates] == approx(
        [0.21 / 12, shrunk(2, 4), shrunk(3, 5)]
    )
    mean = sampling_distribution(Experiment("mean", "normal(0,1)", 4), 2)
    assert mean.squared_error("mean", 2) == approx(0.8**2 / 4 + 0.4**2)
    excluded = sampling_distribution(Experiment("proportion", "uniform(0,0.5)", 1000), 0.7)
    assert excluded.squared_error("map", 0.7) == approx(0.2**2)


def test_one_set_of_flips_and_two_p_values():
    assert (p_value_fixed_flips(9, 3), p_value_fixed_tails(9, 3)) == approx((0.072998, 0.032715), abs=5e-7)
    either = update("binomial(trials=12)", "beta(1,1)", "9"), update("negative_binomial(successes=3)", "beta(1,1)", "9")
    assert either[0]["p"].eti(0.9)[-1] == approx(1 - either[1]["p"].eti(0.9)[-1, ::-1])


def test_peeking_against_every_sequence():
    found = verdicts("beta(1,1)", [20], [60])
    assert (found.p_value[0], found.bayes_factor[0]) == approx((stats.binomtest(20, 60).pvalue, 4.508839))
    heads = np.cumsum(list(itertools.product((0, 1), repeat=11)), 1)
    alarms = np.reshape(verdicts("beta(1,1)", heads.ravel(), np.tile(np.arange(1, 12), len(heads))).alarms, (3, -1, 11))
    chances = 0.6 ** heads[:, -1] * 0.4 ** (11 - heads[:, -1])
    once, ever = chance_of_alarm("beta(1,1)", 0.6, 11)
    assert once[:, -1] == approx(alarms[..., -1] @ chances) and ever[:, -1] == approx(alarms.any(2) @ chances)


@pytest.mark.parametrize(
    ("model", "prior", "truth"),
    [
        ("proportion", "beta(2,2)", 0.7),
        ("proportion", "beta(0.5,0.5)", 0),
        ("mean", "normal(0,1)", 3),
        ("mean", "flat", 0),
    ],
)
def test_the_frequentist_scenes(model, prior, truth):
    experiment = Experiment(model, prior, 7)
    check(two_questions_scene(experiment, truth, "wald", 0.95, 1))
    check(coverage_scene(experiment, truth, "exact", 0.95, 1))
    check(error_scene(experiment, truth))
    if experiment.counts:
        check(peeking_scene(prior, truth, 1))
        check(stopping_rule_scene(prior, 0, 1))


def test_an_area_of_one_is_a_quirk_of_the_family_only_if_it_always_is():
    families = exponential_families()
    assert "quirk" in two_readings_scene(families["poisson"], "2").captions[0]
    assert f"For y = 3 it is {1 / 3**2:.3f}." in two_readings_scene(families["exponential"], "1").captions[0]


def test_only_misses_are_crosses():
    page, settings = open_link("/frequentist?show=coverage&drawn=yes")
    crosses = {
        m.role for m in page.scene(settings).panels[0].marks if m.kind == "dots" and PALETTE[m.role].symbol == "cross"
    }
    assert crosses == {"miss"}
    assert "level" in [setting.name for setting in page.view(settings).controls(settings)]


@pytest.mark.parametrize("link", ["sampler=plain", "sampler=metropolis&size=30", "sampler=importance&size=0.03"])
def test_a_samplers_bars_and_numbers_stay_readable(link):
    page, settings = open_link(f"/monte-carlo?{link}")
    scene = page.scene(settings)
    assert (mark(scene, "bars", "likelihood").y.max(1) < scene.panels[0].y[:, 1]).all()
    assert not any("e1" in text for line in scene.readout for text in line.texts[0])
