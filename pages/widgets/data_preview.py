"""How the data were read, what will be used, and small data to edit in place."""

import contextlib
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.data.reader import CHOICES, Reading
from core.data.selection import used_columns
from core.data.sources import table_of_cells
from core.data.table import Column, Table
from core.data.writing import cells, table_notation
from core.digits import counted
from core.notation import write

from . import analysis
from .data_controls import change_source
from .inputs import acting, menu
from .state import State, Upload

EDITABLE_ROWS = 300
_SHOWN_COLUMNS = 30
_ENCODINGS = ("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "shift-jis", "gbk", "euc-kr", "big5")


def _reading_menus(state: State, reading: Reading | None) -> None:
    offered: dict[str, tuple[str, ...]] = dict(CHOICES)
    if state.source == "Upload":
        offered["encoding"] = _ENCODINGS
    if reading and reading.sheets:
        offered = {"sheet": reading.sheets, "header": CHOICES["header"], "decimal": CHOICES["decimal"]}
    with st.container(horizontal=True):
        for option, choices in offered.items():
            found = getattr(reading.options, option) if reading and not state[option] else ""
            titles = {"": f"Worked out: {found}" if found else "Work it out"} | {
                own: own for own in (*choices, state[option]) if own
            }
            menu(
                option.capitalize(),
                f"reading/{option}",
                state[option],
                titles,
                state.setter(option),
                width=190,
            )


def _texts(column: Column) -> list[str]:
    """Numbers as they were understood, so that a misreading shows."""
    first = zip(column.numbers[:EDITABLE_ROWS].tolist(), column.missing[:EDITABLE_ROWS].tolist(), strict=True)
    return ["" if missing else write(x) if x == x else column.text(row) for row, (x, missing) in enumerate(first)]


def _apply(state: State, table: Table, key: str) -> None:
    """An edited upload stays an upload, so that links still hold only the columns in use. Other data become typed."""
    edits: dict[str, Any] = st.session_state[key]
    rows = [
        dict(zip(map(str, range(len(table.columns))), row, strict=True))
        for row in zip(*map(cells, table.columns), strict=True)
    ]
    for row, changed in edits["edited_rows"].items():
        rows[int(row)] |= changed
    rows = [row for index, row in enumerate(rows) if index not in edits["deleted_rows"]] + edits["added_rows"]
    columns = {
        column.name: [_cell(row.get(str(index), "")) for row in rows] for index, column in enumerate(table.columns)
    }
    if state.source == "Upload" and state.upload:
        title = f"{state.upload.name.removesuffix(', edited')}, edited"
        state.upload = Upload.of(title, repr(columns).encode(), table_of_cells(columns))
        return
    kept = state.pick("column", "counts", "success", "skip", "added") | analysis.example_choices(state)
    if state.source != "Type":
        change_source(state, "Type")
    state.set(**kept, data=table_notation(columns))


def _cell(cell: float | str | None) -> float | str:
    with contextlib.suppress(ValueError):
        if cell is not None and write(float(cell)) == str(cell).strip():
            return float(cell)
    return "" if cell is None else cell


def data_preview(state: State) -> None:
    reading = None
    with contextlib.suppress(InputError):
        reading = analysis.reading(state)
    if (state.source == "Upload" and not (state.upload and state.upload.table)) or (
        state.source == "Type" and "\n" in state["data"].strip()
    ):
        _reading_menus(state, reading)
    if reading is None or not len(reading.table.lines):
        st.caption("Typed, pasted and uploaded data are shown here as they were read.")
        return
    table, used = reading.table, []
    with contextlib.suppress(InputError):
        likelihood = analysis.observations(state)[0]
        used = used_columns(table, likelihood, analysis.selection(state))
    shown = (
        table.columns
        if len(table.columns) <= _SHOWN_COLUMNS
        else (*used, *(c for c in table.columns[:_SHOWN_COLUMNS] if c not in used))
    )
    editable = (
        len(table.lines) <= EDITABLE_ROWS and shown is table.columns and not any(column.doubt for column in shown)
    )
    frame = pd.DataFrame({str(index): _texts(column) for index, column in enumerate(shown)})
    titles = {str(index): column.name + " ✓" * (column in used) for index, column in enumerate(shown)}
    ending = "Edit any cell." if editable else f"The first {min(EDITABLE_ROWS, len(table.lines))} are shown."
    st.caption(f"{counted(len(table.lines), 'row')}. A tick marks the columns in use. {ending}")
    if editable:
        key = f"editor/{hash(analysis.data_key(state))}"
        st.data_editor(
            frame,
            column_config=titles,
            num_rows="dynamic",
            hide_index=True,
            key=key,
            on_change=acting(_apply, state, table, key),
            width="content",
        )
    else:
        frame.index = pd.Index(table.lines[:EDITABLE_ROWS], name=table.place)
        st.dataframe(frame, column_config=titles, width="content")
