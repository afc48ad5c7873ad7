"""Reads a Jupyter notebook as the page that it shows: Markdown and saved outputs. No code runs."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.decoding import without_colours
from oddsaudit.reading.formats.documents.blocks import Document
from oddsaudit.reading.formats.documents.latex.text import text_of_math
from oddsaudit.reading.formats.documents.web import read_web_page

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_MATH = re.compile(r"(?<!\\)\$\$?(?!\s)([^$|]{1,200})(?<![\s\\])\$\$?(?!\d)")


def read_notebook(text: str, name: str) -> Document:
    """Returns the blocks of a notebook's JSON, by way of a web page made from its cells."""
    limits.MARKUP.check(text.count(",") + text.count("\\n"), name)
    try:
        page = "\n".join(part for cell in json.loads(text)["cells"] for part in _cell_as_html(cell))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{name}: this notebook is damaged or old; save it again") from None
    return read_web_page(page.encode(errors="replace").decode(), name)


def _cell_as_html(cell: dict[str, Any]) -> Iterator[str]:
    """Yields a notebook cell's Markdown and outputs as HTML, each from its richest saved form."""
    if cell["cell_type"] == "markdown":
        yield _markdown_as_html(cell["source"])
    for output in cell.get("outputs", ()):
        forms = output.get("data", {"text/plain": output.get("text", "")})
        if "text/html" in forms:
            yield f"<div>{''.join(forms['text/html'])}</div>"
        elif source := forms.get("text/markdown") or forms.get("text/latex"):
            yield _markdown_as_html(source)
        elif any(form.startswith("image/") for form in forms):
            yield "<p><img></p>"
        elif output.get("name") != "stderr":
            printed = without_colours("".join(forms.get("text/plain", "")))
            yield f"<pre>{html.escape(printed)}</pre>"


def _markdown_as_html(lines: list[str] | str) -> str:
    """Turns Markdown into HTML, with its formulas as plain text.

    The formulas come first, since Markdown would take their backslashes for its own.
    """
    text = _MATH.sub(lambda found: html.escape(text_of_math(found[1])), "".join(lines))
    return str(_MARKDOWN.render(text))
