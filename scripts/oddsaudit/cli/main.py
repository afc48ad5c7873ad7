"""Registers the subcommands and turns errors into messages and exit statuses.

Subcommands import the heavy libraries inside their functions, so that --help answers at once.
"""

import atexit
import gc
import sys
from typing import Annotated

import typer

from oddsaudit.base.progress import heard_by
from oddsaudit.base.terminal import errors_as_messages, guard_streams
from oddsaudit.base.version import __version__
from oddsaudit.cli import audit, check, exact, formula, history, new, report, rerun, simulate, spins
from oddsaudit.cli.prose import show_long_work

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in audit.audit, check.check, spins.spins, exact.exact, simulate.simulate:
    app.command()(command)
app.command(context_settings=formula.MAY_START_WITH_A_MINUS)(formula.formula)
app.command(context_settings=report.PASS_ARGUMENTS_ON)(report.report)
app.command(context_settings=report.PASS_ARGUMENTS_ON)(rerun.rerun)
app.command()(history.history)
app.command()(new.new)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"oddsaudit {__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Check claims about games of chance against exact values and simulation.

    \b
    Examples:
      oddsaudit audit my_table.csv
      oddsaudit check dreidel players=4 my_games.csv
      oddsaudit exact old_maid cards=51
      oddsaudit simulate dreidel players=4 --trials 1e7
      oddsaudit new my_game.py
      oddsaudit report --cores 8

    Exit status: 0 fine, 1 a finding, 2 bad input, 3 could not run.
    """


def main() -> None:
    """Runs the command that the process's arguments name, and exits with its status."""
    atexit.register(gc.freeze)  # spares a last collection of them all
    guard_streams()
    with errors_as_messages(), heard_by(show_long_work):
        try:
            app(prog_name="oddsaudit")
        finally:
            sys.stdout.flush()
