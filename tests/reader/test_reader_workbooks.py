import datetime
import io
import random
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text
from reader_support import contents

from core import limits
from core.data.reader import ReadOptions, read_file
from core.errors import AmbiguousInputError, InputError


def saved(workbook):
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def xls(**sheets):
    workbook = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell)
    return saved(workbook)


def ods(**sheets):
    workbook = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            element = table.TableRow()
            for value in row or [None]:
                cell = table.TableCell()
                if isinstance(value, str):
                    cell = table.TableCell(valuetype="string")
                    cell.addElement(text.P(text=value))
                elif value is not None:
                    cell = table.TableCell(valuetype="float", value=value)
                element.addElement(cell)
            sheet.addElement(element)
        workbook.spreadsheet.addElement(sheet)
    return saved(workbook)


MESSY = [[], ["Lab 3"], [], [None, "run", "speed"], [None, 1, 1.234], [None, 2, "2,5"], [None, "Total", 3.7]]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_messy_sheet(write):
    reading = read_file(write(About=[["Measured in the spring term"]], Data=MESSY, Empty=[]))
    assert contents(reading) == {"run": [1, 2], "speed": [1.234, 2.5]}
    assert (reading.table.place, reading.table.lines.tolist()) == ("row", [5, 6])
    assert (reading.options.sheet, reading.sheets) == ("Data", ("About", "Data", "Empty"))
    assert len(reading.table.notes) == 3


def test_several_tables_are_a_question():
    content = xlsx(Spring=[["x"], [1], [2]], Autumn=[["x"], [3], [4.5]])
    with pytest.raises(AmbiguousInputError) as asked:
        read_file(content)
    assert (asked.value.option, list(asked.value.choices)) == ("sheet", ["Spring", "Autumn"])
    assert contents(read_file(content, ReadOptions(sheet="autumn", decimal="comma"))) == {"x": [3, 4.5]}
    with pytest.raises(InputError, match='Did you mean "Spring"'):
        read_file(content, ReadOptions(sheet="Sprung"))


def test_kinds_of_cell():
    rows = [["x"], [1e-7], [True], [datetime.date(2024, 1, 2)], ["#DIV/0!"], ["#N/A"], ["a\nb"], [2]]
    reading = read_file(xlsx(Data=rows))
    assert contents(reading) == {"x": [1e-7, "TRUE", "2024-01-02", "#DIV/0!", None, "a b", 2]}
    assert reading.table.lines[-1] == 8


def test_a_row_of_values():
    assert contents(read_file(xlsx(Data=[[1, 0, 1]]))) == {"y": [1, 0, 1]}


@pytest.mark.parametrize("corner", ["XFD1048576", "ALL99000", "T600000"])
def test_a_small_workbook_with_a_huge_range_is_refused(corner):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active[corner] = 1
    with pytest.raises(InputError, match="too large"):
        read_file(saved(workbook))


def test_unpacked_size_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    buffer = io.BytesIO(xlsx(Data=MESSY))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", b" " * 2**20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_file(buffer.getvalue())


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_damage_gives_only_clean_refusals(write):
    chance = random.Random(1)
    original = write(Data=MESSY)
    refusals = []
    for _ in range(8):
        content = bytearray(original)
        for _ in range(12):
            content[chance.randrange(4, len(content))] = chance.randrange(256)
        try:
            read_file(bytes(content))
        except InputError as error:
            refusals.append(str(error))
    assert refusals and not any("\n" in refusal for refusal in refusals)


def hiding_the_third_row(kind):
    rows = [["x"], [1], [50], [2]]
    if kind == "xlsx":
        workbook = openpyxl.load_workbook(io.BytesIO(xlsx(About=[["Spring term"]], Data=rows)))
        workbook["Data"].row_dimensions[3].hidden = True
        return saved(workbook)
    if kind == "xls":
        workbook = xlwt.Workbook()
        sheet = workbook.add_sheet("Data")
        for down, (cell,) in enumerate(rows):
            sheet.write(down, 0, cell)
        sheet.row(2).hidden = True
        return saved(workbook)
    workbook = opendocument.load(io.BytesIO(ods(About=[["Spring term"]], Data=rows)))
    workbook.spreadsheet.lastChild.childNodes[2].setAttribute("visibility", "filter")
    return saved(workbook)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_hidden_rows_are_a_question(kind):
    content = hiding_the_third_row(kind)
    with pytest.raises(AmbiguousInputError, match='Row 3, "50", is hidden'):
        read_file(content)
    assert contents(read_file(content, ReadOptions(hidden="drop"))) == {"x": [1, 2]}
    assert contents(read_file(content, ReadOptions(hidden="keep"))) == {"x": [1, 50, 2]}


def test_durations_are_seconds():
    rows = [["x"], [datetime.time(0, 3, 20)], [datetime.timedelta(days=1, seconds=1.5)]]
    assert contents(read_file(xlsx(Data=rows))) == {"x": [200, 86_401.5]}
