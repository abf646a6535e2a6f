import csv
import io
import random

from hypothesis import given, settings
from hypothesis import strategies as st
from reader_support import cells, contents

from core.data.reader import CHOICES, ReadOptions, read_file, read_typed
from core.errors import InputError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
NAMES = ["x", "Größe", "wing length", "結果", "mass (g)", "Q1", "count"]
LABELS = ["red", "None", "New York", "表", "a, b", 'say "hi"', "two\nlines", "p;q"]
# Two decimals, so that no cell can be mistaken for grouped thousands.
amounts = st.integers(-(10**8), 10**8).map(lambda cents: cents / 100)


def written(value, decimal, group):
    if not isinstance(value, float):
        return "NA" if value is None else value
    return f"{value:,.2f}".translate({ord(","): group, ord("."): decimal})


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    size = draw(st.integers(2, 12))
    table = {}
    for name in names:
        values = st.sampled_from(LABELS) if table and draw(st.booleans()) else amounts
        rest = st.lists(values | st.none(), min_size=size - 1, max_size=size - 1)
        table[name] = [draw(values), *draw(rest)]
    return table


@seeded
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Results of the spring lab\n\n"]),
    trailing=st.sampled_from([[], [""]]),
)
def test_a_table_in_any_dialect_is_read_back(table, separator, marks, quoting, ending, encoding, title, trailing):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerow([*table, *trailing])
    for row in zip(*table.values(), strict=True):
        writer.writerow([*(written(value, *marks) for value in row), *trailing])
    assert contents(read_file((title + text.getvalue()).encode(encoding))) == table


@seeded
@given(
    values=st.lists(amounts, min_size=2, max_size=20),
    style=st.sampled_from([*((gap, ".") for gap in (" ", ",", ", ", "\n")), (" ", ","), ("; ", ","), ("\t", ",")]),
)
def test_typed_numbers_are_read_back(values, style):
    gap, decimal = style
    assert contents(read_typed(gap.join(written(value, decimal, "") for value in values))) == {"y": values}


PIECES = [
    *"\n\n\n\n,,,;\t| \"'.-#01259HTxy\r\0\ufeff\u00a0表，２",
    *("1,234", "1.5", "NA", "Total", "sep=;\n", "  ", "yes", "1e999", "Source: a", "a long title here"),
]


def test_noise_gives_a_table_or_a_clean_refusal():
    chance = random.Random(0)
    for _ in range(1500):
        text = "".join(chance.choices(chance.sample(PIECES, 12), k=chance.randrange(30)))
        options = ReadOptions(**{k: chance.choice(v) for k, v in CHOICES.items() if chance.random() < 0.15})
        content = text.encode() if chance.random() < 0.9 else chance.randbytes(20)
        for read, given_input in ((read_typed, text), (read_file, content)):
            try:
                table = read(given_input, options).table
            except InputError as error:
                assert str(error).isprintable(), (given_input, options)
            else:
                assert table.columns, (given_input, options)
                assert {len(cells(column)) for column in table.columns} == {len(table.lines)}
