"""Each role's one colour and one line style, on every page. Colour never tells two roles apart alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Look:
    light: str
    dark: str
    dash: str = ""
    width: float = 2.5
    fill: float = 0.0
    symbol: str = "circle"


_SERIES = (
    Look("#0B6FB8", "#5DB2F5"),
    Look("#C4510A", "#FF9A57", "10 5", symbol="square"),
    Look("#00806A", "#3FD0AE", "2 5", symbol="diamond"),
    Look("#A23B8F", "#EE8EDB", "12 4 2 4", symbol="triangle"),
    Look("#7A6A00", "#E3D04C", "5 4", symbol="cross"),
    Look("#4D5566", "#B9C0CF", "18 5"),
)

PALETTE = {
    "prior": Look("#1F72B8", "#64B5F6", "9 5", 3, 0.10),
    "likelihood": Look("#A86500", "#FFC04D", "1 6", 3.5, 0.04),
    "posterior": Look("#C81D5E", "#FF6B9D", "", 3.5, 0.10),
    "evidence": Look("#00785F", "#45D6AE", "", 3.5),
    "miss": Look("#1D2433", "#FFFFFF", "", 2, symbol="cross"),
    "mle": Look("#7A4A00", "#F2D49B", "10 4 2 4", 2, symbol="triangle"),
    "map": Look("#5B2A9B", "#C9A7FF", "", 2, symbol="diamond"),
    "truth": Look("#00785F", "#45D6AE", "4 4", 2, symbol="cross"),
    "ink": Look("#1D2433", "#E9ECF2", "", 1.5),
    "quiet": Look("#5F6879", "#9AA3B5", "", 1.2),
    "grid": Look("#ECEEF2", "#252B38"),
    **{f"series{index}": look for index, look in enumerate(_SERIES)},
}


def series(index: int) -> str:
    """The role of one among several equals, such as rival priors or categories."""
    return f"series{index % len(_SERIES)}"
