"""Defines a claim, which is one published number with its meaning, and what a file yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.model.game import Case, Key
from oddsaudit.model.printed import Printed

NET = "net"  # in the column `summary`: the mean, less the ante


class Origin(StrEnum):
    """Says how the author claims to have found a number."""

    UNSTATED = "unstated"
    EXACT = "exact"
    SIMULATED = "simulated"


class StatedError(NamedTuple):
    """Holds the author's own uncertainty as one standard error, on the scale of the value."""

    se: Fraction  # the largest that its printed digits allow
    taken_as: str = ""  # how it was read, where that was a choice: "± taken as one standard error"


class UnreadCount(NamedTuple):
    """Holds a count in the file that may be the number of games behind a claim."""

    games: int
    remedy: str  # the option that says so


@dataclass(frozen=True, slots=True)
class Claim:
    """Holds one published number, with the case and metric that it is said to be the value of."""

    source: str  # the file's `source` column, or else its name
    case: Case
    key: Key
    level: int | None  # for one bar of a distribution, or a tail
    printed: Printed
    trials: int | None = None  # games that the author simulated, if the number is an estimate
    note: str = ""
    place: str = ""  # "line 3, column 2", or "cell B3"
    summary: str = ""  # the name of a `Summary`
    error: StatedError | None = None
    origin: Origin = Origin.UNSTATED
    assumed: tuple[str, ...] = ()  # such as "two players, since none is given"
    doubt: str = ""  # words of the input that may change the case, with the remedy; bars refuting
    runs: int | None = None  # the replications behind `error`, if the author gives them
    tolerance: Fraction = Fraction(0)  # the share of its value by which the user lets it be off
    unread_counts: tuple[UnreadCount, ...] = ()  # a gap that one of them explains is not refuted
    stake: Fraction = Fraction(0)  # of a net amount: the ante that the author has taken off

    @property
    def summary_cell(self) -> str:
        """Returns the text for a table's column `summary`, which also marks net winnings."""
        return NET if self.stake else self.summary


class Unchecked(NamedTuple):
    """Holds a number in the input that was not understood, and so was not checked.

    Parameters, uncertainties and labels are understood, though they are no claims.
    """

    source: str
    place: str
    printed: str
    reason: str  # why it was not checked, with the remedy
    context: str = ""  # its sentence, or its column's header


class Draft(NamedTuple):
    """Holds the part that was understood of an unchecked number, for the user to confirm."""

    game: str = ""
    params: Mapping[str, str] = {}
    metric: str = ""
    seat: int | None = None
    level: int | None = None
    summary: str = ""
    trials: int | None = None


@dataclass(frozen=True)
class Reading:
    """Holds all that was read from a file: its claims, and the numbers left unchecked."""

    claims: tuple[Claim, ...]
    remarks: tuple[str, ...] = ()  # what was ignored or assumed, to be shown to the user
    unchecked: tuple[Unchecked, ...] = ()
    drafts: tuple[Draft, ...] = ()  # one for each of `unchecked`
