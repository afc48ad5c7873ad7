"""Web pages and LaTeX give the cells that a reader sees."""

import subprocess
import sys

import pytest

from oddsaudit.base.errors import InputError
from tests.reading.formats.grids import grids_in, lines, only_table, texts

TABLE = "<table><tr><th>a<th>b<tr><td>1<td>2</table>"


def tabular(body, columns="ll"):
    return f"\\begin{{tabular}}{{{columns}}}{body}\\end{{tabular}}"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("54.3<sup>2</sup>", "54.3²"),
        ("0.54<sup>1,2</sup>", "0.54¹˒²"),
        ("0.54<a href='#fn1'>1</a>", "0.54¹"),
        ("0.54<span style='vertical-align: super'>1</span>", "0.54¹"),
        ("0.54<span class='c3'>1</span>", "0.54¹"),
        ("10<sup><a href='#n'>2</a></sup>", "10⁽²⁾"),
        ("5&times;10<sup>&minus;3</sup>", "5×10⁻³"),
        ("0.54<sub>3</sub>", "0.54⟦power or index⟧₃"),
        ("P<sub>1</sub>, 2<sup>nd</sup>", "P1, 2nd"),
        ("1<sup>1</sup>&frasl;<sub>7</sub>", "1 1/7"),
        ("<math><mn>1</mn><mfrac><mn>1</mn><mn>7</mn></mfrac></math>", "1 1/7"),
        (r"\(\frac{19}{35}\)", "19/35"),
        (r"<img class='latex' alt='\frac{3}{5}'>", "3/5"),
        ("<span style='display:none'>007</span>5<!-- 1 -->4", "54"),
        ("<del>41.3</del><ins>14.3</ins>", "14.3"),
        ("<p>54</p><p>3</p>", "54 3"),
        ("54<br>3<script>9</script>\x1b", "54 3"),
        ("$1.14 or $2", "$1.14 or $2"),
        ("0.2<span style='text-decoration:overline'>6</span>", "0.26\u0305"),
        ("<math><mn>0.</mn><mover><mn>3</mn><mo>˙</mo></mover></math>", "0.3\u0307"),
        ("<span style='text-decoration:overline'>0.26</span>", "⟦bar or dot⟧0.26"),
        ("1/2<sup>5</sup>", "1/2⟦power or index⟧⁵"),
        ("<img src=minus.png>0.7", "⟦picture⟧0.7"),
        ("<img src=crown.png> Dealer", "Dealer"),
        ("<x-tip>Dealer</x-tip>", "Dealer"),
        ("<span style='display:block'>0.54</span>", "0.54"),
        ("<span><math><mn>5</mn></math><span aria-hidden=true>5</span></span>", "5"),
        ("<link rel=stylesheet>0.54<a class=fn>1</a>", "0.54⟦a style from another file⟧1"),
        ("<link rel=stylesheet>0.54 <a class=se>(0.01)</a>", "0.54 (0.01)"),
        ("<link rel=stylesheet><a class=best>0.54</a>", "0.54"),
    ],
)
def test_a_page_never_joins_a_mark_to_a_number(source, text):
    style = "<style>.c3{vertical-align:super}</style>"
    assert only_table(f"{style}<table><tr><td>a<td>{source}</table>") == [f"a|{text}"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"54.3$^2$", "54.3²"),
        (r"$0.54^{1,2}$", "0.54¹˒²"),
        (r"$0.54^\dagger$", "0.54†"),
        (r"0.54\tnote{a}", "0.54ᵃ"),
        (r"10\footnotemark[2]", "10⁽²⁾"),
        (r"0.54\footnote{Of 3 games.}", "0.54¹"),
        (r"0.54\cite{k2016}\label{t1}", "0.54"),
        (r"$5\times 10^{-3}$", "5×10⁻³"),
        (r"$1\frac17$", "1 1/7"),
        (r"\phantom{0}5{,}4\,\%", "5,4 %"),
        (r"\SI{54.3}{\percent}", "54.3 %"),
        (r"\cellcolor{gray!20}\textcolor{red}{\bf 5}", "5"),
        (r"\makecell{Dealer\\wins}", "Dealer wins"),
        (r"\scaled{5}", r"⟦\scaled⟧5"),
        ("5% 4\n", "5"),
        (r"$0.\dot{1}4285\dot{7}$", "0.1\u030742857\u0307"),
        (r"$\frac{1}{2^5}$", "⟦fraction⟧1/2⟦power or index⟧⁵"),
        (r"\def\v{1}{\global\def\v{2}}\v", "2"),
        (r"\def\v{1}\ifx ab\def\v{2}\fi\v", "⟦macro ifx⟧ab⟦macro v⟧2"),
        (r"\result", r"⟦\result⟧"),
        (r"\gls{dealer} wins", r"\gls dealer wins"),
        (r"\let\old\textbf \renewcommand{\textbf}[1]{\old{-#1}}\textbf 5", "-5"),
        (r"\def\v{1}\providecommand{\v}{2}{\gdef\u{3}}\v\u", "13"),
        (r"\def\p(#1){#1}\p(5)", "⟦macro p⟧(5)"),
    ],
)
def test_latex_never_joins_a_mark_to_a_number(source, text):
    assert only_table(tabular(f"a & {source} \\\\")) == [f"a|{text}"]


