"""The report's chapter on the series."""

import re
from fractions import Fraction

from oddsaudit.history.chapter import history_chapter
from oddsaudit.history.records import Change, Run, RunStatus


def make_run(number, status=RunStatus.AGREES, **more):
    outcome = {"games": 10**6, "deviation": 1.5, "threshold": 4.0} if status.is_finished else {}
    started = None if status is RunStatus.LOST else "2030-01-07T03:17:00Z"
    level = 0.01 / (number * (number + 1))
    return Run(run=number, status=status, alpha=level, started=started, **outcome | more)


def chapter_of(*runs):
    return history_chapter(runs, [], Fraction(1, 100))


def test_a_long_series_shows_its_latest_runs_and_its_old_alarms():
    odd = {1: RunStatus.LOST, 3: RunStatus.DISAGREES, 5: RunStatus.FAILED}
    chapter = chapter_of(*(make_run(n, odd.get(n, RunStatus.AGREES)) for n in range(1, 501)))
    assert re.findall(r"<tr[^>]*>\s*<td>(\d+)</td>", chapter.body) == list(
        map(str, [3, *range(489, 501)])
    )
    assert "99.8% is spent" in chapter.body
    assert "2 runs that did not finish" in chapter.body
    assert chapter.answers[0].detail == "Run 500 raises none, but run 3 did."


def test_a_change_is_shown_as_text():
    change = Change(kind="config", what="the config's title", before="a", after="<b>b</b>")
    chapter = chapter_of(make_run(1), make_run(2, changes=[change]))
    assert "title changed from a to &lt;b&gt;b&lt;/b&gt;" in chapter.body
    assert chapter.answers[0].short == "No."


def test_a_series_with_no_test_has_no_figure():
    chapter = chapter_of(make_run(1, RunStatus.UNTESTED, deviation=None, threshold=None))
    assert "<figure>" not in chapter.body
