"""Numbers as people read them: enough digits to mean something, and no more."""

import math


def show(value: float, digits: int = 3) -> str:
    """Rounded to significant digits, but never within the whole part, and with a true minus sign."""
    size = abs(value)
    # A scene writes thousands of numbers, nearly all of this kind.
    if 1e-4 <= size < 999 and digits > 2:
        return f"{value:.{digits}g}".replace("-", "−")
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if size and not 1e-4 <= size < 1e12:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}e{int(exponent)}"
    else:
        decimals = max(digits - 1 - math.floor(math.log10(size)), 0) if size else 0
        text = f"{value + 0.0:{',' if size >= 1e4 else ''}.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace("-", "−")


def show_within(value: float, width: float, digits: int = 3) -> str:
    """With the digits needed to place the value within an interval this wide."""
    if 0 < width < abs(value) * 10.0 ** (2 - digits) and math.isfinite(value):
        digits = min(max(digits, math.floor(math.log10(abs(value))) - math.floor(math.log10(width)) + 2), 15)
    return show(value, digits)


def show_chance(chance: float, digits: int = 3) -> str:
    """A probability that is not rounded to a certainty."""
    return show_within(chance, 1 - chance, digits)


def show_percent(share: float, digits: int = 2) -> str:
    return show_within(100 * share, 1000 * (1 - share), digits) + "%"
