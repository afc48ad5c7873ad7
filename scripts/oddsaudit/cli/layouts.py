"""Lays out columns of text as a table: for a terminal, in Markdown, or in LaTeX."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence

Columns = Mapping[str, Sequence[str]]  # the cells under each header

_NUMERIC = re.compile(r"[-+−]?[\d.,/ ]*(e[-+]?\d+)? ?%?")
# An underscore inside a word is no markup.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def plain(columns: Columns) -> list[str]:
    """Returns the lines of a table aligned with spaces. On a terminal, the last column wraps."""
    padded = _padded({name: ["-" * len(name), *cells] for name, cells in columns.items()}, columns)
    lines = ["  ".join(cells).rstrip() for cells in padded]
    if not sys.stdout.isatty():
        return lines
    screen = shutil.get_terminal_size().columns
    indent = sum(len(cell) + 2 for cell in padded[0][:-1])
    hanging = " " * (indent if screen - indent >= 30 else 4)
    return [textwrap.fill(line, screen, subsequent_indent=hanging) for line in lines]


def markdown(columns: Columns) -> list[str]:
    """Returns the lines of a Markdown table, with any markup in its cells escaped."""
    head, *body = _padded(_escaped(columns, lambda text: _MARKDOWN.sub(r"\\\g<0>", text)), columns)
    rule = [
        "-" * max(2, len(name) - 1) + (":" if _is_numeric(cells) else "-")
        for name, cells in zip(head, columns.values(), strict=True)
    ]
    return [f"| {' | '.join(cells)} |" for cells in (head, rule, *body)]


def latex(columns: Columns) -> list[str]:
    """Returns the lines of a LaTeX `tabular`, which needs no package."""
    head, *body = (f"{' & '.join(row)} \\\\" for row in _padded(_escaped(columns, _tex), columns))
    alignment = "".join("r" if _is_numeric(cells) else "l" for cells in columns.values())
    rule = r"\hline"
    return [rf"\begin{{tabular}}{{{alignment}}}", rule, head, rule, *body, rule, r"\end{tabular}"]


def _tex(text: str) -> str:
    """Escapes a cell's text for LaTeX. A character that would need a package becomes "?"."""
    from pylatexenc.latexencode import unicode_to_latex

    # Other scripts would need packages of their own.
    known = re.sub(r"[^ -~À-ÏÑ-Ýßà-ïñ-ýÿ±×−–—…≈≤≥‘’“”]", "?", text)
    coded: str = unicode_to_latex(known).replace("|", r"\textbar{}")
    # At the start of a row, these would be taken as arguments of the line break before it.
    return f"{{{coded}}}" if coded.startswith(("[", "*")) else coded


def _escaped(columns: Columns, escape: Callable[[str], str]) -> Columns:
    return {escape(name): list(map(escape, cells)) for name, cells in columns.items()}


def _padded(columns: Columns, raw: Columns) -> list[tuple[str, ...]]:
    """Returns the header and the rows, with each cell padded to its column's width.

    A column is aligned to the right if its `raw` cells, before any escaping, are all numbers.
    """
    padded = []
    for (name, cells), raw_cells in zip(columns.items(), raw.values(), strict=True):
        width = max(map(len, [name, *cells]))
        pad = str.rjust if _is_numeric(raw_cells) else str.ljust
        padded.append([pad(text, width) for text in (name, *cells)])
    return list(zip(*padded, strict=True))


def _is_numeric(cells: Sequence[str]) -> bool:
    return all(map(_NUMERIC.fullmatch, cells))
