"""Faces down the page: a log of spins, or a row for each face with counts beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from oddsaudit.base.fields import quote
from oddsaudit.base.wording import listed
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.spins.faces import FACES, face_in, spins_in
from oddsaudit.reading.spins.sheet import NAMES, TOTALS, Sheet, filled, heading

FACE_HEADINGS = re.compile(r"(face|side|letter|result|outcome)s?|hebrew")
_COUNTS = re.compile(r"counts?|n|spins|times|freq(uency)?|observed|tally|number( of \w+)?")
_NO_COUNTS = re.compile(
    r"(spin|trial|throw|turn|round|game)( ?(no|number|#))?|#|no|id|index|date|day|time|player|seat"
    r"|pot|expected.*|fair|share|proportion|probability|p|.*(%|percent).*"
)


class Role(Enum):
    FACES = auto()
    NAMES = auto()
    NUMBERS = auto()
    IGNORED = auto()


@dataclass(frozen=True)
class Column:
    head: Cell  # empty in a table without a header
    cells: list[Cell]  # one for each row

    def role(self, faces_are_headed: bool) -> Role:
        texts, title = [cell.text for cell in filled(self.cells)], heading(self.head)
        faces = sum(spins_in(text) is not None for text in texts)
        # "Dreidel" may head the faces, and "name" their names, but a top may also be called G.
        if NAMES.fullmatch(title) and (
            faces < len(texts) or (faces_are_headed and title != "name")
        ):
            return Role.NAMES
        if faces and 2 * faces >= len(texts):
            return Role.FACES
        if title in ("count", "counts"):
            return Role.NUMBERS
        if not texts or _NO_COUNTS.fullmatch(title) or self._numbers_the_rows(texts):
            return Role.IGNORED
        if _COUNTS.fullmatch(title) or any(map(looks_numeric, texts)):
            return Role.IGNORED if all(text.endswith("%") for text in texts) else Role.NUMBERS
        # Without a heading to say otherwise, words are spins, and these are misspelled.
        return Role.IGNORED if title and not FACE_HEADINGS.fullmatch(title) else Role.FACES

    def _numbers_the_rows(self, texts: list[str]) -> bool:
        counting = [str(number) for number in range(len(texts) + 1)]
        return self.head.column == 1 and len(texts) > 1 and texts in (counting[1:], counting[:-1])


def read_down(sheet: Sheet, header: Row, body: Sequence[Row]) -> None:
    """`header` may be empty."""
    body = _without_totals(sheet, body)
    roles: dict[Role, list[Column]] = {role: [] for role in Role}
    faces_are_headed = any(FACE_HEADINGS.fullmatch(heading(cell)) for cell in header)
    for number in range(1, max(map(len, [header, *body])) + 1):
        head = cell_at(header, number) if header else cell_at(body[0], number)._replace(text="")
        column = Column(head, [cell_at(row, number) for row in body])
        roles[column.role(faces_are_headed)].append(column)
    faces, numbers = roles[Role.FACES], roles[Role.NUMBERS]
    if len(faces) > 1 and (numbers or all(FACE_HEADINGS.fullmatch(heading(c.head)) for c in faces)):
        roles[Role.IGNORED] += faces[1:]  # the same faces again, in another script
        faces = faces[:1]
    ignored = roles[Role.IGNORED] + roles[Role.NAMES][1:]
    sheet.skip_columns(column.head for column in ignored if filled(column.cells))
    names = [sheet.name(cell) for column in roles[Role.NAMES][:1] for cell in column.cells]
    if faces and numbers:
        for row in body if header else ():
            sheet.check_width(row, header)
        _read_counts(sheet, faces[0], numbers, names)
    else:
        _read_log(sheet, faces, names)
        _check_that_it_is_a_log(sheet, body[0][0], ignored)


def _without_totals(sheet: Sheet, body: Sequence[Row]) -> Sequence[Row]:
    if len(body) > 1 and any(TOTALS.fullmatch(heading(cell)) for cell in body[-1]):
        sheet.remark(f"ignored {body[-1][0].row_place}, the totals")
        return body[:-1]
    return body


def _read_log(sheet: Sheet, columns: list[Column], names: list[str]) -> None:
    """Tops are told apart by a column of names, or by a heading over each one's own column."""
    for column in columns:
        title = column.head.text if len(columns) > 1 else ""
        for name, cell in zip(names or [title] * len(column.cells), column.cells, strict=True):
            if spins := spins_in(cell.text):
                sheet.counts[name].update(spins)
            elif filled([cell]) or len(columns) == 1:
                sheet.refuse_as_no_face(cell)


def _check_that_it_is_a_log(sheet: Sheet, first: Cell, ignored: list[Column]) -> None:
    """A table without counts, or with only shares, would pass for one spin of each face."""
    counts = [count for top in sheet.counts.values() for count in top.values()]
    has_numbers = any(looks_numeric(column.cells[0].text) for column in ignored)
    if set(counts) == {1} and (has_numbers or len(counts) == len(FACES) * len(sheet.counts)):
        sheet.refuse(
            first,
            "each face is named once, so this is hardly a log; whole counts are needed, "
            "in a column headed 'count' or in a row below the faces",
        )


def _read_counts(sheet: Sheet, faces: Column, numbers: list[Column], names: list[str]) -> None:
    labels = _labels(sheet, faces, names)
    if len(numbers) > 1:
        sheet.skip_columns(c.head for c in numbers if TOTALS.fullmatch(heading(c.head)))
        numbers = [column for column in numbers if not TOTALS.fullmatch(heading(column.head))]
    titles = [_title(column, numbers) for column in numbers]
    for index, (title, column) in enumerate(zip(titles, numbers, strict=True)):
        if title in titles[:index]:
            sheet.refuse(column.head, f"{quote(title)} has two columns; give each top its own name")
        for (name, face), row in labels.items():
            sheet.counts[f"{name} {title}".strip()][face] += sheet.count(column.cells[row])
    for name, counts in sheet.counts.items():
        if missing := [face for face in FACES if face not in counts]:
            sheet.remark(f"{name or 'the top'} has no row for {listed(missing)}, taken as 0")


def _labels(sheet: Sheet, faces: Column, names: list[str]) -> dict[tuple[str, str], int]:
    """The row of each top's each face."""
    rows: dict[tuple[str, str], int] = {}
    for row, cell in enumerate(faces.cells):
        face = face_in(cell.text)
        if face is None:
            sheet.refuse_as_no_face(cell)
        elif rows.setdefault((names[row] if names else "", face), row) != row:
            sheet.refuse(
                cell,
                f"{face} has a count already; add up the two, or if this is a log of spins, "
                "remove the numbers beside it",
            )
    return rows


def _title(column: Column, numbers: list[Column]) -> str:
    """The name of the top whose counts these are; "" for a lone column that only says "count"."""
    title = heading(column.head)
    if len(numbers) > 1:
        return column.head.text or f"column {column.head.column}"
    return "" if _COUNTS.fullmatch(title) or TOTALS.fullmatch(title) else column.head.text
