"""Puts a claim together from its value, its scale and its errors."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Claim, Origin, StatedError, UnreadCount
from oddsaudit.model.printed import Printed, spans_a_count
from oddsaudit.reading.claims.counts import counts_in
from oddsaudit.reading.claims.labels import Cue
from oddsaudit.reading.claims.options import Options
from oddsaudit.reading.claims.quantities import Quantity
from oddsaudit.reading.claims.scales import Scale, count_of, find_scales
from oddsaudit.reading.claims.uncertainty import CellValue, ErrorReader, NoUncertaintyError
from oddsaudit.reading.figures import split_figure
from oddsaudit.reading.ledger import Excuse, Ledger
from oddsaudit.reading.numbers import LARGEST, Notation

_HALF, _PERCENT = Fraction(1, 2), Fraction(1, 100)


def make_claims(
    values: Sequence[CellValue],
    unread: Sequence[int],
    notation: Notation,
    ledger: Ledger,
    options: Mapping[str, Options],
) -> Iterator[Claim]:
    """Yields a claim for each value, and enters its numbers in the ledger as used.

    `unread` are the counts in the file that were not read, any of which may be a number of games.
    """
    counts = _as_unread_counts(unread)
    for value, scale in zip(values, find_scales(values, unread, notation, ledger), strict=True):
        entry, games = value.entry, value.quantity.trials
        own = games.others
        if games.is_open and not value.figure.out_of:
            own = _counts_in_note(entry.note, entry.captions.game) + counts
        try:
            yield _claim(value, scale, own, options[entry.captions.game], notation, ledger)
        except ValueError as error:
            ledger.problems.add(entry.cell, str(error))


@lru_cache(maxsize=256)
def _counts_in_note(note: str, game: str) -> tuple[UnreadCount, ...]:
    """Returns the counts in a row's note, such as "100,000", that may be its number of games."""
    return _as_unread_counts(counts_in(note, game))


def _as_unread_counts(counts: Iterable[int]) -> tuple[UnreadCount, ...]:
    """Pairs each count with the `--trials` option that would make it the number of games."""
    return tuple(UnreadCount(count, f"--trials {count}") for count in counts)


def _claim(
    value: CellValue,
    scale: Scale,
    unread: tuple[UnreadCount, ...],
    options: Options,
    notation: Notation,
    ledger: Ledger,
) -> Claim:
    """Makes the claim of one value on its scale, and enters the parts of its cell that were used.

    Raises ValueError for a bad number.
    """
    entry, quantity, figure = value.entry, value.quantity, value.figure
    trials = quantity.trials.games
    if figure.out_of:
        trials = _games_in(value, figure.out_of, notation)
    if trials and (figure.out_of or scale.counted):
        count = value.number.value if figure.out_of else count_of(value, notation) or 0
        printed = Printed(f"{count} of {trials}", Fraction(count) / trials, None)
        factor = Fraction(1, trials)
    elif figure.one_in:
        printed, factor = _printed_one_in(value, notation), Fraction(1)
    else:
        printed = _printed(value, scale, notation)
        factor = _PERCENT if printed.percent else Fraction(1)
    has_error = value.errors or figure.has_uncertainty
    error = _stated_error(value, printed, factor, notation, ledger) if has_error else None
    if figure.number == entry.cell.text or not split_figure(entry.cell.text):
        ledger.use([entry.cell])
    else:
        ledger.use_parts(entry.cell, figure.parts if error or not has_error else [figure.number])
    doubt = quantity.doubt or scale.doubt
    runs = quantity.trials.runs if error else None
    if quantity.trials.doubt and not (doubt or runs) and _fits_no_count(printed, quantity):
        doubt = quantity.trials.doubt
    origin = Origin.SIMULATED if has_error and not error else quantity.origin
    return Claim(
        source=entry.source or ledger.name,
        case=quantity.case,
        key=quantity.key,
        level=quantity.summary.level,
        printed=printed,
        trials=trials,
        note=entry.note,
        place=entry.cell.place,
        summary=quantity.summary.name,
        error=error,
        origin=origin,
        assumed=quantity.assumed + scale.assumed,
        doubt=doubt,
        runs=runs,
        tolerance=options.tolerance,
        unread_counts=unread,
        stake=quantity.stake,
    )


def _fits_no_count(printed: Printed, quantity: Quantity) -> bool:
    """Tells whether a chance is no count out of its games, as 0.543 is none out of 5."""
    games = quantity.trials.games or 0
    return not quantity.no_chance and not spans_a_count(printed.low, printed.high, games)


