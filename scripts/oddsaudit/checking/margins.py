"""Sets how near is near enough for a log to agree, and says how near a log is shown to be.

A margin is a share: that much for chances and distribution functions, and twice as many standard
deviations for means, since a fair coin's standard deviation is a half.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from typing import NamedTuple

from oddsaudit.base.wording import listed
from oddsaudit.model.rows import TestRow
from oddsaudit.stats.comparison import Comparison
from oddsaudit.stats.precision import PROPORTION_MARGIN, games_for_rare_event

PRESET = PROPORTION_MARGIN
ASPECTS = {
    **dict.fromkeys(("binomial", "two_shares"), "chance"),
    **dict.fromkeys(("z", "chebyshev", "two_means"), "mean"),
    **dict.fromkeys(("chi_square", "cdf_bound", "two_samples"), "distribution"),
}
_UP_TO_TWO_DIGITS = Context(prec=2, rounding=ROUND_CEILING)


def with_margin(found: Comparison, margin: float, games: int, alpha: float) -> Comparison:
    """Returns a comparison that was made with the preset margin, as it stands with another."""
    if found.margin is None:
        return found
    for_rare_event = games_for_rare_event(margin, alpha)
    if found.test == "constant":  # its own margin only forgives the rounding of floats
        return replace(found, games_needed=for_rare_event, can_agree=games >= for_rare_event)
    scale = margin / PRESET
    needed = max(math.ceil(found.games_needed / scale**2), for_rare_event, found.least_games)
    return replace(found, margin=found.margin * scale, games_needed=needed)


class Nearness(NamedTuple):
    """How near a log is shown to be to the rules, in its chances, means and distributions.

    Each has the least margin that holds all its intervals; infinite if one shows nothing.
    """

    by_aspect: dict[str, float]

    @classmethod
    def of(cls, tests: Iterable[TestRow], margin: float) -> "Nearness":
        """Works it out from the rows of tests that were made with `margin`."""
        least: dict[str, float] = {}
        for test in tests:
            if aspect := ASPECTS.get(test["test"]):
                least[aspect] = max(least.get(aspect, 0.0), _least_margin(test, aspect, margin))
        return cls(least)

    @property
    def margin(self) -> float | None:
        """Returns the least margin with which the log agrees, rounded up; None above 50%."""
        widest = max(self.by_aspect.values(), default=math.inf)
        return _rounded_up(widest) if widest <= 0.5 else None

    @property
    def sentence(self) -> str:
        """Words it, as in "Every chance is within 2.1 points."; empty if nothing is shown."""
        clauses = [
            f"every {aspect} is within {_in_words(share, aspect)}"
            for aspect, share in self.by_aspect.items()
            if share < 1
        ]
        return f"{listed(clauses).capitalize()}." if clauses else ""


def _least_margin(test: TestRow, aspect: str, margin: float) -> float:
    """Returns the least margin around the exact value that holds one test's interval.

    The test was made with `margin`, and is of a chance, a mean or a distribution (`aspect`). If it
    was repeated on fresh games, their interval is taken.
    """
    is_cleared = test["second_low"] is not None
    low = test["second_low"] if is_cleared else test["low"]
    high = test["second_high"] if is_cleared else test["high"]
    exact, own_margin = test["exact"], test["margin"]
    assert low is not None and high is not None and exact is not None and own_margin
    if aspect == "mean" and test["score"] is None:  # too few games for the normal law
        return math.inf
    return max(high - exact, exact - low) / own_margin * margin


def _in_words(share: float, aspect: str) -> str:
    """Writes a margin as "2.1 points", or for a mean as "0.042 standard deviations"."""
    times, unit = (2, "standard deviation") if aspect == "mean" else (100, "point")
    number = _rounded_up(times * share)
    return f"{number:g} {unit}{'s' * (number != 1)}"


def _rounded_up(number: float) -> float:
    """Rounds up to two significant digits."""
    return float(_UP_TO_TWO_DIGITS.create_decimal(f"{number:.12g}"))
