"""Splits text into cells: separated values, Markdown, and columns that only spaces set apart."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, count, groupby, islice, repeat
from statistics import mode

from oddsaudit.base.errors import InputError
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Row, is_blank, looks_numeric, trim
from oddsaudit.reading.formats.lines import (
    aligned_lines,
    is_punctuated,
    labelled_values,
    split_at_gutters,
)

_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since a comma may be a decimal one
_SAMPLE_LINES = 300
_SAMPLE_WIDTH = 20_000
_SEP_LINE = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
_RULE = re.compile(r"[-=:+|\s\u2500-\u257f]*|(```|~~~)\w*\s*")
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s]+")
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,2}|`|\$)(.+?)\1")
_STRUCK_OUT = re.compile("~~[^~]+~~")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_GLUED_NUMBERS = re.compile(r"[\d.%/]+\s*[;|\s][\d.%/;|\s]+")

SplitLine = tuple[int, list[str]]  # a line's number, and its cells' texts
LineTest = Callable[[str], bool]


def split_text(
    text: str, name: str, is_whole: LineTest | None = None
) -> tuple[tuple[Row, ...], str]:
    """Splits a text into rows of cells, and returns those that hold anything with the separator.

    A line that passes `is_whole` stays one cell, and has no say in how the others are split.
    """
    text = text.replace("│", "|").replace("┃", "|")
    limits.ROWS.check(text.count("\n") + (not text.endswith("\n")), name)
    if len(text) > limits.LINE.most:
        limits.LINE.check(max(map(len, text.split("\n"))), name)
    if is_whole:
        lines = dict(enumerate(text.split("\n"), 1))
        whole = {n: _row(n, [line], name) for n, line in lines.items() if is_whole(line)}
        others, separator = split_text("\n".join(lines[n] * (n not in whole) for n in lines), name)
        merged = sorted([*others, *filter(None, whole.values())], key=lambda row: row[0].line)
        return tuple(merged), separator
    if declared := _SEP_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = find_separator(text)
    if separator == "|":  # Markdown does not show its comments
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if separator:
        limits.CELLS.check(_count_cells(text, separator), name)
    rows, cells = [], 0
    for line, texts in _with_whole_sentences(records(text, separator, name), text, separator):
        cells += len(texts)
        limits.CELLS.check(cells, name)
        if row := _row(line, texts, name):
            rows.append(row)
    return tuple(rows), separator


def _count_cells(text: str, separator: str) -> int:
    """Estimates the number of cells without making them. Between spaces, each word counts."""
    if separator != " ":
        return text.count(separator) + text.count("\n")
    step = 1 << 20
    return sum(len(text[at : at + step].split()) for at in range(0, len(text), step))


def records(text: str, separator: str, name: str, start: int = 1) -> Iterable[SplitLine]:
    """Splits each line at the separator, and gives the line's number with its cells' texts.

    `start` is the number of the first line. With "" as the separator, each line is one cell.
    """
    if separator not in ("|", " ", ""):
        return _split_as_csv(text, separator, name, start)
    lines = [each for each in enumerate(text.split("\n"), start) if not _RULE.fullmatch(each[1])]
    if separator == "|":
        return ((number, _split_at_bars(line)) for number, line in lines)
    if separator == " ":
        runs = groupby(enumerate(lines), lambda item: item[1][0] - item[0])
        return (
            record for _, run in runs for record in _split_spaced_lines([line for _, line in run])
        )
    return ((number, [_unquote(line)]) for number, line in lines)


def _split_spaced_lines(lines: list[tuple[int, str]]) -> Iterator[SplitLine]:
    """Splits consecutive lines at their spaces or, if that gives unequal rows, by alignment."""
    texts = [line for _, line in lines]
    split, part = list(map(_split_at_spaces, texts)), aligned_lines(texts)
    if len({len(split[index]) for index in part}) > 1:
        aligned = split_at_gutters([texts[index] for index in part])
        cells = (cell for row in aligned for cell in row)
        if len(aligned[0]) > 1 and not any(c == "%" or _GLUED_NUMBERS.fullmatch(c) for c in cells):
            for index, row in zip(part, aligned, strict=True):
                split[index] = row
    return (
        (number, list(map(_unquote, row))) for (number, _), row in zip(lines, split, strict=True)
    )


def _with_whole_sentences(
    split: Iterable[SplitLine], text: str, separator: str
) -> Iterator[SplitLine]:
    """Yields the split lines, but joins a sentence or "wins: 5, games: 9" back into one cell."""
    if separator not in (",", ";", " "):
        yield from split
        return
    lines = text.split("\n")
    tight = [line for line in lines[:_SAMPLE_LINES] if not is_punctuated(line, separator)]
    width = mode(line.count(separator) + 1 for line in tight) if tight else 0
    for number, texts in split:
        line = lines[number - 1]
        if len(texts) > 1 and " " in line:
            is_loose = separator != " " and is_punctuated(line, separator)
            is_row = len(texts) == width > 2 and not is_loose
            below = lines[number].split(separator) if is_loose and number < len(lines) else []
            if (is_loose and _is_prose(line, texts, width, below)) or (
                not is_row and labelled_values(line)
            ):
                texts = [line]
        yield number, texts


def _is_prose(line: str, texts: list[str], width: int, below: list[str]) -> bool:
    """Tells whether a line that splits into `texts` is a sentence with commas, and not a row.

    `width` is the number of the table's columns, or 0 if a space follows its separators too.
    `below` is the next line, split likewise.
    """
    if '"' in line or _is_number_or_blank(texts[0]):
        return False
    if len(texts) == width:  # it may be a row, unless it is wordy or stands above the header
        if all(len(text.split()) > 3 for text in texts):
            return True
        return len(below) == width and all(below) and not any(map(looks_numeric, below))
    return width > 0 or len(texts[0].split()) > 3


def _row(line: int, texts: list[str], name: str) -> Row:
    """Makes a row of trimmed cells from a line's texts, or an empty row if all are blank.

    Raises InputError if the row is too wide, or a cell too long.
    """
    if len(texts) > limits.COLUMNS.most:
        filled = max((n for n, text in enumerate(texts, 1) if text.strip()), default=0)
        limits.COLUMNS.check(filled, f"{name}, line {line}")
        texts = texts[:filled]
    whole = "".join(texts)
    if len(whole) > limits.CELL_LENGTH.most:
        limits.CELL_LENGTH.check(max(map(len, texts)), f"{name}, line {line}")
    if not trim(whole):
        return ()
    breaks = (text.count("\n") for text in texts)
    lines = accumulate(breaks, initial=line) if "\n" in whole else repeat(line)
    return tuple(map(Cell, map(trim, texts), lines, count(1)))


def find_separator(text: str) -> str:
    """Returns the tab, semicolon, bar, comma or space that best splits the text into numbers.

    It is "" for a file of one column.
    """
    filled = (found[0][:_SAMPLE_WIDTH] for found in re.finditer(".+", text) if found[0].strip())
    filled = (line for line in filled if not labelled_values(line))
    lines = list(islice(filled, _SAMPLE_LINES))
    if not lines:
        return ""
    if any(map(_MARKDOWN_RULE.fullmatch, lines)):
        return "|"
    split = {mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in "\t;,"}
    split["|"] = [_split_at_bars(line) for line in lines]
    numeric = {mark: sum(map(_is_row_of_numbers, split[mark])) for mark in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda mark: (numeric[mark], _count_split(split[mark])))
    spaced = [_split_at_spaces(line) for line in lines if "\t" not in line]
    if sum(sum(map(_is_number_or_blank, texts)) > 1 for texts in spaced) > numeric[best]:
        return " "
    if numeric[best] or _splits_most(split[best]):
        return best
    return " " if 2 * sum(map(_is_row_of_numbers, spaced)) >= len(lines) else ""


def _splits_most(rows: list[list[str]]) -> bool:
    """Tells whether a separator has split at least half of the lines into several cells."""
    return 2 * _count_split(rows) >= len(rows)


def _count_split(rows: list[list[str]]) -> int:
    """Counts the rows that have more than one cell."""
    return sum(len(texts) > 1 for texts in rows)


def _is_row_of_numbers(texts: list[str]) -> bool:
    """Tells whether a line was split well: into several cells, of which at least one is a number.

    No cell may hold numbers that are still joined, as "9;54" does when "9;54,3" is split at its
    comma.
    """
    texts = [trim(text).strip('"') for text in texts]
    words = [text for text in texts if not looks_numeric(text)]
    return len(texts) > max(1, len(words)) and not any(map(_GLUED_NUMBERS.fullmatch, words))


def _is_number_or_blank(text: str) -> bool:
    """Tells whether the text can stand in a column of numbers, as "0.5 ± 0.1" and "n/a" can."""
    return is_blank(text) or is_figure(text)


def _split_as_csv(text: str, separator: str, name: str, start: int) -> Iterator[SplitLine]:
    """Yields the number and the cells of each row of CSV, in which a quoted cell may span lines."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for texts in reader:
            if start + reader.line_num > line + 1:
                _check_quotes(texts, separator, f"{name}, line {line}")
            yield line, texts
            line = start + reader.line_num
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is not closed, or a cell is over the limit "
            f"of {limits.CELL_LENGTH.most:,} characters"
        ) from None


