"""Finds why a log disagrees: other rules, a mistake, or games that depend on each other.

A suspect is one possible cause. Its games are played, and it fits if no column of any case tells
them from the log's, it does far better in that than the right rules, and the log could have told
against it (see `severity`). Those that fit are ranked by the log's likelihood. A parameter is
fitted only if nothing else fits.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.base.errors import InputError
from oddsaudit.checking import severity
from oddsaudit.checking.departure import broken_order
from oddsaudit.checking.estimating import explanations
from oddsaudit.checking.impossible import Exclusion
from oddsaudit.checking.reference import Reference, games_against, reference
from oddsaudit.checking.result import Diagnosis
from oddsaudit.checking.rewriting import REORDERED, Rewriting, Rewritten, rewritings
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.model.registry import has_part, load_part
from oddsaudit.model.rows import TestRow
from oddsaudit.model.variants import Changes, changed, rule_changes, write_changes
from oddsaudit.reading.logs.outcomes import rounding_of
from oddsaudit.reading.logs.values import OutcomeForm
from oddsaudit.stats import samples
from oddsaudit.stats.samples import Sample

FIT_ALPHA = 1e-3  # the chance that the true cause is ruled out
MOST_DEPARTURES = 2
_FAR_BETTER = 30  # times the p-value of the right rules
# A few games rule out most suspects.
_SCREENING_GAMES, _SCREENING_NANOSECONDS, _SCREENING_ALPHA = 2048, 1e8, 1e-6
# These are in log-likelihood.
_COST_OF_A_DEPARTURE, _COST_OF_A_REWRITING, _COST_OF_A_FITTED_VALUE = 2.0, 2.0, 3.0
_FAR_BEHIND = 5.0  # a suspect so far behind the likeliest is not named
_ROUND_CAPS = (10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000)  # for a log without lengths
_MOST_NAMED = 5

RUNNING_TOTALS = Diagnosis(
    "running_totals",
    "Results are never cleared, so each game adds to the last",
    "A counter or a list that is set up once, outside the loop over games.",
)
RESEEDED = Diagnosis(
    "reseeded",
    "The same games come again, as when a generator is reseeded",
    "A call of seed or srand inside a loop, workers with one seed, or a list of results that is "
    "written again without being cleared.",
)
STATE_CARRIED = Diagnosis(
    "state_carried",
    "Each game depends on the one before",
    "Whose turn it is, the pot, the hands or the deck, left over from the last game; a seed taken "
    "from the clock for each game; or, in millions of games, a weak generator such as C’s "
    "random().",
)
PURSES = Diagnosis(
    "purses",
    "The amounts are purses, not winnings",
    "Money that a player had before the game. Write only what each took, less what shins cost.",
)
ROUNDED = Diagnosis(
    "rounded_to_whole",
    "The amounts are rounded to whole numbers when they are written",
    "A format such as %.0f or %d, or a round. Write at least two decimals.",
)


Played = Reference | Rewritten


class Suspect(NamedTuple):
    """One possible cause: a known mistake, other rules, or a wrong way of writing games down.

    With none of the three, it stands for the right rules.
    """

    bug: Bug | None = None
    changes: Changes = MappingProxyType({})
    rewriting: Rewriting | None = None

    def rules_for(self, case: Case) -> Case | None:
        """Returns the case with this suspect's changes of rules; None if that is no game."""
        return changed(case, self.changes) if self.changes else case

    def played(self, case: Case, games: int) -> Played | None:
        """Returns so many games as this suspect would log them; None if its rules are no game."""
        if not (other := self.rules_for(case)):
            return None
        played = reference(other, games, self.bug)
        return Rewritten(played, self.rewriting, case.params.players) if self.rewriting else played

    @property
    def cost(self) -> float:
        """Returns its handicap against a known mistake, in log-likelihood."""
        departures = sum(value is not None for value in self.changes.values())
        return _COST_OF_A_REWRITING if self.rewriting else _COST_OF_A_DEPARTURE * departures

    @property
    def least_support(self) -> float:
        """Returns the evidence, in log-likelihood, that it needs in order to be named.

        One house rule is common enough to need no more than a known mistake does.
        """
        return self.cost - _COST_OF_A_DEPARTURE if self.changes else self.cost

    @property
    def seat_orders(self) -> list[tuple[int, int]]:
        """Returns the wrong orders of the seats that it supposes, as in `Rewriting.orders`."""
        return list(self.rewriting.orders.values()) if self.rewriting else []

    @property
    def diagnosis(self) -> Diagnosis:
        """Returns its name, its description and where to look for it in the code."""
        if self.bug:
            return Diagnosis(self.bug.name, self.bug.description, self.bug.look_for)
        if self.rewriting:
            return self.rewriting.diagnosis
        rules = write_changes(self.changes)
        advice = f"The code for these rules. If they are meant, check again with {rules}."
        return Diagnosis(rules, f"Other rules: {rules}", advice)


