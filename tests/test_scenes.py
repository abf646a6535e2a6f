import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from test_families import OPEN

from core import update
from core.assumptions import parse_likelihood
from core.families import FAMILIES
from core.inference.starting_points import offered, simulation, starting_form, starting_likelihood, starting_prior
from core.inference.trajectory import animation_steps
from core.notation import write
from core.scene.histograms import bin_edges, binned
from core.scene.wire import encode
from core.views.panels.display import Display
from core.views.panels.predictive_panel import expectation_scene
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
        *(text for line in (*scene.readout, *scene.equation) for own in line.texts for text in own),
    ]
    assert not any("nan" in text.split() for text in texts)
    content = encode(scene)
    json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")], parse_constant=pytest.fail)


@pytest.mark.parametrize(("name", "names"), OPEN, ids=str)
def test_every_likelihood_with_every_prior_that_the_page_offers(name, names):
    text = starting_likelihood(FAMILIES[name], names)
    likelihood = parse_likelihood(text)
    data = simulation(likelihood, 3.0, 1.0)
    check(update_scene(update(text, starting_prior(likelihood), data)))
    if len(names) > 1:
        return
    check(expectation_scene(update(text, starting_prior(likelihood)), 0.9))
    for scale in likelihood.family.scales(names[0]):
        for form in offered(likelihood, scale):
            prior = f"{scale.parameter.name} ~ {write(starting_form(form, likelihood, scale))}"
            scene = update_scene(
                update(text, prior, data if form != "discrete" else ""), Display(all_data=len(form) % 2 == 0)
            )
            check(scene)
            assert any(
                np.nanmax(m.y[-1], initial=0) > 0
                for m in scene.panels[0].marks
                if m.role == "posterior" and m.y is not None
            ), prior


@pytest.mark.parametrize("likelihood", ["normal", "gamma"])
def test_every_form_beside_a_second_parameter(likelihood):
    model = parse_likelihood(likelihood)
    starts = [write(starting_form(next(iter(offered(model, scale))), model, scale)) for scale in model.scales]
    for index, scale in enumerate(model.scales):
        for form in offered(model, scale):
            chosen = [
                write(starting_form(form, model, scale)) if i == index else start for i, start in enumerate(starts)
            ]
            check(
                update_scene(
                    update(
                        likelihood,
                        "; ".join(map(" ~ ".join, zip(model.open, chosen, strict=True))),
                        "1.5 2.5",
                    )
                )
            )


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
    assert (
        scene.captions[12] == "The prior counts as 4 flips, 25% of the weight, and pulls the MAP 0.024 below the MLE."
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
    check(
        update_scene(
            update("categorical", "jeffreys", [f"<b>{i % size}" for i in range(40)]),
            Display(highest_density=True),
        )
    )


@pytest.mark.parametrize("unit", [1, 1 / 50, 1 / 7])
def test_evenly_spaced_values_fill_their_bins_evenly(unit):
    values = unit * np.tile(np.arange(19, 45), 10)
    assert set(binned(values[None], bin_edges(values, values[:1], 40))[0]) == {10}
