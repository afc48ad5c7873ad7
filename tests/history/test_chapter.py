"""The report's chapter on the series."""

import re
from fractions import Fraction

from oddsaudit.history.chapter import history_chapter
from oddsaudit.history.pooling import gather_pools
from oddsaudit.history.records import Change, Run, RunStatus, SecondLook
from tests.history.making import finished, row
from tests.report.tables import table_of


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


def test_both_tables_have_their_cells_in_place_and_a_pooled_alarm_is_named():
    tests = [row(score=2), row("chi_square", score=0.1)]
    series = [finished(number, *tests) for number in range(1, 13)]
    runs = [make_run(number) for number in range(1, 11)]
    alarm = {"disagreeing": 0, "pooled_alarms": ["the spins"], "deviation": 2.25}
    look = SecondLook(
        case="dreidel players=2",
        metric="spins",
        seat=None,
        test="z",
        p=1e-9,
        second_trials=400,
        second_p=0.5,
        verdict="agrees",
    )
    runs += [make_run(11, second_looks=[look]), make_run(12, RunStatus.DISAGREES, **alarm)]
    chapter = history_chapter(runs, gather_pools(tests, series[-1][1], series), Fraction(1, 100))

    assert (
        chapter.answers[0].detail == "Run 12 found that the pooled runs show a bias in the spins."
    )
    *_, cleared, last = table_of(chapter.body, "The runs")
    assert cleared[-1] == "cleared by a second look"
    assert last[2:] == ["6.4×10⁻⁵", "10⁶", "2.25", "4.00", "✗ disagrees", "pooled evidence"]
    [_, pooled] = table_of(chapter.body, "For each quantity")
    assert pooled[1:] == ["2", "12", "4,800", "4.100", "4.000", "24.0", "±16.8"]
    assert chapter.body.count("<figure>") == 2
