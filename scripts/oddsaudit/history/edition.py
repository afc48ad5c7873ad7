"""Concludes a run: makes its record, and a report that has the series in it."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from oddsaudit.history.alarms import open_alarms, raised, unmended
from oddsaudit.history.chapter import history_chapter
from oddsaudit.history.drift import changed_conditions, changed_results
from oddsaudit.history.pooling import gather_pools, pooled_tables
from oddsaudit.history.records import Change, PooledAlarm, Results, Run, RunStatus, SecondLook, now
from oddsaudit.history.results import results_of, with_case
from oddsaudit.history.store import History
from oddsaudit.history.summary import outcome_entries
from oddsaudit.model import tables
from oddsaudit.report.findings import Findings
from oddsaudit.report.summary import overall_verdict
from oddsaudit.stats.precision import critical_z, normal_score
from oddsaudit.workflow.jobs.render import gather, report_files
from oddsaudit.workflow.plan import Plan


@dataclass(frozen=True)
class Edition:
    """Holds all that a finished run publishes: its record, its results and the report's files."""

    run: Run
    results: Results
    files: Mapping[str, bytes]


def make_edition(history: History, run: Run, plan: Plan, folder: Path) -> Edition:
    """Judges a run from the results that Snakemake left in `folder`, and renders its report.

    It writes nothing.
    """
    with chdir(folder):
        findings = gather(**plan.task(plan.render.output).given)
    earlier, results = history.runs(before=run.run), results_of(findings)
    standing = _inherited_alarms(history, earlier, run, results)
    series = chain(history.with_results(earlier), [(run, results)])
    pools = gather_pools(findings.tests, results, series, standing)
    alarms = (*standing, *raised(pools, run, results))
    run = _concluded(run, findings, alarms, _changes(history, earlier, run, results))
    chapter = history_chapter([*earlier, run], pools, history.series().alpha)
    files = report_files(findings, [chapter], pooled_tables(pools), outcome_entries(run))
    return Edition(run, results, files)


def _inherited_alarms(
    history: History, earlier: Sequence[Run], run: Run, results: Results
) -> list[PooledAlarm]:
    """Returns the earlier pooled alarms that still stand in this run.

    A run that closes them inherits none. Nor did an older version's run, so nor does its replay.
    """
    if run.open_alarms is None or run.closed_alarms:
        return []
    return unmended(history, earlier, open_alarms(history, earlier), results)


def _changes(history: History, earlier: Sequence[Run], run: Run, results: Results) -> list[Change]:
    """Lists what has changed in this run since the earlier runs that finished.

    Other runs do not count, since the alarm of a run that was killed has yet to be heard.
    """
    newest_first = [each for each in reversed(earlier) if each.status.is_finished]
    if not newest_first:
        return []
    changes = changed_results(history.results(newest_first), results)
    return changes + changed_conditions(newest_first[0], run)


def _concluded(
    run: Run, findings: Findings, alarms: tuple[PooledAlarm, ...], changes: Sequence[Change]
) -> Run:
    """Returns the run's record with its outcome filled in: status, alarms, changes and hashes."""
    verdicts = Counter(row["verdict"] for row in findings.tests)
    status = RunStatus.DISAGREES if alarms else RunStatus(overall_verdict(verdicts))
    if not status.is_alarm and any(change.kind == "exact" for change in changes):
        status = RunStatus.EXACT_CHANGED
    p_values = [row["p"] for row in findings.tests if row["p"] is not None]
    replayed = [row for row in findings.tests if row["second_trials"]]
    outcome = {
        "status": status,
        "finished": now(),
        "games": sum(subject.trials for subject in findings.settings.subjects),
        "deviation": normal_score(min(p_values), 1) if p_values else None,
        "threshold": critical_z(findings.alpha_of_each) if p_values else None,
        "disagreeing": verdicts[RunStatus.DISAGREES],
        "second_looks": tuple(SecondLook.model_validate(with_case(row)) for row in replayed),
        "pooled_alarms": tuple(alarm.words for alarm in alarms),
        "open_alarms": alarms,
        "changes": tuple(changes),
        "tables": {
            name: hashlib.sha256(text.encode()).hexdigest()
            for name, text in tables.csv_files(findings.tables).items()
        },
    }
    return run.model_copy(update=outcome)
