"""Judges a list of claims against their true values, and makes the audit's table."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import Progress, silently
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Facts, Question
from oddsaudit.claims.meant import explaining_count, net_of_stake, with_runs_settled
from oddsaudit.claims.noise import Miss, Noise
from oddsaudit.claims.reasons import doubted_by_count, judge, known_digits
from oddsaudit.claims.verdicts import Basis, Code, Judgement, SharedCause, Verdict
from oddsaudit.model.claim import Claim, Origin
from oddsaudit.model.game import Case
from oddsaudit.model.printed import short_fraction
from oddsaudit.model.rows import AuditRow
from oddsaudit.model.tables import key_cells, make_table
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.facts import Fact

COLUMNS = tuple(AuditRow.__annotations__)
_FLOAT_COLUMNS = ("exact", "p", "p_holm", "low", "high", "se")

MAX_CASES = 10_000
SOLVING_WORK = 600e9  # in estimated nanoseconds
_FRACTION_DIGITS = 100

_PValues = tuple[float | None, float]  # before and after Holm's correction


class JudgedClaims(NamedTuple):
    """Holds a table row and a judgement for each claim, in the order given."""

    table: pd.DataFrame
    judgements: list[Judgement]
    diagnoses: dict[str, SharedCause]  # by source, for those that have one


def audit_claims(
    claims: Sequence[Claim], alpha: float = DEFAULT_ALPHA, progress: Progress = silently
) -> JudgedClaims:
    """Judges each claim, and looks for hints about the refuted ones.

    A source whose numbers are all honest has one refuted with a chance of at most `alpha`.
    """
    facts, questions = Facts(SOLVING_WORK), list(map(Question.about, claims))
    claims = [noise.as_meant(c, q.is_chance) for c, q in zip(claims, questions, strict=True)]
    answers = _answer_all(questions, facts, progress)
    truths = {row: answer for row, answer in enumerate(answers) if isinstance(answer, Fact)}
    unsolved = {
        row: claims[row]
        for row, question in enumerate(questions)
        if row not in truths and question.summary.applies_to(question.metric)
    }
    levels = _levels(claims, unsolved, alpha)
    if unsolved:
        from oddsaudit.claims.simulated import simulate_claims  # slow to import

        truths |= simulate_claims(unsolved, levels, progress)

    truths = {row: net_of_stake(claims[row], fact) for row, fact in truths.items()}
    claims = [with_runs_settled(claim, truths.get(row)) for row, claim in enumerate(claims)]
    decided, tests = _judge_all(claims, truths, levels, alpha)
    decided |= _doubted_by_counts(claims, truths, decided, facts, alpha)
    judgements = [
        decided.get(row) or _undecided(claim, answers[row], row in unsolved)
        for row, claim in enumerate(claims)
    ]
    diagnoses: dict[str, SharedCause] = {}
    if any(each.verdict is Verdict.REFUTED for each in judgements):
        from oddsaudit.claims.hints import find_hints  # a right table need not import the search

        hints, diagnoses = find_hints(claims, truths, judgements, facts, alpha, progress)
        for row, found in hints.items():
            judgements[row] = judgements[row]._replace(hints=found)
    return JudgedClaims(_table(claims, truths, tests, judgements), judgements, diagnoses)


def _levels(claims: Sequence[Claim], unsolved: Container[int], alpha: float) -> dict[str, float]:
    """Returns for each source `alpha` divided among those of its numbers that need a test."""
    tested = Counter(c.source for row, c in enumerate(claims) if row in unsolved or Noise.of(c))
    return {claim.source: alpha / (tested[claim.source] or 1) for claim in claims}


def _judge_all(
    claims: Sequence[Claim], truths: Mapping[int, Fact], levels: Mapping[str, float], alpha: float
) -> tuple[dict[int, Judgement], dict[int, _PValues]]:
    """Returns the judgement on each claim that has a true value, and the p-values of any test."""
    misses = {
        row: noise.miss_of(claims[row], fact, levels[claims[row].source])
        for row, fact in truths.items()
    }
    adjusted = _holm_by_source(claims, misses)
    judgements = {
        row: judge(
            claims[row], fact, misses[row], adjusted.get(row), alpha, levels[claims[row].source]
        )
        for row, fact in truths.items()
    }
    return judgements, {row: (misses[row].p, p_holm) for row, p_holm in adjusted.items()}


def _doubted_by_counts(
    claims: Sequence[Claim],
    truths: Mapping[int, Fact],
    judgements: Mapping[int, Judgement],
    facts: Facts,
    alpha: float,
) -> dict[int, Judgement]:
    """Returns new judgements on the misses that an unread count of games would explain as noise."""
    sizes, doubted = Counter(claim.source for claim in claims), {}
    for row, each in judgements.items():
        if each.verdict is Verdict.REFUTED or each.code is Code.DOUBTED:
            claim = claims[row]
            if count := explaining_count(claim, truths[row], facts, alpha / sizes[claim.source]):
                doubted[row] = doubted_by_count(each, count)
    return doubted


def _table(
    claims: Sequence[Claim],
    truths: Mapping[int, Fact],
    tests: Mapping[int, _PValues],
    judgements: Sequence[Judgement],
) -> pd.DataFrame:
    """Returns the audit's table, with a row for each claim."""
    distinct = {id(fact): fact for fact in truths.values()}  # many claims share one fact
    cells = {key: _true_cells(fact) for key, fact in distinct.items()}
    rows = (
        _row(claim, truths.get(row), tests.get(row), judgements[row])
        | cells.get(id(truths.get(row)), {})
        for row, claim in enumerate(claims)
    )
    return make_table(rows, COLUMNS).astype(dict.fromkeys(_FLOAT_COLUMNS, float))


