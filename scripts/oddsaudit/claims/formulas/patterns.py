"""Looks for a pattern in a wrong formula's failures: where it holds, and what it gives instead.

A pattern is named only if it fits every point of the range.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from oddsaudit.base.wording import listed
from oddsaudit.claims.formulas.arithmetic import Exact
from oddsaudit.claims.formulas.checking import CheckedFormula, PointCheck, as_fraction

_LEAST_POINTS = 4  # fewer fit some pattern by chance
_FEW = 3


def patterns(checked: CheckedFormula) -> list[str]:
    """Returns up to two sentences on a failing formula, such as "It holds for even pairs only." """
    if not checked.failures:
        return []
    found = (next(_where_it_holds(checked), ""), next(_what_it_gives(checked), ""))
    return [pattern for pattern in found if pattern]


def _where_it_holds(checked: CheckedFormula) -> Iterator[str]:
    """Yields sentences that tell the points where the formula holds from the rest, best first."""
    comparisons = checked.comparisons
    if len(checked.failures) == len(comparisons):
        return
    located = [checked.formula.coordinates(each.point) for each in comparisons]
    holds = [each.holds for each in comparisons]
    for name in located[0]:
        good = dict.fromkeys(at[name] for at, ok in zip(located, holds, strict=True) if ok)
        bad = dict.fromkeys(at[name] for at, ok in zip(located, holds, strict=True) if not ok)
        if good.keys().isdisjoint(bad):
            yield from _by_one_parameter(name, list(good), list(bad))
    is_last = [each.point.key.seat == each.point.case.params.players for each in comparisons]
    if holds == is_last:
        yield "It holds for the last seat only."
    if holds == [not last for last in is_last]:
        yield "It holds for every seat but the last."


def _by_one_parameter(name: str, good: list[str], bad: list[str]) -> Iterator[str]:
    """Yields sentences on a parameter that alone decides: "It holds up to players = 4 only."

    The formula holds at the parameter's `good` values, and fails at its `bad` ones.
    """
    if all(value.isdecimal() for value in good + bad):
        right, wrong = sorted(map(int, good)), sorted(map(int, bad))
        yield from _parity(name, right, wrong)
        if len(right) > 1 and right[-1] < wrong[0]:
            yield f"It holds up to {name} = {right[-1]} only."
        if len(right) > 1 and len(wrong) > 1 and wrong[-1] < right[0]:
            yield f"It holds from {name} = {right[0]} on."
    if len(good) <= min(_FEW, len(bad)):
        yield f"It holds for {name} = {listed(good)} only."
    if len(bad) <= _FEW:
        yield f"It fails for {name} = {listed(bad)} only."


def _parity(name: str, right: list[int], wrong: list[int]) -> Iterator[str]:
    """Yields a sentence if the formula holds just for even, or odd, values and a few others."""
    for rest, parity in enumerate(("even", "odd")):
        others = [n for n in right if n % 2 != rest]
        is_ample = min(len(right) - len(others), len(wrong)) >= max(2, 2 * len(others) + 1)
        if is_ample and len(others) <= _FEW and all(n % 2 != rest for n in wrong):
            ending = f", and for {name} = {listed(others)}" if others else " only"
            yield f"It holds for {parity} {name}{ending}."


def _what_it_gives(checked: CheckedFormula) -> Iterator[str]:
    """Yields sentences on how the formula's values relate to the exact ones, best first.

    They may be one minus the exact value, off by a constant or a factor, or shifted by a row.
    """
    defined = [
        (each, each.given) for each in checked.comparisons if not isinstance(each.given, str)
    ]
    if len({each.exact for each, _ in defined}) < _LEAST_POINTS or all(e.holds for e, _ in defined):
        return

    def fits(mended: Callable[[Exact], Exact]) -> bool:
        return all(each.matches(mended(given)) for each, given in defined)

    if fits(lambda given: 1 - given):
        yield "It gives one minus the exact value."
    sample, value = max(defined, key=lambda pair: abs(float(pair[0].exact)))
    exact = Fraction(sample.exact)
    offset, factor = (_nearest_short_fraction(number) for number in (value - exact, value / exact))
    if offset and fits(lambda given: given - offset):
        yield f"It is always too {'high' if offset > 0 else 'low'} by {as_fraction(abs(offset))}."
    if factor and fits(lambda given: given / factor):
        yield f"It gives {as_fraction(factor)} times the exact value."
    yield from _shifts(checked, [each for each, _ in defined])


def _shifts(checked: CheckedFormula, defined: Sequence[PointCheck]) -> Iterator[str]:
    """Yields a sentence for each parameter in which the formula is off by one.

    That happens when an author counts from 0 where the game counts from 1, or the reverse.
    """
    locate = checked.formula.coordinates
    by_place = {tuple(locate(each.point).items()): each for each in checked.comparisons}
    places = [locate(each.point) for each in defined]
    for name in (name for name in places[0] if all(at[name].isdecimal() for at in places)):
        for step in (1, -1):
            moved = (tuple((at | {name: str(int(at[name]) + step)}).items()) for at in places)
            pairs = [
                (by_place[at], e) for at, e in zip(moved, defined, strict=True) if at in by_place
            ]
            if len(pairs) >= _LEAST_POINTS and all(other.matches(e.given) for other, e in pairs):
                yield f"It gives the exact value for {name} {'+' if step > 0 else '−'} 1."


def _nearest_short_fraction(number: Fraction) -> Fraction:
    """Returns the nearest short fraction, or 0 for a number that is far too large to be a slip."""
    return number.limit_denominator(1000) if abs(number) < 10**6 else Fraction(0)
