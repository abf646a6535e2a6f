import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from test_families import OPEN, REFERENCE, log_density

from core import InputError, update
from core.arrays import allowing_nan
from core.assumptions import parse_likelihood
from core.data.gallery import find_example
from core.families import FAMILIES
from core.inference.starting_points import offered, simulation, starting_form, starting_likelihood, starting_prior
from core.inference.trajectory import animation_steps
from core.notation import Call, WeightedSum, write
from core.scene.histograms import bin_edges, binned
from core.scene.wire import encode
from core.views.panels.display import Display
from core.views.panels.estimates import is_listed
from core.views.panels.predictive_panel import expectation_scene
from core.views.panels.surface import surface_figure
from core.views.update.scene import update_scene


def mark(scene, kind, role, panel=0):
    return next(m for m in scene.panels[panel].marks if (m.kind, m.role) == (kind, role))


def check(scene):
    for panel in scene.panels:
        for ranges in (panel.x, panel.y):
            assert np.isfinite(ranges).all() and (np.diff(ranges) > 0).all()
    texts = [
        *scene.headlines,
        *scene.captions,
        *(text for line in (*scene.readout, *scene.equation) for cells in line.texts for text in cells),
    ]
    assert not any("nan" in text.split() for text in texts)
    content = encode(scene)
    json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")], parse_constant=pytest.fail)


def place(scene, role, panel=0):
    """Where an estimate's mark ends up: a rule's x, or a point's x and y."""
    found = next(m for m in scene.panels[panel].marks if m.role == role)
    return [found.x[-1, 0], found.y[-1, 0]] if found.kind == "point" else [found.x[-1, 0]]


# These two take arrays of their whole-number parameters.
SCIPY = REFERENCE | {"binomial": lambda p, trials: stats.binom(trials, p), "hypergeometric": stats.hypergeom}


@allowing_nan
def likelihood_at(trajectory, *values):
    """By SciPy, at values of the parameters as the prior spells them."""
    model = trajectory.likelihood
    given = {p.name: p.default for p in model.family.parameters} | dict(model.known)
    for name, value in zip(trajectory.names, values, strict=True):
        scale = model.family.spellings[name]
        given[scale.base] = np.asarray(value)[..., None] ** scale.power
    logs = log_density(SCIPY[model.family.name](*(given[name] for name in model.family.names)), trajectory.data.y)
    return np.nan_to_num(np.exp(logs.sum(-1)))


@allowing_nan
def prior_at(node, x):
    """A prior as written. NaN at a mixture's point masses, and for the forms that SciPy does not have."""
    match node:
        case WeightedSum(terms):
            return sum(weight * prior_at(term, x) for weight, term in terms)
        case Call("flat"):
            return np.ones_like(x)
        case Call("point", (value,)):
            return np.where(x == value, np.nan, 0)
        case Call("discrete", (places, _)):
            return np.isin(x, places) / len(places)
        case Call("drawn", (places, heights)):
            return np.interp(x, places, heights)
        case Call("beta", (0, 0)):
            return 1 / (x * (1 - x))
        case Call(name, arguments) if name in SCIPY:
            defaults = [p.default for p in FAMILIES[name].parameters[len(arguments) :]]
            return np.exp(log_density(SCIPY[name](*arguments, *defaults), x))
    return np.full_like(x, np.nan)


def assert_mle_is_on_top(scene, trajectory):
    best, panel = place(scene, "mle"), scene.panels[0]
    if np.isnan(best).any():
        assert "No MLE" in scene.captions[-1]
        return
    axes = [
        np.r_[value, np.round(across) if parameter.range.whole else across]
        for value, parameter, window in zip(best, trajectory.likelihood.parameters, (panel.x, panel.y), strict=False)
        for across in [np.linspace(*window[-1], 25)]
    ]
    if is_listed(trajectory):
        axes = [np.r_[best, trajectory.posterior.marginals[0].atoms()[0]]]
    heights = likelihood_at(trajectory, *np.meshgrid(*axes))
    assert heights.flat[0] >= 0.9999 * heights.max() > 0


