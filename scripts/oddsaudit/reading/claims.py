"""From a file to the claims that it makes."""

from fractions import Fraction
from pathlib import Path

from oddsaudit.claims.claim import Claim, Reading
from oddsaudit.claims.printed import Printed
from oddsaudit.games.model import Key
from oddsaudit.games.registry import parse_case
from oddsaudit.reading.grid import read_grids


def read_claims(source: Path | str, game: str | None = None, trials: int | None = None) -> Reading:
    """Raises InputError with every bad cell. `trials` is for claims whose file gives none."""
    claims = []
    for grid in read_grids(source):
        header, *rows = grid.rows
        for row in rows:
            cells = {name.text: cell for name, cell in zip(header, row, strict=False)}
            text = {name: cell.text for name, cell in cells.items()}
            digits = text["printed"].removesuffix("%")
            percent = digits != text["printed"]
            decimals = None if "/" in digits else len(digits.partition(".")[2])
            printed = Printed(text["printed"], Fraction(digits) / 100**percent, decimals, percent)
            claims.append(
                Claim(
                    text.get("source") or grid.name,
                    parse_case(text.get("game") or str(game), text["params"]),
                    Key(text["metric"], int(text["seat"]) if text.get("seat") else None),
                    int(text["level"]) if text.get("level") else None,
                    printed,
                    int(text["trials"]) if text.get("trials") else trials,
                    text.get("note", ""),
                    cells["printed"].place,
                )
            )
    return Reading(tuple(claims))
