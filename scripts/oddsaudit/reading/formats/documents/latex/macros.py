"""Expands the macros that a LaTeX source defines, in order and each within its group."""

import re
from collections import ChainMap
from collections.abc import Iterator
from typing import NamedTuple

from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.cells import tagged

SECTIONS = ("title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph")

_TOKEN = re.compile(
    r"\\[A-Za-z@]+[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?|\\.|#\d|[^\\{}\[\]#&]{1,80}|.", re.DOTALL
)
_COMMANDS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_OPAQUE = re.compile(r"[ex]def|\w+DocumentCommand|pgfmathsetmacro")  # they define by computing
_CONDITIONAL = re.compile(r"if(?!f$)\w*")
# A style redefines these to change their looks, not their meaning.
_STRUCTURE = {
    *SECTIONS,
    *("caption", "item", "footnote", "maketitle", "cite", "\\", "hline", "toprule", "midrule"),
    *("bottomrule", "small", "normalsize", "footnotesize", "scriptsize"),
}
_PARAMETERS = {f"#{n}" for n in range(1, 10)}
_DEEPEST = 255  # groups, as in TeX
_BUILT_IN = "\0"  # before a token that \let has tied to LaTeX's own meaning
_SETUP = "\\sisetup"  # the key under which siunitx's options in force are kept


class Macro(NamedTuple):
    """Holds a macro's definition: the tokens of its body, and how many arguments it takes."""

    body: list[str]
    arguments: int = 0
    default: list[str] | None = None  # of the first, if that is optional


class Tokens:
    """Gives a LaTeX source token by token, and lets a macro's body be put back at the front."""

    def __init__(self, source: str, name: str) -> None:
        self._left: list[str] = _TOKEN.findall(source)[::-1]
        self._name, self._added = name, 0

    def __iter__(self) -> Iterator[str]:
        """Yields the tokens that are left, and consumes each."""
        while self._left:
            yield self._left.pop()

    def take(self, sign: str) -> bool:
        """Consumes the character `sign` if it comes next after any spaces, and tells if it did."""
        if not self.starts_with(sign):
            return False
        self._next()
        return True

    def starts_with(self, sign: str) -> bool:
        """Tells whether `sign` comes next after any spaces, and consumes nothing."""
        return "".join(self._left[:-4:-1]).lstrip().startswith(sign)

    def argument(self) -> list[str]:
        """Consumes and returns a macro's argument: a group's tokens, one macro or one character."""
        first = self._next()
        return self._until("}") if first == "{" else [first]

    def optional(self) -> list[str] | None:
        """Consumes and returns an argument in square brackets, or returns None if none is next."""
        return self._until("]") if self.take("[") else None

    def put_back(self, tokens: list[str]) -> None:
        """Puts tokens at the front, to be read next. Raises InputError if macros add too much."""
        self._added += sum(map(len, tokens)) + 5  # an empty macro takes time too
        limits.EXPANSION.check(self._added, self._name)
        self._left += reversed(tokens)

    def expand(self, macro: Macro) -> None:
        """Consumes a macro's arguments, and puts back its body with them in place of #1, #2, ..."""
        given = []
        if macro.default is not None:
            given.append(macro.default if (first := self.optional()) is None else first)
        given += (self.argument() for _ in range(macro.arguments - len(given)))
        meanings = {f"#{n}": tokens for n, tokens in enumerate(given, 1)}
        for token in reversed(macro.body or [""]):
            self.put_back(meanings.get(token, [token]))

    def _next(self) -> str:
        """Consumes and returns the next macro or single character, after any spaces."""
        token = next((token.lstrip() for token in self if token.strip()), "")
        if len(token) > 1 and token[0] not in ("\\", "#", _BUILT_IN):
            self._left.append(token[1:])
            return token[0]
        return token

    def _until(self, closing: str) -> list[str]:
        """Consumes tokens up to a `closing` outside all braces, and returns those before it."""
        inside, depth = [], 0
        for token in self:
            if token == closing and not depth:
                break
            depth += (token == "{") - (token == "}")
            inside.append(token)
        return inside