def diagnose(exams: Sequence[Examination], rejected: Mapping[Test, TestRow]) -> list[Diagnosis]:
    """Returns the causes that fit, the likeliest first."""
    failing = {test.case for test in rejected}
    exams = sorted(exams, key=lambda each: each.log.case not in failing)
    if _has_running_totals(exams[0]):
        return [RUNNING_TOTALS]
    if test := broken_order(rejected):
        return [RESEEDED if test.aspect is Aspect.REPEATS else STATE_CARRIED]
    off = {test.key.metric for test in rejected if test.aspect is not Aspect.NEIGHBOURS}
    return _fitting(exams, off) or list(_ways_of_writing_money(exams[0])) or list(_fitted(exams))


def _fitting(exams: Sequence[Examination], off: set[str]) -> list[Diagnosis]:
    """Returns the known mistakes, other rules and rewritings that fit, the likeliest first.

    `off` are the metrics that disagree. A rewriting that leaves one of them alone is not tried.
    """
    written = [Suspect(rewriting=each) for each in rewritings(exams[0].log) if off <= each.metrics]
    fitting: list[tuple[float, Suspect, Diagnosis]] = []
    for suspect in (*_suspects(exams), *written):
        if any(_adds_nothing(suspect, other, exams[0].log.case) for _, other, _ in fitting):
            continue
        # Where the rules are no game, such as out=at_zero with one coin, a program does anything.
        judged = [each for each in exams if suspect.rules_for(each.log.case)]
        if judged and _explains(suspect, judged, suspect.least_support):
            found = suspect.diagnosis
            if len(judged) < len(exams):
                scope = "in the cases that can be played so"
                found = found._replace(description=f"{found.description}, {scope}")
            gain = _score(suspect, judged) - _score(Suspect(), judged) - suspect.cost
            fitting.append((gain, suspect, found))
    fitting.sort(key=lambda each: -each[0])
    near = [(who, found) for gain, who, found in fitting if gain > fitting[0][0] - _FAR_BEHIND]
    # A known mistake that amounts to a rewriting says more of where to look.
    near.sort(key=lambda each: each[0].rewriting is not None)
    # Of two orders of the seats that both fit, one is surely wrong.
    is_unclear = len({order for who, _ in near for order in who.seat_orders}) > 1
    named = (REORDERED if is_unclear and who.seat_orders else found for who, found in near)
    return list(dict.fromkeys(named))[:_MOST_NAMED]


def _fitted(exams: Sequence[Examination]) -> Iterator[Diagnosis]:
    """Yields a diagnosis for each continuous parameter whose fitted value explains the log.

    A loaded top has three free values, so it is named only if no single parameter fits.
    """
    simplest = None
    for found, diagnosis in explanations([each.log for each in exams]):
        cost = _COST_OF_A_FITTED_VALUE * len(found.names)
        suspects = (Suspect(changes=changes) for changes in found.candidates())
        if simplest in (None, cost) and any(_explains(each, exams, cost) for each in suspects):
            simplest = cost
            yield diagnosis


def _explains(suspect: Suspect, exams: Sequence[Examination], least_support: float) -> bool:
    """Tells whether a suspect fits the log, far better than the right rules, and not by luck.

    A few of its games are played first, which rules out most suspects cheaply.
    """
    try:
        if _fit(suspect, exams, _SCREENING_ALPHA, is_screening=True) < _SCREENING_ALPHA:
            return False
        least = max(FIT_ALPHA, min(_FAR_BETTER * _fit(Suspect(), exams, 0), 0.5))
        return _fit(suspect, exams, least) >= least and _support(suspect, exams) > least_support
    except InputError:  # a rules file may fail under parameters that nobody has tried
        return False


