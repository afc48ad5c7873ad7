"""Recognises a table of repeated runs, whose last rows sum up the others.

    Run             Player 1
    1               1.59
    2               1.64
    Mean            1.615
    Standard error  0.025

The column that names such rows is often ignored or unknown. Its words still show that every
number is an estimate, and that the last row holds no estimate of the winnings.
"""

import re
from collections.abc import Collection

from oddsaudit.reading.claims.blocks import ColumnBlock, ColumnTexts
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.labels import NOTHING, Field, is_understood
from oddsaudit.reading.claims.mentions import DERIVED
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.words import TOTAL, spell, words_in

_A_RUN = re.compile(r"(?:run|trial|rep|replicate|replication|repetition)(?: number| id| \d+)?")


def is_table_of_runs(block: ColumnBlock, texts: ColumnTexts, options: Options) -> bool:
    """Tells whether a block lists runs, by a name such as "Run" or a row such as "SE"."""
    columns = _unread_columns_at_left(block, options.game)
    names = [name for column in columns for name in _names(texts[column.number - 1])]
    labels = (options.understood(name) or NOTHING for name in names)
    if any(label.is_error or (label.summary and not label.words) for label in labels):
        return True
    names += (column.head.text for column in columns)
    names += (name for column in block.texts for name in texts[column.number - 1])
    return any(_A_RUN.fullmatch(spell(name)) for name in names)


def summing_rows(block: ColumnBlock, texts: ColumnTexts, options: Options) -> set[tuple[int, str]]:
    """Returns the names, each with its column, of rows such as "SE", "Min" or "Total".

    Among numbered rows, any name that is not understood may be of that kind. A row of means
    estimates what the runs do, and so is read like them.
    """
    found = set()
    for column in _unread_columns_at_left(block, options.game):
        cells = texts[column.number - 1]
        names = _names(cells)
        are_numbered = bool(names) and {"1", "2"} <= {text.split()[-1] for text in cells}
        for name in names:
            label = options.label(name)
            if TOTAL.fullmatch(name) or (label.key == Field.IGNORE and options.meaning(name)):
                sums_up = True
            elif is_understood(label, options.game):
                sums_up = label.is_error or label.summary not in (None, "mean")
            else:
                sums_up = are_numbered or not DERIVED.isdisjoint(words_in(name))
            if sums_up:
                found.add((column.number, name))
    return found


def _unread_columns_at_left(block: ColumnBlock, game: str) -> list[Column]:
    """Returns the ignored and the unknown columns that stand left of the block's claims."""
    ignored = [column for column in block.keys if column.label.key == Field.IGNORE]
    if block.key(Field.PARAMS):  # each row of the long form says what it holds
        return [column for column in ignored if column.number == 1]
    unknown = [c for c in block.numbers if c.label.words and not is_understood(c.label, game)]
    first = next((c.number for c in block.numbers if c not in unknown), 0)
    return [column for column in ignored + unknown if column.number < first]


def _names(cells: Collection[str]) -> list[str]:
    """Returns the texts that have a letter or a sign, and do not end in a row's number."""
    return [text for text in cells if not text[-1].isdigit() and re.search(r"[^\d\W]|[±∑]", text)]
