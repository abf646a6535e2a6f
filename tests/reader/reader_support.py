import math


def cells(column):
    """Numbers as floats, gaps as None and the rest as text."""
    return [
        None if missing else column.text(row) if math.isnan(number) else float(number)
        for row, (number, missing) in enumerate(zip(column.numbers, column.missing, strict=True))
    ]


def contents(reading):
    for column in reading.table.columns:
        if column.doubt:
            raise column.doubt
    return {column.name: cells(column) for column in reading.table.columns}
