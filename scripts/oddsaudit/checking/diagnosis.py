"""Finds why a log disagrees: other rules, a mistake, or games that depend on each other.

Each possible cause (see `suspects`) is held against the log (see `fit`). Those that fit are ranked
by the log's likelihood. A parameter is fitted only if nothing else fits.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from oddsaudit.checking.departure import broken_order
from oddsaudit.checking.estimating import explanations
from oddsaudit.checking.fit import FIT_ALPHA, column_p_values, explains, log_likelihood
from oddsaudit.checking.result import Diagnosis
from oddsaudit.checking.rewriting import REORDERED, rewritings
from oddsaudit.checking.suspects import Suspect, adds_nothing, suspects_for
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.game import Key
from oddsaudit.model.rows import TestRow
from oddsaudit.reading.logs.outcomes import rounding_of
from oddsaudit.reading.logs.values import OutcomeForm
from oddsaudit.stats.samples import Sample

# These two are in log-likelihood.
_COST_OF_A_FITTED_VALUE = 3.0
_FAR_BEHIND = 5.0  # a suspect so far behind the likeliest is not named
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
    for suspect in (*suspects_for(exams), *written):
        if any(adds_nothing(suspect, other, exams[0].log.case) for _, other, _ in fitting):
            continue
        # Where the rules are no game, such as out=at_zero with one coin, a program does anything.
        judged = [each for each in exams if suspect.rules_for(each.log.case)]
        if judged and explains(suspect, judged, suspect.least_support):
            found = suspect.diagnosis
            if len(judged) < len(exams):
                scope = "in the cases that can be played so"
                found = found._replace(description=f"{found.description}, {scope}")
            gain = log_likelihood(suspect, judged) - log_likelihood(Suspect(), judged)
            fitting.append((gain - suspect.cost, suspect, found))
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
        if simplest in (None, cost) and any(explains(each, exams, cost) for each in suspects):
            simplest = cost
            yield diagnosis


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
            if has_grown and min(column_p_values(steps, ours, slack)) >= FIT_ALPHA:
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
        for p in column_p_values(Sample(values - less, games), exam.ours.column(key), slack)
    ]
    return min(p_values, default=0) * len(p_values) >= FIT_ALPHA