def _check_quotes(texts: list[str], separator: str, where: str) -> None:
    """Refuses a stray quotation mark, which turns the rows below it into one cell's text."""
    for column, text in enumerate(texts, 1):
        for line in text.split("\n")[1:]:
            inside = line.split(separator)
            if len(inside) >= column and _is_row_of_numbers(inside):
                raise InputError(
                    f"{where}, column {column}: a quotation mark is not closed on its line, "
                    "and takes in the rows below"
                )


def _split_at_bars(line: str) -> list[str]:
    """Returns the plain texts of the cells in a row of a Markdown table, such as "| 9 | 0.54 |"."""
    texts = _BAR.split(trim(line).removeprefix("|"), limits.COLUMNS.most + 1)
    return [_without_markdown(trim(text)) for text in (texts if texts[-1] else texts[:-1])]


def _without_markdown(markdown: str) -> str:
    """Returns the text that a Markdown cell shows, without emphasis, escapes or struck parts."""
    markdown = _STRUCK_OUT.sub("", markdown).strip()
    emphasised = _EMPHASIS.fullmatch(markdown)
    text = emphasised[2] if emphasised else markdown
    return re.sub(r"\\([|_*%#$])", r"\1", text).replace("<br>", " ").replace("&nbsp;", " ")


def _split_at_spaces(line: str) -> list[str]:
    """Splits a line at two or more spaces, and at single spaces between the numbers that end it.

    "dealer wins 0.54 0.56" has three cells.
    """
    cells: list[str] = []
    for chunk in re.split(r"\s{2,}|\t", trim(line), maxsplit=limits.COLUMNS.most):
        words = re.split(r"(?<!±) (?![%±]|\([\d.,]+%?\))", chunk, maxsplit=limits.COLUMNS.most)
        label = len(words)
        while label and _is_number_or_blank(words[label - 1]):
            label -= 1
        if label and (label >= len(words) - 1) and chunk != trim(line):
            cells.append(chunk)  # "Player 3" in a line with wide gaps
        else:
            cells += filter(None, [" ".join(words[:label]), *words[label:]])
    return cells


def _unquote(line: str) -> str:
    """Trims a cell's text, and removes the quotation marks that CSV puts around it."""
    text = trim(line)
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
