"""Rank-normalised R-hat and bulk effective sample size, after Vehtari and others (2021), for draws (chains, n)."""

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats, allowing_nan

FEWEST_DRAWS = 20


def _halves(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    return np.vstack([draws[:, :half], draws[:, -half:]])


def _normal_scores(draws: Floats) -> Floats:
    _, index, counts = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    return np.asarray(ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))[index].reshape(draws.shape))


def _variances(draws: Floats) -> tuple[float, float]:
    """Within the chains, and of everything together."""
    within = draws.var(1, ddof=1).mean()
    return within, within * (1 - 1 / draws.shape[1]) + draws.mean(1).var(ddof=1)


@allowing_nan
def r_hat(draws: Floats) -> float:
    halves = _halves(draws)
    pairs = (_variances(_normal_scores(values)) for values in (halves, np.abs(halves - np.median(halves))))
    return float(np.sqrt(np.max([together / within for within, together in pairs])))


@allowing_nan
def effective_size(draws: Floats) -> float:
    """Autocorrelations are summed in pairs while those stay positive, and made to fall (Geyer's rule)."""
    scores = _normal_scores(_halves(draws))
    n, (within, together) = scores.shape[1], _variances(scores)
    spectrum = np.fft.rfft(scores - scores.mean(1, keepdims=True), 2 * n)
    correlations = 1 - (within - np.fft.irfft((np.abs(spectrum) ** 2).mean(0))[:n] / n) / together
    correlations[0] = 1
    pairs = correlations[: (n - 1) // 2 * 2].reshape(-1, 2).sum(1)
    kept = int(np.argmax(np.r_[pairs[:-1] <= 0, True]))
    time = 2 * np.minimum.accumulate(pairs[:kept]).sum() - 1 + max(correlations[2 * kept], 0)
    return float(scores.size / np.maximum(time, 1 / np.log10(scores.size)))
