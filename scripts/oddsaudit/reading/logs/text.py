"""Reads a log in plain text, a block of lines at a time.

pandas reads a block in which every line is a record. Any other block goes through the audit's
splitter, which knows each line's number.
"""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits, splitting
from oddsaudit.reading.formats.cells import trim
from oddsaudit.reading.logs.batches import (
    COMMENT,
    MOST_LINES_ABOVE,
    MOST_LINES_BELOW,
    Batch,
    Header,
    Knows,
    NumberedLine,
    NumberedRow,
    OpenLog,
    above,
    batch_of,
    find_header,
    meant,
    plain_header,
    skipped,
)

TextBlock = tuple[int, str, int]  # the number of its first line, whole lines, and how many

BLOCK_SIZE = 1 << 21
_MOST_LINES_IN_A_CELL = 100
_ANY_SPACE = r"\s+"  # unlike the audit's " ", one space parts words too
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*\n', re.IGNORECASE)
_LAST_COMMENT = re.compile(r"^# ?(?=.*\n[^#])", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]{3}|^[-=*_]{3,}$")
_LABELLED = re.compile(r"[^\W\d_]{2}\)? ?[:!]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


def blocks_of(stream: TextIO, name: str) -> Iterator[TextBlock]:
    """Yields a text in blocks of whole lines, without colour codes and never cut inside quotes."""
    line = 1
    while text := stream.read(BLOCK_SIZE):
        text += stream.readline(BLOCK_SIZE)
        for _ in range(_MOST_LINES_IN_A_CELL if '"' in text else 0):
            if text.count('"') % 2 == 0:
                break
            text += stream.readline(BLOCK_SIZE)
        if len(text) >= 2 * BLOCK_SIZE or "\0" in text:
            raise InputError(f"{name}: from line {line} on, this is not lines of text")
        text = _COLOUR.sub("", text) if "\x1b" in text else text
        text = text if text.endswith("\n") else text.removesuffix("\x1a") + "\n"
        lines = text.count("\n")
        yield line, text, lines
        line += lines


def lines_in(blocks: Iterable[TextBlock]) -> Iterator[NumberedLine]:
    """Yields each line of the blocks with its number."""
    for start, text, _ in blocks:
        yield from enumerate(text.split("\n")[:-1], start)


def read_text(first: str, rest: Iterable[TextBlock], name: str, knows: Knows) -> OpenLog:
    """Opens delimited text as a log, by the separator and the header in its first block."""
    declared = _DECLARED.match(first)
    first = first[declared.end() - 1 :] if declared else first
    lines = first.split("\n", 10 * MOST_LINES_ABOVE)[:-1]
    top, separator = "\n".join(lines), declared and declared[1]
    layout = _find_layout(top, separator, name, knows)
    if not layout[1].line:  # NumPy writes the header as a comment
        commented = _find_layout(_LAST_COMMENT.sub("", top, 1), separator, name, knows)
        layout = commented if any(map(knows, commented[1].texts)) else layout
    separator, header, records = layout
    # The body's first block starts below the header, so that pandas can read it too.
    start = header.line + sum(text.count("\n") for text in header.texts)
    body = first.split("\n", start)[-1]
    blocks = chain([(start + 1, body, body.count("\n"))], rest)
    game = next((texts for _, texts in records[header.rows :]), [])
    remarks = above(header, records)
    batches = _batches(_without_closing(blocks, game, separator, remarks), separator, header, name)
    return OpenLog(name, batches, separator=separator, remarks=remarks)


def _without_closing(
    blocks: Iterator[TextBlock], game: list[str], separator: str, remarks: list[str]
) -> Iterator[TextBlock]:
    """Yields the blocks without what a program prints after its games, such as "Done!" or a mean.

    That starts with words, since a short line of numbers may be a game that was cut off.
    """
    start, text, count = next(blocks)
    for block in blocks:
        if block[2] <= MOST_LINES_BELOW:
            text, count = text + block[1], count + block[2]
        else:
            yield start, text, count
            start, text, count = block
    lines, closing = text.rsplit("\n", MOST_LINES_BELOW + 1)[:-1], 0
    for back, line in enumerate(reversed(lines[-MOST_LINES_BELOW:]), 1):
        texts = next((texts for _, texts in _split(1, line, separator, "")), None)
        if texts and _is_like(game, texts, line):
            break
        if texts and (len(texts) == len(game) or _WORD.search(line)):
            closing = back
    kept = len(lines) - closing
    below = enumerate(lines[kept:], start + count - closing)
    remarks += skipped([each for each in below if each[1].strip()], "below the last game")
    yield start, "".join(f"{line}\n" for line in lines[:kept]), count - closing


def _is_like(game: list[str], texts: list[str], line: str) -> bool:
    """Tells whether a line looks like the first game: as many cells, and no label that it lacks."""
    if line.count('"') % 2:  # the end of a quoted cell
        return True
    signs = [_LABELLED, _WORD] if len(game) == 1 else [_LABELLED]
    is_unlike = any(sign.search(line) and not sign.search(" ".join(game)) for sign in signs)
    return len(texts) == len(game) and not is_unlike


def _find_layout(
    top: str, declared: str | None, name: str, knows: Knows
) -> tuple[str, Header, list[NumberedRow]]:
    """Returns the separator, the header and the split rows of a log's first lines.

    The first separator under which a known header appears is taken.
    """
    likeliest = declared or splitting.find_separator(COMMENT.sub("", top))
    is_plain = likeliest in (" ", "")
    tried = {}
    for separator in [_ANY_SPACE, likeliest, ",", ""] if is_plain else [likeliest, ",", ";"]:
        tried[separator] = list(islice(_split(1, top, separator, name), 2 * MOST_LINES_ABOVE))
        limits.COLUMNS.check(max((len(texts) for _, texts in tried[separator]), default=0), name)
        if header := find_header(tried[separator], knows):
            return separator, header, tried[separator]
    separator, records = next(iter(tried.items()))
    if not records:
        raise InputError(f"{name}: there is no game in it")
    return separator, plain_header(records), records


def _split(start: int, text: str, separator: str, name: str) -> Iterator[NumberedRow]:
    """Splits text into numbered rows of cells, without empty rows and comments."""
    if separator == _ANY_SPACE:
        lines = enumerate((COMMENT.sub("", text)).split("\n"), start)
        return meant((line, [word.strip('"') for word in text.split()]) for line, text in lines)
    records = splitting.records(COMMENT.sub("", text).replace("│", "|"), separator, name, start)
    return meant((line, [trim(text) for text in texts]) for line, texts in records)


def _batches(
    blocks: Iterable[TextBlock], separator: str, header: Header, name: str
) -> Iterator[Batch]:
    """Yields a batch for each block: by pandas where it is regular, and else line by line."""
    words: list[int] | None = None  # the columns of a few words, which read faster as categories
    for start, text, lines in blocks:
        cells = _read_regular(text, separator, header, words or [])
        if cells is None or len(cells) != lines:
            yield batch_of(_split(start, text, separator, name), header, name)
            continue
        if words is None:
            texts = cells.head(1000).select_dtypes(exclude=["number", "bool"])
            words = [n for n in range(cells.shape[1]) if n in texts and texts[n].nunique() < 100]
        yield Batch(cells.set_axis(header.names, axis=1), np.arange(start, start + lines))


def _read_regular(
    text: str, separator: str, header: Header, words: list[int]
) -> pd.DataFrame | None:
    """Reads a block with pandas. Returns None unless each record has all its cells."""
    if separator in ("|", " ") or "#" in text or "`" in text:
        return None
    try:
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator or "\x1f",
            header=None,
            dtype=dict.fromkeys(words, "category"),
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except (ValueError, OverflowError):  # such as a ParserError
        return None
    if cells.shape[1] != len(header.names):
        return None
    last = cells.iloc[:, -1]
    if pd.api.types.is_numeric_dtype(last):
        return cells
    # A short line, an empty row and a header that comes again all show in the last column.
    return None if {"", *header.texts[-1:]} & {trim(str(cell)) for cell in last.unique()} else cells
