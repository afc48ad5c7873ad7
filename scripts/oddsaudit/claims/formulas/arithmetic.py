"""Evaluates a formula in whole numbers and fractions, so that nothing is ever rounded.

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
    """Signals that the formula has no value at one point. That is a finding, and no bad input."""


class _Compiled(NamedTuple):
    """Holds a formula's node as a function of the local names' values, with its cost in steps."""

    value: Callable[[_Names], Exact]
    steps: int  # apart from those of the terms of its sums


def evaluate(expression: Expression, points: Sequence[Mapping[str, Exact]]) -> list[Exact | str]:
    """Returns the expression's value at each point, or in words why it has none there.

    A point gives each variable's value. Raises ValueError if the work is too great.
    """
    evaluator = _Evaluator(expression)
    return list(evaluator.for_each(points, evaluator.value_at))


class _Evaluator:
    """Compiles one expression into nested functions, and evaluates it while counting the work."""

    def __init__(self, expression: Expression) -> None:
        self._steps = 0
        self._times = 1  # how often the work being tried will have to be done
        self._point: _Names = {}  # the game's variables, and the definitions worked out so far
        self._defined: dict[str, tuple[tuple[str, ...], _Compiled]] = {}
        for each in expression.definitions:
            self._defined[each.name] = each.arguments, self._compile(each.tree, each.arguments)
        self._whole = self._compile(expression.tree, ())

    def value_at(self, point: Mapping[str, Exact]) -> Exact | str:
        """Returns the expression's value for these values of the variables, or why it has none."""
        self._point = {name: _simplest(value) for name, value in point.items()}
        self._charge(self._whole.steps)
        try:
            return self._whole.value({}) + 0  # a condition counts as 0 or 1
        except ZeroDivisionError:
            return "division by zero"
        except UndefinedError as error:
            return str(error)

    def for_each(self, items: Sequence[Item], work: Callable[[Item], Result]) -> Iterator[Result]:
        """Maps `work` over `items`, but first raises ValueError if that would exceed the budget.

        The cost of the middle item is taken as that of each.
        """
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
        """Raises ValueError if so many more steps would exceed the budget."""
        if self._steps + steps * self._times > MOST_STEPS:
            raise ValueError(
                f"it takes more than {MOST_STEPS:,} steps; shorten its sums or narrow the range"
            )

    def _charge(self, steps: int) -> None:
        """Counts these steps as spent, or raises ValueError if they exceed the budget."""
        self._foresee(steps)
        self._steps += steps

    def _allow_bits(self, bits: float) -> None:
        """Charges for making a number of so many bits, or raises ValueError if it is too long."""
        if bits > _MOST_BITS:
            raise ValueError(f"it leads to a number of more than {MOST_DIGITS:,} digits")
        if bits > _BITS_IN_A_STEP:
            self._charge(int(bits / _BITS_IN_A_STEP) ** 2)

    def _compile(self, node: ast.expr, bound: tuple[str, ...]) -> _Compiled:
        """Turns a node into a function. `bound` names the arguments and sum indices in scope."""

        def apply(function: Callable[..., Any], *nodes: ast.expr) -> _Compiled:
            return _compile_call(function, [self._compile(each, bound) for each in nodes])

        match node:
            case ast.Constant():
                number = _simplest(number_in(node))
                return _Compiled(lambda _: number, 1)
            case ast.Name(name):
                return (
                    _Compiled(operator.itemgetter(name), 1)
                    if name in bound
                    else self._compile_name(name)
                )
            case ast.BinOp(left, ast.Pow(), right):
                return apply(self._power, left, right)
            case ast.BinOp(left, sign, right):
                return apply(self._size_limited(_ARITHMETIC[type(sign)]), left, right)
            case ast.UnaryOp(sign, operand):
                return apply(_UNARY[type(sign)], operand)
            case ast.Compare(left, signs, others):
                tests = [_COMPARE[type(sign)] for sign in signs]
                return apply(lambda *x: all(map(operator.call, tests, x, x[1:])), left, *others)
            case ast.BoolOp(word, values):
                return _compile_and_or(
                    isinstance(word, ast.Or), [self._compile(v, bound) for v in values]
                )
            case ast.IfExp(test, then, otherwise):
                return _compile_choice(
                    *(self._compile(each, bound) for each in (test, then, otherwise))
                )
            case ast.Call(ast.Name("sum")):
                return self._compile_sum(node, bound)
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

    def _compile_name(self, name: str) -> _Compiled:
        """Returns a function that looks up a variable of the game, or a definition such as `h = …`.

        A definition is worked out only when it is needed, since it may be undefined elsewhere.
        """

        def value(_: _Names) -> Exact:
            if name not in self._point:
                body = self._defined[name][1]
                self._charge(body.steps)
                self._point[name] = body.value({})
            return self._point[name]

        return _Compiled(value, 1)

    def _compile_sum(self, node: ast.Call, bound: tuple[str, ...]) -> _Compiled:
        """Turns `sum(TERM for k in range(…) if …)` into a function."""
        parts = sum_in(node)
        assert parts is not None
        tree, index, ends, conditions = parts
        for condition in reversed(conditions):
            tree = ast.IfExp(condition, tree, ast.Constant("0"))
        term, add = self._compile(tree, (*bound, index)), self._size_limited(operator.add)
        limits = [self._compile(end, bound) for end in ends]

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

    def _size_limited(
        self, operation: Callable[[Any, Any], Exact]
    ) -> Callable[[Exact, Exact], Exact]:
        """Wraps an operation on two numbers so that long operands are charged for, or refused."""

        def checked(left: Exact, right: Exact) -> Exact:
            if (bits := _bits(left) + _bits(right)) > _BITS_IN_A_STEP:
                self._allow_bits(bits)
            return operation(left, right)

        return checked

    def _power(self, base: Exact, exponent: Exact) -> Exact:
        """Raises `base` to a whole power, unless the result would be too long."""
        if exponent.denominator != 1:
            raise ValueError(f"the power {exponent} is not whole, so it may leave the fractions")
        if base not in (-1, 0, 1):
            larger = max(abs(base.numerator), base.denominator)
            self._allow_bits(min(abs(exponent.numerator), _MOST_BITS + 1) * math.log2(larger))
        power: Exact = (Fraction(base) if exponent < 0 else base) ** int(exponent)
        return power

    def _comb(self, among: Exact, chosen: Exact) -> int:
        """Returns the binomial coefficient, which is 0 unless 0 ≤ `chosen` ≤ `among`."""
        n, k = _whole(among, "comb"), _whole(chosen, "comb")
        if n < 0:
            raise UndefinedError("comb of a negative number")
        if not 0 <= k <= n:
            return 0
        self._allow_bits(min(n, min(k, n - k) * n.bit_length()))
        return math.comb(n, k)

    def _factorial(self, number: Exact) -> int:
        if (n := _whole(number, "factorial")) < 0:
            raise UndefinedError("factorial of a negative number")
        self._allow_bits(n * n.bit_length())
        return math.factorial(n)


