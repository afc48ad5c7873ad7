"""The parameters and metrics of dreidel to the last coin, and the games that are refused."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, ClassVar, Literal, Self

from pydantic import PlainValidator, model_validator

from oddsaudit.base.fields import parse_whole, quote, whole
from oddsaudit.games.dreidel_ruin.ending import surely_ends
from oddsaudit.games.dreidel_ruin.rules import Payments
from oddsaudit.model.game import Everyday, GameParameters, Kind, Metric
from oddsaudit.model.top import FACE_NAMES, MONEY, PAYMENT_NAMES, WEIGHT_WORDS, Top, Weight

MOST_SPINS = 10**6  # in a typical game; a simulator needs some milliseconds for that many
MOST_PLAYERS, MOST_COINS = 20, 500
# What `Payments` and the test for endless games take into account.
SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}


class Stacks(tuple[int, ...]):
    """Each seat's coins, written 3+5+8."""

    @classmethod
    def parse(cls, given: object) -> Self:
        parts = given if isinstance(given, list | tuple) else str(given).split("+")
        with suppress(ValueError):
            if 2 <= len(parts) <= MOST_PLAYERS:
                return cls(parse_whole(part, 1, MOST_COINS) for part in parts)
        raise ValueError(
            f"must give 2 to {MOST_PLAYERS} seats from 1 to {MOST_COINS} coins each, "
            f"as in 3+5+8, not {quote(given)}"
        )

    def __str__(self) -> str:
        return "+".join(map(str, self))


def _parse_coins(given: object) -> int | None:
    return None if given is None else parse_whole(given, 1, MOST_COINS)


