"""Tests one case of a log: against exact values where there are any, else our simulator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from oddsaudit.agreement.checks import Check, Subject
from oddsaudit.agreement.family import Evidence, compare
from oddsaudit.checking.impossible import Exclusion, exclusions_for
from oddsaudit.checking.margins import with_margin
from oddsaudit.checking.reference import ENOUGH, Reference, games_against, reference
from oddsaudit.checking.result import WHOLE_GAMES
from oddsaudit.model.game import Case, Key
from oddsaudit.reading.logs.outcomes import CaseLog
from oddsaudit.reading.logs.values import OutcomeForm
from oddsaudit.simulation.tally import Sums, Tally
from oddsaudit.stats import samples
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.proportions import clopper_pearson
from oddsaudit.stats.samples import Sample
from oddsaudit.theory.solving import solve_within_reach
from oddsaudit.theory.values import Solution

_SURE = 1e-12  # the chance that a bound taken from the log fails


class Aspect(StrEnum):
    """What a test looks at in a column, or in the order of the games."""

    MEAN = "mean"  # or chance
    SHAPE = "shape"
    POSSIBLE = "possible"
    NEIGHBOURS = "neighbours"
    REPEATS = "repeats"


class Test(NamedTuple):
    """The name of one test: its case, its metric and seat, and what it looks at."""

    case: Case
    key: Key
    aspect: Aspect


RunTest = Callable[[float], Comparison | None]  # is given the level of this one test


@dataclass
class Examination:
    """One case of a log, with the exact values and our own games that it is tested against."""

    log: CaseLog
    look: int = 0
    margin: float | None = None  # if not the preset one

    @cached_property
    def solution(self) -> Solution:
        """Returns the exact values of the case, as far as the solver can reach them."""
        return _solution(self.log.case)

    @cached_property
    def exclusions(self) -> list[Exclusion]:
        """Returns what the rules exclude in this log's columns."""
        return list(exclusions_for(self.log, self.solution))

    @property
    def ours(self) -> Reference:
        """Returns our own simulator's games of this case."""
        case = self.log.case
        return reference(case, min(games_against(case, self.log.games), ENOUGH), look=self.look)

    def tests(self) -> dict[Test, RunTest]:
        """Returns each test that this log allows, as a function that runs it at a given level."""
        planned = [*self._of_values(), *self._of_exclusions(), *self._of_order()]
        return {
            Test(self.log.case, key, aspect): partial(self._within_margin, run)
            for key, aspect, run in planned
        }

    def _within_margin(self, run: RunTest, alpha: float) -> Comparison | None:
        """Runs a test, and judges it by the user's margin if there is one."""
        found = run(alpha)
        if found and self.margin:
            return with_margin(found, self.margin, self.log.games, alpha)
        return found

    def _of_values(self) -> Iterator[tuple[Key, Aspect, RunTest]]:
        """Yields the tests of each column's chances, or of its mean and its distribution."""
        case = self.log.case
        for column, outcomes in self.log.columns.items():
            if outcomes.form is OutcomeForm.SEAT:
                for key in case.keys_of(case.metrics[column.metric]):
                    yield key, Aspect.MEAN, partial(self._share, column, key)
            elif outcomes.form is OutcomeForm.FLAG:
                yield column, Aspect.MEAN, partial(self._share, column, column)
            else:
                yield column, Aspect.MEAN, partial(self._mean, column)
                yield column, Aspect.SHAPE, partial(self._shape, column)

    def _of_exclusions(self) -> Iterator[tuple[Key, Aspect, RunTest]]:
        """Yields the tests that no game is impossible.

        A total always gets one, to show that it was added up. A column gets one only if it fails.
        """
        for exclusion in self.exclusions:
            if exclusion.is_total or exclusion.breaches():
                yield (
                    exclusion.key,
                    Aspect.POSSIBLE,
                    partial(_none_may, exclusion.breaches(), self.log.games),
                )

    def _of_order(self) -> Iterator[tuple[Key, Aspect, RunTest]]:
        """Yields the tests that the games are independent; none for a sorted log."""
        if self.log.sorted_by is None:
            for key, outcomes in self.log.columns.items():
                yield key, Aspect.NEIGHBOURS, outcomes.neighbours.compare
            yield Key(WHOLE_GAMES), Aspect.REPEATS, self._repeats

    def _share(self, column: Key, key: Key, alpha: float) -> Comparison | None:
        """Tests the share of games in which a column says yes, or names the seat of `key`."""
        value = 1 if key == column else key.seat or 0
        hits, games = self.log.columns[column].sample.games_at(value), self.log.games
        if key in self.solution:
            return self._exactly(Tally(games, hits={key: hits}), key, alpha)
        ours = self.ours.column(column)
        return ours and samples.compare_shares(hits, games, ours.games_at(value), ours.size, alpha)

    def _mean(self, key: Key, alpha: float) -> Comparison | None:
        """Tests a column's mean, and forgives what the log's rounding may explain."""
        sample, slack = self.log.columns[key].sample, self.log.rounding(key.metric)
        if key not in self.solution:
            ours = self.ours.column(key)
            found = ours and samples.compare_means(sample, ours, alpha, slack)
            return found and _blunted(found, slack)
        mean = samples.nearest_within(sample.mean(), slack, float(self.solution[key].mean))
        sums = Sums.of(mean * sample.size, (mean**2 + sample.sd() ** 2) * sample.size)
        found = self._exactly(Tally(sample.size, sums={key: sums}), key, alpha)
        return found and _blunted(samples.moved_to(found, sample.mean()), slack)

    def _shape(self, key: Key, alpha: float) -> Comparison | None:
        """Tests a column's whole distribution."""
        sample = self.log.columns[key].sample
        if key in self.solution and self.solution[key].law:
            tally = Tally(sample.size, histograms={key: _histogram(sample)})
            return self._exactly(tally, key, alpha, of_shape=True)
        ours = self.ours.column(key)
        return ours and samples.compare_samples(sample, ours, alpha, self.log.rounding(key.metric))

    def _exactly(
        self, tally: Tally, key: Key, alpha: float, of_shape: bool = False
    ) -> Comparison | None:
        """Tests the tallied games against the exact value, as our own simulations are tested."""
        case = self.log.case
        evidence = Evidence(Subject(case, tally.games), self.solution, tally)
        return compare(evidence, Check(case.metrics[key.metric], key, of_shape), alpha)

    def _repeats(self, alpha: float) -> Comparison:
        """Tests whether runs of games come twice more often than chance allows.

        No game is likelier than the commonest value of any one of its columns.
        """
        commonest = min(int(each.sample.games.max()) for each in self.log.columns.values())
        _, likeliest = clopper_pearson(commonest, self.log.games, _SURE)
        found = self.log.repeats.compare(likeliest, alpha)
        return replace(found, p=min(1.0, found.p + _SURE))


@lru_cache(maxsize=32)
def _solution(case: Case) -> Solution:
    return solve_within_reach(case)[0]


def _blunted(found: Comparison, slack: float) -> Comparison:
    """Widens a test's detectable error by twice the log's rounding, `slack`.

    Rounding may hide an error of `slack` in a mean, and the test forgives as much again.
    """
    return replace(found, detectable=found.detectable and found.detectable + 2 * slack)


def _histogram(sample: Sample) -> dict[int, int]:
    """Returns the games with each count. All negative counts go under −1."""
    values, games = Sample.of(sample.values.clip(-1), sample.games)
    return dict(zip(values.astype(int).tolist(), games.astype(int).tolist(), strict=True))


def _none_may(breaches: int, games: int, alpha: float) -> Comparison:
    """Returns the test of a kind of game that cannot happen: a single breach fails it."""
    low, high = clopper_pearson(breaches, games, alpha)
    p = float(not breaches)
    share = breaches / games
    return Comparison("impossible", share, 0.0, None, low, high, p, None, 0, is_decisive=not p)