def _compile_call(function: Callable[..., Any], parts: Sequence[_Compiled]) -> _Compiled:
    """Returns the compiled node that calls `function` on the values of `parts`."""
    steps, values = 1 + sum(part.steps for part in parts), [part.value for part in parts]
    if len(values) == 2:  # most nodes, so worth a quicker way
        left, right = values
        return _Compiled(lambda names: function(left(names), right(names)), steps)
    return _Compiled(lambda names: function(*[value(names) for value in values]), steps)


def _compile_choice(test: _Compiled, then: _Compiled, otherwise: _Compiled) -> _Compiled:
    """Returns the compiled node for `then if test else otherwise`, which evaluates one branch."""
    steps = 1 + test.steps + max(then.steps, otherwise.steps)
    return _Compiled(lambda names: (then if test.value(names) else otherwise).value(names), steps)


def _compile_and_or(is_or: bool, parts: Sequence[_Compiled]) -> _Compiled:
    """Returns the compiled node for `a and b …` or `a or b …`, which stops as early as Python."""

    def value(names: _Names) -> Exact:
        for part in parts:
            if bool(result := part.value(names)) == is_or:
                break
        return result

    return _Compiled(value, sum(part.steps for part in parts))


def _divide(left: Exact, right: Exact) -> Exact:
    return _simplest(Fraction(left, right))


def _simplest(number: Exact) -> Exact:
    """Returns a whole fraction as an int, which is much quicker to work with."""
    return number.numerator if number.denominator == 1 else number


def _bits(number: Exact) -> int:
    """Returns the length in bits of a whole number, or of the longer half of a fraction."""
    if isinstance(number, int):
        return number.bit_length()
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _whole(number: Exact, function: str) -> int:
    """Returns an argument of `function` as an int, or raises UndefinedError if it is not whole."""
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
