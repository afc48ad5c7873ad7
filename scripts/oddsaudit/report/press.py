"""Makes a report's page, PDF and figure files, with other processes drawing the figures.

Laying out the PDF is the slowest step of a build, and WeasyPrint is slow at drawing SVG. So it gets
blank images in the figures' shapes while workers draw the figures, which are then pasted in.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from oddsaudit.report.contents import Report
from oddsaudit.report.fonts import data_uri
from oddsaudit.report.pdf import paste, to_pdf_with_places
from oddsaudit.report.style import Drawing
from oddsaudit.report.workers import in_workers

Files = dict[str, bytes]  # by their paths in the output folder


class _Drawn(NamedTuple):
    """A figure as it is published, as the page shows it, and as the PDF does."""

    files: Files
    svg: bytes
    pdf: bytes  # empty unless the report shows the figure


def print_report(report: Report, other_files: Callable[[], Files]) -> Files:
    """Makes report.pdf, report.html and figures/. Meanwhile a worker makes the `other_files`."""
    gaps = {f"gap-{number}": drawing for number, drawing in enumerate(report.shown)}
    for name, drawing in gaps.items():
        drawing.stand_in = _blank(name, drawing)
    drawings = list(dict.fromkeys([*report.shown, *report.drawings]))
    work = [partial(_draw, drawing, drawing in report.shown) for drawing in drawings]
    with in_workers([other_files, *work]) as coming:
        html = marked = report.html
        for name, drawing in gaps.items():
            marked = marked.replace(f'"{drawing.stand_in}"', f'"{drawing.stand_in}" id="{name}"')
        pdf, places = to_pdf_with_places(marked)
        others, *results = (future.result() for future in coming)
    drawn: dict[Drawing, _Drawn] = dict(zip(drawings, results, strict=True))
    pdf = paste(pdf, ((places[name], drawn[gaps[name]].pdf) for name in places if name in gaps))
    for drawing in report.shown:
        html = html.replace(drawing.stand_in, data_uri("image/svg+xml", drawn[drawing].svg))
    figures = {name: data for each in report.drawings for name, data in drawn[each].files.items()}
    return {"report.pdf": pdf, "report.html": html.encode(), **figures, **others}


def _blank(name: str, drawing: Drawing) -> str:
    """Makes the address of an empty image in the figure's shape. The name makes it unique."""
    width, height = drawing.figure.get_size_inches()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" id="{name}" width="{width}" height="{height}"/>'
    return data_uri("image/svg+xml", svg.encode())


def _draw(drawing: Drawing, is_shown: bool) -> _Drawn:
    return _Drawn(drawing.files(), drawing.svg, drawing.pdf() if is_shown else b"")
