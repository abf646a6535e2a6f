"""What lies beyond the last panel. Its power of the distance decides whether an integral is finite."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Values, allowing_nan
from .meshes import Mesh, OpenEnd


@dataclass(frozen=True, eq=False)
class Tail:
    end: OpenEnd
    distance: float
    """From the anchor to the last edge."""
    decay: Floats
    """Mass beyond a point falls as its distance to this power, for each step. At most 0 means infinite mass."""
    log_mass: Floats

    @property
    def infinite(self) -> bool:
        return bool(np.isinf(self.end.limit))

    @property
    def direction(self) -> int:
        """The sign of x − anchor in this tail."""
        return -1 if (self.end.side == 0) == self.infinite else 1

    @allowing_nan
    def log_beyond(self, x: Values, at: Values) -> Values:
        """The log of the mass further out than x, for x in this tail."""
        ratio = np.log(np.maximum(self.direction * (x - self.end.anchor), 0) / self.distance)
        return np.nan_to_num(self.log_mass[at] - self.decay[at] * np.abs(ratio), nan=-np.inf, neginf=-np.inf)

    @allowing_nan
    def place(self, log_beyond: Values, at: Values) -> Values:
        """The inverse of `log_beyond`."""
        outward = (self.log_mass[at] - log_beyond) / self.decay[at]
        return self.end.anchor + self.direction * self.distance * np.exp(outward if self.infinite else -outward)


@allowing_nan
def read_tails(mesh: Mesh, logs: Floats) -> list[Tail]:
    """From log densities (steps, nodes)."""
    tails = []
    for end in mesh.ends:
        edge = mesh.edges[end.side]
        distances = (mesh.nodes - end.anchor) * np.sign(edge - end.anchor)
        gauged = np.flatnonzero((distances >= end.gauge[0]) & (distances <= end.gauge[1]))
        span = np.log(distances[gauged])
        span -= span.mean()
        slope = (logs[:, gauged] - logs[:, gauged[:1]]) @ span / (span @ span)
        decay = np.nan_to_num(-slope - 1 if np.isinf(end.limit) else slope + 1, nan=np.inf, posinf=np.inf)
        distance = abs(edge - end.anchor)
        log_mass = logs[:, end.side] + slope * np.log(distance / distances[end.side]) + np.log(distance / decay)
        empty = ~np.isfinite(decay) | (logs[:, end.side] == -np.inf)
        tails.append(
            Tail(
                end,
                distance,
                np.where(empty, np.inf, decay),
                np.where(empty | ~(decay > 0), -np.inf, log_mass),
            )
        )
    return tails
