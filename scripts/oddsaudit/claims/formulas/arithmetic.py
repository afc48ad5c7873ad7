"""A formula's value in whole numbers and fractions, so that nothing is ever rounded.

Each node of the tree becomes a function of the names' values. Work is counted in steps of about
one small operation, and charged before it is done, so that a costly formula is refused at once.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from oddsaudit.claims.formulas.syntax import Expression, number_in, sum_in

Exact = int | Fraction
Item = TypeVar("Item")
Result = TypeVar("Result")
_Names = dict[str, Exact]

MOST_STEPS = 30_000_000
MOST_DIGITS = 100_000
_MOST_BITS = MOST_DIGITS * math.log2(10)
_BITS_IN_A_STEP = 600  # longer numbers cost by the square of their length

_COMPARE = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class UndefinedError(Exception):
    """The formula has no value at this point. That is a finding, and no bad input."""


class _Compiled(NamedTuple):
    value: Callable[[_Names], Exact]
    steps: int  # apart from those of the terms of its sums


def evaluate(expression: Expression, points: Sequence[Mapping[str, Exact]]) -> list[Exact | str]:
    """At each point its value, or why it has none. Raises ValueError if it is too costly."""
    machine = _Machine(expression)
    return list(machine.for_each(points, machine.value_at))


class _Machine:
    def __init__(self, expression: Expression) -> None:
        self._steps = 0
        self._times = 1  # how often the work being tried will have to be done
        self._point: _Names = {}  # the game's variables, and the definitions worked out so far
        self._defined: dict[str, tuple[tuple[str, ...], _Compiled]] = {}
        for each in expression.definitions:
            self._defined[each.name] = each.arguments, self._part(each.tree, each.arguments)
        self._whole = self._part(expression.tree, ())

    def value_at(self, point: Mapping[str, Exact]) -> Exact | str:
        self._point = {name: _simplest(value) for name, value in point.items()}
        self._charge(self._whole.steps)
        try:
            return self._whole.value({}) + 0  # a condition counts as 0 or 1
        except ZeroDivisionError:
            return "division by zero"
        except UndefinedError as error:
            return str(error)

    def for_each(self, items: Sequence[Item], work: Callable[[Item], Result]) -> Iterator[Result]:
        """Tries the middle item first, and takes its cost as that of each."""
        if len(items) > 8:
            before, times = self._steps, self._times
            self._times *= len(items)
            try:
                work(items[len(items) // 2])
            finally:
                self._times = times
            self._foresee((self._steps - before) * len(items))
        return map(work, items)

    def _foresee(self, steps: int) -> None:
        if self._steps + steps * self._times > MOST_STEPS:
            raise ValueError(
                f"it takes more than {MOST_STEPS:,} steps; shorten its sums or narrow the range"
            )

    def _charge(self, steps: int) -> None:
        self._foresee(steps)
        self._steps += steps

    def _allow(self, bits: float) -> None:
        """Before a number of up to this length is made."""
        if bits > _MOST_BITS:
            raise ValueError(f"it leads to a number of more than {MOST_DIGITS:,} digits")
        if bits > _BITS_IN_A_STEP:
            self._charge(int(bits / _BITS_IN_A_STEP) ** 2)

    def _part(self, node: ast.expr, bound: tuple[str, ...]) -> _Compiled:
        def apply(function: Callable[..., Any], *nodes: ast.expr) -> _Compiled:
            return _applied(function, [self._part(each, bound) for each in nodes])

        match node:
            case ast.Constant():
                number = _simplest(number_in(node))
                return _Compiled(lambda _: number, 1)
            case ast.Name(name):
                return (
                    _Compiled(operator.itemgetter(name), 1) if name in bound else self._name(name)
                )
            case ast.BinOp(left, ast.Pow(), right):
                return apply(self._power, left, right)
            case ast.BinOp(left, sign, right):
                return apply(self._checked(_ARITHMETIC[type(sign)]), left, right)
            case ast.UnaryOp(sign, operand):
                return apply(_UNARY[type(sign)], operand)
            case ast.Compare(left, signs, others):
                tests = [_COMPARE[type(sign)] for sign in signs]
                return apply(lambda *x: all(map(operator.call, tests, x, x[1:])), left, *others)
            case ast.BoolOp(word, values):
                return _connected(isinstance(word, ast.Or), [self._part(v, bound) for v in values])
            case ast.IfExp(test, then, otherwise):
                return _chosen(*(self._part(each, bound) for each in (test, then, otherwise)))
            case ast.Call(ast.Name("sum")):
                return self._sum(node, bound)
            case ast.Call(ast.Name(name), arguments) if name in self._defined:
                slots, body = self._defined[name]
                call = apply(lambda *x: body.value(dict(zip(slots, x, strict=True))), *arguments)
                return _Compiled(call.value, call.steps + body.steps)
            case ast.Call(ast.Name(name), arguments):
                own: dict[str, Callable[..., Any]] = {
                    "comb": self._comb,
                    "factorial": self._factorial,
                }
                return apply((_FUNCTIONS | own)[name], *arguments)
        raise AssertionError(f"{ast.dump(node)} was not vetted")

    def _name(self, name: str) -> _Compiled:
        """A definition is worked out only if it is needed, since it may be undefined if not."""

        def value(_: _Names) -> Exact:
            if name not in self._point:
                body = self._defined[name][1]
                self._charge(body.steps)
                self._point[name] = body.value({})
            return self._point[name]

        return _Compiled(value, 1)

    def _sum(self, node: ast.Call, bound: tuple[str, ...]) -> _Compiled:
        parts = sum_in(node)
        assert parts is not None
        tree, index, ends, conditions = parts
        for condition in reversed(conditions):
            tree = ast.IfExp(condition, tree, ast.Constant("0"))
        term, add = self._part(tree, (*bound, index)), self._checked(operator.add)
        limits = [self._part(end, bound) for end in ends]

        def value(names: _Names) -> Exact:
            first, *others = (_whole(end.value(names), "range") for end in limits)
            if others[1:] == [0]:
                raise UndefinedError("range has a step of 0")
            indices = range(first, *others)
            self._charge(len(indices[: MOST_STEPS + 1]) * (term.steps + 1))
            total: Exact = 0
            for each in self.for_each(indices, lambda k: term.value({**names, index: k})):
                total = add(total, each)
            return total

        return _Compiled(value, 1 + sum(end.steps for end in limits))

    def _checked(self, operation: Callable[[Any, Any], Exact]) -> Callable[[Exact, Exact], Exact]:
        def checked(left: Exact, right: Exact) -> Exact:
            if (bits := _bits(left) + _bits(right)) > _BITS_IN_A_STEP:
                self._allow(bits)
            return operation(left, right)

        return checked

    def _power(self, base: Exact, exponent: Exact) -> Exact:
        if exponent.denominator != 1:
            raise ValueError(f"the power {exponent} is not whole, so it may leave the fractions")
        if base not in (-1, 0, 1):
            larger = max(abs(base.numerator), base.denominator)
            self._allow(min(abs(exponent.numerator), _MOST_BITS + 1) * math.log2(larger))
        power: Exact = (Fraction(base) if exponent < 0 else base) ** int(exponent)
        return power

    def _comb(self, among: Exact, chosen: Exact) -> int:
        n, k = _whole(among, "comb"), _whole(chosen, "comb")
        if n < 0:
            raise UndefinedError("comb of a negative number")
        if not 0 <= k <= n:
            return 0
        self._allow(min(n, min(k, n - k) * n.bit_length()))
        return math.comb(n, k)

    def _factorial(self, number: Exact) -> int:
        if (n := _whole(number, "factorial")) < 0:
            raise UndefinedError("factorial of a negative number")
        self._allow(n * n.bit_length())
        return math.factorial(n)


def _applied(function: Callable[..., Any], parts: Sequence[_Compiled]) -> _Compiled:
    steps, values = 1 + sum(part.steps for part in parts), [part.value for part in parts]
    if len(values) == 2:  # most nodes, so worth a quicker way
        left, right = values
        return _Compiled(lambda names: function(left(names), right(names)), steps)
    return _Compiled(lambda names: function(*[value(names) for value in values]), steps)


def _chosen(test: _Compiled, then: _Compiled, otherwise: _Compiled) -> _Compiled:
    steps = 1 + test.steps + max(then.steps, otherwise.steps)
    return _Compiled(lambda names: (then if test.value(names) else otherwise).value(names), steps)


def _connected(is_or: bool, parts: Sequence[_Compiled]) -> _Compiled:
    def value(names: _Names) -> Exact:
        for part in parts:
            if bool(result := part.value(names)) == is_or:
                break
        return result

    return _Compiled(value, sum(part.steps for part in parts))


def _divide(left: Exact, right: Exact) -> Exact:
    return _simplest(Fraction(left, right))


def _simplest(number: Exact) -> Exact:
    """Whole numbers are much quicker than fractions."""
    return number.numerator if number.denominator == 1 else number


def _bits(number: Exact) -> int:
    if isinstance(number, int):
        return number.bit_length()
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _whole(number: Exact, function: str) -> int:
    if number.denominator != 1:
        raise UndefinedError(f"{function} of a number that is not whole")
    return number.numerator


_ARITHMETIC: dict[type, Callable[[Any, Any], Exact]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "min": min,
    "max": max,
}
