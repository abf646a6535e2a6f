"""What a user can tell the reader, and what the reader gives back."""

from dataclasses import dataclass

from ...errors import InputError, quoted, unknown
from ..table import Table

# "none" splits at a control character that is kept out of all text.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " ", "none": "\x1f"}
CHOICES = {
    "separator": tuple(SEPARATORS),
    "decimal": ("point", "comma"),
    "header": ("yes", "no"),
    "doubtful": ("keep", "drop"),
    "hidden": ("keep", "drop"),
}


@dataclass(frozen=True)
class ReadOptions:
    """An empty string means "work it out"."""

    encoding: str = ""
    separator: str = ""
    decimal: str = ""
    header: str = ""
    sheet: str = ""
    doubtful: str = ""
    """What to do with rows that may or may not be observations."""
    hidden: str = ""
    """The same for a workbook's hidden rows."""

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if (value := getattr(self, option)) and value not in choices:
                raise unknown(t"There is no {option} setting {quoted(value)}.", value, choices)
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError, ValueError:
            raise InputError(
                t"There is no encoding {quoted(self.encoding)}. Try utf-8, windows-1252 or shift-jis."
            ) from None


@dataclass(frozen=True)
class Reading:
    table: Table
    options: ReadOptions
    """What was used. A field stays empty if it played no part or no one value fits every column."""
    sheets: tuple[str, ...] = ()
