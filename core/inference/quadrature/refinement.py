"""Split panels until every step's density is resolved. All steps share one mesh, and so one pass over the data."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints, Values, allowing_nan
from ...pacing import afford
from .assessment import STANDARDS, Assessment, assess
from .meshes import Mesh

type LogDensity = Callable[[Sequence[Values], Values], Floats]

_MOST_ROUNDS = 80
# The steps that a mesh was not fitted to may do this much worse, which is still well inside the promise.
_SLACK = {1: 30, 2: 4}
_MOST_CELLS = 6_000_000
_LARGE = 400_000
_MOST_PANELS = {1: 12_000, 2: 700}


@allowing_nan
def _look(
    f: LogDensity,
    meshes: Sequence[Mesh],
    active: Sequence[Bools],
    steps: Ints,
    peak_only: bool,
    slack: float = 1,
) -> Assessment:
    nodes = [np.flatnonzero(np.repeat(on, mesh.order)) for mesh, on in zip(meshes, active, strict=True)]
    grids = [mesh.nodes[indices] for mesh, indices in zip(meshes, nodes, strict=True)]
    values = [grids[0][None, :, None], *(grid[None, None, :] for grid in grids[1:])]
    afford(5 * len(steps) * math.prod(map(len, grids)))
    density = f(values, steps[:, None, None])
    shape = (len(steps), *map(len, grids), 1)[:3]
    return assess(meshes, nodes, np.broadcast_to(np.fmax(density, -np.inf), shape), peak_only, slack)


def _widened(live: Bools) -> Bools:
    return np.asarray(np.convolve(live, np.ones(3))[1:-1] > 0) if live.any() else ~live


def _cells(meshes: Sequence[Mesh], active: Sequence[Bools]) -> int:
    return int(np.prod([on.sum() * mesh.order for mesh, on in zip(meshes, active, strict=True)]))


def _unsettled(found: Assessment, active: Sequence[Bools]) -> Bools:
    """Steps that want a finer mesh, or have mass at the border of the panels that were looked at."""
    wanting = np.zeros(len(found.error), bool)
    for parts, live, on in zip(found.parts, found.live, active, strict=True):
        border = on & _widened(~on) if not on.all() else ~on
        wanting |= (parts > 1).any(1) | (live & border).any(1) | (~np.isfinite(found.log_integral) & ~on.all())
    return wanting


def _refine(
    f: LogDensity, meshes: list[Mesh], steps: Ints, peak_only: bool, active: list[Bools], diagonal: bool
) -> tuple[list[Mesh], list[Bools], Assessment, bool]:
    """The mesh that serves these steps, the panels that matter, and whether it stayed within its budget."""
    for _ in range(_MOST_ROUNDS):
        found = _look(f, meshes, active, steps, peak_only)
        finer, parents = zip(*(m.split(p.max(0)) for m, p in zip(meshes, found.parts, strict=True)), strict=True)
        grown = any(new.panels > old.panels for new, old in zip(finer, meshes, strict=True))
        wanted = [np.ones(new.panels, bool) for new in finer]
        if len(meshes) == 2 and found.proper.all():
            wanted = [_widened(live[:, parent].sum(0) > 0) for live, parent in zip(found.live, parents, strict=True)]
        if not grown and not any((new & ~old).any() for new, old in zip(wanted, active, strict=True)):
            return meshes, wanted, found, True
        # Along a diagonal edge the mesh could creep on for ever, long after it is good enough.
        if diagonal and _cells(meshes, active) > _LARGE and found.error.max() < STANDARDS[2].promised / 2:
            return meshes, active, found, True
        if not grown:
            wanted = [new | old for new, old in zip(wanted, active, strict=True)]
        if _cells(finer, wanted) * len(steps) > _MOST_CELLS or max(m.panels for m in finer) > _MOST_PANELS[len(meshes)]:
            break
        meshes, active = list(finer), wanted
    return meshes, active, _look(f, meshes, active, steps, peak_only), False


def integrate(
    f: LogDensity, meshes: list[Mesh], steps: Ints, peak_only: bool = False, diagonal: bool = False
) -> list[Assessment]:
    """Assessments of runs of the steps, in order. The mesh is fitted to a few of them and checked on all.

    `diagonal` says that one of two parameters bounds the other.
    """
    spread = np.geomspace(1, len(steps), 9 if len(meshes) == 1 else 3).round().astype(int) - 1
    probes = np.unique(steps[spread if len(meshes) == 1 else [0, len(steps) // 2, -1]])
    active = [np.ones(mesh.panels, bool) for mesh in meshes]
    for _ in range(4):
        meshes, active, found, in_budget = _refine(f, meshes, probes, peak_only, active, diagonal)
        runs = [found]
        if len(probes) < len(steps):
            chunks = np.array_split(steps, min(len(steps), len(steps) * _cells(meshes, active) // 3_000_000 + 1))
            runs = [_look(f, meshes, active, chunk, peak_only, _SLACK[len(meshes)]) for chunk in chunks]
        unsettled = np.concatenate([_unsettled(run, active) for run in runs])
        fresh = np.setdiff1d(steps[unsettled], probes)
        if not len(fresh) or not in_budget:
            break
        probes = np.union1d(probes[[0, -1]], fresh[:: len(fresh) // (40 if len(meshes) == 1 else 8) + 1])
        active = (
            [np.ones(mesh.panels, bool) for mesh in meshes] if len(meshes) == 1 else [_widened(on) for on in active]
        )
    return runs
