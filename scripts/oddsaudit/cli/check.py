"""Defines the command `oddsaudit check`."""

import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError
from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.arguments import (
    ColumnOption,
    PatternOption,
    SeatsOption,
    files_and_params,
    meanings_of,
)
from oddsaudit.cli.console import Format, FormatOption, GameArgument, print_table
from oddsaudit.cli.prose import print_paragraph, show_progress
from oddsaudit.cli.sheets import PdfOption, check_destination, write_sheet

if TYPE_CHECKING:
    from oddsaudit.checking.result import CheckResult

_SHOWN = ("metric", "seat", "test", "estimate", "exact", "p", "verdict")
_ROSTER = ("source", "verdict", "games", "within", "diagnosis")


def check(
    game: GameArgument,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]... [FILE]...",
            help='The rules, and logs, summaries or folders of them; "-" is standard input.',
            show_default=False,
        ),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(
            "--run",
            metavar="COMMAND",
            help="A program that prints a log. {trials} and {seed} are filled in.",
        ),
    ] = None,
    trials: Annotated[
        str | None,
        typer.Option(
            "--trials",
            metavar="N",
            help="Games for --run (10,000 if left out), and behind a summary that does not say.",
        ),
    ] = None,
    seed: Annotated[str, typer.Option("--seed", metavar="S", help="The first {seed}.")] = "1",
    timeout: Annotated[
        str | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            help="The time limit for --run; if left out, 30 for each 100,000 games begun.",
        ),
    ] = None,
    columns: ColumnOption = None,
    patterns: PatternOption = None,
    seats: SeatsOption = None,
    seats_from: Annotated[
        str | None,
        typer.Option("--seats-from", metavar="0|1", help="The first seat, if a log does not show."),
    ] = None,
    margin: Annotated[
        str | None,
        typer.Option(
            "--margin",
            metavar="SHARE",
            help="A log agrees if it is shown to be this near, such as 5%; 0.5% if left out.",
        ),
    ] = None,
    pdf: PdfOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Test your own simulator against exact values, and name its mistake if it has one.

    \b
    Examples:
      oddsaudit check dreidel players=4 games.csv
      oddsaudit check dreidel players=4 --run 'python dreidel.py {trials} {seed}'
      oddsaudit check dreidel players=2 out.txt --seats Ann,Bo --pattern '{winner} won'
      oddsaudit check old_maid cards=51 homework/ --margin 5% --pdf marks.pdf

    Exit status: 0, or 1 if something disagrees; 2 if any input is bad; 3 if the program fails.
    """
    from oddsaudit.checking import marking, simulators
    from oddsaudit.checking.submissions import submissions_in
    from oddsaudit.reading.logs.reader import make_log_options

    files, given = files_and_params(words or ())
    if not files and run is None:
        raise InputError("name a log of games, or give a program with --run")
    if run is None and timeout:
        raise InputError("--timeout goes with --run")
    options = make_log_options(
        game, given, meanings_of(columns), seats_from, patterns, seats, margin
    )
    submissions = submissions_in(files)
    if pdf is not None:
        check_destination(pdf, [each.path for each in submissions])
    checked = marking.mark(submissions, options, trials, show_progress)
    if run is not None:
        with _signals_as_exits():
            checked.append(simulators.check_program(run, options, trials, seed, timeout))
    if len(checked) == 1 and checked[0].problems:
        raise InputError(*checked[0].problems)
    if pdf is not None:
        from oddsaudit.report.chapters.logs import logs_chapter

        write_sheet(pdf, logs_chapter(checked))
    _show(checked, form)
    if problems := [problem for each in checked for problem in each.problems]:
        raise InputError(*problems)
    if any(each.disagrees for each in checked):
        raise typer.Exit(Status.FINDING)


def _show(checked: Sequence["CheckResult"], form: Format) -> None:
    """Prints the tests of one log, or a row for each of several, and then the verdicts in words."""
    from oddsaudit.checking.result import roster_table, tests_table

    for note in _notes(checked):
        say(f"note: {note}")
    table = tests_table(checked)
    if len(checked) > 1 and not form.is_data:
        within = [f"{100 * each.within:g}%" if each.within else "" for each in checked]
        print_table(roster_table(checked).assign(within=within), form, _ROSTER)
    else:
        shown = ("params", *_SHOWN) if table["params"].nunique() > 1 else _SHOWN
        print_table(table, form, shown)
    sys.stdout.flush()
    for each in checked:
        if form is not Format.TABLE:
            for line, indent in _verdict_in_words(each):
                say(" " * indent + line)
        elif len(checked) == 1 or each.disagrees:
            print()
            for line, indent in _verdict_in_words(each):
                print_paragraph(line, indent)
    sys.stdout.flush()
    if len(checked) > 1:
        verdicts = Counter(each.verdict for each in checked)
        say(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))


def _notes(checked: Sequence["CheckResult"]) -> Iterator[str]:
    """Yields each remark once. Among several files, it names the first and counts the others."""
    sources: dict[str, list[str]] = {}
    for each in checked:
        for remark in each.remarks:
            sources.setdefault(remark, []).append(each.source)
    for remark, (first, *others) in sources.items():
        where = f"{first} and {len(others)} more" if others else first
        yield f"{where}: {remark}" if len(checked) > 1 else remark


def _verdict_in_words(checked: "CheckResult") -> Iterator[tuple[str, int]]:
    """Yields the paragraphs of a result's verdict, each with its indent."""
    from oddsaudit.checking.result import NOTHING_FITS

    if checked.problems:
        return
    yield f"{checked.source}: {checked.verdict}. {checked.finding}", 0
    for line in filter(None, (checked.departure, *checked.evidence, *checked.gaps)):
        yield line, 2
    for rank, diagnosis in enumerate(checked.diagnoses):
        yield f"{'also fits' if rank else 'diagnosis'}: {diagnosis.description}.", 2
        yield f"Look for: {diagnosis.look_for}", 4
    if checked.disagrees and not (checked.diagnoses or checked.numbers):
        yield f"diagnosis: {NOTHING_FITS}.", 2


@contextmanager
def _signals_as_exits() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into a clean exit, so that the user's program is stopped too."""
    before = {
        number: signal.signal(number, lambda number, _: sys.exit(128 + number))
        for number in (signal.SIGTERM, signal.SIGHUP)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
