"""The chapter that a rerun adds to the report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, decimals_for, level, listed
from oddsaudit.history.listing import changes_in_brief
from oddsaudit.history.pooling import PooledRow
from oddsaudit.history.records import Run, RunStatus
from oddsaudit.model.naming import name_row
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter

_MOST_RECENT, _MOST_ALARMS, _MOST_CHANGES = 12, 12, 20
_QUESTION = "Has the series of reruns raised an alarm?"

_QUIET, _UNFINISHED = ("No alarm", "o", style.BLUE), ("Did not finish", "x", style.INK)
_MARKS = {
    RunStatus.DISAGREES: ("A test disagrees", "^", style.RED),
    RunStatus.EXACT_CHANGED: ("An exact value changed", "D", style.ORANGE),
}


def history_chapter(runs: Sequence[Run], pooled: Sequence[PooledRow], alpha: Fraction) -> Chapter:
    """The last of `runs` is the one that this report is about."""
    alarms = [run for run in runs if run.status.is_alarm]
    shown = {run.run: run for run in (*alarms[-_MOST_ALARMS:], *runs[-_MOST_RECENT:])}
    context = {
        "run": runs[-1],
        "began": next(run.started for run in runs if run.started),
        "alpha": float(alpha),
        "spent": sum(run.alpha for run in runs) / float(alpha),
        "unfinished": sum(not run.status.is_finished for run in runs),
        "has_past": any(run.status.is_finished for run in runs[:-1]),
        "changes": runs[-1].changes[:_MOST_CHANGES],
        "rows": [(shown[number], changes_in_brief(shown[number])) for number in sorted(shown)],
        "deviations": _draw_deviations(runs) if any(run.threshold for run in runs) else None,
        "pooled": _furthest_of_each_metric(pooled),
    }
    answer = _answer(runs, alarms, float(alpha))
    return Chapter("The series of reruns", "history/chapter.html.j2", context, [answer])


def _answer(runs: Sequence[Run], alarms: Sequence[Run], alpha: float) -> Answer:
    run = runs[-1]
    if run.status.is_alarm:
        moved = Counter(change.kind for change in run.changes)["exact"]
        causes = ["simulation disagrees with theory"] * (run.status is RunStatus.DISAGREES)
        causes += [f"{counted(moved, 'exact value')} changed"] * (moved > 0)
        return Answer(
            _QUESTION, "Yes, in this run.", f"Run {run.run:,} found that {listed(causes)}.", "bad"
        )
    if alarms:
        numbers = listed((alarm.run for alarm in reversed(alarms)), most=5)
        which = "run" if len(alarms) == 1 else "runs"
        detail = f"Run {run.run:,} raises none, but {which} {numbers} did."
        return Answer(_QUESTION, "Only earlier.", detail)
    finished = counted(sum(each.status.is_finished for each in runs), "finished run")
    detail = (
        f"In {finished}, no test has disagreed and no exact value has changed. However long the "
        f"series goes on, its chance of a false alarm is at most about {level(alpha)}."
    )
    return Answer(_QUESTION, "No.", detail, "good")


def _furthest_of_each_metric(pooled: Sequence[PooledRow]) -> list[dict[str, object]]:
    by_metric = defaultdict(list)
    for row in pooled:
        if row["z"] is not None and row["runs"] > 1:
            by_metric[row["game"], row["metric"]].append(row)
    furthest = [
        (max(rows, key=lambda r: abs(r["z"] or 0)), len(rows)) for rows in by_metric.values()
    ]
    return [
        {**row, "name": name_row(row), "among": among, "decimals": decimals_for(row["se"])}
        for row, among in furthest
    ]


@style.drawing("reruns")
def _draw_deviations(runs: Sequence[Run]) -> Figure:
    figure = style.new_figure(2.4)
    axes = figure.subplots()
    limits = {run.run: run.threshold for run in runs if run.threshold}
    edge = max(limits.values()) + 1.5
    # Each threshold spans its run, and reaches across the gap to the next run that has one.
    steps = [number - 0.5 for number in limits] + [max(limits) + 0.5]
    axes.stairs(list(limits.values()), steps, fill=True, color=style.BAND)
    axes.stairs(list(limits.values()), steps, baseline=None, color=style.GREY, label="Threshold")
    marked = defaultdict(list)
    for run in runs:
        plain = _QUIET if run.status.is_finished else _UNFINISHED
        marked[_MARKS.get(run.status, plain)].append(run)
    for (label, marker, colour), some in marked.items():
        at, heights = [run.run for run in some], [min(run.deviation or 0, edge) for run in some]
        size = 2 if len(some) > 100 else 4
        axes.plot(at, heights, marker, color=colour, markersize=size, label=label, clip_on=False)
    axes.set(xlabel="Run", ylabel="Largest deviation\n(standard errors)")
    axes.set(xlim=(0.5, len(runs) + 0.5), ylim=(0, edge + 0.3))
    style.whole_ticks(axes)
    figure.legend(loc="outside upper right", ncols=5)
    return figure
