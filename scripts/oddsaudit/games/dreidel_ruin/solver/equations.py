"""Solves x = reward + P·x: the expected total reward from each state to the end.

Each layer is solved by BiCGSTAB, preconditioned by symmetric Gauss–Seidel and restarted until the
true residual is rounding error. No x is then off by more than the residual times the mean length.
SciPy's BiCGSTAB is not used because BLAS's sums depend on the number of threads.
"""

import math
import sys

import numpy as np

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel_ruin.solver.chain import Chain, Chances, Floats, States
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, iteration_work

ROUNDING = 4 * sys.float_info.epsilon
_BEST_SHRINK = 1e-12  # beyond this, BiCGSTAB's running residual drifts from the true one
_LEAST_COSINE = 0.7  # Sleijpen and van der Vorst's safeguard
_LEAST_OVERLAP = 1e-12  # a smaller overlap is rounding error, so BiCGSTAB restarts


def expected_totals(chain: Chain, reward: Floats, budget: Budget) -> tuple[Floats, float]:
    """The totals by state, and their residual."""
    totals = np.zeros(len(reward))
    residuals = [_solve_layer(chain, layer, reward, totals, budget) for layer in chain.layers]
    return totals, max(residuals)


def _solve_layer(chain: Chain, layer: range, reward: Floats, x: Floats, budget: Budget) -> float:
    """Fill in `x` for a layer, given the earlier ones. Returns the residual."""
    while True:
        misses = np.zeros(layer.stop)
        _residuals(chain.successors, chain.chances, layer.start, reward, x, misses)
        residual = float(np.abs(misses).max())
        goal = ROUNDING * float(np.abs(x).max() + np.abs(reward).max())
        if residual <= goal:
            return residual
        shrink = max(goal / residual / 10, _BEST_SHRINK)
        x[: layer.stop] += residual * _correction(chain, layer, misses / residual, shrink, budget)


def _correction(
    chain: Chain, layer: range, misses: Floats, shrink: float, budget: Budget
) -> Floats:
    """BiCGSTAB for d = misses + P·d. Every vector is 0 on the earlier layers."""
    moves = chain.successors, chain.chances, layer.start
    correction, left, direction_image, left_image, no_reward = np.zeros((5, layer.stop))

    def apply(x: Floats, image: Floats) -> None:
        image[:] = x
        _sweep(*moves, no_reward, image)
        np.subtract(x, image, out=image)

    _sweep(*moves, misses, left)
    shadow, direction, overlap = left.copy(), left.copy(), _dot(left, left)
    first_size = overlap
    while True:
        budget.spend(iteration_work(len(layer)))
        apply(direction, direction_image)
        stride = _ratio(overlap, _dot(shadow, direction_image))
        _advance(correction, left, stride, direction, direction_image)
        apply(left, left_image)
        damping = _damping(left, left_image)
        _advance(correction, left, damping, left, left_image)
        earlier, overlap = overlap, _dot(shadow, left)
        turn = _ratio(overlap * stride, earlier * damping)
        size = _dot(left, left)
        broken_down = not turn or abs(overlap) < _LEAST_OVERLAP * math.sqrt(size * first_size)
        if size <= shrink * shrink * first_size or broken_down:
            return correction
        _redirect(direction, left, turn, damping, direction_image)


def _damping(left: Floats, image: Floats) -> float:
    """BiCGSTAB's ω: the step that shrinks `left` most, kept away from 0, where it would stall."""
    along, size = _dot(left, image), _dot(image, image)
    least = _LEAST_COSINE * math.sqrt(size * _dot(left, left))
    return _ratio(math.copysign(max(abs(along), least), along), size)


def _ratio(above: float, below: float) -> float:
    return above / below if below else 0.0


@step
def _next_mean(successors: States, chances: Chances, state: int, x: Floats) -> float:
    nun, gimel, hay, shin = chances
    passing = nun * x[successors[state, 0]] + shin * x[successors[state, 3]]
    return float(passing + (gimel * x[successors[state, 1]] + hay * x[successors[state, 2]]))


@kernel
def _sweep(successors: States, chances: Chances, first: int, reward: Floats, x: Floats) -> None:
    """Gauss–Seidel in both directions, as shin lowers a state's number and gimel raises it."""
    for state in range(first, len(x)):
        x[state] = reward[state] + _next_mean(successors, chances, state, x)
    for state in range(len(x) - 1, first - 1, -1):
        x[state] = reward[state] + _next_mean(successors, chances, state, x)


@kernel
def _residuals(
    successors: States, chances: Chances, first: int, reward: Floats, x: Floats, misses: Floats
) -> None:
    # Summing differences stays accurate when the chances add up to 1 only within rounding.
    for state in range(first, len(misses)):
        misses[state] = reward[state]
        for face in range(4):
            misses[state] += chances[face] * (x[successors[state, face]] - x[state])


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _advance(x: Floats, left: Floats, stride: float, direction: Floats, image: Floats) -> None:
    for i in range(len(x)):
        x[i] += stride * direction[i]
        left[i] -= stride * image[i]


@kernel
def _redirect(direction: Floats, left: Floats, turn: float, damping: float, image: Floats) -> None:
    for i in range(len(direction)):
        direction[i] = left[i] + turn * (direction[i] - damping * image[i])
