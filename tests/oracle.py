"""Densities written out in mpmath, and posteriors by its quadrature: nothing here comes from the product."""

import functools

import mpmath as mp

mp.mp.dps = 25


def normal(x, mean, sd):
    return mp.npdf(x, mean, sd)


def beta(x, a, b):
    return x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b)


def gamma(x, shape, rate):
    return mp.mpf(rate) ** shape * x ** (shape - 1) * mp.exp(-rate * x) / mp.gamma(shape)


def inverse_gamma(x, shape, scale):
    return mp.mpf(scale) ** shape * x ** (-shape - 1) * mp.exp(-scale / x) / mp.gamma(shape)


def pareto(x, shape, minimum):
    return shape * mp.mpf(minimum) ** shape / x ** (shape + 1) if x >= minimum else 0


def binomial(y, p, trials):
    return mp.binomial(trials, y) * p**y * (1 - p) ** (trials - y)


def negative_binomial(y, p, successes):
    return mp.binomial(y + successes - 1, y) * p**successes * (1 - p) ** y


def poisson(y, mean):
    return mean**y * mp.exp(-mean) / mp.factorial(y)


def student_t(x, df, location, scale):
    df = mp.mpf(df)
    return (1 + ((x - location) / scale) ** 2 / df) ** (-(df + 1) / 2) / (mp.sqrt(df) * mp.beta(0.5, df / 2) * scale)


def laplace(x, location, scale):
    return mp.exp(-abs(x - location) / scale) / (2 * scale)


class Posterior:
    def __init__(self, likelihood, prior, data, cuts):
        self.cuts = cuts
        # Every integral visits the same nodes.
        self.joint = functools.cache(lambda theta: prior(theta) * mp.fprod(likelihood(y, theta) for y in data))
        # mpmath's tolerance is absolute, so the integrand is brought to about 1.
        self.height = max(self.joint(mp.mpf(cut)) for cut in cuts[1:-1])
        self.area = self.integral(lambda _: 1)
        self.log_evidence = float(mp.log(self.area * self.height))
        self.mean = float(self.expect(lambda theta: theta))
        self.sd = float(mp.sqrt(self.expect(lambda theta: (theta - self.mean) ** 2)))

    def integral(self, f, upper=mp.inf):
        cuts = [cut for cut in self.cuts if cut < upper] + ([upper] if upper <= self.cuts[-1] else [])
        return mp.quad(lambda theta: f(theta) * self.joint(theta) / self.height, cuts)

    def expect(self, f):
        return self.integral(f) / self.area

    def cdf(self, x):
        return float(self.integral(lambda _: 1, x) / self.area)

    def density(self, x):
        return float(self.joint(mp.mpf(x)) / self.height / self.area)
