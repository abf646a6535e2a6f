import numpy as np
import pytest
from arviz_stats.base import array_stats as arviz
from pytest import approx
from test_scenes import check

from core import InputError, update
from core.inference.sampling.diagnostics import effective_size, r_hat
from core.lessons.monte_carlo import SAMPLERS, Target, sample
from core.views.lessons.monte_carlo_scenes import sampling_scene

MEASURED = "1.2 2.9 2.2 0.4 1.9 3.1"
MODELS = {
    "against an edge": ("bernoulli", "beta(1,1)", "HHHHH"),
    "skewed": ("poisson", "gamma(2,1)", "0 1 0"),
    "joint": ("normal", "normal_inverse_gamma(0,1,2,2)", MEASURED),
    "apart": ("normal", "mean ~ normal(0,1); precision ~ gamma(2,2)", MEASURED),
}
PAIRS = [
    (sampler, name)
    for sampler in SAMPLERS
    for name, model in MODELS.items()
    if sampler != "gibbs" or model[0] == "normal"
]


@pytest.mark.parametrize(("sampler", "model"), PAIRS)
def test_every_sampler_finds_the_exact_posterior(sampler, model):
    target = Target(update(*MODELS[model]))
    run, levels = sample(target, sampler, 500, 200), np.array([0.05, 0.3, 0.5, 0.8, 0.97])
    points, weights = run.points[:, 100:], run.weights[:, 100:, None]
    for index, marginal in enumerate(target.final.posterior.marginals):
        below = points[..., index, None] < marginal.quantile(levels, np.zeros(5, np.intp))
        by_chain = (below * weights).sum(1) / weights.sum(1)
        # The chains are independent, so their scatter gives the error of their average.
        errors = by_chain.std(0) / np.sqrt(len(by_chain))
        assert (np.abs(by_chain.mean(0) - levels) < 4.5 * errors).all() and errors.max() < 0.01


@pytest.mark.parametrize(
    ("sampler", "size"), [("plain", 1), ("metropolis", 1), ("metropolis", 0.03), ("metropolis", 30), ("hamiltonian", 2)]
)
@pytest.mark.parametrize("draws", [21, 300])
def test_diagnostics_agree_with_arviz(sampler, size, draws):
    chains = sample(Target(update(*MODELS["skewed"])), sampler, draws, size=size).points[..., 0]
    assert (r_hat(chains), effective_size(chains)) == approx((float(arviz.rhat(chains)), float(arviz.ess(chains))))


def test_the_normal_approximation_has_the_curvature_at_the_map():
    peak, covariance = Target(update("bernoulli", "beta(1,1)", "HHHT")).normal_approximation
    assert (peak[0], covariance[0, 0]) == approx((0.75, 0.75 * 0.25 / 4), 1e-5)
    assert Target(update(*MODELS["against an edge"])).normal_approximation is None


@pytest.mark.parametrize(("sampler", "model"), PAIRS)
def test_scenes_are_whole_and_seeded(sampler, model):
    first, second = (sampling_scene(Target(update(*MODELS[model])), sampler) for _ in range(2))
    check(first)
    assert first.readout[1].texts == second.readout[1].texts


@pytest.mark.parametrize(("sampler", "size"), [("metropolis", 0.03), ("hamiltonian", 10)])
def test_a_bad_step_size_is_caught(sampler, size):
    assert "do not trust" in sampling_scene(Target(update("bernoulli", "beta(20,10)")), sampler, size).captions[-1]


@pytest.mark.parametrize(
    ("prior", "sampler", "words"),
    [("beta(0,0)", "plain", "improper"), ("point(0.5)", "plain", "smooth"), ("flat", "gibbs", "normal")],
)
def test_what_cannot_be_sampled_is_explained(prior, sampler, words):
    with pytest.raises(InputError, match=words):
        sample(Target(update("bernoulli", prior, "H")), sampler, 5)
