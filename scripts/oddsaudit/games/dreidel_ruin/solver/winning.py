"""Each player's chance of winning: w[state, place], where the spinner's place is 0.

A spin after which nobody leaves moves every player up one place, and the spinner to the last. So
within a layer of k players, with P its moves and r what is won through the earlier layers,

    w₀ = r₀ + P·wₖ₋₁        wⱼ = rⱼ + P·wⱼ₋₁

A whole round leads from the last place back to it, which leaves one unknown for each state:

    wₖ₋₁ = (rₖ₋₁ + P·rₖ₋₂ + … + Pᵏ⁻¹·r₀) + Pᵏ·wₖ₋₁

That is several times faster than sweeping over all places, except on a top that nearly always
shows shin: a sweep follows a run of shins of any length at once.
"""

from functools import partial

import numpy as np

from oddsaudit.base.compiled import kernel
from oddsaudit.games.dreidel_ruin.solver.chain import (
    ENDED,
    Chances,
    Flags,
    Floats,
    SpinChain,
    States,
)
from oddsaudit.games.dreidel_ruin.solver.equations import correction_by_sweeps, next_mean, refine
from oddsaudit.games.dreidel_ruin.solver.limits import Budget, pass_work
from oddsaudit.games.dreidel_ruin.solver.states import SHIN, ChainWithStayers
from oddsaudit.theory.bicgstab import approximate

_MOSTLY_SHIN = 0.75


def chances_to_win(explored: ChainWithStayers, budget: Budget) -> tuple[list[float], float]:
    """Finds each seat's chance of winning from the start, and the equations' residual."""
    chain = explored.chain
    moves = chain.successors, explored.stayers, chain.chances
    w, residuals = np.zeros((chain.bounds[-1], len(chain.layers) + 1)), []
    w[ENDED, 0] = 1  # whoever stays to the end
    is_mostly_shin = chain.chances[SHIN] > _MOSTLY_SHIN
    method = partial(correction_by_sweeps, _sweep) if is_mostly_shin else _correction_by_rounds
    for players, layer in enumerate(chain.layers, start=2):
        misses = partial(_misses, *moves, layer.start)
        correction = partial(method, chain, layer, budget)
        residuals.append(refine(w[: layer.stop, :players], misses, correction, 0))
    return w[chain.start].tolist(), max(residuals)


def can_win(explored: ChainWithStayers, seat: int) -> bool:
    """Whether the player in this seat, from 0, can win at all, however small the chance."""
    chain = explored.chain
    seen = np.zeros((chain.bounds[-1], len(chain.layers) + 1), np.bool_)
    return _can_win(chain.successors, explored.stayers, chain.start, seat, seen)


def _correction_by_rounds(
    chain: SpinChain, layer: range, budget: Budget, misses: Floats, shrink: float
) -> Floats:
    """Roughly solve the layer's equations with `misses` as r."""
    moves = chain.successors, chain.chances, layer.start
    by_place, players = misses.T, misses.shape[1]
    d = np.zeros(by_place.shape)

    def substitute(last: Floats) -> None:
        for place in range(players):
            _spin_back(*moves, d[place - 1] if place else last, d[place])
            d[place] += by_place[place]

    def play_a_round(x: Floats, image: Floats) -> None:
        budget.spend(pass_work(players * len(layer)))
        for spins_left in reversed(range(players)):
            later, x = x, d[0] if spins_left % 2 else image
            _spin_back(*moves, later, x)

    substitute(np.zeros(layer.stop))
    substitute(approximate(play_a_round, d[-1].copy(), shrink))
    return d.T


@kernel
def _can_win(successors: States, stayers: States, start: int, seat: int, seen: Flags) -> bool:
    """Searches the states and places that the player can reach for one in which they have won."""
    waiting = [(start, seat)]
    while waiting and not seen[ENDED, 0]:
        state, place = waiting.pop()
        for face in range(4):  # one that cannot come up has no stayers
            successor, staying = np.int64(successors[state, face]), stayers[state, face]
            new_place = 0
            for ahead in range(1, place or seen.shape[1]):
                new_place += (staying >> ahead) & 1
            if (staying >> place) & 1 and not seen[successor, new_place]:
                seen[successor, new_place] = True
                waiting.append((int(successor), new_place))
    return bool(seen[ENDED, 0])


@kernel
def _spin_back(successors: States, chances: Chances, first: int, x: Floats, image: Floats) -> None:
    """Writes into `image` the mean of x one spin later, for each state from `first` on."""
    for state in range(first, len(x)):
        image[state] = next_mean(successors, chances, state, x)


@kernel
def _sweep(successors: States, chances: Chances, first: int, reward: Floats, w: Floats) -> None:
    """Improves w in place by a Gauss–Seidel sweep in each direction, over states and places."""
    for count in range(2 * (len(w) - first)):
        state = min(first + count, 2 * len(w) - 1 - first - count)
        for place in range(w.shape[1]):
            later = next_mean(successors, chances, state, w[:, place - 1])
            w[state, place] = reward[state, place] + later


@kernel
def _misses(successors: States, stayers: States, chances: Chances, first: int, w: Floats) -> Floats:
    """By how much w misses each of its equations, from the state `first` on."""
    states, players = w.shape
    misses = np.zeros((players, states)).T
    for state in range(first, states):
        for face in range(4):
            successor, new_place = successors[state, face], 0
            for turn in range(1, players + 1):
                place = turn if turn < players else 0
                stays = (stayers[state, face] >> place) & 1
                later = w[successor, new_place] if stays else 0.0
                misses[state, place] += chances[face] * (later - w[state, place])
                new_place += stays
    return misses
