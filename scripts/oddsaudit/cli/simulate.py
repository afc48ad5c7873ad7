"""oddsaudit simulate"""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.terminal import Status, say
from oddsaudit.cli.console import (
    Format,
    FormatOption,
    GameArgument,
    ParametersArgument,
    print_table,
)

if TYPE_CHECKING:
    from oddsaudit.simulation.tally import Tally

_SHOWN = ("metric", "seat", "test", "estimate", "exact", "low", "high", "p", "verdict")
_SECONDS_BETWEEN_LOG_LINES = 10


def simulate(
    game: GameArgument,
    trials: Annotated[str, typer.Option("--trials", metavar="N", help="Games, such as 1e7.")],
    params: ParametersArgument = None,
    seed: Annotated[str, typer.Option("--seed", metavar="S", help="A whole number.")] = "1",
    form: FormatOption = Format.TABLE,
) -> None:
    """Play a game many times on one core, and test the results against its exact values.

    \b
    Examples:
      oddsaudit simulate old_maid cards=51 --trials 1e7
      oddsaudit simulate dreidel players=4 --trials 1e8 --seed 7 --format json

    Exit status: 1 if a test disagrees, else 0; 2 for bad input.
    """
    from oddsaudit.agreement.single import simulate_case
    from oddsaudit.model.registry import make_case, split_assignments

    case = make_case(game, split_assignments(params or ()))
    table = simulate_case(case, trials, seed, _bar if sys.stderr.isatty() else _log_lines)
    print_table(table, form, _SHOWN)
    sys.stdout.flush()
    verdicts = table["verdict"].value_counts()
    say(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    if "inconclusive" in verdicts:
        say(f"about {table['trials_needed'].max():.1e} games would settle the inconclusive tests")
    if "disagrees" in verdicts:
        raise typer.Exit(Status.FINDING)


def _bar(tallies: Iterable["Tally"], games: int) -> Iterator["Tally"]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Playing", total=games)
        for tally in tallies:
            progress.advance(task, tally.games)
            yield tally


def _log_lines(tallies: Iterable["Tally"], games: int) -> Iterator["Tally"]:
    played, last_said = 0, time.monotonic()
    for tally in tallies:
        played += tally.games
        if time.monotonic() - last_said > _SECONDS_BETWEEN_LOG_LINES:
            say(f"played {played / games:.0%} of {games:,} games")
            last_said = time.monotonic()
        yield tally
