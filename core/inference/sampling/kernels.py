"""One move of each sampler: `kernel(points, random) → Move`, for points (chains, parameters)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, allowing_nan

type LogDensity = Callable[[Floats], Floats]
type Random = np.random.RandomState

_NUDGE = 1e-5


@dataclass(frozen=True, eq=False)
class Move:
    points: Floats
    """Where each chain is afterwards."""
    route: Floats
    """The way to each proposal, which comes last, as an array (chains, stops, parameters)."""
    accepted: Bools


type Kernel = Callable[[Floats, Random], Move]


def _decided(here: Floats, route: list[Floats], log_ratio: Floats, random: Random) -> Move:
    accepted = np.log(random.random_sample(len(here))) < log_ratio
    return Move(np.where(accepted[:, None], route[-1], here), np.stack(route, 1), accepted)


@allowing_nan
def metropolis(log_density: LogDensity, steps: Floats, here: Floats, random: Random) -> Move:
    proposal = here + steps * random.standard_normal(here.shape)
    before, after = log_density(np.stack([here, proposal]))
    return _decided(here, [here, proposal], after - before, random)


@allowing_nan
def hamiltonian(log_density: LogDensity, steps: Floats, leaps: int, here: Floats, random: Random) -> Move:
    """Leapfrog moves. The slope is a finite difference; its error costs acceptance, and never correctness."""
    offsets = np.vstack([np.zeros(len(steps)), np.diag(_NUDGE * steps)])[:, None]
    # Varying the length keeps the path from returning to where it began.
    length = random.uniform(0.7, 1.3, (len(here), 1))

    def look(points: Floats) -> tuple[Floats, Floats]:
        heights = log_density(points + offsets)
        return heights[0], length * np.nan_to_num((heights[1:] - heights[0]).T / _NUDGE, posinf=0, neginf=0)

    momentum, route = random.standard_normal(here.shape), [here]
    height, push = look(here)
    before = height - (momentum**2).sum(1) / 2
    for _ in range(leaps):
        momentum = momentum + push / 2
        route.append(route[-1] + length * steps * momentum)
        height, push = look(route[-1])
        momentum = momentum + push / 2
    return _decided(here, route, height - (momentum**2).sum(1) / 2 - before, random)


def gibbs(conditionals: list[Callable[[Floats, Random], Floats]], here: Floats, random: Random) -> Move:
    """Each parameter in turn is drawn given the others."""
    route = [here]
    for index, draw in enumerate(conditionals):
        route.append(route[-1].copy())
        route[-1][:, index] = draw(route[-2], random)
    return Move(route[-1], np.stack(route, 1), np.ones(len(here), bool))
