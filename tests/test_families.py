"""One conformance suite over every family, against scipy.stats."""

import itertools
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from benchmarks.harness import ROOT
from core import update
from core.families import FAMILIES, real
from core.inference.exact.closed_form import ClosedForm
from core.notation import Call, write

REFERENCE = {
    "bernoulli": stats.bernoulli,
    "binomial": lambda p, trials: stats.binom(int(trials), p),
    "geometric": stats.geom,
    "negative_binomial": lambda p, successes: stats.nbinom(successes, p),
    "poisson": lambda rate, exposure: stats.poisson(rate * exposure),
    "discrete_uniform": lambda lower, upper: stats.randint(lower, upper + 1),
    "hypergeometric": lambda *sizes: stats.hypergeom(*map(int, sizes)),
    "normal": stats.norm,
    "student_t": stats.t,
    "cauchy": stats.cauchy,
    "laplace": stats.laplace,
    "exponential": lambda rate: stats.expon(scale=1 / rate),
    "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "inverse_gamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
    "lognormal": lambda meanlog, sdlog: stats.lognorm(sdlog, scale=np.exp(meanlog)),
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "pareto": lambda shape, minimum: stats.pareto(shape, scale=minimum),
    "half_normal": lambda scale: stats.halfnorm(scale=scale),
    "half_cauchy": lambda scale: stats.halfcauchy(scale=scale),
    "beta": stats.beta,
    "uniform": lambda lower, upper: stats.uniform(lower, upper - lower),
    "triangular": lambda a, c, b: stats.triang((c - a) / (b - a), a, b - a),
    "von_mises": lambda mean, concentration: stats.vonmises(concentration, mean),
    "gumbel": stats.gumbel_r,
}


def documented_family():
    """The example of adding a family, run where the page says to put it."""
    declaration = re.search(r"```python\n(GUMBEL = .*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.S)
    namespace = dict(vars(real))
    exec(declaration[1], namespace)
    return namespace["GUMBEL"]


CHECKED = {"gumbel": documented_family()} | FAMILIES


@pytest.fixture
def family(name, monkeypatch):
    monkeypatch.setitem(FAMILIES, name, CHECKED[name])
    return CHECKED[name]


def values_for(family):
    """Off the defaults, so that no two parameters are equal or 1."""
    return [p.default + (2 if p.range.whole else 0.11 + 0.07 * i) for i, p in enumerate(family.parameters)]


def log_density(reference, x):
    return reference.logpmf(x) if hasattr(reference.dist, "pmf") else reference.logpdf(x)


@pytest.mark.parametrize("name", CHECKED)
def test_distribution(name, family):
    values = values_for(family)
    reference, ours = REFERENCE[name](*values), ClosedForm(family, np.array(values)[:, None])
    q = np.array([0.01, 0.3, 0.5, 0.83, 0.999])
    x = reference.ppf(q)
    assert ours.logpdf(x, 0) == approx(log_density(reference, x))
    sample = family.sample(np.random.RandomState(1), 20_000, values).astype(float)
    assert (sample[:, None] <= x).mean(0) == approx(ours.cdf(x, 0), abs=0.015)
    if family.period:
        return
    assert ours.cdf(x, 0) == approx(reference.cdf(x))
    assert ours.sf(x, 0) == approx(reference.sf(x))
    assert ours.quantile(q, 0) == approx(x)
    moments = np.array([reference.mean(), reference.std()])
    assert np.r_[ours.mean, ours.sd] == approx(np.where(np.isfinite(moments), moments, np.nan), nan_ok=True)
    if np.isfinite(peak := ours.mode[0]):
        assert (
            log_density(reference, peak) >= log_density(reference, np.r_[x, peak + (1 if ours.whole else 1e-4)]).max()
        )


@pytest.mark.parametrize("left_out", [("draw",), ("draw", "ppf")], ids=str)
@pytest.mark.parametrize("name", CHECKED)
def test_drawing_needs_only_the_cdf(name, family, left_out):
    values, levels = values_for(family), np.random.RandomState(2).random_sample(40)
    sample = replace(family, **dict.fromkeys(left_out)).sample(np.random.RandomState(2), 40, values)
    if family.period:
        assert family.cdf(sample, *values) == approx(levels)
    else:
        assert sample == approx(REFERENCE[name](*values).ppf(levels))


def choices_of_open(family):
    learnable = [p.name for p in family.parameters if not p.optional]
    return [names for size in (1, 2) for names in itertools.combinations(learnable, size)]


OPEN = [(name, names) for name, family in CHECKED.items() for names in choices_of_open(family)]


@pytest.mark.parametrize(("name", "names"), OPEN, ids=str)
def test_as_a_likelihood(name, names, family):
    values = dict(zip(family.names, values_for(family), strict=True))
    data = family.sample(np.random.RandomState(3), 60, list(values.values())).astype(float)
    likelihood = write(Call(name, (), {key: float(value) for key, value in values.items() if key not in names}))
    trajectory = update(likelihood, "; ".join(f"{key} ~ flat" for key in names), data, steps=[7, 60])

    def expected(point, rows=60):
        with np.errstate(all="ignore"):
            total = log_density(
                REFERENCE[name](*(values | dict(zip(names, point, strict=True))).values()), data[:rows]
            ).sum()
        return total if np.isfinite(total) else -1e300

    true = [values[key] for key in names]
    assert trajectory.fit(np.array(true), np.arange(2)) == approx([expected(true, 7), expected(true)])
    best = np.array([trajectory.mle[key][-1] for key in names])
    whole = np.array([family.spellings[key].parameter.range.whole for key in names])
    if np.isnan(best).any():
        # A median between two values, and sizes that only their ratio pins down, have no single best value.
        assert name in ("laplace", "hypergeometric", "student_t")
        return
    height = trajectory.fit(best, np.array(1))
    rival = optimize.minimize(
        lambda point: -expected(np.where(whole, np.round(point), point)), true, method="Nelder-Mead"
    )
    assert height >= -rival.fun - 1e-8


def test_the_table_in_the_docs_is_current():
    written = subprocess.run(
        [sys.executable, "-m", "core.families.reference"], capture_output=True, check=True, cwd=ROOT
    )
    assert written.stdout.decode() == (ROOT / "docs/families.md").read_text("utf-8")
