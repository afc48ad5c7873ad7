"""Reads the config's `logs`: files of games that other simulators played. It runs no command."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, quote
from oddsaudit.base.wording import listed
from oddsaudit.config.entries import FileEntry
from oddsaudit.model.registry import game_names

if TYPE_CHECKING:
    from oddsaudit.reading.logs.reader import LogOptions


class LogEntry(FileEntry):
    """Holds a file under `logs`, with the options of `oddsaudit check`."""

    game: str | None = None
    params: dict[str, str] = Field(default_factory=dict)
    seats_from: str | None = None
    seats: str | list[str] | None = None
    margin: str | None = None

    def reading(self, path: Path) -> "LogOptions":
        """Returns the settings for reading this log, after trying them on its first lines.

        Without `game`, it takes the one game that understands the most columns, or raises
        InputError.
        """
        from oddsaudit.reading.logs.reader import make_log_options, unread_at_the_start

        options = self.params, self.columns, self.seats_from, self.patterns, self.seats, self.margin
        found, problems = [], Problems()
        for game in [self.game] if self.game else game_names():
            with problems.caught():
                reading = make_log_options(game, *options)
                found.append((len(unread_at_the_start(path, reading)), game, reading))
        best = [each for each in found if each[0] == min(unread for unread, *_ in found)]
        if len(best) == 1:
            return best[0][2]
        if self.game or (not found and len(set(problems)) == 1):
            problems.raise_any()
        games = listed([game for _, game, _ in best] or game_names(), conjunction="or")
        raise InputError(f"{path.name}: its columns do not tell the game; give `game` as {games}")


def log_entries(given: object) -> list[LogEntry]:
    """Reads the entries under `logs`, each a mapping or just a file's name. Raises InputError."""
    entries, problems = [], Problems()
    for number, entry in enumerate(given if isinstance(given, list | tuple) else (), 1):
        fields: Any = {"file": entry} if isinstance(entry, str) else entry
        with problems.caught(f"log {number}: "):
            if not isinstance(fields, Mapping):
                raise InputError(f"must name a `file` and its `game`, not {quote(entry)}")
            if fields.keys() & {"run", "command"}:
                raise InputError("a config runs no command; save its output, and name that `file`")
            try:
                entries.append(LogEntry.model_validate(fields))
            except ValidationError as error:
                raise InputError(*explain(error, LogEntry, "key")) from None
    problems.raise_any()
    return entries
