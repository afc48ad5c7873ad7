"""Gives the text that a reader sees for the markup within a line or a cell of a web page."""

import re

from lxml import etree

from oddsaudit.reading.formats.cells import tagged
from oddsaudit.reading.formats.documents import marks
from oddsaudit.reading.formats.documents.styles import TextStyle, styles_of

Element = etree._Element

HEADINGS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
BLOCKS = {
    *("html", "head", "body", "main", "article", "section", "header", "footer", "nav", "aside"),
    *("div", "p", "blockquote", "center", "form", "details", "summary", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "dd", "hr", "pre", "table", "caption", "tr", "td", "th"),
    *HEADINGS,
}
_HARMLESS = re.compile(
    r"a|abbr|acronym|b|bdi|big|button|cite|code|data|dfn|em|font|i|ins|kbd|label|mark|nobr|q|samp"
    r"|output|noscript|address|picture|source|small|span|strong|time|tt|u|var|wbr|meta|link"
    r"|math|semantics|mrow|mn|mi|mo|mtext|mstyle|mspace|mpadded|mjx-.*|\w+:(?!m)\w+"  # Word's <o:p>
)
_UNSEEN = ("script", "style", "template", "select", "annotation", "annotation-xml", "mphantom")
_STRUCK = ("del", "s", "strike")
_ACCENTS = dict.fromkeys("¯‾_―—\u0304\u0305", marks.BAR) | dict.fromkeys("˙.\u0307", marks.DOT)
_MARK = re.compile(r"\s*[(\[]?(\d{1,3}|[a-z]|[*†‡§]+)[)\]]?\s*")
_TEX = re.compile(r"\\\((.{1,200}?)\\\)|\$\$?([^$]{0,200}[\\^][^$]{0,200})\$\$?")
_PLAIN = TextStyle()


