"""Says how a log departs from the rules: in what, which way, how far, and how near the rest is.

This needs no cause. All that is said of a case holds together with 99.9% confidence. The error rate
is shared, since the gap that is told first is chosen from many for being the largest.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oddsaudit.base.wording import counted, decimals_for, fixed, listed
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.game import Key
from oddsaudit.model.rows import TestRow
from oddsaudit.reading.logs.values import OutcomeForm, rounded
from oddsaudit.stats.precision import critical_z
from oddsaudit.stats.proportions import clopper_pearson
from oddsaudit.stats.samples import Sample

_ALPHA = 1e-3
_BEYOND_CHANCE = 1e-6
_PLAIN = 2  # reaches; a smaller gap in a mean may be a trace of a larger one in the shape
_MOST_LEVELS = 100
_AS_GOOD_AS_EXACT = 1e15  # games


class Gap(NamedTuple):
    """The difference between a chance or a mean in the log and its value by the rules."""

    key: Key
    is_chance: bool
    logged: float
    right: float
    reach: float  # how far the true gap may lie from the one that is seen
    level: float | None = None  # the chance is that of this value or less

    @property
    def size(self) -> float:
        return abs(self.logged - self.right)

    @property
    def clearness(self) -> float:
        """Returns the gap in units of its uncertainty; above 1, its direction is sure."""
        return self.size / max(self.reach, 1e-300)


def describe(exams: Sequence[Examination], rejected: Mapping[Test, TestRow]) -> str:
    """Returns one or two sentences on how a log is off, such as "The games are 23% too long…".

    Of several cases, the one in which most tests disagree is described.
    """
    if test := broken_order(rejected):
        return _of_order(test, rejected[test])
    faults = [test for test in rejected if test.aspect is not Aspect.NEIGHBOURS]
    failing = Counter(test.case for test in faults)
    exam = max(exams, key=lambda each: failing[each.log.case])
    own = {test: rejected[test] for test in faults if test.case == exam.log.case}
    first, rest = _of_values(exam, own)
    if len(exams) > 1:
        first = f"with {exam.log.case.in_words}, {first}"
    if others := len(failing) - 1:
        rest.append(f"{counted(others, 'other case is', 'other cases are')} off too")
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in (first, "; ".join(rest)) if text)


def broken_order(rejected: Mapping[Test, TestRow]) -> Test | None:
    """Returns a rejected test which shows that the games are not independent, if there is one.

    A faint link between neighbours does not count beside another fault, since it may be chance.
    """
    repeats = [test for test in rejected if test.aspect is Aspect.REPEATS]
    links = {t: row["p"] or 0 for t, row in rejected.items() if t.aspect is Aspect.NEIGHBOURS}
    if len(links) < len(rejected):
        links = {test: p for test, p in links.items() if p < _BEYOND_CHANCE}
    return repeats[0] if repeats else min(links, key=links.__getitem__, default=None)


def _of_order(test: Test, row: TestRow) -> str:
    """Returns the sentences for games that repeat, or that depend on the game before."""
    how = "whole runs of them come twice"
    if test.aspect is Aspect.NEIGHBOURS:
        correlation = fixed(row["estimate"], 2)
        how = f"{_name(test.key)} depends on the game before (correlation {correlation}, not 0)"
    return f"The games are not independent: {how}. So the other tests cannot be relied on."


def _alpha(exam: Examination) -> float:
    """Returns the error rate of one statement. Each test may give two: a bound, and "is off"."""
    return _ALPHA / (2 * len(exam.tests()))


def _of_values(exam: Examination, rejected: Mapping[Test, TestRow]) -> tuple[str, list[str]]:
    """Returns a clause on the clearest departure, and clauses on the other metrics.

    A metric is "off too" only if that is as sure as the rest; otherwise it gets a bound.
    """
    alpha, failed = _alpha(exam), {test.key.metric for test in rejected}
    off = {test.key.metric for test, row in rejected.items() if (row["p"] or 0) < alpha}
    gaps = list(_gaps(exam))
    lead = _clearest(exam, [gap for gap in gaps if gap.key.metric in failed], rejected)
    if lead and lead.level is None:
        gaps = [gap for gap in gaps if gap.key.metric != lead.key.metric]
    off = off - {lead.key.metric} if lead else set()
    near: dict[str, list[Gap]] = {}
    for gap in gaps:
        if gap.key.metric not in off:
            near.setdefault(gap.key.metric, []).append(gap)
    rest = [_how_near(each) for each in near.values()]
    if names := [_name(Key(metric)) for metric in exam.log.case.metrics if metric in off]:
        rest.insert(0, f"{listed(names)} {'are' if names[1:] else 'is'} off too")
    if lead:
        return _how_far(lead, exam), rest
    if impossible := max((exclusion.breaches() for exclusion in exam.exclusions), default=0):
        games = counted(exam.log.games, "game")
        return f"the rules exclude at least {impossible:,} of {games}", rest
    return "what disagreed at the first look could not be tested again", rest


def _clearest(exam: Examination, gaps: Sequence[Gap], rejected: Collection[Test]) -> Gap | None:
    """Returns the gap that the description leads with; None if impossible games say more.

    A plain gap in a chance or a mean is preferred to one in the shape of a distribution.
    """
    aspects = {(test.key, test.aspect) for test in rejected}
    found = [gap for gap in gaps if gap.clearness > 1 or (gap.key, Aspect.MEAN) in aspects]
    if not any(gap.clearness > _PLAIN for gap in found):
        shapes = [test.key for test in rejected if test.aspect is Aspect.SHAPE]
        found += [gap for key in shapes for gap in _gaps_in_shape(exam, key)]
    lead = max(found, key=lambda gap: gap.clearness, default=None)
    is_vague = (
        lead and lead.clearness <= 1 and any(exclusion.breaches() for exclusion in exam.exclusions)
    )
    return None if is_vague else lead


def _gaps(exam: Examination) -> Iterator[Gap]:
    """Yields each chance and mean of the log for which the right value is known."""
    rules = exam.log.case
    for column, outcomes in exam.log.columns.items():
        keys = (
            rules.keys_of(rules.metrics[column.metric]) if outcomes.form is OutcomeForm.SEAT else []
        )
        for key in keys or [column]:
            if gap := _gap(exam, column, key):
                yield gap


def _gap(exam: Examination, column: Key, key: Key) -> Gap | None:
    """Returns the gap in one chance or mean of a column; None if its right value is unknown.

    The right value is the exact one, or else that of our own simulator.
    """
    sample, exact = exam.log.columns[column].sample, exam.solution.get(key)
    ours = None if exact else exam.ours.column(column)
    if exam.log.columns[column].form in (OutcomeForm.SEAT, OutcomeForm.FLAG):
        value = 1 if key == column else key.seat or 0
        if exact:
            right, games = float(exact.mean), math.inf
        elif ours:
            right, games = ours.games_at(value) / ours.size, ours.size
        else:
            return None
        return _in_chance(key, sample.games_at(value), sample.size, right, games, _alpha(exam))
    if exact:
        right, variance, games = float(exact.mean), float(exact.variance or 0), math.inf
    elif ours:
        right, variance, games = ours.mean(), ours.sd() ** 2, ours.size
    else:
        return None
    reach = _reach_of_mean(sample, variance, games, _alpha(exam)) + exam.log.rounding(key.metric)
    return Gap(key, False, sample.mean(), right, reach)


def _reach_of_mean(sample: Sample, right_variance: float, ours: float, alpha: float) -> float:
    """Returns how far the true gap in a mean may lie from the observed one.

    This is the longer arm of a score interval, as Wilson's is for a chance. A skewed log that lacks
    its long tail has too low a mean and too low a spread at once. So the variance is never taken to
    be under the right one, and grows with the distance from the mean. `ours` is the number of games
    that the right mean comes from.
    """
    z, variance = critical_z(alpha), sample.sd() ** 2
    third_moment = float((sample.values - sample.mean()) ** 3 @ sample.games) / sample.size
    lean = z**2 * abs(third_moment) / variance / (2 * sample.size) if variance else 0
    error = math.sqrt(max(variance, right_variance) / sample.size + right_variance / ours)
    return lean + math.hypot(lean, z * error)


def _in_chance(key: Key, hits: int, games: int, right: float, ours: float, alpha: float) -> Gap:
    """Returns the gap between the share `hits / games` and the chance `right`.

    `ours` is the number of games that `right` comes from, and infinite if it is exact.
    """
    share, (low, high) = hits / games, clopper_pearson(hits, games, alpha)
    our_reach = critical_z(alpha) * math.sqrt(max(0, right * (1 - right)) / ours)
    return Gap(key, True, share, right, math.hypot(max(share - low, high - share), our_reach))


def _gaps_in_shape(exam: Examination, key: Key) -> Iterator[Gap]:
    """Yields the gaps in a column's chance of being at most x, for several round values x.

    The error rate is shared among those values.
    """
    sample, slack = exam.log.columns[key].sample, exam.log.rounding(key.metric)
    if not (ours := _right_games(exam, key)):
        return
    levels = np.unique(rounded(np.append(sample.values, ours.values), 2))
    levels = levels[:: math.ceil(len(levels) / _MOST_LEVELS)]
    alpha = _alpha(exam) / len(levels)
    for level in levels.tolist():
        shares = ours.up_to([level - slack, level, level + slack]) / ours.size
        below, right, above = shares.tolist()
        hits = int(sample.up_to(level))
        gap = _in_chance(key, hits, sample.size, right, ours.size, alpha)
        # Rounding may carry a value that is near the level across it.
        blur = above - below - ours.games_at(level) / ours.size if slack else 0
        yield gap._replace(reach=gap.reach + blur, level=level)


def _right_games(exam: Examination, key: Key) -> Sample | None:
    """Returns a column's distribution by the rules: the exact one, or else our simulator's."""
    if key in exam.solution and (law := exam.solution[key].law):
        chances = np.array([*law.chances, law.tail], float)
        return Sample.of(range(len(chances)), np.round(chances * _AS_GOOD_AS_EXACT))
    return exam.ours.column(key)


def _how_far(gap: Gap, exam: Examination) -> str:
    """Words a gap: "the games are 23% too long, give or take 2: 4.9 spins on average, not 4.0"."""
    scale, unit = (100.0, "%") if gap.is_chance else (1.0, "")
    decimals = decimals_for(scale * min(gap.size, gap.reach or gap.size))
    logged, right = (fixed(scale * each, decimals) + unit for each in (gap.logged, gap.right))
    subject, way = f"the mean of {_name(gap.key)} is", ("low", "high")
    metric = exam.log.case.metrics[gap.key.metric]
    if gap.is_chance:
        at_most = "" if gap.level is None else f" being at most {gap.level:zg}".replace("-", "−")
        subject, unit = f"the chance of {_name(gap.key)}{at_most} is", " points"
    elif "game length" in metric.aliases and gap.right:
        subject, way, scale, unit = "the games are", ("short", "long"), 100 / gap.right, "%"
        logged = f"{logged} {metric.name} on average"
    decimals = decimals_for(scale * min(gap.size, gap.reach or gap.size))
    size, reach = fixed(scale * gap.size, decimals), _at_least(scale * gap.reach, decimals)
    direction = way[gap.logged > gap.right]
    return f"{subject} {size}{unit} too {direction}, give or take {reach}: {logged}, not {right}"


def _how_near(gaps: Sequence[Gap]) -> str:
    """Words a bound on one metric's gaps: "each seat’s chance of “wins” is within 2.1 points"."""
    gap = max(gaps, key=lambda each: each.size + each.reach)
    noun, scale, unit = ("chance", 100, " points") if gap.is_chance else ("mean", 1, "")
    subject = f"the {noun} of {_name(gap.key)}"
    if gaps[1:]:
        subject = f"each seat’s {noun} of {_name(Key(gap.key.metric))}"
    bound = scale * (gap.size + gap.reach)
    return f"{subject} is within {_at_least(bound, decimals_for(bound))}{unit}"


def _at_least(number: float, decimals: int) -> str:
    """Writes a number rounded up to so many decimals, so that a bound stays true."""
    return fixed(math.ceil(number * 10**decimals) / 10**decimals, decimals)


def _name(key: Key) -> str:
    """Names a metric for a sentence, with its seat if it has one: “wins” for seat 2."""
    return f"“{key.metric}”" + (f" for seat {key.seat}" if key.seat else "")