def assert_proportional(drawn, exact, prior):
    x, y = drawn.x[-1], drawn.y[-1]
    assert np.nanmax(y) > 0, prior
    # A jump has two heights at one place, and a pole is cut off.
    smooth = np.isfinite(exact)
    if drawn.kind == "curve":
        gaps = np.diff(x, prepend=x[0], append=x[-1]) > 1e-6 * np.ptp(x)
        smooth &= gaps[1:] & gaps[:-1]
    if smooth.any():
        assert y[smooth] / y[smooth].max() == approx(exact[smooth] / exact[smooth].max(), abs=0.01), prior
    return exact[smooth]


@allowing_nan
def assert_is_prior_times_likelihood(scene, trajectory, node):
    drawn, *atoms = (m for m in scene.panels[0].marks if m.role == "posterior" and m.kind != "span")
    x, y, prior = drawn.x[-1], drawn.y[-1], write(node)
    at = np.r_[x, place(scene, "map")]
    exact = prior_at(node, at) * likelihood_at(trajectory, at)
    compared = assert_proportional(drawn, exact[:-1], prior)
    if np.isfinite([at[-1], exact[-1]]).all():
        assert exact[-1] >= 0.999 * compared.max(), prior
    # The shape is right, so the area under the 95% interval fixes the heights.
    low, high = mark(scene, "span", "posterior").x[-1]
    continuous = drawn.kind == "curve" and not atoms and not trajectory.likelihood.parameters[0].range.whole
    if continuous and x[0] <= low and high <= x[-1]:
        inside = np.r_[low, x[(low < x) & (x < high)], high]
        assert np.trapezoid(np.interp(inside, x, y), inside) == approx(0.95, abs=0.02), prior


@pytest.mark.parametrize(("name", "names"), [case for case in OPEN if case[0] in FAMILIES], ids=str)
def test_every_likelihood_with_every_prior_that_the_page_offers(name, names):
    text = starting_likelihood(FAMILIES[name], names)
    likelihood = parse_likelihood(text)
    # Each observation adds kinks to a triangle's surface, which are slow to integrate.
    data = simulation(likelihood, 2.0 if name == "triangular" and len(names) > 1 else 3.0, 1.0)
    trajectory = update(text, starting_prior(likelihood), data)
    check(scene := update_scene(trajectory))
    assert_mle_is_on_top(scene, trajectory)
    if len(names) > 1:
        return
    check(expectation_scene(update(text, starting_prior(likelihood)), 0.9))
    for scale in likelihood.family.scales(names[0]):
        for form in offered(likelihood, scale):
            node = starting_form(form, likelihood, scale)
            trajectory = update(text, f"{scale.parameter.name} ~ {write(node)}", data if form != "discrete" else "")
            check(scene := update_scene(trajectory, Display(all_data=len(form) % 2 == 0)))
            assert_is_prior_times_likelihood(scene, trajectory, node)


@pytest.mark.parametrize("likelihood", ["normal", "gamma"])
def test_every_form_beside_a_second_parameter(likelihood):
    model = parse_likelihood(likelihood)
    starts = [starting_form(next(iter(offered(model, scale))), model, scale) for scale in model.scales]
    for index, scale in enumerate(model.scales):
        for form in offered(model, scale):
            nodes = [starting_form(form, model, scale) if i == index else start for i, start in enumerate(starts)]
            prior = "; ".join(f"{name} ~ {write(node)}" for name, node in zip(model.open, nodes, strict=True))
            trajectory = update(likelihood, prior, "1.5 2.5")
            check(scene := update_scene(trajectory))
            assert_mle_is_on_top(scene, trajectory)
            # The marginal of the parameter in question, by summing over the other.
            drawn = next(m for m in scene.panels[1 + index].marks if m.role == "posterior")
            x, signed = drawn.x[-1], model.open[1 - index] == "mean"
            other = 2 + np.sinh(np.linspace(-5, 5, 100)) / 4 if signed else np.geomspace(1e-3, 100, 100)
            joint = likelihood_at(trajectory, *(x[:, None], other)[:: 1 - 2 * index])
            averaged = np.trapezoid(joint * prior_at(nodes[1 - index], other), other)
            assert_proportional(drawn, averaged * prior_at(nodes[index], x), prior)


