"""Marks all that was handed in: each file as a log of games, or failing that as a summary."""

import os
from collections.abc import Sequence
from dataclasses import replace

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.checking.judging import judge_log
from oddsaudit.checking.result import Checked
from oddsaudit.checking.submissions import Submission
from oddsaudit.reading.logs.batches import Records
from oddsaudit.reading.logs.layout import OF_A_SUMMARY
from oddsaudit.reading.logs.reader import Reading, read_log
from oddsaudit.reading.logs.sources import open_logs
from oddsaudit.reading.opening import NoMatchError
from oddsaudit.reading.options.patterns import Patterns
from oddsaudit.simulation.blocks import MAX_TRIALS

_MOST_CAUSES = 3


def mark(
    submissions: Sequence[Submission],
    reading: Reading,
    trials: object = None,
    show: Progress = silently,
) -> list[Checked]:
    """Returns one result for each file, or for each of its tables. None stops the others.

    `trials` are the games behind a summary that does not state them.
    """
    try:
        games = None if trials is None else parse_whole(trials, 1, MAX_TRIALS)
    except ValueError as error:
        raise InputError(f"trials {error}") from None
    reading = replace(reading, is_one_of_many=len(submissions) > 1)
    return [
        checked for each in show(submissions, "Checking") for checked in _mark(each, reading, games)
    ]


def _mark(file: Submission, reading: Reading, trials: int | None) -> list[Checked]:
    if file.objection:
        return [Checked(file.name, problems=[f"{file.name}: {file.objection}"])]
    found = _as_logs(file, reading)
    if trials is not None:
        note = "ignored --trials, since a log is read to its end"
        found = [
            replace(each, remarks=[note, *each.remarks]) if each.games else each for each in found
        ]
    logs = [each for each in found if not each.problems]
    # A notebook often shows a few games, and states its results below them.
    if not _can_be_read_again(file) or (logs == found and not file.path.endswith(".ipynb")):
        return found
    from oddsaudit.checking.summaries import check_summary  # a log does not pay for the audit

    try:
        return [
            *logs,
            check_summary(file.path, file.name + ", summary" * bool(logs), reading, trials),
        ]
    except InputError as error:
        return [_with_the_audits_cause(each, error) for each in found]


def _as_logs(file: Submission, reading: Reading) -> list[Checked]:
    """A pattern may be meant for other files, so one that it does not match is read without it."""
    try:
        tables = open_logs(file.path, reading.meanings.knows, file.name, reading.patterns)
        return [_as_log(records, reading) for records in tables]
    except InputError as error:
        if not (isinstance(error, NoMatchError) and _can_be_read_again(file)):
            return [Checked(file.name, problems=list(error.problems))]
        note = f"ignored --pattern, since no line matches {reading.patterns}"
        return [
            replace(each, problems=[*each.problems, *error.problems])
            if each.problems
            else replace(each, remarks=[note, *each.remarks])
            for each in _as_logs(file, replace(reading, patterns=Patterns(None)))
        ]


def _as_log(records: Records, reading: Reading) -> Checked:
    try:
        return judge_log(read_log(records, reading), margin=reading.margin)
    except NoMatchError:
        raise
    except InputError as error:
        return Checked(records.name, problems=list(error.problems))


def _can_be_read_again(file: Submission) -> bool:
    return file.path != "-" and os.path.isfile(file.path)  # noqa: PTH113 (never raises)


def _with_the_audits_cause(checked: Checked, error: InputError) -> Checked:
    """A file that is headed like a summary is first told why it could not be read as one."""
    if not any(OF_A_SUMMARY in problem for problem in checked.problems):
        return checked
    return replace(checked, problems=[*error.problems[:_MOST_CAUSES], *checked.problems])
