"""Judges one log: tests it, takes a second look if fresh games can be had, and diagnoses it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from oddsaudit.agreement import looks
from oddsaudit.agreement.family import judge_comparisons
from oddsaudit.base.wording import counted, listed
from oddsaudit.checking.bars import bars_of
from oddsaudit.checking.departure import describe
from oddsaudit.checking.diagnosis import diagnose
from oddsaudit.checking.result import CheckResult
from oddsaudit.checking.testing import Aspect, Examination, Test
from oddsaudit.model.rows import TestRow
from oddsaudit.model.tables import key_cells, rows_of
from oddsaudit.reading.logs.outcomes import GameLog
from oddsaudit.stats.comparison import Agreement, Comparison
from oddsaudit.stats.precision import DEFAULT_ALPHA, SECOND_ALPHA

_MOST_EVIDENCE = 5

# Is given the first look's log. Returns fresh games, or None if there are none to be had.
Replay = Callable[[GameLog], GameLog | None]


def judge_log(
    log: GameLog,
    replay: Replay | None = None,
    alpha: float = DEFAULT_ALPHA,
    margin: float | None = None,
) -> CheckResult:
    """Tests a log against the rules, and returns the verdict with its description and causes.

    If a test is rejected, `replay` is asked for fresh games to repeat it on. `margin` is the user's
    word on how near is near enough.
    """
    exams = examined = [Examination(each, margin=margin) for each in log.cases]
    rows, found = _first_look(exams, alpha)
    is_decided = any(comparison.is_decisive for comparison in found.values())
    forgiven = _near_enough(_rejected(rows), found) if margin and not is_decided else {}
    rows |= forgiven
    remarks, latest = list(log.remarks), log
    if _rejected(rows) and replay and not is_decided:
        if fresh := replay(log):
            examined, latest = [Examination(each, 1, margin) for each in fresh.cases], fresh
            if any(exclusion.breaches() for each in examined for exclusion in each.exclusions):
                note = "these are the second look's games, since one of them was impossible"
                noted = replace(fresh, remarks=[*fresh.remarks, note])
                return judge_log(noted, alpha=alpha, margin=margin)
            rows |= _second_look(_rejected(rows), examined)
            outcome = "too" if _rejected(rows) else "no more"
            remarks.append(
                f"a second look at {counted(fresh.games, 'fresh game')} disagreed {outcome}"
            )
        else:
            remarks.append("no second look, since the program played the same games again")
    rejected = _rejected(rows)
    diagnoses = diagnose(examined, rejected) if rejected else []
    departure = describe(examined, rejected) if rejected else ""
    evidence = _evidence(examined, rejected, latest.unit)
    tests, gaps, bars = list(rows.values()), _gaps(log, rows), bars_of(exams, rows)
    if forgiven:
        metrics = listed(dict.fromkeys(test.key.metric for test in forgiven))
        gaps.append(f"off in {metrics}, but by less than the margin")
    return CheckResult(
        log.name,
        log.games,
        tests,
        evidence,
        diagnoses,
        remarks,
        gaps,
        bars,
        departure=departure,
        margin=margin,
    )


def _first_look(
    exams: Sequence[Examination], alpha: float
) -> tuple[dict[Test, TestRow], dict[Test, Comparison]]:
    """Runs all tests of all cases as one family, and returns their rows and their comparisons."""
    games = {each.log.case: each.log.games for each in exams}
    runs = {test: run for each in exams for test, run in each.tests().items()}
    found = {test: run(alpha / len(runs)) for test, run in runs.items()}
    tests = [
        (key_cells(test.case, test.key) | {"trials": games[test.case]}, comparison)
        for test, comparison in found.items()
    ]
    made = {test: comparison for test, comparison in found.items() if comparison}
    rows = dict(zip(made, rows_of(judge_comparisons(tests, alpha), TestRow), strict=True))
    return rows, made


def _near_enough(
    rejected: Mapping[Test, TestRow], found: Mapping[Test, Comparison]
) -> dict[Test, TestRow]:
    """Returns the rejected rows marked as agreeing, if all are shown to lie within the margin.

    Otherwise it returns no row.
    """
    if any(found[test].verdict(rejected=False) is not Agreement.AGREES for test in rejected):
        return {}
    return {test: {**row, "verdict": Agreement.AGREES.value} for test, row in rejected.items()}


def _second_look(rows: Mapping[Test, TestRow], exams: Sequence[Examination]) -> dict[Test, TestRow]:
    """Repeats the rejected tests on fresh games, and returns their final rows.

    A test that the fresh games do not allow is left out, and so keeps its first verdict.
    """
    again: dict[Test, tuple[int, Comparison | None]] = {
        test: (each.log.games, run(SECOND_ALPHA / len(rows)))
        for each in exams
        for test, run in each.tests().items()
        if test in rows
    }
    final = looks.conclude([rows[test] for test in again], list(again.values()))
    return dict(zip(again, final, strict=True))


def _rejected(rows: Mapping[Test, TestRow]) -> dict[Test, TestRow]:
    return {test: row for test, row in rows.items() if row["verdict"] == Agreement.DISAGREES}


def _evidence(
    exams: Sequence[Examination], rejected: Mapping[Test, TestRow], unit: str
) -> list[str]:
    """Returns a line for each of the first few impossible or repeated games, with its place."""
    found = [
        exclusion.first_breach()
        for each in exams
        for exclusion in each.exclusions
        if exclusion.breaches()
    ]
    repeating = {test.case for test in rejected if test.aspect is Aspect.REPEATS}
    for each in exams:
        if each.log.case in repeating and (repeat := each.log.repeats.longest):
            what = f"{repeat.width} games or more repeat those from {unit} {repeat.earlier} on"
            found.append((repeat.later, what))
    return [f"{unit} {place}: {what}" for place, what in sorted(found)[:_MOST_EVIDENCE]]


def _gaps(log: GameLog, rows: Mapping[Test, TestRow]) -> list[str]:
    """Returns what the verdict does not cover: unread columns, and the order of a sorted log."""
    tested = {test.key.metric for test in rows if test.aspect in (Aspect.MEAN, Aspect.SHAPE)}
    columns = (pair for each in log.cases for pair in each.columns.items())
    unread = [*log.unread, *(each.header for key, each in columns if key.metric not in tested)]
    gaps = [f"not read: {listed(dict.fromkeys(unread))}"] if unread else []
    if column := next((each.sorted_by for each in log.cases if each.sorted_by), None):
        gaps.append(f"independence not tested, since equal values of {column} stand together")
    return gaps
