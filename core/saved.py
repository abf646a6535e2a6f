"""An analysis as one JSON file. The format is described in docs/pages.md."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from . import limits
from .analysis import update
from .data.reader import ReadOptions
from .data.sources import Source, read_bytes, table_of_cells
from .data.table import Table
from .errors import InputError
from .inference.trajectory import Trajectory
from .model import parse_likelihood
from .notation import statements

VERSION = 1
_MARK = "nextprior analysis"
_OPTIONS = ("column", "counts", "success", "added", "shuffle", *vars(ReadOptions()))

type Columns = Mapping[str, Sequence[float | str]]


@dataclass(frozen=True, eq=False)
class Saved:
    page: str
    settings: Mapping[str, str]
    """The page's address parameters."""
    name: str = ""
    columns: Columns | None = None
    """An upload's name, and the columns of it that are in use."""

    def write(self) -> bytes:
        upload = None if self.columns is None else {"name": self.name, "columns": self.columns}
        content = {"format": _MARK, "version": VERSION, "page": self.page, "settings": self.settings, "upload": upload}
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")

    @staticmethod
    def read(content: bytes) -> Saved:
        if len(content) > limits.SAVED_BYTES:
            raise InputError(f"A saved analysis can be at most {limits.SAVED_BYTES // 2**20} MB.")
        try:
            found = json.loads(content, parse_int=float)
        except ValueError, RecursionError:
            raise InputError("This file is damaged, or is not a saved analysis: it is not whole JSON.") from None
        if not isinstance(found, dict) or found.get("format") != _MARK:
            raise InputError("This file is not an analysis saved by NextPrior.")
        if isinstance(found.get("version"), float) and found["version"] > VERSION:
            raise InputError(
                f"This file is of version {found['version']:g}, from a newer NextPrior. Update NextPrior to open it."
            )
        match found:
            case {"version": 1, "page": str(page), "settings": dict(settings), "upload": upload} if _are_whole(
                settings
            ):
                if upload is None:
                    return Saved(page, settings)
                if (
                    isinstance(upload, dict)
                    and isinstance(upload.get("name"), str)
                    and _is_table(upload.get("columns"))
                ):
                    return Saved(page, settings, upload["name"], upload["columns"])
        raise InputError("This saved analysis is damaged: its settings or its data are not as they were written.")

    @property
    def table(self) -> Table | None:
        return None if self.columns is None else table_of_cells(self.columns)

    def arguments(self) -> tuple[str, str, Source, dict[str, Any]]:
        """Those of `update`."""
        if "likelihood" not in self.settings or "prior" not in self.settings:
            raise InputError("This file holds a lesson's settings, not an analysis. Open it on the page.")
        options: dict[str, Any] = {name: self.settings[name] for name in _OPTIONS if name in self.settings}
        data = self.table or self.settings.get("data", "")
        return (
            self.settings["likelihood"],
            self.settings["prior"],
            data,
            options | {"skip": bool(self.settings.get("skip"))},
        )


def _are_whole(settings: Mapping[str, Any]) -> bool:
    if not all(isinstance(text, str) and text.encode(errors="replace").decode() == text for text in settings.values()):
        return False
    try:
        if "likelihood" in settings:
            parse_likelihood(settings["likelihood"])
            statements(settings.get("prior", ""), "prior")
    except InputError:
        return False
    return True


def _is_table(columns: Any) -> bool:
    if not isinstance(columns, dict) or not 0 < len(columns) <= limits.COLUMNS:
        return False
    lists = all(isinstance(own, list) and set(map(type, own)) <= {float, str} for own in columns.values())
    return lists and len(set(map(len, columns.values()))) == 1


def read_saved(path: str | PathLike[str]) -> Saved:
    return Saved.read(read_bytes(Path(path), limits.SAVED_BYTES))


def open_saved(path: str | PathLike[str]) -> Trajectory:
    """The trajectory of an analysis that was saved on the page."""
    likelihood, prior, data, options = read_saved(path).arguments()
    return update(likelihood, prior, data, **options)
