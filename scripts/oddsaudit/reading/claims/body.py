"""Matches the rows of a table to its columns, and notices cells that fit none."""

import difflib
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from oddsaudit.base.fields import quote
from oddsaudit.model.registry import game_names, parameters_of
from oddsaudit.reading.claims.header import Block, Header
from oddsaudit.reading.claims.layout import Section
from oddsaudit.reading.claims.names import metrics_by_stems, stems_of, words_in
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank, looks_numeric
from oddsaudit.reading.log import Log

_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|all|mean|average|avg|overall)\W*|[Σ∑]", re.I)
_CUT_DECIMALS = re.compile(r"[-−]?\d+,\d+\s?%?")
_CUT_THOUSANDS = re.compile(r"[-−]?\d{1,3},\d{3}(\.\d+)?")


def block_rows(table: Section, separator: str, log: Log) -> Iterator[tuple[Block, Row]]:
    """Each row, as wide as the header, with each of the blocks in which it claims something."""
    header = table.header
    if not header.blocks:
        return
    _check_other_columns(table, log)
    for row in table.rows:
        if misfit := _misfit(row, header, separator):
            log.problem(*misfit)
            continue
        if len(row) < len(header.cells):
            row += tuple(cell_at(row, cell.column) for cell in header.cells[len(row) :])
        blocks = [block for block in header.blocks if _has_value(block, row)]
        for block in blocks:
            if _is_total(block, row, header):
                log.skipped(_part(block, row), "which sums up other rows")
            else:
                yield block, row
        if not blocks:
            log.skipped(row, "which has no number to check")
        elif len(blocks) < len(header.blocks):
            _note_blocks_without_values(header, blocks, row, log)


def _has_value(block: Block, row: Row) -> bool:
    return not all(is_blank(row[column.number - 1].text) for column in block.values)


def _is_total(block: Block, row: Row, header: Header) -> bool:
    keys = [row[column.number - 1].text for column in block.keys]
    # Left of the keys, "mean" can be an ordinary label.
    label = "" if 1 in header.columns else row[0].text
    return label.casefold() == "total" or any(map(_TOTAL.fullmatch, keys if any(keys) else [label]))


def _part(block: Block, row: Row) -> Row:
    return tuple(row[column.number - 1] for column in block.columns)


def _note_blocks_without_values(header: Header, used: list[Block], row: Row, log: Log) -> None:
    for block in set(header.blocks).difference(used):
        own = tuple(row[c.number - 1] for c in block.columns if c not in used[0].columns)
        if not all(is_blank(cell.text) for cell in own):
            log.skipped(own, "which has no number to check")


def _misfit(row: Row, header: Header, separator: str) -> tuple[Cell, str] | None:
    """Where and why the row's cells may not be under the names that they belong to."""
    first = row[0]
    if len(row) == 1 and len(header.cells) > 1 and not first.text.isdigit():
        return first, f"{quote(first.text)} is not split into cells the way the header is"
    if separator == "," and len(row) > len(header.cells) and (cell := _cut_number(row, header)):
        return cell, (
            "this line has more cells than the header; if a comma has cut a number in two, "
            "put the number in quotes or write it without the comma"
        )
    if separator == " " and len(row) < len(header.cells) and not _ends_early(row, header):
        return row[-1], (
            "this line has fewer cells than the header, and spaces do not show which are "
            "empty; write a dash in each empty cell"
        )
    return None


def _cut_number(row: Row, header: Header) -> Cell | None:
    """The first part of what may have been one number, such as 54,3% or 10,000."""
    values = [column.number for block in header.blocks for column in block.values]
    has_points = any("." in row[number - 1].text for number in values)
    for number in header.columns:
        joined = f"{row[number - 1].text},{row[number].text}"
        if _CUT_THOUSANDS.fullmatch(joined):
            return row[number - 1]
        if number in values and not has_points and _CUT_DECIMALS.fullmatch(joined):
            return row[number - 1]
    return None


def _ends_early(row: Row, header: Header) -> bool:
    """True of a triangle's row, which stops at its last seat, and beside a shorter block."""
    if any(block.columns[0].number == len(row) + 1 for block in header.blocks[1:]):
        return True
    players = (c.number for c in header.columns.values() if c.name.parameter == "players")
    last = header.columns.get(len(row))
    return bool(last and any(cell_at(row, n).text == str(last.name.seat) for n in players))


def _check_other_columns(table: Section, log: Log) -> None:
    header = table.header
    leftmost = next(cell.column for cell in header.cells if cell.text)
    read = header.columns
    unread = (cell for row in table.rows for cell in row if cell.column not in read and cell.text)
    numeric, unnamed = set(), set()
    for cell in unread:
        if cell_at(header.cells, cell.column).text:
            if looks_numeric(cell.text):
                numeric.add(cell.column)
        elif cell.column > leftmost and looks_numeric(cell.text):
            log.problem(cell, f"{quote(cell.text)} stands in a column without a name")
        elif cell.column not in unnamed and not is_blank(cell.text):
            unnamed.add(cell.column)
            log.remark(cell, "ignored", "this column, which has no name")
    given = {column.name.parameter for column in header.columns.values()}
    for head in header.cells:
        if not head.text or head.column in header.columns:
            continue
        if head.column in numeric and (name := _resembles(head.text)) and name not in given:
            advice = f"name it '{name}', or else remove it or add a column '{name}'"
            log.problem(head, f"{quote(head.text)} may be the parameter {name}; {advice}")
        else:
            log.remark(head, "ignored", f"the column {quote(head.text)}")


def _resembles(text: str) -> str | None:
    """A parameter whose default would be taken in silence if this column were ignored."""
    words = words_in(text[:100])
    metrics = (stems for game in game_names() for stems in metrics_by_stems(game))
    if any(map(stems_of(words).issuperset, metrics)):  # "winnings less the ante"
        return None
    for word in words:
        for name in difflib.get_close_matches(word, _numeric_defaults(), n=1, cutoff=0.85):
            if f"{word}s" != name:  # "player 3 s.e." is about a seat
                return name
    return None


@cache
def _numeric_defaults() -> list[str]:
    fields = (item for game in game_names() for item in parameters_of(game).model_fields.items())
    return [name for name, field in fields if isinstance(field.default, int | Fraction)]
