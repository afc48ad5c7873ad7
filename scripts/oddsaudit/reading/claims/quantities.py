"""What a number claims to be: its case, metric, seat and summary, from its label and captions."""

from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Case, Key, Kind, Metric
from oddsaudit.model.summary import TAILS, Summary
from oddsaudit.reading.claims.body import Entry
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.cases import LabelError, find_case
from oddsaudit.reading.claims.doubts import doubts_on_words
from oddsaudit.reading.claims.labels import Field, Label, read_label
from oddsaudit.reading.claims.mentions import UNREAD
from oddsaudit.reading.claims.options import Options, column_advice
from oddsaudit.reading.claims.phrases import LAST_SEAT
from oddsaudit.reading.claims.vocabulary import vocabulary


class Quantity(NamedTuple):
    case: Case
    key: Key
    summary: Summary
    trials: int | None
    origin: Origin
    no_chance: str  # why it cannot be a percentage; empty if it can
    assumed: tuple[str, ...]
    doubt: str
    doubt_on_trials: str  # it counts if no count out of so many games prints as the number does


class NotCheckedError(Exception):
    """What a number is cannot be told. The message says why, with the remedy."""


class _Notes:
    """What one quantity rests on."""

    def __init__(self, label: Label) -> None:
        self.assumed = list(label.assumed)
        self.doubts = [label.doubt] if label.doubt else []
        self.doubt_on_trials = ""


def find_quantity(entry: Entry, options: Options, counts_from_zero: bool) -> Quantity:
    """Raises NotCheckedError, or LabelError."""
    captions, notes = entry.captions, _Notes(entry.label)
    label = _with_options(entry.label, options, captions.game)
    if label.unread:
        raise NotCheckedError(label.unread)
    metric = _metric(entry, label, notes)
    summary = _summary(label, metric, captions, notes)
    keys = [column.label.key for column in entry.block.keys]
    case, assumed, doubt = find_case(label, captions, options, keys)
    if metric.name not in case.metrics:
        raise LabelError((Field.METRIC, f"{metric.name} is not defined for {case}"))
    seat = _seat(label, metric, case, captions, counts_from_zero, notes)
    no_chance = _why_no_chance(label, metric, summary, captions.game)
    if no_chance and (label.percent or label.chance):
        raise LabelError((Field.METRIC, no_chance))
    origin = label.origin or captions.one("origin") or Origin.UNSTATED
    trials = None if origin is Origin.EXACT else _trials(label, captions, options, notes)
    if captions.mentions and not _is_told(entry, label, options):
        notes.doubts += doubts_on_words(captions, options)
        idle = (m.cell.text for m in captions.mentions if m.about == UNREAD and not m.value)
        notes.assumed += (f"that the other words of {quote(t)} change nothing" for t in idle)
    return Quantity(
        *(case, Key(metric.name, seat), summary, trials, origin, no_chance),
        assumed=(*assumed, *notes.assumed),
        doubt=doubt or next(iter(notes.doubts), ""),
        doubt_on_trials=notes.doubt_on_trials,
    )


def _is_told(entry: Entry, label: Label, options: Options) -> bool:
    """Whether the user has said what the number is, in place of its caption."""
    own, captions = entry.label, entry.captions
    is_renamed = label.words != own.words and bool(captions.all("metric"))
    is_named = bool(options.meaning(entry.column.head.text, captions.game))
    return is_renamed or is_named or label.summary != own.summary


def _with_options(label: Label, options: Options, game: str) -> Label:
    """What the user gives as metric=, summary=, seat= or origin= fills the label's gaps."""
    if not options.said:
        return label
    said = read_label(options.said, game)
    is_tail_of_level = said.summary in TAILS and said.level is None
    has_summary = label.summary is not None or (label.level is not None and not is_tail_of_level)
    return label._replace(
        words=label.words or said.words,
        seat=said.seat if label.seat is None else label.seat,
        summary=label.summary if has_summary else said.summary,
        level=label.level if has_summary or is_tail_of_level else said.level,
        origin=label.origin or said.origin,
    )


def _metric(entry: Entry, label: Label, notes: _Notes) -> Metric:
    captions, head = entry.captions, entry.column.head.text
    words = vocabulary(captions.game)
    if label.words:
        if metric := words.metric(label.words):
            return metric
        name = label.unknown or head
        raise NotCheckedError(
            f"{quote(name)} is no metric of {captions.game}; "
            f"say what it is with {column_advice(name)}, or 'ignore' as the meaning"
        )
    has_seat = label.seat is not None
    named: list[Metric] = [m for m in captions.all("metric") if m.per_seat or not has_seat]
    if len(named) == 1 and _fits_caption(entry):
        notes.assumed.append(
            f"{named[0].name}, as {quote(captions.facts['metric'].cell.text)} says"
        )
        return named[0]
    if not has_seat:
        raise NotCheckedError(
            "nothing says what it is; name the metric in a header, or as metric=NAME"
        )
    metric = words.seat_metric()
    is_chance = label.chance or label.percent or captions.one("chance")
    if named or not metric or (metric.kind is Kind.MEAN and is_chance):
        raise LabelError((Field.METRIC, _ask_for_metric(captions.game)))
    notes.assumed.append(f"{metric.name}, since a seat alone names no metric")
    return metric


