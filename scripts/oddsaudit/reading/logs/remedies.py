"""Makes examples of --pattern and --column from a log that could not be read as it stands."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.model.game import Key, Kind, Metric
from oddsaudit.reading.logs.meanings import Meanings, needs_a_seat
from oddsaudit.reading.logs.values import BadValueError, OutcomeForm, read_values
from oddsaudit.reading.options.advice import as_typed
from oddsaudit.reading.options.patterns import LONGEST_PATTERN, LinePattern, Patterns

_VALUE = re.compile(r"([-−]?\d+(?:\.\d+)?|\w+(?:-\w+)*)")
_MOST_OTHER_LINES = 2  # that name a result and are no games, such as a closing average


def pattern_for(head: list[str], meanings: Meanings) -> str | None:
    """Returns a --pattern for a log whose lines name their results, as "spins: 6" or "6 spins" do.

    What differs between such lines becomes a field or `{}`, so that no game is left out. Of the
    patterns that several lines suggest, the one with the most fields is taken.
    """
    texts = _patterns_for(head, meanings)
    fullest = max(texts, key=lambda text: len(LinePattern(text).names), default=None)
    return fullest and as_typed("--pattern", fullest)


def _patterns_for(head: list[str], meanings: Meanings) -> Iterator[str]:
    """Yields patterns made from single lines, which match nearly all lines with such results."""
    lines = [line[:LONGEST_PATTERN] for line in head]
    words = [{_singular(word) for word in _VALUE.findall(line)} for line in lines]
    for line in lines[len(lines) // 2 :][:20]:
        names = {w: name for w in _VALUE.findall(line) if (name := _result_named(w, meanings))}
        peers = [at for at, own in enumerate(words) if not own.isdisjoint(map(_singular, names))]
        enough = max(len(peers) - _MOST_OTHER_LINES, len(peers) // 2 + 1)
        counts = Counter(word for at in peers for word in words[at])
        text = _as_pattern(line, names, {word for word in counts if counts[word] >= enough})
        with suppress(InputError):
            if sum(map(Patterns(text).matches, (lines[at] for at in peers))) >= enough:
                yield text


def _singular(word: str) -> str:
    return word.removesuffix("s")


def _result_named(word: str, meanings: Meanings) -> str | None:
    """Returns the metric that a word in a sentence names, such as "won"; None if it names none."""
    metric = meanings.named("winner" if word.casefold() in ("wins", "won") else word).metric
    return metric.name if metric and not needs_a_seat(metric) else None


def _as_pattern(line: str, names: Mapping[str, str], fixed: Collection[str]) -> str:
    """Turns a line into a pattern, as "Game 7: 6 spins" into "Game {}: {spins} spins".

    Words in `fixed` stay. Any other is named by the word before its colon, or else the one after.
    """
    parts = _VALUE.split(line.replace("{", "{{").replace("}", "}}"))  # values are at odd places
    names = {word: name for word, name in names.items() if _singular(word) in fixed}
    made, end, padded = list(parts), 0, [*parts, "", ""]
    for at in range(1, len(parts), 2):
        if _singular(parts[at]) not in fixed or parts[at][-1].isdigit():
            is_labelled = parts[at - 1].strip(" '\"") in (":", "=")
            before = names.get(padded[at - 2]) if is_labelled else None
            after = names.get(padded[at + 2]) if padded[at + 1] == " " else None
            made[at] = f"{{{before or after or ''}}}"
            end = at + 1 if before else at + 3 if after else end
    return "".join(made[:end]).strip()


def column_for(
    columns: Mapping[str, "pd.Series[Any]"], meanings: Meanings, taken: Collection[str]
) -> tuple[str, str] | None:
    """Suggests a header and a metric for --column: one not `taken`, which the cells could hold."""
    metrics = [metric for metric in meanings.metrics if metric.name not in taken]
    for header, cells in sorted(columns.items(), key=lambda column: -column[1].nunique())[:20]:
        of_seat = re.fullmatch(r"(.*\D) \d+", header)  # from a list
        is_list = str(cells.iloc[0]).startswith("[")
        for metric in sorted(metrics, key=lambda metric: metric.kind is not Kind.DISTRIBUTION):
            is_alike = needs_a_seat(metric) == bool(of_seat or is_list)
            if is_alike and (is_list or _fits(cells, metric, meanings)):
                return of_seat[1] if of_seat else header, metric.name
    return None


def _fits(cells: "pd.Series[Any]", metric: Metric, meanings: Meanings) -> bool:
    """Tells whether all cells could be single games' values of this metric."""
    try:
        read_values(cells, OutcomeForm.of(metric, Key(metric.name)), "", meanings.seats)
    except BadValueError:
        return False
    return True
