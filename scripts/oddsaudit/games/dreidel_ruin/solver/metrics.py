"""Each metric's value, from the game's chain."""

import math
from collections.abc import Iterator

import numpy as np

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.solver.chain import ENDED, Floats, SpinChain
from oddsaudit.games.dreidel_ruin.solver.equations import expected_totals
from oddsaudit.games.dreidel_ruin.solver.laws import length_laws
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, check_reach
from oddsaudit.games.dreidel_ruin.solver.states import (
    ChainWithStayers,
    chance_of_ending,
    explore,
)
from oddsaudit.games.dreidel_ruin.solver.winning import can_win, chances_to_win
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Solution, Value, Wanted

SPINS, FIRST_EXIT = Key("spins"), Key("first_exit")


def solve(params: Parameters, wanted: Wanted) -> Solution:
    check_reach(params, wanted)
    explored, budget = explore(params), Budget()
    solution = _wins(explored, budget) if wanted.any_of("wins") else {}
    if params.may_have_no_winner and wanted.any_of("no_winner"):
        solution[Key("no_winner")] = _no_winner(explored, budget)
    return solution | _lengths(explored.chain, wanted, budget)


def _wins(explored: ChainWithStayers, budget: Budget) -> Solution:
    """Finds each seat's chance of being the last one in."""
    chances, residual = chances_to_win(explored, budget)
    seats = [seat for seat, chance in enumerate(chances) if chance > 0 or can_win(explored, seat)]
    is_sure = len(seats) == 1 and not _can_end_with(explored, winners=0)
    return {
        Key("wins", seat + 1): Value(_bounded(chance, seat in seats, is_sure), residual=residual)
        for seat, chance in enumerate(chances)
    }


def _no_winner(explored: ChainWithStayers, budget: Budget) -> Value:
    """Finds the chance that the last players all leave at once."""
    totals, residual = expected_totals(explored.chain, chance_of_ending(explored, 0), budget)
    chance = float(totals[explored.chain.start])
    is_possible = chance > 0 or _can_end_with(explored, winners=0)
    is_sure = chance > 0.5 and not _can_end_with(explored, winners=1)
    return Value(_bounded(chance, is_possible, is_sure), residual=residual)


def _can_end_with(explored: ChainWithStayers, winners: int) -> bool:
    return explored.chain.can_reach(chance_of_ending(explored, winners) > 0)


def _bounded(chance: float, is_possible: bool, is_sure: bool) -> float:
    """Makes a chance exactly 0 if it is impossible, exactly 1 if sure, and otherwise neither."""
    if is_sure or not is_possible:
        return float(is_possible)
    return min(max(chance, math.ulp(0)), math.nextafter(1, 0))


def _lengths(chain: SpinChain, wanted: Wanted, budget: Budget) -> Solution:
    """Finds the spins to the end, and those until the first player leaves, as far as wanted."""
    solution, exit_law = {}, None
    if wanted.any_of("spins"):
        solution[SPINS], exit_law = _length(chain, None, wanted, budget)
    if wanted.any_of("first_exit"):
        same = solution.get(SPINS) if len(chain.layers) == 1 else None
        solution[FIRST_EXIT] = same or _length(chain.last_layer(), exit_law, wanted, budget)[0]
    return solution


def _length(
    chain: SpinChain, law: Law | None, wanted: Wanted, budget: Budget
) -> tuple[Value, Law | None]:
    """Finds the value of a chain's length, given its `law` if that is known already.

    If the law is worked out here, that of the first exit comes with it.
    """
    one_spin = np.ones(chain.bounds[-1])
    one_spin[ENDED] = 0
    means, residual = expected_totals(chain, one_spin, budget)
    mean = float(means[chain.start])
    if math.isclose(mean, spins := round(mean)) and chain.has_fixed_length():
        return Value(float(spins), 0.0, law=Law([0.0] * spins + [1.0]), residual=0.0), None
    law, exit_law = length_laws(chain, mean) if wanted.laws and not law else (law, None)
    if not wanted.spread:
        return Value(mean, law=law, residual=residual), exit_law
    moments = _central_moments(chain, means, budget)
    variance, kurtosis = max(next(moments), math.ulp(0)), None
    if law is None:
        _third, fourth = next(moments), next(moments)
        kurtosis = fourth / variance / variance
    return Value(mean, variance, kurtosis, law, residual), exit_law


def _central_moments(chain: SpinChain, means: Floats, budget: Budget) -> Iterator[float]:
    """Yields the length's second, third and fourth central moments, each when asked for.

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
