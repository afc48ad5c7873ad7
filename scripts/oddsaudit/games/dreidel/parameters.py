"""Dreidel's parameters and metrics. The defaults are the chapter's rules."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from oddsaudit.base.fields import amount, whole
from oddsaudit.model.game import Everyday, GameParameters, Kind, Metric
from oddsaudit.model.top import FACE_NAMES, MONEY, PAYMENT_NAMES, WEIGHT_WORDS, Top, Weight

RAREST_GIMEL = Fraction(1, 1000)


class Parameters(GameParameters):
    """The table, the stakes and the top of a game for one pot, or for a fixed number of spins."""

    TITLE: ClassVar[str] = "Dreidel"
    METRICS: ClassVar[tuple[Metric, ...]] = (
        Metric(
            "winnings",
            Kind.MEAN,
            "Winnings",
            per_seat=True,
            aliases=("payoff", "payout", "earnings"),
            implied=True,
        ),
        Metric(
            "takes_pot",
            Kind.PROPORTION,
            "Takes the pot",
            per_seat=True,
            aliases=("takes the pot", "wins the pot", "wins pot"),
        ),
        Metric("spins", Kind.DISTRIBUTION, "Spins", aliases=("length", "game length", "turns")),
    )
    EVERYDAY: ClassVar[Everyday] = Everyday(
        game=("sevivon", "dreidl", "draydel"),
        parameters=PAYMENT_NAMES | {"stop_after": ("stop after", "stopped after")},
        rules=FACE_NAMES,
        units=(*MONEY, "antes", "units"),
        play=("spin", "pot", "pool", "kitty", "top", "face", "side", "wooden", "plastic"),
        winner="takes_pot",
    )
    WORDS: ClassVar[Mapping[str, str]] = {
        "penalty": "shin costs {}",
        "stop_after": "{} spins",
        "stop_after=1": "1 spin",
        **WEIGHT_WORDS,
    }

    players: Annotated[int, whole(2, 200)]
    ante: Annotated[Fraction, amount(1e-6, 10**6)] = Fraction(1)
    penalty: Annotated[Fraction, amount(0, 10**6)] = Fraction(1)
    nun: Weight = Fraction(1)
    gimel: Weight = Fraction(1)
    hay: Weight = Fraction(1)
    shin: Weight = Fraction(1)
    stop_after: Annotated[int | None, whole(1, 1000)] = None

    @model_validator(mode="after")
    def _check_that_it_ends(self) -> Self:
        gimel = self.top.gimel
        if self.stop_after is None and gimel == 0:
            raise ValueError("this game never ends, because the top never shows gimel")
        if self.stop_after is None and gimel < RAREST_GIMEL:
            raise ValueError(f"gimel must come up at least once in {1 / RAREST_GIMEL} spins")
        return self

    @property
    def top(self) -> Top:
        return Top.weighted(self.nun, self.gimel, self.hay, self.shin)

    @property
    def is_articles_game(self) -> bool:
        return self.top.is_fair and self.uses_only({"players", "nun", "gimel", "hay", "shin"})

    def metrics(self) -> tuple[Metric, ...]:
        return self.METRICS[:1] if self.stop_after else self.METRICS

    def seat_total(self, metric: Metric) -> Fraction | None:
        if metric.name == "winnings" and self.stop_after is None:
            return self.players * self.ante
        return super().seat_total(metric)

    def nanoseconds(self) -> float:
        if self.top.is_fair and self.stop_after is None:
            return 4 + self.players / 10
        spins = float(self.stop_after or 1 / self.top.gimel)
        return (
            4 + self.players / 2 + 0.8 * max(spins - 6, 0)
        )  # the first spins are counted in groups