def test_a_merged_cell_holds_for_its_range():
    page = "<table><tr><td rowspan=9>a<td colspan=2>b<tr><td>1<td rowspan=0>2<tr><td>3</table>"
    source = r"\multirow{3}{*}{a} & \multicolumn{2}{c}{b} \\ & 1 & \\ & 3 & \multirow{-2}*{2}"
    assert only_table(page) == only_table(tabular(source)) == ["a|b|^b", "^a|1|2", "^a|3|^2"]


def test_columns_that_print_one_number_are_one_cell():
    body = r"n & \multicolumn{2}{c}{x} & \multicolumn{2}{c}{y} \\ 9 & 54&3 & 34&3"
    assert only_table(tabular(body, "p{2cm}*{2}{r@{.}l}")) == ["n|x|y", "9|54.3|34.3"]


@pytest.mark.parametrize(
    ("before", "columns", "text"),
    [
        ("", r"l>{\bfseries\centering}c<{\%}", "54.28%"),
        ("", r"l>{$}c<{$}", "54.28"),
        ("", r"l>{$-}c<{$}", "⟦column type⟧54.28"),
        (r"\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}}", "lH", "⟦column type⟧54.28"),
        (r"\sisetup{round-mode=places}", "lS[round-precision=1]", "54.3"),
        (r"\usepackage[round-mode=figures]{siunitx}", "lS", "54"),
        (r"{\sisetup{round-mode=places}}", "lS[round-precision=1]", "54.28"),
        ("", "lS[table-format=2.1,table-auto-round]", "⟦siunitx's table-auto-round⟧54.28"),
        (r"\ifdefined\long ", "ll", "⟦macro ifdefined⟧ 54.28"),
    ],
)
def test_what_stands_outside_a_latex_cell_can_change_it(before, columns, text):
    assert only_table(before + tabular("a & 54.28", columns)) == [f"a|{text}"]


def test_a_hidden_table_is_named_and_not_read():
    (grid,) = grids_in(f"<div hidden>{TABLE}</div><div style='opacity:0'>{TABLE}</div>")
    assert grid.remarks == ("open file: 1 hidden table not read",)


def test_a_long_table_has_its_head_once():
    body = r"\caption{C}\\ a&b\\ \endfirsthead a&b\\ \endhead more&\\ \endfoot 1&2\\"
    (grid,) = grids_in(f"\\begin{{longtable}}{{ll}}{body}\\end{{longtable}}")
    assert (lines(grid), texts(grid.captions)) == (["a|b", "1|2"], ["C"])


