"""Notices a log of single games, whose numbers are outcomes and no claims."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from oddsaudit.model.game import Kind
from oddsaudit.model.registry import rules_file_of
from oddsaudit.reading.claims.body import TableEntry
from oddsaudit.reading.claims.labels import Cue, Label
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.ledger import Ledger

# How often one case must come. Whole numbers are seldom means, but any amount may be one.
_FEWEST_OUTCOMES, _FEWEST_AMOUNTS = 3, 30


def refuse_single_games(entries: Sequence[TableEntry], ledger: Ledger) -> bool:
    """Refuses a table that is a log of single games, and returns whether it did."""
    repeats: defaultdict[tuple[Label, int, str], list[TableEntry]] = defaultdict(list)
    for entry in entries:
        label = entry.label
        if not (label.stated or label.summary or label.says(Cue.PRINTED, Cue.CHANCE, Cue.PERCENT)):
            repeats[label._replace(trials=None, runs=None), id(entry.column), entry.source].append(
                entry
            )
    for same in repeats.values():
        if len(same) >= _FEWEST_OUTCOMES and _are_outcomes(same):
            column, game = same[0].column, same[0].captions.game
            typed = str(rules_file_of(game) or game)
            ledger.problems.add(
                column.head,
                f"this looks like a log of single games, not a table of claims; test it with "
                f"`oddsaudit check {shlex.join([typed, ledger.name])}`, or if these are means, use "
                f"{column.advice(f'mean {column.head.text}')}",
            )
            return True
    return False


def _are_outcomes(entries: list[TableEntry]) -> bool:
    """Tells whether one quantity's numbers look like outcomes of single games, such as 0 and 1."""
    label, words = entries[0].label, vocabulary(entries[0].captions.game)
    metric = words.metric(label.words) if label.words else label.seat and words.seat_metric()
    texts = {entry.cell.text.removesuffix(".0") for entry in entries}
    if not metric or len(texts) < 2 or label.level is not None or label.is_error:
        return False
    if metric.kind is Kind.PROPORTION:
        is_seat = (
            metric.per_seat and label.seat is None and not any("." in t or "%" in t for t in texts)
        )
        return is_seat or texts == {"0", "1"}
    if metric.kind is Kind.DISTRIBUTION:
        return all(text.isdigit() for text in texts)
    return len(entries) >= _FEWEST_AMOUNTS and not (label.trials or label.runs) and "0" in texts
