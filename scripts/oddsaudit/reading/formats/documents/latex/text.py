"""Turns LaTeX into the text that it prints. A macro that is not known is tagged."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec, MacroStandardArgsParser

from oddsaudit.reading.formats.cells import tagged
from oddsaudit.reading.formats.documents import marks
from oddsaudit.reading.formats.documents.latex.columns import as_siunitx_prints
from oddsaudit.reading.formats.documents.latex.macros import SECTIONS

Node = Any  # pylatexenc has no types

logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def _each(arguments: str, names: str) -> dict[str, str]:
    """Maps each of the names, which are separated by spaces, to the same text."""
    return dict.fromkeys(names.split(), arguments)


# Macros with their arguments: * is an optional star, [ an optional and { a needed argument.
_SILENT = (
    _each("", "hline centering raggedright raggedleft arraybackslash noindent maketitle relax")
    | _each("", "bf it em rm sf tt sc bfseries itshape ttfamily sffamily boldmath displaystyle")
    | _each("", "tiny scriptsize footnotesize small normalsize large Large strut hfill left right")
    | _each("", "smallskip medskip bigskip newpage clearpage protect ! / endhead endfirsthead")
    | _each(
        "",
        "endfoot endlastfoot cmidrule selectfont tableofcontents appendix RaggedRight RaggedLeft",
    )
    | _each("", "Centering normalfont upshape mdseries rmfamily scshape textstyle xspace unskip")
    | _each("[", "toprule midrule bottomrule addlinespace")
    | _each("*[{", "label ref eqref pageref cref Cref autoref cline hhline noalign vspace url")
    | _each("*[{", "phantom hphantom vphantom rowcolor cellcolor columncolor color author date")
    | _each("*[{", "include bibliography bibliographystyle bibitem captionsetup sisetup")
    | _each("*[{", "documentclass thanks pagestyle thispagestyle")
    | _each("*[[{", "cite citep citet")
    | _each("[{{", "setlength addtolength setcounter rule fontsize")
    | _each("{{{", "specialrule definecolor")
)
_WRAPPERS = (  # they print their last argument
    _each("{", "textbf textit textrm textsf texttt textsc textnormal emph underline text mbox")
    | _each("{", "mathbf mathrm mathit mathsf mathtt boldsymbol bm ensuremath operatorname fbox")
    | _each("{", "boxed centerline textsl textup textmd mathnormal uline hl hbox")
    | _each("*[{", "makecell thead shortstack num si unit tablenum")
    | _each("*[{{", "textcolor colorbox href rotatebox scalebox parbox raisebox adjustbox")
    | _each("*{{{", "resizebox multicolumn")
    | _each("[{[{[{", "multirow")
)
_FRACTIONS = _each("{{", "frac dfrac tfrac nicefrac sfrac")
_NOTES = _each("[{", "footnote tablefootnote")
_OTHERS = (
    _each("{", "textsuperscript textsubscript tnote sout overline input")
    | _each("*[{", "includegraphics")
    | _each("[{{", "SI qty")
    | _each("[", "footnotemark item")
    | _each("*[{", " ".join(("caption", *SECTIONS)))
    | _each("*{[{", "captionof")
    | _each("*{", "hspace")
)
_SYMBOLS = (
    _each(" ", "\\ , ; : quad qquad enspace thinspace hspace newline par item")
    | {"percent": "%", "pm": " ± ", "sim": "~", "cdot": "·", "dag": "†", "ddag": "‡", "ast": "*"}
    | {"textminus": "−"}
    | {"le": "≤", "ge": "≥", "textless": "<", "textgreater": ">", "textpm": " ± ", "sout": ""}
)
TABULARS = (
    _each("[{", "tabular array longtable tblr NiceTabular")
    | _each("{[{", "tabular* tabularx tabulary xltabular")
)  # fmt: skip
_ENVIRONMENTS = (
    TABULARS
    | _each("[", "table table* sidewaystable threeparttable tablenotes figure figure*")
    | _each("[{", "minipage subtable adjustbox multicols thebibliography")
    | _each("[{{", "wraptable")
)
_KNOWN = _SILENT | _WRAPPERS | _FRACTIONS | _NOTES | _OTHERS
_ACCENTS = {"overline": marks.BAR, "bar": marks.BAR, "dot": marks.DOT}
_SHIFTS = {
    "textsuperscript": marks.raised,
    "textsubscript": marks.lowered,
    "tnote": marks.note_mark,
}
_PLAIN_TEXT = re.compile("equation|align|gather|split|(display)?math|center|flush|quot|small")
_SCRIPT = re.compile(r"([_^])\s*(.?)")


def text_of_math(source: str) -> str:
    r"""Returns the text that a formula prints, as " 1/7 " for \frac{1}{7}."""
    return Typesetter().text(parse(source), is_math=True)


def parse(source: str) -> list[Node]:
    """Parses LaTeX into pylatexenc's nodes, and passes over errors where it can."""
    walker = latexwalker.LatexWalker(source, _context(), tolerant_parsing=True)
    return list(walker.get_latex_nodes()[0])


def node_name(node: Node) -> str:
    """Returns the name of a macro, an environment or a special character, or "" for other nodes."""
    names = (getattr(node, kind, "") for kind in ("macroname", "environmentname", "specials_chars"))
    return "".join(names)


