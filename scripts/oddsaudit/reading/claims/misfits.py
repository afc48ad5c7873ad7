"""Notices a line of text whose cells may not stand under the names that they belong to."""

import re

from oddsaudit.reading.claims.blocks import ColumnBlock
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, cell_at

_CUT_DECIMALS = re.compile(r"[-−]?\d+,\d+\s?%?")
_CUT_THOUSANDS = re.compile(r"[-−]?\d{1,3},\d{3}(\.\d+)?")


def find_misfit(
    row: Row, header: Row, blocks: list[ColumnBlock], separator: str
) -> tuple[Cell, str] | None:
    """Returns a cell and a message if a line's cells may have slipped from under their header.

    That happens where a comma cuts "54,3%" in two, or where spaces hide an empty cell.
    """
    if separator == "," and len(row) > len(header) and (cell := _cut_number(row, header, blocks)):
        return cell, (
            "this line has more cells than the header; if a comma has cut a number in two, "
            "put the number in quotes or write it without the comma"
        )
    is_short = separator == " " and 1 < len(row) < len(header) and blocks
    if is_short and (is_figure(row[0].text) or blocks[0].texts) and not _ends_early(row, blocks):
        return row[-1], (
            "this line has fewer cells than the header, and spaces do not show which are "
            "empty; write a dash in each empty cell"
        )
    return None


def _cut_number(row: Row, header: Row, blocks: list[ColumnBlock]) -> Cell | None:
    """Returns the first half of a number that a comma may have cut in two, such as 54,3%."""
    values = [c.number for block in blocks for c in block.numbers if c.number <= len(header)]
    has_points = any("." in row[number - 1].text for number in values)
    for number in range(1, len(header) + 1):
        joined = f"{row[number - 1].text},{row[number].text}"
        if _CUT_THOUSANDS.fullmatch(joined):
            return row[number - 1]
        if number in values and not has_points and _CUT_DECIMALS.fullmatch(joined):
            return row[number - 1]
    return None


def _ends_early(row: Row, blocks: list[ColumnBlock]) -> bool:
    """Tells whether a short row has a reason: it stops at its last seat, or at a block's end."""
    for block in blocks:
        last = next((column for column in block.numbers if column.number == len(row)), None)
        players = block.key("players")
        if last and players and cell_at(row, players.number).text == str(last.label.seat):
            return True
        if last and last is block.numbers[-1] and len(blocks) > 1:
            return True
    return False
