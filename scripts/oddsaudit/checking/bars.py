"""Makes the data for bar charts of a log's columns, observed against expected."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from oddsaudit.checking.result import Bars
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.game import Key
from oddsaudit.model.rows import TestRow
from oddsaudit.reading.logs.values import Floats, OutcomeForm
from oddsaudit.stats.samples import Sample

MOST_COLUMNS = 6
_MOST_BARS = 30
_SHARE_LEFT_OUT = 0.002  # at each end; the outer bars take it in
_LAW_AS_GAMES = 1e15


def bars_of(exams: Sequence[Examination], rows: Mapping[Test, TestRow]) -> list[Bars]:
    """Returns a bar chart's data for each column of a log, in the log's order.

    Of more than `MOST_COLUMNS` columns, those with the smallest p-values are kept.
    """

    def least_p(exam: Examination, key: Key) -> float:
        """Returns the smallest p-value among the tests of one column."""
        keys = (
            [key] if key.seat else [key, *exam.log.case.keys_of(exam.log.case.metrics[key.metric])]
        )
        found = (rows.get(Test(exam.log.case, k, aspect)) for k in keys for aspect in Aspect)
        return min((row["p"] or 0.0 for row in found if row), default=1.0)

    columns = [(exam, key) for exam in exams for key in exam.log.columns]
    chosen = sorted(range(len(columns)), key=lambda i: least_p(*columns[i]))[:MOST_COLUMNS]
    return [bars for i in sorted(chosen) if (bars := _bars(*columns[i]))]


def _bars(exam: Examination, key: Key) -> Bars | None:
    """Returns one column's observed and expected shares; None if we know of none to expect."""
    outcomes, exact = exam.log.columns[key], _exact(exam, key)
    seen, expected = outcomes.sample, exact or exam.ours.column(key)
    if expected is None:
        return None
    labels: list[str] = []
    if outcomes.form in (OutcomeForm.COUNT, OutcomeForm.AMOUNT):
        places = _places(seen, expected, is_whole=outcomes.form is OutcomeForm.COUNT)
    elif outcomes.form is OutcomeForm.FLAG:
        places, labels = np.arange(2.0), ["no", "yes"]
    else:
        seats = range(1, exam.log.case.params.players + 1)
        seen = Sample.of(np.where(np.isin(seen.values, seats), seen.values, 0), seen.games)
        places = np.arange(0.0 if seen.games_at(0) or expected.games_at(0) else 1.0, seats.stop)
        labels = [f"{seat:.0f}" if seat else "none" for seat in places]
    edges = (places[:-1] + places[1:]) / 2
    shares = ((each.between(edges) / each.size).tolist() for each in (seen, expected))
    title = exam.log.case.metrics[key.metric].title + (f", seat {key.seat}" if key.seat else "")
    if outcomes.form is OutcomeForm.SEAT:
        title += " (seat)"
    words = exam.log.case.in_words
    return Bars(
        words, title, places.tolist(), labels, next(shares), next(shares), seen.size, bool(exact)
    )


def _exact(exam: Examination, key: Key) -> Sample | None:
    """Returns a column's exact distribution as a huge sample; None if the solver has none."""
    rules, form = exam.log.case, exam.log.columns[key].form
    keys = rules.keys_of(rules.metrics[key.metric]) if form is OutcomeForm.SEAT else [key]
    if not all(each in exam.solution for each in keys):
        return None
    if form in (OutcomeForm.SEAT, OutcomeForm.FLAG):
        chances = [float(exam.solution[each].mean) for each in keys]
        chances.insert(0, round(1 - sum(chances), 9))
    elif law := exam.solution[key].law:
        chances = [*map(float, law.chances), float(law.tail)]
    else:
        return None
    return Sample.of(range(len(chances)), _LAW_AS_GAMES * np.array(chances))


def _places(seen: Sample, expected: Sample, is_whole: bool) -> Floats:
    """Returns the middles of bars of equal width that cover nearly all of both samples.

    For amounts the width is a power of two, as halving a pot gives.
    """
    shares = np.array([_SHARE_LEFT_OUT, 1 - _SHARE_LEFT_OUT])
    ends = [s.values[np.searchsorted(s.games.cumsum(), shares * s.size)] for s in (seen, expected)]
    low, high = float(np.min(ends)), float(np.max(ends))
    least = (high - low or 1) / _MOST_BARS
    width = math.ceil(least) if is_whole else 2.0 ** math.ceil(math.log2(least))
    starts = width * np.arange(math.floor(low / width), math.floor(high / width) + 1.0)
    return starts + ((width - 1) / 2 if is_whole else 0)
