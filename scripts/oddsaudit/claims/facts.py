"""The exact values behind claims: each case solved once, for what is asked, within a budget."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.theory.solving import estimate_work, solve
from oddsaudit.theory.values import Number, OutOfReachError, Solution, Value, Wanted

# Solvers that work in floats promise ten digits.
FLOAT_PRECISION = Fraction(1, 10**10)


class Question(NamedTuple):
    """One number of one case. `spread` asks for the variance of a mean too."""

    case: Case
    key: Key
    level: int | None = None
    spread: bool = False

    @classmethod
    def about(cls, claim: Claim) -> "Question":
        return cls(claim.case, claim.key, claim.level, spread=claim.trials is not None)

    @property
    def is_chance(self) -> bool:
        return self.level is not None or self.case.metrics[self.key.metric].kind is Kind.PROPORTION


@dataclass(frozen=True, slots=True)
class Fact:
    """The true value lies from `low` to `high`. For a fraction the two are equal."""

    value: Number | None  # None for a bar past the listed law, of which only the bounds are known
    low: Fraction
    high: Fraction
    is_chance: bool
    variance: float | None = None  # of one game, for a mean

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2


class Facts:
    """Answers questions, and remembers. `budget` is the estimated work that is left for solving."""

    def __init__(self, budget: float) -> None:
        self.budget = budget
        self._solved: dict[Case, dict[Wanted, Solution | str]] = defaultdict(dict)
        self._answers: dict[Question, Fact | str] = {}

    def prepare(self, case: Case, questions: list[Question]) -> None:
        """Solve `case` once for all these questions, if that is in reach."""
        self._solution(case, _wanted(questions))

    def answer(self, question: Question) -> Fact | str:
        """The fact, or why it is out of reach."""
        if question not in self._answers:
            found = self._solution(question.case, _wanted([question]))
            answer = found if isinstance(found, str) else _fact(question, found[question.key])
            self._answers[question] = answer
        return self._answers[question]

    def _solution(self, case: Case, wanted: Wanted) -> Solution | str:
        # A refusal answers only the same request: a mean may be in reach where its law is not.
        for asked, found in self._solved[case].items():
            if asked == wanted or (not isinstance(found, str) and asked.covers(wanted)):
                return found
        try:
            if (work := estimate_work(case, wanted)) > self.budget:
                return "earlier cases used up the work of one audit; put this one in another file"
            self.budget -= work
            found = solve(case, wanted)
        except OutOfReachError as error:
            found = str(error)
        self._solved[case][wanted] = found
        return found


def _wanted(questions: list[Question]) -> Wanted:
    return Wanted(
        metrics=frozenset(question.key.metric for question in questions),
        spread=any(question.spread and not question.is_chance for question in questions),
        laws=any(question.level is not None for question in questions),
    )


def _fact(question: Question, value: Value) -> Fact | str:
    if question.level is None:
        variance = None if value.variance is None else float(value.variance)
        return _around(value.mean, value.residual, question.is_chance, variance)
    if value.law is None:
        return "the solver gives the mean of this case, but not its distribution"
    if question.level < len(value.law.chances):
        return _around(value.law.chances[question.level], value.residual, is_chance=True)
    if value.law.tail == 0:
        return _around(Fraction(0), None, is_chance=True)
    return Fact(None, Fraction(0), Fraction(value.law.tail), is_chance=True)


def _around(
    number: Number, residual: float | None, is_chance: bool, variance: float | None = None
) -> Fact:
    middle = Fraction(number)
    if not isinstance(number, float) or (is_chance and number == 0):
        return Fact(number, middle, middle, is_chance, variance)
    slack = abs(middle) * FLOAT_PRECISION + Fraction(residual or 0)
    return Fact(number, middle - slack, middle + slack, is_chance, variance)
