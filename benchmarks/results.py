"""Measurements, their targets, and the table that shows them."""

import math
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

_COLUMNS = ("What", "Measured", "Yardstick", "Ratio", "Target", "Met")
_SCALES = {"s": ((1.0, "s"), (1e-3, "ms")), "B": ((1e6, "MB"), (1e3, "kB"), (1.0, "B"))}


@dataclass(frozen=True)
class Target:
    """`within` and `faster` bound the ratio to the yardstick; the others bound the measurement itself."""

    kind: Literal["within", "faster", "at most", "at least"]
    bound: float


@dataclass(frozen=True)
class Yardstick:
    name: str
    value: float


@dataclass(frozen=True)
class Row:
    what: str
    measured: float
    unit: str = "s"
    yardstick: Yardstick | None = None
    target: Target | None = None

    @property
    def failed(self) -> bool:
        return math.isnan(self.measured)

    @property
    def ratio(self) -> float:
        return _divide(self.measured, self.yardstick.value) if self.yardstick else math.nan

    @property
    def strain(self) -> float:
        """Measured ÷ target, turned so that above 1 is always a miss. Rows without a target sort last."""
        if self.failed:
            return math.inf
        if self.target is None:
            return -1
        bound = self.target.bound
        return {
            "within": _divide(self.ratio, bound),
            "faster": self.ratio * bound,
            "at most": _divide(self.measured, bound),
            "at least": _divide(bound, self.measured),
        }[self.target.kind]


def _divide(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.inf if top else 0


def attempt(what: str, rows: Iterable[Row]) -> Iterator[Row]:
    """Turns an exception in a generator of rows into a failed row, so that one fault does not cost the whole run."""
    try:
        yield from rows
    except Exception:
        traceback.print_exc()
        yield Row(what, math.nan)


def _digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _amount(value: float, unit: str) -> str:
    scales = _SCALES.get(unit, ((1.0, unit),))
    size, name = next((scale for scale in scales if value >= scale[0]), scales[-1])
    return f"{_digits(value / size)} {name}".strip()


def _ratio(row: Row) -> str:
    if row.yardstick is None:
        return ""
    if row.target and row.target.kind == "faster":
        return f"{_digits(_divide(1, row.ratio))}× faster"
    return f"{_digits(row.ratio)}×"


def _target(target: Target, unit: str) -> str:
    return {
        "within": f"≤ {target.bound:g}×",
        "faster": f"≥ {target.bound:g}× faster",
        "at most": f"≤ {_amount(target.bound, unit)}",
        "at least": f"≥ {_amount(target.bound, unit)}",
    }[target.kind]


def _cells(row: Row) -> tuple[str, ...]:
    if row.failed:
        return row.what, "failed", "", "", "", "**no**"
    return (
        row.what,
        _amount(row.measured, row.unit),
        f"{row.yardstick.name}: {_amount(row.yardstick.value, row.unit)}" if row.yardstick else "",
        _ratio(row),
        _target(row.target, row.unit) if row.target else "",
        "" if row.target is None else "yes" if row.strain <= 1 else "**no**",
    )


def markdown(rows: Iterable[Row]) -> str:
    worst_first = sorted(rows, key=lambda row: (row.failed, row.strain), reverse=True)
    lines = [_COLUMNS, ("---",) * len(_COLUMNS), *map(_cells, worst_first)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
