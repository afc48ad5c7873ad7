"""Word documents and workbooks give the cells that their programs show."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.grid import read_grids
from oddsaudit.reading.spins.reader import read_spins
from tests.reading.formats.grids import grids_in, lines, only_table, texts
from tests.reading.tables import workbook
from tests.reading.test_workbooks import edited

DOCUMENTS = Path(__file__).parents[2] / "data" / "documents"


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def ods(rows, styles=""):
    spaces = " ".join(
        f'xmlns:{part}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"'
        for part in ("office", "table", "text", "style")
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}>{styles}<office:body><office:spreadsheet>"
            f'<table:table table:name="3 players">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


def ods_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def test_a_word_document_gives_the_tables_of_the_page_that_it_was_made_from():
    page, word = (read_grids(DOCUMENTS / name) for name in ("page.html", "page.docx"))
    for ours, theirs in zip(page, word, strict=True):
        assert (lines(ours), ours.captions, ours.prose) == (
            lines(theirs),
            theirs.captions,
            theirs.prose,
        )
        assert texts(ours.headings[1:]) == texts(theirs.headings)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("54.3") + run("2", '<w:vertAlign w:val="superscript"/>'), "54.3²"),
        (run("54.3") + run("2", '<w:position w:val="6"/>'), "54.3²"),
        (run("10") + '<w:r><w:footnoteReference w:id="7"/></w:r>', "10⁽¹⁾"),
        (f"<w:del>{run('41')}</w:del><w:ins>{run('14')}</w:ins>{run('.3')}", "14.3"),
        (run("9", "<w:vanish/>") + run("5", '<w:strike w:val="0"/>'), "5"),
        (run("5") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("2"), "5±2"),
        (
            "<m:oMath><m:r><m:t>1</m:t></m:r><m:f><m:fPr/><m:num><m:r><m:t>1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>7</m:t></m:r></m:den></m:f></m:oMath>",
            "1 1/7",
        ),
        ("<m:rad><m:deg/><m:e><m:r><m:t>12</m:t></m:r></m:e></m:rad>", "⟦root⟧12"),
        ("<m:phant><m:e><m:r><m:t>0</m:t></m:r></m:e></m:phant>", "⟦equation⟧0"),
        ('<w:r><w:sym w:char="F0D6"/></w:r>' + run("12"), "⟦unknown glyph⟧12"),
        (run("0.2") + r"<w:r><w:instrText>EQ \x\to(6)</w:instrText></w:r>", "0.2⟦equation field⟧"),
        ("<w:r><w:object/></w:r>" + run("12"), "⟦picture⟧12"),
        (run("5") + run("0", '<w:color w:val="FFFFFF"/>'), "5⟦text set apart⟧0"),
    ],
)
def test_word_never_joins_a_mark_to_a_number(runs, text):
    document = docx.Document()
    first, second = document.add_table(1, 2).rows[0].cells
    first.text = "a"
    second._tc.append(parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    assert only_table(saved(document)) == [f"a|{text}"]


@pytest.mark.parametrize(
    ("kind", "value", "shown", "text"),
    [
        ("percentage", "0.542857", "54,3 %", "54.3%"),
        ("float", "1.142857", "1,143", "1.143"),
        ("float", "1143.2", "1.143", "1143"),
        ("float", "0.6", "0.600", "0.600"),
        ("currency", "-1143.25", "(kr. 1.143,25)", "-1143.25"),
        ("float", "0.000012", "1,20E-05", "1.20E-05"),
        ("float", "1.142857142857143", "1 1/7", "8/7"),
        ("float", "0.25", "###", "0.25"),
        ("float", "8.04", "1 in 8,0", "1 in 8.0"),
        ("float", "1.04", "1 in 1,0", "1 in 1.0"),
        ("float", "543", "543‰", "⟦number format⟧543‰"),
    ],
)
def test_an_ods_number_has_the_digits_shown_in_any_locale(kind, value, shown, text):
    cell = ods_cell(shown, f'office:value-type="{kind}" office:value="{value}"')
    assert only_table(ods(ods_row(cell))) == [text]


@pytest.mark.parametrize(
    ("shown", "attributes", "cause"),
    [
        ("5/9", 'office:value-type="float" office:value="0.5428"', "shows 5/9 but holds 0.5428"),
        ("5", 'office:value-type="float" office:value="5400"', "not understood (number format)"),
        ("3/5", 'office:value-type="date" office:date-value="2024-03-05"', "holds the date"),
        ("", 'table:formula="of:=3/5"', "without a saved result"),
    ],
)
def test_an_ods_cell_without_a_usable_number_says_why(shown, attributes, cause):
    (grid,) = grids_in(ods(ods_row(ods_cell(shown, attributes))))
    assert cause in grid.rows[0][0].fault


def test_a_word_document_with_macros_is_read():
    document = docx.Document()
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "a1", strict=True):
        cell.text = text
    document.part._content_type = "application/vnd.ms-word.document.macroEnabled.main+xml"
    assert only_table(saved(document)) == ["a|1"]


def test_struck_cells_and_styled_empty_rows_of_a_workbook_are_left_out():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Odds=[["a_x000D_\nb", "c"], [1, 2]])))
    book.active["B2"].font = Font(strike=True)
    empty = b'<row r="3" s="1"><c r="A3" s="1"/></row>' * (limits.ROWS.most + 1)
    assert only_table(edited(saved(book), b"(?=</sheetData>)", empty)) == ["a\nb|c", "1"]


def test_an_ods_cell_keeps_marks_apart_and_loses_what_is_struck_out():
    looks = {"up": 'text-position="super 58%"', "out": 'text-line-through-style="solid"'}
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties style:{look}/></style:style>'
        for name, look in looks.items()
    )
    text = '<text:span text:style-name="out">7</text:span>0.6<text:span text:style-name="up">1'
    cells = ods_cell(f"{text}</text:span>") + ods_cell("9", 'table:style-name="out"')
    assert only_table(ods(ods_row(cells), styles)) == ["0.6¹"]


def test_ods_repeats_and_merged_cells_take_their_places():
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    first = ods_cell("a", 'table:number-rows-spanned="3"') + ods_cell(
        "b", 'table:number-columns-repeated="2"'
    )
    rows = ods_row(first + rest) + ods_row("<table:covered-table-cell/>" + ods_cell("1"), 2)
    (grid,) = grids_in(ods(rows + ods_row(rest, 10**6)))
    assert (lines(grid), texts(grid.captions)) == (["a|b|b", "^a|1", "^a|1"], ["3 players"])
    with pytest.raises(InputError, match="500,000 rows"):
        grids_in(ods(ods_row(ods_cell("1"), 10**9)))


def test_a_workbook_has_merged_cells_and_its_sheets_names():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Sheet1=[["a", None, "b"], [1, 2, 3]], Joker=[[1]]))
    )
    book["Sheet1"].merge_cells("A1:B1")
    first, second = grids_in(saved(book))
    assert lines(first) == ["a|^a|b", "1|2|3"]
    assert (first.captions, texts(second.captions)) == ((), ["Joker"])


def test_a_formulas_zero_is_a_placeholder_in_a_workbook_that_asks_to_be_recalculated():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Odds=[["=3/5", 0]])))
    for asks in (True, False):
        book.calculation.fullCalcOnLoad = asks
        (grid,) = grids_in(edited(saved(book), rb"<v ?/>|<v></v>", b"<v>0</v>"))
        assert ["recalculate" in cell.fault for cell in grid.rows[0]] == [asks, False]


def xlsx_hiding(rows, line, column):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Odds=rows)))
    book.active.row_dimensions[line].hidden = True
    book.active.column_dimensions["ABCDE"[column - 1]].hidden = True
    return saved(book)


def ods_hiding(rows, line, column):
    xml = f'<table:table-column table:number-columns-repeated="{column - 1}"/>'
    xml += '<table:table-column table:visibility="collapse"/>'
    for number, row in enumerate(rows, 1):
        visibility = "filter" if number == line else "visible"
        cells = "".join(map(ods_cell, row))
        xml += f'<table:table-row table:visibility="{visibility}">{cells}</table:table-row>'
    return ods(xml)


@pytest.mark.parametrize("hiding", [xlsx_hiding, ods_hiding])
def test_numbers_in_hidden_rows_and_columns_are_listed_and_not_checked(read, hiding):
    rows = [["cards", "turns", "dealer wins"], [9, 0.1, 0.543], [11, 0.2, 0.9], [13, 0.3, 0.533]]
    reading = read(hiding(rows, line=3, column=2))
    assert [claim.printed.text for claim in reading.claims] == ["0.543", "0.533"]
    assert [number.printed for number in reading.unchecked] == ["0.1", "0.2", "0.9", "0.3"]
    assert all("a hidden row or column" in number.reason for number in reading.unchecked)


def test_a_hidden_column_of_parameters_still_holds_for_the_numbers_that_show(read):
    rows = [["cards", "dealer wins"], [9, 0.543], [11, 0.9], [13, 0.533]]
    claims = read(xlsx_hiding(rows, line=3, column=1)).claims
    found = [(claim.case.params.pairs, claim.printed.text) for claim in claims]
    assert found == [(4, "0.543"), (6, "0.533")]


def test_a_pattern_checks_no_hidden_row(read):
    rows = [["Old Maid"], ["With 9 cards: 0.543"], ["With 11 cards: 0.9"]]
    reading = read(
        xlsx_hiding(rows, line=3, column=2), patterns=["With {cards} cards: {dealer_wins}"]
    )
    assert [claim.printed.text for claim in reading.claims] == ["0.543"]
    assert "0.9" in [number.printed for number in reading.unchecked]


def test_hidden_spins_are_counted_with_a_remark(save):
    rows = [["top", "nun", "gimel", "hay", "shin"], ["clay", 1, 2, 3, 4], ["wood", 5, 6, 7, 8]]
    spins = read_spins(save(xlsx_hiding(rows, line=3, column=2)))
    assert [top.counts for top in spins.tops] == [(1, 2, 3, 4), (5, 6, 7, 8)]
    assert spins.remarks == (
        "t.csv, sheet Odds, cell B1: hidden rows and columns were read like the others",
    )
