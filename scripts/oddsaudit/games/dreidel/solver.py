"""Dreidel, in fractions, for any top.

Let m_j(x) be the j-th moment of what one seat has still to win when the pot holds x. One spin
earlier, with c the penalty and each face's name for its chance, it is

    another's spin:  nun·m_j(x) + hay·m_j(x/2) + shin·m_j(x+c) + gimel·m_j(after a gimel)
    its own spin:    the same, with the gain g (x/2, −c, x) joined in by Σ C(j,i)·g^(j−i)·m_i

So each m_j is a polynomial of degree j, although the pot takes infinitely many values. With
`stop_after` this is run back from the last spin. Otherwise the moments repeat every round, and
since a coefficient depends only on itself and on those found before it, each is solved in turn.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from math import comb, inf

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.theory.values import NEGLIGIBLE_TAIL, Law, Number, Solution, Value, Wanted

Polynomial = list[Number]  # coefficients of 1, x, x², ...
Moments = list[Polynomial]  # m_0, m_1, ...

_MOST_SPINS_IN_FRACTIONS = 200


@dataclass(frozen=True)
class Terms:
    """The game's parameters, all as fractions or all as floats."""

    players: int
    stop_after: int | None
    one: Number
    first_pot: Number
    penalty: Number
    nun: Number
    gimel: Number
    hay: Number
    shin: Number

    @classmethod
    def of(cls, params: Parameters, one: Number) -> "Terms":
        numbers = params.players * params.ante, params.penalty, *params.top
        return cls(params.players, params.stop_after, one, *(one * x for x in numbers))


def nanoseconds(params: Parameters, wanted: Wanted) -> float:
    return (1.2e6 if wanted.spread else 2e5) * (params.players + (params.stop_after or 0) / 2)


def solve(params: Parameters, wanted: Wanted) -> Solution:
    solution = _winnings(params, wanted.spread) if wanted.any_of("winnings") else {}
    return solution | (_ending(params, wanted) if params.stop_after is None else {})


@lru_cache(maxsize=128)  # the statements and formulas of an article ask for the same cases
def _winnings(params: Parameters, spread: bool) -> Solution:
    """Finds each seat's mean winnings and, with `spread`, their variance and kurtosis."""
    exact = _moments_by_seat(Terms.of(params, Fraction(1)), order=2 if spread else 1)
    if not spread:
        values = [Value(mean) for _, mean in exact]
    else:
        rough = _moments_by_seat(Terms.of(params, 1.0), order=4)
        values = [
            Value(mean, square - mean**2, _kurtosis(floats, float(square - mean**2)))
            for (_, mean, square), floats in zip(exact, rough, strict=True)
        ]
    return {Key("winnings", seat): value for seat, value in enumerate(values, start=1)}


def _kurtosis(moments: list[Number], variance: float) -> float:
    central = sum(comb(4, j) * (-moments[1]) ** (4 - j) * m for j, m in enumerate(moments))
    return max(1.0, float(central) / variance / variance) if variance else inf


def _moments_by_seat(rules: Terms, order: int) -> list[list[Number]]:
    """E[W⁰], ..., E[W^order] of each seat's winnings W."""
    nothing = [[rules.one]] + [[0 * rules.one] * (j + 1) for j in range(1, order + 1)]
    if rules.stop_after is None:
        moments = _own_spin(rules, _after_own_spin_in_every_round(rules, nothing))
        waits = list(range(rules.players))
    else:
        moments = _own_spin(rules, nothing)
        last_spins = range(max(0, rules.stop_after - rules.players), rules.stop_after)
        waits = sorted(last_spins, key=lambda spin: spin % rules.players)

    # Each seat sees the same game from a different distance, so one pass back serves them all.
    at_start = [_at(moments, rules.first_pot)]
    for wait in range(1, max(waits) + 1):
        moments = (_others_spin if wait % rules.players else _own_spin)(rules, moments)
        at_start.append(_at(moments, rules.first_pot))
    never_spin = [_at(nothing, rules.first_pot)] * (rules.players - len(waits))
    return [at_start[wait] for wait in waits] + never_spin


