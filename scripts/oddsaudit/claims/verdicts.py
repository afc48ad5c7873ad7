"""Defines what an audit can say of a number. Programs go by the codes, never by the words."""

from enum import StrEnum, auto
from typing import NamedTuple


class Verdict(StrEnum):
    """Is the audit's conclusion about one printed number."""

    CONFIRMED = auto()
    WITHIN_NOISE = auto()
    REFUTED = auto()
    UNDECIDABLE = auto()


GRAVEST_FIRST = (Verdict.REFUTED, Verdict.UNDECIDABLE, Verdict.WITHIN_NOISE, Verdict.CONFIRMED)

IN_DOUBT = "; in doubt: "  # in the reason of a number that fits, before the reader's doubt


class Basis(StrEnum):
    """Says where a true value came from: a solver, or our own simulation."""

    EXACT = auto()
    SIMULATION = auto()


class Code(StrEnum):
    """Names the kind of a verdict's reason or, from OTHER_RULES on, of a hint or a diagnosis."""

    FITS = auto()
    NOISE = auto()
    MISSES = auto()
    TOO_FAR = auto()
    OUT_OF_RANGE = auto()
    NO_SUCH_COUNT = auto()
    NO_TRIALS = auto()
    TOO_FINE = auto()
    DOUBTED = auto()
    UNKNOWN = auto()

    OTHER_RULES = auto()
    OTHER_DECK = auto()
    OTHER_METRIC = auto()
    SLIP = auto()
    MISWRITTEN = auto()
    UNTRIED_RULES = auto()
    ORDINARY_NOISE = auto()


_VERDICTS = {
    Code.FITS: Verdict.CONFIRMED,
    Code.NOISE: Verdict.WITHIN_NOISE,
    Code.MISSES: Verdict.REFUTED,
    Code.TOO_FAR: Verdict.REFUTED,
    Code.OUT_OF_RANGE: Verdict.REFUTED,
    Code.NO_SUCH_COUNT: Verdict.REFUTED,
    Code.NO_TRIALS: Verdict.UNDECIDABLE,
    Code.TOO_FINE: Verdict.UNDECIDABLE,
    Code.DOUBTED: Verdict.UNDECIDABLE,
    Code.UNKNOWN: Verdict.UNDECIDABLE,
}


class Hint(NamedTuple):
    """Holds one guess at the mistake behind a refuted number."""

    code: Code
    words: str


class Judgement(NamedTuple):
    """Holds the verdict on one number, as a code, with its reason and any hints."""

    code: Code
    reason: str  # a refutation's ends with what was assumed
    hints: tuple[Hint, ...] = ()
    assumed: tuple[str, ...] = ()
    unnoticed: float | None = None  # within noise: the largest error that would have passed

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS[self.code]


class SharedCause(NamedTuple):
    """Holds a source's diagnosis: one cause that explains all its refuted numbers.

    The source's other numbers must still fit under that cause.
    """

    source: str
    code: Code  # of the first explanation
    words: str  # a sentence or two, without the source's name
    rows: tuple[int, ...]  # the refuted numbers, by their place in the table
    rules: tuple[str, ...] = ()  # each choice of rules or deck that fits, as KEY=VALUE words
