"""Old Maid's parameters and metrics. The defaults are the article's rules."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from oddsaudit.base.fields import parse_whole, whole
from oddsaudit.model.game import Everyday, GameParameters, Kind, Metric

MAX_PAIRS = 5000
MAX_RANKS = 60
MOST_CARDS_IN_DUEL, MOST_CARDS_IN_LANES = 63, 253  # what the two lockstep kernels can hold
_FULL_RANKS = 13
_EXTRA_CARDS = {"queen": -1, "joker": 1}  # beyond four of each rank
# With a queen removed, which of the other three ends up unmatched is not known at the deal.
_NEED_A_MAID = ("maid_holder_wins", "maid_picks")


class Parameters(GameParameters):
    """The table, the deck and the order of drawing in a game of Old Maid."""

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
    OTHER_NAMES: ClassVar[Mapping[str, str]] = {"cards": "pairs"}
    EVERYDAY: ClassVar[Everyday] = Everyday(
        game=("babanuki", "baba nuki", "black peter", "schwarzer peter"),
        parameters={
            "cards": ("cards", "deck size", "cards in deck", "cards in the deck"),
            "draw_from": ("draw from", "draws from", "drawing from"),
        },
        rules=("joker", "queen", "clockwise", "counterclockwise", "anticlockwise", "direction"),
        play=(
            *("deal", "dealt", "dealer", "discard", "shuffle", "card", "pack", "suit"),
            *("ace", "jack", "king", "maid", "pair"),
        ),
        duel=dict.fromkeys(("non dealer", "non dealer wins", "nondealer wins"), "seat 2 loses"),
        winner="first_out",
    )
    VARIANTS: ClassVar[Mapping[str, tuple[object, ...]]] = {
        "draw_from": ("previous", "next"),
        "first": tuple(range(1, 9)),
        "holder": (1, 2),
    }
    WORDS: ClassVar[Mapping[str, str]] = {
        "pairs": "{} pairs",
        "pairs=1": "1 pair",
        "cards": "{} cards",
        "cards=1": "1 card",
        "deck=pairs": "pairs and a maid",
        "deck=queen": "one queen removed",
        "deck=joker": "a joker added",
        "ranks": "{} ranks",
        "ranks=1": "1 rank",
        "draw_from": "drawing from the {} seat",
        "first": "seat {} first",
        "holder": "seat {} holds the maid",
    }

    players: Annotated[int, whole(2, 8)] = 2
    pairs: Annotated[int | None, whole(0, MAX_PAIRS)] = None
    deck: Literal["pairs", "queen", "joker"] = "pairs"
    ranks: Annotated[int, whole(1, MAX_RANKS)] = _FULL_RANKS
    draw_from: Literal["previous", "next"] = "previous"
    first: Annotated[int, whole(1, 8)] = 1
    holder: Annotated[int | None, whole(1, 2)] = None

    @model_validator(mode="before")
    @classmethod
    def _read_cards(cls, given: dict[str, object]) -> dict[str, object]:
        """Turn a number of `cards` into `pairs`, or into `ranks` for a real deck."""
        if "cards" not in given:
            return given
        others = dict(given)
        cards = _whole("cards", others.pop("cards"), 1, 2 * MAX_PAIRS + 1)
        if (deck := str(others.get("deck"))) in _EXTRA_CARDS:
            return others | _ranks_of(deck, cards, others.get("ranks"))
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
        """Refuse rules that do not go together, such as `pairs` with a real deck."""
        if self.deck != "pairs" and self.pairs is not None:
            raise ValueError(f"the {self.deck} deck is sized by ranks, so leave pairs out")
        if self.deck == "pairs" and self.ranks != _FULL_RANKS:
            raise ValueError("ranks goes with deck=queen or deck=joker; deck=pairs takes pairs")
        if self.deck == "pairs" and self.pairs is None:
            raise ValueError("pairs (or cards) is missing; a real deck is deck=queen or deck=joker")
        if self.holder and (self.players, self.deck) != (2, "pairs"):
            raise ValueError("holder needs two players and deck=pairs")
        if self.first > self.players:
            raise ValueError(f"first must be a seat from 1 to {self.players}, not {self.first}")
        return self

    @property
    def cards(self) -> int:
        return _real_cards(self.deck, self.ranks) if self.pairs is None else 2 * self.pairs + 1

    @property
    def is_articles_game(self) -> bool:
        return self.uses_only({"pairs"})

    def metrics(self) -> tuple[Metric, ...]:
        return tuple(m for m in self.METRICS if self.deck != "queen" or m.name not in _NEED_A_MAID)

    def nanoseconds(self) -> float:
        is_duel = self.players == 2 and self.deck == "pairs"
        if is_duel and self.cards <= MOST_CARDS_IN_DUEL:
            return 8 + 1.2 * self.cards
        if not is_duel and self.cards <= MOST_CARDS_IN_LANES:
            return 20 + self.cards * (1 + self.players / 4) * max(1, self.cards / 64)
        return 60 + 7 * self.cards * self.players * (1 + self.cards / 8000)


def _real_cards(deck: str, ranks: int) -> int:
    return 4 * ranks + _EXTRA_CARDS[deck]


def _ranks_of(deck: str, cards: int, stated: object) -> dict[str, object]:
    """Return the `ranks` that a real deck of so many cards needs, or {} if they fit already."""
    cards += _EXTRA_CARDS[deck] * (cards % 4 == 0)  # "52 cards and a joker"
    ranks = _FULL_RANKS if stated is None else _whole("ranks", stated, 1, MAX_RANKS)
    if cards == _real_cards(deck, ranks):
        return {}
    fitting, spare = divmod(cards - _EXTRA_CARDS[deck], 4)
    if stated is None and not spare and 1 <= fitting <= MAX_RANKS:
        return {"ranks": fitting}
    raise ValueError(
        f"the {deck} deck has {_real_cards(deck, ranks)} cards, not {cards}, with ranks={ranks}"
    )


def _whole(name: str, given: object, low: int, high: int) -> int:
    """Read a whole number within limits, naming the parameter in any error."""
    try:
        return parse_whole(given, low, high)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None