def _suspects(exams: Sequence[Examination]) -> Iterator[Suspect]:
    """Yields the game's known mistakes, its common other rules, and small changes of rules."""
    rules = [each.log.case for each in exams]
    for bug in bugs_of(rules[0].game):
        if bug.look_for and any(bug.applies_to(case.params) for case in rules):
            yield from map(Suspect, _forms_of(bug, exams))
    slips = load_part(rules[0].game, "slips") if has_part(rules[0].game, "slips") else None
    if other_rules := getattr(slips, "other_rules", None):
        yield from (Suspect(changes=changes) for changes in other_rules(rules[0].params))
    # To set a parameter that has no value, such as Old Maid's `holder`, makes another game.
    unset = {name for case in rules for name, value in case.params if value is None}
    for changes in rule_changes(rules):
        if len(changes) > MOST_DEPARTURES:
            return
        if unset.isdisjoint(changes):
            yield Suspect(changes=changes)


def _forms_of(bug: Bug, exams: Sequence[Examination]) -> list[Bug]:
    """Returns the variants of a known mistake to try, such as one for each cap on the length."""
    if bug.with_cap:
        return [bug.with_cap(cap) for cap in _caps(exams)]
    return [bug, *(replace(bug, simulator=simulator) for simulator in bug.other_forms)]


def _caps(exams: Sequence[Examination]) -> Sequence[int]:
    """Returns the lengths at which a program may have cut its games short.

    That is the log's longest game, or some round numbers if it has no lengths. A game's first count
    is its length.
    """
    length = next(m for m in exams[0].log.case.params.METRICS if m.kind is Kind.DISTRIBUTION)
    columns = (pair for each in exams for pair in each.log.columns.items())
    longest = [outcomes.sample.values[-1] for key, outcomes in columns if key.metric == length.name]
    return [int(np.clip(max(longest), 1, 10**7))] if longest else _ROUND_CAPS


def _adds_nothing(suspect: Suspect, fitting: Suspect, case: Case) -> bool:
    """Tells whether `suspect` only repeats `fitting`, under another name or with more changes."""
    if suspect.bug:
        return fitting.bug is not None and fitting.bug.name == suspect.bug.name
    bug = fitting.bug
    known = bug.same_as(case.params) if bug and bug.same_as else fitting.changes
    return bool(known) and known.items() <= suspect.changes.items()


def _fit(
    suspect: Suspect, exams: Sequence[Examination], least: float, is_screening: bool = False
) -> float:
    """Returns the p-value of the hypothesis that the log's games are the suspect's.

    All columns and cases are combined by Bonferroni. The work stops once it is under `least`.
    """
    tests = sum(2 * len(each.log.columns) + len(each.exclusions) for each in exams)
    p = 1.0
    for each in exams:
        enough = games_against(each.log.case, each.log.games)
        if is_screening:
            cheap = int(_SCREENING_NANOSECONDS / each.log.case.params.nanoseconds())
            enough = min(enough, cheap, _SCREENING_GAMES)
        played = suspect.played(each.log.case, enough)
        p = min(p, tests * min(_p_values(each, played, not is_screening)) if played else 0)
        if p < least:
            break
    return p


def _p_values(exam: Examination, played: Played, is_final: bool) -> Iterator[float]:
    """Yields the p-values of the log's columns, and of its impossible games, against `played`.

    With `is_final`, a kind of impossible game that the log has and `played` lacks gives 0.
    """
    for key, outcomes in exam.log.columns.items():
        theirs, slack = played.column(key), exam.log.rounding(key.metric)
        if not theirs and (outline := played.outline(key)):
            found = samples.compare_means(outcomes.sample, outline, FIT_ALPHA, slack)
            yield found.p if found else 1.0
        else:
            yield from _column_p_values(outcomes.sample, theirs, slack)
    for exclusion in exam.exclusions:
        if theirs := _values_under(exclusion, played):
            seen, expected, games = exclusion.breaches(), exclusion.breaches(theirs), exam.log.games
            is_unexplained = is_final and seen and not expected
            p = samples.hypergeometric_p(seen, games, seen + expected, games + theirs.size)
            yield 0.0 if is_unexplained else p


def _values_under(exclusion: Exclusion, played: Played) -> Sample | None:
    """Returns the played values that an exclusion is about: a column, or a total over seats."""
    return (
        played.total(exclusion.key.metric) if exclusion.is_total else played.column(exclusion.key)
    )


