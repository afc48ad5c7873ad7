from typing import Annotated, ClassVar

from oddsaudit.base.fields import whole
from oddsaudit.model.game import GameParameters, Kind, Metric


class Parameters(GameParameters):
    TITLE: ClassVar[str] = "First six"
    METRICS: ClassVar[tuple[Metric, ...]] = (
        Metric("rolls_six", Kind.PROPORTION, "Rolls the six", per_seat=True),
        Metric("rolls", Kind.DISTRIBUTION, "Rolls", aliases=("throws",)),
    )

    players: Annotated[int, whole(2, 10)]

    def nanoseconds(self) -> float:
        return 100  # roughly one simulated game; it sizes blocks and jobs
