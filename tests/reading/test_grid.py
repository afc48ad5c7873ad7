"""Bytes become the same cells in any encoding, and what is no table is refused by name."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.grid import read_grids
from oddsaudit.reading.formats.opening import OpenFile
from tests.reading.tables import workbook

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


def texts(source):
    (grid,) = read_grids(source)
    return [[cell.text for cell in row] for row in grid.rows]


def archive(name, chunks):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("xl/workbook.xml" if name.startswith("xl/") else "mimetype", "")
        with packed.open(name, "w") as part:
            part.writelines(chunks)
    return stream.getvalue()


def test_a_log_is_one_column_that_keeps_its_line_numbers():
    (grid,) = read_grids(INPUTS / "spin_log.txt")
    assert [(cell.text, cell.line) for (cell,) in grid.rows[3:5]] == [("ש", 4), ("hey", 6)]
    assert len(grid.rows) == 12


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1255"]
)
def test_hebrew_survives_its_encodings(save, encoding):
    assert texts(save("נ\r\nגימל\r\nש\r\n".encode(encoding))) == [["נ"], ["גימל"], ["ש"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["à côté", "1±2", "½", "–0.5", "5\u00a0%", "£1", "0.5†"])
def test_accents_and_signs_survive_their_encodings(save, text, encoding):
    assert texts(save(f"{text};1\n".encode(encoding))) == [[text, "1"]]


@pytest.mark.parametrize(
    ("text", "declared", "encoding"),
    [
        ("−2", "windows-1252", "utf-8"),
        ("Łódź", "iso-8859-2", "iso-8859-2"),
        ("–2", "ascii", "cp1252"),
    ],
)
def test_a_page_is_read_as_it_declares_unless_it_is_utf_8(save, text, declared, encoding):
    page = f"<meta charset={declared}><table><tr><td>{text}<td>1</table>"
    assert texts(save(page.encode(encoding))) == [[text, "1"]]


def test_a_small_table_keeps_its_minus_sign(save):
    assert texts(save("seat,net\n1,−2\n")) == [["seat", "net"], ["1", "−2"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shift", range(5))
def test_a_stream_keeps_its_encoding_wherever_its_start_ends(encoding, shift):
    text = "1" * shift + "−2\n" * 60_000
    assert OpenFile([text.encode(encoding)], "log").lines().read() == text


def test_a_file_in_gzip_is_unpacked(save):
    assert texts(save(gzip.compress(b"a,1"))) == [["a", "1"]]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("sep=:\na:b\n1:2,5", [["a", "b"], ["1", "2,5"]]),
        ("A, b, c\na;b\n1;2,5\nD, e", [["A, b, c"], ["a", "b"], ["1", "2,5"], ["D, e"]]),
        ("a,b,c\nx&amp;,1,2", [["a", "b", "c"], ["x&amp;", "1", "2"]]),
        ("A; b\na,b\n1,x; y", [["A; b"], ["a", "b"], ["1", "x; y"]]),
        ('a, "b, c"\r1, "2,5"\r', [["a", "b, c"], ["1", "2,5"]]),
        ("\x1b[1m| a \\| b | c |\x1b[0m\n|-|-|\n| 1 | |", [["a | b", "c"], ["1", ""]]),
        ("|a|b|\n|-|-|\n<!--\n|7|8|\n-->\n|1|2<!-- 3 -->|", [["a", "b"], ["1", "2"]]),
        ("\u200ea\t\u00a0b\ufeff\n1\t2\x1a", [["a", "b"], ["1", "2"]]),
    ],
)
def test_the_separator_is_the_one_that_sets_numbers_apart(save, content, rows):
    assert texts(save(content)) == rows


def test_a_cell_knows_its_physical_line(save):
    (grid,) = read_grids(save('sep=,\n\n"a\nb",1\nc,2'))
    assert [[cell.line for cell in row] for row in grid.rows] == [[3, 4], [5, 5]]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("a;1".encode("utf-16"))))
    assert texts("-") == [["a", "1"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf ,,\r\n\r\n", "is empty"),
        (bytes(range(256)), "binary"),
        (b"a,1\nb\0,2\n", "line 2: this is no text"),
        (b"%PDF-1.7\n", "damaged"),
        (b"\x89PNG\r\n", "a picture holds no text"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (archive("META-INF/manifest.xml", [b"<manifest:encryption-data/>"]), "password"),
        (archive("_rels/.rels", [b"http://purl.oclc.org/ooxml/officeDocument"]), "Strict Open XML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (b"<!DOCTYPE html><table>", "is empty"),
        (archive("content.xml", [b"<a/>"]), "save it as .xlsx"),
        ("a,1".encode("utf-16")[:-1], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_by_name(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_grids(save(content))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_grids(tmp_path / "none.csv")
    with pytest.raises(InputError, match="a folder"):
        read_grids(tmp_path)


@pytest.mark.parametrize(
    ("limit", "make"),
    [
        (limits.ROWS, lambda n: "1,2\n" * n),
        (limits.COLUMNS, lambda n: "1," * n),
        (limits.CELLS, lambda n: ("1," * 500 + "\n") * (n // 500 + 1)),
        (limits.CELL_LENGTH, lambda n: "1," + "x" * n),
        (limits.CELL_LENGTH, lambda n: "1,2\n1," + "x" * 20 * n),
        (limits.COLUMNS, lambda n: workbook(Wide=[[1] * n])),
        (limits.CELL_LENGTH, lambda n: workbook(Long=[["x" * n]])),
        (limits.ROWS, lambda n: archive("xl/worksheets/sheet1.xml", [b"<row></row>" * n])),
        (limits.LINE, lambda n: "x" * n),
        (limits.MARKUP, lambda n: archive("xl/styles.xml", [b"<a/>" * n])),
        (limits.MARKUP, lambda n: "<html>" + "<br>" * n),
        (limits.ROWS, lambda n: "[" + "[1]," * n + "[1]]"),
        (limits.CELL_LENGTH, lambda n: f'{{"a": "{"x" * n}", "b": [[1], [2]]}}'),
        (
            limits.CAPTIONS,
            lambda n: json.dumps({"a": "x" * 5000} | {k: [[1], [2]] for k in range(n // 5000)}),
        ),
        (limits.UNPACKED_BYTES, lambda n: archive("xl/a.xml", [b" " * 10**6] * (n // 10**6 + 1))),
    ],
    ids=lambda value: getattr(value, "unit", ""),
)
def test_one_past_a_limit_is_refused(save, limit, make):
    with pytest.raises(InputError, match=f"over the limit of {limit.most:,}"):
        read_grids(save(make(limit.most + 1)))


def test_a_file_that_is_too_large_is_refused(save):
    path = save("")
    with path.open("wb") as stream:
        stream.truncate(limits.BYTES.most + 1)
    with pytest.raises(InputError, match="over the limit of 100,000,000 bytes"):
        read_grids(path)
