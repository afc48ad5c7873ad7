"""Refuses a reading that holds no claim."""

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Reading


def require_claims(reading: Reading) -> Reading:
    """An audit of no number at all must not pass for one that found nothing wrong."""
    if reading.claims:
        return reading
    firsts = {(each.source, each.reason): each for each in reversed(reading.unchecked)}
    raise InputError(
        *(
            f"{each.source}, {each.place}: {quote(each.printed)} is not checked: {each.reason}"
            for each in reversed(firsts.values())
        ),
        *reading.remarks,
        "no number could be checked",
    )
