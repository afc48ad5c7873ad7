"""Sorts a table's columns into keys, words and numbers, and groups them into blocks.

Most tables are one block. "Cards | Dealer wins | Cards | Dealer wins" is two, side by side.
"""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from oddsaudit.base.fields import quote
from oddsaudit.model.game import Kind
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.labels import NOTHING, Cue, Field, Label, is_understood, read_label
from oddsaudit.reading.claims.mentions import CHANGED_RULES
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.remedies import accepts
from oddsaudit.reading.claims.vocabulary import stems_of, vocabulary
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.ledger import Ledger
from oddsaudit.reading.options.columns import column_advice

ColumnTexts = Sequence[Collection[str]]  # the different texts in each column, without blanks

_OF_THE_ROW = (Field.GAME, Field.TRIALS, Field.RUNS, Field.SOURCE, Field.NOTE, Field.IGNORE)


@dataclass(eq=False)
class ColumnBlock:
    """Columns that belong together: in each row, their keys and texts label all their numbers."""

    keys: list[Column] = field(default_factory=list)
    texts: list[Column] = field(default_factory=list)  # words, which may be row headers
    numbers: list[Column] = field(default_factory=list)  # whether or not they are understood

    def key(self, name: str) -> Column | None:
        """Returns the column that holds this parameter or field, if the block has one."""
        return next((column for column in self.keys if column.label.key == name), None)


def find_blocks(
    columns: list[Column], texts: ColumnTexts, captions: Captions, ledger: Ledger
) -> list[ColumnBlock]:
    """Groups a table's columns into blocks, and sorts each block's into keys, words and numbers.

    Returns no block if columns contradict each other; the ledger then has the problems.
    """
    game = captions.game
    columns = [_resolved_by_cells(column, columns, texts, game) for column in columns]
    blocks = []
    for part in _split_side_by_side(columns, game, ledger):
        block = ColumnBlock()
        for column in _with_level_key(part, texts, captions):
            cells = texts[column.number - 1]
            if column.label.key:
                block.keys.append(column)
            elif _holds_words(column, cells, block, game):
                block.texts.append(column)
            elif cells:
                block.numbers.append(column)
        blocks.append(block)
    faults = [fault for block in blocks for fault in _block_faults(block, blocks[0], game)]
    for column, cause in faults:
        ledger.problems.add(column.head, cause)
    return [] if faults else blocks


def _resolved_by_cells(
    column: Column, columns: list[Column], texts: ColumnTexts, game: str
) -> Column:
    """Returns the column, relabelled if its cells show that its header means something else.

    "n" over large whole numbers is the number of games, a nameless first column of whole numbers is
    an index, and a metric's name over a parameter's values is that parameter.
    """
    cells = texts[column.number - 1]
    is_whole = bool(cells) and all(text.isdigit() for text in cells)
    named = [each.number for each in columns if each.label != NOTHING]
    if (
        is_whole
        and column.label == NOTHING
        and not column.head.text
        and named
        and column.number < named[0]
    ):
        return column._replace(label=Label(Field.IGNORE))  # a frame's index
    if is_whole and column.label.words and not column.label.stated:
        if column.head.text.casefold() == "n" and min(map(len, cells)) > 2:  # too many for players
            return column._replace(label=Label(Field.TRIALS))
        name = vocabulary(game).parameter(column.head.text)  # also a metric's name
        if name and all(accepts(game, name, text) for text in cells):
            return column._replace(label=Label(name))
    if column.label.words and not column.label.stated and cells:
        words = vocabulary(game)
        name = words.parameter(column.head.text)  # "Draw from", and not the metric "draws"
        if name in words.choices and any(words.choice(name, text) for text in cells):
            return column._replace(label=Label(name))
    return column


def _holds_words(column: Column, cells: Collection[str], block: ColumnBlock, game: str) -> bool:
    """Tells whether a column holds words, such as the names of rows, and not numbers to check.

    `block` has the columns to its left. A column under a metric's name always counts as numbers.
    """
    words = [text for text in cells if not is_figure(text)]
    if not words or vocabulary(game).metric(column.label.words):
        return False
    if column.label.says(Cue.PRINTED) or column.label.is_error:
        return False
    if len(words) == len(cells):
        return not (block.numbers and is_understood(column.label, game))
    return not block.numbers and any(is_understood(read_label(text, game), game) for text in words)


