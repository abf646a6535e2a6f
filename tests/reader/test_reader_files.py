import pytest
from reader_support import cells, contents

from core.data.reader import ReadOptions, read_file, read_typed
from core.errors import AmbiguousInputError, InputError
from core.text.messages import say

XY = {"x": [1.5, 2.25, 3], "y": [10, 20, 40]}
NAMED = {"name": ["a", "b", "c"], "x": [1.5, 2.25, 3]}


def read(text, **options):
    return read_file(text if isinstance(text, bytes) else text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,10\n2.25,20\n3,40",
        "\ufeffx,y\r\n1.5,10\r\n2.25,20\r\n3,40\r\n",
        "x,y\r1.5,10\r2.25,20\r3,40\r",
        "x;y\n1,5;10\n2,25;20\n3;40\n",
        "x\ty\n1,5\t10\n2,25\t20\n3\t40\n",
        "x|y\n1.5|10\n2.25|20\n3|40\n",
        "x y\n1.5 10\n2.25 20\n3 40\n",
        "x y\n1,5 10\n2,25 20\n3,0 40\n",
        "     x    y\n  1.50   10\n  2.25   20\n  3.00   40\n",
        " x , y \n 1.5 , 10\n2.25,\u00a020\n3 ,40 \n",
        '"x", "y"\n"1,5", "10"\n"2,25", "20"\n"3", "40"\n',
        "x,y\n1.5,10,\n2.25,20,\n3,40,\n",
        "x,y,\n1.5,10\n2.25,20,,\n3,40\n",
        ",x,y\n,1.5,10\n,2.25,20\n,3,40\n",
        "\n\nx,y\n\n1.5,10\n,\n2.25,20\n  \n3,40\n\n",
        "sep=;\nx;y\n1,5;10\n2,25;20\n3;40\n",
        "x，y\n１．５，１０\n２．２５，２０\n３，４０\n",
        '"","x","y"\n"1",1.5,10\n"2",2.25,20\n"3",3,40\n',
        '"";"x";"y"\n"1";1,5;10\n"2";2,25;20\n"3";3;40\n',
        '"x" "y"\n"1" 1.5 10\n"2" 2.25 20\n"3" 3 40\n',
        "x\ty\n1\t1.5\t10\n2\t2.25\t20\n3\t3\t40\n",
        "      x   y\n0  1.50  10\n1  2.25  20\n2  3.00  40\n",
        ",x,y\n0,1.5,10\n1,2.25,20\n2,3,40\n",
    ],
)
def test_dialects(text):
    assert contents(read(text)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,g\n1,a\n,b\n0,c\n1,d\n", {"x": [1, None, 0, 1], "g": list("abcd")}),
        ("sex\n1\n2\n2\n1\n2\n", {"sex": [1, 2, 2, 1, 2]}),
        ("dose\nNone\nLow\nNone\nHigh\n", {"dose": ["None", "Low", "None", "High"]}),
        ("passed\nYes\nno\n YES\nyes \nNo\n", {"passed": ["Yes", "no", "YES", "yes", "No"]}),
        ("1\n0\n1\n1\n", {"y": [1, 0, 1, 1]}),
        ("x\n1,5\n2,25\n3,75\n", {"x": [1.5, 2.25, 3.75]}),
        ("1,5\n2\n3,75\n", {"y": [1.5, 2, 3.75]}),
        ("1,05\n2,25\n", {"y": [1.05, 2.25]}),
        ("height\n1.5\n2.5\n", {"height": [1.5, 2.5]}),
        ("wing length\n1.5\n2.5\n", {"wing length": [1.5, 2.5]}),
        ("Length, mm\n1.5\n2.5\n", {"Length, mm": [1.5, 2.5]}),
        ("x;y\r\n0,512;1,5\r\n1,204;2,5\r\n", {"x": [0.512, 1.204], "y": [1.5, 2.5]}),
        ("0,5;1,5\n1,5;2,5\n", {"column 1": [0.5, 1.5], "column 2": [1.5, 2.5]}),
        ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
        ("x,y\n1,2\n3\n4\n5\n", {"x": [1, 3, 4, 5], "y": [2, None, None, None]}),
        ("x\n1.5\nabout 2\n2.5\n", {"x": [1.5, "about 2", 2.5]}),
        ("x\nunknown\n1.5\n2.5\n", {"x": ["unknown", 1.5, 2.5]}),
        ("x\n1.5\n2.5\nunknown\n", {"x": [1.5, 2.5, "unknown"]}),
        ("about 2\n1.5\n2.5\n", {"y": ["about 2", 1.5, 2.5]}),
        ("NA\n1.5\n2.5\n", {"y": [None, 1.5, 2.5]}),
        ("x\n1\n\n2\n\n", {"x": [1, None, 2]}),
        ("lost,5\n1.5,6\n2.5,8\n", {"column 1": ["lost", 1.5, 2.5], "column 2": [5, 6, 8]}),
        ("a,lost\nb,2\na,3\n", {"column 1": list("aba"), "column 2": ["lost", 2, 3]}),
        ("Wing length (mm)\nunknown\n1\n2\n", {"Wing length (mm)": ["unknown", 1, 2]}),
        ("Wing lengths\nlength\n1\n2\n", {"length": [1, 2]}),
        ("height\n1.5\n−2.25\n1300.75\n4\n", {"height": [1.5, -2.25, 1300.75, 4]}),
        ("yes\nno\n3\n", {"y": ["yes", "no", 3]}),
        ("toss\nH\nT\ntoss\nH\n", {"toss": list("HTH")}),
        ("toss,side\nH,a\nT,b\nTotal,2\n", {"toss": list("HT"), "side": list("ab")}),
        ("Ann,yes\nBob,no\n", {"column 1": ["Ann", "Bob"], "column 2": ["yes", "no"]}),
        (",0\n0,1.5\n1,2.5\n", {"0": [1.5, 2.5]}),
        ("x\n1,0,1,1\n", {"y": [1, 0, 1, 1]}),
        ("```\n| x | y |\n|---|---|\n| 1 | 2 |\n```\n", {"x": [1], "y": [2]}),
        ("H\nT\nT\n", {"y": list("HTT")}),
        ("yes\nno\nno\n", {"y": ["yes", "no", "no"]}),
        ("green\nred\nred\nblue\n", {"y": ["green", "red", "red", "blue"]}),
        ("oak\nash\nOak\n", {"y": ["oak", "ash", "Oak"]}),
        ("success\nyes\nno\n", {"success": ["yes", "no"]}),
        ("tree\noak\nash\noak\nash\n", {"tree": ["oak", "ash", "oak", "ash"]}),
        ("city\nNew York\nSan Jose\nNew York\n", {"city": ["New York", "San Jose", "New York"]}),
        ("group\nGroup 1\nGroup 2\n", {"group": ["Group 1", "Group 2"]}),
        ("x\n1.5 cm\n2.5 cm\n", {"x": ["1.5 cm", "2.5 cm"]}),
        ("answer\nYes, often\nNo, never\n", {"answer": ["Yes, often", "No, never"]}),
        ("sex smoker\nm yes\nf no\n", {"sex": ["m", "f"], "smoker": ["yes", "no"]}),
        (
            "home town   wing length\nNew York    1.5\nRome        2.5\n",
            {"home town": ["New York", "Rome"], "wing length": [1.5, 2.5]},
        ),
        ("rating,n\ngood,5\npoor,3\naverage,9\n", {"rating": ["good", "poor", "average"], "n": [5, 3, 9]}),
        ("x\n12%\n8.5 %\n-2.5％\n0\n", {"x": [0.12, 0.085, -0.025, 0]}),
        ("g;x\na;12,5%\nb;(0,5)\nc;0,5-\n", {"g": list("abc"), "x": [0.125, -0.5, -0.5]}),
        ('x\n(5.00)\n5.00-\n$(3)\n"($1,300.50)"\n', {"x": [-5, -5, -3, -1300.5]}),
        ("0:03:20\n1:00:00.5\n3:20\n3/4\n", {"y": [200, 3600.5, "3:20", "3/4"]}),
        ("t,mass\ns,kg\n1,2.5\n2,3\n", {"t": [1, 2], "mass": [2.5, 3]}),
        ("Who,,Size\nname,sex,h\na,m,5\nb,f,7\n", {"name": ["a", "b"], "sex": ["m", "f"], "h": [5, 7]}),
        ("h,,Mean,171\n170,,SD,5\n165,,,\n180,,,\n", {"h": [170, 165, 180]}),
        ("smoker\nyes\nno\nY\nno\n", {"smoker": ["yes", "no", "Y", "no"]}),
        ("x\n0,50\n1,25\nNA\nNA\n", {"x": [0.5, 1.25, None, None]}),
        ("mass\n(g)\n2.5\n3\n", {"mass": [2.5, 3]}),
        ("Q1\nWhich do you prefer?\ntea\ncoffee\ntea\ncoffee\n", {"Q1": ["tea", "coffee"] * 2}),
        ("id,Drink?\n,Response\n7,tea\n9,milk\n", {"id": [7, 9], "Drink?": ["tea", "milk"]}),
        (
            "id,Q1,Q2\nNumber,Your drink,Cups a day\n7,tea,1\n9,milk,2\n",
            {"id": [7, 9], "Q1": ["tea", "milk"], "Q2": [1, 2]},
        ),
        (
            "text?\nHow old are you?\nWhere are you?\nWho are you?\n",
            {"text?": ["How old are you?", "Where are you?", "Who are you?"]},
        ),
        ("h,,\n170,Mean,171\n165,SD,6.6\n178,,\n", {"h": [170, 165, 178]}),
        ("g,h,,,\na,170,,,\nb,165,,Mean,171\nc,178,,,\n,,,n,3\n", {"g": list("abc"), "h": [170, 165, 178]}),
        ("x,X,x\n1,2,3\n", {"x (1)": [1], "X (2)": [2], "x (3)": [3]}),
        ('"","mpg"\n"Fiat",32\n"Volvo",21\n', {"column 1": ["Fiat", "Volvo"], "mpg": [32, 21]}),
        ('size,n\n5" nail,1\n6" nail,2\n', {"size": ['5" nail', '6" nail'], "n": [1, 2]}),
        ("#,x\n1,5\n2,6\n", {"#": [1, 2], "x": [5, 6]}),
        ("1.5,2.5,3.5\n", {"y": [1.5, 2.5, 3.5]}),
        ("HHTH\n", {"y": list("HHTH")}),
        ("x\n1.234\n2.345\n", {"x": [1.234, 2.345]}),
        ("x\n1,234\n2,345.5\n", {"x": [1234, 2345.5]}),
        ("x\n1.234\n2.345,5\n", {"x": [1234, 2345.5]}),
        ("x\n1,234\n1,234,567\n12,34,567\n", {"x": [1234, 1234567, 1234567]}),
        ("x\n1 234\n12\u202f345,5\n1'000\n", {"x": [1234, 12345.5, 1000]}),
        ('x,y\n"1,234",0.5\n"2,345",1\n', {"x": [1234, 2345], "y": [0.5, 1]}),
        ("x;y\n1,234;1\n2,345;2\n", {"x": [1.234, 2.345], "y": [1, 2]}),
        ("x\n−1.5\n–2\n－３\n+4\n1E-2\n.5\n$6\n", {"x": [-1.5, -2, -3, 4, 0.01, 0.5, 6]}),
        ("x\n1\nNA\nn/a\nNaN\n#N/A\nnull\n.\n-\n2\n", {"x": [1, *[None] * 7, 2]}),
        (
            "x\n1\ninf\n1e999\n2024-01-02\n10²\n0x10\n",
            {"x": [1, "inf", "1e999", "2024-01-02", "10²", "0x10"]},
        ),
    ],
)
def test_forms(text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "lines", "noted"),
    [
        ("Wing lengths, spring lab\n\nname, x \na,1.5\n\nb,2.25\nc,3\n,\n", [4, 6, 7], ["Wing lengths"]),
        ("Wing lengths, spring lab\nname,x\na,1.5\nb,2.25\nc,3\n", [3, 4, 5], ["Wing lengths"]),
        ("Lab,\n2 May,\nname,x\na,1.5\nb,2.25\nc,3\n", [4, 5, 6], ["Lab", "2 May"]),
        ("Student:,Ann\nYear:,2024\n\nname,x\na,1.5\nb,2.25\nc,3\n", [5, 6, 7], ["Ann", "2024"]),
        ("# from the lab, room 2\nname;x\na;1,5\nb;2,25\nc;3\n", [3, 4, 5], ["room 2"]),
        ("Wing lengths in spring 2024\nname x\na 1.5\nb 2.25\nc 3\n", [3, 4, 5], ["Wing"]),
        ("sep=,\nname,x\na,1.5\nb,2.25\nc,3\n", [3, 4, 5], []),
        ("name,x\na,1.5\nb,2.25\nc,3\nTotal,6.75\nAverage,2.25\n", [2, 3, 4], ["Total", "Average"]),
        ("name,x\na,1.5\nb,2.25\nc,3\n合計,6.75\n", [2, 3, 4], ["合計"]),
        ("name,x\na,1.5\nb,2.25\nc,3\n,6.75\n", [2, 3, 4], ["6.75"]),
        ("name,x\na,1.5\nb,2.25\nSubtotal,3.75\nc,3\n", [2, 3, 5], ["Subtotal"]),
        ("name,x\na,1.5\nb,2.25\nc,3\n\nSource: the lab, room 2, desk 5\n", [2, 3, 4], ["Source"]),
        ("name,x\na,1.5\nname,x\nb,2.25\nc,3\n", [2, 4, 5], ["repeated header"]),
    ],
)
def test_rows_left_out_are_noted(text, lines, noted):
    reading = read(text)
    assert contents(reading) == NAMED
    assert reading.table.lines.tolist() == lines
    assert len(reading.table.notes) == len(noted)
    assert all(word in say(note) for word, note in zip(noted, reading.table.notes, strict=True))


