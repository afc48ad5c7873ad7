"""One published number, with what it claims to be and where it stands."""

from dataclasses import dataclass

from oddsaudit.model.game import Case, Key
from oddsaudit.model.printed import Printed


@dataclass(frozen=True, slots=True)
class Claim:
    source: str  # the file's `source` column, or else its name
    case: Case
    key: Key
    level: int | None  # for one bar of a distribution
    printed: Printed
    trials: int | None = None  # games that the author simulated, if the number is an estimate
    note: str = ""
    place: str = ""  # "line 3, column 2", or "cell B3"


@dataclass(frozen=True)
class Reading:
    """All that one file holds."""

    claims: tuple[Claim, ...]
    remarks: tuple[str, ...] = ()  # what was ignored or assumed, to be shown to the user
