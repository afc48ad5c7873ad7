"""oddsaudit history"""

from pathlib import Path
from typing import Annotated

import typer

from oddsaudit.cli.console import Format, FormatOption, print_table

HistoryOption = Annotated[
    Path, typer.Option("--history", metavar="DIR", help="The folder that keeps the series.")
]

_SHOWN = ("run", "started", "status", "alpha", "games", "deviation", "threshold", "note")


def history(folder: HistoryOption, form: FormatOption = Format.TABLE) -> None:
    """List the runs of a series.

    \b
    Examples:
      oddsaudit history --history history
      oddsaudit history --history history --format csv
    """
    from oddsaudit.history.listing import runs_table
    from oddsaudit.history.store import History

    table = runs_table(History(folder).runs())
    if form is Format.TABLE:
        table = table.round({"deviation": 2, "threshold": 2})
    print_table(table, form, _SHOWN)
