"""How a trajectory is to be shown."""

from dataclasses import dataclass

from ...arrays import Floats
from ...inference.marginal import Marginal
from ...scene.marks import Cue
from ...text.digits import show
from ...text.messages import say


@dataclass(frozen=True)
class Display:
    all_data: bool = False
    """First prior × all data so far, instead of last posterior × this observation."""
    level: float = 0.95
    highest_density: bool = False

    def interval(self, marginal: Marginal) -> Floats:
        """An array (steps, pieces, 2)."""
        return marginal.hdi(self.level) if self.highest_density else marginal.eti(self.level)[:, None]

    @property
    def cue(self) -> Cue:
        return "first" if self.all_data else "belief"

    @property
    def percent(self) -> str:
        return f"{show(100 * self.level, 4)}%"

    @property
    def interval_name(self) -> str:
        return say(t"{self.percent} HDI" if self.highest_density else t"{self.percent} interval")
