"""The rows of the published tables, in the order of their columns. None is an empty cell."""

from typing import TypedDict


class MetricRow(TypedDict):
    game: str
    params: str
    metric: str


class KeyRow(MetricRow):
    seat: int | None
    level: int | None


class EstimateRow(KeyRow):
    trials: int
    estimate: float


class TestRow(KeyRow):
    test: str
    trials: int
    estimate: float
    exact: float | None
    se: float | None
    low: float | None
    high: float | None
    p: float | None
    p_holm: float | None
    margin: float | None
    verdict: str
    trials_needed: int | None
    score: float | None
    detectable: float | None
    second_trials: int | None
    second_estimate: float | None
    second_low: float | None
    second_high: float | None
    second_p: float | None
    second_p_holm: float | None


class AuditRow(KeyRow):
    source: str
    printed: str
    trials: int | None
    exact: float | None
    fraction: str | None
    should_print: str | None
    p: float | None
    p_holm: float | None
    verdict: str
    reason: str
    hint: str
    low: float | None
    high: float | None
    place: str
    note: str
    summary: str
    se: float | None
    basis: str | None
    assumed: str
    origin: str | None


class SumRow(MetricRow):
    source: str
    printed: str
    expected: str
    holds: bool
    reason: str


class StatementRow(TypedDict):
    game: str
    source: str
    name: str
    statement: str
    checked: str
    verdict: str
    counterexamples: str
    detail: str
