import io
from types import SimpleNamespace

import numpy as np
import pdfplumber

from oddsaudit.report import style
from oddsaudit.report.pdf import to_pdf
from oddsaudit.report.press import print_report


def drawing(name, height, colour):
    def draw():
        (figure := style.new_figure(height)).subplots().bar([1, 2], [2, 1], color=colour)
        return figure

    return style.Drawing(name, draw)


class Pages(SimpleNamespace):
    @property
    def html(self):
        look = "width: 70%; margin: 1cm; display: block; break-after: page"
        return "".join(f'<p>Text</p><img src="{each}" style="{look}">' for each in self.shown)


def pages():
    one, part = drawing("one", 1, "red"), drawing("two", 3, "blue")
    of_the_same_shape = drawing("three", 3, "red")
    return Pages(shown=[one, part, of_the_same_shape], drawings=[one, drawing("two", 2, "green")])


def pixels(pdf):
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        return np.array([page.to_image(antialias=True).original for page in document.pages], int)


def test_workers_give_the_page_the_files_and_the_look_that_one_process_would():
    files, plain = print_report(pages(), lambda: {"other": b"1"}), pages()
    pasted, drawn = pixels(files.pop("report.pdf")), pixels(to_pdf(plain.html))
    assert (drawn < 128).any(axis=3).mean() > 0.03
    assert (abs(pasted - drawn) > 128).mean() < 0.0002
    one, two = (each.files() for each in plain.drawings)
    assert files == {"report.html": plain.html.encode(), "other": b"1", **one, **two}
