"""Groups runs into boxes, each a cell or a paragraph with all its lines, and boxes into rows."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from oddsaudit.reading.formats.documents.blocks import CAPTION
from oddsaudit.reading.formats.documents.marks import MARK
from oddsaudit.reading.formats.documents.pdf.runs import PageStrokes, TextRun

_FIGURE = re.compile(r"(?:⟦[^⟧]*⟧)*[-−+<>~≈$€£]?[.,]?\d(?:⟦[^⟧]*⟧|[^A-Za-z⟦])*([eE][-+]?\d+)?")
_STARTS_A_NOTE = re.compile(rf"{MARK}|(Notes?|Sources?):")
_PROSE = 30  # characters in a line, from which on it is hardly a cell's
_PAGE_COLUMN = 5  # lines, from which on text to the left is a column of the page and no cell


@dataclass(frozen=True)
class Box:
    """Holds the lines of one cell or one paragraph on a page."""

    lines: tuple[TextRun, ...]

    @cached_property
    def text(self) -> str:
        """Joins the lines with spaces, but with none after a hyphen that breaks a word."""
        ends = [re.sub(r"(?<=[a-z]{2})[-‐]$", "\0", line.text) for line in self.lines]
        return re.sub(r"\0 (?=[a-z])", "-", " ".join(ends)).replace("\0", "-")

    @cached_property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @cached_property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def middle(self) -> float:
        """Gives the point halfway between the box's left and right edges."""
        return (self.left + self.right) / 2

    @property
    def first(self) -> float:
        """Gives the height of the first line's baseline."""
        return self.lines[0].baseline

    @property
    def last(self) -> float:
        """Gives the height of the last line's baseline."""
        return self.lines[-1].baseline

    @property
    def em(self) -> float:
        """Gives the size of the first line's type, in points."""
        return self.lines[0].em

    @property
    def is_figure(self) -> bool:
        """Tells whether the box holds a number without words, such as "0.54 ± 0.01"."""
        return _FIGURE.fullmatch(self.text) is not None

    def overlaps(self, other: "Box") -> bool:
        """Tells whether two boxes overlap from left to right, whatever their heights."""
        return self.left < other.right and other.left < self.right


@dataclass
class PageRow:
    """Holds the boxes that stand side by side: a table's row, or just one paragraph."""

    boxes: list[Box]
    rules: PageStrokes
    page: int

    @property
    def first(self) -> float:
        """Gives the height of the row's highest baseline."""
        return min(box.first for box in self.boxes)

    @property
    def last(self) -> float:
        """Gives the height at which the first box ends; a merged cell can reach further down."""
        return min(box.last for box in self.boxes)

    @property
    def text(self) -> str:
        """Joins the texts of the row's boxes with spaces."""
        return " ".join(box.text for box in self.boxes)


def rows_of(runs: Sequence[TextRun], rules: PageStrokes, page: int) -> Iterator[PageRow]:
    """Yields a page's rows, down each of its columns in turn."""
    leading = _line_spacing(runs)
    for column in _page_columns(_with_lines_whole(runs)):
        rows = [
            PageRow(boxes, rules, page) for boxes in _rows(list(_boxes(column, rules, leading)))
        ]
        yield from _with_level_rows_joined(sorted(rows, key=lambda row: row.first))


def _line_spacing(runs: Sequence[TextRun]) -> float:
    """Returns the usual distance between the lines of a paragraph on this page, in ems."""
    prose = [(a, b) for a, b in pairwise(runs) if min(len(a.text), len(b.text)) > 2 * _PROSE]
    steps = [(b.baseline - a.baseline) / a.em for a, b in prose if not a.text.endswith(".")]
    return median([step for step in steps if 1 < step < 2.5] or [1.3])


def _with_lines_whole(runs: Sequence[TextRun]) -> list[TextRun]:
    """Joins the runs that a wide space has parted in a line of prose, or after "Table 2:"."""
    whole: list[TextRun] = []
    for run in runs:
        last = whole[-1] if whole else run
        if last is not run and last.is_level_with(run) and 0 < run.left - last.right < 2 * run.em:
            is_prose = min(last.text.count(" "), run.text.count(" ")) > 0 and (
                len(last.text + run.text) > _PROSE and last.text[-1] in ".:?!"
            )
            if is_prose or CAPTION.fullmatch(last.text.rstrip(".:")):
                last.text, last.right = f"{last.text} {run.text}", run.right
                continue
        whole.append(run)
    return whole


def _page_columns(runs: Sequence[TextRun]) -> Iterator[list[TextRun]]:
    """Splits a page's runs into its columns of text, as in a paper set in two columns.

    A column starts where the text goes back up, to the right of many lines with prose.
    """
    column: list[TextRun] = []
    for run in runs:
        if column and run.baseline < column[-1].baseline - 2 * run.em:
            beside = [other for other in column if other.baseline > run.baseline - run.em]
            is_long = len({round(other.baseline) for other in beside}) >= _PAGE_COLUMN
            has_prose = any(len(r.text) > _PROSE or CAPTION.match(r.text) for r in beside)
            if is_long and has_prose and all(other.right < run.left for other in beside):
                yield column
                column = []
        column.append(run)
    yield column


