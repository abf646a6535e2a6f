"""From a table's cells to observations: choose columns, skip what is missing, refuse what is impossible."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from .. import limits
from ..arrays import Bools, Floats, Ints, Values, quietly
from ..digits import counted, show
from ..errors import AmbiguousInputError, InputError, UnusableRowsError, listed, quoted, unknown
from ..families.family import COUNT
from ..model import Likelihood
from ..model.likelihood import labelled
from . import outcomes
from .observations import Observations
from .table import Column, Table


@dataclass(frozen=True)
class Selection:
    column: str = ""
    counts: str = ""
    success: str = ""
    skip: bool = False
    """Leave out unusable rows instead of refusing them."""


def find_column(table: Table, name: str) -> Column:
    exact = [column for column in table.columns if column.name == name]
    alike = exact or [column for column in table.columns if outcomes.key(column.name) == outcomes.key(name)]
    if len(alike) > 1:
        raise InputError(f"Several columns are called {quoted(name)}. Give each its own name.")
    if not alike:
        raise unknown("column", name, [column.name for column in table.columns])
    return alike[0]


def _observed_column(table: Table, name: str, taken: list[Column]) -> Column:
    if name:
        return find_column(table, name)
    free = [column for column in table.columns if column not in taken]
    if not free:
        raise InputError("No column is left for the observations. Add one, called y.")
    candidates = [column for column in free if column.name.casefold() == "y"] or free
    if len(candidates) > 1:
        names = [column.name for column in free]
        message = f"Say which column holds the observations: {listed(map(quoted, names))}."
        raise AmbiguousInputError(message, "column", {name: name for name in names})
    return candidates[0]


def used_columns(table: Table, likelihood: Likelihood, selection: Selection) -> list[Column]:
    """The observed column, then the constants' in order, then any frequencies."""
    others = [find_column(table, name) for _, name in likelihood.columns.values()]
    others += [find_column(table, selection.counts)] if selection.counts else []
    return [_observed_column(table, selection.column, others), *others]


def _numbers(column: Column, used: Ints) -> Floats:
    if column.doubt:
        raise column.doubt
    return column.numbers if len(used) == len(column.numbers) else column.numbers[used]


@quietly
def impossible(likelihood: Likelihood, y: Floats, columns: Mapping[str, Values]) -> Bools:
    """Values that no setting of the open parameters could produce."""
    family = likelihood.family
    bad: Bools = ~family.values.holds(y) | (
        np.abs(y) > (limits.LARGEST_COUNT if family.discrete else limits.LARGEST_NUMBER)
    )
    if family.period:
        return bad
    lower, upper = family.support(*(np.nan if v is None else v for v in likelihood.arguments((), columns)))
    bad |= (y < lower) | (y > upper)
    for name in family.caps:
        bad |= y > columns.get(name, likelihood.known.get(name, np.inf))
    return bad


def allowed_values(likelihood: Likelihood, labels: tuple[str, ...] = ()) -> str:
    if labels:
        return listed(map(quoted, labels))
    family = likelihood.family
    given = [f"{name} = {show(value, 6)}" for name, value in likelihood.known.items()]
    given += [
        f"{own} from column {quoted(name)}"
        for own, (_, name) in likelihood.columns.items()
        if family.bounds or own in family.caps
    ]
    fits = (
        f" that is possible with {listed(given, 'and')}"
        if given and (family.bounds or family.caps) and not family.period
        else ""
    )
    return f"{family.values.words}{fits}"


def _places(table: Table, rows: Ints) -> str:
    where = listed(map(str, table.lines[rows[:6]]), "and") if len(rows) <= 6 else f"{table.lines[rows[0]]} and on"
    return f"{table.place}{'s' * (len(rows) > 1)} {where}"


def _refusal(table: Table, row: int, column: Column, wanted: str, count: int) -> UnusableRowsError:
    where = f"{table.place.capitalize()} {table.lines[row]}"
    where += f", column {quoted(column.name)}" if len(table.columns) > 1 else ""
    others = f" {counted(count - 1, 'more row')} cannot be used either." if count > 1 else ""
    return UnusableRowsError(f"{where}: {quoted(column.text(row))} is not usable; {wanted}.{others}", count)


def observe(table: Table, likelihood: Likelihood, selection: Selection) -> tuple[Likelihood, Observations]:
    """The likelihood comes back too, since a categorical one may take its labels from the data."""
    family, size = likelihood.family, len(table.lines)
    if size == 0 and len(table.columns) == 1:
        column = table.columns[0]
        constants, frequency = dict.fromkeys(likelihood.columns, column), None
    else:
        column, *others = used_columns(table, likelihood, selection)
        constants = dict(zip(likelihood.columns, others, strict=False))
        frequency = others[-1] if selection.counts else None
    missing = np.logical_or.reduce([c.missing for c in (column, *constants.values(), frequency) if c])
    used = np.flatnonzero(~missing)
    if size and not len(used):
        raise InputError(
            f"There are no usable rows: every one lacks a value for {quoted(column.name)} or its constants."
        )

    labels: tuple[str, ...] = ()
    if likelihood.has_labels:
        likelihood = likelihood if likelihood.names else labelled(outcomes.sorted_labels(column, used))
        if not likelihood.names:
            raise InputError("With no data yet, categorical needs its labels, as in categorical(red, green, blue).")
        labels, y = likelihood.names, outcomes.categories(column, used, likelihood.names)
    elif family.values.upper == 1 and family.discrete:
        y, labels = outcomes.yes_or_no(column, used, selection.success)
    else:
        y = _numbers(column, used)
    counts = _numbers(frequency, used) if frequency else None
    written = {own: _numbers(source, used) for own, source in constants.items()}
    with np.errstate(all="ignore"):
        columns = {own: values ** likelihood.columns[own][0].power for own, values in written.items()}

    def faults() -> Iterator[tuple[Bools, Column, str]]:
        if frequency and counts is not None:
            yield (
                ~COUNT.holds(counts) | (counts > limits.LARGEST_COUNT),
                frequency,
                f"a frequency must be {COUNT.words}",
            )
        for own, values in written.items():
            parameter = likelihood.columns[own][0].parameter
            unfit = ~parameter.range.holds(values) | (np.abs(values) > limits.LARGEST_NUMBER)
            yield unfit, constants[own], f"{parameter.name} must be {parameter.range.words}"
        largest = limits.LARGEST_COUNT if family.discrete else limits.LARGEST_NUMBER
        yield np.abs(y) > largest, column, f"the limit on its size is {largest:g}"
        yield (
            impossible(likelihood, y, columns),
            column,
            f"{family.name} needs {allowed_values(likelihood, labels)}",
        )

    found = list(faults())
    bad = np.logical_or.reduce([rows for rows, _, _ in found])
    notes = list(table.notes)
    if missing.any():
        notes.append(
            f"Skipped {counted(missing.sum(), 'row')} with a missing value ({_places(table, np.flatnonzero(missing))})."
        )
    data = Observations(y, counts, columns, labels, notes=tuple(notes), name=column.name)
    if not bad.any():
        return likelihood, data
    if not selection.skip or bad.all():
        first = int(bad.argmax())
        _, source, wanted = next(fault for fault in found if fault[0][first])
        raise _refusal(table, used[first], source, wanted, int(bad.sum()))
    notes.append(f"Skipped {counted(bad.sum(), 'unusable row')} ({_places(table, used[bad])}).")
    return likelihood, replace(data, notes=tuple(notes)).take(~bad)