def _column_p_values(sample: Sample, theirs: Sample | None, slack: float) -> list[float]:
    """Returns the p-values that two samples have the same distribution, and the same mean.

    `slack` is the rounding that is forgiven. A column that `theirs` lacks gives 0.
    """
    if theirs is None:
        return [0.0]
    tests = samples.compare_samples, samples.compare_means
    return [found.p for test in tests if (found := test(sample, theirs, FIT_ALPHA, slack))]


def _support(suspect: Suspect, exams: Sequence[Examination]) -> float:
    """Returns the log-likelihood by which a suspect beats "some other bug", over the whole log."""
    misfits = (misfit for each in exams for misfit in _misfits(suspect, each))
    return sum(map(severity.support, misfits))


def _misfits(suspect: Suspect, exam: Examination) -> Iterator[severity.Misfit]:
    """Yields, for each part of a case's log, its χ² against the right games and the suspect's."""
    games = games_against(exam.log.case, exam.log.games)
    right, played = (each.played(exam.log.case, games) for each in (Suspect(), suspect))
    assert right and played
    for key, outcomes in exam.log.columns.items():
        slack = exam.log.rounding(key.metric)
        if (ours := right.column(key)) and (theirs := played.column(key)):
            yield from severity.in_column(outcomes.sample, ours, theirs, slack)
        elif (ours := right.outline(key)) and (theirs := played.outline(key)):
            yield severity.in_mean(outcomes.sample, ours, theirs, slack)
    for exclusion in exam.exclusions:
        if (ours := _values_under(exclusion, right)) and (
            theirs := _values_under(exclusion, played)
        ):
            columns = exclusion.outcomes.sample, ours, theirs
            split = (
                [exclusion.breaches(each), each.size - exclusion.breaches(each)] for each in columns
            )
            yield severity.in_bins(*map(np.array, split))


def _score(suspect: Suspect, exams: Sequence[Examination]) -> float:
    """Returns the log-likelihood of the log's columns under a suspect, for ranking suspects."""
    score = 0.0
    for each in exams:
        played = suspect.played(each.log.case, games_against(each.log.case, each.log.games))
        for key, outcomes in each.log.columns.items():
            if theirs := played and played.column(key):
                score += samples.log_likelihood(outcomes.sample, theirs)
    return score


def _has_running_totals(exam: Examination) -> bool:
    """Tells whether a column adds each game to the last, as in 3, 7, 12, 14 for 3, 4, 5, 2.

    In the opening games it must outgrow any one game, by steps that are right for one.
    """
    for key, outcomes in exam.log.columns.items():
        values = outcomes.opening
        if outcomes.form in (OutcomeForm.COUNT, OutcomeForm.AMOUNT) and (
            ours := exam.ours.column(key)
        ):
            slack = 2 * rounding_of(values) if outcomes.form is OutcomeForm.AMOUNT else 0
            has_grown = values[-1] > max(ours.values[-1], len(values) * ours.mean() / 2) > 0
            steps = Sample.of(np.diff(values, prepend=0))
            if has_grown and min(_column_p_values(steps, ours, slack)) >= FIT_ALPHA:
                return True
    return False


def _ways_of_writing_money(exam: Examination) -> Iterator[Diagnosis]:
    """Yields the diagnoses for amounts that are right but for a starting purse, or for rounding.

    Both show as a total over the seats that is off.
    """
    params = exam.log.case.params
    for metric, totals in exam.log.totals.items():
        due, seen = float(params.seat_total(exam.log.case.metrics[metric]) or 0), totals.sample
        columns = {
            key: each.sample for key, each in exam.log.columns.items() if key.metric == metric
        }
        slack, extra = exam.log.rounding(metric), seen.mean() - due
        is_steady = np.ptp(seen.values) <= 2 * params.players * slack < abs(extra)
        if is_steady and _are_right(exam, columns, extra / params.players, 2 * slack):
            yield PURSES
        is_whole = all((each.values % 1 == 0).all() for each in columns.values())
        is_near = 0 < np.abs(seen.values - due).max() < params.players
        if slack and is_whole and is_near and _are_right(exam, columns, 0, 1):
            yield ROUNDED


def _are_right(exam: Examination, columns: Mapping[Key, Sample], less: float, slack: float) -> bool:
    """Tells whether these columns match our simulator's once `less` is taken from each amount."""
    p_values = [
        p
        for key, (values, games) in columns.items()
        for p in _column_p_values(Sample(values - less, games), exam.ours.column(key), slack)
    ]
    return min(p_values, default=0) * len(p_values) >= FIT_ALPHA
