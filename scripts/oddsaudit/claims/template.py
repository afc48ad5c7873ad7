"""Writes what was read as a table with a row for each number, for the user to correct and reuse."""

import pandas as pd

from oddsaudit.model.claim import Claim, Draft, Origin, Reading, Unchecked
from oddsaudit.model.tables import KEY_COLUMNS, key_cells, make_table

_COLUMNS = (*KEY_COLUMNS, "summary", "printed", "se", "trials", "origin", "source", "note")


def template_table(reading: Reading) -> pd.DataFrame:
    """Returns a row for each claim, then a partly filled row for each unchecked number."""
    games = {claim.case.game for claim in reading.claims}
    game = games.pop() if len(games) == 1 else None
    unread = zip(reading.unchecked, reading.drafts, strict=True)
    rows = [*map(_claim_row, reading.claims), *(_unchecked_row(*each, game) for each in unread)]
    return make_table(rows, _COLUMNS)


def _claim_row(claim: Claim) -> dict[str, object]:
    """Returns a claim as a row that the audit can read back."""
    printed = claim.printed
    lacks_percent_sign = printed.percent and "%" not in printed.text
    return key_cells(claim.case, claim.key, claim.level) | {
        "summary": claim.summary_cell,
        "printed": f"{printed.text}%" if lacks_percent_sign else printed.text,
        "se": claim.error and float(claim.error.se),
        "trials": claim.trials,
        "origin": None if claim.origin is Origin.UNSTATED else claim.origin.value,
        "source": claim.source,
        "note": "; ".join(filter(None, (claim.note or claim.place, claim.doubt))),
    }


def _unchecked_row(number: Unchecked, draft: Draft, game: str | None) -> dict[str, object]:
    """Returns the row of a number that was not checked, with as much as was understood of it."""
    return draft._asdict() | {
        "game": draft.game or game,
        "params": " ".join(f"{name}={value}" for name, value in draft.params.items()),
        "printed": number.printed,
        "source": number.source,
        "note": number.context or number.place,
    }