def _fits_caption(entry: Entry) -> bool:
    """A caption's metric is not that of a stray "Value" beside columns that name their own."""
    words = vocabulary(entry.captions.game)
    has_names = any(words.metric(column.label.words) for column in entry.block.numbers)
    return not has_names or entry.label.seat is not None


def _ask_for_metric(game: str) -> str:
    metrics = (metric for metric in vocabulary(game).metrics if metric.per_seat)
    names = " or ".join(f"metric={metric.name}" for metric in metrics)
    return (
        f"a seat alone does not say what these numbers are; name it in the header, or give {names}"
    )


def _summary(label: Label, metric: Metric, captions: Captions, notes: _Notes) -> Summary:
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
    if metric.kind is Kind.PROPORTION and summary.name and not (name == "sd" and label.printed):
        advice = "if it is a standard error, say so with --column HEADER=se"
        raise NotCheckedError(f"{metric.name} is a chance, which has no {name}; {advice}")
    if metric.kind is Kind.MEAN and (level is not None or summary.name not in ("", "sd")):
        raise NotCheckedError(f"only the mean and the sd of {metric.name} can be checked")
    for cell, about, _ in captions.mentions if label.summary is None and not label.stated else ():
        if about == "summary":
            advice = "say what it is with summary=NAME or --column"
            notes.doubts.append(f"{quote(cell.text)} speaks of another summary; {advice}")
    return summary


def _summary_in(captions: Captions, label: Label, notes: _Notes) -> tuple[str | None, int | None]:
    names, level = captions.all("summary"), captions.one("level")
    name = captions.one("summary")
    is_chance = label.chance or label.percent or captions.one("chance")
    if (name in TAILS or not names) and level is not None and is_chance:
        said = captions.facts["level"].cell
    elif name and name not in TAILS:
        said, level = captions.facts["summary"].cell, None
    else:
        if set(names) - {"mean", "sd"}:
            text = quote(captions.facts["summary"].cell.text)
            notes.doubts.append(f"{text} speaks of another summary; say which with summary=NAME")
        if not (label.stated or names):
            notes.assumed.append("the mean, since no other summary is named")
        return None, None
    if name != "mean":
        what = " ".join(str(part) for part in (name or "exactly", level) if part is not None)
        notes.assumed.append(f"{what.replace('_', ' ')}, as {quote(said.text)} says")
    return name, level


def _seat(
    label: Label, metric: Metric, case: Case, captions: Captions, from_zero: bool, notes: _Notes
) -> int | None:
    seat, players = label.seat, case.params.players
    if not metric.per_seat:
        if seat is None:
            return None
        raise LabelError((Field.SEAT, f"{metric.name} is of the whole game, and has no seat"))
    if seat is None and (seat := captions.one("seat")) is None:
        advice = f"fill a 'seat' column, write 'Player 1 {metric.title.lower()}', or give seat=1"
        raise LabelError((Field.SEAT, f"{metric.name} needs a seat; {advice}"))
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


def _trials(label: Label, captions: Captions, options: Options, notes: _Notes) -> int | None:
    if label.trials or options.trials or not captions.all("trials"):
        return label.trials or options.trials
    said, exact = captions.facts["trials"], captions.facts.get("exact")
    is_of_others = exact and not exact.is_doubtful and (said.is_doubtful or said.is_stale)
    if is_of_others and Origin.SIMULATED not in (label.origin, *captions.all("origin")):
        return None
    fewest = min(said.values)  # which allows for the most noise
    notes.assumed.append(f"{fewest:,} games, as {quote(said.cell.text)} says")
    if said.is_doubtful or said.is_stale or said.values[1:]:
        advice = "give its own with --trials, or in a column"
        notes.doubt_on_trials = f"the text's {fewest:,} games may not be this table's; {advice}"
    return int(fewest)


def _why_no_chance(label: Label, metric: Metric, summary: Summary, game: str) -> str:
    if summary.level is not None or (metric.kind is Kind.PROPORTION and not summary.name):
        return ""
    if label.seat is not None and not label.words:
        return f"percentages are not {metric.name}, and {_ask_for_metric(game)}"
    if summary.name:
        return f"the {summary.name} of {metric.name} is not a chance or a percentage"
    advice = "; for one bar, give its 'level'" if metric.kind is Kind.DISTRIBUTION else ""
    return f"{metric.name} is a mean, not a chance or a percentage{advice}"
