"""Weighted values of the parameters, which stand for a numerical posterior in an average."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Values, allowing_nan
from ...pacing import afford
from ..future import Future
from .assessment import Assessment
from .meshes import Blocks, Mesh, Points
from .refinement import LogDensity

_MOST_EXTRA = 20_000


@dataclass(frozen=True, eq=False)
class Nodes:
    values: list[Floats]
    weights: Floats
    """An array (steps, nodes)."""

    def heavier_than(self, weight: float) -> Nodes:
        kept = self.weights.max(0) > weight
        return Nodes([value[kept] for value in self.values], self.weights[:, kept])


def _weights(f: LogDensity, values: Sequence[Floats], log_weights: Values, steps: Ints) -> Floats:
    """An array (steps, nodes), from arrays that broadcast against each other."""
    afford(4 * len(steps) * np.broadcast(*values).size)
    logs = f([value[None] for value in values], steps.reshape(-1, *(1,) * values[0].ndim))
    logs = np.fmax(logs + log_weights, -np.inf).reshape(len(steps), -1)
    shares = np.nan_to_num(np.exp(logs - logs.max(1, keepdims=True)))
    return np.asarray(shares / np.maximum(shares.sum(1, keepdims=True), 1))


def _parts(future: Future, along: int, mesh: Mesh, grids: Sequence[Floats], masses: Floats) -> Floats:
    """For each panel and each node of any other parameter: how finely to cut so that neighbours' predictions overlap.

    `masses` are in units of one too light to show on its own.
    """
    ends = grids[along].reshape(-1, mesh.order)[:, [0, -1]].T[..., None]
    centres, widths = future.whereabouts([ends if index == along else grid for index, grid in enumerate(grids)])
    needed = np.abs(centres[1] - centres[0]) / (0.4 * widths.min(0))
    parts = np.maximum(np.ceil(np.minimum(np.nan_to_num(needed), masses) / mesh.order), 1)
    return np.asarray(1 + np.floor((parts - 1) * min(1, _MOST_EXTRA / mesh.order / max((parts - 1).sum(), 1))))


@allowing_nan
def nodes_of(
    found: Assessment, f: LogDensity, steps: Ints, heaviest_panel: float, future: Future | None = None
) -> Nodes:
    """The mesh's nodes, with panels split until none holds more than a given share of any step's mass.

    They are split further wherever the `future` data are so sharp that single nodes would show as spikes.
    """
    meshes, alive = [], []
    for axis in found.axes:
        masses = np.exp(axis.logs + axis.mesh.log_weights - found.log_integral[:, None])[found.proper]
        shares = np.nan_to_num(masses).reshape(-1, axis.mesh.panels, axis.mesh.order).sum(-1).max(0, initial=0)
        mesh, parent = axis.mesh.split(np.maximum(np.ceil(shares / heaviest_panel), 1).astype(np.intp))
        meshes.append(mesh)
        alive.append((shares[parent] > (1e-40 if len(found.axes) == 1 else 1e-12)) | ~shares.any())
    grids, log_weights = (
        [getattr(mesh, name)[np.repeat(live, mesh.order)] for mesh, live in zip(meshes, alive, strict=True)]
        for name in ("nodes", "log_weights")
    )
    crossed = np.meshgrid(*grids, indexing="ij", sparse=True)
    weights = _weights(f, crossed, sum(np.meshgrid(*log_weights, indexing="ij", sparse=True)), steps)
    plain = Nodes([value.ravel() for value in np.broadcast_arrays(*crossed)], weights)
    splittable = [index for index, mesh in enumerate(meshes) if not isinstance(mesh, Points)]
    if future is None or not splittable:
        return plain

    along = min(splittable, key=lambda index: future.likelihood.parameters[index].unit is not None)
    mesh, live = meshes[along], alive[along]
    heaviest = np.moveaxis(weights.max(0).reshape([len(grid) for grid in grids]), along, 0)
    masses = heaviest.reshape(live.sum(), mesh.order, -1).sum(1)
    parts = np.ones((mesh.panels, masses.shape[1]), np.intp)
    parts[live] = _parts(future, along, mesh, grids, masses / (1e-4 * heaviest_panel))
    if isinstance(mesh, Blocks):
        parts = np.minimum(parts, np.diff(mesh.edges)[:, None]).astype(np.intp)
    if parts.max() == 1:
        return plain
    rows = []
    for row, pieces in enumerate(parts.T):
        finer, parent = mesh.split(pieces)
        kept = np.repeat(live[parent], mesh.order)
        values = [finer.nodes[kept] if i == along else np.full(kept.sum(), grid[row]) for i, grid in enumerate(grids)]
        rows.append([*values, finer.log_weights[kept] + (log_weights[1 - along][row] if len(grids) == 2 else 0)])
    *values, logs = np.hstack(rows)
    return Nodes(values, _weights(f, values, logs, steps))
