"""Defines the rows of the published tables, with the columns in order. None is an empty cell."""

from typing import TypedDict


class MetricRow(TypedDict):
    """Has the columns that name a case and a metric."""

    game: str
    params: str
    metric: str


class KeyRow(MetricRow):
    """Has the columns that name one number: also a seat, and a level of a distribution."""

    seat: int | None
    level: int | None


class EstimateRow(KeyRow):
    """Is a row with a number's estimate after so many simulated games."""

    trials: int
    estimate: float


class TestRow(KeyRow):
    """Is a row of tests.csv: one estimate tested against its exact value, in one or two looks."""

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
    """Is a row of the audit's table: one published number and the verdict on it."""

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
    """Is a row that says whether the published numbers of all seats add up as they must."""

    source: str
    printed: str
    expected: str
    holds: bool
    reason: str


class StatementRow(TypedDict):
    """Is a row of statements.csv: the verdict on a claim made in words or as a formula."""

    game: str
    source: str
    name: str
    statement: str
    checked: str
    verdict: str
    counterexamples: str
    detail: str
