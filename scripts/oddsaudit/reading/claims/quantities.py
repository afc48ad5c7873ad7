"""Finds what a number claims to be: its case, metric, seat and summary."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Case, Key, Kind, Metric
from oddsaudit.model.summary import TAILS, Summary
from oddsaudit.reading.claims.body import UNNAMED, TableEntry
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.cases import LabelError, find_case
from oddsaudit.reading.claims.doubts import doubts_on_words
from oddsaudit.reading.claims.labels import Cue, Field, Label, read_label
from oddsaudit.reading.claims.mentions import SUMMARY, UNREAD
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.phrases import LAST_SEAT
from oddsaudit.reading.claims.remedies import METRIC, metric_choices
from oddsaudit.reading.claims.trials import Trials, find_trials
from oddsaudit.reading.claims.unnamed import why_unknown, why_unnamed
from oddsaudit.reading.claims.vocabulary import vocabulary
from oddsaudit.reading.words import NET, words_in

NEEDS_A_SEAT = "needs a seat"


class Quantity(NamedTuple):
    """What a number claims to be, such as the median spins of three players."""

    case: Case
    key: Key
    summary: Summary
    trials: Trials
    origin: Origin
    no_chance: str  # why it cannot be a percentage; empty if it can
    assumed: tuple[str, ...]
    doubt: str
    stake: Fraction  # the ante, if the number is net of it


class NotCheckedError(Exception):
    """Reports that it cannot be told what a number is. The message says why, with the remedy."""


class _CaveatList:
    """Gathers the assumptions and the doubts while one quantity is worked out."""

    def __init__(self, label: Label) -> None:
        self.assumed = list(label.caveats.assumed)
        self.doubts = [label.caveats.doubt] if label.caveats.doubt else []


def find_quantity(
    entry: TableEntry, options: Options, counts_from_zero: bool, is_repeated: bool
) -> Quantity:
    """Works out what an entry's number claims to be, from its label, the options and the captions.

    `counts_from_zero` says that the table has a seat 0. `is_repeated` says that other rows claim
    the same thing, and so may be single runs. Raises NotCheckedError if too little is said of the
    number, and LabelError if what is said is wrong.
    """
    captions, notes = entry.captions, _CaveatList(entry.label)
    label = _with_options(entry.label, options, captions.game)
    if label.caveats.why_unchecked == UNNAMED.caveats.why_unchecked:
        raise NotCheckedError(why_unnamed(entry, options))
    if label.caveats.why_unchecked:
        raise NotCheckedError(label.caveats.why_unchecked)
    metric = _metric(entry, label, notes)
    summary = _summary(entry, label, metric, notes)
    notes.doubts += _doubts_on_summary(label, metric, captions, options)
    keys = [column.label.key for column in entry.block.keys]
    case, assumed, doubt = find_case(label, captions, options, keys)
    if metric.name not in case.metrics:
        raise LabelError((Field.METRIC, f"{metric.name} is not defined for {case}"))
    if label.says(Cue.DUEL) and len(case.keys_of(metric)) != 2:
        raise NotCheckedError("its name has a meaning only between two players")
    seat = _seat(entry, label, metric, case, counts_from_zero, notes)
    no_chance = _why_no_chance(entry, label, metric, summary)
    if no_chance and (label.says(Cue.CHANCE, Cue.PERCENT)):
        raise LabelError((Field.METRIC, no_chance))
    origin = label.origin or captions.one("origin") or Origin.UNSTATED
    trials = Trials()
    if origin is not Origin.EXACT:
        trials = find_trials(label, captions, options, entry.block.key(Field.RUNS), is_repeated)
    notes.assumed += trials.assumed
    stake = _stake(case, metric) if label.says(Cue.NET) and not summary.name else Fraction(0)
    if captions.mentions and not _is_stated_by_user(entry, label, options):
        notes.doubts += doubts_on_words(captions.mentions, options)
        idle = (m.cell.text for m in captions.mentions if m.about == UNREAD and not m.value)
        notes.assumed += (f"that the other words of {quote(t)} change nothing" for t in idle)
    return Quantity(
        *(case, Key(metric.name, seat), summary, trials, origin, no_chance),
        assumed=(*assumed, *notes.assumed),
        doubt=doubt or next(iter(notes.doubts), ""),
        stake=stake,
    )


def _stake(case: Case, metric: Metric) -> Fraction:
    """Returns what each seat puts in, which a net amount has had taken off.

    That is its share of all that the seats take out. Raises NotCheckedError if the total can vary.
    """
    total = case.params.seat_total(metric) if metric.kind is Kind.MEAN else None
    if not total:
        raise NotCheckedError(f"a net amount needs a fixed stake, and {case} has none")
    return Fraction(total) / len(case.keys_of(metric))


def _is_stated_by_user(entry: TableEntry, label: Label, options: Options) -> bool:
    """Tells whether an option says what the number is, in place of its caption."""
    own, captions = entry.label, entry.captions
    is_renamed = label.words != own.words and bool(captions.all("metric"))
    is_named = entry.column.label.stated or (Cue.NET in label.cues - own.cues)
    return is_renamed or is_named or label.summary != own.summary


def _with_options(label: Label, options: Options, game: str) -> Label:
    """Fills the gaps in a label with what the user gives as metric=, summary=, seat= or origin=."""
    if not options.said:
        return label
    said = read_label(options.said, game)
    is_tail_of_level = said.summary in TAILS and said.level is None
    has_summary = label.summary is not None or (label.level is not None and not is_tail_of_level)
    metric = vocabulary(game).metric(label.words or said.words)
    is_net = said.says(Cue.NET) and metric == vocabulary(game).amount()
    takes_seat = label.seat is None and not (metric and not metric.per_seat)
    return label._replace(
        words=label.words or said.words,
        cues=label.cues | {Cue.NET} if is_net else label.cues,
        seat=said.seat if takes_seat else label.seat,
        summary=label.summary if has_summary else said.summary,
        level=label.level if has_summary or is_tail_of_level else said.level,
        origin=label.origin or said.origin,
    )


def _metric(entry: TableEntry, label: Label, notes: _CaveatList) -> Metric:
    """Finds a number's metric: in its label, or else in a caption, or else as a bare seat implies.

    Raises NotCheckedError or LabelError if none of these tells.
    """
    captions = entry.captions
    words = vocabulary(captions.game)
    if label.words:
        if not (metric := words.metric(label.words)):
            raise NotCheckedError(why_unknown(entry, label))
        if entry.label.words or _fits_option(entry, metric):
            return metric
        raise NotCheckedError(f"metric= may not be meant for it; {_ask_for_metric(entry, label)}")
    has_seat = label.seat is not None
    named: list[Metric] = [m for m in captions.all("metric") if m.per_seat or not has_seat]
    if len(named) == 1 and _fits_caption(entry):
        notes.assumed.append(
            f"{named[0].name}, as {quote(captions.facts['metric'].cell.text)} says"
        )
        return named[0]
    if not has_seat:
        raise NotCheckedError(f"nothing says what it is; {_ask_for_metric(entry, label)}")
    metric = words.seat_metric()
    is_chance = _is_called_a_chance(label, captions)
    if named or not metric or (metric.kind is Kind.MEAN and is_chance):
        cause = f"a seat alone does not say what these numbers are; {_ask_for_metric(entry, label)}"
        raise LabelError((Field.METRIC, cause))
    notes.assumed.append(f"{metric.name}, since a seat alone names no metric")
    return metric


def _is_called_a_chance(label: Label, captions: Captions) -> bool:
    """Tells whether the headers or the captions have a word such as "probability" or "%"."""
    return bool(label.says(Cue.CHANCE, Cue.PERCENT) or captions.one("chance"))


def _fits_option(entry: TableEntry, metric: Metric) -> bool:
    """Tells whether the metric that the user typed as metric= can be meant for this column.

    It cannot if another column has that metric already, or if it is a chance and the header is
    "E[T]".
    """
    words, own = vocabulary(entry.captions.game), entry.column.label
    if own.seat is not None or own.settings or own.level is not None or own.stated:
        return True
    is_taken = any(words.metric(column.label.words) == metric for column in entry.block.numbers)
    is_expectation = "e" in words_in(entry.column.head.text) and own.summary == "mean"
    return not (is_taken or (is_expectation and metric.kind is Kind.PROPORTION))


def _fits_caption(entry: TableEntry) -> bool:
    """Tells whether a caption's metric can be meant for this number.

    It cannot for a stray "Value" beside columns that name their own metrics.
    """
    words = vocabulary(entry.captions.game)
    has_names = any(words.metric(column.label.words) for column in entry.block.numbers)
    return not has_names or entry.label.seat is not None


def _ask_for_metric(entry: TableEntry, label: Label) -> str:
    """Returns the advice to name a number's metric, by `--column` or by metric=."""
    game, has_seat = entry.captions.game, label.seat is not None
    if entry.block.numbers[1:] and not has_seat:  # metric= would hold for other columns too
        choices = metric_choices(game, has_seat, "ignore")
        return f"name the metric, as in {entry.column.advice(METRIC)}, {choices}"
    return f"name the metric, as in metric={METRIC}, {metric_choices(game, has_seat, seat='')}"


