"""One look at the density on a mesh: its integral, its error, and the panels that need splitting."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints, Values, allowing_nan
from .meshes import EPSILON, Mesh, Points
from .tails import Tail, read_tails


@dataclass(frozen=True)
class Standards:
    promised: float
    """The relative error above which no digits are shown."""
    per_panel: float
    margin: float
    """How far a tail's power must be from the border for its integral to count as finite."""
    moment_margin: float


STANDARDS = {1: Standards(1e-6, 2e-9, 1e-6, 1e-6), 2: Standards(1e-4, 3e-6, 0.02, 0.3)}
_STEEP = 6.0
_NEGLIGIBLE = 25.0


@dataclass(frozen=True, eq=False)
class Axis:
    """One parameter's view of the density. Arrays run over steps, then nodes or panels."""

    mesh: Mesh
    logs: Floats
    """The log marginal density, not normalised."""
    profile: Floats
    """The highest log density over the other parameter."""
    tails: list[Tail]
    moments: Ints
    """How many of the mean and variance are finite."""


@dataclass(frozen=True, eq=False)
class Assessment:
    axes: list[Axis]
    log_integral: Floats
    proper: Bools
    error: Floats
    parts: list[Ints]
    """For each parameter, step and panel: 1, or the number of parts that it should be split into."""
    live: list[Bools]
    maximum: Ints
    """For each step and node of the first parameter, the second's node where the density is highest."""


def _scattered(values: Values, nodes: Ints, size: int, empty: float) -> Floats:
    if len(nodes) == size:
        return np.asarray(values)
    full = np.full((len(values), size), empty, float)
    full[:, nodes] = values
    return full


def _over_second(masses: Floats) -> Floats:
    return (
        np.asarray(masses @ np.ones(masses.shape[2], masses.dtype), float)
        if masses.shape[2] > 1
        else masses[..., 0].astype(float)
    )


def _hidden_mass(axis: Axis, importance: Floats, tolerance: float) -> Bools:
    """Nodes beside which a peak or a steep slope could hide more than the nodes show."""
    mesh, profile = axis.mesh, axis.profile
    rise = np.zeros((len(profile), profile.shape[1] + 1))
    np.subtract(profile[:, 1:], profile[:, :-1], out=rise[:, 1:-1])
    rise[~np.isfinite(rise)] = 0
    density = importance * np.exp(-np.maximum(mesh.log_weights, -700))
    steep = np.abs(rise) > _STEEP
    steep[:, 1:-1] &= np.maximum(density[:, 1:], density[:, :-1]) > tolerance / np.diff(mesh.nodes)

    step, node = np.nonzero((rise[:, :-1] >= 0) & (rise[:, 1:] <= 0) & (rise[:, :-1] - rise[:, 1:] > 1))
    could_reach = profile[step, node] + np.maximum(rise[step, node], -rise[step, node + 1]) + _NEGLIGIBLE
    contends = (could_reach > profile.max(1)[step]) | (
        could_reach + mesh.log_weights[node] > (profile + mesh.log_weights).max(1)[step]
    )
    steep[step[contends], node[contends]] = steep[step[contends], node[contends] + 1] = True
    return np.asarray((steep[:, 1:] | steep[:, :-1]) & (profile > -np.inf))


def _by_panel(operation: np.ufunc, values: Values, mesh: Mesh) -> Values:
    """Reduces over each panel's nodes. NumPy is slow along a short last axis, so it goes node by node."""
    return functools.reduce(operation, (values[:, node :: mesh.order] for node in range(mesh.order)))


def _smoothness(axis: Axis) -> tuple[Floats, Floats]:
    """The error of interpolating the log density in each panel, and how much of that is rounding."""
    mesh = axis.mesh
    logs = axis.logs.reshape(len(axis.logs), mesh.panels, mesh.order)
    top, bottom = _by_panel(np.maximum, axis.logs, mesh), _by_panel(np.minimum, axis.logs, mesh)
    error = np.where(top == -np.inf, 0, np.fmin(mesh.interpolation_error(logs), 1))
    grain = np.minimum(np.abs(mesh.edges[1:]), np.abs(mesh.edges[:-1])) / np.diff(mesh.edges)
    rounding = np.nan_to_num(EPSILON * (np.abs(top) + np.minimum(top - bottom, 50) * np.nan_to_num(grain)), posinf=0)
    return error, rounding


def _emphasis(axis: Axis, nodes: Ints, masses: Floats) -> Floats:
    """Weights that make far nodes count as much as they do in the highest finite moment."""
    x = axis.mesh.nodes[nodes]
    heaviest = masses.argmax(1)
    width = np.exp(axis.mesh.log_weights[nodes][heaviest]) * axis.mesh.order
    weights = (x - x[heaviest, None]) ** 2 + width[:, None] ** 2
    if (axis.moments < 2).any():
        weights[axis.moments == 1] **= 0.5
        weights[axis.moments == 0] = 0
    return np.asarray(weights / np.maximum((masses * weights).sum(1, keepdims=True), 1e-300))


