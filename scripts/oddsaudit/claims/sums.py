"""Checks that the numbers of all seats add up as the rules demand, such as chances to 100%."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import pandas as pd

from oddsaudit.base.fields import write
from oddsaudit.claims.facts import Question
from oddsaudit.claims.noise import as_meant, printed_range
from oddsaudit.model.claim import Claim
from oddsaudit.model.rows import SumRow
from oddsaudit.model.tables import make_table

COLUMNS = tuple(SumRow.__annotations__)


def check_sums(claims: Sequence[Claim]) -> pd.DataFrame:
    """Returns a table with a row for each full set of seats whose total the rules fix.

    The row has the printed total and the right one, as text, and whether rounding explains the gap.
    """
    rows = []
    for seats in _full_sets(claims):
        case, key = seats[0].case, seats[0].key
        total = case.params.seat_total(case.metrics[key.metric])
        if total is not None:
            rows.append(_row(seats, total - len(seats) * seats[0].stake))
    return make_table(rows, COLUMNS).astype({"holds": bool})


def _full_sets(claims: Sequence[Claim]) -> Iterator[tuple[Claim, ...]]:
    """Yields each group of claims that gives one metric of one case for every seat.

    Where a source prints a set twice, each seat's first number goes with the other firsts.
    """
    sets: dict[object, dict[int, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in claims:
        if claim.key.seat is not None and _is_addend(claim):
            question = Question.about(claim)
            name = claim.source, claim.case, claim.key.metric, claim.trials, claim.origin
            sets[name, claim.stake][claim.key.seat].append(as_meant(claim, question.is_chance))
    for by_seat in sets.values():
        for seats in zip(*by_seat.values(), strict=False):
            case = seats[0].case
            if len(seats) == len(case.keys_of(case.metrics[seats[0].key.metric])):
                yield seats


def _is_addend(claim: Claim) -> bool:
    """Tells whether a claim can go into a sum: a plain chance or mean, read beyond doubt.

    A bound such as <55% cannot.
    """
    return claim.level is None and not (claim.summary or claim.doubt or claim.printed.ends)


def _row(seats: Sequence[Claim], total: Fraction) -> dict[str, Any]:
    """Adds up the seats' numbers, and returns the table's row that compares them with `total`."""
    first, numbers = seats[0], [claim.printed for claim in seats]
    added = sum((number.value for number in numbers), Fraction(0))
    holds = added == total or abs(added - total) <= _rounding(seats)
    finest = min(numbers, key=lambda number: number.unit)
    printed = finest.alike(added)
    expected = f"{write(100 * total)}%" if finest.percent else write(total)
    if added == total:
        reason = f"the seats add up to {expected}"
    else:
        explains = "explains" if holds else "does not explain"
        reason = f"the seats add up to {printed}, not {expected}; rounding {explains} that"
    cells = (first.case.game, first.case.label, first.key.metric, first.source)
    return dict(zip(COLUMNS, (*cells, printed, expected, holds, reason), strict=True))


def _rounding(seats: Sequence[Claim]) -> Fraction:
    """Returns how far the sum of these numbers may be from that of their exact values."""
    spans = (printed_range(claim.printed, claim.tolerance) for claim in seats)
    return sum((high - low for low, high in spans), Fraction(0)) / 2
