"""How the data were read, what will be used, and small data to edit in place."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from core import InputError
from core.arrays import Ints
from core.assumptions import parse_likelihood
from core.data.reader import CHOICES, Reading
from core.data.selection import used_columns
from core.data.table import Column, Table
from core.data.writing import cells
from core.errors import UnusableRowsError, quoted
from core.notation import write
from core.text.digits import counted

from . import analysis
from .data_controls import replace_table
from .inputs import acting, bound, menu
from .state import State

EDITABLE_ROWS = 300
_SHOWN_COLUMNS = 30
_MOST_SKIPPED = 1_000
_ROW_TITLES = {"doubtful": "Rows that may be totals", "hidden": "Hidden rows"}
_ENCODINGS = ("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "shift-jis", "gbk", "euc-kr", "big5")


def _reading_menus(state: State, reading: Reading | None) -> None:
    offered: dict[str, tuple[str, ...]] = {name: CHOICES[name] for name in ("separator", "decimal", "header")}
    if state.source == "Upload":
        offered["encoding"] = _ENCODINGS
    if reading and reading.sheets:
        offered = {"sheet": reading.sheets, "header": CHOICES["header"], "decimal": CHOICES["decimal"]}
    offered |= {name: CHOICES[name] for name in _ROW_TITLES if state[name]}
    for option, choices in offered.items():
        found = getattr(reading.options, option) if reading and not state[option] else ""
        titles = {"": "Ask" if option in _ROW_TITLES else f"Worked out: {found}" if found else "Work it out"}
        titles |= {own: own for own in (*choices, state[option]) if own}
        title = _ROW_TITLES.get(option, option.capitalize())
        menu(
            title,
            f"reading/{option}",
            state[option],
            titles,
            state.setter(option),
            width=240 if option == "encoding" else 190,
        )


def _meaning_controls(state: State) -> None:
    hint = "such as -99, or none"
    bound(
        st.text_input,
        "Codes for a gap",
        "missing",
        state["missing"],
        state.setter("missing"),
        placeholder=hint,
        width=190,
    )
    titles = {"": "Ask if in doubt", "match": "AA and Aa differ", "ignore": "AA and Aa are one"}
    menu("Letter case", "case", state["case"], titles, state.setter("case"), width=190)


def _texts(column: Column, rows: Ints, understood: bool) -> list[str]:
    """Numbers in use as they were understood, so that a misreading shows."""
    written = column.written(rows)
    if not understood:
        return written
    each = zip(written, column.numbers[rows].tolist(), column.missing[rows].tolist(), strict=True)
    return ["" if missing else write(x) if x == x else text for text, x, missing in each]


def _skipped(state: State, table: Table) -> NDArray[np.object_]:
    """Why each row is left out, if it is."""
    skipped: Mapping[str, Ints] = {}
    try:
        skipped = analysis.observations(state)[1].skipped
    except UnusableRowsError as error:
        skipped = {"unusable": error.rows}
    except InputError:
        pass
    reasons = np.full(len(table.lines), "", object)
    for reason, rows in skipped.items():
        reasons[rows[rows < len(reasons)]] = f"⚠ {reason}"
    return reasons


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
    replace_table(state, columns)


def _cell(cell: float | str | None) -> float | str:
    if isinstance(cell, str) and re.fullmatch(r"-?\d{1,3},\d{3}", cell.strip()):
        raise InputError(f"{quoted(cell)} can be read in two ways. Use a decimal point, and no mark between thousands.")
    with contextlib.suppress(ValueError):
        if cell is not None and write(float(cell)) == str(cell).strip():
            return float(cell)
    return "" if cell is None else cell


def data_preview(state: State) -> None:
    reading = None
    with contextlib.suppress(InputError):
        reading = analysis.reading(state)
    with st.container(horizontal=True):
        if (state.source == "Upload" and not (state.upload and state.upload.table)) or (
            state.source == "Type" and ("\n" in state["data"].strip() or any(state.pick(*CHOICES).values()))
        ):
            _reading_menus(state, reading)
        if state.source in ("Type", "Upload"):
            _meaning_controls(state)
    if reading is None or not len(reading.table.lines):
        st.caption("Typed, pasted and uploaded data are shown here as they were read.")
        return
    table, used = reading.table, []
    with contextlib.suppress(InputError):
        used = used_columns(table, parse_likelihood(state["likelihood"]), analysis.selection(state))
    shown = table.columns
    if len(shown) > _SHOWN_COLUMNS:
        shown = (*used, *(own for own in shown[:_SHOWN_COLUMNS] if own not in used))
    small = len(table.lines) <= EDITABLE_ROWS
    editable = small and shown is table.columns and not any(column.doubt for column in shown)
    reasons = _skipped(state, table)
    skipped = np.flatnonzero(reasons != "")
    rows = np.union1d(np.arange(min(EDITABLE_ROWS, len(table.lines))), skipped[:_MOST_SKIPPED])

    marks = {"place": table.lines[rows]} | ({"skipped": reasons[rows]} if len(skipped) else {})
    texts = {str(index): _texts(column, rows, small or column in used) for index, column in enumerate(shown)}
    titles: dict[str, Any] = {str(index): column.name + " ✓" * (column in used) for index, column in enumerate(shown)}
    titles |= {"place": st.column_config.NumberColumn(table.place, format="%d"), "skipped": "left out"}
    ending = f"The first {min(EDITABLE_ROWS, len(table.lines))} are shown"
    if rows[-1] >= EDITABLE_ROWS:
        ending += ", and then those left out" + f", up to {_MOST_SKIPPED:,}" * (len(skipped) > _MOST_SKIPPED)
    ending = "Edit any cell" if editable else ending
    st.caption(f"{counted(len(table.lines), 'row')}. A tick marks the columns in use. {ending}.")
    frame = pd.DataFrame(marks | texts)
    if editable:
        key = f"editor/{hash(analysis.data_key(state))}"
        st.data_editor(
            frame,
            column_config=titles,
            num_rows="dynamic",
            hide_index=True,
            disabled=list(marks),
            key=key,
            on_change=acting(_apply, state, table, key),
            width="content",
        )
    else:
        st.dataframe(frame, column_config=titles, hide_index=True, width="content")
