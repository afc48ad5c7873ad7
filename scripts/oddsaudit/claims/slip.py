"""Lists the slips that an author may have made, each as the number that it would lead to.

A game lists its own in an optional `slips.py`: `def slips(question) -> Iterator[Slip]`.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.claims.facts import Question
from oddsaudit.claims.verdicts import Code
from oddsaudit.model.game import Case, Key
from oddsaudit.model.registry import has_part, load_part
from oddsaudit.model.summary import Summary
from oddsaudit.model.variants import Changes, changed
from oddsaudit.theory.facts import Chance, Fact, Mean

_NEAR_TAILS = {"above": "at_least", "at_least": "above", "below": "at_most", "at_most": "below"}


class Slip(NamedTuple):
    """Describes a mistake: the author printed `times` the answer to `question`, `plus` a constant.

    For the opposite chance, `times` is −1 and `plus` is 1. For a wrong seat, the question differs.
    """

    words: str
    question: Question
    times: Fraction = Fraction(1)
    plus: Fraction = Fraction(0)
    pattern: str = ""  # the same slip throughout a table, if `words` fit one number only
    code: Code = Code.SLIP

    def applied_to(self, fact: Fact) -> Fact | None:
        """Returns the value that the author would get by this slip, given the answer to `question`.

        Returns None where that makes no sense, as for a shifted standard deviation.
        """
        if self.times == 1 and not self.plus:
            return fact
        if not isinstance(fact, Chance | Mean):
            return None
        low, high = sorted(self.times * end + self.plus for end in (fact.low, fact.high))
        value = None if fact.value is None else (low + high) / 2
        if isinstance(fact, Chance) and self.times == -1 and self.plus == 1:  # still a chance
            return replace(fact, value=value, low=low, high=high)
        variance = fact.variance and fact.variance * float(self.times**2)
        mean = Mean(value=value, low=low, high=high, variance=variance, kurtosis=fact.kurtosis)
        return replace(mean, games=fact.games, risk=fact.risk)


def other_case(
    words: str, question: Question, changes: Changes, pattern: str = "", code: Code = Code.SLIP
) -> Iterator[Slip]:
    """Yields the slip of having used other parameters, if the game has such a case and number."""
    other = changed(question.case, changes)
    if other and other != question.case and _has_key(other, question.key):
        yield Slip(words, question._replace(case=other), pattern=pattern, code=code)


def other_row(question: Question, name: str, value: int) -> Iterator[Slip]:
    """Yields the slip of copying a table's row for `name`=`value` in place of the right one."""
    step = value - getattr(question.case.params, name)
    pattern = f"each is the value for {name} {'+' if step > 0 else '−'} {abs(step)}"
    words = f"belongs to a neighbouring row, {name}={value}"
    return other_case(words, question, {name: value}, pattern)


def slips_of(question: Question, neighbours: dict[str, Case]) -> Iterator[Slip]:
    """Yields every slip that could lie behind a wrong answer to `question`.

    `neighbours` has the cases one row "up" and "down" in the author's table.
    """
    case, key = question.case, question.key
    if question.is_chance:
        is_duel = case.params.players == 2 and question.level is None
        words = "the other player's chance" if is_duel else "the chance of the opposite"
        yield Slip(words, question, times=Fraction(-1), plus=Fraction(1))
    yield from _other_seats(question)
    yield from _other_summaries(question)
    if has_part(case.game, "slips"):
        yield from load_part(case.game, "slips").slips(question)
    for side, other in neighbours.items():
        words, pattern = (
            f"belongs to a neighbouring row, {other.label}",
            f"each belongs a row {side}",
        )
        yield Slip(words, question._replace(case=other), pattern=pattern)
    metric = question.metric
    for name, twin in case.metrics.items():
        if name != metric.name and (twin.kind, twin.per_seat) == (metric.kind, metric.per_seat):
            pattern = "{} and {} are mixed up".format(*sorted([name, metric.name]))
            twins = question._replace(key=Key(name, key.seat))
            yield Slip(f"the value of {name}", twins, pattern=pattern, code=Code.OTHER_METRIC)


def _has_key(case: Case, key: Key) -> bool:
    """Tells whether the case has this metric and this seat."""
    return key.metric in case.metrics and (key.seat or 0) <= case.params.players


def _other_seats(question: Question) -> Iterator[Slip]:
    """Yields the slips of giving another seat's value: the mirrored, the previous or the next."""
    (metric, seat), players = question.key, question.case.params.players
    if seat is None:
        return
    others = {
        "the seats are counted from the other end": players + 1 - seat,
        "each is the value for the seat before": (seat - 2) % players + 1,
        "each is the value for the next seat": seat % players + 1,
    }
    for pattern, other in others.items():
        if other != seat:
            moved = question._replace(key=Key(metric, other))
            yield Slip(f"the value for seat {other}", moved, pattern=pattern)


def _other_summaries(question: Question) -> Iterator[Slip]:
    """Yields the slips of giving a similar summary: "at least" for "above", a mean for a median."""
    name, level = question.summary.name, question.level
    others = {}
    if name in _NEAR_TAILS:
        others["the level itself is counted on the wrong side"] = Summary(_NEAR_TAILS[name], level)
    elif level is not None:
        others["each is the chance of one more"] = Summary(name, level + 1)
        if level:
            others["each is the chance of one less"] = Summary(name, level - 1)
    elif name == "median":
        others["means are given for medians"] = Summary()
    elif not name and Summary("median").applies_to(question.metric):
        others["medians are given for means"] = Summary("median")
    for pattern, summary in others.items():
        words = summary.words(question.key.metric) if summary != Summary() else "mean"
        yield Slip(f"the {words}", question._replace(summary=summary), pattern=pattern)