def _stated_error(
    value: CellValue, printed: Printed, factor: Fraction, notation: Notation, ledger: Ledger
) -> StatedError | None:
    """Returns the author's standard error of a value, and enters the cells that give it as used.

    None if what stands there cannot be the value's error; the ledger then has the reason.
    """
    try:
        error = ErrorReader(value, printed, factor, notation).stated()
        if not error or value.quantity.no_chance or error.se <= _HALF:
            ledger.use(each.cell for each in value.errors)
            return error
        reason = "it is too large to be the error of a chance"
    except NoUncertaintyError as fault:
        reason = str(fault)
    for entry in (value.entry, *value.errors):
        ledger.excuse(entry.cell, Excuse(reason, entry.column.head.text, entry.source))
    return None


def _printed(value: CellValue, scale: Scale, notation: Notation) -> Printed:
    """Returns a value as it is printed, with its digits, and with a percentage divided by 100."""
    number, figure, entry = value.number, value.figure, value.entry
    # Under "%", 66 2/3 is a percentage, but 2/3 is the chance itself.
    percent = (
        number.percent or scale.percent or (entry.label.says(Cue.PERCENT) and number.value > 1)
    )
    text = entry.cell.text.removeprefix("'")
    if figure.number and not (figure.bound or figure.error_is or figure.low or figure.again):
        text = figure.number.removeprefix("'")  # the cell may hold two claims, or a unit
    if percent and "%" not in text and _needs_percent_sign(value):
        text += "%"
    share = number.value
    if percent:
        share = Fraction(share.numerator, 100 * share.denominator)
    printed = Printed(text, share, number.decimals, percent)
    if figure.bound or not figure.number:
        return Printed(
            text, share, number.decimals, percent, _interval_ends(value, printed, notation)
        )
    return printed


def _needs_percent_sign(value: CellValue) -> bool:
    """Tells whether a bare percentage would pass for a chance or a count, away from its header.

    That is so for 0.5, and for 54 if the games are known, but not for 54.3.
    """
    number = value.number
    could_be_count = number.decimals == 0 and value.quantity.trials.games
    return bool(0 < number.value <= 1 or could_be_count)


def _interval_ends(
    value: CellValue, printed: Printed, notation: Notation
) -> tuple[Fraction, Fraction]:
    """Returns the least and the greatest value that "<55%", "53–55%" or "0.5428…" allows."""
    least, most = map(Fraction, (-LARGEST, LARGEST) if value.quantity.no_chance else (0, 1))
    match value.figure.bound:
        case "<":
            return min(least, printed.value), printed.value
        case ">":
            return printed.value, max(most, printed.value)
        case "…":  # the digits may be rounded, or cut off
            further = printed.unit / 2
            is_negative = printed.value < 0
            return printed.low - further * is_negative, printed.high + further * (not is_negative)
    cell = value.entry.cell._replace(text=value.figure.high)
    high = notation.amount(cell) if value.quantity.no_chance else notation.as_written(cell)
    top = (high.value + high.unit / 2) * (_PERCENT if printed.percent else 1)
    if top < printed.value:
        raise ValueError(f"{quote(printed.text)} is no interval; write the lower end first")
    return printed.low, top


def _printed_one_in(value: CellValue, notation: Notation) -> Printed:
    """Reads a chance such as "1 in 8,000", with the range of values that round to it.

    There the 8,000 is rounded, zeros and all. In "3 in 10" the 3 is.
    """
    text, count = value.entry.cell.text, value.number.value
    written = notation.as_written(value.entry.cell._replace(text=value.figure.one_in))
    games, unit = written.value, written.unit
    if written.may_be_thousands or written.decimals == 0:
        games = Fraction(_games_in(value, value.figure.one_in, notation))
        unit = Fraction(10 ** (len(str(games)) - len(str(games).rstrip("0"))))
    if games < 1:
        raise ValueError(f"{quote(text)} is no chance")
    if count != 1:
        ends = (count - _HALF) / games, (count + _HALF) / games
    else:
        below = unit / 20 if unit == games > 1 else unit / 2  # 100 is rounded from 95, not 50
        ends = 1 / (games + unit / 2), 1 / (games - below)
    return Printed(text, count / games, None, ends=ends)


def _games_in(value: CellValue, text: str, notation: Notation) -> int:
    """Reads the number of games in a cell, such as the "50" of "31 of 50". Raises ValueError."""
    if (count := notation.count(value.entry.cell._replace(text=text), 1, 10**18)) is None:
        raise ValueError(f"{quote(text)} is not a number of games")
    return count
