"""Joins a page's glyphs into runs of text, each on one line and within one cell."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from oddsaudit.reading.formats.cells import TAG, tagged
from oddsaudit.reading.formats.documents.marks import fraction, lowered, raised, tidy

# In ems. TeX draws no spaces, and leaves 1 em or more between columns. The others draw every
# space, and can leave as little as 0.25 em between columns.
_NO_GAP = 0.15
_WIDEST_SPACE = 0.8
_SCRIPT_SHIFT = 0.12
_FEW_GAPS = 12  # so few between words on a page may be those between the cells of a header
_OPERATORS = "±×=−<>≈+"  # typeset mathematics leaves room around them without drawing spaces


class Stroke(NamedTuple):
    """Holds a straight line on the page, which reaches from `start` to `end`.

    A horizontal one stands `at` a height, and a vertical one `at` a distance from the left.
    """

    at: float
    start: float
    end: float


class PageStrokes:
    """Holds a page's horizontal and vertical lines, to be looked up by place."""

    def __init__(self, across: Sequence[Stroke], down: Sequence[Stroke]) -> None:
        self._across, self._down = _joined(across), _joined(down)

    def across(self, top: float, bottom: float, x: float) -> list[Stroke]:
        """Returns the horizontal strokes between two heights that pass `x`, from the top."""
        return _crossing(self._across, top, bottom, x)

    def between(self, top: float, bottom: float) -> list[Stroke]:
        """Returns all the horizontal strokes between two heights, from the top."""
        return self._across[
            bisect_left(self._across, (top,)) : bisect_left(self._across, (bottom,))
        ]

    def down(self, left: float, right: float, y: float) -> list[Stroke]:
        """Returns the vertical strokes between `left` and `right` that pass the height `y`."""
        return _crossing(self._down, left, right, y)


@dataclass
class TextRun:
    """Holds some text on one baseline, with its place and size. Each glyph starts as one."""

    text: str
    left: float
    right: float
    baseline: float
    em: float
    is_bold: bool
    is_fraction: bool = False

    @property
    def middle(self) -> float:
        """Gives the point halfway between the run's left and right ends."""
        return (self.left + self.right) / 2

    def is_level_with(self, other: "TextRun") -> bool:
        """Tells whether two runs stand on nearly the same baseline."""
        return abs(self.baseline - other.baseline) < 0.2 * max(self.em, other.em)

    def extend(self, after: "TextRun") -> None:
        """Appends the run that follows on the right, with a space if there is a gap before it."""
        self.text += " " * (after.left - self.right > _NO_GAP * self.em) + after.text
        self.right, self.em = max(self.right, after.right), max(self.em, after.em)
        self.is_bold &= after.is_bold


def runs_of(glyphs: Sequence[TextRun], rules: PageStrokes, is_tex: bool) -> list[TextRun]:
    """Joins a page's glyphs into runs of tidied text, in the order in which they are drawn."""
    draws_spaces = _draws_spaces(glyphs, is_tex)
    pieces = _with_fractions(list(_pieces(glyphs, rules, draws_spaces)), rules)
    for piece in pieces:
        if _is_crossed(piece, rules):
            piece.text = tagged("line over or through it", piece.text)
    runs: list[TextRun] = []
    for piece in _with_scripts(pieces):
        if runs and _continues(runs[-1], piece, rules, draws_spaces):
            runs[-1].extend(piece)
        else:
            runs.append(piece)
    tidied = (replace(run, text=tidy(_without_ligatures(run.text))) for run in runs)
    return [run for run in tidied if run.text.strip(". ")]  # dots only lead the eye


def _draws_spaces(glyphs: Sequence[TextRun], is_tex: bool) -> bool:
    """Tells whether a page has glyphs for its spaces, or only leaves gaps as TeX does."""
    spaces = sum(glyph.text.isspace() for glyph in glyphs)
    gaps = sum(
        a.text.isalpha() and b.text.islower() and 0.2 < (b.left - a.right) / b.em < 0.6
        for a, b in pairwise(glyphs)
    )
    return spaces > gaps or (gaps < _FEW_GAPS and not is_tex)


def _pieces(glyphs: Sequence[TextRun], rules: PageStrokes, draws_spaces: bool) -> Iterator[TextRun]:
    """Joins neighbouring glyphs of one size on one baseline into runs.

    A space becomes part of a run's text, but not of its width.
    """
    piece = None
    for glyph in glyphs:
        if glyph.text.isspace():
            if piece:
                piece.text += " "
            continue
        is_alike = piece and abs(piece.em - glyph.em) < 0.05 * glyph.em
        if piece and is_alike and _continues(piece, glyph, rules, draws_spaces):
            piece.extend(glyph)
        else:
            yield from filter(None, [piece])
            piece = glyph
    yield from filter(None, [piece])


