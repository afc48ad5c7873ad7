"""Defines the command `oddsaudit simulate`."""

import sys
from typing import Annotated

import typer

from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.console import (
    Format,
    FormatOption,
    GameArgument,
    ParametersArgument,
    SummaryOption,
    print_table,
)
from oddsaudit.cli.prose import show_progress
from oddsaudit.model.rows import TestRow

_SHOWN = ("metric", "seat", "test", "estimate", "exact", "low", "high", "p", "second_p", "verdict")
_SUMMARY_SHOWN = ("metric", "seat", "summary", "level", "estimate", "exact", "low", "high")
_USUAL = "sd,median,q90"  # for a person who names no summary


def simulate(
    game: GameArgument,
    trials: Annotated[str, typer.Option("--trials", metavar="N", help="Games, such as 1e7.")],
    params: ParametersArgument = None,
    seed: Annotated[str, typer.Option("--seed", metavar="S", help="A whole number.")] = "1",
    summary: SummaryOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Play a game many times on one core, and test the results against its exact values.

    \b
    Examples:
      oddsaudit simulate old_maid cards=51 --trials 1e7
      oddsaudit simulate dreidel players=4 --trials 1e8 --seed 7 --format json
      oddsaudit simulate old_maid players=6 deck=joker --trials 1e6 --summary q99

    A test that is rejected gets a second look, on fresh games, and disagrees only if that
    rejects it too.

    Exit status: 1 if a test disagrees, else 0; 2 for bad input.
    """
    from oddsaudit.agreement.single import simulate_case
    from oddsaudit.agreement.summaries import TEST
    from oddsaudit.model.registry import make_case, open_game, split_assignments
    from oddsaudit.model.summary import parse_summaries, summarised
    from oddsaudit.model.tables import rows_of

    case = make_case(open_game(game), split_assignments(params or ()))
    summaries = parse_summaries(summary or ())
    if not summaries and form is Format.TABLE:
        summaries = [each for each in parse_summaries(_USUAL) if summarised(case, [each])]
    table = simulate_case(case, trials, seed, show_progress, summaries)
    is_summary = (table["test"] == TEST) & (not form.is_data)
    print_table(table[~is_summary], form, _SHOWN)
    if is_summary.any():
        print()
        print_table(table[is_summary].replace({"summary": {"": "mean"}}), form, _SUMMARY_SHOWN)
    sys.stdout.flush()
    verdicts = table["verdict"].value_counts()
    say(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    for row in rows_of(table[table["second_trials"].notna()], TestRow):
        say(_second_look(row))
    if "inconclusive" in verdicts:
        say(f"about {table['trials_needed'].max():.1e} games would settle the inconclusive tests")
    if "disagrees" in verdicts:
        raise typer.Exit(Status.FINDING)


def _second_look(row: TestRow) -> str:
    """Says in a sentence what the second look made of a test that was rejected at first."""
    seat = f", seat {row['seat']}" if row["seat"] else ""
    found = "rejects it too" if row["verdict"] == "disagrees" else "clears it"
    return (
        f"{row['metric']}{seat} ({row['test']}) was rejected at first; "
        f"a second look at {row['second_trials']:,} fresh games {found}"
    )
