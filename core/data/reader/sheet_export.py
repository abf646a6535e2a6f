"""A program that turns a workbook on standard input into CSV text for each sheet.

It runs in a process of its own because the workbook library allocates whatever range a file
claims, and aborts when it cannot. A few kilobytes could otherwise end a shared server.
"""

import contextlib
import csv
import io
import json
import re
import sys

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}(?!\d)")


def cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        # A stored 1.234 is certain, so it is written in a form that cannot mean 1234.
        text = repr(cell).removesuffix(".0")
        if "." in text and (twofold := _LIKE_THOUSANDS.match(text)):
            text = f"{twofold[0]}0{text[twofold.end() :]}"
        return text.replace(".", ",") if decimal == "comma" else text
    if isinstance(cell, bool):
        return str(cell).upper()
    # One row a line keeps the sheet's numbering.
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).splitlines())


def sheet_text(sheet: CalamineSheet, decimal: str) -> str:
    if sheet.start is None:
        return ""
    text = io.StringIO()
    rows = sheet.to_python(preserve_errors=True)
    csv.writer(text, lineterminator="\n").writerows([cell_text(c, decimal) for c in row] for row in rows)
    return "\n" * sheet.start[0] + text.getvalue()


def export(content: bytes, wanted: str, decimal: str, columns: int, cells: int, length: int) -> dict[str, object]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    texts = {}
    for entry in sheets:
        visible = entry.visible == SheetVisibleEnum.Visible
        if entry.name.casefold() == wanted.casefold() if wanted else visible:
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.width > columns:
                return {"columns": sheet.width}
            if sheet.width * sheet.height > cells:
                raise MemoryError
            texts[entry.name] = sheet_text(sheet, decimal)
            length -= len(texts[entry.name])
            if length < 0:
                raise MemoryError
    return {"names": [sheet.name for sheet in sheets], "texts": texts}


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
