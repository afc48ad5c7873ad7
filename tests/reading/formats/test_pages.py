"""What the page shows decides: markup is understood, or its number is not checked."""

import io
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

import oddsaudit

PAGES = Path(__file__).parents[2] / "data" / "inputs" / "pages"
DEALER_WINS = {3: Fraction(2, 3), 9: Fraction(19, 35), 11: Fraction(43, 77)}


def verdicts_on(file, **options):
    """The place and the verdict of each number in a table, with those that are not checked."""
    table = oddsaudit.audit(file, **options)
    unchecked = [(number["place"], "not_checked") for number in table.attrs["unchecked"]]
    found = [*zip(table["place"], table["verdict"], strict=True), *unchecked]
    return [(place, verdict) for place, verdict in found if "paragraph" not in place]


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("pasted_article.txt", {"confirmed": 12}),
        ("hidden_class.html", {"confirmed": 2}),
        ("sup_class_descendant.html", {"confirmed": 2}),
        ("hidden_row.html", {"confirmed": 2}),
        ("struck_cell.html", {"confirmed": 2}),
        ("thead_last.html", {"confirmed": 1}),
        ("superscript.xlsx", {"confirmed": 1}),
        ("iffalse_nested.tex", {"confirmed": 1}),
        ("renewcommand.tex", {"confirmed": 2}),
        ("optional_argument.tex", {"confirmed": 2}),
        ("siunitx_round.tex", {"confirmed": 2}),
        ("overline.tex", {"confirmed": 1}),
        ("bar.docx", {"confirmed": 1}),
        ("cropped.pdf", {"confirmed": 3}),
        ("notebook.ipynb", {"confirmed": 1, "refuted": 1}),
        ("grid_stub_label.pdf", {"confirmed": 5}),
        ("minus_control.pdf", {"confirmed": 1, "not_checked": 1}),
    ],
)
def test_a_sample_is_judged_by_what_its_page_shows(name, verdicts):
    assert Counter(verdict for _, verdict in verdicts_on(PAGES / name)) == verdicts


def test_a_root_is_not_checked_and_the_message_says_why():
    with pytest.raises(oddsaudit.InputError, match=r"not checked: .* not understood \(root\)"):
        oddsaudit.audit(PAGES / "sqrt.html")


@pytest.mark.parametrize(
    ("caption", "header", "key"),
    [
        (r"Dreidel, $\sqrt{9}$ players", "Seat & Winnings", "1"),
        (r"Dreidel, \half{6} players", "Seat & Winnings", "1"),
        ("Dreidel", "Players & Player 1 winnings", r"\half{6}"),
        ("Dreidel", r"Players & Player \half{2} winnings", "3"),
    ],
)
def test_unknown_markup_in_a_numbers_case_does_not_get_it_refuted(caption, header, key):
    table = r"\begin{table}\caption{%s}\begin{tabular}{ll}%s\\ %s & %s\end{tabular}\end{table}"
    source = table % ("Old Maid", "Cards & Dealer wins", 9, "0.543")
    source += table % (caption, header, key, "1.361")
    first, *others = (verdict for _, verdict in verdicts_on(io.StringIO(source)))
    assert first == "confirmed"
    assert others and set(others) <= {"undecidable", "not_checked"}