class Parameters(GameParameters):
    """The table, the house rules and the top of a game that is played until one player is left."""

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
            "no_winner",
            Kind.PROPORTION,
            "Nobody wins",
            aliases=("all out", "everyone out", "tie"),
        ),
        Metric(
            "spins",
            Kind.DISTRIBUTION,
            "Spins",
            aliases=("length", "game length", "turns"),
        ),
        Metric(
            "first_exit",
            Kind.DISTRIBUTION,
            "Spins until someone leaves",
            aliases=("first exit", "first elimination", "spins to first exit"),
        ),
    )
    VARIANTS: ClassVar[Mapping[str, tuple[object, ...]]] = {  # what public programs play
        "half": ("up", "down"),
        "out": ("cannot_pay", "at_zero"),
        "ante": (1, 0, 2),
        "penalty": (1, 3, 2),
        "refill_at": (0, 1),
        "ante_every": ("never", "round", "spin"),
    }
    EVERYDAY: ClassVar[Everyday] = Everyday(
        parameters=PAYMENT_NAMES
        | {"coins": MONEY, "half": ("hay rounds", "hay rounding"), "out": ("exit rule",)}
        | {"refill_at": ("refill at",)},
        rules=(*FACE_NAMES, "rounding"),
        play=("spin", "pot", "pool", "kitty", "top", "face", "side", "wooden", "plastic"),
    )
    WORDS: ClassVar[Mapping[str, str]] = {
        "coins": "{} coins",
        "coins=1": "1 coin",
        "stacks": "{} coins",
        "ante=0": "no ante",
        "half": "hay rounds {}",
        "out=cannot_pay": "out when unable to pay",
        "out=at_zero": "out with the last coin",
        "penalty": "shin costs {}",
        "refill_at": "ante on a pot of {} or less",
        "refill_at=0": "ante on an empty pot",
        "ante_every": "ante every {}",
        "ante_every=never": "no regular ante",
        **WEIGHT_WORDS,
    }

    players: Annotated[int, whole(2, MOST_PLAYERS)]
    coins: Annotated[int | None, PlainValidator(_parse_coins)]  # None with unequal stacks
    stacks: Annotated[Stacks | None, PlainValidator(Stacks.parse)] = None
    ante: Annotated[int, whole(0, MOST_COINS)] = 1
    half: Literal["up", "down"] = "up"
    out: Literal["cannot_pay", "at_zero"] = "cannot_pay"
    penalty: Annotated[int, whole(0, MOST_COINS)] = 1
    refill_at: Annotated[int, whole(0, MOST_COINS)] = 0
    ante_every: Literal["never", "round", "spin"] = "never"
    nun: Weight = Fraction(1)
    gimel: Weight = Fraction(1)
    hay: Weight = Fraction(1)
    shin: Weight = Fraction(1)

    @model_validator(mode="before")
    @classmethod
    def _read_stacks(cls, given: dict[str, object]) -> dict[str, object]:
        """Work out `players` from `stacks`. Equal stacks become `coins`: one game is one case."""
        if "stacks" not in given:
            return given
        others = dict(given)
        try:
            stacks = Stacks.parse(others.pop("stacks"))
        except ValueError as error:
            raise ValueError(f"stacks {error}") from None
        coins = stacks[0] if len(set(stacks)) == 1 else None
        implied = {"players": len(stacks), "coins": coins}
        for name, value in implied.items():
            if str(others.get(name, value)) != str(value):
                raise ValueError(f"stacks={stacks} contradicts {name}; leave one of them out")
        return others | implied | ({} if coins else {"stacks": stacks})

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        """Refuse a game that cannot start, may never end, or would take too long to simulate."""
        if self.stacks:  # the label names the stacks alone
            self.model_fields_set.difference_update(("players", "coins"))
        elif self.coins is None:
            raise ValueError("coins is missing")
        if min(self.starting_coins) < self.least_to_ante:
            rule = f"ante={self.ante}" + " with out=at_zero" * (self.out == "at_zero")
            raise ValueError(
                f"{rule} needs {self.least_to_ante} coins or more for every player, "
                "or the opening ante puts someone out"
            )
        if reason := self._why_endless():
            raise ValueError(reason)
        if (spins := self.typical_spins()) > MOST_SPINS:
            raise ValueError(
                f"a game would take roughly {spins:.1e} spins, and the limit is {MOST_SPINS:,}; "
                "use fewer players or coins, or a top that is less lopsided"
            )
        return self

    def _why_endless(self) -> str | None:
        """Say why the game may go on for ever, or return None if it ends with probability 1."""
        self.require(SUPPORTS)
        top = self.top
        if top.shin and self.penalty:  # a run of shins ends any game
            return None
        free_shin = "shin costs nothing" if top.shin else "the top shows no shin"
        if not self.ante:
            return f"this game never ends: {free_shin}, and there is no ante"
        can_refill = top.gimel or (top.hay and (self.half == "up" or self.refill_at))
        antes_recur = can_refill or self.ante_every != "never"
        if not antes_recur and self.refill_at < self.players * self.ante:
            return f"this game never ends: {free_shin}, and nothing empties the pot"
        if antes_recur and (top.nun or top.shin):  # all but one can pass until the antes ruin them
            return None
        if surely_ends(self.first_purses, top, self.payments):
            return None
        if not antes_recur:
            return f"this game may never end: {free_shin}, and the antes stop once the pot is full"
        return "this game may never end: without nun or shin, players can win back what they ante"

    @property
    def top(self) -> Top:
        return Top.weighted(self.nun, self.gimel, self.hay, self.shin)

    @property
    def starting_coins(self) -> tuple[int, ...]:
        """Each seat's coins before the opening ante."""
        return self.stacks or (self.coins or 0,) * self.players

    @property
    def least_to_ante(self) -> int:
        """The fewest coins with which a player can ante and stay in."""
        return self.ante + (self.out == "at_zero")

    @property
    def first_purses(self) -> tuple[int, ...]:
        """What each seat can still pay after the opening ante, and stay in."""
        return tuple(coins - self.least_to_ante for coins in self.starting_coins)

    @property
    def payments(self) -> Payments:
        return Payments(
            self.ante,
            self.penalty,
            sum(self.starting_coins) if self.ante_every == "spin" else self.refill_at,
            ante_every_round=self.ante_every == "round",
            round_up=int(self.half == "up"),
            must_keep=int(self.out == "at_zero"),
        )

    @property
    def may_have_no_winner(self) -> bool:
        """Whether an ante can fall due while the pot holds so much that nobody can stay in."""
        fullest_pot = sum(self.starting_coins) - self.players * (self.least_to_ante - 1)
        return self.ante > 0 and (self.ante_every != "never" or fullest_pot <= self.refill_at)

    @property
    def is_small(self) -> bool:
        """Whether players leave often, and every amount fits a byte: a game for lockstep play."""
        most_owed = max(self.players * self.ante, self.penalty)
        spins_an_exit = self.typical_spins() / (self.players - 1)
        fits = sum(self.starting_coins) + most_owed <= 127
        return fits and spins_an_exit < (100 if self.top.is_fair else 400)

    def metrics(self) -> tuple[Metric, ...]:
        return tuple(m for m in self.METRICS if m.name != "no_winner" or self.may_have_no_winner)

    def seat_total(self, metric: Metric) -> Fraction | None:
        return None if self.may_have_no_winner else super().seat_total(metric)

    def typical_spins(self) -> float:
        """The mean length to within a small factor. It serves limits and costs, never a result.

        Most spins fall to the last two players, whose shares of the coins make a fair random walk.
        """
        coins = sum(self.starting_coins)
        if variance := self._variance_per_spin(coins):
            return float(coins * coins / (4 * variance))
        return float(1 / self.top.gimel) if self.top.gimel else coins

    def _variance_per_spin(self, coins: int) -> Fraction:
        """Estimate the variance that a spin adds to the share of one of the last two players."""
        nun, gimel, hay, shin = self.top
        passes = nun if self.penalty else nun + shin
        ante, penalty = self.ante, min(self.penalty, coins // self.players)
        refills = gimel + (hay / 4 if self.half == "up" or self.refill_at else 0)
        variance = passes * refills * ante**2 + shin * penalty**2
        if ante and (ante, self.refill_at, self.ante_every) != (1, 0, "never"):
            small_pot = ante + Fraction(min(self.refill_at, coins), 2)
            variance += gimel * hay * small_pot**2
        scheduled = {"never": 0, "round": 3, "spin": 5}[self.ante_every]  # fitted to a fair top
        if inflow := shin * penalty + (nun + shin) * scheduled * ante:  # it builds big pots
            variance += inflow * inflow / (4 * gimel + 4 * hay + 4 * inflow / coins)
        return variance

    def nanoseconds(self) -> float:
        if self.is_small:
            return 20 * self.players + (0.4 if self.top.is_fair else 0.7) * self.typical_spins()
        a_game = 30 + 15 * self.players + 1.8 * self.typical_spins()
        return a_game if self.top.is_fair else 2.2 * a_game