def _continues(run: TextRun, after: TextRun, rules: PageStrokes, draws_spaces: bool) -> bool:
    """Tells whether `after` goes on with the text of `run`, and starts no other line or cell."""
    em = max(run.em, after.em)
    gap = (after.left - run.right) / em
    if abs(run.baseline - after.baseline) > _SCRIPT_SHIFT * em or not -0.7 < gap < _WIDEST_SPACE:
        return False
    if gap < _NO_GAP:
        return True
    if rules.down(run.right, after.left, run.baseline - 0.3 * em):
        return False
    is_sign = after.text[0] in "−<>≈+"  # it may start the next cell
    is_operator = run.text[-1] in _OPERATORS or (after.text[0] in _OPERATORS and not is_sign)
    return not draws_spaces or is_operator or run.text.endswith(" ") or after.text[0] == " "


def _with_fractions(pieces: list[TextRun], rules: PageStrokes) -> list[TextRun]:
    """Replaces digits over digits by one run such as "1/7", if a short stroke lies between them."""
    kept: list[TextRun] = []
    for below in pieces:
        above = kept[-1] if kept else below
        left, right, em = min(above.left, below.left), max(above.right, below.right), below.em
        is_stacked = abs(above.middle - below.middle) < 0.3 * em < below.baseline - above.baseline
        if is_stacked and (above.text.strip() + below.text.strip()).isdecimal():
            bars = rules.across(above.baseline, below.baseline - 0.5 * em, below.middle)
            if bars and bars[0].end - bars[0].start < right - left + 0.35 * em:
                beside = [run for run in kept[-2:-1] if abs(run.baseline - bars[0].at) < 0.6 * em]
                baseline = beside[0].baseline if beside else bars[0].at + 0.3 * em
                size = beside[0].em if beside else em
                text = fraction(above.text, below.text)
                kept[-1] = TextRun(text, left, right, baseline, size, False, is_fraction=True)
                continue
        kept.append(below)
    return kept


def _is_crossed(piece: TextRun, rules: PageStrokes) -> bool:
    """Tells whether a short stroke lies over or through a run's digits, as in a root or a deletion.

    A table's rules reach further, and do not count.
    """
    if piece.is_fraction or not re.search(r"\d", piece.text):
        return False
    for stroke in rules.between(piece.baseline - piece.em, piece.baseline - 0.15 * piece.em):
        slack = piece.em * (0.6 if piece.baseline - stroke.at < 0.55 * piece.em else 0.03)
        if piece.left - slack < stroke.start and stroke.end < piece.right + slack:
            return True
    return False


def _with_scripts(pieces: list[TextRun]) -> Iterator[TextRun]:
    """Moves each superscript or subscript to the line of the text that it touches.

    That is found by place and not by order, since a browser may draw a script after all else.
    """
    by_height = sorted(range(len(pieces)), key=lambda n: pieces[n].baseline)
    heights = [pieces[n].baseline for n in by_height]
    beside: defaultdict[int, list[TextRun]] = defaultdict(list)
    for n, piece in enumerate(pieces):
        reach = (bisect_left(heights, piece.baseline + side * piece.em) for side in (-1, 1))
        near = by_height[slice(*reach)] if len(TAG.sub("", piece.text)) <= 12 else []
        hosts = [m for m in near[:200] if _is_script_of(piece, pieces[m])]
        if not hosts:
            beside[n].append(piece)
            continue
        m = min(hosts, key=lambda m: pieces[m].left)
        shift = raised if piece.baseline < pieces[m].baseline else lowered
        beside[m].append(replace(piece, text=shift(piece.text), baseline=pieces[m].baseline))
    for n in sorted(beside):
        yield from sorted(beside[n], key=lambda run: run.left)


def _is_script_of(piece: TextRun, host: TextRun) -> bool:
    """Tells whether `piece` is a superscript or a subscript of `host`, by its size and place."""
    rise = (host.baseline - piece.baseline) / host.em
    follows = -0.3 < (piece.left - host.right) / host.em < _NO_GAP
    if piece.em > 0.9 * host.em:
        return follows and piece.em < 1.05 * host.em and 0.2 < rise < 0.6
    leads = -0.3 < (host.left - piece.right) / host.em < 0.45
    return (follows or leads) and _SCRIPT_SHIFT < abs(rise) < 0.7


def _without_ligatures(text: str) -> str:
    """Spells out each ligature in the text, as "fi" for "ﬁ"."""
    return re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)


def _joined(strokes: Sequence[Stroke]) -> list[Stroke]:
    """Sorts strokes of one direction, and joins those that continue each other."""
    joined: list[Stroke] = []
    for stroke in sorted(strokes, key=lambda stroke: (round(stroke.at), stroke.start)):
        if (
            joined
            and round(joined[-1].at) == round(stroke.at)
            and stroke.start <= joined[-1].end + 1
        ):
            joined[-1] = joined[-1]._replace(end=max(stroke.end, joined[-1].end))
        else:
            joined.append(stroke)
    return sorted(joined)


def _crossing(strokes: list[Stroke], low: float, high: float, through: float) -> list[Stroke]:
    """Returns those sorted strokes that stand from `low` to `high` and pass the point `through`."""
    between = strokes[bisect_left(strokes, (low,)) : bisect_left(strokes, (high,))]
    return [stroke for stroke in between if stroke.start <= through <= stroke.end]
