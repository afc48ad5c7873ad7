"""A real top, as far as its spins tell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CountedTop:
    name: str
    counts: tuple[int, ...]  # in the order of `faces.FACES`

    @property
    def spins(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class Spins:
    """All that one file holds."""

    tops: tuple[CountedTop, ...]
    remarks: tuple[str, ...] = ()  # what was ignored or assumed, to be shown to the user
