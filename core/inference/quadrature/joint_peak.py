"""The highest point of a function of two parameters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ...arrays import Floats, Ints, Values, allowing_nan
from ..peaks import best_maximums, unique_best
from ..search import climb
from .assessment import Assessment
from .lattice import best_pairs
from .meshes import Blocks, Mesh, Points
from .refinement import LogDensity
from .ridge import along_ridge, on_ridge

_MOST_RIVALS = 12


@dataclass(frozen=True, eq=False)
class Starts:
    """Points to climb from, each with its step and the distance to its neighbours on the mesh."""

    steps: Ints
    places: Floats
    gaps: Floats


def _close_rivals(heights: Floats) -> tuple[Ints, Ints]:
    """The row and column of each row's few highest values."""
    best = np.argsort(-heights, 1)[:, :_MOST_RIVALS]
    tops = np.take_along_axis(heights, best, 1)
    rows, ranks = np.nonzero((tops > tops[:, :1] - 0.7) & np.isfinite(tops))
    return rows, best[rows, ranks]


def _spacing(mesh: Mesh, nodes: Ints) -> Floats:
    """A climb could not get out of a sliver of a panel in steps of its own size."""
    around = (nodes + mesh.order * np.array([[-1], [0], [1]])).clip(0, len(mesh.nodes) - 1)
    before, width, after = np.exp(mesh.log_weights[around])
    return np.asarray(np.maximum(width, np.minimum(before, after) / 10))


@allowing_nan
def starts_from(found: Assessment) -> Starts:
    first, second = (axis.mesh for axis in found.axes)
    profile = found.axes[0].profile
    if isinstance(first, Points):
        steps, across = _close_rivals(profile)
    else:
        steps, across = best_maximums(profile, 3, 2)
    along = found.maximum[steps, across]
    if isinstance(second, Points):
        # The nodes only bracket the first parameter's best value, so close rivals among listed values are tried too.
        which, along = _close_rivals(found.axes[1].profile[steps])
        steps, across = steps[which], across[which]
    gaps = [_spacing(mesh, node) * (not isinstance(mesh, Points)) for mesh, node in ((first, across), (second, along))]
    return Starts(steps, np.c_[first.nodes[across], second.nodes[along]], np.c_[gaps[0], gaps[1]])


def _kind(mesh: Mesh) -> int:
    """How many of the ends 0 and 1 a mesh approaches: they are infinitely far on the scale that is climbed."""
    limits = [end.limit for end in mesh.ends]
    return 0 if limits[:1] != [0] or mesh.ends[0].side else 2 if limits[1:] == [1] else 1


def _unbounded(meshes: Sequence[Mesh], x: Floats) -> Floats:
    return np.stack([(np.positive, np.log, logit)[_kind(mesh)](x[..., i]) for i, mesh in enumerate(meshes)], -1)


def _natural(meshes: Sequence[Mesh], u: Floats) -> list[Values]:
    return [(np.positive, np.exp, expit)[_kind(mesh)](u[..., i]) for i, mesh in enumerate(meshes)]


@allowing_nan
def joint_peak(f: LogDensity, meshes: Sequence[Mesh], starts: Starts, size: int) -> Floats:
    """An array (steps, 2): at a finite end where the function rises to it, NaN where there is no single peak."""
    if not len(starts.steps):
        return np.full((size, 2), np.nan)
    whole = np.array([isinstance(mesh, Blocks) for mesh in meshes])
    outermost = np.array(
        [mesh.nodes[[0, -1]] if isinstance(mesh, Points) else mesh.edges[[0, -1]] for mesh in meshes]
    ).T
    lower, upper = _unbounded(meshes, outermost + whole * np.array([[0.5], [-0.5]]))
    here = _unbounded(meshes, starts.places)
    reach = np.abs(
        _unbounded(meshes, np.maximum(starts.places - starts.gaps / 2, (starts.places + outermost[0]) / 2)) - here
    )
    reach = np.where(reach > 0, reach, starts.gaps / 2)
    # Two climbs from nearby points end apart on a flat ridge, which has no single peak.
    steps, here, reach = (
        np.tile(starts.steps, 2),
        np.clip(np.r_[here, here + reach], lower, upper),
        np.r_[reach, reach],
    )

    def height_at(steps: Ints) -> Callable[[Floats, Ints], Floats]:
        return lambda u, i: f(_natural(meshes, u), steps[i, None])

    places, heights, settled = climb(height_at(steps), here, reach, lower, upper)
    # On two plain scales a ridge is straight, and Newton's steps follow it.
    curved = [index for index, mesh in enumerate(meshes) if whole[index] or _kind(mesh)]
    if curved and (ridge := on_ridge(height_at(steps), places, reach)).any():
        outer = int(whole.argmax()) if whole.any() else curved[-1]
        places[ridge], heights[ridge], settled[ridge] = along_ridge(
            height_at(steps[ridge]), places[ridge], reach[ridge], (lower, upper), outer, bool(whole[outer])
        )
    for index in np.flatnonzero(whole).tolist():
        steps, places, reach = np.tile(steps, 2), np.r_[places, places], np.r_[reach, reach]
        places[:, index] = np.floor(places[:, index] + 1e-9) + (np.arange(len(steps)) >= len(steps) // 2)
        reach[:, index] = 0
        places, heights, again = climb(height_at(steps), np.clip(places, lower, upper), reach, lower, upper)
        settled = again & np.tile(settled, 2)

    for index, mesh in enumerate(meshes):
        for end in mesh.ends:
            further = places.copy()
            further[:, index] = (lower, upper)[end.side][index]
            rises = f(_natural(meshes, further), steps) >= heights - 1e-7
            places[rises, index] = (-np.inf, np.inf)[end.side] if _kind(mesh) or np.isinf(end.limit) else end.limit
            settled |= rises
    natural = np.stack(_natural(meshes, places), 1)
    apart = 0.05 * np.resize(starts.gaps, natural.shape)
    natural[~settled | ~np.isfinite(natural).all(1)] = np.nan
    if all(isinstance(mesh, Blocks | Points) for mesh in meshes):
        return best_pairs(f, meshes, size, steps, natural, heights)
    return unique_best(size, steps, natural, heights, apart, 1e-7)
