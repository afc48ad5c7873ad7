"""Two-player Old Maid, in fractions.

After the first discards each player holds one card of each of k pairs, and one holds the maid.
Call the position M(k) if the player about to draw holds the maid, and N(k) if not:

    M(k) → N(k−1)                       any card drawn makes a pair
    N(k) → N(k)    with chance 1/(k+1)  the maid is drawn, so the next drawer lacks it
         → M(k−1)  otherwise

The game ends at k = 0. Every turn either picks the maid or discards a pair, so
turns = pairs left + maid picks.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Number, Solution, Value, Wanted

SUPPORTS = {"pairs", "first", "holder", "draw_from"}  # either way, one draws from the other
_MOST_PAIRS_WITH_FRACTION_LAWS = 25
_MOST_PICKS_LISTED = 64  # the chance of more falls by half with each pick


class Position(NamedTuple):
    """A point in the game: M(k) if the drawer has the maid, and otherwise N(k)."""

    pairs_left: int
    drawer_has_maid: bool


Deals = dict[Position, int]


def solve(params: Parameters, wanted: Wanted) -> Solution:
    solution = dict(_win_chances(params))
    if wanted.any_of("maid_picks", "turns", "pairs_left"):
        solution |= _counts(_first_positions(params), params.cards // 2, wanted)
    return solution


def _first_positions(params: Parameters) -> Deals:
    """Counts the deals that lead to each position, as seen by the player who draws first."""
    pairs, dealer_draws_first = params.cards // 2, params.first == 2
    dealt = {Position(pairs, params.holder == 1): 1} if params.holder else count_deals(pairs)
    return {
        Position(pairs_left, seat_1_has_maid != dealer_draws_first): ways
        for (pairs_left, seat_1_has_maid), ways in dealt.items()
    }


def count_deals(pairs: int) -> Deals:
    """How many of seat 1's possible hands lead to each position, with seat 1 to draw."""
    deals = {}
    for split in range(pairs + 1):
        # Seat 1's pairs + 1 cards are a card of each split pair, whole pairs, and maybe the maid.
        whole_pairs, has_maid = divmod(pairs + 1 - split, 2)
        ways = comb(pairs, split) * 2**split * comb(pairs - split, whole_pairs)
        deals[Position(split, bool(has_maid))] = ways
    return deals


def drawer_wins(pairs: int) -> dict[Position, Fraction]:
    """The chance that the player about to draw wins, from each position."""
    wins = {Position(0, True): Fraction(0), Position(0, False): Fraction(1)}
    for k in range(1, pairs + 1):
        maid = Fraction(1, k + 1)
        wins[Position(k, True)] = 1 - wins[Position(k - 1, False)]
        # w = maid·(1 − w) + (1 − maid)·(1 − wins[M(k−1)]), solved for w.
        wins[Position(k, False)] = (1 - (1 - maid) * wins[Position(k - 1, True)]) / (1 + maid)
    return wins


def holder_wins(position: Position, wins: dict[Position, Fraction]) -> Fraction:
    """The chance that whoever holds the maid in this position wins, given `drawer_wins`."""
    return wins[position] if position.drawer_has_maid else 1 - wins[position]


def _average(deals: Deals, of: Callable[[Position], Fraction | int]) -> Fraction:
    """Averages something about the first position over all deals."""
    return Fraction(sum(ways * of(start) for start, ways in deals.items()), sum(deals.values()))