@pytest.mark.parametrize(
    ("cell", "note"), [("12%", "is 0.12"), ("(5.00)", "is −5"), ("5-", "is −5"), ("0:03:20", "is 200")]
)
def test_other_spellings_of_numbers_are_noted(cell, note):
    (found,) = read(f"x\n{cell}\n0\n").table.columns[0].read().notes
    assert cell in say(found) and note in say(found)


def test_form_export_counts_lines_as_an_editor_does():
    text = '"Time","Any\ncomments?","Score"\n"9:00","one;\n""two"", 3","4"\n"9:05","","5"\n'
    reading = read(text)
    assert contents(reading) == {
        "Time": ["9:00", "9:05"],
        "Any comments?": ['one;\n"two", 3', None],
        "Score": [4, 5],
    }
    assert reading.table.lines.tolist() == [3, 5]


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("cp1252", "Größe", ["Käfer", "Mücke"]),
        ("cp1252", "Réponse", ["très élevé", "bientôt"]),
        ("cp1252", "Año", ["niño", "niña"]),
        ("utf-8", "Результат", ["орёл", "решка"]),
        ("utf-8", "Größe", ["é", "µ"]),
        ("utf-16", "結果", ["表", "裏"]),
        ("shift-jis", "測定の結果", ["はい", "いいえ"]),
        ("gbk", "实验结果", ["正面", "反面"]),
        ("euc-kr", "실험 결과", ["앞면", "뒷면"]),
        ("big5", "實驗結果", ["正面", "反面"]),
        ("gbk", "颜色", ["红", "绿"]),
        ("cp1251", "Ответ", ["да", "нет"]),
    ],
)
def test_encodings(encoding, name, labels):
    text = f"id\t{name}\r\n" + "".join(f"{row}\t{labels[row % 2]}\r\n" for row in range(8))
    assert contents(read(text.encode(encoding)))[name] == labels * 4
    assert contents(read(text.encode(encoding), encoding=encoding))[name] == labels * 4


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-16-le", "utf-32"])
def test_other_encodings_can_be_chosen(encoding):
    assert contents(read("Рост\n1\n2\n".encode(encoding), encoding=encoding)) == {"Рост": [1, 2]}


