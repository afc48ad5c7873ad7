"""A mistake that an author may have made, as the number that it would lead to.

A game lists its own in an optional `slips.py`: `def slips(question) -> Iterator[Slip]`.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.claims.facts import Fact, Question
from oddsaudit.model.registry import make_case


class Slip(NamedTuple):
    """The author printed `times` the answer to `question`, `plus` a constant."""

    words: str
    question: Question
    times: Fraction = Fraction(1)
    plus: Fraction = Fraction(0)

    def applied_to(self, fact: Fact) -> Fact:
        low, high = sorted(self.times * end + self.plus for end in (fact.low, fact.high))
        if fact.is_chance and 0 <= low + high <= 2 and abs(self.times) == 1:
            return Fact((low + high) / 2, low, high, is_chance=True)
        variance = fact.middle * (1 - fact.middle) if fact.is_chance else fact.variance
        scaled = None if variance is None else float(variance * self.times**2)
        return Fact((low + high) / 2, low, high, is_chance=False, variance=scaled)


def other_case(words: str, question: Question, changes: Mapping[str, object]) -> Iterator[Slip]:
    """The same number with other parameters; nothing if there is no such case or number."""
    case, key = question.case, question.key
    try:
        other = make_case(case.game, {**case.given, **changes})
    except InputError:
        return
    if other != case and key.metric in other.metrics and (key.seat or 0) <= other.params.players:
        yield Slip(words, question._replace(case=other))


def other_row(question: Question, name: str, value: int) -> Iterator[Slip]:
    return other_case(f"belongs to a neighbouring row, {name}={value}", question, {name: value})
