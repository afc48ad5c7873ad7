"""What reading a file of spins gives: each top's counts, and what was not read."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.spins.faces import FACES

OTHER = "other"  # all faces that have no count of their own

Range = tuple[int, int]  # both ends included


@dataclass(frozen=True)
class CountedTop:
    """Holds how often each face of one real top came up."""

    name: str
    counts: tuple[int, ...]
    faces: tuple[str, ...] = FACES  # or one or two of them, and then `OTHER`
    ranges: tuple[Range, ...] = ()  # what each count may be, if rounded shares leave that open
    assumed: str = ""

    @property
    def spins(self) -> int:
        """Gives the number of spins, which is the sum of the counts."""
        return sum(self.counts)

    @property
    def has_all_faces(self) -> bool:
        """Tells whether each of the four faces has a count of its own."""
        return self.faces == FACES

    @property
    def fair_shares(self) -> list[Fraction]:
        """Gives a fair top's chance of each of `faces`: 1/4, and for OTHER all that is left."""
        named = [Fraction(1, len(FACES))] * (len(self.faces) - 1)
        return [*named, Fraction(1) - sum(named)]

    @property
    def fairest_counts(self) -> tuple[int, ...]:
        """Gives the counts nearest to a fair top's that rounded shares allow, or else the counts.

        A test of these accuses no top of what rounding did.
        """
        return (
            nearest_counts(self.fair_shares, self.ranges, self.spins)
            if self.ranges
            else self.counts
        )


@dataclass(frozen=True)
class Spins:
    """Holds the tops of one file, with the remarks and the numbers that were not checked."""

    tops: tuple[CountedTop, ...]
    remarks: tuple[str, ...] = ()  # what was ignored or assumed, to be shown to the user
    unchecked: tuple[Unchecked, ...] = ()


def nearest_counts(
    shares: Sequence[Fraction], ranges: Sequence[Range], spins: int
) -> tuple[int, ...]:
    """Returns counts within `ranges` that add up to `spins`, as near as can be to these shares."""
    counts = [low for low, _ in ranges]
    while left := spins - sum(counts):
        with_room = [i for i, (_, high) in enumerate(ranges) if counts[i] < high]
        neediest = max(with_room, key=lambda i: shares[i] * spins - counts[i])
        # The neediest is due at least an even part of what is left.
        due = max(1, left // len(counts))
        counts[neediest] = min(counts[neediest] + due, ranges[neediest][1])
    return tuple(counts)
