"""Marks all that was handed in: each file as a log of games, or failing that as a summary."""

import os
from collections.abc import Sequence
from dataclasses import replace

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.checking.judging import judge_log
from oddsaudit.checking.result import CheckResult
from oddsaudit.checking.submissions import Submission
from oddsaudit.reading.logs.batches import OpenLog
from oddsaudit.reading.logs.layout import OF_A_SUMMARY
from oddsaudit.reading.logs.reader import LogOptions, read_log
from oddsaudit.reading.logs.sources import open_logs
from oddsaudit.reading.opening import NoMatchError
from oddsaudit.reading.options.patterns import Patterns
from oddsaudit.simulation.blocks import MAX_TRIALS

_MOST_CAUSES = 3


def mark(
    submissions: Sequence[Submission],
    options: LogOptions,
    trials: object = None,
    show: Progress = silently,
) -> list[CheckResult]:
    """Returns one result for each file, or for each of its tables. None stops the others.

    `trials` are the games behind a summary that does not state them.
    """
    try:
        games = None if trials is None else parse_whole(trials, 1, MAX_TRIALS)
    except ValueError as error:
        raise InputError(f"trials {error}") from None
    options = replace(options, is_one_of_many=len(submissions) > 1)
    results = [
        checked for each in show(submissions, "Checking") for checked in _mark(each, options, games)
    ]
    return _without_remarks_on_used_options(results)


def _without_remarks_on_used_options(results: Sequence[CheckResult]) -> list[CheckResult]:
    """Drops each remark that an option was ignored, unless every file that was read has it.

    In a class's folder an option is often meant for one file, and is no news to the other authors.
    """
    read = [set(each.remarks) for each in results if not each.problems]
    ignored = {remark for remarks in read for remark in remarks if remark.startswith("ignored --")}
    used = {remark for remark in ignored if not all(remark in remarks for remarks in read)}
    return [
        replace(each, remarks=[remark for remark in each.remarks if remark not in used])
        for each in results
    ]


def _mark(file: Submission, options: LogOptions, trials: int | None) -> list[CheckResult]:
    """Checks one file as a log, and tries it as a summary if that fails or it is a notebook."""
    if file.objection:
        return [CheckResult(file.name, problems=[f"{file.name}: {file.objection}"])]
    found = _as_logs(file, options)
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
            check_summary(
                file.path, f"{file.name}, summary" if logs else file.name, options, trials
            ),
        ]
    except InputError as error:
        return [_with_the_audits_cause(each, error) for each in found]


def _as_logs(file: Submission, options: LogOptions) -> list[CheckResult]:
    """Checks each log that a file holds; a file that cannot be read gets its problems instead.

    A pattern may be meant for other files, so one that it does not match is read without it.
    """
    try:
        tables = open_logs(file.path, options.meanings.knows, file.name, options.patterns)
        return [_as_log(records, options) for records in tables]
    except InputError as error:
        if not (isinstance(error, NoMatchError) and _can_be_read_again(file)):
            return [CheckResult(file.name, problems=list(error.problems))]
        note = f"ignored --pattern, since no line matches {options.patterns}"
        return [
            replace(each, problems=[*each.problems, *error.problems])
            if each.problems
            else replace(each, remarks=[note, *each.remarks])
            for each in _as_logs(file, replace(options, patterns=Patterns(None)))
        ]


def _as_log(records: OpenLog, options: LogOptions) -> CheckResult:
    """Reads and judges one log, and turns bad input into a result that holds its problems."""
    try:
        return judge_log(read_log(records, options), margin=options.margin)
    except NoMatchError:
        raise
    except InputError as error:
        return CheckResult(records.name, problems=list(error.problems))


def _can_be_read_again(file: Submission) -> bool:
    """Tells whether it is a real file, and not a pipe or standard input."""
    return file.path != "-" and os.path.isfile(file.path)  # noqa: PTH113 (never raises)


def _with_the_audits_cause(checked: CheckResult, error: InputError) -> CheckResult:
    """Adds why the audit refused a file to its problems, if its headers are a summary's."""
    if not any(OF_A_SUMMARY in problem for problem in checked.problems):
        return checked
    return replace(checked, problems=[*error.problems[:_MOST_CAUSES], *checked.problems])