@lru_cache(maxsize=512)  # the statements and formulas of an article ask for the same decks
def _win_chances(params: Parameters) -> Solution:
    deals, wins = _first_positions(params), drawer_wins(params.cards // 2)
    drawer = _average(deals, lambda start: wins[start])
    dealer = drawer if params.first == 2 else 1 - drawer
    holder = _average(deals, lambda start: holder_wins(start, wins))
    return {
        Key("dealer_wins"): Value(dealer),
        Key("maid_holder_wins"): Value(holder),
        Key("loses", 1): Value(dealer),
        Key("loses", 2): Value(1 - dealer),
        Key("first_out", 1): Value(1 - dealer),
        Key("first_out", 2): Value(dealer),
    }


def _counts(deals: Deals, pairs: int, wanted: Wanted) -> Solution:
    """Finds the values of the maid picks, the turns and the pairs left, as far as wanted."""
    # The picks made in N(k) are geometric, and independent of those in other positions.
    picks = _sum_along_play(pairs, lambda k: Fraction(1, k))
    spread = _sum_along_play(pairs, lambda k: Fraction(k + 1, k * k)) if wanted.spread else {}
    laws = _laws(deals, pairs) if wanted.laws else {}

    def value(metric: str, per_pair: int, per_pick: int) -> Value:
        means = {s: per_pair * s.pairs_left + per_pick * picks[s] for s in deals}
        mean = _average(deals, lambda s: means[s])
        if not wanted.spread:
            return Value(mean, law=laws.get(metric))
        square = _average(deals, lambda s: means[s] ** 2 + per_pick * spread[s])
        return Value(mean, square - mean**2, law=laws.get(metric))

    counts = {"maid_picks": (0, 1), "turns": (1, 1), "pairs_left": (1, 0)}
    return {Key(name): value(name, *per) for name, per in counts.items() if wanted.any_of(name)}


def _sum_along_play(pairs: int, term: Callable[[int], Fraction]) -> dict[Position, Fraction]:
    """From each position, the sum of term(k) over the positions N(k) that play passes through."""
    total = {Position(0, True): Fraction(0), Position(0, False): Fraction(0)}
    for k in range(1, pairs + 1):
        total[Position(k, True)] = total[Position(k - 1, False)]
        total[Position(k, False)] = total[Position(k - 1, True)] + term(k)
    return total


def _laws(deals: Deals, pairs: int) -> dict[str, Law]:
    """Finds the distributions of the maid picks, the turns and the pairs left."""
    in_fractions = pairs <= _MOST_PAIRS_WITH_FRACTION_LAWS
    one: Number = Fraction(1) if in_fractions else 1.0
    # Fractions list enough picks for every listed number of turns to be complete.
    listed = _MOST_PICKS_LISTED + (pairs if in_fractions else 0)
    picks_from = _picks_laws(pairs, listed, one)

    all_deals = sum(deals.values())
    shares = {start: Fraction(ways, all_deals) for start, ways in deals.items()}
    picks, turns = [0 * one] * (listed + 1), [0 * one] * (pairs + _MOST_PICKS_LISTED + 1)
    pairs_left = [Fraction(0)] * (pairs + 1)
    for start, share in shares.items():
        pairs_left[start.pairs_left] += share
        weight = share * one
        for count, chance in enumerate(picks_from[start]):
            picks[count] += weight * chance
            level = start.pairs_left + count if count < listed else len(turns)
            turns[min(level, len(turns) - 1)] += weight * chance
    return {
        "maid_picks": _with_tail(picks),
        "turns": _with_tail(turns),
        "pairs_left": Law(pairs_left).trimmed(),
    }


def _picks_laws(pairs: int, listed: int, one: Number) -> dict[Position, list[Number]]:
    """From each position, the chances of 0 to listed − 1 maid picks, and last that of more."""
    none = [one] + [0 * one] * listed
    laws = {Position(0, True): none, Position(0, False): none}
    for k in range(1, pairs + 1):
        maid = one / (k + 1)
        *later, later_tail = laws[Position(k - 1, True)]
        law, chance = [], 0 * one
        for chance_later in later:
            chance = maid * chance + (1 - maid) * chance_later
            law.append(chance)
        laws[Position(k, False)] = [*law, chance / k + later_tail]
        laws[Position(k, True)] = laws[Position(k - 1, False)]
    return laws


def _with_tail(chances: Iterable[Number]) -> Law:
    """Makes a law of chances whose last one is that of all larger outcomes."""
    *listed, tail = chances
    return Law(listed, tail).trimmed()
