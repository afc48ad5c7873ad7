"""Finds the exact values behind claims, solving each case once and within a budget of work."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from oddsaudit.model.claim import Claim, Origin
from oddsaudit.model.game import Case, Key, Kind, Metric
from oddsaudit.model.summary import Form, Summary
from oddsaudit.theory.facts import Fact, exact_fact
from oddsaudit.theory.solving import estimate_work, solve
from oddsaudit.theory.values import OutOfReachError, Solution, Wanted

# Work is a solver's own estimate in nanoseconds, so that no verdict depends on the machine.
_CHEAP_LAWS = 2e8
_PLAIN = Summary()


class Question(NamedTuple):
    """Asks for one true number of one case, such as the median number of spins with 4 players.

    `spread` asks for the variance of one game too, from which a sampling error follows.
    """

    case: Case
    key: Key
    summary: Summary = _PLAIN
    spread: bool = False

    @classmethod
    def about(cls, claim: Claim) -> "Question":
        """Returns the question that this claim is an answer to."""
        is_plain = not claim.summary and claim.level is None
        summary = _PLAIN if is_plain else Summary(claim.summary, claim.level)
        is_estimate = bool(claim.trials or claim.error or claim.origin is Origin.SIMULATED)
        return cls(claim.case, claim.key, summary, is_estimate and claim.origin is not Origin.EXACT)

    @property
    def metric(self) -> Metric:
        return self.case.metrics[self.key.metric]

    @property
    def level(self) -> int | None:
        """Returns the outcome that a bar or tail is about, such as 100 in "above 100"."""
        return self.summary.level

    @property
    def is_chance(self) -> bool:
        """Tells whether the answer is a probability, and not a mean, a deviation or a quantile."""
        return self.summary.form(self.metric) is Form.CHANCE

    @property
    def needs_moments(self) -> bool:
        """Tells whether the solver must work out a variance beside the mean."""
        if self.metric.kind is Kind.PROPORTION or self.summary.needs_law:
            return False
        return self.spread or self.summary.name == "sd"


class Facts:
    """Answers questions with the exact solvers, and remembers what it has solved.

    `budget` is the work that is left for solving, in estimated nanoseconds.
    """

    def __init__(self, budget: float) -> None:
        self.budget = budget
        self._solved: dict[Case, dict[Wanted, Solution | str]] = defaultdict(dict)
        self._answers: dict[Question, Fact | str] = {}

    def prepare(self, case: Case, questions: list[Question]) -> None:
        """Solves `case` once for all these questions, so that answering them costs nothing more."""
        self._solution(case, _wanted(case, questions))

    def answer(self, question: Question) -> Fact | str:
        """Returns the exact value that is asked for, or in words why it is out of reach."""
        if (answer := self._answers.get(question)) is None:
            answer = self._answers[question] = self._find(question)
        return answer

    def _find(self, question: Question) -> Fact | str:
        """Works out the answer to a question that was not asked before."""
        case, key, summary, _ = question
        if not summary.applies_to(question.metric):
            return f"only counts have their whole distribution computed, and {key.metric} is none"
        found = self._solution(case, _wanted(case, [question]))
        return found if isinstance(found, str) else exact_fact(summary, question.metric, found[key])

    def _solution(self, case: Case, wanted: Wanted) -> Solution | str:
        """Returns a solution that covers `wanted`, old or new, or in words why there is none."""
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


def _wanted(case: Case, questions: list[Question]) -> Wanted:
    """Returns what the solver must compute to answer all these questions about one case."""
    wanted = Wanted(
        metrics=frozenset(question.key.metric for question in questions),
        spread=any(question.needs_moments for question in questions),
        laws=any(question.summary.needs_law for question in questions),
    )
    # The law of a count tells its range and its higher moments, which sharpen an estimate's test.
    if any(each.spread and each.metric.kind is Kind.DISTRIBUTION for each in questions):
        with_laws = replace(wanted, laws=True)
        try:
            if estimate_work(case, with_laws) - estimate_work(case, wanted) <= _CHEAP_LAWS:
                return with_laws
        except OutOfReachError:
            pass
    return wanted
