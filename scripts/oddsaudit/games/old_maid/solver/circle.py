"""Old Maid for any circle of players and any deck.

Play is a Markov chain on positions (`circle_positions`). With s the chances of the first positions
(`circle_deal`) and P those of the draws (`circle_play`), the expected visits are (`circle_flow`)

    v = s + v·P

A seat loses as often as the position is visited in which it has the last card. To count the draws
of some kind, let C be their part of P. If N is their number in a game,

    E[N choose k] = |s·((1 − P)⁻¹·C)ᵏ|
    P(N ≥ k)      = |s·((1 − P + C)⁻¹·C)ᵏ|

where |x| is the sum of a vector's entries.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsaudit.games.old_maid.parameters import Parameters
from oddsaudit.games.old_maid.solver import circle_flow as flow
from oddsaudit.games.old_maid.solver.circle_deal import Ways, count_deals
from oddsaudit.games.old_maid.solver.circle_flow import Chances, Marks
from oddsaudit.games.old_maid.solver.circle_limits import check_reach
from oddsaudit.games.old_maid.solver.circle_play import NOBODY, Play, explore
from oddsaudit.games.old_maid.solver.circle_positions import Circle, Counts, Flags
from oddsaudit.model.game import Key
from oddsaudit.theory.values import (
    NEGLIGIBLE_TAIL,
    Law,
    Solution,
    Value,
    Wanted,
)

SUPPORTS = {"players", "pairs", "deck", "ranks", "first", "draw_from"}


@dataclass(frozen=True)
class _Process:
    """The Markov chain of a circle's play, with the chance that it starts at each deal."""

    circle: Circle
    dealt: Counts
    shares: Chances  # of each row of `dealt`
    play: Play

    def start(self, deals: Flags | bool = True) -> Chances:
        """Each position's chance of being the first, counting only the flagged deals."""
        return np.bincount(self.play.starts, self.shares * deals, len(self.play.drawers))

    @cached_property
    def visits(self) -> Chances:
        return flow.visits(self.play.chain, self.start())

    @cached_property
    def residual(self) -> float:
        return flow.residual(self.play.chain, self.start(), self.visits)

    def losers(self, visits: Chances) -> Chances:
        """Each seat's chance of being left with the last card, given these expected visits."""
        ends = self.play.chain.ends
        return np.bincount(self.play.drawers[ends], visits[ends], self.circle.players)


def solve(params: Parameters, wanted: Wanted) -> Solution:
    params.require(SUPPORTS)
    circle = Circle.of(params)
    check_reach(circle)
    dealt, ways = count_deals(circle)
    solution = {Key("pairs_left"): _pairs_left(circle, dealt, ways)}
    names = {m.name for m in params.metrics() if wanted.any_of(m.name)} - {"pairs_left"}
    if not names:
        return solution

    shares = np.maximum((ways / ways.sum()).astype(np.float64), flow.LEAST_CHANCE)
    play = explore(circle, dealt, params.first - 1, 1 if params.draw_from == "next" else -1)
    process = _Process(circle, dealt, shares, play)
    losers = process.losers(process.visits)
    solution |= _by_seat("loses", losers, process.residual)
    solution[Key("dealer_wins")] = _share(losers[:-1].sum(), losers[-1], process.residual)
    if "first_out" in names:
        solution |= _by_seat("first_out", _first_out(process), process.residual)
    if "maid_holder_wins" in names:
        solution[Key("maid_holder_wins")] = _maid_holder_wins(process)
    if "turns" in names:
        solution[Key("turns")] = _count(process, process.play.chain.every_draw(), wanted)
    if "maid_picks" in names:
        solution[Key("maid_picks")] = _count(process, process.play.picks_maid, wanted)
    return solution


def _pairs_left(circle: Circle, dealt: Counts, ways: Ways) -> Value:
    """Counts the deals by the pairs still in play after the first discards, in fractions."""
    pairs = circle.hand_sizes(dealt).sum(axis=1) // 2
    deals = np.zeros(pairs.max() + 1, object)
    np.add.at(deals, pairs, ways)
    total = deals.sum()
    mean, square = (Fraction(sum(k**n * d for k, d in enumerate(deals)), total) for n in (1, 2))
    return Value(mean, square - mean**2, law=Law([Fraction(d, total) for d in deals]))


def _share(part: float, rest: float, residual: float) -> Value:
    """Makes the chance part / (part + rest). Dividing by the sum makes a certainty exactly 1."""
    return Value(float(part / (part + rest)), residual=residual)


def _by_seat(metric: str, chances: Chances, residual: float) -> Solution:
    return {
        Key(metric, seat + 1): _share(chance, np.delete(chances, seat).sum(), residual)
        for seat, chance in enumerate(chances)
    }


def _first_out(process: _Process) -> Chances:
    """Each seat's chance of being the first with an empty hand, at the deal or in play."""
    empty = process.circle.hand_sizes(process.dealt) == 0
    at_deal, in_play = empty.any(axis=1), process.play.first_out != NOBODY
    seats = np.append(empty[at_deal].argmax(axis=1), process.play.first_out[in_play])
    drawn = flow.times_drawn(process.play.chain, process.visits)
    chances = np.append(process.shares[at_deal], drawn[in_play])
    return np.bincount(seats, chances, process.circle.players)


def _maid_holder_wins(process: _Process) -> Value:
    """Finds the chance that the player who is dealt the maid does not lose."""
    holders = process.circle.odd_column(process.dealt)
    wins = loses = residual = 0.0
    for seat in range(process.circle.players):
        start = process.start(holders == seat)
        visits = flow.visits(process.play.chain, start)
        losers = process.losers(visits)
        wins += np.delete(losers, seat).sum()
        loses += losers[seat]
        residual += flow.residual(process.play.chain, start, visits)
    return _share(wins, loses, residual)


def _count(process: _Process, marked: Marks, wanted: Wanted) -> Value:
    """Finds the mean number of marked draws in a game and, if wanted, its spread and law."""
    chain = process.play.chain
    after = flow.arrivals(chain, process.visits, marked)
    moments = [float(after.sum())]
    value = Value(moments[0], residual=process.residual)
    if wanted.spread:
        for _ in range(3):
            after = flow.arrivals(chain, flow.visits(chain, after), marked)
            moments.append(float(after.sum()))
        variance, kurtosis = _spread(moments)
        value = replace(value, variance=variance, kurtosis=kurtosis)
    return replace(value, law=_law(process, marked)) if wanted.laws else value


def _spread(binomial_moments: Sequence[float]) -> tuple[float, float | None]:
    """The variance and kurtosis of N, from E[N choose k] for k = 1 to 4."""
    mean, b2, b3, b4 = binomial_moments
    square, cube = mean + 2 * b2, mean + 6 * b2 + 6 * b3
    fourth = mean + 14 * b2 + 36 * b3 + 24 * b4
    variance = square - mean**2
    central = math.fsum([fourth, -4 * mean * cube, 6 * mean**2 * square, -3 * mean**4])
    return variance, central / variance**2 if variance else None


def _law(process: _Process, marked: Marks) -> Law:
    """Finds the distribution of the number of marked draws in a game."""
    chances, going_on = [], process.start()
    while going_on.sum() > NEGLIGIBLE_TAIL:
        visits, going_on = flow.until(process.play.chain, going_on, marked)
        chances.append(float(visits[process.play.chain.ends].sum()))
    tail = float(going_on.sum())
    total = math.fsum([*chances, tail])
    return Law([chance / total for chance in chances], tail / total)
