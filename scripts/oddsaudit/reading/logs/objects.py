"""A log as objects: JSON lines, the results of a Python function, or a DataFrame."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.logs.batches import Batch, Records
from oddsaudit.reading.logs.text import Block

MISSING = "(missing)"  # unlike a null, which in a column of seats says that nobody won
_ROWS_AT_ONCE = 1 << 16


def is_json_lines(start: str) -> bool:
    """One object that holds lists is not a game, but all games by column."""
    try:
        objects, _ = _parse(1, "\n".join(start.split("\n", 4)[:4]), "")
    except InputError:
        return False
    return len(objects) > 1 or any(not any(map(_is_nested, each.values())) for each in objects)


def read_json_lines(blocks: Iterable[Block], name: str) -> Records:
    return Records(name, (_batch(*_parse(start, text, name)) for start, text, _ in blocks))


def read_results(results: Iterable[object], name: str, unit: str = "game") -> Records:
    """A result is a mapping, a named tuple or a dataclass; the parts of others are numbered."""

    def batches() -> Iterator[Batch]:
        rest, start = iter(results), 1
        while some := list(islice(rest, _ROWS_AT_ONCE)):
            yield _batch(some, range(start, start + len(some)))
            start += len(some)

    return Records(name, batches(), unit)


def read_frame(frame: pd.DataFrame, name: str) -> Records:
    named_levels = [level for level in frame.index.names if level and level not in frame.columns]
    frame = frame.reset_index(named_levels) if named_levels else frame
    headers = [" ".join(map(str, h)) if isinstance(h, tuple) else str(h) for h in frame.columns]
    frame = frame.set_axis(headers, axis=1)
    if any(map(_is_nested, frame.head(1).to_numpy().flat)):
        rows = frame.itertuples(index=False)
        return read_results((dict(zip(headers, row, strict=True)) for row in rows), name, "row")
    starts = range(0, len(frame), 4 * _ROWS_AT_ONCE)
    parts = ((start, frame.iloc[start : start + starts.step]) for start in starts)
    batches = (Batch(part, start + 1 + np.arange(len(part))) for start, part in parts)
    return Records(name, batches, "row")


def _parse(start: int, lines: str, name: str) -> tuple[list[dict[str, object]], list[int]]:
    """Also takes one array that has an object on each line."""
    objects, places = [], []
    for line, text in enumerate(lines.split("\n"), start):
        text = text.strip().removesuffix(",")
        if text in ("", "[", "]") or text.startswith("#"):
            continue
        try:
            found = json.loads(text)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise InputError(f"{name}, line {line}: {quote(text)} is not a JSON object")
        objects.append(found)
        places.append(line)
    return objects, places


def _batch(results: Sequence[object], places: Sequence[int]) -> Batch:
    rows = [_flatten(_fields(result)) for result in results]
    headers = dict.fromkeys(header for row in rows for header in row)
    columns = {header: [row.get(header, MISSING) for row in rows] for header in headers}
    return Batch(pd.DataFrame(columns, dtype=object), np.array(places, np.int64))


def _fields(result: object) -> Mapping[object, object]:
    if isinstance(result, Mapping):
        return result
    if dataclasses.is_dataclass(result) and not isinstance(result, type):
        return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    parts = list(result) if isinstance(result, tuple | list | np.ndarray) else [result]
    return dict(zip(getattr(result, "_fields", range(1, len(parts) + 1)), parts, strict=True))


def _flatten(fields: Mapping[object, object]) -> dict[str, object]:
    """A list or mapping holds something for each seat; `params` holds parameters."""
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
            flat[str(key)] = value
    return flat


def _cell(value: object) -> object:
    return str(value) if _is_nested(value) else value


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping | list | tuple | np.ndarray)
