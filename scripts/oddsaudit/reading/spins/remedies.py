"""Makes examples of --pattern and --column from a file in which no face was found."""

import re
from collections.abc import Sequence

from oddsaudit.reading.formats.cells import Cell, Grid, looks_numeric
from oddsaudit.reading.options.advice import as_typed
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.options.patterns import LONGEST_PATTERN, Patterns, pattern_taking
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.reading.spins.labels import COUNTS, heading, is_known_heading, label_in, names_a_face

_ENOUGH_LINES = 200


def remedy_for(grids: Sequence[Grid]) -> str:
    """Returns advice for a file in which no spins were found, with an option made from its text."""
    rows = [(grid.separator, row) for grid in grids for row in grid.rows][:_ENOUGH_LINES]
    lines = [f"{separator} ".join(cell.text for cell in row) for separator, row in rows]
    lines += [cell.text for grid in grids for cell in grid.prose][:_ENOUGH_LINES]
    if pattern := _pattern_for([" ".join(line[:LONGEST_PATTERN].split()) for line in lines]):
        return f"read its lines with {as_typed('--pattern', pattern)}"
    cells = [cell for _, row in rows for cell in row if cell.text and not _is_heading(cell)]
    names = list(dict.fromkeys(cell.text for cell in cells if not looks_numeric(cell.text)))
    names = names or list(dict.fromkeys(str(cell.column) for cell in cells))
    if len(names) == len(FACES):
        return f"say which face is which, as in {' '.join(map(column_advice, names, FACES))}"
    return (
        "give counts for nun, gimel, hay and shin, or a log with a face for each spin. Other names "
        "for the faces need --column NAME=FACE, and sentences need --pattern"
    )


def _is_heading(cell: Cell) -> bool:
    """Tells whether the cell is a known header or label, such as "face", "count" or "total"."""
    return bool(is_known_heading(cell) or COUNTS.fullmatch(heading(cell)) or label_in(cell.text))


def _pattern_for(lines: list[str]) -> str | None:
    """Makes a --pattern that matches every line which names a face, or returns None.

    If no face comes twice, the lines are taken for counts, and their numbers become fields too.
    """
    found = [(line, face) for line in lines if (face := _first_face(line))]
    if not found:
        return None
    line, face = found[0]
    is_log = len({label_in(word[0]) for _, word in found}) < len(found)
    numbers = sorted(
        re.finditer(r"\b\d+(,\d{3})*\b", line), key=lambda n: int(n[0].replace(",", ""))
    )
    named = [(face, "face"), *zip([] if is_log else numbers, ("count", "spins"), strict=False)]
    named.sort(key=lambda field: field[0].start())
    first = named[0][0].start()
    word_before = line.rfind(" ", 0, max(first - 1, 0)) + 1
    for start in word_before, first:
        text = pattern_taking(line[start:], [(value[0], name) for value, name in named])
        if text and all(len(Patterns(text).find(each)) == 1 for each, _ in found):
            return text
    return None


def _first_face(line: str) -> re.Match[str] | None:
    """Finds a line's first word that names a face. A lone letter must be a capital, or Hebrew."""
    words = re.finditer(r"\w{3,}|[א-ת]+|\b[NGHS]\b", line)
    return next((word for word in words if names_a_face(Cell(word[0], 0, 0))), None)
