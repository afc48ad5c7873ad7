"""Parses a formula's text into a tree of arithmetic. Python's parser reads it; nothing runs it."""

import ast
import keyword
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from oddsaudit.base.fields import parse_number, quote, unknown

MOST_CHARACTERS = 5_000
MOST_DEPTH = 100

# With the least and the most arguments of each.
FUNCTIONS = {
    "comb": (2, 2),
    "factorial": (1, 1),
    "floor": (1, 1),
    "ceil": (1, 1),
    "abs": (1, 1),
    "min": (2, 20),
    "max": (2, 20),
}
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SIGNS = str.maketrans(
    {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="}
)
_NAME = r"[A-Za-z]\w{0,29}"
_DEFINITION = re.compile(
    rf"({_NAME}) ?(?:\( ?({_NAME}(?: ?, ?{_NAME})*) ?\))? ?=(?!=)(.*)", re.ASCII
)
_SUM = "a sum is written sum(TERM for k in range(FIRST, LAST + 1))"
_TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep"


@dataclass(frozen=True)
class Definition:
    """Holds a named part of a formula, such as `h = pairs

    2` or `A(k) = comb(pairs, k)`.
    """

    name: str
    arguments: tuple[str, ...]
    tree: ast.expr


@dataclass(frozen=True)
class Expression:
    """Holds a parsed formula: its definitions, and the tree of its final expression."""

    definitions: tuple[Definition, ...]  # each uses only those before it
    tree: ast.expr
    variables: frozenset[str]  # those of the game that it uses


def parse(text: str, variables: Collection[str]) -> Expression:
    """Parses a formula such as "h = pairs

    2; h / (h + 1)", which may use these variables.

    Raises ValueError, with the cause in words, for anything that is not plain arithmetic.
    """
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it has more than {MOST_CHARACTERS:,} characters")
    plain = " ".join(text.translate(_SIGNS).split())
    *parts, last = [part.strip() for part in plain.split(";") if part.strip()] or [""]
    vetter = _Vetter(variables)
    definitions = tuple(map(vetter.define, parts))
    named = _DEFINITION.fullmatch(last)  # "dealer = ..." only labels the formula
    tree, _ = vetter.read(named[3] if named else last, ())
    return Expression(definitions, tree, frozenset(vetter.used))


def number_in(node: ast.Constant) -> Fraction:
    """Returns a vetted constant's exact value, from its typed digits: 0.1 is exactly a tenth."""
    return parse_number(node.value)


def sum_in(node: ast.Call) -> tuple[ast.expr, str, list[ast.expr], list[ast.expr]] | None:
    """Takes `sum(TERM for k in range(…) if …)` apart, or returns None for a call of another shape.

    The parts are the term, the index's name, the arguments of the range, and the conditions.
    """
    match node:
        case ast.Call(_, [ast.GeneratorExp(term, [loop]) | ast.ListComp(term, [loop])], []):
            match loop:
                case ast.comprehension(ast.Name(index), ast.Call(ast.Name("range"), ends, []), ifs):
                    return (term, index, ends, ifs) if 1 <= len(ends) <= 3 else None
    return None


class _Vetter:
    """Parses the parts of a formula, and raises ValueError for any unknown syntax or name.

    In its methods, `bound` names the arguments and sum indices that are in scope.
    """

    def __init__(self, variables: Collection[str]) -> None:
        self.used: set[str] = set()
        self._variables = variables
        self._arity: dict[str, int] = {}  # of each definition
        self._depths: dict[str, int] = {}
        self._source = ""

    def define(self, part: str) -> Definition:
        """Parses a definition, NAME = VALUE or NAME(ARGUMENTS) = VALUE, for later parts to use."""
        if not (found := _DEFINITION.fullmatch(part)):
            raise ValueError(f"before a semicolon stands NAME = VALUE, not {quote(part)}")
        name, arguments = found[1], tuple(re.findall(r"\w+", found[2] or ""))
        taken = (*self._variables, *self._arity, *FUNCTIONS, "sum", "range", *keyword.kwlist)
        if name in taken:
            raise ValueError(f"{name} has a meaning already; choose another name")
        if len(set(arguments)) < len(arguments):
            raise ValueError(f"the arguments of {name} need different names")
        tree, self._depths[name] = self.read(found[3], arguments)
        self._arity[name] = len(arguments)
        return Definition(name, arguments, tree)

    def read(self, source: str, bound: tuple[str, ...]) -> tuple[ast.expr, int]:
        """Parses and vets an expression. Returns its tree and its depth, definitions included."""
        self._source = source.strip()
        tree = _tree_of(self._source)
        return tree, self._vet(tree, bound, 1)

    def _vet(self, node: ast.expr, bound: tuple[str, ...], depth: int) -> int:
        """Checks that a node at `depth` holds only arithmetic, and returns its greatest depth.

        Each constant is replaced by its typed digits, so that no float rounds it.
        """
        inner: list[ast.expr] = []
        match node:
            case ast.Constant(int() | float()):
                node.value = self._source_of(node)
                number_in(node)
            case ast.Name(name):
                depth += self._vet_name(name, bound)
            case ast.BinOp(left, operator, right) if isinstance(operator, _OPERATORS):
                inner = [left, right]
            case ast.UnaryOp(ast.USub() | ast.UAdd() | ast.Not(), operand):
                inner = [operand]
            case ast.BoolOp(_, values):
                inner = values
            case ast.Compare(left, signs, others) if all(
                isinstance(s, _COMPARISONS) for s in signs
            ):
                inner = [left, *others]
            case ast.IfExp(condition, then, otherwise):
                inner = [condition, then, otherwise]
            case ast.Call(ast.Name("sum")):
                return self._vet_sum(node, bound, depth)
            case ast.Call(ast.Name(name), inner, []):
                depth += self._vet_call(name, len(inner), bound)
            case ast.Call(ast.BinOp() | ast.Constant() | ast.Call()):
                raise ValueError(f"a * is missing in {quote(self._source_of(node))}")
            case _:
                raise ValueError(f"{quote(self._source_of(node))} is not arithmetic")
        if depth > MOST_DEPTH:
            raise ValueError(_TOO_DEEP)
        return max((self._vet(part, bound, depth + 1) for part in inner), default=depth)

    def _vet_sum(self, node: ast.Call, bound: tuple[str, ...], depth: int) -> int:
        """Checks the shape and the parts of a `sum(…)`, and returns the depth that it reaches."""
        if not (parts := sum_in(node)) or not re.fullmatch(_NAME, parts[1], re.ASCII):
            raise ValueError(_SUM)
        term, index, ends, conditions = parts
        outside = [self._vet(end, bound, depth + 1) for end in ends]
        inside = [self._vet(part, (*bound, index), depth + 1) for part in (term, *conditions)]
        return max(outside + inside)

    def _vet_name(self, name: str, bound: tuple[str, ...]) -> int:
        """Checks that a name stands for a number, and returns the depth of its definition, or 0."""
        if name in bound:
            return 0
        if self._arity.get(name) or name in FUNCTIONS:
            raise ValueError(f"{name} needs its arguments in brackets")
        if name in self._variables:
            self.used.add(name)
        elif name not in self._arity:
            message = unknown("variable", name, [*self._variables, *self._arity, *bound])
            if len(name) == 1:
                message += (
                    f", or start with '{name} = {_likeliest_variable(name, self._variables)};'"
                )
            raise ValueError(message)
        return self._depths.get(name, 0)

    def _vet_call(self, name: str, count: int, bound: tuple[str, ...]) -> int:
        """Checks that a function takes `count` arguments, and returns its definition's depth."""
        if name in bound or name in self._variables or self._arity.get(name) == 0:
            raise ValueError(f"a * is missing between {name} and its bracket")
        arities: Mapping[str, tuple[int, int]] = FUNCTIONS | {
            defined: (arity, arity) for defined, arity in self._arity.items() if arity
        }
        if name not in arities:
            raise ValueError(
                _SUM if name == "range" else unknown("function", name, [*arities, "sum"])
            )
        least, most = arities[name]
        if not least <= count <= most:
            allowed = f"{least} to {most}" if least < most else least
            raise ValueError(f"{name} takes {allowed} argument{'s' * (most > 1)}, not {count}")
        return self._depths.get(name, 0)

    def _source_of(self, node: ast.expr) -> str:
        """Returns the text that the user typed for this node."""
        return ast.get_source_segment(self._source, node) or ""


def _tree_of(source: str) -> ast.expr:
    """Parses one expression with Python's parser, or raises ValueError with the cause in words."""
    if not source:
        raise ValueError("it is empty")
    if strange := re.search(r"[^\w +\-*/%()\[\]<>=!.,]|[^\x00-\x7f]", source):
        raise ValueError(f"{quote(strange[0])} is not arithmetic")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise ValueError(_TOO_DEEP) from None
    except SyntaxError as error:
        raise ValueError(_explain_syntax_error(error, source)) from None


def _explain_syntax_error(error: SyntaxError, source: str) -> str:
    """Says in a user's words why Python could not parse a formula: "a * is missing in '2n'"."""
    if "nested" in error.msg:
        return _TOO_DEEP
    if source.count("(") != source.count(")"):
        return f"it has {source.count('(')} opening brackets and {source.count(')')} closing ones"
    if re.search(r"!(?!=)", source):
        return "n! is written factorial(n)"
    if product := re.search(
        r"(\b\d+|\)) ?(?!e[-+]?\d|(?:if|else|for|and|or)\b)[A-Za-z]\w*", source
    ):
        return f"a * is missing in {quote(product[0])}"
    rest = source[max(0, (error.offset or 0) - 1) :]
    return (
        f"it cannot be read from {quote(rest)} on" if error.offset and rest else "it ends too early"
    )


def _likeliest_variable(letter: str, variables: Collection[str]) -> str:
    """Guesses which variable an unknown letter stands for, for the example in an error message."""
    usual = {"p": "pairs", "n": "players", "k": "seat"}.get(letter, "")
    return usual if usual in variables else next(iter(variables), "1")
