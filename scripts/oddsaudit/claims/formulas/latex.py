"""Writes a formula's tree as LaTeX. Of the user's text, only vetted names and digits get in."""

import ast
import re
from typing import NamedTuple

from oddsaudit.claims.formulas.syntax import sum_in

# How tightly a piece holds together; a looser one gets brackets where a tighter one is needed.
_WORDS, _RELATION, _SUM, _SERIES, _PRODUCT, _FRACTION, _POWER, _ATOM = range(8)
_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.UAdd: "+",
    ast.Sub: "-",
    ast.USub: "-",
    ast.Eq: "=",
    ast.NotEq: r"\ne ",
    ast.Lt: "<",
    ast.LtE: r"\le ",
    ast.Gt: ">",
    ast.GtE: r"\ge ",
}
_AROUND = {
    "floor": r"\left\lfloor {}\right\rfloor ",
    "ceil": r"\left\lceil {}\right\rceil ",
    "abs": r"\left| {}\right| ",
}


class _Piece(NamedTuple):
    """Holds the LaTeX of a part of a formula, and how tightly its outermost operator binds."""

    latex: str
    strength: int = _ATOM

    def bracketed(self, strength: int) -> str:
        """Returns the LaTeX, in brackets if it binds less tightly than `strength`."""
        return self.latex if self.strength >= strength else rf"\left({self.latex}\right)"


def latex_of(node: ast.expr) -> str:
    return _piece(node).latex


def first_term(node: ast.expr) -> str:
    """Returns the LaTeX of a node that opens a sum, in brackets if it binds less tightly than +."""
    return _bracketed(node, _SUM)


def _piece(node: ast.expr) -> _Piece:
    """Writes any node as LaTeX, with no brackets around the whole."""
    match node:
        case ast.Constant(digits):
            return _number(str(digits))
        case ast.Name(name):
            return _Piece(latex_name(name))
        case ast.BinOp():
            return _operation(node)
        case ast.UnaryOp(ast.Not(), operand):
            return _Piece(rf"\text{{not }}{_bracketed(operand, _RELATION)}", _WORDS)
        case ast.UnaryOp(sign, operand):
            return _Piece(_SIGNS[type(sign)] + _bracketed(operand, _SERIES), _SUM)
        case ast.Compare(
            ast.BinOp(number, ast.Mod(), ast.Constant("2")),
            [ast.Eq()],
            [ast.Constant("0" | "1") as rest],
        ):
            parity = "even" if rest.value == "0" else "odd"
            return _Piece(rf"{_bracketed(number, _SUM)}\text{{ is {parity}}}", _RELATION)
        case ast.Compare(left, signs, others):
            pairs = (
                _SIGNS[type(s)] + _bracketed(x, _SUM) for s, x in zip(signs, others, strict=True)
            )
            return _Piece(_bracketed(left, _SUM) + "".join(pairs), _RELATION)
        case ast.BoolOp(word, values):
            joint = rf"\text{{ {'or' if isinstance(word, ast.Or) else 'and'} }}"
            return _Piece(joint.join(_bracketed(value, _RELATION) for value in values), _WORDS)
        case ast.IfExp(test, then, otherwise):
            first = rf"{_bracketed(then, _SUM)}\text{{ if }}{_bracketed(test, _RELATION)}"
            return _Piece(rf"{first}\text{{, else }}{latex_of(otherwise)}", _WORDS)
        case ast.Call(ast.Name("sum")):
            return _series(node)
        case ast.Call(ast.Name(name), arguments):
            return _call(name, arguments)
    raise AssertionError(f"{ast.dump(node)} was not vetted")


def _bracketed(node: ast.expr, strength: int) -> str:
    """Returns a node's LaTeX, in brackets if it binds less tightly than `strength`."""
    return _piece(node).bracketed(strength)


