"""Raises doubts about words around a table that its case does not account for.

A doubt turns a refutation into "undecidable", and names the option that would settle it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from oddsaudit.base.fields import quote, write
from oddsaudit.model.game import Case
from oddsaudit.reading.claims.captions import Captions, CaptionValues
from oddsaudit.reading.claims.mentions import SUMMARY, UNREAD, USUAL, Mention, unread_words_in
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import find_phrases
from oddsaudit.reading.claims.remedies import accepts, setting_example
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.formats.cells import Cell
from oddsaudit.reading.options.columns import column_advice


def is_restated(name: str, given: Collection[str], game: str) -> bool:
    """Tells whether `given` has this parameter by another name, as `pairs` stands for `cards`."""
    ways = vocabulary(game).other_names
    return ways.get(name) in given or any(ways.get(other) == name for other in given)


def doubts_on_case(
    case: Case,
    captions: Captions,
    stated: Collection[str],
    titled: Mapping[str, CaptionValues],
    options: Options,
) -> Iterator[str]:
    """Yields a doubt for each parameter or rule that the text speaks of and the case may not have.

    `stated` are the parameters that the table and the user give, and `titled` those that were taken
    from the captions.
    """
    words = vocabulary(case.game)
    fields = words.fields
    known = {*case.given, *words.required}
    is_alone = sum(name in words.rule_words for name in titled) == 1  # "shin: 3", of four faces
    unused = [
        Mention(said.cell, name, said.values[0] if name not in titled else None)
        for name, said in captions.settings.items()
        if name not in titled or said.is_doubtful or (is_alone and words.meanings(name)[1:])
    ]
    for name, said in captions.settings.items():  # typing what was read leaves the rest unread
        if said.is_doubtful and (name in titled or options.params.get(name) in said.values):
            yield from doubts_on_words(unread_words_in(said.cell, case.game), options)
    for mention in [*unused, *captions.mentions]:
        cell, name, value = mention
        if name == USUAL and (changed := _changed_rules(case, options)):
            advice = f"give {changed[0]} in the title or a column of the table where it holds"
            yield f"{_cited(cell)} speaks of the usual rules; {advice}"
        if name in (SUMMARY, UNREAD, USUAL) or is_restated(name, stated, case.game):
            continue
        if not name:
            has_rules = any(map(words.is_rule, words.parameters))
            is_open = has_rules and not _gives_rule(options)
        elif value is not None:
            is_other = value != write(getattr(case.params, name, None))
            is_possible = name not in fields or accepts(case.game, name, value)  # not "one player"
            is_open = name not in stated and is_other and is_possible
        elif mention in unused:
            is_open = True
        else:
            is_open = not any(each in stated or each in known for each in words.meanings(name))
        if is_open:
            advice = _example_settings(name, value, case)
            yield f"{_cited(cell)} speaks of {name or 'rules'}; say what holds, as in {advice}"


def doubts_on_words(mentions: Iterable[Mention], options: Options) -> Iterator[str]:
    """Yields a doubt for each title with unread words of play, such as "dealer starts".

    There is none if the user has waived those words with `--column`, or has typed a rule.
    """
    for cell, about, words in mentions:
        if about != UNREAD or not words or options.meaning(words):
            continue
        read = find_phrases(cell.text, options.game).settings
        if not (_gives_rule(options, read) or str(options.trials) in words.split()):
            yield (
                f"{_cited(cell)} has words that were not read; if they change nothing, use "
                f"{column_advice(words, 'ignore')}, or else give the rule, metric or summary"
            )


def _changed_rules(case: Case, options: Options) -> list[str]:
    """Returns the rules that the user typed as KEY=VALUE with a value other than the default."""
    fields, is_rule = vocabulary(case.game).fields, vocabulary(case.game).is_rule
    names = filter(is_rule, options.params)
    return [
        name
        for name in names
        if name in fields and getattr(case.params, name) != fields[name].default
    ]


def _gives_rule(options: Options, read: Collection[tuple[str, str]] = ()) -> bool:
    """Tells whether the user has typed a rule, such as `ante=2`, other than the settings in `read`.

    A number of players, cards or coins is no rule.
    """
    is_rule = vocabulary(options.game).is_rule
    return any(is_rule(name) for name, _ in options.params.items() - set(read))


def _example_settings(name: str, value: str | None, case: Case) -> str:
    """Returns the settings that would settle a mention, such as "players=3 or players=2".

    They are the value that the text speaks of, and the value that the case has.
    """
    words = vocabulary(case.game)
    rules = [*case.params.VARIANTS, *filter(words.is_rule, words.parameters)]
    names = words.meanings(name) if name else rules[:1]
    if names[1:] and name in case.given:  # the title's number was taken for the weight
        given, usual = case.given[name], write(type(case.params).model_fields[name].default)
        return f"{names[0]}={given} {name}={usual} or {name}={given}"
    examples = [f"{name}={value}"] if value else []
    for each in names:
        taken = write(getattr(case.params, each, None))
        example = f"{each}={taken}" if taken != "None" else setting_example(case.game, each)
        said = case.params.words_for(dict([example.split("=")]))
        examples.append(f"{example} ({said})" if names[1:] else example)
    return " or ".join(dict.fromkeys(examples))


def _cited(cell: Cell) -> str:
    """Returns a cell's text in quotation marks, with its line or row, for a message."""
    return f"{quote(cell.text)} ({cell.row_place})"
