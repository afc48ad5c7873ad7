"""The parameters and metrics of dreidel to the last coin, and the games that are refused."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from oddsaudit.base.fields import whole
from oddsaudit.model.game import GameParameters, Kind, Metric
from oddsaudit.model.top import Top, Weight

MOST_SPINS = 10**6  # in a typical game; a simulator needs some milliseconds for that many


class Parameters(GameParameters):
    TITLE: ClassVar[str] = "Dreidel to the last coin"
    METRICS: ClassVar[tuple[Metric, ...]] = (
        Metric(
            "wins",
            Kind.PROPORTION,
            "Wins",
            per_seat=True,
            aliases=("win", "winner", "win rate", "win chance", "chance of winning"),
            implied=True,
        ),
        Metric(
            "spins",
            Kind.DISTRIBUTION,
            "Spins",
            aliases=("length", "game length", "mean spins", "average spins"),
        ),
        Metric(
            "first_exit",
            Kind.DISTRIBUTION,
            "Spins until someone leaves",
            aliases=("first exit", "first elimination", "spins to first exit"),
        ),
    )
    VARIANTS: ClassVar[Mapping[str, tuple[object, ...]]] = {
        "half": ("up", "down"),
        "out": ("cannot_pay", "at_zero"),
    }

    players: Annotated[int, whole(2, 20)]
    coins: Annotated[int, whole(1, 500)]
    half: Literal["up", "down"] = "up"
    out: Literal["cannot_pay", "at_zero"] = "cannot_pay"
    nun: Weight = Fraction(1)
    gimel: Weight = Fraction(1)
    hay: Weight = Fraction(1)
    shin: Weight = Fraction(1)

    @model_validator(mode="after")
    def _check_that_it_ends(self) -> Self:
        if self.out == "at_zero" and self.coins < 2:
            raise ValueError("out=at_zero needs 2 coins or more, or the first ante ends the game")
        if reason := self._why_endless():
            raise ValueError(reason)
        if (spins := self.typical_spins()) > MOST_SPINS:
            raise ValueError(
                f"a game would take roughly {spins:.1e} spins, and the limit is {MOST_SPINS:,}; "
                "use fewer players or coins, or a top that is less lopsided"
            )
        return self

    @property
    def top(self) -> Top:
        return Top.weighted(self.nun, self.gimel, self.hay, self.shin)

    def _why_endless(self) -> str | None:
        """None if the game ends with probability 1."""
        top = self.top
        if top.shin:  # a run of shins ends any game
            return None
        if not (top.gimel or (top.hay and self.half == "up")):
            return "this game never ends: the top shows no shin, and nothing empties the pot"
        if top.nun:  # one player can take pot after pot while the others pass
            return None
        # Two players now win the same coin back and forth, unless the first gimel ruins one.
        # That is certain only if nobody can spare an ante and hay leaves no two who can.
        nothing_to_spare = self.coins == (2 if self.out == "at_zero" else 1)
        hay_saves_nobody = not top.hay or self.players <= (3 if self.half == "up" else 2)
        if top.gimel and nothing_to_spare and hay_saves_nobody:
            return None
        return "this game may never end: without nun or shin, players win back what they ante"

    def typical_spins(self) -> float:
        """The mean length to within a small factor. It serves limits and costs, never a result.

        Most spins fall to the last two players, whose shares of the coins make a fair random walk.
        """
        nun, gimel, hay, shin = self.top
        if not (nun or shin):
            return float(1 / gimel)
        coins = self.players * self.coins
        from_antes = nun * (gimel + (hay / 4 if self.half == "up" else 0))
        from_big_pots = shin * shin / (4 * gimel + 4 * hay + 4 * shin / coins)
        variance_per_spin = from_antes + shin + from_big_pots
        return float(coins * coins / (4 * variance_per_spin))

    def nanoseconds(self) -> float:
        a_game = 30 + 15 * self.players + 1.8 * self.typical_spins()
        return a_game if self.top.is_fair else 2.2 * a_game
