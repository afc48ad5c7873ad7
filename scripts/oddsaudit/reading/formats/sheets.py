"""What .xlsx and .ods workbooks have in common: sheets' names, and cells that hold no number."""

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
    if _DEFAULT_NAME.fullmatch(sheet):
        return ()
    return (Cell(sheet, 0, 1, sheet, area=f"the name of sheet {sheet}"),)


def date_fault(date: str) -> str:
    return f"the cell holds the date or time {date}; {DATE_ADVICE}"


def error_fault(error: str) -> str:
    return f"the cell shows the error {error}"
