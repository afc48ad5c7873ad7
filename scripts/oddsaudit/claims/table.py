"""Holds published numbers against exact values: the audit's table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import Progress, silently
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Fact, Facts, Question
from oddsaudit.claims.hints import find_hints
from oddsaudit.claims.verdicts import Judgement, Verdict, judge
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case
from oddsaudit.model.printed import short_fraction
from oddsaudit.model.rows import AuditRow
from oddsaudit.model.tables import key_cells, make_table
from oddsaudit.stats.precision import DEFAULT_ALPHA

COLUMNS = tuple(AuditRow.__annotations__)
_FLOAT_COLUMNS = ("exact", "p", "p_holm", "low", "high")

MAX_CASES = 10_000
SOLVING_WORK = 600e9
_FRACTION_DIGITS = 100


class Judged(NamedTuple):
    """A row and a judgement for each claim, in the order given."""

    table: pd.DataFrame
    judgements: list[Judgement]


def audit_claims(
    claims: Sequence[Claim], alpha: float = DEFAULT_ALPHA, progress: Progress = silently
) -> Judged:
    facts = Facts(SOLVING_WORK)
    answers = _answer_all(claims, facts, progress)
    p_values = list(map(_p_value, claims, answers))
    adjusted = _holm_by_source(claims, p_values)
    evidence = list(zip(claims, answers, p_values, adjusted, strict=True))
    judged = [judge(*each, alpha) for each in evidence]
    refuted = [index for index, each in enumerate(judged) if each.verdict is Verdict.REFUTED]
    for index, hints in find_hints(claims, refuted, facts, alpha, progress).items():
        judged[index] = judged[index]._replace(hints=hints)
    rows = [_row(*each, judgement) for each, judgement in zip(evidence, judged, strict=True)]
    unsolved = {i: claims[i] for i, answer in enumerate(answers) if isinstance(answer, str)}
    if unsolved:
        from oddsaudit.claims.simulated import simulate_claims  # slow to import

        for index, low, high, words in simulate_claims(unsolved, alpha, progress):
            rows[index].update(low=low, high=high, reason=f"{rows[index]['reason']}; {words}")
    return Judged(make_table(rows, COLUMNS).astype(dict.fromkeys(_FLOAT_COLUMNS, float)), judged)


def _answer_all(claims: Sequence[Claim], facts: Facts, progress: Progress) -> list[Fact | str]:
    questions = list(map(Question.about, claims))
    by_case: dict[Case, list[Question]] = defaultdict(list)
    for question in dict.fromkeys(questions):
        by_case[question.case].append(question)
    if len(by_case) > MAX_CASES:
        raise InputError(
            f"one audit takes at most {MAX_CASES:,} different cases, not {len(by_case):,}; "
            "split the table"
        )
    for case in progress(list(by_case), "Solving"):
        facts.prepare(case, by_case[case])
    return list(map(facts.answer, questions))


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
        from oddsaudit.stats.multiplicity import holm  # slow to import, and often not needed

        adjusted.update(zip(family, holm(list(family.values())), strict=True))
    return [adjusted.get(index) for index in range(len(claims))]


def _row(
    claim: Claim, answer: Fact | str, p: float | None, p_holm: float | None, judgement: Judgement
) -> dict[str, Any]:
    return {
        **key_cells(claim.case, claim.key, claim.level),
        "source": claim.source,
        "printed": claim.printed.text,
        "trials": claim.trials,
        **(_exact_cells(claim, answer) if isinstance(answer, Fact) else {}),
        "p": p,
        "p_holm": p_holm,
        "verdict": judgement.verdict.value,
        "reason": judgement.reason,
        "hint": "; ".join(hint.words for hint in judgement.hints),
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
