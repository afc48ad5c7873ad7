"""Tells what each column holds, in a table whose faces run down the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from oddsaudit.reading.formats.cells import Cell, Row, cell_at, looks_numeric
from oddsaudit.reading.spins import labels
from oddsaudit.reading.spins.faces import spins_in
from oddsaudit.reading.spins.labels import heading, label_in, names_a_face
from oddsaudit.reading.spins.sheet import filled


class Role(Enum):
    """Names what a column of a table of spins holds."""

    FACES = auto()
    NAMES = auto()
    IDENTIFIERS = auto()
    NUMBERS = auto()  # counts, or totals of them
    SHARES = auto()
    CUMULATIVE = auto()
    IGNORED = auto()


@dataclass(frozen=True)
class TallyColumn:
    """Holds one column of a table of spins: its header and the cells below."""

    head: Cell  # empty in a table without a header
    cells: list[Cell]  # one for each row

    @property
    def title(self) -> str:
        """Gives the header's text in the plain form that `heading` makes."""
        return heading(self.head)

    def role(self, faces_are_headed: bool) -> Role:
        """Tells what the column holds, from its header and its cells.

        `faces_are_headed` is true if some header of the table is "face" or the like.
        """
        cells, title = filled(self.cells), self.title
        faces = sum(bool(spins_in(cell.text)) or names_a_face(cell) for cell in cells)
        # "Dreidel" may head the faces, and "name" their names, but a top may also be called G.
        labelled = sum(bool(spins_in(cell.text) or label_in(cell.text)) for cell in cells)
        if labels.NAMES.fullmatch(title) and (
            not faces or labelled < len(cells) or (faces_are_headed and title != "name")
        ):
            return Role.NAMES
        if faces and 2 * labelled >= len(cells):
            return Role.FACES
        if title in ("count", "counts"):
            return Role.NUMBERS
        if labels.IDENTIFIERS.fullmatch(title) or self._numbers_the_rows():
            return Role.IDENTIFIERS
        if not cells or labels.DERIVED.fullmatch(title) or labels.NO_COUNTS.fullmatch(title):
            return Role.IGNORED
        is_called_so = labels.COUNTS.fullmatch(title) and title != "tally"  # that may hold strokes
        if is_called_so or any(looks_numeric(cell.text) for cell in cells):
            return self._role_of_numbers()
        # Without a heading to say otherwise, words are spins, and these are misspelled.
        return Role.IGNORED if title and not labels.FACE_HEADINGS.fullmatch(title) else Role.FACES

    def _role_of_numbers(self) -> Role:
        """Tells whether a column of numbers holds counts, shares or running totals."""
        percentages = sum(cell.text.endswith("%") for cell in self.cells)
        has_shares = labels.SHARE.search(self.title) or 2 * percentages > len(filled(self.cells))
        if labels.CUMULATIVE.fullmatch(self.title):
            return Role.IGNORED if has_shares else Role.CUMULATIVE
        return Role.SHARES if has_shares else Role.NUMBERS

    def _numbers_the_rows(self) -> bool:
        """Tells whether this is the first column and just counts 1, 2, 3, ... or 0, 1, 2, ..."""
        texts = [cell.text for cell in filled(self.cells)]
        counting = [str(number) for number in range(len(texts) + 1)]
        return self.head.column == 1 and len(texts) > 1 and texts in (counting[1:], counting[:-1])


Roles = dict[Role, list[TallyColumn]]  # a table's columns, by what they hold


def columns_by_role(header: Row, body: Sequence[Row]) -> Roles:
    """Sorts the columns by what they hold. `header` may be empty."""
    roles: Roles = {role: [] for role in Role}
    faces_are_headed = any(labels.FACE_HEADINGS.fullmatch(heading(cell)) for cell in header)
    for number in range(1, max(map(len, [header, *body])) + 1):
        head = cell_at(header, number) if header else cell_at(body[0], number)._replace(text="")
        column = TallyColumn(head, [cell_at(row, number) for row in body])
        roles[column.role(faces_are_headed)].append(column)
    return roles
