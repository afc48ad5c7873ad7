"""Holds published numbers against exact values, and says why each gets its verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any

import pandas as pd

from oddsaudit.claims import noise
from oddsaudit.claims.claim import Claim
from oddsaudit.claims.facts import Fact, Facts, Question
from oddsaudit.claims.printed import Printed, short_fraction
from oddsaudit.errors import InputError
from oddsaudit.games.model import Case
from oddsaudit.stats.multiplicity import holm
from oddsaudit.tables import KEY_COLUMNS, key_cells, make_table

COLUMNS = (
    *KEY_COLUMNS,
    *("source", "printed", "trials", "exact", "fraction", "should_print", "p", "p_holm"),
    *("verdict", "reason", "hint", "low", "high", "place", "note"),
)
_FLOAT_COLUMNS = ("exact", "p", "p_holm", "low", "high")

MAX_CASES = 10_000
SOLVING_SECONDS = 600
_FRACTION_DIGITS = 100

# Wraps the cases as they are solved, to show how far the work has come.
Progress = Callable[[Sequence[Case]], Iterable[Case]]


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    WITHIN_NOISE = "within_noise"
    REFUTED = "refuted"
    UNDECIDABLE = "undecidable"


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    reason: str


def audit_claims(
    claims: Sequence[Claim], alpha: float = 0.01, progress: Progress = iter
) -> pd.DataFrame:
    """One row for each claim, in the order given."""
    questions = [Question(c.case, c.key, c.level, c.trials is not None) for c in claims]
    facts = _solve_all(questions, progress)
    answers = [facts.answer(question) for question in questions]
    p_values = list(map(_p_value, claims, answers))
    adjusted = _holm_by_source(claims, p_values)
    rows = [_row(*cells, alpha) for cells in zip(claims, answers, p_values, adjusted, strict=True)]
    return make_table(rows, COLUMNS).astype(dict.fromkeys(_FLOAT_COLUMNS, float))


def _solve_all(questions: Sequence[Question], progress: Progress) -> Facts:
    by_case: dict[Case, set[Question]] = defaultdict(set)
    for question in questions:
        by_case[question.case].add(question)
    if len(by_case) > MAX_CASES:
        raise InputError(
            f"one audit takes at most {MAX_CASES:,} different cases, not {len(by_case):,}; "
            "split the table"
        )
    facts = Facts(SOLVING_SECONDS)
    for case in progress(list(by_case)):
        facts.prepare(case, by_case[case])
        # At once, because a question that must be asked alone should not wait for other cases.
        for question in by_case[case]:
            facts.answer(question)
    return facts


def _p_value(claim: Claim, answer: Fact | str) -> float | None:
    if claim.trials is None or isinstance(answer, str):
        return None
    return noise.p_value(claim.printed, answer, claim.trials)


def _holm_by_source(claims: Sequence[Claim], p_values: list[float | None]) -> list[float | None]:
    families: dict[str, dict[int, float]] = defaultdict(dict)
    for index, (claim, p) in enumerate(zip(claims, p_values, strict=True)):
        if p is not None:
            families[claim.source][index] = p
    adjusted: dict[int, float] = {}
    for family in families.values():
        adjusted.update(zip(family, holm(list(family.values())), strict=True))
    return [adjusted.get(index) for index in range(len(claims))]


def _row(
    claim: Claim, answer: Fact | str, p: float | None, p_holm: float | None, alpha: float
) -> dict[str, Any]:
    if isinstance(answer, str):
        judgement, exact = Judgement(Verdict.UNDECIDABLE, f"no exact value: {answer}"), {}
    else:
        judgement, exact = _judge(claim, answer, p, p_holm, alpha), _exact_cells(claim, answer)
    return {
        **key_cells(claim.case, claim.key, claim.level),
        "source": claim.source,
        "printed": claim.printed.text,
        "trials": claim.trials,
        **exact,
        "p": p,
        "p_holm": p_holm,
        "verdict": judgement.verdict.value,
        "reason": judgement.reason,
        "hint": "",
        "place": claim.place,
        "note": claim.note,
    }


def _exact_cells(claim: Claim, fact: Fact) -> dict[str, Any]:
    printed, value = claim.printed, fact.value
    if value is None:
        low, high = printed.alike(fact.low), printed.alike(fact.high)
        return {"should_print": low if low == high else None}
    # On the very edge both roundings are right, so the author's stands.
    fits = noise.gap(printed, fact) == 0
    is_fraction = not isinstance(value, float)
    return {
        "exact": float(value),
        "fraction": short_fraction(fact.low, _FRACTION_DIGITS) if is_fraction else None,
        "should_print": printed.text if fits else printed.alike(fact.middle),
    }


def _judge(
    claim: Claim, fact: Fact, p: float | None, p_holm: float | None, alpha: float
) -> Judgement:
    printed = claim.printed
    if noise.gap(printed, fact) == 0:
        return _judge_fit(printed, fact)
    if fact.is_chance and not (printed.high >= 0 and printed.low <= 1):
        return Judgement(Verdict.REFUTED, "a chance lies from 0 to 1")
    miss = f"the exact value is {_describe(printed, fact)}"
    if claim.trials is None:
        return Judgement(Verdict.REFUTED, f"{miss}, which does not print so")
    if p is None or p_holm is None:
        return Judgement(Verdict.UNDECIDABLE, f"{miss}, but its sampling error is not known")
    games = f"{claim.trials:,} game{'s' * (claim.trials != 1)}"
    test = f"({_p('p', p)}, {_p('Holm', p_holm)})"
    if p_holm <= alpha:
        return Judgement(Verdict.REFUTED, f"{miss}, too far off for the noise of {games} {test}")
    reason = f"{miss}, and the noise of {games} explains the gap {test}"
    if fact.is_chance and not noise.could_be_counted(printed, claim.trials):
        reason += f"; yet no count out of {games} prints so"
    return Judgement(Verdict.WITHIN_NOISE, reason)


def _judge_fit(printed: Printed, fact: Fact) -> Judgement:
    if fact.value is None:
        bound = f"the exact value is {_describe(printed, fact)}"
        if printed.low <= fact.low and fact.high <= printed.high:
            return Judgement(Verdict.CONFIRMED, f"{bound}, which rounds to this")
        return Judgement(Verdict.UNDECIDABLE, f"{bound}, and is not known to the printed digits")
    if printed.unit < fact.high - fact.low:
        return Judgement(Verdict.CONFIRMED, "equals the exact value, to the solver's precision")
    if printed.decimals is None:
        return Judgement(Verdict.CONFIRMED, "equals the exact value")
    return Judgement(Verdict.CONFIRMED, "the exact value rounds to this")


def _describe(printed: Printed, fact: Fact) -> str:
    """The exact value with two more digits than were printed, so that the miss can be seen."""
    if fact.value is None:
        return f"at most {float(fact.high):.2g}"
    if printed.decimals is None:
        return printed.alike(fact.middle)
    finer = Printed("%" * printed.percent, Fraction(0), printed.decimals + 2, printed.percent)
    return finer.alike(fact.middle)


def _p(name: str, p: float) -> str:
    return f"{name} = {p:#.2g}" if p >= 1e-15 else f"{name} < 1e-15"
