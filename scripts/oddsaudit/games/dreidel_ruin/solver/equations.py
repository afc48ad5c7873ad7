"""Solves x = reward + P·x: the expected total reward from each state to the end.

Each layer is solved by BiCGSTAB, preconditioned by symmetric Gauss–Seidel and restarted until the
true residual is rounding error. No x is then off by more than the residual times the mean length.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel_ruin.solver.chain import Chances, Floats, SpinChain, States
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, pass_work
from oddsaudit.theory.bicgstab import approximate

Sweep = Callable[[States, Chances, int, Floats, Floats], None]

ROUNDING = 4 * sys.float_info.epsilon
_BEST_SHRINK = 1e-12  # beyond this, BiCGSTAB's running residual drifts from the true one


def expected_totals(chain: SpinChain, reward: Floats, budget: Budget) -> tuple[Floats, float]:
    """Finds the expected total reward from each state, and the equations' residual."""
    totals, residuals = np.zeros(len(reward)), []
    for layer in chain.layers:
        x = totals[: layer.stop]
        misses = partial(_misses, chain.successors, chain.chances, layer.start, reward)
        correction = partial(correction_by_sweeps, _sweep, chain, layer, budget)
        residuals.append(refine(x, misses, correction, float(np.abs(reward).max())))
    return totals, max(residuals)


def refine(
    x: Floats,
    misses_of: Callable[[Floats], Floats],
    correction: Callable[[Floats, float], Floats],
    largest_reward: float,
) -> float:
    """Correct `x` until it misses its equations by rounding error alone. Returns the residual."""
    while True:
        misses = misses_of(x)
        residual = _largest(misses)
        goal = ROUNDING * (_largest(x) + largest_reward)
        if residual <= goal:
            return residual
        misses /= residual  # so that no square underflows
        x += residual * correction(misses, max(goal / residual / 10, _BEST_SHRINK))


def _largest(numbers: Floats) -> float:
    return float(max(numbers.max(), -numbers.min()))


def correction_by_sweeps(
    sweep: Sweep, chain: SpinChain, layer: range, budget: Budget, misses: Floats, shrink: float
) -> Floats:
    """Roughly solves d = misses + P·d in one layer. Vectors are 0 on the earlier layers."""
    moves, shape = (chain.successors, chain.chances, layer.start), misses.shape
    right, no_reward = np.zeros((2, *shape))

    def multiply(x: Floats, image: Floats) -> None:
        budget.spend(2 * pass_work(misses[layer.start :].size))
        image[:] = x
        sweep(*moves, no_reward, image.reshape(shape))

    sweep(*moves, np.ascontiguousarray(misses), right)
    return approximate(multiply, right.ravel(), shrink).reshape(shape)


@step
def next_mean(successors: States, chances: Chances, state: int, x: Floats) -> float:
    """The mean of x one spin after `state`."""
    nun, gimel, hay, shin = chances
    passing = nun * x[successors[state, 0]] + shin * x[successors[state, 3]]
    return float(passing + (gimel * x[successors[state, 1]] + hay * x[successors[state, 2]]))


@kernel
def _sweep(successors: States, chances: Chances, first: int, reward: Floats, x: Floats) -> None:
    """Improves x in place by a Gauss–Seidel sweep in each direction.

    Both are needed, as shin lowers a state's number and gimel raises it.
    """
    for state in range(first, len(x)):
        x[state] = reward[state] + next_mean(successors, chances, state, x)
    for state in range(len(x) - 1, first - 1, -1):
        x[state] = reward[state] + next_mean(successors, chances, state, x)


@kernel
def _misses(successors: States, chances: Chances, first: int, reward: Floats, x: Floats) -> Floats:
    """By how much x misses each equation x = reward + P·x, from the state `first` on."""
    # Summing differences stays accurate when the chances add up to 1 only within rounding.
    misses = np.zeros(len(x))
    for state in range(first, len(x)):
        misses[state] = reward[state]
        for face in range(4):
            misses[state] += chances[face] * (x[successors[state, face]] - x[state])
    return misses
