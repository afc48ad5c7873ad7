"""Searches for one slip or change of rules that makes refuted numbers fit, and spoils no others."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from oddsaudit.claims import noise
from oddsaudit.claims.facts import Facts, Question
from oddsaudit.claims.meant import net_of_stake
from oddsaudit.claims.slip import Slip, other_case, slips_of
from oddsaudit.claims.verdicts import Code
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case
from oddsaudit.model.variants import Changes, rule_changes, write_changes
from oddsaudit.theory.facts import Fact

if TYPE_CHECKING:
    from oddsaudit.simulation.tally import Tally

# In estimated nanoseconds: for the whole search, for its trials of several departures at once,
# and for simulating one case past the solver's limit.
SEARCH_WORK = 120e9
COMBINING_WORK = 5e9
_SAMPLE_WORK = 3e8
_MOST_SAMPLED_GAMES = 10**6

# A dozen explanations are tried, so one would often fit numbers that leave it more room than this.
_SHARP = 0.01
_DOZEN = 12


class Explanation(NamedTuple):
    """Describes one slip or change of rules under which a group of refuted numbers would fit."""

    code: Code
    words: str  # for the table as a whole
    fitted: dict[int, tuple[Slip, Fact]]  # for each refuted number, what it would then be
    is_loose: bool = False  # whether it could well fit by luck


class SearchResult(NamedTuple):
    """Holds the explanations that a search found, and the changes of rules that it had to skip."""

    explanations: list[Explanation]  # only those that change the fewest rules
    untried: list[Changes]  # rules that were too costly


class _TooCostlyError(Exception):
    """Signals that a candidate explanation cannot be tried within the budget of work."""


class Search:
    """Tries slips and other rules on refuted numbers, within a budget of work.

    A "row" is an index into `claims`. `truths` has the true value that each row was judged by.
    """

    def __init__(
        self, claims: Sequence[Claim], truths: Mapping[int, Fact], facts: Facts, alpha: float
    ) -> None:
        self._claims, self._truths, self._facts, self._alpha = claims, truths, facts, alpha
        facts.budget = SEARCH_WORK
        self._combinations = Facts(COMBINING_WORK)
        self._neighbours = _neighbouring_rows(claims)
        self._slips: dict[int, dict[str, Slip]] = {}
        self._tallies: dict[Case, Tally] = {}

    def explain(
        self, refuted: Sequence[int], others: Sequence[int] = (), is_part: bool = False
    ) -> SearchResult:
        """Finds the author's slips, or other rules, that would make the `refuted` rows right.

        A slip is a mistake in reporting, such as giving the other player's chance. No row among
        `others` may become wrong. `is_part` says that the rows are only some of a source's refuted
        numbers. Those are easier to fit by luck, so at most two rules are changed at once.
        """
        # The cheapest cases come first, so that a wrong guess is dropped early.
        rows = sorted([*refuted, *others], key=lambda row: self._cost(self._claims[row].case))
        found = list(self._by_slips(refuted, rows))
        untried: list[Changes] = []
        cases = [self._claims[row].case for row in refuted]
        if len({case.game for case in cases}) > 1:
            return SearchResult(found, untried)
        luck = self._luck({row: self._truths[row] for row in refuted})
        tried = 0
        for departures, group in groupby(rule_changes(cases), len):
            choices = list(group)
            tried += len(choices)
            sharp = _SHARP * min(1, _DOZEN / tried)
            # Several departures that fit only loosely are a coincidence.
            if (departures > 1 and (found or luck >= sharp)) or (departures > 2 and is_part):
                break
            for changes in choices:
                try:
                    found += self._by_rules(changes, refuted, rows, sharp)
                except _TooCostlyError:
                    untried.append(changes)
        # Rules come first, and a sharp fit makes the loose ones needless.
        found.sort(key=lambda each: each.code is not Code.OTHER_RULES)
        return SearchResult([each for each in found if not each.is_loose] or found, untried)

    @staticmethod
    def _cost(case: Case) -> tuple[int, float]:
        """Returns a sort key that puts the cases first that are quickest to solve."""
        return getattr(case.params, "players", 0), case.params.nanoseconds()

    def _by_slips(self, refuted: Sequence[int], rows: Sequence[int]) -> Iterator[Explanation]:
        """Yields each known slip that explains the refuted rows too closely for luck.

        Of several slips that lead to the same values, only the first is yielded.
        """
        metrics = {self._claims[row].key.metric for row in refuted}
        # A deck holds for a whole table, but a slip may be one column's.
        columns = [row for row in rows if self._claims[row].key.metric in metrics]
        seen = set()
        for pattern, slip in self._slips_of(refuted[0]).items():
            scope = rows if slip.code is Code.OTHER_DECK else columns
            try:
                fitted = self._fit(refuted, scope, partial(self._slip_named, pattern), self._facts)
            except _TooCostlyError:
                continue
            if fitted and self._luck({row: fact for row, (_, fact) in fitted.items()}) < _SHARP:
                values = tuple(fact.middle for _, fact in fitted.values())
                if values not in seen:
                    seen.add(values)
                    yield Explanation(slip.code, pattern, fitted)

    def _by_rules(
        self, changes: Changes, refuted: Sequence[int], rows: Sequence[int], sharp: float
    ) -> Iterator[Explanation]:
        """Yields this change of rules as an explanation, if all the rows fit under it.

        A fit that luck would give with a chance of `sharp` or more is loose, and is kept only if a
        single rule changes.
        """
        game, words = self._claims[refuted[0]].case.game, write_changes(changes)

        def slip_of(row: int) -> Slip | None:
            """Returns the row's question under the changed rules; stated rules are kept."""
            question = Question.about(self._claims[row])
            given = question.case.given
            own = {name: value for name, value in changes.items() if name not in given}
            if question.case.game != game or not own:
                return None
            return next(other_case(words, question, own, code=Code.OTHER_RULES), None)

        facts = self._combinations if len(changes) > 1 else self._facts
        if fitted := self._fit(refuted, rows, slip_of, facts):
            luck = self._luck({row: fact for row, (_, fact) in fitted.items()})
            if luck < sharp or len(changes) == 1:
                yield Explanation(Code.OTHER_RULES, words, fitted, luck >= sharp)

    def _fit(
        self,
        refuted: Sequence[int],
        rows: Sequence[int],
        slip_of: Callable[[int], Slip | None],
        facts: Facts,
    ) -> dict[int, tuple[Slip, Fact]] | None:
        """Applies each row's slip, and returns the refuted rows' true values under it.

        Returns None if a refuted row has no such slip, or if any row fails to fit under its slip.
        """
        fitted = {}
        wrong, level = set(refuted), self._alpha / len(rows)
        for row in rows:
            slip = slip_of(row)
            fact = slip and slip.applied_to(self._answer(slip.question, self._truths[row], facts))
            fact = fact and net_of_stake(self._claims[row], fact)
            if not (slip and fact):
                if row in wrong:
                    return None
            elif not noise.miss_of(self._claims[row], fact, level).fits(level):
                return None
            elif row in wrong:
                fitted[row] = slip, fact
        return fitted

    def _answer(self, question: Question, truth: Fact, facts: Facts) -> Fact:
        """Returns the true value that a slip asks for, or raises _TooCostlyError.

        It may be simulated only if `truth`, the value that the claim was judged by, was simulated
        too.
        """
        fact = facts.answer(question)
        if isinstance(fact, Fact):
            return fact
        if truth.games and (sampled := self._sampled(question, facts)):
            return sampled
        raise _TooCostlyError

    def _sampled(self, question: Question, facts: Facts) -> Fact | None:
        """Returns bounds on the answer from a short simulation, or None if none is affordable."""
        from oddsaudit.claims.simulated import FEWEST_GAMES, sampled_fact  # slow to import
        from oddsaudit.simulation.blocks import Experiment, Purpose, play
        from oddsaudit.simulation.summaries import Tallied

        case = question.case
        if case not in self._tallies:
            games = min(int(_SAMPLE_WORK / case.params.nanoseconds()), _MOST_SAMPLED_GAMES)
            if games < FEWEST_GAMES or facts.budget < _SAMPLE_WORK:
                return None
            facts.budget -= _SAMPLE_WORK
            self._tallies[case] = play(Experiment(case, games, purpose=Purpose.AUDIT))
        sample = Tallied(self._tallies[case], case, question.key)
        fact = sampled_fact(question, sample, self._alpha)
        return fact and replace(fact, risk=0.0)

    def _luck(self, facts: Mapping[int, Fact]) -> float:
        """Estimates the chance that a wrong explanation would fit all these rows.

        It multiplies the shares of their scales that rounding and noise leave open.
        """
        rooms = {}
        for row, fact in facts.items():
            claim = self._claims[row]
            room = float(claim.printed.high - claim.printed.low + fact.high - fact.low)
            if allowed := noise.Noise.of(claim):
                room += 2 * noise.largest_passing_gap(allowed, fact, noise.ORDINARY)
            scale = noise.scale(claim.printed, self._truths[row])
            rooms[Question.about(claim)] = min(1.0, room / scale)
        return math.prod(rooms.values())

    def _slips_of(self, row: int) -> dict[str, Slip]:
        """Returns the slips that could apply to a row, under names that all rows share."""
        if row not in self._slips:
            slips = slips_of(Question.about(self._claims[row]), self._neighbours[row])
            self._slips[row] = {slip.pattern or slip.words: slip for slip in slips}
        return self._slips[row]

    def _slip_named(self, pattern: str, row: int) -> Slip | None:
        """Returns the row's slip of this name, or None if that slip cannot apply to the row."""
        return self._slips_of(row).get(pattern)


def _neighbouring_rows(claims: Sequence[Claim]) -> dict[int, dict[str, Case]]:
    """Returns for each claim the cases of the claims "up" and "down" from it in its column."""
    neighbours: dict[int, dict[str, Case]] = defaultdict(dict)
    last: dict[object, int] = {}
    for index, claim in enumerate(claims):
        column = (claim.source, claim.case.game, claim.key, claim.summary, claim.level)
        if column in last:
            neighbours[index]["up"] = claims[last[column]].case
            neighbours[last[column]]["down"] = claim.case
        last[column] = index
    return neighbours
