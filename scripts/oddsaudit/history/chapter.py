"""Makes the chapter that a rerun adds to the report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from oddsaudit.agreement.family import name_test
from oddsaudit.base.wording import counted, decimals_for, level, listed
from oddsaudit.history.chapter_figures import draw_deviations, draw_pools
from oddsaudit.history.listing import changes_in_brief
from oddsaudit.history.pooling import Pool
from oddsaudit.history.records import Run
from oddsaudit.report.document import Answer, Chapter

_MOST_RECENT, _MOST_ALARMS, _MOST_CHANGES = 12, 12, 20
_QUESTION = "Has the series of reruns raised an alarm?"


def history_chapter(runs: Sequence[Run], pools: Sequence[Pool], alpha: Fraction) -> Chapter:
    """Returns the chapter on a series, for the report of the last of `runs`."""
    alarms = [run for run in runs if run.status.is_alarm]
    shown = {run.run: run for run in (*alarms[-_MOST_ALARMS:], *runs[-_MOST_RECENT:])}
    pooled = [pool for pool in pools if pool.scores and (pool.scores[1:] or pool.disagrees)]
    pooled.sort(key=lambda pool: (not pool.disagrees, -pool.reach))
    drawn = [pool for pool in pooled if pool.scored_runs == pooled[0].scored_runs]
    context = {
        "run": runs[-1],
        "began": next(run.started for run in runs if run.started),
        "alpha": float(alpha),
        "spent": sum(run.alpha for run in runs) / float(alpha),
        "unfinished": sum(not run.status.is_finished for run in runs),
        "has_past": any(run.status.is_finished for run in runs[:-1]),
        "changes": runs[-1].changes[:_MOST_CHANGES],
        "rows": [(shown[number], changes_in_brief(shown[number])) for number in sorted(shown)],
        "deviations": draw_deviations(runs) if any(run.threshold for run in runs) else None,
        "open_alarms": runs[-1].open_alarms or (),
        "closings": [run for run in runs if run.closed_alarms][-_MOST_ALARMS:],
        "pools": len(pooled),
        "outside": sum(pool.is_outside for pool in pooled),
        "drawn": len(drawn),
        "evidence": draw_pools(drawn) if drawn and len(drawn[0].scores) > 1 else None,
        "pooled": _furthest_of_each_metric(pooled),
    }
    answer = _answer(runs, alarms, float(alpha))
    return Chapter("The series of reruns", "history/chapter.html.j2", context, [answer])


def _answer(runs: Sequence[Run], alarms: Sequence[Run], alpha: float) -> Answer:
    """Answers for the report's first page whether the series has raised an alarm."""
    run = runs[-1]
    if run.status.is_alarm:
        moved = Counter(change.kind for change in run.changes)["exact"]
        causes = ["simulation disagrees with theory"] if run.has_disagreeing_test else []
        if run.pooled_alarms:
            causes.append(f"the pooled runs show a bias in {listed(run.pooled_alarms, most=2)}")
        if moved:
            causes.append(f"{counted(moved, 'exact value')} changed")
        detail = f"Run {run.run:,} found that {listed(causes)}."
        since = min((alarm.since for alarm in run.open_alarms or ()), default=run.run)
        if since == run.run:
            return Answer(_QUESTION, "Yes, in this run.", detail, "bad")
        detail += f" The alarm of run {since:,} has been neither mended nor closed."
        return Answer(_QUESTION, "Yes, and it stands.", detail, "bad")
    if alarms:
        numbers = listed((alarm.run for alarm in reversed(alarms)), most=5)
        which = "run" if len(alarms) == 1 else "runs"
        detail = f"Run {run.run:,} raises none, but {which} {numbers} did."
        if closing := next((each for each in reversed(runs) if each.closed_alarms), None):
            closed = counted(len(closing.closed_alarms), "pooled alarm")
            detail += f" Run {closing.run:,} closed {closed}: “{closing.reason_for_closing}”"
        return Answer(_QUESTION, "Only earlier.", detail)
    finished = counted(sum(each.status.is_finished for each in runs), "finished run")
    detail = (
        f"In {finished}, no test has disagreed, alone or pooled, and no exact value has changed. "
        f"However long the series goes on, its chance of a false alarm is at most about "
        f"{level(alpha)}."
    )
    return Answer(_QUESTION, "No.", detail, "good")


def _furthest_of_each_metric(furthest_first: Sequence[Pool]) -> list[dict[str, object]]:
    """Returns a table row for each game and metric: its pool that has strayed furthest."""
    by_metric = defaultdict(list)
    for pool in furthest_first:
        by_metric[pool.test["game"], pool.test["metric"]].append(pool)
    return [
        {
            **pool.evidence,
            "name": name_test(pool.test),
            "among": 1 + len(others),
            "pooled": (estimate := pool.estimate),
            "decimals": decimals_for(estimate["se"] if estimate else None),
        }
        for pool, *others in by_metric.values()
    ]
