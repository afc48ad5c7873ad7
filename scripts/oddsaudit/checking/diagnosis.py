"""Why a log disagrees: other rules, a known mistake, or games that depend on each other.

A suspect is played, and fits if no column of any case tells its games from the log's, and it does
far better in that than the right rules. Those that fit are ranked by the log's likelihood.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.checking.reference import Reference, games_against, reference
from oddsaudit.checking.result import Diagnosis
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.model.registry import has_part, load_part
from oddsaudit.model.rows import TestRow
from oddsaudit.model.variants import Changes, changed, rule_changes, write_changes
from oddsaudit.reading.logs.outcomes import rounding_of
from oddsaudit.reading.logs.values import Form
from oddsaudit.stats import samples
from oddsaudit.stats.samples import Sample

FIT_ALPHA = 1e-3  # the chance that the true cause is ruled out
MOST_DEPARTURES = 2
_FAR_BETTER = 30  # times the p-value of the right rules
# A few games rule out most suspects.
_SCREENING_GAMES, _SCREENING_NANOSECONDS, _SCREENING_ALPHA = 2048, 1e8, 1e-6
_BEYOND_CHANCE = 1e-6
_COST_OF_A_DEPARTURE = 2.0  # in log-likelihood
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
    "Whose turn it is, the pot, the hands or the deck, left over from the last game; "
    "or, in millions of games, a weak generator such as C’s random().",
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


class Suspect(NamedTuple):
    bug: Bug | None = None
    changes: Changes = MappingProxyType({})

    def played(self, case: Case, games: int) -> Reference | None:
        other = changed(case, self.changes) if self.changes else case
        return reference(other, games, self.bug) if other else None

    @property
    def diagnosis(self) -> Diagnosis:
        if self.bug:
            return Diagnosis(self.bug.name, self.bug.description, self.bug.look_for)
        rules = write_changes(self.changes)
        advice = f"The code for these rules. If they are meant, check again with {rules}."
        return Diagnosis(rules, f"Other rules: {rules}", advice)


def diagnose(cases: Sequence[Examination], rejected: Mapping[Test, TestRow]) -> list[Diagnosis]:
    """The likeliest first; none if nothing fits."""
    failing = {test.case for test in rejected}
    cases = sorted(cases, key=lambda each: each.log.case not in failing)
    aspects = {test.aspect for test in rejected}
    links = [row["p"] or 0 for test, row in rejected.items() if test.aspect is Aspect.NEIGHBOURS]
    if _has_running_totals(cases[0]):
        return [RUNNING_TOTALS]
    if Aspect.REPEATS in aspects:
        return [RESEEDED]
    if aspects == {Aspect.NEIGHBOURS} or min(links, default=1) < _BEYOND_CHANCE:
        return [STATE_CARRIED]
    # A faint link beside a plain fault may be chance, so it is named last.
    fitting = [suspect.diagnosis for suspect in _fitting(cases)] + [STATE_CARRIED] * bool(links)
    fitting = fitting or list(_ways_of_writing_money(cases[0]))
    return fitting or [RESEEDED] * _is_a_few_games_over_and_over(cases[0])


def _fitting(cases: Sequence[Examination]) -> list[Suspect]:
    least = max(FIT_ALPHA, min(_FAR_BETTER * _fit(Suspect(), cases, 0), 0.5))
    fitting: list[Suspect] = []
    for suspect in _suspects(cases):
        if not any(_adds_nothing(suspect, other, cases[0].log.case) for other in fitting):
            is_near = _fit(suspect, cases, _SCREENING_ALPHA, is_screening=True) >= _SCREENING_ALPHA
            fitting += [suspect] * (is_near and _fit(suspect, cases, least) >= least)
    return sorted(fitting, key=lambda suspect: -_score(suspect, cases))[:_MOST_NAMED]


def _suspects(cases: Sequence[Examination]) -> Iterator[Suspect]:
    rules = [each.log.case for each in cases]
    for bug in bugs_of(rules[0].game):
        if bug.look_for and any(bug.applies_to(case.params) for case in rules):
            yield from map(Suspect, _forms_of(bug, cases))
    slips = load_part(rules[0].game, "slips") if has_part(rules[0].game, "slips") else None
    if other_rules := getattr(slips, "other_rules", None):
        yield from (Suspect(changes=changes) for changes in other_rules(rules[0].params))
    for changes in rule_changes(rules):
        if len(changes) > MOST_DEPARTURES:
            return
        yield Suspect(changes=changes)


def _forms_of(bug: Bug, cases: Sequence[Examination]) -> list[Bug]:
    if bug.with_cap:
        return [bug.with_cap(cap) for cap in _caps(cases)]
    return [bug, *(replace(bug, simulator=simulator) for simulator in bug.other_forms)]


def _caps(cases: Sequence[Examination]) -> Sequence[int]:
    """The longest game. A game's first count is its length."""
    length = next(m for m in cases[0].log.case.params.METRICS if m.kind is Kind.DISTRIBUTION)
    columns = (pair for each in cases for pair in each.log.columns.items())
    longest = [outcomes.sample.values[-1] for key, outcomes in columns if key.metric == length.name]
    return [int(np.clip(max(longest), 1, 10**7))] if longest else _ROUND_CAPS


