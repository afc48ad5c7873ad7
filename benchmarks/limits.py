"""How long, and in how much memory, `audit` refuses a file that is just past each limit."""

import gzip
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, repeat
from multiprocessing import get_context
from pathlib import Path

from benchmarks.measuring import Row
from oddsaudit.reading.formats import limits

_SECONDS, _MEGABYTES = 3, 500
_ROWS, _CELLS = limits.ROWS.most + 1, limits.CELLS.most + 1
_ODS = " ".join(
    f'xmlns:{part}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"'
    for part in ("office", "table", "text")
)
_ODS_CELL = "<table:table-cell {}><text:p>1</text:p></table:table-cell>"
_ODS_ROW = "<table:table-row {}>{}</table:table-row>"


def _archive(kind: str, part: str, pieces: Iterable[str]) -> bytes:
    """An office file of that kind, with one part replaced."""
    import docx
    import openpyxl

    blank, packed = io.BytesIO(), io.BytesIO()
    (docx.Document() if kind == "docx" else openpyxl.Workbook()).save(blank)
    with zipfile.ZipFile(blank) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        if kind == "ods":
            new.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        for name in sorted(set(old.namelist()) - {part}) if kind != "ods" else ():
            new.writestr(name, old.read(name))
        with new.open(part, "w") as stream:
            stream.writelines(map(str.encode, pieces))
    return packed.getvalue()


def _xlsx(rows: Iterable[str], after: str = "") -> bytes:
    start = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    pieces = chain([start, "<sheetData>"], rows, [f"</sheetData>{after}</worksheet>"])
    return _archive("xlsx", "xl/worksheets/sheet1.xml", pieces)


def _ods(rows: Iterable[str]) -> bytes:
    start = f"<office:document-content {_ODS}><office:body><office:spreadsheet><table:table>"
    end = "</table:table></office:spreadsheet></office:body></office:document-content>"
    return _archive("ods", "content.xml", chain([start], rows, [end]))


def _docx(body: Iterable[str]) -> bytes:
    start = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    pieces = chain([start, "<w:body>"], body, ["</w:body></w:document>"])
    return _archive("docx", "word/document.xml", pieces)


def _pdf(pages: int) -> bytes:
    import pypdf

    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(99, 99)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


_FILES: dict[str, Callable[[], bytes | str]] = {
    "bytes": lambda: "1" * (limits.BYTES.most + 1),
    "bytes, in gzip": lambda: gzip.compress(b"1" * 2 * limits.BYTES.most, 1),
    "rows of text": lambda: "9,0.543\n" * _ROWS,
    "cells of CSV": lambda: ("0.543," * 99 + "1\n") * (_CELLS // 100 + 1),
    "cells between spaces": lambda: ("0.543 " * 100 + "\n") * (_CELLS // 100 + 1),
    "columns of CSV": lambda: "0.543," * 7_000_000,
    "a cell of 99 MB": lambda: "9,0.543\n9," + "x" * 99_000_000,
    "a line of 99 MB": lambda: "x " * 49_000_000,
    "rows of JSON": lambda: "[" + '{"cards": 9, "dealer_wins": 0.543},' * 2_000_000 + "{}]",
    "cells of JSON": lambda: "[" + ("[" + "0.543," * 99 + "1],") * (_CELLS // 100 + 1) + "[]]",
    "a JSON caption": lambda: f'{{"a": "{"x" * 10**7}", "b": [{"[9, 0.543]," * 10**5}[9]]}}',
    "JSON captions": lambda: (
        "{" + ",".join(f'"a{n}":1,"b{n}":[{{"c":1}}]' for n in range(9999)) + "}"
    ),
    "rows of HTML": lambda: "<table>" + "<tr><td>9<td>0.543" * _ROWS,
    "elements of HTML": lambda: "<html>" + "<b>1</b>" * 12_000_000,
    "merged cells of HTML": lambda: "<table>" + "<tr><td colspan=999>1<td>1" * 9000,
    "LaTeX": lambda: r"\documentclass{article}" + "1 " * limits.LATEX.most,
    "a macro that uses itself": lambda: r"\documentclass{article}\def\a{\a\a}\a",
    "columns of LaTeX": lambda: r"\begin{tabular}{*{999}{*{999}{*{999}{c}}}}1\end{tabular}",
    "pages of a PDF": lambda: _pdf(20 * limits.PAGES.most),
    "unpacked bytes": lambda: _docx(repeat(" " * 10**6, 251)),
    "elements of Word": lambda: _docx(repeat("<w:p/>" * 10**5, 400)),
    "rows of .xlsx": lambda: _xlsx(repeat("<row><c><v>1</v></c></row>", _ROWS)),
    "cells of .xlsx": lambda: _xlsx(repeat(f"<row>{'<c><v>0.543</v></c>' * 100}</row>", 80_001)),
    "one row of .xlsx": lambda: _xlsx(["<row>", *repeat("<c/>" * 10**5, 600), "</row>"]),
    "a cell of .xlsx": lambda: _xlsx(["<row><c><v>", *repeat("1" * 10**6, 240), "</v></c></row>"]),
    "merged cells of .xlsx": lambda: _xlsx(
        ['<row><c r="A1"><v>1</v></c></row><row><c r="ALL9000"><v>1</v></c></row>'],
        '<mergeCells><mergeCell ref="A1:ALL8999"/></mergeCells>',
    ),
    "rows of .ods": lambda: _ods(repeat(_ODS_ROW.format("", _ODS_CELL.format("")), _ROWS)),
    "repeats of .ods": lambda: _ods(
        9
        * _ODS_ROW.format(
            'table:number-rows-repeated="999"',
            _ODS_CELL.format('table:number-columns-repeated="999"'),
        )
    ),
    "elements of .ods": lambda: _ods(repeat("<text:p/>" * 10**5, 270)),
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for what in _FILES:
            # A child inherits its parent's peak memory, so another process writes the file.
            with ProcessPoolExecutor(1, get_context("spawn")) as writer:
                writer.submit(_write, what, path).result()
            yield _refusal(what, ["audit", str(path)])
    yield _refusal("ranges", ["exact", "old_maid", "pairs=" + ",".join(["0..9999"] * 10_000)])


def _write(what: str, path: Path) -> None:
    content = _FILES[what]()
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _refusal(what: str, arguments: list[str]) -> Row:
    """The ratio is the larger share of the time and the memory that a refusal may take."""
    command = [sys.executable, "-m", "oddsaudit", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        message = process.stderr.read().decode() if process.stderr else ""
        usage = os.wait4(process.pid, 0)[2]
    if "limit" not in message and "at most" not in message:
        raise RuntimeError(f"{what} was not refused for a limit: {message[:300]}")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    share = max(seconds / _SECONDS, megabytes / _MEGABYTES)
    return Row(f"Refusal: {what}", f"{seconds:.1f} s, {megabytes:.0f} MB", share, at_most=1)
