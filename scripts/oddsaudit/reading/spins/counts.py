"""A real top, as far as its spins tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.spins.faces import FACES

OTHER = "other"  # all faces that have no count of their own

Range = tuple[int, int]  # both ends included


@dataclass(frozen=True)
class CountedTop:
    name: str
    counts: tuple[int, ...]
    faces: tuple[str, ...] = FACES  # or one or two of them, and then `OTHER`
    ranges: tuple[Range, ...] = ()  # what each count may be, if rounded shares leave that open
    assumed: str = ""

    @property
    def spins(self) -> int:
        return sum(self.counts)

    @property
    def has_all_faces(self) -> bool:
        return self.faces == FACES

    @property
    def fair_shares(self) -> list[Fraction]:
        named = [Fraction(1, len(FACES))] * (len(self.faces) - 1)
        return [*named, Fraction(1) - sum(named)]

    @property
    def fairest_counts(self) -> tuple[int, ...]:
        """A test of these accuses no top of what rounding did."""
        return (
            nearest_counts(self.fair_shares, self.ranges, self.spins)
            if self.ranges
            else self.counts
        )


@dataclass(frozen=True)
class Spins:
    """All that one file holds."""

    tops: tuple[CountedTop, ...]
    remarks: tuple[str, ...] = ()  # what was ignored or assumed, to be shown to the user
    unchecked: tuple[Unchecked, ...] = ()


def nearest_counts(
    shares: Sequence[Fraction], ranges: Sequence[Range], spins: int
) -> tuple[int, ...]:
    """The counts within `ranges` that add up to `spins` and are nearest to `shares` of them."""
    counts = [low for low, _ in ranges]
    while left := spins - sum(counts):
        with_room = [i for i, (_, high) in enumerate(ranges) if counts[i] < high]
        neediest = max(with_room, key=lambda i: shares[i] * spins - counts[i])
        # The neediest is due at least an even part of what is left.
        due = max(1, left // len(counts))
        counts[neediest] = min(counts[neediest] + due, ranges[neediest][1])
    return tuple(counts)