def _adds_nothing(suspect: Suspect, fitting: Suspect, case: Case) -> bool:
    """It is a suspect that fits already, under another name or with more departures."""
    if suspect.bug:
        return fitting.bug is not None and fitting.bug.name == suspect.bug.name
    bug = fitting.bug
    known = bug.same_as(case.params) if bug and bug.same_as else fitting.changes
    return bool(known) and known.items() <= suspect.changes.items()


def _fit(
    suspect: Suspect, cases: Sequence[Examination], least: float, is_screening: bool = False
) -> float:
    """The p-value that the log is the suspect's, by Bonferroni. It stops once under `least`."""
    tests = sum(2 * len(each.log.columns) + len(each.rules) for each in cases)
    p = 1.0
    for each in cases:
        enough = games_against(each.log.case, each.log.games)
        if is_screening:
            cheap = int(_SCREENING_NANOSECONDS / each.log.case.params.nanoseconds())
            enough = min(enough, cheap, _SCREENING_GAMES)
        played = suspect.played(each.log.case, enough)
        p = min(p, tests * min(_p_values(each, played, not is_screening)) if played else 0)
        if p < least:
            break
    return p


def _p_values(case: Examination, played: Reference, is_final: bool) -> Iterator[float]:
    for key, outcomes in case.log.columns.items():
        theirs = played.column(key)
        yield from _column_p_values(outcomes.sample, theirs, case.log.rounding(key.metric))
    for rule in case.rules:
        theirs = played.total(rule.key.metric) if rule.is_total else played.column(rule.key)
        if theirs:
            seen, expected, games = rule.breaches(), rule.breaches(theirs), case.log.games
            is_unexplained = is_final and seen and not expected
            p = samples.hypergeometric_p(seen, games, seen + expected, games + theirs.size)
            yield 0.0 if is_unexplained else p


def _column_p_values(sample: Sample, theirs: Sample | None, slack: float) -> list[float]:
    if theirs is None:
        return [0.0]
    tests = samples.compare_samples, samples.compare_means
    return [found.p for test in tests if (found := test(sample, theirs, FIT_ALPHA, slack))]


def _score(suspect: Suspect, cases: Sequence[Examination]) -> float:
    score = -_COST_OF_A_DEPARTURE * len(suspect.changes)
    for each in cases:
        played = suspect.played(each.log.case, games_against(each.log.case, each.log.games))
        for key, outcomes in each.log.columns.items():
            if theirs := played and played.column(key):
                score += samples.log_likelihood(outcomes.sample, theirs)
    return score


def _has_running_totals(case: Examination) -> bool:
    """In the opening games a column outgrows any one game, by steps that are right for one."""
    for key, outcomes in case.log.columns.items():
        values = outcomes.opening
        if outcomes.form in (Form.COUNT, Form.AMOUNT) and (ours := case.ours.column(key)):
            slack = 2 * rounding_of(values) if outcomes.form is Form.AMOUNT else 0
            has_grown = values[-1] > max(ours.values[-1], len(values) * ours.mean() / 2) > 0
            steps = Sample.of(np.diff(values, prepend=0))
            if has_grown and min(_column_p_values(steps, ours, slack)) >= FIT_ALPHA:
                return True
    return False


def _ways_of_writing_money(case: Examination) -> Iterator[Diagnosis]:
    """Those under which the seats' amounts are right, though their total is off."""
    params = case.log.case.params
    for metric, totals in case.log.totals.items():
        due, seen = float(params.seat_total(case.log.case.metrics[metric]) or 0), totals.sample
        columns = {
            key: each.sample for key, each in case.log.columns.items() if key.metric == metric
        }
        slack, extra = case.log.rounding(metric), seen.mean() - due
        is_steady = np.ptp(seen.values) <= 2 * params.players * slack < abs(extra)
        if is_steady and _are_right(case, columns, extra / params.players, 2 * slack):
            yield PURSES
        is_whole = all((each.values % 1 == 0).all() for each in columns.values())
        is_near = 0 < np.abs(seen.values - due).max() < params.players
        if slack and is_whole and is_near and _are_right(case, columns, 0, 1):
            yield ROUNDED


def _are_right(case: Examination, columns: Mapping[Key, Sample], less: float, slack: float) -> bool:
    p_values = [
        p
        for key, (values, games) in columns.items()
        for p in _column_p_values(Sample(values - less, games), case.ours.column(key), slack)
    ]
    return min(p_values, default=0) * len(p_values) >= FIT_ALPHA


def _is_a_few_games_over_and_over(case: Examination) -> bool:
    """As a constant seed gives, or the clock's second. Too few games differ for a test of order."""
    return all(each.changes < min(case.log.games / 10, 10) for each in case.log.columns.values())
