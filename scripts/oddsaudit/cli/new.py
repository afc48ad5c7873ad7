"""Defines the command `oddsaudit new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import unknown
from oddsaudit.base.location import EXAMPLE_RULES
from oddsaudit.base.terminal import harmless

_SMALL = 3  # for any parameter that has no default


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="The rules file to write.")],
    example: Annotated[
        str, typer.Option("--from", metavar="EXAMPLE", help="The example to start from.")
    ] = "first_six",
) -> None:
    """Write a rules file, from which to make a game of your own.

    Its path then serves wherever a GAME is named.

    \b
    Examples to start from:
      first_six         the shortest, with comments on each part
      family_dreidel    dreidel to the last coin, with its house rules
      evening_dreidel   so many rounds on credit; another opening pot, first seat or ante
      knockout_dreidel  counts rounds; two antes; players leave when a round ends
      divided_pot       dreidel in fractions of coins, for so many spins
      family_old_maid   Old Maid, with its decks and house rules
      joker_places      Old Maid's finishing order, and places counted from the joker
    """
    from oddsaudit.model.registry import open_game, parameters_of, stem_of

    examples = {path.stem: path for path in sorted(EXAMPLE_RULES.glob("*.py"))}
    if (source := examples.get(Path(example).stem)) is None:
        raise InputError(unknown("example", example, examples))
    if file.suffix != ".py":
        raise InputError(f"a rules file ends in .py, such as {file.stem or 'my_game'}.py")
    stem_of(file)
    try:
        with file.open("xb") as stream:
            stream.write(source.read_bytes())
    except FileExistsError:
        raise InputError(f"{file} exists already; choose another name") from None
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"there is no folder {file.parent}") from None
    fields = parameters_of(open_game(file)).model_fields
    needed = [f"{name}={_SMALL}" for name, field in fields.items() if field.is_required()]
    print(harmless(f"Wrote {file}. Edit its rules, then try:"))
    print(harmless(f"  {shlex.join(['oddsaudit', 'exact', str(file), *needed])}"))
