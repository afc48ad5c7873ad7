"""Reads what the label of a row or a column says about its numbers."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.faces import FACES, face_in
from oddsaudit.reading.words import AVERAGE, COUNT, TOTAL

SUM, SPINS = "sum", "spins"  # a "total" may be 100 percent; "spins" never are

NAMES = re.compile(r"((top|dreidel|dreidl|sevivon) ?(name|id)?|name|סביבון)")
FACE_HEADINGS = re.compile(r"(face|side|letter|result|outcome)s?|hebrew")
COUNTS = re.compile("|".join([*sorted(COUNT), r"n|spins|observed|tally|number of \w+"]))
# In "100% wood" and "wood 100%" the percentage is part of a name.
PERCENT = re.compile(
    r"(?<!\b\d\d)(?<!\b100)(?!(?<=\d)% ?\w|(?<=\d )(%|per ?cent) \w)(%|\bper ?cent\w*)|\bpct\b"
)
SHARE = re.compile(rf"{PERCENT.pattern}|\b(shares?|proportions?|fractions?|rel\w*\.? freq\w*)\b")
CUMULATIVE = re.compile(r".*\b(cum|cumul\w*|cumsum|running|so far)\b.*")
# Numbers that tell rows apart, and numbers that are worked out from the counts or beside them.
IDENTIFIERS = re.compile(
    r"(spin|trial|throw|turn|round|game)( ?(no|number|#))?|#|no|id|index|date|day|time|year"
    r"|player|seat|unnamed: 0"
)
DERIVED = re.compile(
    rf"(expect|theor|deviation|residual|difference|chi[- ]?(2|²|sq)|χ).*|diff|{AVERAGE.pattern}"
)
NO_COUNTS = re.compile(r"fair|probability|p|p.value|z|error|rank|pot|payout")  # as a column
_OTHERS = re.compile(
    r"(all |any |the )?(others?|rest|remainder)( faces?| sides?)?|(anything |everything )?else"
)
_SPINS = re.compile(
    r"(total |number of |no\.? of |n |# ?)?(spins|trials|throws)|out of|sample size"
)
_COUNT_WORDS = re.compile(r"\bcounts?\b|^(number of|n) |#")


class CountLabel(NamedTuple):
    """Says what the numbers under a label count, and whether they are given as shares."""

    meaning: str  # a face, OTHER, SUM or SPINS
    is_share: bool = False


def heading(cell: Cell) -> str:
    """Returns a cell's text in the form in which labels are compared: "Top_ID:" is "top id"."""
    return _plain(cell.text)


def _plain(text: str) -> str:
    """Returns the text in lower case, with spaces for underscores and no outer "." or ":"."""
    return " ".join(text.casefold().replace("_", " ").split()).strip(".:")


def without_share(text: str) -> str:
    """Removes the words for a share from a heading: "clay (%)" becomes "clay"."""
    rest = re.sub(SHARE.pattern, "", text, flags=re.IGNORECASE)
    return text if rest == text else re.sub(r"\(\s*\)|\[\s*\]", "", rest).strip(" _")


@lru_cache(maxsize=4096)
def label_in(text: str) -> CountLabel | None:
    """Reads a label such as "Gimels", "gimel (%)", "not gimel" or "total", or returns None."""
    words = without_share(_plain(text))
    is_share = SHARE.search(_plain(text)) is not None
    if face := face_in(text) or _face_counted_in(words):
        return CountLabel(face, is_share)
    negated = re.fullmatch(r"no[tn]?[- ](.+)", words)
    if _OTHERS.fullmatch(words) or (negated and _face_counted_in(negated[1])):
        return CountLabel(OTHER, is_share)
    if _SPINS.fullmatch(words) and not is_share:
        return CountLabel(SPINS)
    return CountLabel(SUM, is_share) if TOTAL.fullmatch(words) else None


def _face_counted_in(words: str) -> str | None:
    """Returns the face that words such as "gimels" or "number of nuns" count, or None."""
    bare = _COUNT_WORDS.sub("", words).strip()
    if len(bare) == 1 and bare != words and bare in "np":  # "n (%)" names no face
        return None
    return face_in(bare) or (face_in(bare[:-1]) if len(bare) > 3 and bare[-1] == "s" else None)


def is_known_heading(cell: Cell) -> bool:
    """Tells whether the cell heads a column of faces or of tops, as "result" and "dreidel" do."""
    return any(known.fullmatch(heading(cell)) for known in (FACE_HEADINGS, NAMES))


def names_a_face(cell: Cell) -> bool:
    """Tells whether the cell is a label for one face, such as "Gimel" or "nuns (%)"."""
    return (label := label_in(cell.text)) is not None and label.meaning in FACES


def labels_of(cells: Sequence[Cell]) -> list[CountLabel | None]:
    """Reads one top's labels together: "n" may be nun or the spins, and "p" pei or a chance.

    Such a letter is a face if it completes the four, or is written like the other faces' initials.
    """
    labels = [label_in(cell.text) for cell in cells]
    faces = {i: label.meaning for i, label in enumerate(labels) if label and label.meaning in FACES}
    letters = [i for i in faces if heading(cells[i]) in ("n", "p")]
    spellings = {faces[i]: cells[i].text for i in faces if i not in letters}

    def is_like_others(i: int) -> bool:
        is_lower = cells[i].text.islower()
        return all(len(text) <= 2 and text.islower() == is_lower for text in spellings.values())

    for i in sorted(letters, key=is_like_others, reverse=True):
        if len(set(faces.values())) == len(FACES) or is_like_others(i):
            spellings.setdefault(faces[i], cells[i].text)
        if spellings.get(faces[i]) != cells[i].text:
            labels[i] = CountLabel(SPINS) if heading(cells[i]) == "n" else None
    return labels
