"""Decides which game each row of a grid is about.

Every game lays out the grid in its own words alone, and bids for the rows of its tables with how
well it understands them. A row is then read only by the game with the best bid.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from oddsaudit.base.wording import listed
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import header_stacks
from oddsaudit.reading.claims.labels import NOTHING, Caveats, Cue, Field, Label, is_understood
from oddsaudit.reading.claims.layout import Table
from oddsaudit.reading.claims.mentions import UNREAD
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.remedies import METRIC, metric_choices
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats.cells import Cell, Row, cell_at, is_blank
from oddsaudit.reading.options.columns import column_advice
from oddsaudit.reading.words import TOTAL

_ROWS_LOOKED_AT = 50
_ONLY_THE_GAME = Label(cues=frozenset({Cue.GAME}))


class GameFit(NamedTuple):
    """A score of how well one game reads some rows. The fields are compared in this order."""

    told: int  # 2 if the rows name the game, and 1 if the user does
    names: int  # of headers that it understands, and parameters that are given beside them
    title: int  # the length of its name in a caption
    is_keyed: bool  # the first header is one of its parameters, and so holds no result
    has_metric: bool
    lacking: int  # less than 0: parameters that it needs and nothing gives
    is_particular: bool  # the metric is named by more than a word such as "total"


class Bid(NamedTuple):
    """One game's offer to read some rows of a table, with the score of how well it reads them."""

    fit: GameFit
    table: Table
    rows: list[Row]
    captions: Captions
    labels: dict[str, Label]  # by header

    @property
    def game(self) -> str:
        return self.captions.game


class Award(NamedTuple):
    """The rows that a bid has won, with any doubt or assumption on the choice of its game."""

    bid: Bid
    rows: list[Row]
    caveats: Caveats
    advice: str  # on another game that the user may mean


def bids_for(table: Table, rows: list[Row], captions: Captions, options: Options) -> Iterator[Bid]:
    """Yields one game's bid for these rows of a table.

    With a `game` or `params` column the rows may be of several games, so each kind gets its own
    bid.
    """
    last = table.head[-1] if table.head else ()
    keys = {options.label(cell.text).key: cell.column for cell in last}
    telling = [keys[key] for key in (Field.GAME, Field.PARAMS, Field.METRIC) if key in keys]
    kinds: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    if keys.keys().isdisjoint((Field.GAME, Field.PARAMS)):
        kinds[()], telling = rows, []
    for first, run in groupby(rows if telling else (), lambda row: cell_at(row, telling[0]).text):
        columns = () if Field.GAME in keys and _is_name(first) else telling[1:]
        for row in run:
            kinds[first, *[cell_at(row, n).text for n in columns]].append(row)
    for texts, alike in kinds.items():
        told = int(options.named == options.game)
        if Field.GAME in keys and vocabulary(options.game).is_title(texts[0]):
            told = 2
        some = alike[: 1 if telling else _ROWS_LOOKED_AT]
        labels = _header_labels(table.head, some, telling[: len(texts)], options)
        yield Bid(_fit(told, labels, captions, options), table, alike, captions, labels)


def award_rows(bids: Sequence[Bid]) -> Iterator[Award]:
    """Gives each row to the game with the best bid for it; of equal bids, to the first."""
    owners: dict[tuple[str, int], Bid] = {}
    rivals: dict[int, list[Bid]] = defaultdict(list)
    won: dict[int, list[Row]] = {}
    ranked = sorted(bids, key=lambda bid: bid.fit, reverse=True)
    for bid in ranked:
        game = bid.game
        best = [owners.setdefault(line_of(row), bid) for row in bid.rows]
        others = {id(each) for each in best if each.captions.game != game}
        won[id(bid)] = [r for r, b in zip(bid.rows, best, strict=True) if id(b) not in others]
        for other in others:
            rivals[other].append(bid)
        for row in bid.table.head:
            owners.setdefault(line_of(row), bid)
    for bid in bids:
        beaten = rivals[id(bid)]
        # A game that finds no metric makes no table of what the best game takes for text.
        is_table = bid.fit.has_metric or ranked[0].game in (each.game for each in (bid, *beaten))
        if is_table and won[id(bid)]:
            advice = _advice_on_titled_game(bid, beaten) if bid.fit.lacking else ""
            yield Award(bid, won[id(bid)], _caveats_of_choice(bid, beaten), advice)


def line_of(row: Row) -> tuple[str, int]:
    """Returns the area and the line of a row, which are the same in every game's layout."""
    return row[0].area, row[0].line


def _is_name(text: str) -> bool:
    """Tells whether a cell under "Game" holds a name, and not a blank or a running number."""
    return not (is_blank(text) or text.isdigit())


