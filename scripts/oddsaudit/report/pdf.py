"""HTML to PDF, with nothing fetched from outside the page and no error passed over."""

import gc
import io
import logging
from collections.abc import Iterable
from contextlib import redirect_stdout
from logging.handlers import BufferingHandler
from typing import Any, NamedTuple

from oddsaudit.base.errors import RunError

_MISSING_PANGO = (
    "the PDF needs the Pango library. Install it with `apt install libpango-1.0-0 "
    "libpangoft2-1.0-0 libharfbuzz-subset0`, `dnf install pango` or `brew install pango`"
)
_POINTS_PER_PIXEL = 0.75


class Place(NamedTuple):
    """Where an element lies in a PDF, in points from its page's lower left corner."""

    page: int  # from 0
    left: float
    bottom: float
    width: float


def _load_weasyprint() -> Any:
    """Imports WeasyPrint. Raises RunError if Pango is missing."""
    try:
        with redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise RunError(_MISSING_PANGO) from None
    return weasyprint


def to_pdf(html: str) -> bytes:
    """Lays out a page as a PDF. Raises RunError if Pango is missing or an image is broken."""
    return to_pdf_with_places(html)[0]


def to_pdf_with_places(html: str) -> tuple[bytes, dict[str, Place]]:
    """Does what `to_pdf` does, and also tells where each element that has an id came to lie."""
    weasyprint = _load_weasyprint()
    # WeasyPrint only logs a broken image, and would leave a hole in the page.
    errors = BufferingHandler(capacity=10**6)
    errors.setLevel(logging.ERROR)
    logger = logging.getLogger("weasyprint")
    logger.addHandler(errors)
    gc.disable()  # layout makes many objects and little garbage
    try:
        fetcher = weasyprint.URLFetcher(allowed_protocols=["data"])
        document = weasyprint.HTML(string=html, url_fetcher=fetcher).render()
        pdf: bytes = document.write_pdf(finisher=_use_standard_encodings)
    finally:
        gc.enable()
        logger.removeHandler(errors)
    if errors.buffer:
        raise RunError(f"the PDF could not be drawn: {errors.buffer[0].getMessage()[:200]}")
    return pdf, {
        name: Place(
            number, *(_POINTS_PER_PIXEL * x for x in (left, page.height - low, right - left))
        )
        for number, page in enumerate(document.pages)
        for name, (left, _, right, low) in page.anchors.items()
    }


def paste(pdf: bytes, drawings: Iterable[tuple[Place, bytes]]) -> bytes:
    """Puts each drawing, a PDF of one page, at its place in `pdf`, scaled to the place's width."""
    from pypdf import PdfReader, PdfWriter  # a sheet of one chapter needs no pasting

    document = PdfWriter(clone_from=io.BytesIO(pdf))
    for place, drawing in drawings:
        page, [source] = document.pages[place.page], PdfReader(io.BytesIO(drawing)).pages
        scale = place.width / source.mediabox.width
        page.merge_transformed_page(source, (scale, 0, 0, scale, place.left, place.bottom))
        page.compress_content_streams()
    document.pdf_header = "%PDF-1.7"  # as WeasyPrint has it
    document.write(saved := io.BytesIO())
    return saved.getvalue()


def _use_standard_encodings(_document: object, pdf: Any) -> None:
    """Keeps the text extractable when no font has one of its characters, such as an emoji.

    WeasyPrint gives that font an encoding of its own, with which many readers lose all its text.
    """
    for part in pdf.objects:
        if isinstance(part, dict) and part.get("Subtype") == "/Type0":
            part["Encoding"] = "/Identity-H"
