"""Old Maid's parameters and metrics. The defaults are the article's rules."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from oddsaudit.base.fields import parse_whole, whole
from oddsaudit.model.game import GameParameters, Kind, Metric

MAX_PAIRS = 5000
_STANDARD_DECKS = {"queen": 51, "joker": 53}
# With a queen removed, which of the other three ends up unmatched is not known at the deal.
_NEED_A_MAID = ("maid_holder_wins", "maid_picks")


class Parameters(GameParameters):
    TITLE: ClassVar[str] = "Old Maid"
    METRICS: ClassVar[tuple[Metric, ...]] = (
        Metric("dealer_wins", Kind.PROPORTION, "Dealer wins", aliases=("dealer",)),
        Metric(
            "maid_holder_wins",
            Kind.PROPORTION,
            "Maid holder wins",
            aliases=(
                "old maid wins",
                "maid wins",
                "holder wins",
                "old maid holder wins",
                "old maid",
                "maid holder",
                "holder",
            ),
        ),
        Metric("maid_picks", Kind.DISTRIBUTION, "Maid picks", aliases=("old maid picks", "picks")),
        Metric("turns", Kind.DISTRIBUTION, "Turns", aliases=("draws", "game length")),
        Metric("pairs_left", Kind.DISTRIBUTION, "Pairs left", aliases=("pairs remaining",)),
        Metric("loses", Kind.PROPORTION, "Loses", per_seat=True, aliases=("loser",)),
        Metric("first_out", Kind.PROPORTION, "Out first", per_seat=True, aliases=("out first",)),
    )
    OTHER_NAMES: ClassVar[tuple[str, ...]] = ("cards",)
    VARIANTS: ClassVar[Mapping[str, tuple[object, ...]]] = {"first": tuple(range(1, 9))}

    players: Annotated[int, whole(2, 8)] = 2
    pairs: Annotated[int | None, whole(0, MAX_PAIRS)] = None
    deck: Literal["pairs", "queen", "joker"] = "pairs"
    first: Annotated[int, whole(1, 8)] = 1

    @model_validator(mode="before")
    @classmethod
    def _read_cards_as_pairs(cls, given: dict[str, object]) -> dict[str, object]:
        if "cards" not in given:
            return given
        others = dict(given)
        cards = _whole("cards", others.pop("cards"), 1, 2 * MAX_PAIRS + 1)
        if (deck := str(others.get("deck"))) in _STANDARD_DECKS:
            if cards != _STANDARD_DECKS[deck]:
                raise ValueError(f"the {deck} deck has {_STANDARD_DECKS[deck]} cards, not {cards}")
            return others
        if cards % 2 == 0:
            raise ValueError(
                f"a deck has an odd number of cards (the pairs and the maid), not {cards}"
            )
        pairs = cards // 2
        if _whole("pairs", others.get("pairs", pairs), 0, MAX_PAIRS) != pairs:
            raise ValueError(f"{cards} cards are {pairs} pairs, not {others['pairs']}")
        return others | {"pairs": pairs}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.deck == "pairs" and self.pairs is None:
            raise ValueError("pairs (or cards) is missing")
        if self.deck != "pairs" and self.pairs is not None:
            raise ValueError(f"the {self.deck} deck has a fixed size, so leave pairs out")
        if self.first > self.players:
            raise ValueError(f"first must be a seat from 1 to {self.players}, not {self.first}")
        return self

    @property
    def cards(self) -> int:
        return _STANDARD_DECKS[self.deck] if self.pairs is None else 2 * self.pairs + 1

    @property
    def is_articles_game(self) -> bool:
        return self.uses_only({"pairs"})

    def metrics(self) -> tuple[Metric, ...]:
        return tuple(m for m in self.METRICS if self.deck != "queen" or m.name not in _NEED_A_MAID)

    def nanoseconds(self) -> float:
        if self.is_articles_game and self.cards < 64:
            return 8 + 1.2 * self.cards
        return 60 + 7 * self.cards * self.players * (1 + self.cards / 8000)


def _whole(name: str, given: object, low: int, high: int) -> int:
    try:
        return parse_whole(given, low, high)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None
