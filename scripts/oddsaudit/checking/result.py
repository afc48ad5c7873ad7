"""Holds all that was found of a log or summary, as plain data to be stored, printed or drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import pandas as pd

from oddsaudit.agreement.family import COLUMNS, NOT_REJECTED
from oddsaudit.base.wording import counted, listed
from oddsaudit.checking.margins import PRESET, Nearness
from oddsaudit.model.rows import AuditRow, TestRow
from oddsaudit.model.tables import make_table
from oddsaudit.stats.comparison import Agreement

WHOLE_GAMES = "games"  # the `metric` of a test that looks at all columns together
AUDITED = "audit"  # the `test` of a summary's number
UNREADABLE = "unreadable"
NOTHING_FITS = "No known mistake and no other rules fit"
ROSTER_COLUMNS = ("source", "verdict", "games", "diagnosis", "within")


class Diagnosis(NamedTuple):
    """A cause that fits a log, with where to look for it in the program."""

    name: str
    description: str
    look_for: str


class Bars(NamedTuple):
    """Observed against expected shares of games, for one column of one case."""

    case: str  # in words
    quantity: str
    places: list[float]
    labels: list[str]  # none where the places are the values themselves
    observed: list[float]
    expected: list[float]
    games: int
    is_exact: bool


@dataclass(frozen=True)
class CheckResult:
    """All that was found of one log or summary: its tests, its verdict and the causes."""

    source: str
    games: int = 0
    tests: list[TestRow] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)  # what cannot happen, and where it does
    diagnoses: list[Diagnosis] = field(default_factory=list)  # the likeliest first
    remarks: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what the verdict does not cover
    bars: list[Bars] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why it could not be read
    margin: float | None = None  # as the user gave it
    departure: str = ""  # how it differs from the rules, in whole sentences
    numbers: list[AuditRow] = field(default_factory=list)  # of a summary; each is a test too

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        """Rebuilds a result from its `dataclasses.asdict`, after a trip through JSON."""
        diagnoses = [Diagnosis(*each) for each in stored["diagnoses"]]
        bars = [Bars(*each) for each in stored["bars"]]
        return cls(**{**stored, "diagnoses": diagnoses, "bars": bars})

    @property
    def verdict(self) -> str:
        """Returns "agrees", "disagrees", "inconclusive" or "unreadable"."""
        verdicts = {test["verdict"] for test in self.tests} - {NOT_REJECTED}
        if self.problems:
            return UNREADABLE
        if Agreement.DISAGREES in verdicts:
            return Agreement.DISAGREES.value
        is_settled = verdicts == {Agreement.AGREES} and not (self.numbers and self.gaps)
        return (Agreement.AGREES if is_settled else Agreement.INCONCLUSIVE).value

    @property
    def disagrees(self) -> bool:
        return self.verdict == Agreement.DISAGREES

    @property
    def finding(self) -> str:
        """Words the verdict, with what would settle it if it is inconclusive."""
        if self.numbers:
            verdicts = Counter(number["verdict"].replace("_", " ") for number in self.numbers)
            counts = listed(f"{count:,} {verdict}" for verdict, count in verdicts.items())
            return f"A summary of {counted(len(self.numbers), 'number')}: {counts}."
        tests, games = counted(len(self.tests), "test"), counted(self.games, "game")
        if self.disagrees:
            failed = sum(test["verdict"] == Agreement.DISAGREES for test in self.tests)
            return f"{failed} of {tests} on {games} {'disagrees' if failed == 1 else 'disagree'}."
        if self.verdict == Agreement.AGREES:
            near = f" within a margin of {100 * self.margin:g}%" if self.margin else ""
            return f"Nothing disagrees in {tests}, and {games} are enough to agree{near}."
        more = int(float(f"{1.05 * self.games_missing:.1e}"))  # two digits, and never too few
        advice = f"About {counted(more, 'more game')} would settle them"
        if self.within and not self.margin:
            advice += f", or --margin {100 * self.within:g}% if that is near enough"
        sentences = f"Nothing disagrees in {tests}.", self._nearness.sentence, f"{advice}."
        return " ".join(filter(None, sentences))

    @property
    def within(self) -> float | None:
        """Returns the least margin with which this log agrees; None if there is none."""
        return None if self.disagrees else self._nearness.margin

    @property
    def _nearness(self) -> Nearness:
        return Nearness.of(self.tests, self.margin or PRESET)

    @property
    def games_missing(self) -> int:
        """Returns how many more games would settle the inconclusive tests of every case."""
        by_case: dict[str, int] = {}
        for test in self.tests:
            missing = (test["trials_needed"] or 0) - test["trials"]
            by_case[test["params"]] = max(by_case.get(test["params"], 0), missing)
        return sum(by_case.values())

    @property
    def in_short(self) -> str:
        """Returns its line in the roster: the problem or likeliest cause, and what is unread."""
        if self.numbers:
            sentences = filter(None, (self.finding, self.departure))
            return "; ".join([" ".join(sentences).removesuffix("."), *self.gaps])
        named = [each.description for each in self.diagnoses]
        if self.disagrees:
            departure = self.departure.removesuffix(".") or NOTHING_FITS
            named.append(". ".join([*self.evidence[:1], departure]))
        causes = [each.removeprefix(f"{self.source}: ") for each in self.problems[:1]]
        return "; ".join([*causes, *named[:1], *self.gaps])


def tests_table(checked: Sequence[CheckResult]) -> pd.DataFrame:
    """Returns one row for each test of each result, with its source."""
    rows = ({**test, "source": each.source} for each in checked for test in each.tests)
    return make_table(rows, (*COLUMNS, "source"))


def roster_table(checked: Sequence[CheckResult]) -> pd.DataFrame:
    """Returns one row for each result: its verdict, games, diagnosis and least margin."""
    rows = [(each.source, each.verdict, each.games, each.in_short, each.within) for each in checked]
    return pd.DataFrame(rows, columns=list(ROSTER_COLUMNS))


def in_all(checked: Sequence[CheckResult]) -> dict[str, object]:
    """Returns the `attrs` of Python's `check`: the worst verdict, and all causes and remarks."""
    order = Agreement.DISAGREES, UNREADABLE, Agreement.INCONCLUSIVE, Agreement.AGREES
    return {
        "verdict": next(str(v) for v in order if any(each.verdict == v for each in checked)),
        "diagnoses": [found._asdict() for each in checked for found in each.diagnoses],
        "departures": [each.departure for each in checked if each.departure],
        "evidence": [line for each in checked for line in each.evidence],
        "remarks": [line for each in checked for line in (*each.gaps, *each.remarks)],
    }