def test_short_files_in_other_encodings():
    assert contents(read("price\n£1.20\n£3.50\n".encode("cp1252"))) == {"price": [1.2, 3.5]}
    windows = read(b"Probe;Gr\xf6\xdfe\r\nK\xe4fer;1,5\r\nM\xfccke;2,5\r\n")
    assert contents(windows) == {"Probe": ["Käfer", "Mücke"], "Größe": [1.5, 2.5]}
    assert windows.options == ReadOptions("windows-1252", "semicolon", "comma", "yes")
    excel = read("番号\t結果\r\n1\t表\r\n2\t裏\r\n3\t表\r\n".encode("utf-16"))
    assert contents(excel) == {"番号": [1, 2, 3], "結果": ["表", "裏", "表"]}


@pytest.mark.parametrize(
    ("text", "option", "quote", "answers"),
    [
        ("1,0\n0,1\n", "separator", 'Line 1: "1,0"', {"none": [1, 0.1], "comma": [0, 1]}),
        ("1 234\n2 345\n", "separator", 'Line 1: "1 234"', {"none": [1234, 2345], "space": [234, 345]}),
        ("Length, mm\n1,5\n2,5\n", "separator", 'Line 2: "1,5"', {"none": [1.5, 2.5], "comma": [5, 5]}),
        ("x\n12\n1,234\n", "decimal", 'Line 3: "1,234"', {"point": [12, 1234], "comma": [12, 1.234]}),
        ("g;x\na;1.234\nb;2\n", "decimal", 'Line 2: "1.234"', {"point": [1.234, 2], "comma": [1234, 2]}),
        ("x\n1.5\n2\n4\n7.5\n", "doubtful", "Line 5", {"keep": [1.5, 2, 4, 7.5], "drop": [1.5, 2, 4]}),
        ("0\n5.1\n4.9\n", "header", "Line 1", {"yes": [5.1, 4.9], "no": [0, 5.1, 4.9]}),
        ("0,1\n5.1,2.0\n4.9,3.5\n", "header", "Line 1", {"yes": [2, 3.5], "no": [1, 2, 3.5]}),
        ("oak\nash\nelm\n", "header", 'Line 1: "oak"', {"yes": ["ash", "elm"], "no": ["oak", "ash", "elm"]}),
        ("C\nB\nA\nA\nB\n", "header", 'Line 1: "C"', {"yes": list("BAAB"), "no": list("CBAAB")}),
        ("town,2019,2020\nA,1,2\nB,3,5\n", "header", "Line 1", {"yes": [2, 5], "no": [2020, 2, 5]}),
    ],
)
def test_questions_and_their_answers(text, option, quote, answers):
    with pytest.raises(AmbiguousInputError) as asked:
        contents(read(text))
    assert (asked.value.option, set(asked.value.choices)) == (option, set(answers))
    assert quote in str(asked.value) and option in str(asked.value)
    for answer, expected in answers.items():
        assert list(contents(read(text, **{option: answer})).values())[-1] == expected


