"""A printed number, and the values that it can stand for."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Printed:
    """`54.3%` stands for 54.25% to 54.35%, both ends included; `19/35` for exactly that."""

    text: str  # as the author wrote it
    value: Fraction  # 0.543, not 54.3
    decimals: int | None  # digits after the point as written; None for a fraction
    percent: bool = False

    @property
    def unit(self) -> Fraction:
        """One step of the last printed digit, on the scale of `value`."""
        if self.decimals is None:
            return Fraction(0)
        return Fraction(10) ** -(self.decimals + 2 * self.percent)

    @property
    def low(self) -> Fraction:
        return self.value - self.unit / 2

    @property
    def high(self) -> Fraction:
        return self.value + self.unit / 2
