"""What the readers of .xlsx and .ods share: sheets' names, and cells that hold no number."""

import re

from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.numbers import DATE_ADVICE

UNCALCULATED = (
    "a formula without a saved result; "
    "open the workbook in a spreadsheet program, recalculate it and save it again"
)
_DEFAULT_NAME = re.compile(
    r"(Sheet|Tabelle|Feuil|Feuille|Hoja|Foglio|Blad|Лист|גיליון|シート) ?\d*"
)


def name_as_caption(sheet: str) -> tuple[Cell, ...]:
    """Returns a sheet's name as its one caption, or none for a default name such as "Sheet1"."""
    if _DEFAULT_NAME.fullmatch(sheet):
        return ()
    return (Cell(sheet, 0, 1, sheet, area=f"the name of sheet {sheet}"),)


def date_fault(date: str) -> str:
    """Returns the message for a cell that holds a date where a number is expected."""
    return f"the cell holds the date or time {date}; {DATE_ADVICE}"


def error_fault(error: str) -> str:
    """Returns the message for a cell that shows an error such as #DIV/0!."""
    return f"the cell shows the error {error}"
