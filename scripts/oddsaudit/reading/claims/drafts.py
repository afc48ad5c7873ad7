"""Says what is understood of a number that is not checked. No verdict rests on a draft.

It prefills the number's row in --template, and gives a sentence its example of --pattern.
"""

import re
from collections.abc import Mapping, Sequence

from oddsaudit.model.claim import Draft
from oddsaudit.model.game import Kind
from oddsaudit.reading.claims.body import TableEntry
from oddsaudit.reading.claims.captions import Captions, first_values
from oddsaudit.reading.claims.cases import case_or_none, without_restated
from oddsaudit.reading.claims.labels import Cue
from oddsaudit.reading.claims.mentions import DERIVED, compares
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.unread import speaks_of_play, unread_words
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import TAG, Cell
from oddsaudit.reading.options.patterns import pattern_advice


def draft_of_cell(entry: TableEntry, options: Options) -> Draft:
    """Returns what is known of a table's unchecked number: its game, parameters, seat and so on.

    The metric is named only if the number's own markup is all that was not understood.
    """
    label = entry.label
    metric = vocabulary(options.game).metric(label.words) if entry.cell.unclear else None
    return Draft(
        options.game,
        _likely_params(entry.captions, options, dict(label.settings)),
        metric.name
        if metric and not (label.caveats.why_unchecked or label.is_error or label.says(Cue.NET))
        else "",
        label.seat if (label.seat or 0) > 0 else None,
        label.level,
        "" if label.summary == "mean" else label.summary or "",
        label.trials or options.trials or entry.captions.one("trials"),
    )


def draft_of_sentence(
    cell: Cell, results: Sequence[str], titles: Sequence[Cell], options: Sequence[Options]
) -> Draft:
    """Returns what is known of a sentence's numbers, in the game that it or the title points to.

    The draft is empty if several games fit equally well.
    """
    ranked = []
    for each in options:
        title = Captions(each.game).with_text(titles)
        draft = _draft_in_game(cell, results, title, each)
        ranked.append(((bool(draft.metric), title.all("game")), draft))
    top = max(rank for rank, _ in ranked)
    best, *tied = (draft for rank, draft in ranked if rank == top)
    return Draft() if tied else best


def pattern_example(cell: Cell, number: str, draft: Draft, games: Sequence[Options]) -> str | None:
    """Returns a `--pattern`, with any other options it needs, that would audit this sentence.

    The pattern also reads sentences of the same shape. None if no pattern would work.
    """
    text, own = cell.text, dict(find_phrases(cell.text, draft.game).settings)
    # A document's sentences stand under no heading, so they lack the parameters of its title.
    titled = [f"{k}={v}" for k, v in draft.params.items() if cell.area and k not in own]
    own |= {"seat": str(draft.seat)} if draft.seat else {}
    fields, header = {text.find(number): (number, "")}, [draft.metric, draft.summary]
    for name, value in own.items():
        places = [m.start() for m in re.finditer(rf"(?<![\w.]){re.escape(value)}\b(?!\.\d)", text)]
        if len(places) == 1 and places[0] not in fields:
            fields[places[0]] = value, name
        else:  # it is spelled out, so the pattern holds for this value alone
            header.append(f"{name}={value}")
    named = [(v, name or " ".join(filter(None, header))) for _, (v, name) in sorted(fields.items())]
    pattern = pattern_advice(text.lstrip("-*#>• "), named)
    game = [f"--game {draft.game}"] if games[1:] else []
    return pattern and " ".join([*game, *titled, pattern])


def _draft_in_game(cell: Cell, results: Sequence[str], title: Captions, options: Options) -> Draft:
    """Returns what a sentence says of its numbers in one game's words.

    The metric is named only if the sentence has one result, and no word that may change it.
    """
    game, text = options.game, cell.text.replace(results[0], ";", 1)
    phrases, said = find_phrases(text, game), Captions(game).facts_in(text)
    seat, summary = said.get("seat"), said.get("summary")
    params = _likely_params(title, options, dict(phrases.settings))
    trials = said.get("trials") or options.trials
    seat = seat if seat and seat > 0 else None
    draft = Draft(game, params, "", seat, None, "", trials)
    metric, case = said.get("metric"), case_or_none(game, params)
    is_plain = len(results) == 1 and not (compares(phrases) or TAG.search(text) or "level" in said)
    if not (is_plain and metric and case and metric.name in case.metrics):
        return draft
    is_chance = "%" in results[0] or "chance" in said or metric.kind is Kind.PROPORTION
    if is_chance != (metric.kind is Kind.PROPORTION) or metric.per_seat != bool(seat):
        return draft
    if speaks_of_play(unread_words(text, game), game) or DERIVED.intersection(phrases.rest):
        return draft
    return draft._replace(metric=metric.name, summary="" if summary in (None, "mean") else summary)


def _likely_params(captions: Captions, options: Options, own: Mapping[str, str]) -> dict[str, str]:
    """Merges the parameters of the captions, the user and the number itself; the later ones win."""
    titled = first_values(captions.settings)
    return without_restated(titled | dict(options.params), own, options.game) | dict(own)
