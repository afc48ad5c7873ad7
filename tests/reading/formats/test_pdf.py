"""A PDF gives the tables of the source that it was printed from."""

import io
import random
from pathlib import Path

import pypdf
import pytest
import weasyprint

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.grid import read_grids
from tests.reading.formats.grids import grids_in, lines, texts

DOCUMENTS = Path(__file__).parents[2] / "data" / "documents"
STYLES = {
    "bare": "",
    "grid": "table {border-collapse: collapse} td, th {border: 1px solid; padding: 3px 6px}",
    "boxes": "table, td, th {border: 1px solid}",
    "booktabs": "table {border-collapse: collapse; border-top: 2px solid; border-bottom: 2px solid}"
    "thead {border-bottom: 1px solid} td, th {padding: 2px 9px; text-align: center}",
    "striped": "table {width: 100%; border-collapse: collapse} tr:nth-child(odd) {background: #eee}"
    "td, th {padding: 8px; text-align: right; vertical-align: bottom; border-top: 1px solid #ccc}",
    "narrow": "td, th {padding: 2px 8px; width: 3em; vertical-align: top}"
    "caption {caption-side: bottom}",
}


def printed(page, style=""):
    return weasyprint.HTML(string=f"<style>{style}</style>{page}").write_pdf()


def tables(grids):
    return [[line.replace("^", "").replace(" ", "") for line in lines(g)] for g in grids if g.rows]


def random_table(chance):
    groups = chance.sample(["Two players", "Joker deck", "Shin costs 2"], chance.randint(0, 3))
    names = chance.sample(["Dealer wins", "Turns", "Mean maid picks", "P1"], chance.randint(2, 3))
    names *= len(groups) or 1
    above = "".join(f"<th colspan={len(names) // len(groups)}>{group}" for group in groups)
    head = f"<tr><th>{above}" * (len(groups) > 1) + "<tr><th>Cards<th>" + "<th>".join(names)

    def number():
        digits = f"{chance.random() * 10 ** chance.randint(0, 2):.{chance.randint(1, 3)}f}"
        return chance.choice([digits] * 6 + ["", f"{digits}%", f"{digits}<sup>2</sup>", "19/35"])

    rows = (
        f"<tr><td>{n}<td>0.5" + "".join(f"<td>{number()}" for _ in names[1:])
        for n in range(1, chance.randint(2, 7))
    )
    return f"<table><caption>Table 1. Odds</caption><thead>{head}</thead>{''.join(rows)}</table>"


@pytest.mark.parametrize("style", STYLES)
def test_random_tables_survive_printing(style):
    chance = random.Random(style)
    page = "<p>The next table has other games, and it too is rounded.</p>".join(
        random_table(chance) for _ in range(4)
    )
    found = grids_in(
        printed(page, "body {font-size: 8pt} table {break-inside: avoid}" + STYLES[style])
    )
    assert tables(found) == tables(grids_in(page))
    assert [texts(grid.captions) for grid in found if grid.rows] == [["Table 1. Odds"]] * 4


@pytest.mark.parametrize("name", ["page_chromium.pdf", "page_writer.pdf"])
def test_browsers_and_word_processors_print_the_tables_of_the_page(name):
    found, page = read_grids(DOCUMENTS / name), read_grids(DOCUMENTS / "page.html")
    assert [texts(grid.captions) for grid in found] == [texts(grid.captions) for grid in page]
    # In Chromium's, a page ends within the fourth table's last merged cell.
    for n in (0, 1, 2, 4):
        assert lines(found[n]) == lines(page[n])
    assert texts(found[-1].prose) == texts(page[-1].prose)


def test_tex_prints_the_tables_of_the_source_in_two_columns():
    found, source = read_grids(DOCUMENTS / "paper.pdf"), read_grids(DOCUMENTS / "paper.tex")
    expected = tables(source)
    expected[2][0] = "Coins|Players|Players"  # no rule parts the corner from the cell below it
    assert tables(found) == expected
    for number, (ours, theirs) in enumerate(zip(found[:-1], source[:-1], strict=True), 1):
        caption, *notes = texts(theirs.captions)
        assert texts(ours.captions) == [f"Table {number}: {caption}", *notes]
        assert texts(ours.headings) == texts(theirs.headings)


@pytest.mark.parametrize("head", ["thead", "tbody"])
def test_a_table_keeps_its_header_and_caption_over_pages(head):
    rows = "".join(f"<tr><td>{n}<td>0.{n}" for n in range(1, 41))
    page = f"<table><caption>Three players</caption><{head}><tr><th>n<th>x</{head}>{rows}</table>"
    margins = (
        "@page {size: A6; @top-left {content: 'Odds'} @bottom-center {content: counter(page)}}"
    )
    table, prose = grids_in(printed(page, margins))
    assert (lines(table), texts(table.captions)) == (lines(*grids_in(page)), ["Three players"])
    assert table.rows[-1][1].place == "page 3, table 1, row 41, column 2"
    assert texts(prose.prose) == ["Odds"]


