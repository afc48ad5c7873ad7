"""An article's audit against its library's own extraction, and its growth with its size."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import weasyprint

from benchmarks.measuring import Row, run_process
from oddsaudit import exact

_AUDIT = (sys.executable, "-m", "oddsaudit", "audit")
_PLAIN_TABLE = Path(__file__).parents[1] / "tests" / "data" / "inputs" / "side_by_side.csv"
_PDFPLUMBER = """import pdfplumber, sys
for page in pdfplumber.open(sys.argv[1]).pages:
    page.extract_text(), page.extract_tables(), page.close()"""
_LXML = """import lxml.html, sys
root = lxml.html.parse(sys.argv[1]).getroot()
[part.text_content() for part in root.iter("p", "td", "th")]"""
_STYLE = (
    "<style>body {font-size: 8pt} section {break-after: page} table {border-collapse: collapse} "
    "td, th {border: 1px solid; padding: 1px 6px}</style>"
)
_PARAGRAPH = (
    "<p>We played all afternoon, and the dealer was left with the maid in 45.5% of our games. "
    + "It soon seemed that the seat matters, though nobody at the table could say why. " * 5
    + "</p>"
)


def measure() -> Iterator[Row]:
    section = _section()
    plain = _seconds([*_AUDIT, str(_PLAIN_TABLE)])

    def pdf(pages: int) -> bytes:
        return bytes(weasyprint.HTML(string=_STYLE + section * pages).write_pdf())

    def web_page(megabytes: int) -> bytes:
        return (_STYLE + section * (megabytes * 10**6 // len(section))).encode()

    yield from _rows("a PDF of {} pages", pdf, 30, _PDFPLUMBER, plain)
    yield from _rows("a web page of {} MB", web_page, 1, _LXML, plain)


def _rows(
    what: str, make: Callable[[int], bytes], size: int, extraction: str, plain: float
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        small.write_bytes(make(size))
        large.write_bytes(make(10 * size))
        ours = _seconds([*_AUDIT, str(small)])
        theirs = _seconds([sys.executable, "-c", extraction, str(small)])
        yield Row(
            f"Audit of {what.format(size)}, against its library's extraction and a plain audit",
            f"{ours:.2f} s against {theirs:.2f} s + {plain:.2f} s",
            ours / (theirs + plain),
            at_most=3,
        )
        tenfold = _seconds([*_AUDIT, str(large)], repeats=1)
    yield Row(
        f"Audit of {what.format(10 * size)} against {size}",
        f"{tenfold:.1f} s against {ours:.2f} s",
        tenfold / ours,
        at_most=11,
    )


def _section() -> str:
    """A page's worth: five paragraphs, and a table of 20 right numbers."""
    rows = ""
    for cards in range(3, 23, 2):
        values = exact("old_maid", cards=cards).groupby("metric")["value"].first()
        rows += (
            f"<tr><td>{cards}<td>{values['dealer_wins']:.1%}<td>{values['maid_holder_wins']:.1%}"
        )
    header = "<caption>Two players</caption><tr><th>Cards<th>Dealer wins<th>Maid holder wins"
    return f"<section><h2>Old Maid</h2>{_PARAGRAPH * 5}<table>{header}{rows}</table></section>"


def _seconds(command: Sequence[str], repeats: int = 3) -> float:
    return min(run_process(command).cpu_seconds for _ in range(repeats))
