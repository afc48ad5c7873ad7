"""Breaks a formula into lines of LaTeX that fit a page.

Each branch of a choice gets a line, and so does each term of a long sum. What is still too wide
is named Φ₁, Φ₂, ... and follows below. So is what is nested deeply, since the typesetter's time
doubles with each level.
"""

import ast
import copy
from collections.abc import Iterator
from itertools import count

from oddsaudit.claims.formulas.latex import first_term, latex_name, latex_of, signed_term
from oddsaudit.claims.formulas.syntax import Expression, sum_in

_WIDEST = 110  # in the units of `_width`
_DEEPEST = 5  # levels of brackets, fractions and powers
_COMB_LEVELS = 3
_OTHERWISE = r"\text{otherwise}"


def typeset_lines(expression: Expression, metric: str) -> tuple[list[str], list[str]]:
    """Returns the LaTeX lines of the definitions, and then those of "metric = formula".

    Short definitions share a line.
    """
    numbers = count(1)
    lines: list[str] = []
    room = 0
    for each in expression.definitions:
        arguments = f"({','.join(map(latex_name, each.arguments))})" if each.arguments else ""
        own = list(_lines(latex_name(each.name) + arguments, copy.deepcopy(each.tree), numbers))
        width = _width(each.tree) + 10 if len(own) == 1 else _WIDEST + 1
        if width <= room:
            lines[-1] += rf",\qquad {own[0]}"
            room -= width
        else:
            lines += own
            room = _WIDEST - width
    left = rf"\text{{{metric.replace('_', ' ')}}}"
    return lines, list(_lines(left, copy.deepcopy(expression.tree), numbers))


def _lines(left: str, tree: ast.expr, numbers: Iterator[int]) -> Iterator[str]:
    """Yields the lines of the equation `left` = `tree`, and then those of any parts taken out.

    `numbers` gives such a part its name. The tree is changed in place.
    """
    named: list[tuple[str, ast.expr]] = []

    def fitted(node: ast.expr) -> ast.expr:
        """Replaces parts of `node` by names until it is narrow and shallow enough for a line."""
        while part := _too_wide(node) or _too_deep(node, 0):
            name = str(next(numbers))
            named.append((name, part))
            _Renamer(part, name).visit(node)
        return node

    condition = ""
    while isinstance(tree, ast.IfExp):
        test = rf"\text{{if }}{latex_of(fitted(tree.test))}"
        yield from _equation(left, [fitted(term) for term in _terms(tree.body)], test)
        tree, condition = tree.orelse, _OTHERWISE
    yield from _equation(left, [fitted(term) for term in _terms(tree)], condition)
    for name, part in named:
        yield from _lines(latex_name(name), part, numbers)


def _equation(left: str, terms: list[ast.expr], condition: str) -> list[str]:
    """Returns the lines of `left` = a sum, one for each term, with `condition` after the last."""
    first, *others = terms
    lines = [f"{left}={first_term(first)}"]
    lines += ["{}" + signed_term(term) for term in others if isinstance(term, ast.BinOp)]
    return [*lines[:-1], rf"{lines[-1]}\quad {condition}" if condition else lines[-1]]


def _terms(tree: ast.expr) -> list[ast.expr]:
    """Splits a sum that is too wide into its start, and each later term as 0 + term or 0 − term."""
    later: list[ast.expr] = []
    while isinstance(tree, ast.BinOp) and _is_additive(tree) and _width(tree) > _WIDEST:
        later.insert(0, ast.BinOp(ast.Constant("0"), tree.op, tree.right))
        tree = tree.left
    return [tree, *later]


def _too_wide(node: ast.expr) -> ast.expr | None:
    """Returns the widest compound part of a node that is too wide for a line, or else None."""
    parts = [part for part in _parts(node) if _parts(part)]
    return max(parts, key=_width, default=None) if _width(node) > _WIDEST else None


def _too_deep(node: ast.expr, depth: int) -> ast.expr | None:
    """Returns the first part of `node` that is nested too deeply to typeset, or else None."""
    match node:
        case ast.Call(ast.Name("comb")):
            levels = _COMB_LEVELS
        case ast.BinOp(op=ast.Mult() | ast.Add() | ast.Sub()):
            levels = 0
        case _:
            levels = bool(_parts(node))
    if depth + levels > _DEEPEST:
        return node
    for part in _parts(node):
        is_bracketed = _is_additive(part) and isinstance(node, ast.BinOp) and not levels
        is_chained = isinstance(node, ast.BinOp) and _is_additive(node) and part is node.left
        if found := _too_deep(part, depth + levels + (is_bracketed and not is_chained)):
            return found
    return None


def _parts(node: ast.expr) -> list[ast.expr]:
    """Returns a node's operands or arguments; for a sum, its term, limits and conditions."""
    if not isinstance(node, ast.Call):
        return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    if series := sum_in(node):
        term, _, ends, conditions = series
        return [term, *ends, *conditions]
    return node.args


def _is_additive(node: ast.expr) -> bool:
    """Tells whether a node is a sum or a difference of two terms."""
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _width(node: ast.expr) -> int:
    """Estimates a node's width in characters, as if no fraction were stacked."""
    return (len(node.id) if isinstance(node, ast.Name) else 1) + 1 + sum(map(_width, _parts(node)))


class _Renamer(ast.NodeTransformer):
    """Replaces one node of a tree by a name."""

    def __init__(self, part: ast.expr, name: str) -> None:
        self._part, self._name = part, name

    def visit(self, node: ast.AST) -> ast.AST:
        return ast.Name(self._name) if node is self._part else self.generic_visit(node)
