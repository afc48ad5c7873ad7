"""Reads the tables of a rendered page back, as a reader would."""

import html
import re


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", " "))).split())


def tables_in(page):
    """By caption, each table's rows, as lists of cells. The first row holds the column heads."""
    found = {}
    for caption, head, body in re.findall(
        r'(?s)class="table-caption">(.*?)</p>.*?<thead>(.*?)</thead>(.*?)</table>', page
    ):
        rows = [head.strip().rsplit("<tr", 1)[-1], *re.findall(r"(?s)<tr.*?</tr>", body)]
        cells = [re.findall(r"(?s)<t[dh]\b[^>]*>(.*?)</t[dh]>", row) for row in rows]
        found[words(caption)] = [list(map(words, row)) for row in cells]
    return found


def table_of(page, caption):
    """`caption` is how the caption starts, or with a closing $ all of it."""
    [table] = [rows for text, rows in tables_in(page).items() if f"{text}$".startswith(caption)]
    return table
