"""Ready analyses, each one entry of gallery.toml."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from ..errors import quoted, unknown


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    question: str
    story: str
    credit: str
    likelihood: str
    prior: str
    data: str
    ask: str = ""
    at: str = ""
    column: str = ""
    counts: str = ""
    success: str = ""
    made_up: bool = False


@functools.cache
def examples() -> dict[str, Example]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Example(name, **entry) for name, entry in entries.items()}


def find_example(name: str) -> Example:
    if name.lower() not in examples():
        raise unknown(t"There is no example {quoted(name)}.", name, examples())
    return examples()[name.lower()]