def test_curves_are_the_densities_and_the_likelihood_of_all_data_peaks_at_the_mle():
    trajectory = update("bernoulli", "beta(2,5)", "HHTHHHTH")
    scene = update_scene(trajectory, Display(all_data=True))
    posterior, likelihood = mark(scene, "curve", "posterior"), mark(scene, "curve", "likelihood")
    between = np.linspace(0, 1, 500)
    assert np.interp(between, posterior.x[8], posterior.y[8]) == approx(stats.beta.pdf(between, 8, 7), abs=0.012)
    assert likelihood.x[8, likelihood.y[8].argmax()] == approx(0.75, abs=0.01)
    single = mark(update_scene(trajectory), "curve", "likelihood")
    assert single.y[3] / single.y[3].max() == approx(1 - single.x[3])


def test_the_sentence_on_the_gap():
    scene = update_scene(update("bernoulli", "beta(2,2)", "HTTHHHHTHHTH"))
    assert scene.captions[12] == (
        "The prior counts as 4 flips. It has 25% of the weight, and pulls the MAP 0.024 below the MLE."
    )
    assert "No MLE yet: it needs one observation." in scene.captions[0]


def test_the_observation_that_makes_a_posterior_proper_is_marked():
    scene = update_scene(update("bernoulli", "beta(0,0)", "HHTH"))
    assert scene.token_kinds == [1, 1, 2, 1] and "proper" in scene.captions[3]
    assert np.isnan(mark(scene, "span", "posterior").x[:3]).all()
    assert np.isfinite(mark(scene, "curve", "posterior").y).all()


def test_contours_hold_their_mass():
    rings = mark(
        update_scene(update("normal", "normal_gamma(0,1,2,2)", "simulate(mean=2,sd=1,n=30)")),
        "rings",
        "posterior",
    )
    posterior = update("normal", "normal_gamma(0,1,2,2)", "simulate(mean=2,sd=1,n=30)").posterior
    mean, kappa, shape, rate = (values[-1] for values in posterior.written)
    random = np.random.RandomState(0)
    precision = random.gamma(shape, 1 / rate, 100_000)
    heights = posterior.log_density([random.normal(mean, (kappa * precision) ** -0.5), precision], 30)
    drawn = posterior.log_density([rings.x[-1].reshape(-1, 45)[:3, :-1], rings.y[-1].reshape(-1, 45)[:3, :-1]], 30)
    assert [(heights > level).mean() for level in np.median(drawn, 1)] == approx([0.5, 0.8, 0.95], abs=0.015)


@pytest.mark.parametrize("prior", ["gamma(0.001,0.001)", "gamma(1e6,1e3)", "half_cauchy(1e6)", "flat"])
def test_the_axis_holds_the_posterior_and_moves_rarely(prior):
    trajectory = update("poisson", prior, "simulate(rate=3,n=200)")
    windows, ends = update_scene(trajectory).panels[0].x, trajectory["rate"].eti(0.9)
    assert (windows[1:, :1] <= ends[1:]).all() and (ends[1:] <= windows[1:, 1:]).all()
    assert (np.diff(ends)[1:] / np.diff(windows)[1:]).min() > 0.05
    assert np.diff(windows, axis=0).any(1).sum() <= (30 if "1e6,1e3" in prior else 8)


@pytest.mark.parametrize("rows", [0, 200, 201, 260, 2_000_000])
def test_steps(rows):
    steps = animation_steps(rows)
    assert steps[-1] == rows and len(steps) == min(rows, 200) + 1 and (np.diff(steps) > 0).all()
    assert steps[:51].tolist() == list(range(min(rows, 50) + 1))