def test_a_table_on_its_side_is_read():
    page = random_table(random.Random(1))
    turned = printed(page, "table {transform: translate(0, 400px) rotate(-90deg); font-size: 6pt}")
    assert tables(grids_in(turned)) == tables(grids_in(page))


@pytest.mark.parametrize("line", ["overline", "line-through"])
def test_digits_with_a_line_over_or_through_them_are_unclear(line):
    page = f"<table><tr><th>n<th>x<tr><td>2<td>0.2<a style='text-decoration:{line}'>6</a>"
    page += "<tr><td><u>3</u><td><u>0.14</u><tr><td>4<td>0.34"
    (grid,) = grids_in(printed(page, STYLES["boxes"]))
    assert [cell.place for row in grid.rows for cell in row if cell.unclear] == [
        "page 1, table 1, row 2, column 2"
    ]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_only_what_lies_in_the_crop_box_is_read(turn):
    writer = pypdf.PdfWriter(clone_from=DOCUMENTS.parent / "inputs" / "pages" / "cropped.pdf")
    writer.pages[0].rotate(turn)
    writer.write(stream := io.BytesIO())
    assert tables(grids_in(stream.getvalue())) == [
        ["pairs|dealerwins", "1|0.667", "2|0.600", "4|0.543"]
    ]


def blank(pages, password=None):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(99, 99)
    if password:
        writer.encrypt(password)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("pages", "password", "cause"),
    [
        (1, None, "holds no text, so it may be a scan; run text recognition"),
        (1, "secret", "locked with a password"),
        (limits.PAGES.most + 1, None, "over the limit of 1,000 pages"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_what_to_do(pages, password, cause):
    with pytest.raises(InputError, match=cause):
        grids_in(blank(pages, password))


def test_two_lines_of_a_cell_stay_one_cell():
    cell = "<td>0.54<br><small>(0.01)</small>"
    page = (
        f"<table><tr><th>Cards<th>Dealer<th>Note<tr><td>9{cell}<td>a<tr><td>11{cell}<td>b</table>"
    )
    assert tables(grids_in(printed(page, "td {vertical-align: top}"))) == tables(grids_in(page))


def test_headers_at_the_left_of_their_groups_span_them():
    groups = "<tr><th><th colspan=2>Joker<th colspan=2>Queen<th>"
    page = f"<table>{groups}<tr><td>n{'<td>Dealer wins<td>Turns' * 2}<td>x<tr>{'<td>1' * 6}</table>"
    assert tables(grids_in(printed(page, "th {text-align: left}"))) == tables(grids_in(page))


SMALL = "<table><tr><th>Cards<th>Dealer wins<tr><td>9<td>0.543<tr><td>11<td>0.538</table>"


@pytest.mark.parametrize(
    ("page", "style"),
    [
        (
            f"{SMALL}<p>{'We played all afternoon and nobody could say why. ' * 4}",
            "p {margin: 0} table {border-spacing: 9px 0} td {padding: 0}",
        ),
        (f"<ol><li>Deal 9 cards<li>Discard 2 pairs</ol>{SMALL}<ul><li>Draw 1<li>Drop 2</ul>", ""),
        (SMALL.replace("0.543", "0.543<b>±</b>0.01"), "b {margin: 0 .25em; font-weight: normal}"),
        (f"{SMALL}<table><tr><td>13<td>0.533<tr><td>15<td>0.529</table>", "table {margin: 6em}"),
    ],
    ids=["prose just below", "lists", "spaced sign", "a wide gap"],
)
def test_a_table_is_told_from_what_stands_near_it(page, style):
    assert tables(grids_in(printed(page, style))) == tables(grids_in(page))


def grouped(names):
    """Two players over two columns, and three over three, with no rules."""
    groups = "<td colspan=2>Two players<td colspan=3>Three players"
    return f"<table><tr><td>{groups}<tr><td>Coins<td>{'<td>'.join(names)}<tr><td>2{'<td>0.543' * 5}"


@pytest.mark.parametrize("align", ["left", "center", "right"])
@pytest.mark.parametrize("width", ["auto", "100%"])
def test_uneven_groups_whose_names_start_again_get_their_own_columns(align, width):
    page = grouped(["P1", "P2", "P1", "P2", "P3"])
    style = f"table {{width: {width}}} [colspan] {{text-align: {align}}}"
    (grid,) = grids_in(printed(page, style))
    assert texts(grid.rows[0][:5]) == ["", *["Two players"] * 2, *["Three players"] * 2]
    assert texts(grid.rows[2]) == ["2", *["0.543"] * 5]


def test_a_column_that_may_belong_to_either_group_is_not_checked():
    page = grouped(["Spins", "Pot", "Turns", "Gain", "Loss"])
    style = "table {width: 100%} [colspan] {text-align: center}"
    (grid,) = grids_in(printed(page, style))
    above, _, numbers = grid.rows
    truth = ["Two players"] * 2 + ["Three players"] * 3
    assert numbers[2].unclear or numbers[3].unclear
    for head, number, group in zip(above[1:], numbers[1:], truth, strict=True):
        assert number.unclear or head.text == group