class Expander:
    """Expands one source's own macros, and leaves out the branches that its conditions skip.

    A number under a condition that cannot be decided is tagged.
    """

    def __init__(self, source: str, name: str) -> None:
        self.column_types: dict[str, Macro] = {}
        self._tokens = Tokens(source, name)
        self._macros: ChainMap[str, Macro] = ChainMap()
        self._switches = {"iftrue": True, "iffalse": False}
        self._open: list[str] = []  # the conditions in force: a tag for each undecided one, or ""

    def expanded(self) -> str:
        """Returns the whole source with its macros expanded and its definitions left out."""
        parts = [""]
        for token in self._tokens:
            if text := self._read(token):
                is_glued = text[0].isalpha() and parts[-1][:1] == "\\" and parts[-1][-1].isalpha()
                parts.append(" " * is_glued + text)
        return "".join(parts)

    def _read(self, token: str) -> str:
        """Acts on one token, such as a macro or a brace, and returns what the parser is to see."""
        name = _macro_name(token)
        if name in self._macros:
            self._tokens.expand(self._macros[name])
        elif token == "{" or name in ("begin", "begingroup"):
            if name == "begin" and self._tokens.starts_with("{document"):
                self._open.clear()  # a preamble's tricks may seem to leave a condition open
            if len(self._macros.maps) > _DEEPEST:
                raise RecursionError
            self._macros = self._macros.new_child()
            return token * (name != "begingroup")
        elif token == "}" or name in ("end", "endgroup"):
            setup = self._siunitx_options() if name == "end" else ""  # for the columns of a table
            self._macros = self._macros.parents if self._macros.maps[1:] else self._macros
            return f"\\sisetup{{{setup}}}" * bool(setup) + token * (name != "endgroup")
        elif not name:
            return token.removeprefix(_BUILT_IN) + "".join(self._open[-9:]) * (token == "&")
        elif self._is_conditional(name) or name in ("else", "fi"):
            return self._branch(name)
        elif name in ("num", "SI", "qty", "tablenum"):
            return f"\\{name}[{self._siunitx_options()},{''.join(self._tokens.optional() or ())}]"
        elif not (self._define(name) or self._configure(name)):
            return token
        return ""

    def _define(self, command: str) -> bool:
        r"""Consumes and records a definition, such as \newcommand, \def or \let.

        Returns False, and consumes nothing, for any other command.
        """
        tokens = self._tokens
        if command in (*_COMMANDS, "newcolumntype"):
            tokens.take("*")
            name, count = "".join(tokens.argument()).strip(), "".join(tokens.optional() or ())
            default = tokens.optional()
            macro = Macro(
                tokens.argument(), int(count) if re.fullmatch("[1-9]", count) else 0, default
            )
            if command == "newcolumntype":
                self.column_types[name] = macro
            elif command != "providecommand" or _macro_name(name) not in self._macros:
                self._set(_macro_name(name), macro)
        elif command in ("def", "gdef") or _OPAQUE.fullmatch(command):
            name, parameters = _macro_name("".join(tokens.argument())), []
            while not tokens.starts_with("{") and (token := next(iter(tokens), "")):
                parameters += token.split()
            macro = Macro(tokens.argument(), len(parameters))
            if _OPAQUE.fullmatch(command) or set(parameters) - _PARAMETERS:
                macro = Macro([tagged(f"macro {name}")])
            self._set(name, macro, is_global=command in ("gdef", "xdef"))
        elif command == "let":
            name, _, other = _macro_name(tokens.argument()[0]), tokens.take("="), tokens.argument()
            frozen = Macro([_BUILT_IN + token for token in other])
            self._set(name, self._macros.get(_macro_name("".join(other)), frozen))
        elif command == "global" and (tokens.starts_with("\\def") and tokens.argument()):
            return self._define("gdef")
        else:
            return False
        return True

    def _configure(self, command: str) -> bool:
        r"""Consumes and records a switch, such as \newif or \drafttrue, or options of siunitx.

        Returns False, and consumes nothing, for any other command.
        """
        tokens, switch = self._tokens, re.fullmatch(r"(\w+)(true|false)", command)
        if command == "newif":
            self._switches[_macro_name("".join(tokens.argument()))] = False
        elif switch and f"if{switch[1]}" in self._switches:
            self._switches[f"if{switch[1]}"] = switch[2] == "true"
        elif command == "sisetup":
            self._macros[_SETUP] = Macro([self._siunitx_options(), ",", *tokens.argument()])
        elif command == "usepackage":
            options = tokens.optional() or []
            if tokens.argument() == ["siunitx"]:
                self._macros[_SETUP] = Macro(options)
        else:
            return False
        return True

    def _set(self, name: str, macro: Macro, is_global: bool = False) -> None:
        r"""Defines a macro in the current group, or in all groups if it is global.

        A redefinition under an undecided condition is tagged, and one of \section or its like is
        ignored.
        """
        if name in self._macros and any(self._open):
            macro = macro._replace(body=[tagged(f"macro {name}"), *macro.body])
        if name and name not in _STRUCTURE:
            for scope in self._macros.maps[: None if is_global else 1]:
                scope[name] = macro

    def _siunitx_options(self) -> str:
        """Returns the options of siunitx that are in force here, separated by commas."""
        return "".join(self._macros.get(_SETUP, Macro([])).body)[-2000:]

    def _is_conditional(self, name: str) -> bool:
        r"""Tells whether the macro opens a condition that \fi ends, unlike \ifthenelse."""
        is_named_so = _CONDITIONAL.fullmatch(name) and name not in self._macros
        return name in self._switches or bool(is_named_so and not self._tokens.starts_with("{"))

    def _branch(self, name: str) -> str:
        r"""Acts on an \if, \else or \fi, and skips a branch that is known not to be printed.

        Returns a tag for an \if that cannot be decided, and otherwise "".
        """
        if name == "fi":
            self._open[-1:] = []
        elif name == "else":
            if self._open[-1:] == [""]:
                self._skip(("fi",))
        else:
            self._open.append("" if name in self._switches else tagged(f"macro {name}"))
            if self._switches.get(name) is False:
                self._skip(("else", "fi"))
            return self._open[-1] if name not in self._switches else ""
        return ""

    def _skip(self, until: tuple[str, ...]) -> None:
        """Discards tokens up to one of the macros `until`, and passes over nested conditions."""
        depth = 0
        for name in map(_macro_name, self._tokens):
            if name in until and not depth:
                self._tokens.put_back(["\\fi"] * (name == "fi"))
                return
            depth += self._is_conditional(name) - (name == "fi")


def _macro_name(token: str) -> str:
    """Returns a macro's name without its backslash, or "" for any other token."""
    return token[1:].strip() if token.startswith("\\") else ""
