"""A formula as LaTeX. Only vetted names and digits of the user's own text get into it."""

import ast
import re
from typing import NamedTuple

from oddsaudit.claims.formulas.syntax import sum_in

# How tightly a piece holds together; a looser one gets brackets where a tighter one is needed.
_WORDS, _RELATION, _SUM, _SERIES, _PRODUCT, _FRACTION, _POWER, _ATOM = range(8)
_SIGNS = {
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
    latex: str
    strength: int = _ATOM

    def at(self, strength: int) -> str:
        return self.latex if self.strength >= strength else rf"\left({self.latex}\right)"


def latex_of(node: ast.expr) -> str:
    return _piece(node).latex


def first_term(node: ast.expr) -> str:
    return _at(node, _SUM)


def _piece(node: ast.expr) -> _Piece:
    match node:
        case ast.Constant(digits):
            return _number(str(digits))
        case ast.Name(name):
            return _Piece(latex_name(name))
        case ast.BinOp():
            return _operation(node)
        case ast.UnaryOp(ast.Not(), operand):
            return _Piece(rf"\text{{not }}{_at(operand, _RELATION)}", _WORDS)
        case ast.UnaryOp(sign, operand):
            return _Piece("+-"[isinstance(sign, ast.USub)] + _at(operand, _SERIES), _SUM)
        case ast.Compare(
            ast.BinOp(number, ast.Mod(), ast.Constant("2")),
            [ast.Eq()],
            [ast.Constant("0" | "1") as rest],
        ):
            parity = "even" if rest.value == "0" else "odd"
            return _Piece(rf"{_at(number, _SUM)}\text{{ is {parity}}}", _RELATION)
        case ast.Compare(left, signs, others):
            pairs = (_SIGNS[type(s)] + _at(x, _SUM) for s, x in zip(signs, others, strict=True))
            return _Piece(_at(left, _SUM) + "".join(pairs), _RELATION)
        case ast.BoolOp(word, values):
            joint = rf"\text{{ {'or' if isinstance(word, ast.Or) else 'and'} }}"
            return _Piece(joint.join(_at(value, _RELATION) for value in values), _WORDS)
        case ast.IfExp(test, then, otherwise):
            first = rf"{_at(then, _SUM)}\text{{ if }}{_at(test, _RELATION)}"
            return _Piece(rf"{first}\text{{, else }}{latex_of(otherwise)}", _WORDS)
        case ast.Call(ast.Name("sum")):
            return _series(node)
        case ast.Call(ast.Name(name), arguments):
            return _call(name, arguments)
    raise AssertionError(f"{ast.dump(node)} was not vetted")


def _at(node: ast.expr, strength: int) -> str:
    return _piece(node).at(strength)


def _operation(node: ast.BinOp) -> _Piece:
    left, right = node.left, node.right
    match node.op:
        case ast.Add() | ast.Sub():
            return _Piece(_at(left, _SUM) + signed_term(node), _SUM)
        case ast.Mult():
            return _product(_piece(left), _piece(right))
        case ast.Pow():
            return _Piece(f"{_at(left, _ATOM)}^{{{latex_of(right)}}}", _POWER)
        case ast.Mod():
            return _Piece(
                rf"{_at(left, _FRACTION)}\text{{ mod }}{_at(right, _FRACTION)}", _RELATION
            )
    quotient = rf"\frac{{{latex_of(left)}}}{{{latex_of(right)}}}"
    if isinstance(node.op, ast.FloorDiv):
        return _Piece(_AROUND["floor"].format(quotient))
    return _Piece(quotient, _FRACTION)


def _product(left: _Piece, right: _Piece) -> _Piece:
    """Side by side, unless digits would join, or a name before a bracket would look like a call."""
    first, second = left.at(_PRODUCT), right.at(_SERIES)
    needs_dot = re.match(r"[\d.]|\\frac|\\mathrm", second) or re.search(
        r"\\mathrm\{[^{}]*\}$", first
    )
    latex = first + (r"\cdot " if needs_dot else " ") + second
    return _Piece(latex, _SERIES if right.strength == _SERIES else _PRODUCT)


def signed_term(node: ast.BinOp) -> str:
    return "+-"[isinstance(node.op, ast.Sub)] + _at(node.right, _SERIES)


def _call(name: str, arguments: list[ast.expr]) -> _Piece:
    parts = [latex_of(argument) for argument in arguments]
    if name == "comb":
        # ziamath's own \binom fails on braces within its arguments.
        return _Piece(rf"\left({{{{{parts[0]}}}\atop {{{parts[1]}}}}}\right)")
    if name == "factorial":
        return _Piece(f"{_at(arguments[0], _ATOM)}!", _POWER)
    if name in _AROUND:
        return _Piece(_AROUND[name].format(parts[0]))
    return _Piece(rf"{latex_name(name)}\left({','.join(parts)}\right)", _POWER)


def _series(node: ast.Call) -> _Piece:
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
    return _Piece(rf"\sum{limits}{_at(term, _SERIES)}", _SERIES)


def latex_name(name: str) -> str:
    if name.isdecimal():  # a part that was too large for its line
        return rf"\Phi_{{{name}}}"
    return name if len(name) == 1 else rf"\mathrm{{{name.replace('_', chr(92) + '_')}}}"


def _number(digits: str) -> _Piece:
    mantissa, _, power = digits.lower().replace("_", "").partition("e")
    return _Piece(rf"{mantissa}\cdot 10^{{{int(power)}}}", _PRODUCT) if power else _Piece(mantissa)
