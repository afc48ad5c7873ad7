"""Reads JSON as tables: a list of records, one record on each line, or another layout of pandas.

A number is kept as its text, since the digits that are written are the digits that are claimed.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.headed import ColumnName, table_with_header
from oddsaudit.reading.formats.spans import RowBuilder

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_NEXT = re.compile(r"\S")
_NOT_JSON = re.compile(r"^[ \t]*(?:```.*|(?://|#)(.*))", re.MULTILINE)  # a fence, or a comment
_NEXT_RECORD = re.compile(r"[\]}]\s*+,?\s*+[\[{]")
_PARAMETERS = ("params", "parameters")

_FlatRecord = dict[ColumnName, str]
_RecordsAndCaptions = tuple[list[_FlatRecord], tuple[str, ...]]  # with its captions


def read_json(text: str, name: str) -> list[Grid]:
    """Returns a grid for each table in the JSON. Comments and values beside it are its captions."""
    _check_size(text, name)
    comments = tuple(filter(None, map(str.strip, _NOT_JSON.findall(text))))
    values = list(_parsed_values(_NOT_JSON.sub("", text), name))
    builder = RowBuilder(name)
    grids: list[Grid] = []
    said_in_all = 0
    for records, said in _tables(values[0] if len(values) == 1 else values, comments, name):
        said_in_all += sum(map(len, said))
        limits.CAPTIONS.check(said_in_all, name)
        names = list(dict.fromkeys(key for record in records for key in record))
        limits.COLUMNS.check(len(names), name)
        limits.CELLS.check(len(names) * len(records), name)
        area = f"table {len(grids) + 1}"
        body = ([record.get(key, "") for key in names] for record in records)
        if rows := builder.rows(table_with_header(names, body, area)):
            captions = tuple(Cell(words, 0, 1, area=f"beside {area}") for words in said)
            grids.append(Grid(name, rows, captions=captions))
    return grids


def _check_size(text: str, name: str) -> None:
    """Refuses too many values or records before they are parsed, by the signs between them."""
    limits.CELLS.check(text.count(","), name)
    limits.ROWS.check(
        sum(1 for _ in islice(_NEXT_RECORD.finditer(text), limits.ROWS.most + 1)), name
    )


def _parsed_values(text: str, name: str) -> Iterator[Any]:
    """Yields each JSON value in the text: one for a plain file, and many for JSON lines."""
    position = 0
    while start := _NEXT.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{name}, {place}: not valid JSON ({error.msg}); mend it") from None
        yield value


def _tables(value: Any, captions: tuple[str, ...], name: str) -> Iterator[_RecordsAndCaptions]:
    """Yields the records and the captions of each table within a JSON value, however nested.

    In {"players": 3, "results": [...]} the list is a table, with "players: 3" and "results" as
    captions.
    """
    limits.CELL_LENGTH.check(max(map(len, captions), default=0), name)
    try:
        records = _records(value)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    if records is not None:
        limits.ROWS.check(len(records), name)
        yield [dict(_flattened(record)) for record in records], captions
        return
    inner = {key: part for key, part in value.items() if _holds_records(part)}
    beside = dict(_flattened({key: part for key, part in value.items() if key not in inner}))
    if not inner:
        yield [beside], captions
    said = [f"{' '.join(key)}: {text}" for key, text in beside.items() if text]
    for key, part in inner.items():
        yield from _tables(part, (*captions, *said, key), name)


def _holds_records(value: Any) -> bool:
    """Tells whether the value is a list of objects or of lists, or an object with one inside."""
    if isinstance(value, dict):
        return any(map(_holds_records, value.values()))
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _records(value: Any) -> list[dict[str, Any]] | None:
    """Returns the rows of a value that is one table, or None if the value is some other object.

    A table is a list of records, a list of rows under a header, an object of equally long columns
    or of alike records, or pandas' layout "split" or "table".
    """
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return _keyed_by_header(value[0], value[1:])
        return [row if isinstance(row, dict) else {"": row} for row in value]
    if isinstance(value.get("data"), list):
        if "schema" in value:
            return _records(value["data"])
        if isinstance(value.get("columns"), list) and isinstance(value.get("index", []), list):
            return _with_row_labels(
                _keyed_by_header(value["columns"], value["data"]), value.get("index", [])
            )
    parts = list(value.values())
    if not parts or _holds_records(value):
        return None
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return _keyed_by_header(list(value), list(map(list, zip(*parts, strict=True))))
    if not all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        return None
    if all(map(str.isdecimal, parts[0])):  # the keys of each column are the rows' labels
        rows = [{key: part[label] for key, part in value.items()} for label in parts[0]]
        return _with_row_labels(rows, list(parts[0]))
    return _with_row_labels(parts, list(value))


def _keyed_by_header(header: list[Any], rows: list[Any]) -> list[dict[str, Any]]:
    """Turns each row into a record with the header's names as keys.

    Raises ValueError if a name is repeated, or a row is longer than the header.
    """
    names = [_text(part) for part in header]
    rows = [row if isinstance(row, list) else [row] for row in rows]
    if len(set(names)) < len(names) or any(len(row) > len(names) for row in rows):
        raise ValueError("a list of rows must start with a header that names each column once")
    return [dict(zip(names, row, strict=False)) for row in rows]


def _with_row_labels(records: list[dict[str, Any]], labels: list[Any]) -> list[dict[str, Any]]:
    """Puts each record's label first, under an empty name, unless the labels are 0, 1, 2, ..."""
    if len(labels) != len(records) or labels == [str(n) for n in range(len(labels))]:
        return records
    return [{"": label, **record} for label, record in zip(labels, records, strict=True)]


def _flattened(record: dict[str, Any], above: ColumnName = ()) -> Iterator[tuple[ColumnName, str]]:
    """Yields each value of a record with its path of keys: {"a": {"b": 1}} gives ("a", "b"), "1".

    The keys "params" and "parameters" are left out of a path.
    """
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, above if key in _PARAMETERS else (*above, key))
        else:
            yield (*above, key), _text(value)


def _text(value: Any) -> str:
    """Returns a JSON value as a cell's text: null is empty, and a list reads "[1, 2]"."""
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else str(value).encode(errors="replace").decode()
