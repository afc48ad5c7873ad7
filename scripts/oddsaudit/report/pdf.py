"""HTML to PDF, with nothing fetched from outside the page and no error passed over."""

import contextlib
import gc
import io
import logging
from logging.handlers import BufferingHandler
from typing import Any

from oddsaudit.base.errors import RunError

_MISSING_PANGO = (
    "the PDF needs the Pango library. Install it with `apt install libpango-1.0-0 "
    "libpangoft2-1.0-0 libharfbuzz-subset0`, `dnf install pango` or `brew install pango`"
)


def load_weasyprint() -> Any:
    """Imports WeasyPrint, which is slow. Raises RunError if Pango is missing."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise RunError(_MISSING_PANGO) from None
    return weasyprint


def to_pdf(html: str) -> bytes:
    """Lays out a page as a PDF. Raises RunError if Pango is missing or an image is broken."""
    weasyprint = load_weasyprint()
    # WeasyPrint only logs a broken image, and would leave a hole in the page.
    errors = BufferingHandler(capacity=10**6)
    errors.setLevel(logging.ERROR)
    logger = logging.getLogger("weasyprint")
    logger.addHandler(errors)
    gc.disable()  # layout makes many objects and little garbage
    try:
        fetcher = weasyprint.URLFetcher(allowed_protocols=["data"])
        page = weasyprint.HTML(string=html, url_fetcher=fetcher)
        pdf: bytes = page.write_pdf(finisher=_use_standard_encodings)
    finally:
        gc.enable()
        logger.removeHandler(errors)
    if errors.buffer:
        raise RunError(f"the PDF could not be drawn: {errors.buffer[0].getMessage()[:200]}")
    return pdf


def _use_standard_encodings(_document: object, pdf: Any) -> None:
    """Keeps the text extractable when no font has one of its characters, such as an emoji.

    WeasyPrint gives that font an encoding of its own, with which many readers lose all its text.
    """
    for part in pdf.objects:
        if isinstance(part, dict) and part.get("Subtype") == "/Type0":
            part["Encoding"] = "/Identity-H"
