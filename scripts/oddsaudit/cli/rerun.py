"""Defines the command `oddsaudit rerun`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError, RunError
from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.history import HistoryOption

if TYPE_CHECKING:
    from oddsaudit.history.store import History
    from oddsaudit.workflow.arguments import Launch

_LONGEST_REASON = 500


def rerun(
    context: typer.Context,
    folder: HistoryOption,
    start: Annotated[bool, typer.Option("--start", help="Begin a new series.")] = False,
    number: Annotated[
        int | None,
        typer.Option("--replay", metavar="RUN", help="Build a past run again, as no new run."),
    ] = None,
    reason: Annotated[
        str | None,
        typer.Option(
            "--close-alarms",
            metavar="REASON",
            help="Close the open pooled alarms, and start their pools anew with this run.",
        ),
    ] = None,
) -> None:
    """Build the report on fresh random streams, as the next run of a series.

    The chance that the series ever raises a false alarm is at most alpha. Other arguments go to
    Snakemake. If they name no config file, the run has the config of the last one.

    \b
    Examples:
      oddsaudit rerun --history history --start
      oddsaudit rerun --history history --configfile my.yaml --cores 4
      oddsaudit rerun --history history --replay 3
      oddsaudit rerun --history history --close-alarms "a faulty memory module, now replaced"

    Exit status: 1 if a test disagrees, a pooled alarm is open, an exact value changed, or a replay
    differs for no known cause; 2 for bad input; 3 if the run could not finish, or another is at
    work.
    """
    if start and number is not None:
        raise InputError("give --start or --replay, not both")
    if reason is not None and (start or number is not None):
        raise InputError("--close-alarms goes with neither --start nor --replay")
    if reason is not None and not (0 < len(reason.strip()) <= _LONGEST_REASON and reason[0] != "-"):
        raise InputError(f"--close-alarms needs a reason, of up to {_LONGEST_REASON} characters")
    with _stopped_by_signals():
        is_alarm = _run(folder.absolute(), context.args, start, number, reason)
    raise typer.Exit(Status.FINDING if is_alarm else Status.FINE)


@contextmanager
def _stopped_by_signals() -> Iterator[None]:
    """Ends the block with RunError at the first SIGINT or SIGTERM.

    Later signals are ignored, so that the run's record is written.
    """

    def stop(*_: object) -> None:
        for number in usual:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for number in usual:
            signal.signal(number, stop)
        yield
    except KeyboardInterrupt:
        raise RunError("stopped by a signal") from None
    finally:
        for number, handler in usual.items():
            if signal.getsignal(number) is stop:
                signal.signal(number, handler)


def _run(
    folder: Path, arguments: list[str], start: bool, number: int | None, reason: str | None
) -> bool:
    """Replays run `number`, or else makes the series' next run. Tells whether it is an alarm."""
    from oddsaudit.history.store import History
    from oddsaudit.workflow.arguments import read_arguments

    history, launch = History(folder), read_arguments(arguments)
    launch.check_full_build()
    if number is not None:
        return _replay(history, launch, number)
    return _run_next(history, launch, start, reason)


def _run_next(history: "History", launch: "Launch", start: bool, reason: str | None) -> bool:
    """Makes the next run of a series and prints its outcome. Tells whether it is an alarm."""
    from oddsaudit.history.rerun import next_run, rerun
    from oddsaudit.history.wording import tell_run
    from oddsaudit.history.workspace import dry_run

    if launch.is_dry:
        dry_run(*next_run(history, launch, start))
        return False
    run, output = rerun(history, launch, start, reason)
    say(f"published the report in {output}")
    for line in tell_run(run):
        say(line)
    return run.status.is_alarm


def _replay(history: "History", launch: "Launch", number: int) -> bool:
    """Builds a past run again and prints how it differs. Tells whether that is an alarm."""
    from oddsaudit.history.conditions import settings_of
    from oddsaudit.history.replay import past_run, replay
    from oddsaudit.history.wording import tell_replay
    from oddsaudit.history.workspace import dry_run

    original = past_run(history, number)
    if launch.is_dry:
        dry_run(launch, settings_of(history, original))
        return False
    replayed = replay(history, launch, original)
    for line in tell_replay(replayed):
        say(line)
    return replayed.is_alarm