class PageText:
    """Gives the text of a page's elements. Making one erases those that are hidden or struck."""

    def __init__(self, root: Element) -> None:
        self.pictures = 0
        self._styles = styles_of(root)
        self._links_styles = root.find(".//link[@rel='stylesheet']") is not None
        for element in [*root.iter(*_UNSEEN, *_STRUCK), *root.xpath("//*[@aria-hidden='true']")]:
            if element.tag in _UNSEEN + _STRUCK or _copies_a_formula(element):
                element.clear(keep_tail=True)
                element.tag = "span"
        for element, style in self._styles.items():
            # A script commonly unveils the whole page, or fades in a part that holds a table.
            is_faded = style.look == "blank" and element.find(".//table") is not None
            if style.look in ("gone", "blank") and not (
                is_faded or element.tag in ("html", "body")
            ):
                _erase(element, keeps_place=style.look == "blank")

    def line(self, element: Element) -> str:
        """Returns the finished text of a whole cell, heading or caption, on one line."""
        is_bare = not len(element) and not element.attrib and element not in self._styles
        text = (element.text or "") if is_bare else self.of(element)  # most cells are bare
        return marks.tidy(with_formulas_typeset(text))

    def of(self, element: Element) -> str:
        """Returns an element's text as its tag and its style show it, still to be tidied."""
        tag, style = str(element.tag), self._styles.get(element, _PLAIN)
        text = self._drawn(element)
        if style.look in ("gone", "blank"):
            return text
        if style is not _PLAIN and (tag not in BLOCKS or tag == "td"):  # not a heading's number
            added = (marks.in_unknown_markup("added text") if s is None else s for s in style[1:])
            text = text.join(added)
        if tag == "a" and "#" in element.get("href", "") and _is_footnote_mark(element, text):
            return marks.note_mark(text)
        match tag if tag in ("sup", "sub") else style.look:
            case "sup" | "sub" as look if tag not in BLOCKS:
                return marks.raised(text) if look == "sup" else marks.lowered(text)
            case "bar" | "ruled" as look if look == "bar" or tag not in BLOCKS:
                text = marks.accented(text)
            case "clipped" if re.search(r"\d", text) and element.find(".//math") is None:
                text = tagged("hidden text", text)  # unlike a formula for screen readers
            case "apart" if tag not in BLOCKS:
                text = marks.set_apart("text set apart", text)
            case "" if self._links_styles and element.get("class") and tag not in BLOCKS:
                text = marks.set_apart("a style from another file", text)
        return f" {text}\n" if tag in BLOCKS else text

    def inner(self, element: Element) -> str:
        """Returns the text inside an element, without the effect of its own tag and style."""
        children = (self.of(child) + (child.tail or "") for child in element)
        return (element.text or "") + "".join(children)

    def _drawn(self, element: Element) -> str:
        """Returns an element's text as its tag alone shows it, as "1/7" for an <mfrac>.

        Digits in a root, or in an unknown element, are tagged.
        """
        tag = str(element.tag)
        if tag in ("img", "svg"):
            return self._picture(element)
        if tag in ("mfrac", "msup", "msub", "mover") and len(element) == 2:
            first, second = (self.of(part).strip() for part in element)
            if tag == "mfrac" and not re.fullmatch("0[a-z]*", element.get("linethickness", "")):
                return marks.fraction(first, second)
            if tag == "mover" and second in _ACCENTS:
                return marks.accented(first, _ACCENTS[second])
            if tag in ("msup", "msub"):
                return first + (marks.raised if tag == "msup" else marks.lowered)(second)
            return marks.in_unknown_markup(f"<{tag}>", f"{first} {second}")
        text = self.inner(element)
        if tag in ("msqrt", "mroot") or "katex-html" in element.get("class", ""):
            return tagged("root" if tag != "span" else "KaTeX", text)
        if tag in BLOCKS or tag in ("sup", "sub", "br") or _HARMLESS.fullmatch(tag):
            return text + "\n" * (tag == "br")
        return marks.in_unknown_markup(
            f"<{tag}>" if re.fullmatch(r"[\w:-]+", tag) else "HTML", text
        )

    def _picture(self, image: Element) -> str:
        """Counts a picture and returns a provisional tag, or reads a formula from its `alt`."""
        if re.search("tex|math", image.get("class", "")) and image.get("alt"):
            return with_formulas_typeset(rf"\({image.get('alt')}\)")
        self.pictures += image.tag == "img"
        return marks.tag_if_beside_digit("picture", " ")


def with_formulas_typeset(text: str) -> str:
    r"""Replaces each LaTeX formula in the text, such as \(\frac{1}{7}\), by what it prints."""
    if ("\\" not in text and "^" not in text) or not _TEX.search(text):
        return text
    from oddsaudit.reading.formats.documents.latex.text import text_of_math

    return _TEX.sub(lambda found: text_of_math(found[1] or found[2]), text)


def _erase(element: Element, keeps_place: bool) -> None:
    """Erases the text in an element. Unless it keeps its place, its rows and cells go too."""
    tail = element.tail
    for part in element.iter():
        part.text = part.tail = None
        if not (keeps_place and part.tag in BLOCKS):
            part.tag = "span"
            part.attrib.clear()
    element.tail = tail


def _copies_a_formula(element: Element) -> bool:
    """Tells whether the element draws a formula that is also there in MathML, as in KaTeX."""
    parent = element.getparent()
    is_inline = parent is not None and parent.tag not in BLOCKS and element.tag != "math"
    return is_inline and parent is not None and parent.find(".//math") is not None


def _is_footnote_mark(link: Element, text: str) -> bool:
    """Tells whether a link shows only a footnote's mark, such as "[1]", right after other text."""
    before, parent = link.getprevious(), link.getparent()
    follows = before is not None or (parent is not None and (parent.text or parent.tag == "sup"))
    return bool(follows and _MARK.fullmatch(marks.tidy(text)))
