"""A table that keeps the keyboard's focus while its cells are edited."""

import secrets
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from core.state.settings import ActionWith, Settings

from ..host.session import callback, sends, session

type Rows = list[dict[str, Any]]


@dataclass
class _Shown:
    key: str
    frame: pd.DataFrame
    content: Hashable
    """What the table stands for, with the edits so far."""
    marks: Hashable
    layout: dict[str, Any]
    """Kept too, since other headings would make a new table."""


def editor(
    name: str,
    content: Callable[[Settings], Hashable],
    frame: Callable[[], pd.DataFrame],
    action: ActionWith[Rows],
    columns: Mapping[str, Any],
    marks: Hashable = None,
    **layout: Any,
) -> None:
    """A new table loses the focus, so it is replaced only when something else has changed its `content`.

    `marks` stands for cells that the page writes itself, and which only a new table can show.
    """
    shown: _Shown | None = st.session_state.get(f"{name}/shown")
    present = content(session().visit.settings)
    if not shown or (shown.content, shown.marks) != (present, marks) or shown.key not in st.session_state:
        key, layout = f"{name}/{secrets.token_hex(4)}", layout | {"column_config": columns}
        shown = st.session_state[f"{name}/shown"] = _Shown(key, frame(), present, marks, layout)

    def apply() -> None:
        edits = st.session_state[shown.key]
        changes = {int(row): cells for row, cells in edits["edited_rows"].items()}
        rows = (row | changes.get(index, {}) for index, row in enumerate(shown.frame.to_dict("records")))
        shown.content = None  # A refused edit must not stay on show.
        sends(action)(
            [row for index, row in enumerate(rows) if index not in edits["deleted_rows"]] + edits["added_rows"]
        )
        shown.content = content(session().visit.settings)

    st.data_editor(
        shown.frame,
        num_rows="dynamic",
        hide_index=True,
        key=shown.key,
        on_change=callback(apply),
        **shown.layout,
    )
