"""Defines the parameters that describe a four-sided top, for the games that spin one."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from oddsaudit.base.fields import amount

Weight = Annotated[Fraction, amount(0, 10**12)]
WEIGHT_WORDS = {face: f"{face} weighted {{}}" for face in ("nun", "gimel", "hay", "shin")}


# What people say in the games that spin a top.
MONEY = ("coins", "gelt", "nuts", "tokens", "chips", "pennies", "candies", "counters", "dollars")
PAYMENT_NAMES = {
    "ante": ("ante",),
    "penalty": ("penalty", "shin penalty", "shin costs", "shin cost", "shin pays"),
}
FACE_NAMES = ("nun", "gimel", "hay", "hey", "shin")


class Top(NamedTuple):
    """Holds the chance of each of a dreidel's four faces."""

    nun: Fraction
    gimel: Fraction
    hay: Fraction
    shin: Fraction

    @classmethod
    def weighted(cls, nun: Fraction, gimel: Fraction, hay: Fraction, shin: Fraction) -> "Top":
        """Returns the top whose faces come up in proportion to these weights."""
        total = nun + gimel + hay + shin
        if total == 0:
            raise ValueError("at least one of nun, gimel, hay and shin must be above 0")
        return cls(nun / total, gimel / total, hay / total, shin / total)

    @property
    def is_fair(self) -> bool:
        return len(set(self)) == 1
