"""Defines what every game declares, its parameters and its metrics. It holds no game's rules."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from oddsaudit.base.fields import write

USUAL_RULES = "the usual rules"  # names a case for which no parameter was given


class Kind(StrEnum):
    """Says how a metric is tallied, tested and drawn."""

    PROPORTION = "proportion"
    MEAN = "mean"
    DISTRIBUTION = "distribution"  # of a count: 0, 1, 2, ...; it has a mean too


@dataclass(frozen=True)
class Metric:
    """Describes one thing that is measured in a game, such as who wins or how long it lasts."""

    name: str
    kind: Kind
    title: str
    per_seat: bool = False
    aliases: tuple[str, ...] = ()  # everyday column names, in lower case
    implied: bool = False  # a column headed only "Player 3" holds this metric


@dataclass(frozen=True)
class Everyday:
    """Lists what people call a game and its parameters, so that the audit can read tables.

    All the words are in lower case.
    """

    game: tuple[str, ...] = ()  # beside its name and title
    # These are read in running text too. A parameter whose name is a plural needs no entry.
    parameters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    rules: tuple[str, ...] = ()  # a caption with one of these may speak of other rules
    units: tuple[str, ...] = ()  # may follow a metric's name
    play: tuple[str, ...] = ()  # other words of its play; a title with one may state a rule
    # Headers that make sense only between two players, each with the header that it stands for.
    duel: Mapping[str, str] = field(default_factory=dict)
    winner: str = ""  # the metric that a log's "winner" holds, in a game without `wins`


class Key(NamedTuple):
    """Names one number of a case: a metric, and a seat (from 1) if the metric has seats."""

    metric: str
    seat: int | None = None


class GameParameters(BaseModel):
    """Is the base of each game's `Parameters`, whose validators raise ValueError in plain words."""

    # An audit reads every game's words, but makes cases of few, so validators are built on use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    TITLE: ClassVar[str]
    METRICS: ClassVar[tuple[Metric, ...]]
    DESCRIPTION: ClassVar[str] = ""  # for a game that has no chapters of its own
    # If one file gives both solver and simulator their rules: its name, and a hash of its code.
    FILE: ClassVar[str] = ""
    CODE: ClassVar[str] = ""
    EVERYDAY: ClassVar[Everyday] = Everyday()
    # Names accepted in place of a field, each with that field; a "before" validator translates.
    OTHER_NAMES: ClassVar[Mapping[str, str]] = {}
    # Rules that authors often leave unstated; the audit tries these on a refuted claim.
    VARIANTS: ClassVar[Mapping[str, tuple[object, ...]]] = {}
    # How a parameter reads in a report, by "name=value" or else by "name"; {} is the value.
    WORDS: ClassVar[Mapping[str, str]] = {}

    if TYPE_CHECKING:
        players: int  # a parameter of each game that has seats; 0 in a rules file without any

    def departures(self) -> dict[str, object]:
        """Returns the parameters that differ from their defaults, or have no default."""
        fields = type(self).model_fields
        return {k: value for k, value in sorted(self) if value not in (fields[k].default, None)}

    def uses_only(self, supported: Collection[str]) -> bool:
        """Tells whether every parameter outside `supported` is at its default."""
        return all(name in supported for name in self.departures())

    def require(self, supported: Collection[str]) -> None:
        """Raises NotImplementedError if a parameter outside `supported` is not at its default.

        A kernel with no other to fall back on calls this, so that it never ignores a rule.
        """
        if ignored := [name for name in self.departures() if name not in supported]:
            raise NotImplementedError(f"no kernel of {self.TITLE} supports {', '.join(ignored)}")

    @classmethod
    def words_for(cls, values: Mapping[str, object]) -> str:
        """Describes values of parameters for a reader: "4 players, shin costs 2"."""
        words = {"players": "{} players", "players=1": "1 player", **cls.WORDS}
        return ", ".join(
            (words.get(f"{name}={text}") or words.get(name, f"{name} {{}}")).format(text)
            for name, text in zip(values, map(write, values.values()), strict=True)
        )

    def metrics(self) -> tuple[Metric, ...]:
        """Returns the metrics that are defined under these rules."""
        return self.METRICS

    def seat_total(self, metric: Metric) -> Fraction | None:
        """Returns what a metric adds up to over all seats, or None if the rules do not fix that."""
        return Fraction(1) if metric.per_seat and metric.kind is Kind.PROPORTION else None

    def nanoseconds(self) -> float:
        """Estimates what one simulated game costs, for budgets of work. It reads no clock."""
        return 5000

    def nominal_nanoseconds(self) -> float:
        """Returns the cost of a game that sizes blocks and jobs, the same in every process."""
        return self.nanoseconds()


@dataclass(frozen=True)
class Case:
    """Holds a game with values for its parameters, such as dreidel with 4 players.

    Cases with the same rules are equal, however they were given.
    """

    game: str
    params: GameParameters = field(compare=False)
    # Defaults are left out, so that a parameter added later changes no case's random streams.
    identity: str = field(init=False)

    def __post_init__(self) -> None:
        changed = [f"{name}={write(value)}" for name, value in self.params.departures().items()]
        object.__setattr__(self, "identity", " ".join([self.game, *changed]))

    @cached_property
    def given(self) -> dict[str, str]:
        """Returns the parameters that were stated, as text, in the game's own order."""
        stated = self.params.model_fields_set
        return {name: write(value) for name, value in self.params if name in stated}

    @cached_property
    def label(self) -> str:
        """Writes the stated parameters as in a table's column `params`: "players=4 penalty=2"."""
        return " ".join(f"{name}={value}" for name, value in self.given.items())

    @cached_property
    def in_words(self) -> str:
        """Describes the stated parameters for a reader: "4 players, shin costs 2"."""
        return self.params.words_for(self.given) or USUAL_RULES

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in self.params.metrics()}

    def keys_of(self, metric: Metric) -> list[Key]:
        """Returns a key for each seat of a per-seat metric, or else the metric's one key."""
        seats = range(1, self.params.players + 1) if metric.per_seat else [None]
        return [Key(metric.name, seat) for seat in seats]

    def __str__(self) -> str:
        return f"{self.game} {self.label}".strip()
