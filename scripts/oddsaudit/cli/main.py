"""Registers the subcommands and turns errors into messages and exit statuses.

Subcommands import the heavy libraries inside their functions, so that --help answers at once.
"""

import io
import sys
from typing import Annotated

import typer

from oddsaudit import __version__
from oddsaudit.cli.console import Status, say
from oddsaudit.errors import InputError, RunError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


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
      oddsaudit exact old_maid cards=51
      oddsaudit simulate dreidel players=4 --trials 1e7
      oddsaudit report --cores 8

    Exit status: 0 fine, 1 a finding, 2 bad input, 3 could not run.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="oddsaudit")
    except InputError as error:
        for problem in error.problems:
            say(f"error: {problem}")
        sys.exit(Status.BAD_INPUT)
    except (RunError, OSError) as error:
        say(f"error: {error}")
        sys.exit(Status.COULD_NOT_RUN)
