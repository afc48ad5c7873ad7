"""Reads a LaTeX source, or a piece of one, into blocks. No other file is included."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pylatexenc import latexwalker

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.figures import is_figure
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, tagged
from oddsaudit.reading.formats.documents.blocks import (
    Document,
    DocumentBlock,
    DocumentTable,
    Heading,
    Listing,
    Paragraph,
)
from oddsaudit.reading.formats.documents.captions import attach_float_captions
from oddsaudit.reading.formats.documents.latex.columns import (
    ColumnType,
    as_siunitx_prints,
    column_types,
)
from oddsaudit.reading.formats.documents.latex.macros import SECTIONS, Expander
from oddsaudit.reading.formats.documents.latex.text import (
    TABULARS,
    Node,
    Typesetter,
    arguments_of,
    node_name,
    parse,
    source_of,
)
from oddsaudit.reading.formats.documents.marks import raised, tidy
from oddsaudit.reading.formats.documents.outline import unread_pictures
from oddsaudit.reading.formats.spans import Span

# Listings come first, so that they are kept whole. A comment takes its line's end with it.
_UNPRINTED = re.compile(
    r"\\begin\{(?P<kind>verbatim|lstlisting)\}(?:\[.*?\])?"
    r"(?P<listing>(?s:.*?))(?:\\end\{(?P=kind)\}|\Z)"
    r"|(?P<escaped>\\[\\%])"
    r"|(?P<math>[<>]\{[^{}$]{0,80}?)(?:\$|\\[()])(?=[^{}$]{0,80}\})"  # >{$} would trip the parser
    r"|%.*(?:\n(?![ \t]*\n)[ \t]*)?"
    r"|\\begin\{comment\}(?s:.*?)(?:\\end\{comment\}|\Z)"
    r"|\\cmidrule(?:\[.*?\])?(?:\(.*?\))?\{.*?\}"  # its round brackets are no LaTeX syntax
)
_FLOATS = ("table", "table*", "sidewaystable", "wraptable", "subtable", "figure", "figure*")
_BOXES = ("resizebox", "scalebox", "adjustbox", "centerline", "parbox", "fbox", "rotatebox")
_ROW_ENDS = ("\\", "tabularnewline", "cr")
_MATH = ("equation", "equation*", "displaymath")
# In a column's type these print nothing.
_SETTING = re.compile(r"\\(?:hsize|linewidth)\s*=?[\d. ]*\\hsize|\\let\s*\\newline\s*\\\\")


def read_latex(text: str, name: str) -> Document:
    r"""Returns the blocks of a LaTeX source, with remarks on its pictures and its \input files."""
    limits.LATEX.check(len(text), name)
    reader = _LatexReader(text, name)
    try:
        blocks = list(reader.read())
    except latexwalker.LatexWalkerError:
        raise InputError(f"{name}: this LaTeX cannot be parsed; audit its PDF instead") from None
    included = re.findall(r"\\(?:input|include)\s*\{(.*?)\}", reader.body)
    others = [f"{name}: {quote(file)} is not included; audit that file too" for file in included]
    pictures = unread_pictures(reader.body.count(r"\includegraphics"), name)
    if others and not blocks:
        raise InputError(*others)
    return Document(blocks, others + pictures)


class _LatexReader:
    """Reads one LaTeX source. Making one removes the comments and expands the macros."""

    def __init__(self, source: str, name: str) -> None:
        self._name = name
        self._listings: list[str] = []
        expander = Expander(_UNPRINTED.sub(self._replace_unprinted, source), name)
        source = expander.expanded().partition(r"\end{document}")[0]
        self._preamble, _, self.body = source.rpartition(r"\begin{document}")
        self._column_types = expander.column_types
        self._typesetter = Typesetter()

    def _replace_unprinted(self, found: re.Match[str]) -> str:
        """Returns what replaces a match of `_UNPRINTED`, which for a comment is nothing.

        A listing is set aside, and leaves an environment "listed" with its number.
        """
        if found["kind"]:
            self._listings.append(found["listing"])
            return rf"\begin{{listed}}{len(self._listings) - 1}\end{{listed}}"
        return found["math"] + r"\ensuremath{}" if found["math"] else found["escaped"] or ""

    def read(self) -> Iterator[DocumentBlock]:
        """Yields the document's title, and then the blocks of its body."""
        preamble = parse(self._preamble)
        titles = [node for node in preamble if node_name(node) == "title"]
        yield from self._blocks([*titles, *parse(self.body)])

    def _blocks(self, nodes: Sequence[Node]) -> Iterator[DocumentBlock]:
        """Yields the headings, tables and listings among the nodes, and the paragraphs between."""
        running: list[Node] = []
        for node in nodes:
            inner = self._blocks_in(node)
            if inner is None:
                running.append(node)
            else:
                yield from self._paragraphs(running)
                yield from inner
                running = []
        yield from self._paragraphs(running)

    def _blocks_in(self, node: Node) -> Iterator[DocumentBlock] | None:
        """Returns a node's blocks, or None if it is part of a paragraph."""
        name, last = node_name(node), (arguments_of(node) or [[]])[-1]
        if name in SECTIONS:
            return iter([Heading(self._line(last), SECTIONS.index(name))])
        if name in ("caption", "captionof"):
            return iter([Paragraph(self._line(last), is_caption=True)])
        if number := name == "listed" and re.search(r"\d{1,9}", source_of([node])):
            return map(Listing, self._listings[int(number[0]) :][:1])
        if name == "item":
            return iter([])
        if not isinstance(node, latexwalker.LatexEnvironmentNode):
            inner = last if name in _BOXES else getattr(node, "nodelist", [])
            return self._blocks(inner) if r"\begin" in source_of(inner) else None
        if name in TABULARS:
            return self._table(node)
        if name in _FLOATS:
            return iter(attach_float_captions(list(self._blocks(node.nodelist))))
        if name == "tablenotes":
            return self._table_notes(node.nodelist)
        is_formula = name.startswith(("align", "gather", *_MATH))
        return (
            None
            if is_formula and "{array}" not in source_of([node])
            else self._blocks(node.nodelist)
        )

    def _paragraphs(self, nodes: Sequence[Node]) -> Iterator[Paragraph]:
        """Yields the footnotes of some running text, and then the text, split at empty lines."""
        texts = re.split(r"\n\s*\n", self._typesetter.text(nodes))
        notes = self._typesetter.notes.take()
        # Notes go first, so that none comes between a table and the sentence that leads to it.
        yield from map(Paragraph, filter(None, map(tidy, [*notes, *texts])))

    def _table_notes(self, nodes: Sequence[Node]) -> Iterator[DocumentBlock]:
        r"""Yields the notes of a `tablenotes` environment, each \item after its raised mark."""
        yield from self._paragraphs(list(takewhile(lambda node: node_name(node) != "item", nodes)))
        items = [node for node in nodes if node_name(node) == "item"]
        for item, words in zip(items, _split(nodes, ("item",))[1:], strict=True):
            yield Paragraph(
                tidy(f"{raised(self._line(arguments_of(item)[0]))} {self._line(words)}")
            )

    def _table(self, node: Node) -> Iterator[DocumentBlock]:
        """Yields the one table of a `tabular` or its like, with its captions and footnotes."""
        arguments = [(node_name(n), (arguments_of(n) or [[]])[-1]) for n in node.nodelist]
        captions = [self._line(last) for name, last in arguments if name == "caption"]
        setup = "".join(source_of(last) for name, last in arguments if name == "sisetup")
        nodes = [part for part in _without_repeats(node.nodelist) if node_name(part) != "caption"]
        preamble = source_of((arguments_of(node) or [[]])[-1])
        columns = dict(enumerate(column_types(preamble, self._column_types, self._name), 1))
        for column in columns.values():
            column.is_math = r"\ensuremath" in column.before or node_name(node) == "array"
            column.options = None if column.options is None else f"{setup},{column.options}"
            column.before, column.after = (
                self._line(parse(_SETTING.sub("", markup)))
                for markup in (column.before, column.after)
            )
        joints = {number: column.joint for number, column in columns.items() if column.joint}
        spans: list[Span] = []
        line = 1
        for row in _split(nodes, _ROW_ENDS):
            cells = list(self._row(row, line, columns))
            if len(cells) > 1 or cells[0].cell.text:
                spans += _with_split_numbers_joined(cells, joints)
                line += 1
        yield DocumentTable(spans, captions + self._typesetter.notes.take())

    def _row(
        self, nodes: Sequence[Node], line: int, columns: dict[int, ColumnType]
    ) -> Iterator[Span]:
        r"""Yields the cells of a row, with the sizes that \multicolumn and \multirow give."""
        column = 1
        for cell in _split(nodes, ("&",)):
            width, height = (
                _cells_spanned(source_of(cell), m) for m in ("multicolumn", "multirow")
            )
            top = max(1, line + height + 1) if height < 0 else line  # a negative one reaches up
            text = self._cell(cell, columns.get(column) or ColumnType())
            yield Span(Cell(text, top, column), abs(height), max(width, 1))
            column += max(width, 1)

    def _cell(self, nodes: Sequence[Node], column: ColumnType) -> str:
        """Returns a cell's text as its column's type prints it, tagged where that is not known."""
        text, source = tidy(self._typesetter.text(nodes, column.is_math)), source_of(nodes).strip()
        if "\\" in text and re.search(r"\d|^\\\w+$", text):  # an unknown macro may be the number
            return re.sub(r"(?<!⟦)(\\[A-Za-z]+) ?", lambda macro: tagged(macro[1]), text)
        if not is_figure(text) or "\\multicolumn" in source:
            return text
        if column.options is not None and not re.match(r"\{|\\(num|tablenum|SI|qty)", source):
            text = as_siunitx_prints(text, column.options)
        if not (column.before + column.after).strip("$€£%"):
            return text + column.after
        return tagged("column type", text)

    def _line(self, nodes: Sequence[Node]) -> str:
        """Returns the finished text that the nodes print, on one line."""
        return tidy(self._typesetter.text(nodes))


