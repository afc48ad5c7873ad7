"""Reduces a build's findings to what a history keeps, for later versions to compare with."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from oddsaudit.base.files import digest
from oddsaudit.base.fingerprint import code_hash
from oddsaudit.history.records import (
    ClaimRecord,
    ExactRecord,
    Results,
    StatementRecord,
    TestedRecord,
)
from oddsaudit.model.game import Case
from oddsaudit.model.registry import parse_case, part_name
from oddsaudit.model.rows import AuditRow, KeyRow
from oddsaudit.report.findings import Findings
from oddsaudit.simulation.kernels import kernel_of
from oddsaudit.theory.values import Number, Solution, Value


def results_of(findings: Findings) -> Results:
    """Returns what is kept of a build: its counts, exact values, tests and verdicts."""
    cases = [each.subject.case for each in findings.evidence]
    games = dict.fromkeys(case.game for case in cases)
    claims = findings.audit()
    exact = [
        value
        for each in findings.evidence
        for value in exact_values(each.subject.case, each.solution)
    ]
    exact += [_audited(row, row["exact"]) for row in claims if row["exact"] is not None]
    return Results(
        simulators={game: code_hash(part_name(game, "simulator")) for game in games},
        kernels={case.identity: kernel_of(case) for case in cases},
        tallies={each.subject.case.identity: each.tally.to_json() for each in findings.evidence},
        # A claim's exact value gives way to the sweep's, which knows its residual.
        exact=tuple({exact_key(value): value for value in reversed(exact)}.values())[::-1],
        tests=tuple(TestedRecord.model_validate(with_case(row)) for row in findings.tests),
        claims=tuple(ClaimRecord.model_validate(with_case(row)) for row in claims),
        statements=tuple(map(StatementRecord.model_validate, findings.statements())),
    )


def exact_key(value: ExactRecord) -> tuple[str, str, int | None, str]:
    """Returns the key by which an exact value is matched between runs."""
    return value.case, value.metric, value.seat, value.part


def with_case(row: KeyRow) -> dict[str, object]:
    """Returns a table's row with a key `case`, the name by which a history knows its case."""
    return {**row, "case": identity_of(row["game"], row["params"])}


@cache
def identity_of(game: str, params: str) -> str:
    """Returns the name of a row's case that does not depend on how its parameters are written."""
    return parse_case(game, params).identity


def exact_values(case: Case, solution: Solution) -> Iterator[ExactRecord]:
    """Yields the records of a solved case: each mean and variance, and points of each CDF."""
    # A residual is an error for each step of play, so it can add up over a game's length.
    length = max([1.0, *(float(value.mean) for value in solution.values())])
    for key, value in solution.items():
        about = {"case": case.identity, **key._asdict()}
        for part, number in _parts(value):
            error = 0 if isinstance(number, Fraction) else (value.residual or 0) * length
            yield ExactRecord.model_validate(
                about | _number(number) | {"part": part, "error": error}
            )


def _parts(value: Value) -> Iterator[tuple[str, Number]]:
    """Yields the named numbers that are kept of a value: its mean, variance and some of its CDF.

    A distribution's bars can be legion, so only the running totals at 1, 2, 4, 8, … are kept.
    """
    yield "mean", value.mean
    if value.variance is not None:
        yield "variance", value.variance
    chances = [float(chance) for chance in value.law.chances] if value.law else []
    for power in range(max(0, len(chances) - 1).bit_length()):
        yield f"<= {2**power}", math.fsum(chances[: 2**power + 1])


def _audited(row: AuditRow, exact: float) -> ExactRecord:
    """Returns the record of the exact value that the audit found for a claim."""
    part = "mean" if row["level"] is None else f"= {row['level']}"
    if row["summary"]:
        part = row["summary"] if row["level"] is None else f"{row['summary']} {row['level']}"
    number = Fraction(row["fraction"]) if row["fraction"] else exact
    return ExactRecord.model_validate(with_case(row) | _number(number) | {"part": part})


def _number(number: Number) -> dict[str, Any]:
    """Returns a record's fields for a number: a float and, if it is a fraction, a hash of that."""
    fraction = None
    if isinstance(number, Fraction):
        fraction = digest([hex(part) for part in number.as_integer_ratio()])[:16]
    return {"value": float(number), "fraction": fraction}
