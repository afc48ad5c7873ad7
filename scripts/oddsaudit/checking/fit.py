"""Measures how well one suspect's games fit a log.

A suspect fits if no column of any case tells its games from the log's, it does far better in that
than the right rules, and the log could have told against it (see `severity`).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from oddsaudit.base.errors import InputError
from oddsaudit.checking import severity
from oddsaudit.checking.impossible import Exclusion
from oddsaudit.checking.reference import games_against
from oddsaudit.checking.suspects import Played, Suspect
from oddsaudit.checking.testing import Examination
from oddsaudit.stats import samples
from oddsaudit.stats.samples import Sample

FIT_ALPHA = 1e-3  # the chance that the true cause is ruled out
_FAR_BETTER = 30  # times the p-value of the right rules
# A few games rule out most suspects.
_SCREENING_GAMES, _SCREENING_NANOSECONDS, _SCREENING_ALPHA = 2048, 1e8, 1e-6


def explains(suspect: Suspect, exams: Sequence[Examination], least_support: float) -> bool:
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
            yield from column_p_values(outcomes.sample, theirs, slack)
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


def column_p_values(sample: Sample, theirs: Sample | None, slack: float) -> list[float]:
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


def log_likelihood(suspect: Suspect, exams: Sequence[Examination]) -> float:
    """Returns the log-likelihood of the log's columns under a suspect, for ranking suspects."""
    score = 0.0
    for each in exams:
        played = suspect.played(each.log.case, games_against(each.log.case, each.log.games))
        for key, outcomes in each.log.columns.items():
            if theirs := played and played.column(key):
                score += samples.log_likelihood(outcomes.sample, theirs)
    return score