# Each form shows the number {n}, whose digits are {a} and then {b}. The source holds other digits:
# {x} is a wrong value if the number is right and the right one if it is wrong, {d} is a digit,
# {square} is the number's square, and {long} rounds to it. Those marked True must be understood.
HTML = {
    "<b>{n}</b>": True,
    "<span style='color:red'>{a}</span><i>{b}</i>": True,
    "{n}<sup>{d}</sup>": True,
    "{n}<span class=note>{d}</span>": True,
    "<span class=gone>{d}</span>{n}": True,
    "<span class='gone back'>{n}</span>": True,
    "{a}<span hidden>{d}</span>{b}": True,
    "<s>{x}</s> {n}": True,
    "<span class=old>{x}</span>{n}": True,
    "{n}<span style='visibility:hidden'>{d}</span>": True,
    "<math><mn>{n}</mn><mphantom><mn>{d}</mn></mphantom></math>": True,
    "<span class=zero>{tail}</span>": True,
    "<math><msqrt><mn>{square}</mn></msqrt></math>": False,
    r"\(\sqrt{{{square}}}\)": False,
    "{n}<span style='position:relative;top:-.5em'>{d}</span>": False,
    "{n}<span style='font-size:0'>{d}</span>": False,
    "{n}<span style='color:white'>{d}</span>": False,
    "<span style='position:absolute;left:-9999px'>{x}</span>": False,
    "<rounded-number>{long}</rounded-number>": False,
    "<bdo dir=rtl>{reversed}</bdo>": False,
    "{a}<img src=digit.png>": False,
}
STYLE = """<style>
td .note {vertical-align: super} .gone {display: none} td .back {display: inline}
@media screen {.old {text-decoration: line-through}} @media print {b {display: none}}
.zero::before {content: "0."}
</style>"""
LATEX = {
    r"\textbf{{{n}}}": True,
    r"\best{{{a}}}{b}": True,
    r"\noted[{d}]{{{n}}}": True,
    r"\noted{{{n}}}": True,
    r"{n}$^{d}$": True,
    r"{n}\phantom{{{d}}}": True,
    r"\sout{{{x}}} {n}": True,
    r"\iffalse \ifx ab\fi {x}\else {n}\fi": True,
    r"\ifdraft {x}\else {n}\fi": True,
    r"\def\v{{{x}}}\def\v{{{n}}}\v": True,
    r"\def\v{{{n}}}{{\def\v{{{x}}}}}\v": True,
    r"\num[round-mode=places,round-precision=3]{{{long}}}": True,
    r"{{\sisetup{{round-mode=figures,round-precision=3}}\num{{{long}}}}}": True,
    r"$\sqrt{{{square}}}$": False,
    r"\fpeval{{{long}}}": False,
    r"\numprint[3]{{{long}}}": False,
    r"\cancel{{{x}}}{n}": False,
    r"{n}\raisebox{{1ex}}{{{d}}}": False,
    r"{n}\textcolor{{white}}{{{d}}}": False,
    r"\ifnum\year>9 {n}\else {x}\fi": False,
    r"\num[drop-exponent]{{{n}e{d}}}": False,
    r"\edef\w{{{n}}}\w": False,
}
PREAMBLE = r"""\newcommand{\best}[1]{\textit{#1}} \newcommand\noted[2][a]{#2\tnote{#1}}
\newif\ifdraft \drafttrue \draftfalse \begin{document}"""
RAISED, STRUCK = InlineFont(vertAlign="superscript"), InlineFont(strike=True)
WORKBOOK = {
    (lambda p: (float(p["long"]), "0.000")): True,
    (lambda p: (float(p["long"]), '[Blue]0.000" *"')): True,
    (lambda p: (float(p["long"]), "##0E+0")): True,
    (lambda p: (CellRichText(p["n"], TextBlock(RAISED, p["d"])), "@")): True,
    (lambda p: (CellRichText(TextBlock(STRUCK, p["x"]), p["n"]), "@")): True,
    (lambda p: (CellRichText(p["a"], TextBlock(InlineFont(b=True), p["b"])), "@")): True,
    (lambda p: (1 / float(p["n"]), '"1 in "0.00')): True,
    (lambda p: (1000 * float(p["n"]), '0"‰"')): False,
    (lambda p: (1000 * float(p["n"]), "0.000,")): False,
    (lambda p: (int(p["tail"]), '"0."000')): False,
    (lambda p: (float(p["x"]), ";;;")): False,
    (lambda p: (float(p["long"]), "[<1]0.000;0")): False,
}


def parts(shown, other, chance):
    number, cut = f"{shown:.3f}", chance.randint(3, 4)
    return {
        "n": number,
        "a": number[:cut],
        "b": number[cut:],
        "tail": number[2:],
        "reversed": number[::-1],
        "x": f"{other:.3f}",
        "d": str(chance.randint(1, 9)),
        "square": f"{float(number) ** 2:.6f}",
        "long": f"{number}{chance.randint(10, 49)}",
    }


def web_page(rows, chance):
    wrappers = ("{}", "<em>{}</em>", "<p>{}</p>", "<font size=2>{}</font>")
    body = "".join(
        f"<tr><td>{cards}<td>{chance.choice(wrappers).format(form.format(**given))}"
        + chance.choice(["", f"<tr class=gone><td>{cards}<td>{given['x']}"])
        for cards, form, given in rows
    )
    return f"<html>{STYLE}<table><tr><th>Cards<th>Dealer wins{body}</table>".encode()


def latex(rows, chance):
    wrappers = ("%s", r"\emph{%s}", r"{\small %s}", r"\multicolumn{1}{c}{%s}")
    body = "".join(
        rf"{cards} & {chance.choice(wrappers) % form.format(**given)} \\ "
        + chance.choice(["", rf"\iffalse {cards} & {given['x']} \\ \fi "])
        for cards, form, given in rows
    )
    return rf"{PREAMBLE}\begin{{tabular}}{{ll}}Cards & Dealer wins\\ {body}\end{{tabular}}".encode()


def workbook(rows, chance):
    book = openpyxl.Workbook()
    book.active.append(["Cards", "Dealer wins"])
    for line, (cards, form, given) in enumerate(rows, 2):
        value, number_format = form(given)
        book.active.cell(line, 1, cards)
        cell = book.active.cell(line, 2, value)
        cell.number_format, cell.font = number_format, Font(italic=chance.random() < 0.5)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("write", "forms"), [(web_page, HTML), (latex, LATEX), (workbook, WORKBOOK)]
)
def test_no_markup_has_a_right_number_refuted_or_a_wrong_one_confirmed(write, forms):
    for seed in range(8):
        chance = random.Random(seed)
        rows, are_right = [], []
        for form in chance.sample(list(forms) * 2, 2 * len(forms)):
            cards, is_right = chance.choice(list(DEALER_WINS)), chance.random() < 0.5
            right = float(DEALER_WINS[cards])
            wrong = right + chance.choice([-1, 1]) * chance.uniform(0.01, 0.2)
            rows.append((cards, form, parts(*(right, wrong)[:: 1 if is_right else -1], chance)))
            are_right.append(is_right)
        found = verdicts_on(io.BytesIO(write(rows, chance)), game="old_maid")
        found = [(int(re.search(r"(?:row |cell B)(\d+)", at)[1]), verdict) for at, verdict in found]
        assert {line for line, _ in found} == set(range(2, len(rows) + 2))
        for line, verdict in found:
            _, form, given = rows[line - 2]
            judged = "confirmed" if are_right[line - 2] else "refuted"
            assert verdict in ({judged} if forms[form] else {judged, "not_checked"}), (form, given)