def _operation(node: ast.BinOp) -> _Piece:
    """Writes an arithmetic operation on two operands, such as a + b or a / b."""
    left, right = node.left, node.right
    match node.op:
        case ast.Add() | ast.Sub():
            return _Piece(_bracketed(left, _SUM) + signed_term(node), _SUM)
        case ast.Mult():
            return _product(_piece(left), _piece(right))
        case ast.Pow():
            return _Piece(f"{_bracketed(left, _ATOM)}^{{{latex_of(right)}}}", _POWER)
        case ast.Mod():
            return _Piece(
                rf"{_bracketed(left, _FRACTION)}\text{{ mod }}{_bracketed(right, _FRACTION)}",
                _RELATION,
            )
    quotient = rf"\frac{{{latex_of(left)}}}{{{latex_of(right)}}}"
    if isinstance(node.op, ast.FloorDiv):
        return _Piece(_AROUND["floor"].format(quotient))
    return _Piece(quotient, _FRACTION)


def _product(left: _Piece, right: _Piece) -> _Piece:
    """Writes two factors side by side, or with a dot where they could be misread.

    Digits would run together, and a name before a bracket would look like a call.
    """
    first, second = left.bracketed(_PRODUCT), right.bracketed(_SERIES)
    needs_dot = re.match(r"[\d.]|\\frac|\\mathrm", second) or re.search(
        r"\\mathrm\{[^{}]*\}$", first
    )
    latex = first + (r"\cdot " if needs_dot else " ") + second
    return _Piece(latex, _SERIES if right.strength == _SERIES else _PRODUCT)


def signed_term(node: ast.BinOp) -> str:
    """Returns the LaTeX of the last term of a sum or difference, with its sign: "-b" for a − b."""
    return _SIGNS[type(node.op)] + _bracketed(node.right, _SERIES)


def _call(name: str, arguments: list[ast.expr]) -> _Piece:
    """Writes a function call in the usual notation: n! for factorial(n), bars for abs(x)."""
    parts = [latex_of(argument) for argument in arguments]
    if name == "comb":
        # ziamath's own \binom fails on braces within its arguments.
        return _Piece(rf"\left({{{{{parts[0]}}}\atop {{{parts[1]}}}}}\right)")
    if name == "factorial":
        return _Piece(f"{_bracketed(arguments[0], _ATOM)}!", _POWER)
    if name in _AROUND:
        return _Piece(_AROUND[name].format(parts[0]))
    return _Piece(rf"{latex_name(name)}\left({','.join(parts)}\right)", _POWER)


def _series(node: ast.Call) -> _Piece:
    """Writes `sum(TERM for k in range(…))` as a Σ with its first and last index."""
    parts = sum_in(node)
    assert parts is not None
    term, index, ends, conditions = parts
    start, stop, *step = ends if len(ends) > 1 else (ast.Constant("0"), *ends)
    below = [f"{latex_name(index)}={latex_of(start)}"]
    below += [rf"\text{{step }}{latex_of(each)}" for each in step]
    below += [latex_of(condition) for condition in conditions]
    match step, stop:
        case [ast.UnaryOp(ast.USub())], _:
            last: ast.expr = ast.BinOp(stop, ast.Add(), ast.Constant("1"))
        case _, ast.BinOp(last, ast.Add(), ast.Constant("1")):
            pass
        case _:
            last = ast.BinOp(stop, ast.Sub(), ast.Constant("1"))
    limits = "_{" + r",\ ".join(below) + f"}}^{{{latex_of(last)}}}"
    return _Piece(rf"\sum{limits}{_bracketed(term, _SERIES)}", _SERIES)


def latex_name(name: str) -> str:
    """Writes a name: one letter in italics, a word upright, and a number n as Φ with index n."""
    if name.isdecimal():  # a part that was too large for its line
        return rf"\Phi_{{{name}}}"
    return name if len(name) == 1 else rf"\mathrm{{{name.replace('_', chr(92) + '_')}}}"


def _number(digits: str) -> _Piece:
    """Writes a number as it was typed, but 1e6 as 1·10⁶."""
    mantissa, _, power = digits.lower().replace("_", "").partition("e")
    return _Piece(rf"{mantissa}\cdot 10^{{{int(power)}}}", _PRODUCT) if power else _Piece(mantissa)
