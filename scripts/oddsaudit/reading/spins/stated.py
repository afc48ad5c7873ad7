"""Applies --column to a table of spins: each meaning takes the place of its header or label."""

from collections.abc import Mapping, Sequence

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import unknown
from oddsaudit.reading.formats.cells import Cell, Row, looks_numeric
from oddsaudit.reading.options.columns import IGNORE, StatedColumns
from oddsaudit.reading.spins import labels
from oddsaudit.reading.spins.across import is_header_of_faces
from oddsaudit.reading.spins.faces import FACES, spins_in
from oddsaudit.reading.spins.sheet import TallySheet, filled

_MEANINGS = ("face", "count", "top", "share", "spins", "cumulative", *FACES, "other", IGNORE)
_HEADINGS = (labels.FACE_HEADINGS, labels.COUNTS, labels.NAMES, labels.SHARE, labels.IDENTIFIERS)
_AS_IN_THE_AUDIT = {"note": IGNORE, "source": "top"}


def checked_columns(columns: Mapping[str, str] | None) -> StatedColumns:
    """Returns the user's --column options, and raises InputError for a meaning unknown to spins."""
    meanings = {h: _AS_IN_THE_AUDIT.get(m, m) for h, m in StatedColumns(columns).meanings.items()}
    for word in meanings.values():
        is_heading = any(known.fullmatch(word.casefold()) for known in _HEADINGS)
        if not (word in _MEANINGS or is_heading or labels.label_in(word)):
            raise InputError(f"--column: {unknown('meaning', word, _MEANINGS)}")
    return StatedColumns(meanings)


def as_stated(sheet: TallySheet, rows: Sequence[Row], stated: StatedColumns) -> list[Row]:
    """Returns the rows with each header or label that --column names replaced by its meaning.

    What is to be ignored is emptied. A table without a header gets one, if columns are named by
    position.
    """
    if not (stated and rows):
        return list(rows)
    width = min(2, max(len(filled(row)) for row in rows))
    at = next(at for at, row in enumerate(rows) if len(filled(row)) >= width)
    has_header = _is_header(rows[at], rows[min(at + 1, len(rows) - 1)])
    header = rows[at] if has_header else tuple(_with_text(cell, "") for cell in rows[at])
    meanings = stated.of_row([cell.text for cell in header])
    named = {cell: word for cell, word in zip(header, meanings, strict=True) if word}
    sheet.use(named)
    # What is said of the header "n" does not hold for the nuns below it.
    taken = {labels.heading(cell) for cell, word in named.items() if not spins_in(word)}
    ignored = {cell.column for cell, word in named.items() if word == IGNORE}
    renamed = (
        [tuple(_with_text(cell, named.get(cell)) for cell in header)] if has_header or named else []
    )
    above = (_relabelled(sheet, row, stated, taken, set()) for row in rows[:at])
    below = (_relabelled(sheet, row, stated, taken, ignored) for row in rows[at + has_header :])
    return list(filter(filled, [*above, *renamed, *below]))


def _relabelled(
    sheet: TallySheet, row: Row, stated: StatedColumns, taken: set[str], ignored: set[int]
) -> Row:
    """Returns a row with the labels that --column names replaced, and ignored cells emptied.

    An ignored label takes its row's numbers with it. `taken` holds the texts that name columns and
    so no rows, and `ignored` the numbers of the ignored columns.
    """
    words = (c for c in row if not looks_numeric(c.text) and labels.heading(c) not in taken)
    said = {cell: word for cell in words if (word := stated.of_header(cell.text))}
    if IGNORE in said.values() and not any(spins_in(c.text) for c in row if c not in said):
        said = dict.fromkeys(row, IGNORE)
    said |= {cell: IGNORE for cell in row if cell.column in ignored}
    sheet.use(said)
    return tuple(
        _with_text(cell, "" if said.get(cell) == IGNORE else said.get(cell)) for cell in row
    )


def _with_text(cell: Cell, text: str | None) -> Cell:
    """Returns the cell with this text in place of its content, or as it is if the text is None."""
    return cell if text is None else cell._replace(text=text, stored="", fault="")


def _is_header(row: Row, below: Row) -> bool:
    """Tells whether a table's first row is a header, and holds neither a spin nor a count."""
    if is_header_of_faces(row, below) or any(map(labels.is_known_heading, row)):
        return True
    return not any(looks_numeric(c.text) or (c.text != "n" and spins_in(c.text)) for c in row)
