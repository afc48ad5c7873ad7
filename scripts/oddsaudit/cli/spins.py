"""Defines the command `oddsaudit spins`."""

import sys
from collections import defaultdict
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError
from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.arguments import ColumnOption, PatternOption, meanings_of
from oddsaudit.cli.console import Format, FormatOption, print_table
from oddsaudit.cli.prose import print_paragraph, show_progress
from oddsaudit.cli.sheets import PdfOption, check_destination, write_sheet

if TYPE_CHECKING:
    from oddsaudit.tops.fairness import Finding, Study

_MOST_LISTED = 20
_LEAST_BIAS, _MOST_BIAS = Fraction(1, 10_000), Fraction(1, 4)


def spins(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help='Counts by face, or a log of spins; "-" is standard input.'
        ),
    ],
    players: Annotated[
        int, typer.Option("--players", metavar="N", help="Seats whose winnings are shown.")
    ] = 4,
    bias: Annotated[
        str,
        typer.Option(
            "--bias", metavar="SIZE", help="The bias to detect: 5% is one face at 30%, not 25%."
        ),
    ] = "5%",
    columns: ColumnOption = None,
    patterns: PatternOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 2 if any number was not checked.")
    ] = False,
    pdf: PdfOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Test whether real dreidels are fair, and show what their bias does to each seat.

    \b
    Examples:
      oddsaudit spins counts.csv
      oddsaudit spins log.txt --players 6 --bias 2% --pdf top.pdf
      oddsaudit spins trace.txt --pattern 'spun {face}'
      echo "nun gimel hay hay shin" | oddsaudit spins -

    Exit status: 1 if a top is found unfair, else 0; 2 for bad input.
    """
    from oddsaudit.reading.spins.reader import read_spins
    from oddsaudit.tops import summary
    from oddsaudit.tops.fairness import COLUMNS, study_table, study_tops

    size = _read_bias(bias)
    if pdf is not None:
        check_destination(pdf, [file])
    counted = read_spins(file, meanings_of(columns), patterns)
    for remark in counted.remarks:
        say(f"note: {remark}")
    study = study_tops(
        counted.tops,
        players=players,
        bias=size,
        progress=show_progress,
        unchecked=counted.unchecked,
    )
    if pdf is not None:
        from oddsaudit.report.chapters.tops import tops_chapter

        write_sheet(pdf, tops_chapter(study))
    if form is Format.TABLE:
        _print_for_a_person(study)
    else:
        print_table(study_table(study), form, COLUMNS)
    sys.stdout.flush()
    _say_unchecked(study)
    say(summary.count_unfair(study))
    if strict and study.unchecked:
        raise typer.Exit(Status.BAD_INPUT)
    if any(finding.is_unfair for finding in study.findings):
        raise typer.Exit(Status.FINDING)


def _say_unchecked(study: "Study") -> None:
    """Prints a line for each reason that numbers went unchecked, with the first such number."""
    by_reason = defaultdict(list)
    for number in study.unchecked:
        by_reason[number.reason].append(number)
    causes = list(by_reason.values())
    for first, *others in causes[:_MOST_LISTED]:
        numbers = f"{first.printed} and {len(others):,} more" if others else first.printed
        say(f"not checked: {first.source}, {first.place}: {numbers}; {first.reason}")
    if more := sum(map(len, causes[_MOST_LISTED:])):
        say(f"not checked: and {more:,} more")


def _read_bias(text: str) -> float:
    """Reads the value of --bias, such as "5%", or raises InputError."""
    from oddsaudit.reading.options.shares import parse_share

    try:
        return float(parse_share(text, _LEAST_BIAS, _MOST_BIAS))
    except ValueError as error:
        raise InputError(f"--bias {error}") from None


def _print_for_a_person(study: "Study") -> None:
    from oddsaudit.base.wording import level
    from oddsaudit.tops import summary

    for finding in study.findings:
        print_paragraph(f"{finding.top.name}: {summary.headline(finding)}")
        print_paragraph(summary.evidence(finding))
        print()
        _print_shares(finding)
        print()
        _print_winnings(finding, study.fair_winnings)
        print()
    print_paragraph(
        f"The intervals (low to high) of all faces hold together with {level(1 - study.alpha)} "
        "confidence. Winnings are in antes, before paying one's own, if the measured shares are "
        f"the top's true chances. {summary.spins_needed(study)}"
    )


def _print_shares(finding: "Finding") -> None:
    from oddsaudit.base.wording import percent

    rows = [
        (share.face, f"{share.count:,}", *map(percent, (share.estimate, share.low, share.high)))
        for share in finding.shares
    ]
    _print_rows(rows, ("face", "count", "share", "low", "high"))


def _print_winnings(finding: "Finding", fair_winnings: list[float]) -> None:
    if not finding.winnings:
        print_paragraph(finding.note)
        return
    rows = [
        (str(seat), *("" if antes is None else f"{antes:z.3f}" for antes in (*won, fair)))
        for seat, (won, fair) in enumerate(zip(finding.winnings, fair_winnings, strict=True), 1)
    ]
    _print_rows(rows, ("seat", "winnings", "low", "high", "with a fair top"))


def _print_rows(rows: list[tuple[str, ...]], columns: tuple[str, ...]) -> None:
    import pandas as pd

    print_table(pd.DataFrame(rows, columns=list(columns)), Format.TABLE, columns)