@pytest.mark.parametrize(
    ("page", "captions"),
    [
        ("<p>Table 1. A</p>{0}<p>Table 2: B</p>{0}", [["Table 1. A"], ["Table 2: B"]]),
        ("{0}<p>Table 1. A</p>{0}<p>Table 2: B</p>", [["Table 1. A"], ["Table 2: B"]]),
        ("<p>Table 1 shows it.</p>{0}<p>So 3 players lose.</p>", [[]]),
        ("<p>We played. With 3 players:</p>{0}<p>* Rough.</p>", [["With 3 players:", "* Rough."]]),
        ("<p><b>Three players</b></p>{0}", [["Three players"]]),
        ("<figure>{0}<figcaption>A</figcaption></figure>{0}", [["A"], []]),
        ("<figure><img><figcaption>Three players</figcaption></figure>{0}", [[]]),
    ],
)
def test_a_table_takes_the_text_that_speaks_for_it(page, captions):
    grids = grids_in(page.format(TABLE))
    assert [texts(grid.captions) for grid in grids if grid.rows] == captions


def test_a_table_stands_under_the_headings_of_its_open_sections():
    page = f"<h1>A</h1><h2>4 decks</h2><p>One. No. 2 lost.</p><h2>2.1 Odds</h2>{TABLE}"
    table, prose = grids_in(page)
    assert (texts(table.headings), table.rows[1][1].place) == (
        ["A", "Odds"],
        "table 1, row 2, column 2",
    )
    assert [(cell.text, cell.place) for cell in prose.prose] == [
        ("4 decks", "heading 2"),
        ("One.", "paragraph 1"),
        ("No. 2 lost.", "paragraph 1"),
    ]


def test_a_table_that_arranges_the_page_is_looked_into():
    page = f"<table><tr><td>Menu.<td><font>We won 3.{TABLE}</font></table></html><p>And 4."
    table, prose = grids_in(page)
    assert (lines(table), texts(prose.prose)) == (["a|b", "1|2"], ["Menu.", "We won 3.", "And 4."])


@pytest.mark.parametrize(
    "source",
    [
        "<pre>a   b\n1   2.5%</pre>",
        "\\begin{document}\\begin{verbatim}a   b\n1   2.5%\n\\end{verbatim}",
    ],
)
def test_a_listing_is_read_as_a_text_file(source):
    assert only_table(source) == ["a|b", "1|2.5%"]


def test_a_page_is_read_in_the_encoding_that_it_declares():
    page = "<meta charset=shift_jis><table><tr><td>ババ抜き<td>1</table>"
    assert only_table(page.encode("shift_jis")) == ["ババ抜き|1"]


def test_no_other_file_is_included(tmp_path):
    (other := tmp_path / "other.tex").write_text(tabular("7 & 8"))
    (grid,) = grids_in(f"\\input{{{other}}}" + tabular("1 & 2"))
    assert lines(grid) == ["1|2"]
    assert "is not included" in grid.remarks[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<div>" * 5000 + TABLE, "nested too deeply"),
        (tabular("{" * 5000 + "1"), "nested too deeply"),
        (r"\def\a{\a\a}" + tabular(r"\a & 1"), "characters that macros add"),
        ('[{"a":' * 100_000, "nested too deeply"),
        ("<table><tr><td colspan=1000>a<td>b</table>", "1,000 columns"),
        (f"<table><tr><td>a<td>{'x' * 10_001}{'<tr><td>1' * 4}</table>", "characters in a cell"),
    ],
    ids=range(6),
)
def test_markup_past_a_limit_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        grids_in(source)


def test_a_library_is_imported_only_for_its_format():
    program = (
        "import io, sys; from oddsaudit.reading.formats.grid import read_grids\n"
        "libraries = {'lxml', 'docx', 'pdfplumber', 'pylatexenc', 'openpyxl', 'pandas'}\n"
        f"for text in 'a,1', {TABLE!r}:\n"
        "    read_grids(io.StringIO(text)); print(*libraries & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.splitlines() == ["", "lxml"]