def _header_labels(
    head: Sequence[Row], rows: Sequence[Row], only: Sequence[int], options: Options
) -> dict[str, Label]:
    """Returns the label of each header over these rows, and of the words that head the rows.

    If `only` lists columns, a row's words are taken from those alone.
    """
    used = {cell.column for row in rows for cell in row if not is_blank(cell.text)}
    above = [[cell.text for cell in stack] for stack in header_stacks(head, max(used, default=0))]
    names = [text for n in sorted(used) for text in (" ".join(above[n - 1]), *above[n - 1])]
    for row in rows:
        names += (cell.text for cell in ([cell_at(row, n) for n in only] or _row_headers(row)))
    names += [part for name in names for part in name.split("\\")]  # "Coins \ Players"
    stated = filter(None, options.columns.of_row([" ".join(texts) for texts in above]))
    return {name: options.label(name) for name in (*names, options.said) if name} | {
        meaning: options.stated(meaning, "") for meaning in stated
    }


def _row_headers(row: Row) -> Iterator[Cell]:
    """Yields the first three cells of a row that hold words."""
    return islice((cell for cell in row if cell.text and not is_figure(cell.text)), 3)


def _fit(told: int, labels: dict[str, Label], captions: Captions, options: Options) -> GameFit:
    """Scores how well the game of `options` understands these headers and captions."""
    game = options.game
    words = vocabulary(game)
    known = [t for t, label in labels.items() if is_understood(label, game) or TOTAL.fullmatch(t)]
    known = [text for text in known if labels[text] != _ONLY_THE_GAME]  # that counts as the title
    beside = {*options.params, *captions.settings}
    beside |= {name for text in labels for name in re.findall(r"(\w+) ?=", text.casefold())}
    given = beside | {label.key for label in labels.values()}
    given |= {name for label in labels.values() for name, _ in label.settings}
    named = [label.words for label in labels.values() if words.metric(label.words)]
    has_seats = Field.SEAT in given or any(label.seat is not None for label in labels.values())
    is_implied = has_seats and any(metric.implied for metric in words.metrics)
    named += [words.stems(metric.name) for metric in captions.all("metric")]
    is_in_header = any(label.says(Cue.GAME) for label in labels.values())
    return GameFit(
        told,
        len({labels[text] for text in known}) + len(beside.intersection(words.parameters)),
        max((len(game) if is_in_header else 0, *captions.all("game"))),
        next(iter(labels.values()), NOTHING).key in words.parameters,
        bool(named or is_implied),
        -sum(name not in given for name in words.required),
        is_implied or not all(map(words.is_fused, named)),
    )


def _caveats_of_choice(bid: Bid, rivals: list[Bid]) -> Caveats:
    """Returns the doubt or the assumption that comes with choosing this game over its rivals."""
    fit = bid.fit
    if not fit.has_metric:
        return Caveats()
    if fit.told > 0:
        for rival in (each for each in rivals if each.fit.names > fit.names):
            for name, label in rival.labels.items():
                if label.key and not is_understood(bid.labels.get(name, label), bid.game):
                    ignore = column_advice(name, "ignore")
                    how = f"with --game {rival.game}" if fit.told == 1 else "in the table"
                    advice = f"name that game {how}, or use {ignore}"
                    return Caveats(doubt=f"the table has a parameter of {rival.game}; {advice}")
        return Caveats()
    if tied := dict.fromkeys(rival.game for rival in rivals if rival.fit == fit):
        games = listed([bid.game, *tied], conjunction="or")
        return Caveats(doubt=f"the game can be {games}; name it, as in --game {bid.game}")
    is_vague = any(m.about == UNREAD and m.value for m in bid.captions.mentions)
    if is_vague and (advice := _advice_on_titled_game(bid, rivals)):
        return Caveats(doubt=f"{advice}, or else --game {bid.game}")
    is_guess = any(
        rival.fit.lacking and rival.fit._replace(lacking=fit.lacking) == fit for rival in rivals
    )
    return Caveats((f"the game {bid.game}, since none is named",) if is_guess else ())


def _advice_on_titled_game(bid: Bid, rivals: list[Bid]) -> str:
    """Advises --game for a table whose title names one game while its headers fit another better.

    `bid` is how the chosen game reads the table, and `rivals` are how the other games do.
    """
    for rival in () if bid.fit.told else rivals:
        if rival.fit.title > bid.fit.title and not rival.fit.lacking:
            has_seat = any(label.key == Field.SEAT for label in rival.labels.values())
            columns = [
                column_advice(name, METRIC)
                for name, label in rival.labels.items()
                if not is_understood(label, rival.game) and bid.labels.get(name, NOTHING).words
            ]
            example = " ".join([f"--game {rival.game}", *columns])
            example += f", {metric_choices(rival.game, has_seat)}" if columns else ""
            return f"the table was read as {bid.game}; if it is {rival.game}, use {example}"
    return ""
