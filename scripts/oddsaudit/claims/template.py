"""A reading as a table in the long form, for the user to correct, complete and audit again."""

import pandas as pd

from oddsaudit.model.claim import Claim, Origin, Reading, Unchecked
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table

_COLUMNS = (*KEY_COLUMNS, "summary", "printed", "se", "trials", "origin", "source", "note")


def template_table(reading: Reading) -> pd.DataFrame:
    """A row for each claim, then a row with no metric for each number that was not checked."""
    games = {claim.case.game for claim in reading.claims}
    game = games.pop() if len(games) == 1 else None
    rows = [*map(_read, reading.claims), *(_unread(each, game) for each in reading.unchecked)]
    return make_table(rows, _COLUMNS)


def _read(claim: Claim) -> dict[str, object]:
    printed = claim.printed
    return key_cells(claim.case, claim.key, claim.level) | {
        "summary": claim.summary,
        "printed": printed.text + "%" * (printed.percent and "%" not in printed.text),
        "se": claim.error and float(claim.error.se),
        "trials": claim.trials,
        "origin": None if claim.origin is Origin.UNSTATED else claim.origin.value,
        "source": claim.source,
        "note": "; ".join(filter(None, (claim.note or claim.place, claim.doubt))),
    }


def _unread(number: Unchecked, game: str | None) -> dict[str, object]:
    note = number.context or number.place
    return {"game": game, "printed": number.printed, "source": number.source, "note": note}
