"""Lists the numbers that no claim has used, each with its reason and what is known of it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from oddsaudit.base.fields import write
from oddsaudit.model.claim import Claim, Draft, Unchecked
from oddsaudit.reading.claims.body import TableEntry, columns_of, remark_skipped
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.cases import case_or_none
from oddsaudit.reading.claims.counts import counts_in
from oddsaudit.reading.claims.drafts import draft_of_cell, draft_of_sentence, pattern_example
from oddsaudit.reading.claims.mentions import compares
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.remedies import template_example
from oddsaudit.reading.claims.sentences import numbers_in
from oddsaudit.reading.claims.texts import LONGEST, is_sentence, split_sentences
from oddsaudit.reading.figures import is_figure, split_figure
from oddsaudit.reading.formats.cells import Cell, Grid, Row
from oddsaudit.reading.ledger import Ledger

_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_MOST_DRAFTED = 200  # sentences of one file


class Leftovers:
    """Collects a file's numbers that were not checked, once all its claims are known."""

    def __init__(self, claims: Sequence[Claim], options: Sequence[Options]) -> None:
        """Starts an empty list. `options` are for the file's games, or else for all games."""
        self.unchecked: list[Unchecked] = []
        self.drafts: list[Draft] = []
        self._claims = claims
        self._options = options
        self._games = [each.game for each in options]
        self._titles: list[Cell] = []  # what stands first in the file, and may hold for all of it
        self._seen: set[Cell] = set()  # a heading stands over several tables, and in the prose
        self._drafted = 0
        self._trials = {claim.trials or claim.runs or 0 for claim in claims} - {0}
        self._lacks_trials = any(not claim.trials for claim in claims)
        self._used: dict[str, set[str]] = {}

    def add(
        self,
        grid: Grid,
        rows: list[Row],
        texts: list[Cell],
        entries: list[TableEntry],
        ledger: Ledger,
    ) -> None:
        """Lists a grid's unchecked numbers in their order, each with a reason and a remedy.

        `texts` are its lines outside the tables. One with neither a number nor a meaning gets a
        remark.
        """
        self._titles = self._titles or [*grid.headings, *texts, *grid.prose][:1]
        found = list(self._in_tables(rows, entries, ledger))
        for line in texts:
            is_title = any(Captions(game).with_text([line]).says_something for game in self._games)
            if not (is_title or numbers_in(line.text, self._games)):
                remark_skipped(line, ledger)
        above = (cell for column in columns_of(entries) for cell in column.captions)
        titles = (cell for cell in above if not cell.spanned)  # they stand in the header
        for cell in (*grid.headings, *grid.captions, *texts, *titles, *grid.prose):
            if cell not in self._seen and cell.text != cell.sheet:
                for text in filter(_DIGIT.search, split_sentences(cell.text)):
                    found += self._in_sentence(cell._replace(text=text), ledger.name)
            self._seen.add(cell)
        for _, number, draft in sorted(found, key=lambda each: (each[0].line, each[0].column)):
            if "--" not in number.reason and "=" not in number.reason:
                way = f"to audit it, complete its row in {template_example(ledger.name)}"
                number = number._replace(reason=f"{number.reason}; {way}")
            self.unchecked.append(number)
            self.drafts.append(draft)

    def _in_tables(
        self, rows: list[Row], entries: list[TableEntry], ledger: Ledger
    ) -> Iterator[tuple[Cell, Unchecked, Draft]]:
        """Yields each number in these rows that has not been used, with its draft."""
        numbers = partial(self._numbers_in_cell, ledger)
        found = list(ledger.unchecked(chain(*rows), numbers, "it is in no column of numbers"))
        by_cell = {entry.cell: entry for entry in entries} if found else {}
        options = {each.game: each for each in self._options}
        for cell, number in found:
            entry = by_cell.get(cell)
            own = entry and options.get(entry.captions.game)
            yield cell, number, draft_of_cell(entry, own) if entry and own else Draft()

    def _numbers_in_cell(self, ledger: Ledger, cell: Cell) -> Sequence[str]:
        """Returns the numbers in a cell. "0.5 ± 0.1" is one, unless a part of it has been used."""
        figure = split_figure(cell.text)
        if figure and any(ledger.has_used(cell, part) for part in figure.parts):
            return figure.parts
        whole = [cell.text] if cell.fault or is_figure(cell.text) else []
        return whole if figure or cell.fault else numbers_in(cell.text, self._games) or whole

    def _in_sentence(self, cell: Cell, file: str) -> Iterator[tuple[Cell, Unchecked, Draft]]:
        """Yields a sentence's numbers as not checked, each with its draft and a way to audit it.

        Of a sentence without results, it yields the parameters that no claim has taken up.
        """
        text, results = cell.text, numbers_in(cell.text, self._games)
        for name, value in () if results else self._unused_settings(text):
            example = f"--trials {value}" if name in ("trials", "runs") else f"{name}={value}"
            reason = f"no number that was checked rests on it; if it holds for all, give {example}"
            yield cell, Unchecked(file, cell.place, value, reason, text), Draft()
        draft, pattern = Draft(), None
        if results and self._drafted < _MOST_DRAFTED and len(text) <= LONGEST:
            self._drafted += 1
            draft = draft_of_sentence(cell, results, self._titles, self._options)
            pattern = draft.metric and pattern_example(cell, results[0], draft, self._options)
        for number in results:
            count = next(counts_in(number, self._games[0]), None)
            if self._is_explained(number, count, text):
                continue
            reason = "it stands in a sentence"
            if pattern:
                reason += f"; to audit it, use {pattern}"
            elif count and self._lacks_trials:
                reason += f"; if it is the number of games, give --trials {count}"
            else:
                template = template_example(file)
                reason += f"; read such lines with --pattern, or complete its row in {template}"
            yield cell, Unchecked(file, cell.place, number, reason, text), draft

    def _unused_settings(self, text: str) -> list[tuple[str, str]]:
        """Returns the settings in a text, such as "5 players" or "100 games", that no claim has."""
        if not self._claims or not any(map(str.isdigit, text)):
            return []
        said: dict[tuple[str, str], None] = {}
        for phrases in (find_phrases(text[:LONGEST], game) for game in self._games):
            if compares(phrases):  # a result in words, with its case
                return []
            games = [(name, str(n)) for name, n in phrases.facts if name in ("trials", "runs")]
            said |= dict.fromkeys((*phrases.settings, *games))
        return [(name, v) for name, v in said if v[0].isdigit() and not self._is_used(name, v)]

    def _is_explained(self, number: str, count: int | None, text: str) -> bool:
        """Tells whether a number in a text is no result, but one that the audit has used.

        That is a count that equals `--trials`, or in a title a typed parameter or a claim's level.
        """
        if count and count == self._options[0].trials:
            return True
        if is_sentence(text):
            return False
        typed = (str(v) for each in self._options for v in (*each.params.values(), each.trials))
        facts = (find_phrases(text[:LONGEST], game).facts for game in self._games)
        is_level = any(number == str(dict(each).get("level")) for each in facts)
        return number in typed or (is_level and self._is_used("level", number))

    def _is_used(self, name: str, value: str) -> bool:
        """Tells whether a claim has this value of a parameter, or the user has typed any."""
        if name in ("trials", "runs"):  # runs of so many games each are multiplied
            return bool(self._options[0].trials) or any(n % int(value) == 0 for n in self._trials)
        if name not in self._used:
            holders = (c if name == "level" else c.case.params for c in self._claims)
            self._used[name] = set(map(write, {getattr(each, name, None) for each in holders}))
        is_typed = any(name in each.params for each in self._options)
        if is_typed or value in self._used[name] or not value.isdigit():
            return True
        # "52 cards" may restate a deck of 53.
        cases = [claim.case for claim in self._claims[:1]]
        return any(case_or_none(c.game, c.given | {name: value}) == c for c in cases)
