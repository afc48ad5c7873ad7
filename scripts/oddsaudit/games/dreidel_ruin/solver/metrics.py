"""Each metric's value, from the game's chain."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Chain, Floats
from oddsaudit.games.dreidel_ruin.solver.equations import expected_totals
from oddsaudit.games.dreidel_ruin.solver.laws import length_law
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, check_reach
from oddsaudit.games.dreidel_ruin.solver.states import (
    ChainWithStayers,
    chance_of_ending,
    explore,
    follow_one_player,
)
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Solution, Value, Wanted


def solve(params: Parameters, wanted: Wanted) -> Solution:
    check_reach(params, wanted)
    explored, budget = explore(params), Budget()
    solution = _wins(explored, params.players, budget) if wanted.any_of("wins") else {}
    if params.may_have_no_winner and wanted.any_of("no_winner"):
        solution[Key("no_winner")] = _no_winner(explored, budget)
    if wanted.any_of("spins"):
        solution[Key("spins")] = _length(explored.chain, wanted, budget)
    if wanted.any_of("first_exit"):
        same = solution.get(Key("spins")) if params.players == 2 else None
        solution[Key("first_exit")] = same or _length(explored.chain.last_layer(), wanted, budget)
    return solution


def _wins(explored: ChainWithStayers, players: int, budget: Budget) -> Solution:
    chain, next_spin_wins = follow_one_player(explored)
    chances = _chances(chain, next_spin_wins, range(chain.start, chain.start + players), budget)
    can_win = [seat for seat, value in enumerate(chances) if value.mean]
    if len(can_win) == 1 and not _can_happen(explored.chain, chance_of_ending(explored, winners=0)):
        chances[can_win[0]] = replace(chances[can_win[0]], mean=1.0)
    return {Key("wins", seat): value for seat, value in enumerate(chances, start=1)}


def _no_winner(explored: ChainWithStayers, budget: Budget) -> Value:
    chain = explored.chain
    (value,) = _chances(chain, chance_of_ending(explored, winners=0), [chain.start], budget)
    return (
        value
        if _can_happen(chain, chance_of_ending(explored, winners=1))
        else replace(value, mean=1.0)
    )


def _chances(chain: Chain, next_spin: Floats, starts: Iterable[int], budget: Budget) -> list[Value]:
    """From each start, the chance of an ending that has the chances `next_spin` in one spin.

    Rounding never makes a tiny chance 0, nor a large one 1.
    """
    totals, residual = expected_totals(chain, next_spin, budget)
    values = []
    for state in starts:
        chance = float(totals[state])
        is_possible = chance > 0 or chain.can_reach(state, next_spin > 0)
        inside = min(max(chance, math.ulp(0)), math.nextafter(1, 0))
        values.append(Value(inside if is_possible else 0.0, residual=residual))
    return values


def _can_happen(chain: Chain, next_spin: Floats) -> bool:
    return chain.can_reach(chain.start, next_spin > 0)


def _length(chain: Chain, wanted: Wanted, budget: Budget) -> Value:
    one_spin = np.ones(chain.bounds[-1])
    one_spin[ENDED] = 0
    means, residual = expected_totals(chain, one_spin, budget)
    mean = float(means[chain.start])
    if math.isclose(mean, spins := round(mean)) and chain.has_fixed_length():
        return Value(float(spins), 0.0, law=Law([0.0] * spins + [1.0]), residual=0.0)
    law = length_law(chain, mean) if wanted.laws else None
    if not wanted.spread:
        return Value(mean, law=law, residual=residual)
    moments = _central_moments(chain, means, budget)
    variance, kurtosis = max(next(moments), math.ulp(0)), None
    if law is None:
        _third, fourth = next(moments), next(moments)
        kurtosis = fourth / variance / variance
    return Value(mean, variance, kurtosis, law, residual)


def _central_moments(chain: Chain, means: Floats, budget: Budget) -> Iterator[float]:
    """The second, third and fourth, each solved when it is asked for.

    A spin moves the expected length by d = 1 + t(s′) − t(s), so that with m₀ = 1 and m₁ = 0,
    mₙ(s) = Σ p · Σⱼ binomial(n, j)·dⁿ⁻ʲ·mⱼ(s′). Unlike raw moments, these do not cancel.
    """
    moments: dict[int, Floats] = {}
    for order in (2, 3, 4):
        reward = np.zeros(len(means))
        for face in chain.faces:
            following = chain.successors[:, face]
            surprise = 1 + means[following] - means
            term = surprise * surprise  # Horner's scheme, as pow differs between processors
            for lower in range(2, order):
                term = (term + math.comb(order, lower) * moments[lower][following]) * surprise
            reward += chain.chances[face] * term
        reward[ENDED] = 0
        moments[order] = expected_totals(chain, reward, budget)[0]
        yield float(moments[order][chain.start])
