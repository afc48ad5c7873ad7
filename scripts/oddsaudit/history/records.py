"""What a history holds. These are users' data: docs/history-format.md describes every field."""

from datetime import UTC, datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 1


class Record(BaseModel):
    # Unknown fields are passed over, so that adding one needs no new format.
    model_config = ConfigDict(frozen=True, extra="ignore")


class Series(Record):
    format: int
    alpha: Fraction  # the most that the levels of all runs may add up to
    last_run: int  # so that a number stays used even if its record is lost


class RunStatus(StrEnum):
    AGREES = "agrees"
    INCONCLUSIVE = "inconclusive"
    UNTESTED = "untested"
    DISAGREES = "disagrees"
    EXACT_CHANGED = "exact_changed"
    RUNNING = "running"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    LOST = "lost"

    @property
    def is_alarm(self) -> bool:
        return self in (RunStatus.DISAGREES, RunStatus.EXACT_CHANGED)

    @property
    def is_finished(self) -> bool:
        """Whether the run published a report."""
        quiet = RunStatus.AGREES, RunStatus.INCONCLUSIVE, RunStatus.UNTESTED
        return self.is_alarm or self in quiet


class Change(Record):
    kind: Literal["exact", "verdict", "config", "version"]
    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what} changed from {self.before} to {self.after}"


class Quantity(Record):
    case: str  # its identity, which does not depend on how the parameters were written
    metric: str
    seat: int | None = None

    @property
    def name(self) -> str:
        return f"{self.case} {self.metric}" + (f" seat {self.seat}" if self.seat else "")


class SecondLook(Quantity):
    """A test that the first look rejected."""

    test: str
    p: float
    second_trials: int
    second_p: float | None
    verdict: str

    def __str__(self) -> str:
        second = "no test" if self.second_p is None else f"p = {self.second_p:.2g}"
        return (
            f"{self.name}, {self.test} test: p = {self.p:.2g} at first, and {second} on "
            f"{self.second_trials:,} fresh games: {self.verdict}"
        )


class Run(Record):
    """Written before any game is played, and once more with the outcome."""

    run: int
    status: RunStatus
    alpha: float  # this run's share
    started: str | None = None
    finished: str | None = None
    seed: int | None = None
    config: dict[str, Any] = {}
    configfiles: tuple[str, ...] | None = None  # None in the records of older versions
    overrides: tuple[str, ...] = ()  # the words after --config
    versions: dict[str, str] = {}
    environment: str | None = None  # the history's file of every library's version
    commit: str | None = None
    error: str | None = None
    games: int | None = None
    deviation: float | None = None  # the smallest p-value of any test, on the normal scale
    threshold: float | None = None  # the deviation at which the first look rejects a test
    disagreeing: int | None = None  # tests, after their second look
    second_looks: tuple[SecondLook, ...] = ()
    pooled_alarms: tuple[str, ...] = ()  # tests whose pooled scores lie outside their boundary
    changes: tuple[Change, ...] = ()
    tables: dict[str, str] = {}  # the SHA-256 of each

    @property
    def has_disagreeing_test(self) -> bool:
        """Older records have no count, and no other cause for this status."""
        return self.status is RunStatus.DISAGREES and self.disagreeing != 0

    @property
    def cleared(self) -> list[SecondLook]:
        return [look for look in self.second_looks if look.verdict != RunStatus.DISAGREES]


class Exact(Quantity):
    part: str  # "mean", "variance", or a chance such as "= 3" or "<= 4"
    value: float
    fraction: str | None = None  # a hash, since a fraction can have thousands of digits
    error: float = 0  # how far the solver's residual lets a float be off


class Tested(Quantity):
    test: str
    trials: int
    estimate: float
    p: float | None = None
    score: float | None = None
    verdict: str


class Judged(Quantity):
    file: str
    source: str
    level: int | None = None
    summary: str = ""
    printed: str
    verdict: str


class Stated(Record):
    source: str
    name: str
    verdict: str


class Results(Record):
    """The bulk of a run, kept apart so that listing a long series reads little."""

    simulators: dict[str, str]  # by game, a hash of the simulator's code
    tallies: dict[str, dict[str, Any]]  # by case
    exact: tuple[Exact, ...]
    tests: tuple[Tested, ...]
    claims: tuple[Judged, ...]
    statements: tuple[Stated, ...]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
