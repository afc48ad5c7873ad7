"""The config's `claims`: files to audit, each with the options that `oddsaudit audit` takes."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import explain, quote

_Texts = Annotated[list[str], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)]


class ClaimsEntry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    file: Annotated[str, Field(min_length=1)]
    game: str | None = None
    trials: str | None = None
    params: dict[str, str] = {}
    columns: dict[str, str] = {}
    patterns: _Texts = Field([], validation_alias=AliasChoices("patterns", "pattern"))
    seats: str | list[str] | None = None
    tolerance: str | None = None

    @property
    def options(self) -> dict[str, Any]:
        """The options that are given, by the names of `Told`."""
        return self.model_dump(exclude_defaults=True, exclude={"file"})


def claims_entries(given: object) -> list[ClaimsEntry]:
    """Reads the entries, each a mapping or just a file's name. Raises InputError."""
    entries: dict[str, ClaimsEntry] = {}
    problems = Problems()
    for number, item in enumerate(given if isinstance(given, list | tuple) else (), 1):
        with problems.caught(f"claims entry {number}: "):
            if item is None or isinstance(item, list):
                raise InputError(f"must be a file's name, or name a `file`, not {quote(item)}")
            try:
                entry = ClaimsEntry.model_validate(
                    item if isinstance(item, Mapping) else {"file": item}
                )
            except ValidationError as error:
                raise InputError(*explain(error, ClaimsEntry, "key")) from None
            if entries.setdefault(entry.file, entry) != entry:
                raise InputError(f"{quote(entry.file)} comes twice, with different options")
    problems.raise_any()
    return list(entries.values())
