"""LaTeX as the text that it prints. pylatexenc parses it; TeX is never run."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec, MacroStandardArgsParser

from oddsaudit.reading.formats.documents.marks import fraction, lowered, note_mark, raised

Node = Any  # pylatexenc has no types

logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def _each(arguments: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), arguments)


# Macros with their arguments: * is an optional star, [ an optional and { a needed argument.
_SILENT = (
    _each("", "hline centering raggedright raggedleft arraybackslash noindent maketitle relax")
    | _each("", "bf it em rm sf tt sc bfseries itshape ttfamily sffamily boldmath displaystyle")
    | _each("", "tiny scriptsize footnotesize small normalsize large Large strut hfill left right")
    | _each("", "smallskip medskip bigskip newpage clearpage protect ! / endhead endfirsthead")
    | _each("", "endfoot endlastfoot cmidrule tableofcontents appendix")
    | _each("[", "toprule midrule bottomrule addlinespace")
    | _each("*[{", "label ref eqref pageref cref Cref autoref cline hhline noalign vspace url")
    | _each("*[{", "phantom hphantom vphantom rowcolor cellcolor color includegraphics author date")
    | _each("*[{", "input include bibliography bibliographystyle bibitem captionsetup sisetup")
    | _each("*[{", "usepackage documentclass thanks pagestyle thispagestyle")
    | _each("*[[{", "cite citep citet")
    | _each("[{{", "setlength addtolength setcounter rule")
    | _each("{{{", "specialrule definecolor")
    | _each("*{[[{", "newcommand renewcommand providecommand newcolumntype")
)
_WRAPPERS = (  # they print their last argument
    _each("{", "textbf textit textrm textsf texttt textsc textnormal emph underline text mbox")
    | _each("{", "mathbf mathrm mathit mathsf mathtt boldsymbol bm ensuremath operatorname fbox")
    | _each("{", "boxed centerline")
    | _each("*[{", "makecell thead shortstack num si unit tablenum")
    | _each("*[{{", "textcolor colorbox href rotatebox scalebox parbox raisebox adjustbox")
    | _each("*{{{", "resizebox multicolumn")
    | _each("[{[{[{", "multirow")
)
_FRACTIONS = _each("{{", "frac dfrac tfrac nicefrac sfrac")
_NOTES = _each("[{", "footnote tablefootnote")
SECTIONS = ("title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_OTHERS = (
    _each("{", "textsuperscript textsubscript tnote sout")
    | _each("[{{", "SI qty")
    | _each("[", "footnotemark item")
    | _each("*[{", " ".join(("caption", *SECTIONS)))
    | _each("*{[{", "captionof")
    | _each("*{", "hspace")
)
_SYMBOLS = (
    _each(" ", "\\ , ; : quad qquad hspace newline par item")
    | {"percent": "%", "pm": " ± ", "sim": "~", "cdot": "·", "dag": "†", "ddag": "‡", "ast": "*"}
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
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand)\*?\s*\{?\\([A-Za-z]+)\}?\s*(?:\[(\d)\])?\s*(?=\{)"
    r"|\\def\s*\\([A-Za-z]+)((?:#\d)*)\s*(?=\{)"
)
_SCRIPT = re.compile(r"([_^])\s*(.?)")
_MOST_EXPANDED = 1_000_000  # characters; a macro may use itself


def text_of_math(source: str) -> str:
    typesetter = Typesetter("")
    return typesetter.text(typesetter.parse(source), is_math=True)


def name_of(node: Node) -> str:
    """Of a macro, an environment or a special character; otherwise empty."""
    names = (getattr(node, kind, "") for kind in ("macroname", "environmentname", "specials_chars"))
    return "".join(names)


def arguments_of(node: Node) -> list[list[Node]]:
    """Each as the nodes within its brackets. One that was left out has none."""
    given = node.nodeargd.argnlist if getattr(node, "nodeargd", None) else []
    return [[] if part is None else getattr(part, "nodelist", [part]) for part in given or []]


def source_of(nodes: Sequence[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes)


class Typesetter:
    """Knows the macros that one document defines, and collects its footnotes."""

    def __init__(self, source: str) -> None:
        self.notes: list[str] = []  # for the caller to take
        self._notes_seen = self._expanded = 0
        self._known = _SILENT | _WRAPPERS | _FRACTIONS | _NOTES | _OTHERS
        self._bodies: dict[str, str] = {}
        for found in _DEFINITION.finditer(source):
            name, count = found[1] or found[3], int(found[2] or 0) or len(found[4] or "") // 2
            if name not in self._known:
                self._known[name] = "{" * count
                self._bodies[name] = _braced(source, found.end())
        self._context = latexwalker.get_default_latex_context_db()
        line_end = MacroStandardArgsParser("*[", optional_arg_no_space=True)
        self._context.add_context_category(
            "tables",
            macros=[*map(MacroSpec, self._known, self._known.values()), MacroSpec("\\", line_end)],
            environments=list(map(EnvironmentSpec, _ENVIRONMENTS, _ENVIRONMENTS.values())),
            prepend=True,
        )

    def parse(self, source: str) -> list[Node]:
        walker = latexwalker.LatexWalker(source, self._context, tolerant_parsing=True)
        return list(walker.get_latex_nodes()[0])

    def text(self, nodes: Sequence[Node], is_math: bool = False) -> str:
        return "".join(self._pieces(nodes, is_math))

    def _pieces(self, nodes: Sequence[Node], is_math: bool) -> Iterator[str]:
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
        match node:
            case latexwalker.LatexCharsNode():
                return str(node.chars)
            case latexwalker.LatexMathNode():
                return self.text(node.nodelist, is_math=True)
            case latexwalker.LatexGroupNode():
                return self.text(node.nodelist, is_math)
            case latexwalker.LatexEnvironmentNode():
                is_math |= name_of(node).startswith(("equation", "align", "gather", "displaymath"))
                return f" {self.text(node.nodelist, is_math)} "
            case latexwalker.LatexMacroNode():
                return self._macro(node, is_math)
            case latexwalker.LatexSpecialsNode():
                return str(_library().node_to_text(node))
        return ""

    def _macro(self, node: Node, is_math: bool) -> str:
        name, arguments = name_of(node), arguments_of(node)
        if name in self._bodies:
            return self.text(self.expansion(node), is_math)
        if name in _SILENT or name in _SYMBOLS:
            return _SYMBOLS.get(name, "")
        if name in _NOTES or name == "footnotemark":
            return self._cite(arguments)
        if name not in self._known:
            # One that is not known stays, so that its cell does not pass for a plain number.
            is_known = _library().latex_context.get_macro_spec(name) is not None
            return str(_library().node_to_text(node)) if is_known else f"\\{name} "
        before, last = (self.text(part, is_math) for part in [[], [], *arguments][-2:])
        if name in _FRACTIONS:
            return fraction(before, last)
        if name in ("SI", "qty"):
            return f"{before} {last}".replace("+-", "±")
        shift = {"textsuperscript": raised, "textsubscript": lowered, "tnote": note_mark}
        return shift.get(name, str)(last)

    def expansion(self, node: Node) -> list[Node]:
        """What a macro of the document's own stands for; any other node stands for itself."""
        if not isinstance(node, latexwalker.LatexMacroNode) or name_of(node) not in self._bodies:
            return [node]
        given = {f"#{n}": source_of(part) for n, part in enumerate(arguments_of(node), 1)}
        body = re.sub(r"#\d", lambda found: given.get(found[0], ""), self._bodies[name_of(node)])
        self._expanded += len(body) + 10
        if self._expanded > _MOST_EXPANDED:
            raise RecursionError
        return self.parse(body)

    def _cite(self, arguments: list[list[Node]]) -> str:
        self._notes_seen += 1
        number, *note = arguments or [[]]
        mark = note_mark(self.text(number) or str(self._notes_seen))
        self.notes += [f"{mark} {self.text(nodes)}" for nodes in note]
        return mark


def _shifted(script: str, text: str) -> str:
    return raised(text) if script == "^" else lowered(text) if script == "_" else text


def _braced(source: str, start: int) -> str:
    """What the brace at `start` encloses."""
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(source, start, start + 10_000):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return source[start + 1 : brace.start()]
    return ""


@cache
def _library() -> Any:
    """For accents, dashes and symbols."""
    return latex2text.LatexNodes2Text()
