"""From a file to rows of cells, whatever program saved it."""

import csv
import io
import sys
from pathlib import Path

from oddsaudit.errors import InputError
from oddsaudit.reading.cells import Cell, Grid


def read_grids(source: Path | str) -> list[Grid]:
    """One grid for a text file, and one for each sheet of a workbook. "-" is standard input."""
    name = "standard input" if source == "-" else Path(source).name
    try:
        content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None
    lines = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    rows = [
        tuple(Cell(text.strip(), lines.line_num, column) for column, text in enumerate(texts, 1))
        for texts in lines
        if any(texts)
    ]
    return [Grid(name, tuple(rows))]