def _split_side_by_side(columns: list[Column], game: str, ledger: Ledger) -> list[list[Column]]:
    """Splits the columns into blocks where their keys repeat, as in "Cards | Wins | Cards | Wins".

    The columns that stand left of all the blocks are put into each of them.
    """
    keys = Counter(column.label.key for column in columns if column.label.key)
    if all(count == 1 or key in _OF_THE_ROW for key, count in keys.items()):
        return [columns]
    start = next(
        index
        for index, (_, _, label, _) in enumerate(columns)
        if (keys[label.key] > 1 if label.key else is_understood(label, game))
    )
    common, parts, first = columns[:start], [[columns[start]]], columns[start].label
    for column in columns[start + 1 :]:
        if (column.label.key, column.label.words) == (first.key, first.words):
            parts.append([])
        parts[-1].append(column)
    for column in common:
        if column.label.key and column.head.text:
            ledger.remarks.add(column.head, f"assumed that {column} holds for all blocks beside it")
    return [common + part for part in parts]


def _with_level_key(columns: list[Column], texts: ColumnTexts, captions: Captions) -> list[Column]:
    """Makes a key of the first column of a distribution, such as "Spins | Probability"."""
    named = [c for c in columns if not c.label.key and is_understood(c.label, captions.game)]
    if len(named) < 2 or any(column.label.key == Field.LEVEL for column in columns):
        return columns
    first, *others = named
    signs = any("%" in text for text in texts[others[0].number - 1])
    if not holds_levels(first.label, texts[first.number - 1], others[0].label, captions, signs):
        return columns
    levels = first._replace(label=first.label.as_level_key())
    return [levels if column is first else column for column in columns]


def holds_levels(
    label: Label, cells: Collection[str], beside: Label, captions: Captions, has_signs: bool
) -> bool:
    """Tells whether the cells under `label` are the values of a distribution, as in "Spins: 1, 2".

    They must be whole numbers under a count's bare name, and the header `beside` them must give
    chances or counts and name no metric. `has_signs` says that the cells of `beside` have a "%".
    """
    metric = vocabulary(captions.game).metric(label.words)
    if not metric or metric.kind is not Kind.DISTRIBUTION or beside.words or beside.is_error:
        return False
    is_bare = label._replace(cues=label.cues - {Cue.COUNT}, stated=False) == Label(
        words=label.words
    )
    is_chance = beside.says(Cue.CHANCE, Cue.PERCENT, Cue.COUNT) or beside.summary == "at_most"
    says_so = is_chance or has_signs or (captions.one("chance") and not beside.summary)
    return bool(is_bare and says_so and not any("." in text.rstrip("0.") for text in cells))


def _block_faults(
    block: ColumnBlock, first: ColumnBlock, game: str
) -> Iterator[tuple[Column, str]]:
    """Yields each column, with a message, that repeats another or makes the blocks unlike."""
    seen: dict[object, Column] = {}
    # One metric may come twice, as a fraction and in percent; a bare seat would not say which.
    seats = [c for c in block.numbers if c.label.seat is not None and not c.label.words]
    for column in [*(c for c in block.keys if c.label.key != Field.IGNORE), *seats]:
        if (twin := seen.setdefault((column.label, column.captions), column)) is not column:
            advice = f"leave one out, as in {column_advice(str(column.number), 'ignore')}"
            yield column, f"{column} says the same as column {twin.number}; {advice}"
    if block.keys and _case_keys(block) != _case_keys(first):
        yield block.keys[0], "blocks side by side must have the same parameter columns"
    elif block is not first and _case_keys(block) and not first.numbers and block.numbers:
        yield block.keys[-1], f"{block.keys[-1]} says the same as another column; remove one"


def _case_keys(block: ColumnBlock) -> set[str]:
    """Returns the names of the block's keys that say what a number is, such as players or seat."""
    return {column.label.key for column in block.keys}.difference(_OF_THE_ROW)


def why_unsafe_to_ignore(text: str, game: str, given: Collection[str]) -> str | None:
    """Returns a refusal if an unknown header may give a parameter or a rule, and otherwise None.

    "Playrs" and "House rule" are refused. `given` are the parameters that are known already.
    """
    words, rest = vocabulary(game), find_phrases(text[:100], game).rest
    ignore = column_advice(text, "ignore")
    if words.metrics_in(stems_of(rest)):  # "winnings less the ante"
        return None
    names = words.spellings | {word: name for word, name in words.rule_words.items() if name}
    for word in rest:
        for close in difflib.get_close_matches(word, names, n=1, cutoff=0.85):
            name = names[close]
            is_ordinary_word = close not in (*words.everyday, *words.rule_words, *words.choices)
            if name not in given and f"{word}s" != close and not (is_ordinary_word and rest[1:]):
                advice = f"say so with {column_advice(text, name)}, or else use {ignore}"
                return f"{quote(text)} may be the parameter {name}; {advice}"
    if not CHANGED_RULES.isdisjoint(rest):
        return f"{quote(text)} may change the rules; give each rule a column, or use {ignore}"
    return None