@allowing_nan
def assess(
    meshes: Sequence[Mesh], nodes: Sequence[Ints], density: Floats, peak_only: bool, slack: float = 1
) -> Assessment:
    """`density` holds logs (steps, first's nodes, second's nodes or 1), at the given nodes of each mesh."""
    standards, size, joint = STANDARDS[len(meshes)], len(density), len(meshes) == 2
    tolerance = standards.per_panel * slack
    log_weights = [mesh.log_weights[indices] for mesh, indices in zip(meshes, nodes, strict=True)]
    masses = density + (log_weights[0][:, None] + (log_weights[1] if joint else 0))
    scale = np.nan_to_num(masses.max((1, 2)), neginf=0)
    # Single precision is ample for two parameters' tolerance, and several times faster.
    masses = np.subtract(masses, scale[:, None, None], out=np.empty(masses.shape, np.float32) if joint else masses)
    np.exp(np.maximum(masses, -85, out=masses) if joint else masses, out=masses)
    if joint:
        masses -= np.exp(np.float32(-85))
    sums = [_over_second(masses), _over_second(masses.swapaxes(1, 2))] if joint else [masses[..., 0]]

    best = density.argmax(2)[..., None] if joint else np.empty(0, np.intp)
    profiles = [np.take_along_axis(density, best, 2)[..., 0], density.max(1)] if joint else [density[..., 0]]
    axes, proper, beyond = [], np.ones(size, bool), np.zeros(size)
    for index, (mesh, indices) in enumerate(zip(meshes, nodes, strict=True)):
        profile = logs = _scattered(profiles[index], indices, len(mesh.nodes), -np.inf)
        if joint:
            logs = _scattered(
                np.log(sums[index]) - log_weights[index] + scale[:, None], indices, len(mesh.nodes), -np.inf
            )
            logs = np.where(np.isnan(logs), -np.inf, logs)
        tails, moments = read_tails(mesh, logs), np.full(size, 2)
        for tail in tails:
            proper &= tail.decay > standards.margin
            beyond += np.exp(tail.log_mass - scale)
            if tail.infinite:
                moments = np.minimum(
                    moments, np.clip(np.ceil(tail.decay - standards.moment_margin) - 1, 0, 2).astype(int)
                )
        axes.append(Axis(mesh, logs, profile, tails, moments))
    total = sums[0].sum(1) + beyond
    counted = proper & (total > 0) & (not peak_only)

    emphases = [_emphasis(*each) for each in zip(axes, nodes, sums, strict=True)]
    emphases[0] += 1 / total[:, None]
    emphases = [np.fmin(emphasis, 1e30 if joint else np.inf).astype(masses.dtype, copy=False) for emphasis in emphases]
    masses *= emphases[0][:, :, None] + emphases[1][:, None] if joint else emphases[0][:, :, None]
    masses[~counted] = 0
    error, parts, live = beyond / total * joint, [], []
    for index, (axis, indices) in enumerate(zip(axes, nodes, strict=True)):
        mesh, along = axis.mesh, masses if index == 0 else masses.swapaxes(1, 2)
        importance = _scattered(_over_second(along), indices, len(mesh.nodes), 0)
        if isinstance(mesh, Points):
            parts.append(np.ones((size, mesh.panels), np.intp))
            live.append(np.ones((size, mesh.panels), bool))
            continue
        panels = indices[:: mesh.order] // mesh.order

        share, (uneven, rounding) = _by_panel(np.add, importance, mesh), _smoothness(axis)
        rough = np.zeros(share.shape)
        rough[:, panels] = mesh.quadrature_error(along.reshape(size, len(panels), mesh.order, -1), share[:, panels])
        real = np.maximum(uneven - 100 * rounding, 0)
        height = _by_panel(np.maximum, axis.profile, mesh) - axis.profile.max(1, keepdims=True)
        hidden = _by_panel(np.logical_or, _hidden_mass(axis, importance, tolerance), mesh)
        blurred = share * real > tolerance * 5
        if joint:
            # A marginal is only as smooth as the quadrature over the other parameter.
            hidden &= counted[:, None]
        else:
            # A panel beside a peak can start high and have fallen by its first node.
            beside = np.pad(height > -3, ((0, 0), (1, 1)))
            blurred |= (
                (beside[:, :-2] | beside[:, 1:-1] | beside[:, 2:])
                & (real > 1e-8 * slack)
                & np.isfinite(axis.logs).any(1, keepdims=True)
            )
        coarse = rough > tolerance
        parts.append(np.select([hidden | (rough > 2e-3 * share) & coarse, coarse | blurred], [3, 2], 1))
        live.append((share > 1e-2 * tolerance) | hidden)
        error += (rough + 0.02 * share * np.maximum(uneven, rounding) + hidden * share * rounding).sum(1)
    maximum = _scattered(nodes[1][best[..., 0]], nodes[0], len(meshes[0].nodes), 0) if joint else np.empty(0)
    return Assessment(
        axes, np.log(total) + scale, proper, np.where(counted, error, 0), parts, live, maximum.astype(np.intp)
    )
