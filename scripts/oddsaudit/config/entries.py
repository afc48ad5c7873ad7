"""Reads the config's `claims` and `tops`: files, each with the options of its command."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, quote

FilesKey = Literal["claims", "tops"]
_Texts = Annotated[list[str], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)]


class FileEntry(BaseModel):
    """Holds a file named in a config, with the options that every command takes."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    file: Annotated[str, Field(min_length=1)]
    columns: dict[str, str] = {}
    patterns: _Texts = Field([], validation_alias=AliasChoices("patterns", "pattern"))

    @property
    def options(self) -> dict[str, Any]:
        """Returns the options that are given, by the names that the file's reader takes."""
        return self.model_dump(exclude_defaults=True, exclude={"file"})


class ClaimsEntry(FileEntry):
    """Holds a file under `claims`, with the options of `oddsaudit audit`."""

    game: str | None = None
    trials: str | None = None
    params: dict[str, str] = {}
    seats: str | list[str] | None = None
    tolerance: str | None = None


def file_entries(key: FilesKey, given: object) -> list[FileEntry]:
    """Reads the entries under a key, each a mapping or just a file's name. Raises InputError."""
    model = ClaimsEntry if key == "claims" else FileEntry
    entries, problems = [], Problems()
    for number, item in enumerate(given if isinstance(given, list | tuple) else (), 1):
        with problems.caught(f"{key} entry {number}: "):
            if item is None or isinstance(item, list):
                raise InputError(f"must be a file's name, or name a `file`, not {quote(item)}")
            try:
                fields = item if isinstance(item, Mapping) else {"file": item}
                entries.append(model.model_validate(fields))
            except ValidationError as error:
                raise InputError(*explain(error, model, "key")) from None
    problems.raise_any()
    return entries
