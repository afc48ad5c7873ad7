"""Reads a share, as `--tolerance`, `--margin` and `--bias` take it: 0.02 or 2%."""

from fractions import Fraction

from oddsaudit.base.fields import parse_number, quote, write


def parse_share(
    given: object, low: Fraction = Fraction(0), high: Fraction = Fraction(1)
) -> Fraction:
    """Reads a share such as 0.02, "2%" or "1e-6" exactly.

    Raises ValueError if it is not from `low` to `high`. The message is written to follow the
    option's name.
    """
    text = str(given).strip()
    try:
        share = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = None
    if share is None or not low <= share <= high:
        span = f"from {write(100 * low)}% to {write(100 * high)}%"
        raise ValueError(f"must be {span}, such as 2% or 0.02, not {quote(given)}")
    return share
