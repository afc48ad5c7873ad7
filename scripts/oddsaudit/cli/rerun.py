"""oddsaudit rerun"""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError, RunError
from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.history import HistoryOption

if TYPE_CHECKING:
    from oddsaudit.history.records import Run
    from oddsaudit.history.replay import Replay

_MOST_LISTED = 20


def rerun(
    context: typer.Context,
    folder: HistoryOption,
    start: Annotated[bool, typer.Option("--start", help="Begin a new series.")] = False,
    number: Annotated[
        int | None,
        typer.Option("--replay", metavar="RUN", help="Build a past run again, as no new run."),
    ] = None,
) -> None:
    """Build the report on fresh random streams, as the next run of a series.

    Run k tests at alpha/(k(k+1)), so alpha bounds the chance that the series ever raises a false
    alarm. Other arguments go to Snakemake.

    \b
    Examples:
      oddsaudit rerun --history history --start
      oddsaudit rerun --history history --configfile my.yaml --cores 4
      oddsaudit rerun --history history --replay 3

    Exit status: 1 if a test disagrees, an exact value changed or a replay's tables differ;
    2 for bad input; 3 if the run could not finish, or another is at work.
    """
    if start and number is not None:
        raise InputError("give --start or --replay, not both")
    with _failures_as_errors():
        is_alarm = _run(folder.absolute(), context.args, start, number)
    raise typer.Exit(Status.FINDING if is_alarm else Status.FINE)


def _run(folder: Path, arguments: list[str], start: bool, number: int | None) -> bool:
    from oddsaudit.history.arguments import read_arguments
    from oddsaudit.history.conditions import settings_of
    from oddsaudit.history.replay import past_run, replay
    from oddsaudit.history.rerun import next_settings, rerun
    from oddsaudit.history.store import History
    from oddsaudit.history.workspace import dry_run

    history, launch = History(folder), read_arguments(arguments)
    past = None if number is None else past_run(history, number)
    if launch.is_dry_run:
        dry_run(
            launch, settings_of(history, past) if past else next_settings(history, launch, start)
        )
        return False
    if past:
        _tell_replay(replayed := replay(history, launch, past))
        return replayed.again.status.is_alarm or bool(replayed.differing_tables)
    _tell(run := rerun(history, launch, start))
    return run.status.is_alarm


@contextmanager
def _failures_as_errors() -> Iterator[None]:
    """Python ends a crash with status 1, which a scheduler would take for an alarm."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (InputError, RunError, OSError):
        raise
    except KeyboardInterrupt:
        raise RunError("stopped by a signal") from None
    except Exception as error:
        traceback.print_exc()
        raise RunError(f"the run broke off: {error}") from None
    finally:
        signal.signal(signal.SIGTERM, usual)


def _tell(run: "Run") -> None:
    for change in run.changes[:_MOST_LISTED]:
        say(str(change))
    if more := run.changes[_MOST_LISTED:]:
        say(f"and {len(more):,} more changes, which summary.json lists")
    outcome = f"run {run.run}: {run.status}"
    if run.deviation is not None:
        outcome += f"; largest deviation {run.deviation:.2f}, threshold {run.threshold:.2f}"
    say(f"alarm in {outcome}" if run.status.is_alarm else outcome)


def _tell_replay(replayed: "Replay") -> None:
    for change in replayed.changed_versions:
        say(f"since run {replayed.original.run}, {change}")
    if not replayed.original.tables:
        comparison = "it did not finish then, so there are no tables to compare"
    elif replayed.differing_tables:
        comparison = f"these differ from its own: {', '.join(replayed.differing_tables)}"
    else:
        comparison = "its tables are the same, byte for byte"
    again = replayed.again
    say(f"run {again.run} is replayed in {replayed.output}: {again.status}; {comparison}")
