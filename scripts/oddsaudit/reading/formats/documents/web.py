"""A web page as blocks. Nothing that it links to is fetched, and no script is run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import Cell, Grid
from oddsaudit.reading.formats.documents.blocks import Block, Heading, Listing, Paragraph, Table
from oddsaudit.reading.formats.documents.captions import within_float
from oddsaudit.reading.formats.documents.marks import fraction, lowered, note_mark, raised, tidy
from oddsaudit.reading.formats.documents.outline import grids_of, unread_pictures
from oddsaudit.reading.formats.spans import Span

Element = etree._Element

_HEADINGS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_UNSEEN = {"script", "style", "template", "svg", "select", "annotation", "annotation-xml"}
_STRUCK = {"del", "s", "strike"}
_BLOCKS = {
    *("html", "head", "body", "main", "article", "section", "header", "footer", "nav", "aside"),
    *("div", "p", "blockquote", "center", "form", "details", "summary", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "dd", "hr", "pre", "table", "caption", "tr", "td", "th"),
    *_HEADINGS,
}
_LOOKS = {
    "sup": re.compile(r"vertical-align\s*:\s*(super|text-top)"),
    "sub": re.compile(r"vertical-align\s*:\s*sub"),
    "del": re.compile(r"line-through"),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))\s*(?:span|a)?\.([\w-]+)\s*\{([^{}]*)\}")
_MARK = re.compile(r"\s*[(\[]?(\d{1,3}|[a-z]|[*†‡§]+)[)\]]?\s*")
_TEX = re.compile(r"\\\((.{1,200}?)\\\)|\$\$?([^$]{0,200}[\\^][^$]{0,200})\$\$?")
_LONGEST_CELL = 500  # a table of a few rows with a longer one only arranges the page


def read_web_page(text: str, name: str, remarks: tuple[str, ...]) -> list[Grid]:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # The parser would drop what follows these tags, where a browser shows it.
    root = etree.fromstring(re.sub(r"(?i)</(body|html)\s*>", "", text).encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError(f"{name}: {limits.TOO_DEEP}")
    if root is None:
        return []
    page = _Page(root)
    return grids_of(page.blocks, name, [*remarks, *unread_pictures(page.pictures, name)])


class _Page:
    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.pictures = 0
        self._words: list[str] = []  # of the paragraph that is being read
        self._styles = {
            name: rule
            for style in root.iter("style")
            for name, rule in _CLASS_RULE.findall(style.text or "")
        }
        self._around_blocks: set[Element] = set()  # such as a <font> around a table
        for block in root.iter(*_BLOCKS):
            while block is not None and block not in self._around_blocks:
                self._around_blocks.add(block)
                block = block.getparent()  # type: ignore[assignment]
        self._read(root)

    def _read(self, element: Element) -> None:
        tag = element.tag
        if tag in _UNSEEN:
            return
        if element not in self._around_blocks and tag != "br":
            self._words.append(self._text(element))
            return
        self._end_paragraph()
        if tag in _HEADINGS:
            self.blocks.append(Heading(self._line(element), _HEADINGS[tag]))
        elif tag == "pre":
            self.blocks.append(Listing(self._inner(element)))
        elif tag == "figcaption":
            self.blocks.append(Paragraph(self._line(element), is_caption=True))
        elif tag == "table" and (table := self._table(element)):
            self.blocks.append(table)
        else:
            start = len(self.blocks)
            self._words.append(element.text or "")
            for child in element:
                self._read(child)
                self._words.append(child.tail or "")
            self._end_paragraph()
            if tag == "figure":
                self.blocks[start:] = within_float(self.blocks[start:])

    def _end_paragraph(self) -> None:
        if text := tidy(_without_tex("".join(self._words))):
            self.blocks.append(Paragraph(text))
        self._words.clear()

    def _table(self, table: Element) -> Table | None:
        """None for one that only arranges the page."""
        if next(table.iterdescendants("table", "pre"), None) is not None:
            return None
        rows = list(table.iter("tr"))
        rows.sort(key=lambda row: next(row.iterancestors("tfoot"), None) is not None)
        spans = list(self._spans(rows))
        if len(spans) < 2 or (
            len(rows) < 4 and max(len(s.cell.text) for s in spans) > _LONGEST_CELL
        ):
            return None
        return Table(spans, [self._line(caption) for caption in table.iter("caption")])

    def _spans(self, rows: list[Element]) -> Iterator[Span]:
        """A cell takes the first column that no cell above reaches down into."""
        last_lines = {row.getparent(): line for line, row in enumerate(rows, 1)}
        taken_until: defaultdict[int, int] = defaultdict(int)
        for line, row in enumerate(rows, 1):
            column, most = 1, last_lines[row.getparent()] - line + 1
            for cell in row.iter("td", "th"):
                while taken_until[column] >= line:
                    column += 1
                height = min(_count(cell, "rowspan") or most, most)
                width = min(_count(cell, "colspan") or 1, limits.COLUMNS.most)
                yield Span(Cell(self._line(cell), line, column), height, width)
                if height > 1:
                    reach = range(column, min(column + width, limits.COLUMNS.most + 1))
                    taken_until.update(dict.fromkeys(reach, line + height - 1))
                column += width

    def _line(self, element: Element) -> str:
        return tidy(_without_tex(self._inner(element)))

    def _inner(self, element: Element) -> str:
        children = (self._text(child) + (child.tail or "") for child in element)
        return (element.text or "") + "".join(children)

    def _text(self, element: Element) -> str:
        """What a reader of the page sees of an element that stands within a line or a cell."""
        look = self._look(element)
        if look in _UNSEEN or look in _STRUCK:
            return ""
        if look == "img":
            return self._picture(element)
        if look in ("mfrac", "msup", "msub") and len(element) == 2:
            first, second = (self._text(part).strip() for part in element)
            if look == "mfrac":
                return fraction(first, second)
            return first + (raised(second) if look == "msup" else lowered(second))
        text = self._inner(element)
        if element.tag == "a" and "#" in element.get("href", "") and _is_mark(element, text):
            return note_mark(text)
        if look in ("sup", "sub"):
            return raised(text) if look == "sup" else lowered(text)
        return f"{text}\n" if look == "br" else f" {text}\n" if look in _BLOCKS else text

    def _look(self, element: Element) -> str:
        """The element's tag, or the one that its style imitates."""
        tag = str(element.tag)
        if not element.attrib:
            return tag
        style = element.get("style", "")
        is_copy = element.get("aria-hidden") == "true" and "katex" in element.get("class", "")
        if is_copy or _HIDDEN.search(style) or element.get("hidden") is not None:
            return "del"
        style += "".join(self._styles.get(name, "") for name in element.get("class", "").split())
        return next((look for look, css in _LOOKS.items() if css.search(style)), tag)

    def _picture(self, image: Element) -> str:
        """Blogs and wikis draw a formula as a picture, and keep its source as the `alt` text."""
        if re.search("tex|math", image.get("class", "")) and image.get("alt"):
            return _without_tex(rf"\({image.get('alt')}\)")
        self.pictures += 1
        return " "


def _is_mark(link: Element, text: str) -> bool:
    """A link into the page that shows only a mark, right after other text."""
    before, parent = link.getprevious(), link.getparent()
    follows = before is not None or (parent is not None and (parent.text or parent.tag == "sup"))
    return bool(follows and _MARK.fullmatch(text))


def _count(cell: Element, attribute: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(attribute, ""))
    return int(digits[1]) if digits else 1


def _without_tex(text: str) -> str:
    """Pages that use MathJax hold their mathematics as LaTeX."""
    if ("\\" not in text and "^" not in text) or not _TEX.search(text):
        return text
    from oddsaudit.reading.formats.documents.latex_text import text_of_math

    return _TEX.sub(lambda found: text_of_math(found[1] or found[2]), text)