def arguments_of(node: Node) -> list[list[Node]]:
    """Returns a node's arguments, each as the nodes in its brackets. An omitted one is empty."""
    given = node.nodeargd.argnlist if getattr(node, "nodeargd", None) else []
    return [[] if part is None else getattr(part, "nodelist", [part]) for part in given or []]


def source_of(nodes: Sequence[Node]) -> str:
    """Returns the LaTeX source from which the nodes were parsed."""
    return "".join(node.latex_verbatim() for node in nodes)


class Typesetter:
    """Gives the text of one document's nodes, and collects its footnotes."""

    def __init__(self) -> None:
        self.notes = marks.Footnotes()

    def text(self, nodes: Sequence[Node], is_math: bool = False) -> str:
        """Returns the text that the nodes print, still to be tidied."""
        return "".join(self._pieces(nodes, is_math))

    def _pieces(self, nodes: Sequence[Node], is_math: bool) -> Iterator[str]:
        """Yields the text of each node in turn, with what follows ^ or _ raised or lowered."""
        script = ""  # a ^ or _ that waits for the next node
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode) and is_math:
                chars = re.sub(r"(?<=[\d.])\s+(?=[\d.])", "", script + node.chars)
                script = chars.rstrip()[-1] if chars.rstrip().endswith(("^", "_")) else ""
                yield _SCRIPT.sub(lambda found: _shifted(found[1], found[2]), chars)
            else:
                yield _shifted(script, self._node(node, is_math))
                script = ""

    def _node(self, node: Node, is_math: bool) -> str:
        """Returns the text that one node prints: characters, a group, an environment or a macro."""
        match node:
            case latexwalker.LatexCharsNode():
                return str(node.chars)
            case latexwalker.LatexMathNode():
                return self.text(node.nodelist, is_math=True)
            case latexwalker.LatexGroupNode():
                return self.text(node.nodelist, is_math)
            case latexwalker.LatexEnvironmentNode():
                is_math |= node_name(node).startswith(
                    ("equation", "align", "gather", "displaymath")
                )
                text = self.text(node.nodelist, is_math)
                is_known = node_name(node) in _ENVIRONMENTS or _PLAIN_TEXT.match(node_name(node))
                return f" {text if is_known else marks.in_unknown_markup(node_name(node), text)} "
            case latexwalker.LatexMacroNode():
                return self._macro(node, is_math)
            case latexwalker.LatexSpecialsNode():
                return str(_symbol_printer().node_to_text(node))
        return ""

    def _macro(self, node: Node, is_math: bool) -> str:
        r"""Returns the text that a macro prints with its arguments, as "0.5" for \textbf{0.5}."""
        name, arguments = node_name(node), arguments_of(node)
        if name in _SILENT or name in _SYMBOLS:
            return _SYMBOLS.get(name, "")
        if name in _NOTES or name == "footnotemark":
            label, *note = map(self.text, arguments or [[]])
            return self.notes.cite(note[0] if note else None, label)
        if name in ("includegraphics", "input"):
            return marks.tag_if_beside_digit(f"\\{name}")
        before, last = (self.text(part, is_math) for part in [[], [], *arguments][-2:])
        if name in _ACCENTS and re.search(r"\d", last):
            return marks.accented(last, _ACCENTS[name])
        if name not in _KNOWN:
            return _other_macro(node, before + last)
        if name in _FRACTIONS:
            return marks.fraction(before, last)
        if name in ("num", "tablenum"):
            return as_siunitx_prints(last, source_of(arguments[1]) if arguments else "")
        if name in ("SI", "qty") and arguments:
            return f"{as_siunitx_prints(before, source_of(arguments[0]))} {last}".replace("+-", "±")
        if name in ("raisebox", "rotatebox") or (name, before) == ("textcolor", "white"):
            return marks.set_apart(f"\\{name}", last)
        return _SHIFTS.get(name, str)(last)


def _other_macro(node: Node, arguments: str) -> str:
    r"""Returns the text of a macro that has no rule here, such as \alpha, as pylatexenc prints it.

    The macro is tagged if its arguments hold a digit, or if it is unknown and stands beside one.
    """
    macro = f"\\{node_name(node)}"
    if re.search(r"\d", arguments):
        return tagged(macro, arguments)
    if _symbol_printer().latex_context.get_macro_spec(node_name(node)) is not None:
        with suppress(LookupError, TypeError, AttributeError):  # it fails if an argument is missing
            return str(_symbol_printer().node_to_text(node)) or marks.tag_if_beside_digit(macro)
    return marks.tag_if_beside_digit(macro, f"{macro} ") + arguments


def _shifted(script: str, text: str) -> str:
    """Raises the text if `script` is "^", lowers it if that is "_", and else leaves it alone."""
    return marks.raised(text) if script == "^" else marks.lowered(text) if script == "_" else text


@cache
def _context() -> Any:
    """Returns the parser's settings, which say what arguments each macro and environment takes."""
    context = latexwalker.get_default_latex_context_db()
    line_end = MacroStandardArgsParser("*[", optional_arg_no_space=True)
    context.add_context_category(
        "tables",
        macros=[*map(MacroSpec, _KNOWN, _KNOWN.values()), MacroSpec("\\", line_end)],
        environments=list(map(EnvironmentSpec, _ENVIRONMENTS, _ENVIRONMENTS.values())),
        prepend=True,
    )
    return context


@cache
def _symbol_printer() -> Any:
    """Returns pylatexenc's converter to text, which prints accents, dashes and symbols."""
    return latex2text.LatexNodes2Text()