def _summary(entry: TableEntry, label: Label, metric: Metric, notes: _CaveatList) -> Summary:
    """Finds which summary of the metric a number is, such as the mean, the median or a tail.

    Raises NotCheckedError or LabelError if the metric has no such summary.
    """
    captions = entry.captions
    name, level = label.summary, label.level
    if name is None and level is None and metric.kind is not Kind.PROPORTION:
        name, level = _summary_in(captions, label, notes)
    if level is not None and (name == "mean" or metric.kind is Kind.PROPORTION):
        raise LabelError(
            (Field.LEVEL, f"a level is for a distribution, not for this {metric.name}")
        )
    if name in TAILS and level is None:
        raise NotCheckedError("it is a tail without a level; name one, as in 'over 100'")
    try:
        summary = Summary("" if name in (None, "mean") else name or "", level)
    except ValueError as error:
        raise LabelError((Field.SUMMARY, str(error))) from None
    if (
        metric.kind is Kind.PROPORTION
        and summary.name
        and not (name == "sd" and label.says(Cue.PRINTED))
    ):
        advice = f"if it is a standard error, say so with {entry.column.advice('se')}"
        raise NotCheckedError(f"{metric.name} is a chance, which has no {name}; {advice}")
    if metric.kind is Kind.MEAN and (level is not None or summary.name not in ("", "sd")):
        raise NotCheckedError(f"only the mean and the sd of {metric.name} can be checked")
    return summary