def test_doubt_about_one_column_leaves_the_others_usable():
    first, second = read("x\ty\n1,234\t5\n2,345\t6\n").table.columns
    assert first.doubt.option == "decimal"
    assert second.doubt is None and cells(second) == [5, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n", "no rows"),
        ("x,y\n,\n", "no rows"),
        ("", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3"),
        ("id,x\n1,1,5\n2,2,5\n", "Line 2"),
        ("a  b  c\n1  2  3\n4     6\n7  8  9\n", "Line 3"),
        ('x,y\n1,"a\n2,b\n3,c\n', "Line 2 opens"),
        ('x,y\n1,"a\n2,b\n3,"c\n4,d\n', "Line 2 opens"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "CSV"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        contents(read(text))


@pytest.mark.parametrize("option", ["encoding", "separator", "decimal", "header"])
@pytest.mark.parametrize("value", ["nonsense", "hex", "\0"])
def test_options_are_checked(option, value):
    with pytest.raises(InputError, match=option):
        ReadOptions(**{option: value})


def test_cells_far_below_the_sample_are_still_examined():
    text = "x;y\n" + "1;a\n" * 50_000 + "x;y\n2,5;b\nabout 2\nTotal;\n3;c\n"
    for reading in read(text), read_typed(text):
        x, y = contents(reading).values()
        assert (x[-4:], y[-4:]) == ([1, 2.5, "about 2", 3], ["a", "b", None, "c"])
        assert reading.table.lines[-3:].tolist() == [50_003, 50_004, 50_006]