def _after_own_spin_in_every_round(rules: Terms, nothing: Moments) -> Moments:
    """Finds the moments just after the seat's own spin, in a game to the first gimel.

    They are the moments that one whole round maps to themselves.
    """
    moments = [list(polynomial) for polynomial in nothing]
    for j in range(1, len(moments)):
        for power in range(j, -1, -1):
            earlier = _own_spin(rules, moments[: j + 1])
            for _ in range(rules.players - 1):
                earlier = _others_spin(rules, earlier)
            # The coefficient is still 0. Each spin also returns this share of it to itself.
            kept = rules.nun + rules.shin + rules.hay / 2**power
            moments[j][power] = earlier[j][power] / (1 - kept**rules.players)
    return moments


def _others_spin(rules: Terms, later: Moments) -> Moments:
    """Steps the moments back over a spin by another player."""
    return [
        _mix(
            (rules.nun, m),
            (rules.hay, _halved(m)),
            (rules.shin, _shifted(m, rules.penalty)),
            (rules.gimel, [after]),
        )
        for m, after in zip(later, _after_gimel(rules, later), strict=True)
    ]


def _own_spin(rules: Terms, later: Moments) -> Moments:
    """Steps the moments back over the seat's own spin."""
    after_gimel = _after_gimel(rules, later)
    moments = []
    for j in range(len(later)):
        terms = [(rules.nun, later[j])]
        for i, m in enumerate(later[: j + 1]):
            ways = comb(j, i)
            times_pot: Polynomial = [0 * rules.one] * (j - i)
            terms += [
                (ways * rules.hay / 2 ** (j - i), times_pot + _halved(m)),
                (ways * rules.shin * (-rules.penalty) ** (j - i), _shifted(m, rules.penalty)),
                (ways * rules.gimel, [*times_pot, after_gimel[i]]),
            ]
        moments.append(_mix(*terms))
    return moments


def _after_gimel(rules: Terms, later: Moments) -> list[Number]:
    """The moments of what is still to win after a gimel: nothing, or else from a new pot."""
    if rules.stop_after is None:
        return [rules.one] + [0 * rules.one] * (len(later) - 1)
    return _at(later, rules.first_pot)


def _at(moments: Moments, pot: Number) -> list[Number]:
    """Evaluates each moment's polynomial at this pot."""
    return [sum(a * pot**power for power, a in enumerate(m)) for m in moments]


def _halved(m: Polynomial) -> Polynomial:
    """Turns the polynomial m(x) into m(x/2)."""
    return [a / 2**power for power, a in enumerate(m)]


def _shifted(m: Polynomial, c: Number) -> Polynomial:
    """Turns the polynomial m(x) into m(x + c)."""
    powers = range(len(m))
    return [sum(comb(k, i) * c ** (k - i) * m[k] for k in powers[i:]) for i in powers]


def _mix(*terms: tuple[Number, Polynomial]) -> Polynomial:
    """Adds up polynomials, each times its weight."""
    scaled = ([weight * a for a in polynomial] for weight, polynomial in terms)
    return [sum(column) for column in zip_longest(*scaled, fillvalue=0)]


def _ending(params: Parameters, wanted: Wanted) -> Solution:
    """Finds the game's length, which is geometric, and from it who takes the pot."""
    gimel = params.top.gimel
    goes_on = 1 - gimel
    in_a_round = 1 - goes_on**params.players
    law = _length_law(gimel) if wanted.laws and wanted.any_of("spins") else None
    solution = {Key("spins"): Value(1 / gimel, goes_on / gimel**2, law=law)}
    for seat in range(1, params.players + 1):
        solution[Key("takes_pot", seat)] = Value(goes_on ** (seat - 1) * gimel / in_a_round)
    return solution


def _length_law(gimel: Fraction) -> Law:
    """Lists the chance of each length; in fractions if the list is short."""
    is_short = (1 - gimel) ** _MOST_SPINS_IN_FRACTIONS < NEGLIGIBLE_TAIL
    tail: Number = Fraction(1) if is_short else 1.0
    chances: list[Number] = [0 * tail]
    while tail >= NEGLIGIBLE_TAIL:
        chances.append(tail * gimel)
        tail *= 1 - gimel
    return Law(chances, tail)
