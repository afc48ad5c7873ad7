"""Which seat to take: one figure and one comparison, for any game with a chance for each seat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from oddsaudit.report import style
from oddsaudit.report.known import Known, draw_known


@dataclass(frozen=True)
class Seating:
    """Each seat's chance of something, such as losing, in one case."""

    label: str
    chances: Sequence[Known]  # by seat

    @property
    def is_exact(self) -> bool:
        return all(chance.is_exact for chance in self.chances)

    @property
    def lowest(self) -> int:
        """The seat, from 1, with the least chance."""
        return 1 + int(np.argmin([chance.value for chance in self.chances]))

    @property
    def highest(self) -> int:
        """The seat, from 1, with the greatest chance."""
        return 1 + int(np.argmax([chance.value for chance in self.chances]))

    @property
    def seats_differ(self) -> bool:
        """Whether the seats' chances surely differ: exactly, or by intervals that do not meet."""
        return self._is_above_lowest(self.highest)

    @property
    def maybe_lowest(self) -> list[int]:
        """The seats that tie for the least chance, or that the simulation cannot tell from it."""
        return [seat for seat in range(1, len(self.chances) + 1) if not self._is_above_lowest(seat)]

    def _is_above_lowest(self, seat: int) -> bool:
        least, most = self.chances[self.lowest - 1], self.chances[seat - 1]
        return most.value - least.value > 1e-9 if self.is_exact else least.high < most.low

    def chance(self, seat: int) -> float:
        return self.chances[seat - 1].value


def draw_seatings(axes: Axes, seatings: Sequence[Seating]) -> None:
    """Plots each seat's chance over its fair share, with one line for each size of table."""
    axes.axhline(1, **style.FAIR_LINE)
    for seating in seatings:
        players = len(seating.chances)
        seats = range(1, players + 1)
        draw_known(axes, seats, seating.chances, players - 2, f"{players} players", by=players)
    axes.set_xlabel("Seat")
    style.whole_ticks(axes)
