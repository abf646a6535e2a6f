"""A program that turns a workbook on standard input into CSV text for each sheet.

It runs in a process of its own because the workbook library allocates whatever range a file
claims, and aborts when it cannot. A few kilobytes could otherwise end a shared server.
It reports only the kind of a problem, which the parent puts into words.
"""

import contextlib
import csv
import datetime
import io
import itertools
import json
import re
import sys
import zipfile
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
lazy import xlrd

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}(?!\d)")


def cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        # A stored 1.234 is certain, so it is written in a form that cannot mean 1234.
        text = repr(cell).removesuffix(".0")
        if "." in text and (twofold := _LIKE_THOUSANDS.match(text)):
            text = f"{twofold[0]}0{text[twofold.end() :]}"
        return text.replace(".", ",") if decimal == "comma" else text
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(cell, bool):
        return str(cell).upper()
    # One row a line keeps the sheet's numbering.
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).splitlines())


def sheet_text(sheet: CalamineSheet, decimal: str) -> str:
    if sheet.start is None:
        return ""
    text = io.StringIO()
    rows = sheet.iter_rows(preserve_errors=True)
    csv.writer(text, lineterminator="\n").writerows([cell_text(c, decimal) for c in row] for row in rows)
    return text.getvalue()


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]


def _hidden_in_xml(archive: zipfile.ZipFile, path: str, sheet: str) -> list[int]:
    """From an xlsx sheet, or from the sheets of an ods."""
    # Most sheets hide nothing, and a search is far quicker than a parse.
    with archive.open(path) as file:
        parts = itertools.pairwise(itertools.chain([b""], iter(lambda: file.read(2**20), b"")))
        if not any(re.search(rb"hidden=.[1t]|visibility=.[cf]", before[-20:] + part) for before, part in parts):
            return []
    found: list[int] = []
    row, wanted = 0, path != "content.xml"

    def start(tag: str, given: dict[str, str]) -> None:
        nonlocal row, wanted
        if tag.endswith(("row", "table")):
            kind, attributes = _local(tag), {_local(name): value for name, value in given.items()}
            if kind == "table":
                row, wanted = 0, attributes.get("name") == sheet
            elif kind in ("row", "table-row") and wanted:
                first = int(attributes.get("r", row + 1))
                row = first + int(attributes.get("number-rows-repeated", 1)) - 1
                if attributes.get("hidden") in ("1", "true") or attributes.get("visibility") in ("collapse", "filter"):
                    found.extend(range(first, row + 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(archive.open(path))
    return found


def hidden_rows(content: bytes, sheet: str) -> list[int]:
    """Numbered from 1. The workbook library does not tell them."""
    if not content.startswith(b"PK"):
        old = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=sys.stderr)
        return [row + 1 for row, info in old.sheet_by_name(sheet).rowinfo_map.items() if info.hidden]
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        return _hidden_in_xml(archive, "content.xml", sheet) if "content.xml" in archive.namelist() else []
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    entry = next(element for element in book.iterfind(".//{*}sheet") if element.get("name") == sheet)
    link = next(value for name, value in entry.items() if _local(name) == "id")
    target = next(element.attrib["Target"] for element in links if element.get("Id") == link)
    return _hidden_in_xml(archive, f"xl/{target.removeprefix('/').removeprefix('xl/')}", sheet)


def export(content: bytes, wanted: str, decimal: str, columns: int, cells: int, length: int) -> dict[str, object]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    texts = {}
    for entry in sheets:
        visible = entry.visible == SheetVisibleEnum.Visible
        if entry.name.casefold() == wanted.casefold() if wanted else visible:
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.width > columns:
                return {"problem": "too wide", "columns": sheet.width}
            if sheet.width * sheet.height > cells:
                return {"problem": "too large"}
            texts[entry.name] = sheet_text(sheet, decimal)
            length -= len(texts[entry.name])
            if length < 0:
                return {"problem": "too large"}
            del sheet
    hidden = {name: hidden_rows(content, name) for name in texts}
    return {"names": [sheet.name for sheet in sheets], "texts": texts, "hidden": hidden}


def main() -> None:
    request = json.loads(sys.argv[1])
    memory = request.pop("memory")
    if sys.platform != "win32":
        import resource

        # A core dump would put the user's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    sys.stdout.write(json.dumps(export(sys.stdin.buffer.read(), **request)))


if __name__ == "__main__":
    main()
