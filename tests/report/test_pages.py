"""What every page is made of: templates, figure files, fonts, formulas and the PDF."""

import base64
import io
import re
import sys
from xml.etree import ElementTree

import matplotlib
import pytest
from fontTools.ttLib import TTFont
from jinja2 import UndefinedError
from PIL import Image
from pypdf import PdfReader

from oddsaudit.base.errors import RunError
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.base.version import __version__
from oddsaudit.report import document, fonts, style
from oddsaudit.report.document import Chapter
from oddsaudit.report.formulas import typeset
from oddsaudit.report.pdf import to_pdf
from tests.report.seeing import plot_of


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    """Or the fonts and formulas would come from an earlier run."""
    monkeypatch.setenv("ODDSAUDIT_CACHE", str(tmp_path / "cache"))


def decoded(address, media_type):
    return base64.b64decode(address.removeprefix(f"data:{media_type};base64,"), validate=True)


def test_templates_escape_text_know_the_shared_words_and_refuse_unknown_names():
    environment = document._environment.__wrapped__()
    source = """
    {% if true %}
{{ text }} {{ 0.5 | percent }} {{ "nahin" | author }} {{ citations.nahin.author }} {{ version }}
{{ case_in_words("dreidel", "players=2") }} {{ metric_title("dreidel", "spins") }}
{{ user_text("a") }} {{ "Printed" in cells.comparison_heads(true) }} {{ ("x" | math)[:4] }}
    {% endif %}"""
    assert environment.from_string(source).render(text="<b>").split("\n") == [
        "",
        f"&lt;b&gt; 50.0% Paul J. Nahin Paul J. Nahin {__version__}",
        "2 players Spins",
        '<bdi class="user">a</bdi> True <img',
        "",
    ]
    with pytest.raises(UndefinedError):
        environment.from_string("{{ misspelt }}").render()


def test_no_tag_at_the_end_of_a_line_swallows_the_space_between_two_sentences():
    swallowing = re.compile(r".*[.,:]\{% endif %\}\n(?=\w|\{\{|\{% if )")
    templates = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.j2"))
    assert [line for text in templates for line in swallowing.findall(text)] == []


def test_a_chapters_drawings_are_found_in_its_lists_too():
    one, two = style.Drawing("one", None), style.Drawing("two", None)
    assert Chapter("", "", {"a": one, "b": [None, two], "c": 3}).drawings == [one, two]


def test_a_drawing_is_a_page_wide_svg_and_png_with_no_date_in_them():
    @style.drawing("mine")
    def draw(height, text):
        (figure := style.new_figure(height)).text(0, 0, text)
        figure.subplots().set_axis_off()
        return figure

    with matplotlib.rc_context(
        {"figure.facecolor": "red", "savefig.format": "pdf"}
    ):  # a user's own
        drawing = draw(0.5, text="$1")
        files = drawing.files()
    assert list(files) == ["figures/mine.svg", "figures/mine.png"]
    svg, png = files["figures/mine.svg"], Image.open(io.BytesIO(files["figures/mine.png"]))
    assert ElementTree.fromstring(svg).get("width") == "482.4pt"  # 6.7 inches
    assert (png.format, png.size, png.getpixel((1339, 0))) == ("PNG", (1340, 100), (255,) * 4)
    assert b"dc:date" not in svg and "Software" not in png.info
    assert decoded(str(drawing), "image/svg+xml") == svg
    assert drawing.figure.texts[0].get_fontsize() == 7.5