def _doubts_on_summary(
    label: Label, metric: Metric, captions: Captions, options: Options
) -> Iterator[str]:
    """Yields a doubt for each caption with an unsettled word such as "longest" or "net"."""
    is_amount = vocabulary(captions.game).amount() == metric and label.summary in (None, "mean")
    for cell in (m.cell for m in captions.mentions if m.about == SUMMARY and not label.stated):
        if is_amount and NET.intersection(words_in(cell.text)):
            example = (
                ""
                if label.says(Cue.NET) or read_label(options.said, options.game).summary
                else "metric=net or summary=mean"
            )
        else:
            example = "" if label.summary else "summary=mean"
        if example:
            yield f"{quote(cell.text)} speaks of another summary; say what it is, as in {example}"


def _summary_in(
    captions: Captions, label: Label, notes: _CaveatList
) -> tuple[str | None, int | None]:
    """Returns the summary and the level that the captions give, and notes that as an assumption.

    Both are None, which stands for the mean, unless the captions give exactly one.
    """
    names, level = captions.all("summary"), captions.one("level")
    name = captions.one("summary")
    is_chance = _is_called_a_chance(label, captions)
    if (name in TAILS or not names) and level is not None and is_chance:
        said = captions.facts["level"].cell
    elif name and name not in TAILS:
        said, level = captions.facts["summary"].cell, None
    else:
        if set(names) - {"mean", "sd"}:
            text = quote(captions.facts["summary"].cell.text)
            advice = f"say which, as in summary={min(set(names) - {'mean', 'sd'})}"
            notes.doubts.append(f"{text} speaks of another summary; {advice}")
        if not (label.stated or names):
            notes.assumed.append("the mean, since no other summary is named")
        return None, None
    if name != "mean":
        what = " ".join(str(part) for part in (name or "exactly", level) if part is not None)
        notes.assumed.append(f"{what.replace('_', ' ')}, as {quote(said.text)} says")
    return name, level


def _seat(
    entry: TableEntry, label: Label, metric: Metric, case: Case, from_zero: bool, notes: _CaveatList
) -> int | None:
    """Returns a number's seat, counted from 1, or None for a metric of the whole game.

    Raises LabelError if the seat is missing, does not exist, or is given for a metric without
    seats.
    """
    seat, players, captions = label.seat, len(case.keys_of(metric)), entry.captions
    if not metric.per_seat:
        if seat is None:
            return None
        raise LabelError((Field.SEAT, f"{metric.name} is of the whole game, and has no seat"))
    if seat is None and (seat := captions.one("seat")) is None:
        raise LabelError((Field.SEAT, f"{metric.name} {NEEDS_A_SEAT}"))
    if seat == LAST_SEAT:
        return players
    if from_zero or seat == 0:
        notes.assumed.append("seats counted from 0, since one is 0")
        if seat >= players:
            raise LabelError((Field.SEAT, f"{players} players counted from 0 have no seat {seat}"))
        return int(seat + 1)
    if seat > players:
        raise LabelError((Field.SEAT, f"{players} players have no seat {seat}"))
    return int(seat)


def _why_no_chance(entry: TableEntry, label: Label, metric: Metric, summary: Summary) -> str:
    """Returns the message for a percentage in place of this quantity; empty if it is a chance."""
    if summary.level is not None or (metric.kind is Kind.PROPORTION and not summary.name):
        return ""
    if label.seat is not None and not label.words:
        advice = _ask_for_metric(entry, label)
        return f"percentages are not {metric.name}; {advice}"
    if summary.name:
        return f"the {summary.name} of {metric.name} is not a chance or a percentage"
    advice = "; for one bar, give its 'level'" if metric.kind is Kind.DISTRIBUTION else ""
    return f"{metric.name} is a mean, not a chance or a percentage{advice}"