def _split(nodes: Sequence[Node], at: tuple[str, ...]) -> list[list[Node]]:
    """Splits the nodes at each one whose name is in `at`, such as "&", and drops those."""
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node_name(node) in at:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _without_repeats(nodes: Sequence[Node]) -> list[Node]:
    """Drops the head and the foot that a longtable repeats where a page ends."""
    kept: list[Node] = []
    start = 0
    for node in nodes:
        name = node_name(node)
        if name == "endfoot" or (name == "endhead" and start):
            del kept[start:]
        elif name in ("endfirsthead", "endhead", "endlastfoot"):
            start = len(kept)
        else:
            kept.append(node)
    return kept


def _cells_spanned(cell: str, macro: str) -> int:
    """Returns the count given to the macro "multicolumn" or "multirow" in a cell, or else 1."""
    found = re.search(rf"\\{macro}\s*(?:\[\w*\])?\s*\{{?\s*(-?\d{{1,4}})", cell)
    return int(found[1]) if found else 1


def _with_split_numbers_joined(row: Sequence[Span], joints: dict[int, str]) -> list[Span]:
    """Joins each two cells of a row that print one number, as 0 & 54 do in the columns r@{.}l.

    `joints` holds the sign after each column that is joined to the next.
    """

    def moved(column: int) -> int:
        return column - sum(joint < column for joint in joints)

    spans: list[Span] = []
    for cell, height, width in row:
        first, last = moved(cell.column), moved(cell.column + width - 1)
        if cell.column - 1 not in joints or not spans:
            spans.append(Span(cell._replace(column=first), height, last - first + 1))
        elif cell.text:
            text = spans[-1].cell.text + joints[cell.column - 1] + cell.text
            spans[-1] = spans[-1]._replace(cell=spans[-1].cell._replace(text=text))
    return spans
