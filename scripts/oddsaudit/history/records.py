"""Defines what a history stores. These are users' data, so every field is documented and kept."""

from datetime import UTC, datetime
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from oddsaudit.config.logs import log_entries
from oddsaudit.config.settings import Config
from oddsaudit.history.releases import kernels_by_hash

FORMAT = 1
_MOST_RUNS = 10**6


def _is_a_time(text: str) -> str:
    datetime.fromisoformat(text)
    return text


Time = Annotated[str, AfterValidator(_is_a_time)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
RunNumber = Annotated[int, Field(ge=1, le=_MOST_RUNS)]


class StoredModel(BaseModel):
    """Is the base of all that a history stores: frozen, and blind to unknown fields."""

    # Unknown fields are passed over, so that adding one needs no new format.
    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False)


class Series(StoredModel):
    """Holds series.json: the format, the series' chance of a false alarm, and its last run."""

    format: int
    alpha: Annotated[Fraction, Field(gt=0, lt=1)]  # the levels of all runs add up to less
    last_run: Annotated[int, Field(ge=0, le=_MOST_RUNS)]  # stays used if its record is lost


class RunStatus(StrEnum):
    """Says how a run ended, or that it has not."""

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
        """Tells whether the run found a disagreement with theory, or a changed exact value."""
        return self in (RunStatus.DISAGREES, RunStatus.EXACT_CHANGED)

    @property
    def is_finished(self) -> bool:
        """Tells whether the run published a report."""
        quiet = RunStatus.AGREES, RunStatus.INCONCLUSIVE, RunStatus.UNTESTED
        return self.is_alarm or self in quiet


class Change(StoredModel):
    """Holds one thing that differs from an earlier run, with its old and new value as text."""

    kind: Literal["exact", "verdict", "config", "version"]
    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what} changed from {self.before} to {self.after}"


class MetricRecord(StoredModel):
    """Is the base of the records that are about one metric of one case, and perhaps one seat."""

    case: str  # its identity, which does not depend on how the parameters were written
    metric: str
    seat: int | None = None

    @property
    def quantity(self) -> tuple[str, str, int | None]:
        return self.case, self.metric, self.seat

    @property
    def name(self) -> str:
        return f"{self.case} {self.metric}" + (f" seat {self.seat}" if self.seat else "")


class SecondLook(MetricRecord):
    """Records a test that the first look rejected, and what the second look found."""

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


class PooledAlarm(MetricRecord):
    """Records a test whose scores, added up over the runs, have left their boundary."""

    of_shape: bool  # a distribution has a pool for its mean and one for its shape
    words: str
    kernel: str
    since: RunNumber

    def __str__(self) -> str:
        return f"{self.words} (since run {self.since})"


class Run(StoredModel):
    """Records one run. It is written before any game is played, and again with the outcome."""

    run: RunNumber
    status: RunStatus
    alpha: Annotated[float, Field(gt=0, lt=1)]  # this run's share
    started: Time | None = None
    finished: Time | None = None
    seed: int | None = None
    config: dict[str, Any] = {}
    configfiles: tuple[str, ...] | None = None  # None in the records of older versions
    overrides: tuple[str, ...] = ()  # the words after --config
    versions: dict[str, str] = {}
    environment: str | None = None  # the history's file of every library's version
    commit: str | None = None
    error: str | None = None
    games: Count | None = None
    deviation: float | None = None  # the smallest p-value of any test, on the normal scale
    # The deviation at which the first look rejects a test.
    threshold: Annotated[float | None, Field(gt=0, validate_default=True)] = None
    disagreeing: Count | None = None  # tests, after their second look
    second_looks: tuple[SecondLook, ...] = ()
    pooled_alarms: tuple[str, ...] = ()  # the names of those that are open
    open_alarms: tuple[PooledAlarm, ...] | None = None  # None in the records of older versions
    closed_alarms: tuple[PooledAlarm, ...] = ()  # by the user, before this run's games
    reason_for_closing: str | None = None
    changes: tuple[Change, ...] = ()
    tables: dict[str, str] = {}  # the SHA-256 of each

    @field_validator("config")
    @classmethod
    def _check_config(cls, config: dict[str, Any]) -> dict[str, Any]:
        """Refuses a recorded config that this version could not run again."""
        if config:
            known = {key: config[key] for key in Config.model_fields.keys() & config.keys()}
            log_entries(Config.model_validate(known).logs)
        return config

    @field_validator("threshold")
    @classmethod
    def _check_threshold(cls, threshold: float | None, so_far: ValidationInfo) -> float | None:
        if threshold is None and so_far.data.get("deviation") is not None:
            raise ValueError("must go with the deviation")
        return threshold

    @property
    def has_disagreeing_test(self) -> bool:
        """Tells whether a test of this run alone disagreed, as opposed to a pooled alarm.

        Older records have no count, and no other cause for this status.
        """
        return self.status is RunStatus.DISAGREES and self.disagreeing != 0

    @property
    def cleared(self) -> list[SecondLook]:
        """Returns the tests that were rejected at first, and cleared by their second look."""
        return [look for look in self.second_looks if look.verdict != RunStatus.DISAGREES]


class ExactRecord(MetricRecord):
    """Records one exact value, so that later runs can notice if it changes."""

    part: str  # "mean", "variance", or a chance such as "= 3" or "<= 4"
    value: float
    fraction: str | None = None  # a hash, since a fraction can have thousands of digits
    error: float = 0  # how far the solver's residual lets a float be off


class TestedRecord(MetricRecord):
    """Records the result of one test, for pooling over runs and for replays."""

    test: str
    trials: Annotated[int, Field(gt=0)]
    estimate: float
    p: float | None = None
    score: float | None = None
    verdict: str


class ClaimRecord(MetricRecord):
    """Records the verdict on one published number."""

    file: str
    source: str
    level: int | None = None
    summary: str = ""
    printed: str
    verdict: str


class StatementRecord(StoredModel):
    """Records the verdict on one statement or formula."""

    source: str
    name: str
    verdict: str


class Results(StoredModel):
    """Holds the bulk of a run, which is kept apart so that listing a long series reads little."""

    simulators: dict[str, str]  # by game, a hash of the simulator's code
    kernels: dict[str, str] = {}  # by case, the kernel that played it and its version
    tallies: dict[str, dict[str, Any]]  # by case
    exact: tuple[ExactRecord, ...]
    tests: tuple[TestedRecord, ...]
    claims: tuple[ClaimRecord, ...]
    statements: tuple[StatementRecord, ...]

    @model_validator(mode="after")
    def _name_kernels(self) -> Self:
        """Fills in `kernels` for the records of older versions, which have only `simulators`."""
        self.kernels.update(self.kernels or kernels_by_hash(self.simulators, self.tallies))
        return self


def now() -> str:
    """Returns the time in UTC, as the records write it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
