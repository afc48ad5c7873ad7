"""Works out which headings, captions and running text of a document hold for each of its tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.layout import Table
from oddsaudit.reading.claims.mentions import Mention, house_rules_in
from oddsaudit.reading.claims.phrases import TRIAL_WORDS, find_phrases
from oddsaudit.reading.claims.texts import LONGEST, is_long
from oddsaudit.reading.claims.unread import unread_words
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell, Grid, Row

_MOST_SENTENCES = 25  # that are read for the sake of one word; a long text repeats itself
_HEADING = re.compile("#+(?= )")  # in Markdown
_WORD = re.compile("[a-z]+")
_EVERYWHERE = re.compile(r"\b(?:throughout|(?:all|every) (?:tables?|games?|results?))\b", re.I)


def captioned_sections(
    tables: Sequence[Table], grid: Grid, prose: Captions
) -> Iterator[tuple[Table, list[Row], Captions]]:
    """Yields the rows of each section of each table, with all that the text says of them."""
    headings = list(grid.headings)
    captions = around = _captions_of_grid(grid, headings, prose) if tables else prose
    for table in tables:
        if grid.separator == "|" and (opened := _open_headings(headings, table)) != headings:
            around, headings = _captions_of_grid(grid, opened, prose), opened
        if table is not tables[0] and table.sections[0].above:
            captions = captions.for_next_table(around)
        for section in table.sections:
            captions = captions.with_text(section.above)
            if section.rows:
                yield table, section.rows, captions.with_notes(table.notes)


def said_in_prose(prose: Sequence[Cell], game: str) -> Captions:
    """Returns what a document's running text says of all its tables, such as the number of games.

    A sentence may be about any table or none, so its parameters only cast doubt, unless it has a
    word such as "throughout".
    """
    cells = list(_telling_sentences(prose, game))
    general = [c for c in cells if _EVERYWHERE.search(c.text) and not unread_words(c.text, game)]
    settings = Captions(game).with_text(general).settings
    mentions = {
        setting: Mention(cell, *setting)
        for cell in cells
        for setting in find_phrases(cell.text, game).settings
    }
    facts = Captions(game).with_text(cells, as_notes=True).facts
    return Captions(
        game,
        {name: said for name, said in settings.items() if len(said.values) == 1},
        {
            n: facts[n]._replace(is_doubtful=True)
            for n in ("trials", "runs", "origin")
            if n in facts
        },
        tuple(mentions.values()),
    )


def _open_headings(before: list[Cell], table: Table) -> list[Cell]:
    """Returns the Markdown headings that a table stands under, given those of the table before.

    A heading holds until the next one of its level, or of an outer level.
    """
    headings = before
    for cell in table.sections[0].above:
        if marks := _HEADING.match(cell.text):
            headings = [*(h for h in headings if not h.text.startswith(marks[0])), cell]
    return headings


def _captions_of_grid(grid: Grid, headings: Sequence[Cell], prose: Captions) -> Captions:
    """Returns what holds for every table of a grid. Its headings and captions outrank the prose."""
    own = Captions(prose.game)
    for heading in headings:
        own = own.under_heading(heading, is_nearest=heading is headings[-1])
    own = own.with_text(grid.captions)
    mentions = (mention for mention in prose.mentions if mention.about not in own.settings)
    near: list[Mention] = []
    for cell in grid.lead_in:
        if is_long(cell.text):
            near += house_rules_in(cell, own.game)
        else:
            near += Captions(own.game).with_text([cell]).mentions
    return replace(
        own,
        settings={**prose.settings, **own.settings},
        facts={**prose.facts, **own.facts},
        mentions=(*mentions, *near, *own.mentions),
    )


def _telling_sentences(prose: Sequence[Cell], game: str) -> Iterator[Cell]:
    """Yields the sentences that have a word for a parameter or for the games played."""
    counts: Counter[str] = Counter()
    for cell in {cell.text: cell for cell in prose}.values():
        found = _telling_words(game).intersection(_WORD.findall(cell.text.lower()))
        if any(counts[word] < _MOST_SENTENCES for word in found):
            counts.update(found)
            yield cell._replace(text=cell.text[:LONGEST])


@cache
def _telling_words(game: str) -> frozenset[str]:
    """Returns the words that make a sentence worth reading, such as "players" or "simulated"."""
    names = (*vocabulary(game).spellings, *TRIAL_WORDS.split("|"), "simulated", "played", "monte")
    firsts = {name.split()[0] for name in names}
    return frozenset(
        firsts | {word.removesuffix("s") + end for word in firsts for end in ("", "s")}
    )
