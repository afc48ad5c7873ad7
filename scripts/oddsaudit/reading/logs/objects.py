"""Reads a log of objects: the results of a Python function, parsed lines, or a DataFrame."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice

import numpy as np
import pandas as pd

from oddsaudit.reading.formats.limits import COLUMNS
from oddsaudit.reading.logs.batches import Batch, OpenLog

MISSING = "(missing)"  # unlike a null, which in a column of seats says that nobody won
_PLAIN = (str, float, bool, type(None), np.generic)
_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE = 1 << 16, 1 << 21


def read_results(results: Iterable[object], name: str, unit: str = "game") -> OpenLog:
    """Opens Python objects, one for each game, as a log.

    A mapping, a named tuple or a dataclass names its columns; the parts of others are numbered.
    """
    return OpenLog(name, batches_of(enumerate(results, 1), name), unit)


def batches_of(results: Iterable[tuple[int, object]], name: str) -> Iterator[Batch]:
    """Yields results, each of which comes with its place, as batches with a column for each key."""
    rest = iter(results)
    while True:
        places, rows, headers = [], [], dict[str, object]()
        for place, result in islice(rest, _ROWS_AT_ONCE):
            places.append(place)
            rows.append(_flatten(_fields(result)))
            headers |= rows[-1]
            if len(headers) > _MOST_CELLS_AT_ONCE / len(rows) or len(headers) > COLUMNS.most:
                break
        if not rows:
            return
        COLUMNS.check(len(headers), name)
        columns = {header: [row.get(header, MISSING) for row in rows] for header in headers}
        yield Batch(pd.DataFrame(columns, dtype=object), np.array(places, np.int64))


def read_frame(frame: pd.DataFrame, name: str) -> OpenLog:
    """Opens a DataFrame as a log. Named levels of its index become columns."""
    COLUMNS.check(len(frame.columns), name)
    named_levels = [level for level in frame.index.names if level and level not in frame.columns]
    frame = frame.reset_index(named_levels) if named_levels else frame
    headers = [" ".join(map(str, h)) if isinstance(h, tuple) else str(h) for h in frame.columns]
    frame = frame.set_axis(headers, axis=1)
    if any(map(is_nested, frame.head(1).to_numpy().flat)):
        rows = frame.itertuples(index=False)
        return read_results((dict(zip(headers, row, strict=True)) for row in rows), name, "row")
    starts = range(0, len(frame), 4 * _ROWS_AT_ONCE)
    parts = ((start, frame.iloc[start : start + starts.step]) for start in starts)
    batches = (Batch(part, start + 1 + np.arange(len(part))) for start, part in parts)
    return OpenLog(name, batches, "row")


def without_numpy(text: str) -> str:
    """Rewrites numbers that NumPy printed as plain ones: `np.float64(1.5)` as 1.5, `2.` as 2."""
    return re.sub(r"np\.\w+\(([^()]*)\)|np\.(True|False)_|(\d)\.(?![\de])", r"\1\2\3", text)


def spread_lists(batch: Batch, names: Mapping[str, str]) -> Batch:
    """Gives each seat a column, under its name, where a column holds lists as text: "[4, 0]"."""
    cells = batch.cells
    for header, name in names.items():
        if str(cells[header].iloc[0]).startswith(("[", "(")):
            texts = cells[header].astype(str).map(without_numpy).str.strip("[]() ,")
            seats = texts.str.split(r"[,\s]+", n=COLUMNS.most, expand=True, regex=True)
            seats.columns = [f"{name} {seat + 1}" for seat in range(seats.shape[1])]
            cells = pd.concat([cells.drop(columns=header), seats], axis=1)
    return Batch(cells, batch.places)


def _fields(result: object) -> Mapping[object, object]:
    """Returns one game's result as a mapping, whose keys are numbers if its parts have no names."""
    if isinstance(result, Mapping):
        return result
    if dataclasses.is_dataclass(result) and not isinstance(result, type):
        return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    parts = list(result) if isinstance(result, tuple | list | np.ndarray) else [result]
    return dict(zip(getattr(result, "_fields", range(1, len(parts) + 1)), parts, strict=True))


def _flatten(fields: Mapping[object, object]) -> dict[str, object]:
    """Spreads nested values into columns: {"money": [4, 0]} gives "money 1" and "money 2".

    The entries of `params` keep their own names, and `stacks` is written as 3+5+8.
    """
    flat: dict[str, object] = {}
    for key, value in fields.items():
        if isinstance(value, Mapping):
            prefix = "" if key in ("params", "parameters") else f"{key} "
            flat |= {f"{prefix}{inner}": _cell(part) for inner, part in value.items()}
        elif isinstance(value, list | tuple | np.ndarray) and key == "stacks":
            flat[key] = "+".join(map(str, value))
        elif isinstance(value, list | tuple | np.ndarray):
            flat |= {f"{key} {seat}": _cell(part) for seat, part in enumerate(value, 1)}
        else:
            flat[str(key)] = _cell(value)
    return flat


def _cell(value: object) -> object:
    """Returns a value that pandas can count and compare: a huge number, or a set, as its text."""
    if type(value) is int:
        return value if value.bit_length() < 64 else f"{Decimal(value):e}"
    return value if isinstance(value, _PLAIN) else str(value)


def is_nested(value: object) -> bool:
    """Tells whether a value is a mapping or a list of other values."""
    return isinstance(value, Mapping | list | tuple | np.ndarray)