def _answer_all(questions: list[Question], facts: Facts, progress: Progress) -> list[Fact | str]:
    """Returns each question's exact value, or why it has none, solving each case only once."""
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


def _holm_by_source(claims: Sequence[Claim], misses: Mapping[int, Miss]) -> dict[int, float]:
    """Returns the tested claims' p-values after Holm's correction within each source."""
    families: dict[str, dict[int, float]] = defaultdict(dict)
    for row, miss in misses.items():
        if miss.p is not None:
            families[claims[row].source][row] = miss.p
    adjusted: dict[int, float] = {}
    for family in families.values():
        adjusted.update(zip(family, holm(list(family.values())), strict=True))
    return adjusted


def _undecided(claim: Claim, why: Fact | str, was_simulated: bool) -> Judgement:
    """Returns the verdict "undecidable" for a claim whose true value could not be found."""
    also = "; and the games that one audit can play are too few to tell" if was_simulated else ""
    return Judgement(Code.UNKNOWN, f"no exact value: {why}{also}", assumed=claim.assumed)


def _row(
    claim: Claim, fact: Fact | None, test: _PValues | None, judgement: Judgement
) -> dict[str, object]:
    """Returns a claim's row of the audit's table, but for the cells of `_true_cells`."""
    is_estimate = claim.origin is not Origin.EXACT
    p, p_holm = test if test and judgement.code is not Code.NO_TRIALS else (None, None)
    return {
        **key_cells(claim.case, claim.key, claim.level),
        "source": claim.source,
        "printed": claim.printed.text,
        "trials": claim.trials if is_estimate else None,
        "should_print": fact and _should_print(claim, fact, judgement),
        "p": p,
        "p_holm": p_holm,
        "verdict": judgement.verdict.value,
        "reason": judgement.reason,
        "hint": "; ".join(hint.words for hint in judgement.hints),
        "place": claim.place,
        "note": claim.note,
        "summary": claim.summary_cell,
        "se": float(claim.error.se) if claim.error and is_estimate else None,
        "basis": (Basis.SIMULATION if fact.games else Basis.EXACT).value if fact else None,
        "assumed": "; ".join(judgement.assumed),
        "origin": None if claim.origin is Origin.UNSTATED else claim.origin.value,
    }


def _should_print(claim: Claim, fact: Fact, judgement: Judgement) -> str | None:
    """Returns the right number in the author's form, or None if its digits are not known."""
    printed = claim.printed
    if judgement.code is Code.FITS and not (claim.tolerance and noise.gap(printed, fact)):
        return printed.text  # on the very edge both roundings are right, so the author's stands
    if fact.value is None and printed.alike(fact.low) != printed.alike(fact.high):
        return None
    return known_digits(printed, fact).alike(fact.middle)


def _true_cells(fact: Fact) -> dict[str, object]:
    """Returns the table's cells for a true value: `exact` and `fraction`, or simulated bounds."""
    if fact.value is None:
        return {"low": float(fact.low), "high": float(fact.high)} if fact.games else {}
    is_fraction = not isinstance(fact.value, float) and fact.low == fact.high
    return {
        "exact": float(fact.value),
        "fraction": short_fraction(fact.low, _FRACTION_DIGITS) if is_fraction else None,
    }