def _boxes(runs: Sequence[TextRun], rules: PageStrokes, leading: float) -> Iterator[Box]:
    """Groups consecutive runs into boxes, each with the lines of one cell or paragraph."""
    before: Box | None = None
    start = 0
    while start < len(runs):
        end = start + 1
        while end < len(runs) and (
            _wraps(runs[end - 1], runs[end], rules, leading)
            or _is_two_line_cell(runs[end - 1 : end + 2])
        ):
            end += 1
        for lines in _split_where_rows_start(
            runs[start:end], before, runs[end] if end < len(runs) else None
        ):
            yield (before := Box(tuple(lines)))
        start = end


def _wraps(above: TextRun, below: TextRun, rules: PageStrokes, leading: float) -> bool:
    """Tells whether `below` can be the next line of the cell or paragraph that `above` is in."""
    step = (below.baseline - above.baseline) / above.em
    if not 0.7 < step < max(1.2 * leading, 1.6) or abs(above.em - below.em) > 0.08 * above.em:
        return False
    if above.is_bold != below.is_bold or above.right < below.left or below.right < above.left:
        is_short_last_line = below.right < above.left < below.left + 2 * above.em
        if above.is_bold != below.is_bold or not is_short_last_line:
            return False
    if _FIGURE.fullmatch(above.text) and _FIGURE.fullmatch(below.text):
        return above.text.endswith("±")
    ends_short = above.text.endswith((".", ":")) and above.right < below.right - 2 * above.em
    opens = CAPTION.match(below.text) and (above.text.endswith(".") or len(above.text) < _PROSE)
    if ends_short or opens or _STARTS_A_NOTE.match(below.text):
        return False
    return not rules.across(above.baseline, below.baseline - 0.6 * below.em, below.middle)


def _is_two_line_cell(runs: Sequence[TextRun]) -> bool:
    """Tells whether two runs are lines of one cell, since a third goes back up beside the first."""
    if len(runs) < 3:
        return False
    above, below, after = runs
    is_under = above.left < below.right and below.left < above.right
    is_next_line = 0.7 < (below.baseline - above.baseline) / above.em < 1.8
    comes_back = after.left > max(above.right, below.right) and after.is_level_with(above)
    return is_under and is_next_line and comes_back


def _split_where_rows_start(
    lines: Sequence[TextRun], before: Box | None, after: TextRun | None
) -> list[Sequence[TextRun]]:
    """Splits closely stacked lines into several cells, where their neighbours show a new row.

    `before` is the box that was drawn before the lines, and `after` is the run drawn next.
    """
    first, last = lines[0], lines[-1]
    cuts = set()
    has_left = before and before.right < first.left and before.last > first.baseline - 2 * first.em
    if before and has_left:
        # What reaches back under the cell to the left is no longer this one.
        cuts |= {n for n, line in enumerate(lines) if line.left < before.right}
        if cuts:
            return [lines[: min(cuts)], *_split_where_rows_start(lines[min(cuts) :], None, after)]
    if after and after.left > last.right and after.baseline < last.baseline + 0.5 * last.em:
        ends_level = before and has_left and before.last > last.baseline - 0.2 * last.em
        if after.is_level_with(last) and not ends_level:
            cuts.add(len(lines) - 1)
        cuts |= {n + 1 for n, line in enumerate(lines) if line.right > after.left}
    cut = max(cuts, default=0)
    return [part for part in (lines[:cut], lines[cut:]) if part]


def _rows(boxes: Sequence[Box]) -> Iterator[list[Box]]:
    """Groups boxes into rows: a row goes on while each box lies to the right of the one before.

    Only a merged cell may stand lower than the others.
    """
    row: list[Box] = []
    top = -math.inf
    for box, after in zip(boxes, [*boxes[1:], None], strict=True):
        if row:
            lowest = max(other.last for other in row) + 0.7 * box.em
            comes_back = after and after.left > box.right and after.first < lowest
            is_lost = box.last < top  # above the row before, so it was drawn out of turn
            if box.left < row[-1].right or (box.first > lowest and not comes_back) or is_lost:
                yield row
                row, top = [], min(other.first for other in (*row, box)) - box.em
        row.append(box)
    yield from filter(None, [row])


def _with_level_rows_joined(rows: Sequence[PageRow]) -> list[PageRow]:
    """Joins rows at one height, since a cell that is drawn out of turn makes its own."""
    joined: list[PageRow] = []
    for row in rows:
        is_level = joined and abs(joined[-1].first - row.first) < 0.2 * row.boxes[0].em
        if is_level and not any(a.overlaps(b) for a in joined[-1].boxes for b in row.boxes):
            joined[-1].boxes = sorted(joined[-1].boxes + row.boxes, key=lambda box: box.left)
        else:
            joined.append(row)
    return joined