def test_a_drawing_keeps_its_labels_on_the_page_and_has_the_same_bytes_each_time():
    @style.drawing("mine")
    def draw():
        figure = style.new_figure(1)
        for axes in figure.subplots(1, 2, width_ratios=[3, 7]):
            axes.plot([1, 2])
            axes.set(xlabel="Across", ylabel="Up")
        return figure

    first, second = draw(), draw()
    assert (first.svg, first.pdf()) == (second.svg, second.pdf())
    [page] = (pdf := PdfReader(io.BytesIO(first.pdf()))).pages
    assert pdf.metadata.creation_date is None and "Across" in page.extract_text()
    left, bottom, right, top = first.figure.get_tightbbox().extents
    assert 0 < left < 0.1 and 0 < bottom < 0.1 and 6.6 < right < 6.7 and 0.9 < top < 1


def test_series_differ_in_colour_and_marker_and_then_start_again():
    looks = [style.series(n) for n in range(9)]
    assert [len({look[part] for look in looks}) for part in ("color", "marker")] == [8, 8]
    assert looks[8] == looks[0]


def test_log_ticks_are_plain_powers_of_ten():
    def draw(axes):
        axes.set(xscale="log", xlim=(0.05, 20))
        style.plain_log_ticks(axes.xaxis)

    plot = plot_of(draw)
    assert plot.ticks() == {0.1: "10⁻¹", 1: "10⁰", 10: "10¹"}
    assert len(plot.axes.get_xticks(minor=True)) == 0


def test_a_font_keeps_plain_text_and_the_pages_own_signs_but_no_ligatures(monkeypatch):
    monkeypatch.setattr(
        fonts,
        "_FACES",
        [
            ("Mine", "bold", "italic", "DejaVuSansMono-Oblique"),
            ("Mine", "bold", "italic", "STIXGeneralBolIta"),
        ],
    )
    rule = (
        '@font-face { font-family: "Mine"; font-weight: bold; font-style: italic; src: url(%s); }'
    )
    faces = [
        re.fullmatch(re.escape(rule) % "(.*)", line) for line in fonts.font_faces("é").split("\n")
    ]
    font = TTFont(io.BytesIO(decoded(faces[1][1], "font/ttf")))
    assert set(font.getBestCmap()) == {*range(32, 127), ord("é")}
    assert not {"GSUB", "FFTM", "fpgm"} & set(font.keys())
    other = TTFont(io.BytesIO(decoded(faces[0][1], "font/ttf")))
    assert other["glyf"][".notdef"].numberOfContours > 0  # so that a missing sign shows
    shipped = TTFont(f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneralBolIta.ttf")
    assert font["head"].modified == shipped["head"].modified


def test_a_formula_is_an_image_on_the_baseline_that_is_smaller_inline():
    def image(**options):
        pattern = (
            r'<img class="math" style="vertical-align: (.*)px" alt="\\frac\{a\}\{4\}" src="(.*)">'
        )
        drop, address = re.fullmatch(pattern, typeset(r"\frac{a}{4}", **options)).groups()
        svg = decoded(address, "image/svg+xml")
        assert b"<symbol" not in svg
        return -float(drop), float(ElementTree.fromstring(svg).get("height"))

    (drop, height), (_, inline_height) = image(), image(inline=True)
    assert 0 < drop < height / 2 and 14 < inline_height < height < 3 * 14


def test_the_pdf_holds_the_text_and_nothing_from_outside_the_page(tmp_path):
    dot = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
    (tmp_path / "dot.svg").write_text(dot)
    [page] = PdfReader(
        io.BytesIO(to_pdf(f'Mine 🎲<img src="{fonts.data_uri("image/svg+xml", dot.encode())}">'))
    ).pages
    assert page.extract_text().startswith("Mine")
    assert {
        font["/Encoding"]
        for font in (each.get_object() for each in page["/Resources"]["/Font"].values())
    } == {"/Identity-H"}
    with pytest.raises(RunError, match=r"^the PDF could not be drawn: .*dot\.svg"):
        to_pdf(f'<img src="{(tmp_path / "dot.svg").as_uri()}">')


def test_a_missing_pango_is_named_with_its_remedy(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    with pytest.raises(RunError, match=r"needs the Pango library\. Install it with"):
        to_pdf("")
