"""The same jobs done with other libraries, from the `benchmark` extra.

They are imported by name, so that the other groups and the type checker do without them.
"""

from importlib import import_module
from typing import Any

import numpy as np

from core.arrays import Floats


def conjugate_loop(flips: Floats) -> list[tuple[float, ...]]:
    """The MLE, MAP, mean and 95% interval after each flip, from beta(2,2), with conjugate-models."""
    update = import_module("conjugate.models").bernoulli_beta
    distributions: Any = import_module("conjugate.distributions")
    belief, heads, steps = distributions.Beta(2, 2), 0.0, []
    for seen, flip in enumerate(flips.tolist(), 1):
        belief, heads = update(x=flip, prior=belief), heads + flip
        a, b = belief.alpha, belief.beta
        steps.append((heads / seen, (a - 1) / (a + b - 2), a / (a + b), *belief.dist.ppf([0.025, 0.975])))
    return steps


def emcee_fit(flips: Floats) -> Floats:
    """Draws from the last posterior alone, under normal(0.5,0.2): 32 walkers and 1,000 moves."""
    heads, tails = flips.sum(), len(flips) - flips.sum()

    def log_posterior(walkers: Floats) -> Floats:
        p = walkers[:, 0]
        with np.errstate(all="ignore"):
            inside = heads * np.log(p) + tails * np.log1p(-p) - ((p - 0.5) / 0.2) ** 2 / 2
        return np.where((p > 0) & (p < 1), inside, -np.inf)

    # Vectorised and on sufficient statistics, which is emcee at its quickest.
    sampler = import_module("emcee").EnsembleSampler(32, 1, log_posterior, vectorize=True)
    sampler.run_mcmc(np.random.default_rng().uniform(0.4, 0.6, (32, 1)), 1_000)
    return np.asarray(sampler.get_chain(flat=True))
