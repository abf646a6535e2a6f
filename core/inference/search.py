"""Roots and peaks, for many problems at once."""

import itertools
from collections.abc import Callable

import numpy as np
lazy from scipy.optimize.elementwise import find_root

from ..arrays import Bools, Floats, Ints, Values, allowing_nan
from ..pacing import checkpoint

_EPSILON = float(np.finfo(float).eps)


@allowing_nan
def stretch(share: Values, start: Values, stop: Values, growth: Values) -> Values:
    """The point a share of the way along, on a scale that widens by the factor e^growth."""
    rate = np.maximum(np.abs(growth), 1e-100)
    # Counting from the fine end keeps the digits there.
    part = np.expm1(rate * np.where(growth < 0, 1 - share, share)) / np.expm1(rate)
    return np.where(growth < 0, stop - (stop - start) * part, start + (stop - start) * part)


@allowing_nan
def solve(f: Callable[[Floats, Ints], Floats], lower: Floats, upper: Floats, tolerance: float = 1e-13) -> Floats:
    """Where f(x, problem) changes sign within each bracket; without a change, the end nearer to a root."""
    growth = np.log(np.maximum(np.abs(upper), 1e-300) / np.maximum(np.abs(lower), 1e-300))
    growth = np.where((lower * upper >= 0) & (np.abs(growth) > 2), np.clip(growth, -690, 690), 0)
    found = find_root(
        lambda share, i: np.clip(f(stretch(share, lower[i], upper[i], growth[i]), i), -1e3, 1e3),
        (np.zeros(len(lower)), np.ones(len(lower))),
        args=(np.arange(len(lower)),),
        tolerances={"xatol": tolerance, "xrtol": 0},
    )
    nearer = np.abs(found.f_bracket[1]) < np.abs(found.f_bracket[0])
    roots = stretch(np.where(found.status == -1, nearer, found.x), lower, upper, growth)
    return np.where(lower == upper, lower, roots)


@allowing_nan
def first_whole(reached: Callable[[Floats], Bools], lower: Floats, upper: Floats) -> Floats:
    """The smallest whole number from lower to upper at which a rising condition holds."""
    below, above = lower - 1, upper
    while np.any(unsettled := above - below > np.maximum(1, np.abs(above) * 1e-15)):
        middle = np.where(unsettled, np.floor((below + above) / 2), above)
        holds = reached(middle)
        below, above = np.where(holds | ~unsettled, below, middle), np.where(holds, middle, above)
    return above


def _newton_step(values: Floats, free: Bools) -> Floats:
    """The top of the quadratic through a stencil of 3 or 3×3 values, in units of its arms."""
    ahead, behind, centre = _arms(values)
    slope, bend = (ahead - behind) / 2, ahead + behind - 2 * centre
    free = free & np.isfinite(bend) & (bend < 0)
    step = np.where(free, -slope / bend, 0)
    if step.shape[1] == 2:
        cross = (values[:, 8] + values[:, 0] - values[:, 6] - values[:, 2])[:, None] / 4
        determinant = bend.prod(1, keepdims=True) - cross**2
        both = (cross * slope[:, ::-1] - bend[:, ::-1] * slope) / determinant
        step = np.where(free.all(1, keepdims=True) & (determinant > 0), both, step)
    return np.asarray(step / np.maximum(np.abs(step).max(1, keepdims=True) / 50, 1))


def _arms(values: Floats) -> tuple[Floats, Floats, Floats]:
    middle = values.shape[1] // 2
    strides = np.array([1] if middle == 1 else [3, 1])
    return values[:, middle + strides], values[:, middle - strides], values[:, [middle]]


@allowing_nan
def climb(
    f: Callable[[Floats, Ints], Floats],
    start: Floats,
    reach: Floats,
    lower: Values,
    upper: Values,
    whole: Values = False,
) -> tuple[Floats, Floats, Bools]:
    """The peak near each start, its height, and whether the search settled.

    `f(points, problems)` takes an array (problems, points, coordinates), in one or two coordinates.
    Newton's steps give speed and digits; a shrinking stencil copes with kinks, jumps and edges.
    """
    stencil = np.array(list(itertools.product((-1, 0, 1), repeat=start.shape[1])))
    x, arms = start.copy(), np.where(whole, np.ceil(reach), reach)

    def height(points: Floats, problems: Ints) -> Floats:
        checkpoint()
        return np.nan_to_num(f(points, problems), nan=-np.inf, posinf=np.inf, neginf=-np.inf)

    top = height(x[:, None], np.arange(len(x)))[:, 0]
    searching = np.isfinite(top)
    for _ in range(200):
        rows = np.flatnonzero(searching)
        if not len(rows):
            break
        here, arm, each = x[rows], arms[rows], np.arange(len(rows))
        points = np.clip(here[:, None] + stencil * arm[:, None], lower, upper)
        values = height(points, rows)
        step = _newton_step(values, (here - arm >= lower) & (here + arm <= upper))
        leaps = here[:, None] + (step * arm)[:, None] * np.array([[1], [0.25]])
        leaps = np.clip(np.where(whole, np.round(leaps), leaps), lower, upper)
        landed = height(leaps, rows)
        noise = 8 * _EPSILON * (1 + np.abs(top[rows]))
        leap, best = np.argmax(landed + noise[:, None] * [1, 0], 1), values.argmax(1)
        leapt = (landed[each, leap] >= values[each, best] - noise) & (leaps[each, leap] != here).any(1)
        walked = ~leapt & (values[each, best] > top[rows] + noise)
        x[rows] = np.select([leapt[:, None], walked[:, None]], [leaps[each, leap], points[each, best]], here)
        top[rows] = np.select([leapt, walked], [landed[each, leap], values[each, best]], top[rows])

        ahead, behind, centre = _arms(values)
        level = np.maximum(np.abs(ahead - centre), np.abs(behind - centre)) < 1e-8 + 1e3 * noise[:, None]
        finest = level | (arm <= np.where(whole, 1, 2 * _EPSILON * np.abs(here)))
        # After a Newton step the quadratic can be trusted; without one the peak may be anywhere in the stencil.
        shrink = np.where(np.any(whole), 1 / 2, np.where(leapt, 1 / 40, 1 / 6))
        travelled = np.abs(x[rows] - here) / np.where(arm > 0, arm, 1)
        factor = np.where(walked[:, None], 1 + travelled, travelled.clip(shrink[:, None], 2))
        arm = arm * np.where(finest, np.maximum(factor, 1), factor)
        arms[rows] = np.where(whole, np.ceil(arm), arm)
        searching[rows] = ~(finest & (travelled < 1)).all(1) & np.isfinite(top[rows])
    return x, top, ~searching
