"""From a formula's text to a tree. Python's parser reads it, and nothing ever runs it."""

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
    """A named part, such as `h = pairs // 2` or `A(k) = comb(pairs, k)`."""

    name: str
    arguments: tuple[str, ...]
    tree: ast.expr


@dataclass(frozen=True)
class Expression:
    definitions: tuple[Definition, ...]  # each uses only those before it
    tree: ast.expr
    variables: frozenset[str]  # those of the game that it uses


def parse(text: str, variables: Collection[str]) -> Expression:
    """Raises ValueError with the cause. Definitions come first, each ending in a semicolon."""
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
    """A vetted constant holds its digits as they were typed, so 0.1 is exactly a tenth."""
    return parse_number(node.value)


def sum_in(node: ast.Call) -> tuple[ast.expr, str, list[ast.expr], list[ast.expr]] | None:
    """Its term, its index, the arguments of its range and its conditions."""
    match node:
        case ast.Call(_, [ast.GeneratorExp(term, [loop]) | ast.ListComp(term, [loop])], []):
            match loop:
                case ast.comprehension(ast.Name(index), ast.Call(ast.Name("range"), ends, []), ifs):
                    return (term, index, ends, ifs) if 1 <= len(ends) <= 3 else None
    return None


class _Vetter:
    """Lets through only the syntax and the names that it knows."""

    def __init__(self, variables: Collection[str]) -> None:
        self.used: set[str] = set()
        self._variables = variables
        self._arity: dict[str, int] = {}  # of each definition
        self._depths: dict[str, int] = {}
        self._source = ""

    def define(self, part: str) -> Definition:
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
        """The tree, and its depth with that of the definitions that it uses."""
        self._source = source.strip()
        tree = _tree_of(self._source)
        return tree, self._vet(tree, bound, 1)

    def _vet(self, node: ast.expr, bound: tuple[str, ...], depth: int) -> int:
        inner: list[ast.expr] = []
        match node:
            case ast.Constant(int() | float()):
                node.value = self._typed(node)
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
                raise ValueError(f"a * is missing in {quote(self._typed(node))}")
            case _:
                raise ValueError(f"{quote(self._typed(node))} is not arithmetic")
        if depth > MOST_DEPTH:
            raise ValueError(_TOO_DEEP)
        return max((self._vet(part, bound, depth + 1) for part in inner), default=depth)

    def _vet_sum(self, node: ast.Call, bound: tuple[str, ...], depth: int) -> int:
        if not (parts := sum_in(node)) or not re.fullmatch(_NAME, parts[1], re.ASCII):
            raise ValueError(_SUM)
        term, index, ends, conditions = parts
        outside = [self._vet(end, bound, depth + 1) for end in ends]
        inside = [self._vet(part, (*bound, index), depth + 1) for part in (term, *conditions)]
        return max(outside + inside)

    def _vet_name(self, name: str, bound: tuple[str, ...]) -> int:
        if name in bound:
            return 0
        if self._arity.get(name) or name in FUNCTIONS:
            raise ValueError(f"{name} needs its arguments in brackets")
        if name in self._variables:
            self.used.add(name)
        elif name not in self._arity:
            message = unknown("variable", name, [*self._variables, *self._arity, *bound])
            example = f"{name} = {_likeliest(name, self._variables)};"
            raise ValueError(message + f", or start with {example!r}" * (len(name) == 1))
        return self._depths.get(name, 0)

    def _vet_call(self, name: str, count: int, bound: tuple[str, ...]) -> int:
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

    def _typed(self, node: ast.expr) -> str:
        return ast.get_source_segment(self._source, node) or ""


def _tree_of(source: str) -> ast.expr:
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
        raise ValueError(_cause(error, source)) from None


def _cause(error: SyntaxError, source: str) -> str:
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


def _likeliest(letter: str, variables: Collection[str]) -> str:
    """Only for an example in a message."""
    usual = {"p": "pairs", "n": "players", "k": "seat"}.get(letter, "")
    return usual if usual in variables else next(iter(variables), "1")