@pytest.mark.parametrize("size", [2, 3, 20])
def test_categories(size):
    labels = [f"<b>{i % size}" for i in range(40)]
    scene = update_scene(update("categorical", "jeffreys", labels), Display(highest_density=True))
    check(scene)
    rows = scene.panels[size == 3].marks
    counts = np.bincount(np.arange(40) % size)
    assert [m.x[-1, 0] for m in rows if m.role == "mle"] == approx(counts / 40)
    assert [m.x[-1, 0] for m in rows if m.role == "map"] == approx((counts - 0.5) / (40 - size / 2))
    for curve, count in zip((m for m in rows if m.kind == "curve"), counts, strict=True):
        heights, exact = curve.y[-1] - curve.base, stats.beta.pdf(curve.x[-1], count + 0.5, 40 - count + (size - 1) / 2)
        assert heights / heights.max() == approx(exact / exact.max(), abs=1e-6)


@pytest.mark.parametrize("unit", [1, 1 / 50, 1 / 7])
def test_evenly_spaced_values_fill_their_bins_evenly(unit):
    values = unit * np.tile(np.arange(19, 45), 10)
    assert set(binned(values[None], bin_edges(values, values[:1], 40))[0]) == {10}


@pytest.mark.parametrize("name", ["midges", "cavendish", "newcomb", "lighthouse", "federalist"])
def test_the_joint_posterior_fills_its_panel(name):
    example = find_example(name)
    trajectory = update(example.likelihood, example.prior, f'example("{name}")')
    scene = update_scene(trajectory)
    rings, panel = mark(scene, "rings", "posterior"), scene.panels[0]
    for step in map(scene.step_of, (1 + 2 * (name == "newcomb"), 5, 30, trajectory.data.rows)):
        for points, (low, high) in ((rings.x[step], panel.x[step]), (rings.y[step], panel.y[step])):
            assert 0.5 < (np.nanmax(points) - np.nanmin(points)) / (high - low) < 1.02


def test_a_close_up_of_the_triangle_shows_where_it_is():
    scene = update_scene(update("categorical(Bush,Dukakis,other)", "dirichlet(1,1,1)", 'example("election")'))
    outline, dot, panel = mark(scene, "lines", "quiet"), mark(scene, "dots", "posterior"), scene.panels[0]
    assert np.isnan(outline.x[0]).all()
    for points, (low, high) in ((outline.x[-1], panel.x[-1]), (outline.y[-1], panel.y[-1])):
        assert ((low < points) & (points < high)).all()
    shares = stats.dirichlet([728, 584, 138]).mean()
    place = np.array([outline.x[-1, :3], outline.y[-1, :3]]) @ shares
    assert [dot.x[-1, 0], dot.y[-1, 0]] == approx(place, abs=1e-3)


def test_the_surface_is_the_joint_density():
    (surface,) = surface_figure(update("normal", "normal_gamma(0,1,2,2)", "1 3 7"), 2).data
    # After 1 and 3: m = 4/3, kappa = 3, alpha = 3 and beta = 2 + 1 + 4/3.
    mean, precision = surface.x, surface.y
    density = stats.norm.pdf(mean, 4 / 3, (3 * precision) ** -0.5) * stats.gamma.pdf(precision, 3, scale=3 / 13)
    assert surface.z == approx(density)
    (surface,) = surface_figure(update("categorical(a,b,c)", "dirichlet(1,2,3)", "a a b"), 3).data
    x, y = surface.x.ravel(), surface.y.ravel()
    assert surface.z.ravel() == approx(stats.dirichlet([3, 3, 3]).pdf([x, y, 1 - x - y]))


@pytest.mark.parametrize(
    ("likelihood", "prior", "data", "why"),
    [
        ("bernoulli", "beta(1,1)", "1 0", "two unknown"),
        ("categorical(a,b)", "dirichlet(1,1)", "a b", "two unknown"),
        ("normal", "reference", "1", "improper"),
        ("normal", "mean ~ discrete([0,1],[1,1]); sd ~ gamma(2,2)", "1", "listed values"),
    ],
)
def test_a_missing_surface_says_why(likelihood, prior, data, why):
    with pytest.raises(InputError, match=why):
        surface_figure(update(likelihood, prior, data), 1)
