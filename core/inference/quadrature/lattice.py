"""The highest pair of two discrete parameters. A ridge passes between the pairs, and misleads a climb."""

import itertools
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints, Values, allowing_nan
from ..peaks import unique_best
from .meshes import Mesh, Points
from .refinement import LogDensity

_REACH = 128
_RIM = 8
_MOST_BOXES = 6
_CLEARLY_LOWER = 0.05


def _side(mesh: Mesh, middle: float) -> tuple[Floats, Ints]:
    """The values around the middle, and the indices of those at an end where more lie beyond."""
    if isinstance(mesh, Points):
        middle, (lowest, highest) = int(np.searchsorted(mesh.nodes, middle)), (0, len(mesh.nodes) - 1)
    else:
        middle, (lowest, highest) = round(middle), (mesh.edges[0] + 0.5, mesh.edges[-1] - 0.5)
    first = max(min(middle - _REACH, highest - 2 * _REACH), lowest)
    values = first + np.arange(min(2 * _REACH, highest - first) + 1)
    rim = np.r_[np.arange(_RIM if first > lowest else 0), -1 - np.arange(_RIM if values[-1] < highest else 0)]
    return mesh.nodes[values.astype(np.intp)] if isinstance(mesh, Points) else values.astype(float), rim


def _is_enclosed(heights: Floats, rims: list[Ints]) -> bool:
    """Whether the rim is lower than the peak by more than passing between pairs could explain."""
    row, column = np.unravel_index(heights.argmax(), heights.shape)
    drops = heights[row, column] - heights[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    margin = min(_CLEARLY_LOWER, drops[np.isfinite(drops)].max(initial=0))
    rim = max(heights[rims[0]].max(initial=-np.inf), heights[:, rims[1]].max(initial=-np.inf))
    return bool(rim < heights[row, column] - margin)


@allowing_nan
def best_pairs(
    f: LogDensity, meshes: Sequence[Mesh], size: int, steps: Ints, places: Floats, heights: Floats
) -> Floats:
    """Tries every pair in a few boxes around where the climbs ended. NaN for a step whose peak no box encloses."""
    guesses, enclosed = np.full((size, 2), np.nan), np.full(size, np.nan)
    order = np.argsort(np.where(np.isnan(places).any(1), -np.inf, heights))
    guesses[steps[order]] = places[order]
    found = [(steps, places, heights)]
    for _ in range(_MOST_BOXES):
        if not len(waiting := np.flatnonzero(np.isnan(enclosed) & np.isfinite(guesses).all(1))):
            break
        middle = guesses[waiting[-1]].copy()
        (first, second), rims = zip(*map(_side, meshes, middle, strict=True), strict=True)
        for batch in map(np.array, itertools.batched(waiting, 64, strict=False)):
            boxes: Values = np.fmax(f([first[None, :, None], second[None, None, :]], batch[:, None, None]), -np.inf)
            for step, box in zip(batch, boxes, strict=True):
                top = np.argpartition(-box.ravel(), min(1, box.size - 1))[:2]
                pairs = np.c_[first[top // len(second)], second[top % len(second)]]
                if _is_enclosed(box, list(rims)):
                    enclosed[step] = box.max()
                    found.append((np.full(len(top), step), pairs, box.ravel()[top]))
                elif step == waiting[-1]:
                    guesses[step] = pairs[0] if np.abs(pairs[0] - middle).max() > _REACH / 4 else np.nan
    steps, places, heights = (np.concatenate(parts) for parts in zip(*found, strict=True))
    # Two parameters that can change places have a second peak, however far away.
    mirrored = np.fmax(f(list(np.nan_to_num(places[:, ::-1]).T), steps), -np.inf)
    steps, places, heights = np.r_[steps, steps], np.r_[places, places[:, ::-1]], np.r_[heights, mirrored]
    best = unique_best(size, steps, places, heights, np.zeros(places.shape), 1e-9)
    highest = np.full(size, -np.inf)
    np.fmax.at(highest, steps, heights)
    return np.where((highest < enclosed + 1e-7)[:, None], best, np.nan)
