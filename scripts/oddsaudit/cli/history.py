"""Defines the command `oddsaudit history`."""

from pathlib import Path
from typing import Annotated

import typer

from oddsaudit.base.terminal import harmless
from oddsaudit.cli.console import Format, FormatOption, print_table

HistoryOption = Annotated[
    Path, typer.Option("--history", metavar="DIR", help="The folder that keeps the series.")
]

_MEANINGS = {
    "started": "in UTC",
    "status": "disagrees and exact_changed are alarms; failed and interrupted made no report",
    "alpha": "the run's share of the series' chance of a false alarm",
    "games": "simulated, in all cases together",
    "deviation": "of the test that strayed furthest from theory, in standard errors",
    "threshold": "a deviation past this gets a second look on fresh games, which decides",
    "note": "in full with --run K",
}


def history(
    folder: HistoryOption,
    number: Annotated[
        int | None, typer.Option("--run", metavar="K", help="Show one run, and what changed in it.")
    ] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the runs of a series.

    \b
    Examples:
      oddsaudit history --history history
      oddsaudit history --history history --run 3
      oddsaudit history --history history --format csv
    """
    from oddsaudit.history.listing import changes_table, runs_table
    from oddsaudit.history.store import History
    from oddsaudit.history.wording import show_run

    if number is None:
        table = runs_table(History(folder).runs())
        if not form.is_data:
            table = table.round({"deviation": 2, "threshold": 2})
        print_table(table, form, ["run", *_MEANINGS])
        if form is Format.TABLE and len(table):
            print("", *(f"{name:10} {meaning}" for name, meaning in _MEANINGS.items()), sep="\n")
    elif form is Format.TABLE:
        print(*map(harmless, show_run(History(folder).run(number))), sep="\n")
    else:
        table = changes_table(History(folder).run(number))
        print_table(table, form, list(table.columns))
