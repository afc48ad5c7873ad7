"""Tells from a header what a column of a log holds.

The names are those that the audit knows, read as results of single games.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import unknown
from oddsaudit.model.game import Kind, Metric
from oddsaudit.model.registry import parameters_of
from oddsaudit.reading.claims.labels import Cue, Field, Label, is_understood, read_label
from oddsaudit.reading.claims.vocabulary import stems_of, vocabulary
from oddsaudit.reading.options.columns import IGNORE, StatedColumns
from oddsaudit.reading.options.seats import SeatNames
from oddsaudit.reading.words import NUMBERING, word_set, words_in


class Use(Enum):
    """What a column of a log is for."""

    OUTCOME = auto()
    PARAMETER = auto()
    PARAMS = auto()  # KEY=VALUE words in one cell
    GAME = auto()  # the game's name, or a counter
    SUMMARY = auto()  # a sign that a row is not one game, unless the column is a counter
    IGNORED = auto()
    UNKNOWN = auto()


class Meaning(NamedTuple):
    """What one column holds: an outcome with its metric and seat, a parameter, or neither."""

    use: Use
    parameter: str = ""
    metric: Metric | None = None
    seat: int | None = None  # as the header counts
    is_stated: bool = False  # by the user
    is_assumed: bool = False  # the header could mean something else
    is_opposite: bool = False  # `dealer_lost` for `dealer_wins`
    is_net: bool = False  # of the ante


_WEIGHTS = {"n", "count", "counts", "frequency", "freq", "times", "occurrences", "weight"}
_OF_SUMMARIES = (Field.TRIALS, Field.RUNS, Field.SEAT, Field.LEVEL, Field.METRIC, Field.SUMMARY)
_OTHER_FIELDS: dict[str, Use] = {Field.PARAMS: Use.PARAMS, Field.IGNORE: Use.IGNORED}
_PARTS_OF_A_GAME = word_set("spin turn draw")  # they number a row, or flag a tie
_WHO = re.compile(r"(winn|los)(?:er|ing)(?:_(?:seat|player|id|index|idx|number))*")
_LOST = re.compile(r"(?<=_)los(?:t|es?)$")
_BARE_SEAT = re.compile(r"(p|player|seat) (\d{1,4})")
_NUMBERED = re.compile(r"(.*\D) (\d{1,4})")


class Meanings:
    """Reads headers in one game's words, and in those that the user states."""

    def __init__(self, game: str, stated: Mapping[str, str], seats: SeatNames) -> None:
        """Takes the user's --column and --seats, and raises InputError for an unknown meaning."""
        self.game, self._words, self.seats = game, vocabulary(game), seats
        self.metrics, self._everyday = self._words.metrics, parameters_of(game).EVERYDAY
        self._metrics = {"_".join(words_in(metric.name)): metric for metric in self.metrics}
        self._parameters = {"_".join(words_in(name)): name for name in self._words.parameters}
        self._columns = StatedColumns(stated)
        self.stated = self._columns.meanings
        for word in self.stated.values():
            if self.stated_for(word, "").use is Use.UNKNOWN:
                known = [*self.choices, *self._words.parameters, "net", IGNORE]
                raise InputError(f"--column: {unknown('meaning', word, known)}")

    def knows(self, text: str) -> bool:
        """Tells whether a text is a known column's name, which marks its row as the header."""
        if text.isdigit():  # a column's number, unless they are headed from 0
            return "0" in self.stated and text in self.stated
        is_stated = self._columns.of_header(text) is not None
        return is_stated or self.named(text).use in (Use.OUTCOME, Use.PARAMETER, Use.SUMMARY)

    def stated_for(self, word: str, header: str) -> Meaning:
        """Returns the meaning that the user gave with --column HEADER=WORD.

        The header may still give the seat, as in `P2=net`.
        """
        meaning = self.named(word)
        if meaning.use is Use.UNKNOWN and word in (Field.NOTE, Field.SOURCE):
            meaning = Meaning(Use.IGNORED)
        if meaning.metric and meaning.metric.per_seat and meaning.seat is None:
            bare = _BARE_SEAT.fullmatch(" ".join(words_in(self.seats.numbered(header))))
            meaning = meaning._replace(seat=int(bare[2]) if bare else self.named(header).seat)
        return meaning._replace(is_stated=True, is_assumed=False)

    def named(self, header: str) -> Meaning:
        """Returns what a header says by itself. The game's own names come before any other word."""
        spelled = "_".join(words_in(header))
        if spelled in self._metrics:
            return Meaning(Use.OUTCOME, metric=self._metrics[spelled])
        if spelled in self._parameters:
            return Meaning(Use.PARAMETER, self._parameters[spelled])
        return self._named(self.seats.numbered(header))

    def _named(self, header: str) -> Meaning:
        """Reads a header that is not the game's own name for anything, such as `winning_seat`."""
        words = words_in(header)
        spelled = "_".join(words)
        if spelled in _WEIGHTS:
            return Meaning(Use.SUMMARY)
        if words[:1] in (["game"], ["trial"]) and NUMBERING.issuperset(set(words) - {"name"}):
            return Meaning(Use.GAME)
        if NUMBERING.issuperset(words) or spelled == "unnamed_0":
            return Meaning(Use.IGNORED)
        if spelled in _PARTS_OF_A_GAME:
            return Meaning(Use.UNKNOWN)
        if (who := _WHO.fullmatch(spelled)) and spelled != f"{who[1]}er":
            return self.named("loser" if who[1] == "los" else "winner")
        if words == ["winner"] and (metric := self._metrics.get(self._everyday.winner)):
            return Meaning(Use.OUTCOME, metric=metric, is_assumed=True)
        meaning = self._as_the_audit_reads(header, words)
        return self._opposite(spelled) if meaning.use is Use.UNKNOWN else meaning

    def _opposite(self, spelled: str) -> Meaning:
        """Reads `dealer_lost` as the opposite of `dealer_wins`, in a game that knows duels."""
        won = self.named(_LOST.sub("wins", spelled)) if _LOST.search(spelled) else None
        if won and won.metric and not won.metric.per_seat and self._everyday.duel:  # no ties
            return won._replace(is_opposite=True)
        return Meaning(Use.UNKNOWN)

    @property
    def choices(self) -> list[str]:
        """Returns the names of the game's metrics, as --column takes them."""
        return [m.name + "_1" * needs_a_seat(m) for m in self._metrics.values()]

    @property
    def winner(self) -> Metric | None:
        """Returns the metric that a column headed "winner" holds, if the game has one."""
        return self.named("winner").metric

    def _as_the_audit_reads(self, header: str, words: list[str]) -> Meaning:
        """Reads a header as the audit reads a table's, so that "Player 2 winnings" is understood.

        One that names a mean or a share, such as "Average spins", marks a summary.
        """
        label = read_label(header, self.game)
        if not is_understood(label, self.game) and (
            numbered := _NUMBERED.fullmatch(" ".join(words))
        ):
            label = read_label(f"{numbered[1]} seat {numbered[2]}", self.game)
        if not is_understood(label, self.game) or label.settings or label.says(Cue.DUEL):
            return Meaning(Use.UNKNOWN)
        if label.key in self._words.parameters:
            return Meaning(Use.PARAMETER, label.key)
        is_average = label.summary or label.says(Cue.CHANCE, Cue.PERCENT) or label.is_error
        if label.key in _OF_SUMMARIES or is_average or label.level is not None:
            return Meaning(Use.SUMMARY)
        is_named = label.words or _BARE_SEAT.fullmatch(" ".join(words))
        if not label.key and is_named and (metric := self._metric(label)):
            return Meaning(
                Use.OUTCOME,
                metric=metric,
                seat=label.seat,
                is_assumed=not label.words,
                is_net=label.says(Cue.NET),
            )
        return Meaning(_OTHER_FIELDS.get(label.key, Use.UNKNOWN))

    def _metric(self, label: Label) -> Metric | None:
        """Returns the metric that a parsed header names, if one game can have a value of it."""
        if not label.words:  # a bare "Player 2" heads an amount
            return self._words.amount()
        metric = self._words.metric(label.words)
        if metric is None or (label.seat is not None and not metric.per_seat):
            return None
        # In a table "dealer" heads the dealer's chance. In a log it may well say who dealt.
        is_yes_or_no = metric.kind is Kind.PROPORTION and not metric.per_seat
        says_what = stems_of(metric.name.split("_")[-1:]) <= label.words
        return metric if says_what or not is_yes_or_no else None


def needs_a_seat(metric: Metric) -> bool:
    """Tells whether a log needs a column for each seat of this metric, as for winnings.

    A chance can do with one column that names the seat, such as the winner.
    """
    return metric.per_seat and metric.kind is not Kind.PROPORTION
