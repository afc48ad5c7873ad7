"""Computes the distribution of a count.

Let Pⱼ be the moves that add j to it. For each state, the chance Fₖ that the rest of the game adds
just k, and the chance Gₖ that it adds more, both solve

    Xₖ = P₀·Xₖ + Σ Pⱼ·Xₖ₋ⱼ   over j > 0

Below 0, F is 0 and G is 1. F₀ is 1 where nothing more can be added. No chance is a difference.
"""

import math
from collections import deque
from contextlib import suppress
from fractions import Fraction

import numpy as np

from oddsaudit.games.rules_file.solver.chain import START, Chain
from oddsaudit.games.rules_file.solver.equations import Moves, Numbers, TooDearError
from oddsaudit.theory.values import NEGLIGIBLE_TAIL, Law, Value

MOST_LEVELS = 1_000_000
MOST_WORK = 5e9  # moves and states, once for each level
_MOST_HELD = 2e7  # states × the largest step
_A_PRODUCT = 5000  # the work of starting one product
_MOST_EXACT_LEVELS = 200


def law_of(chain: Chain, index: int, value: Value) -> Law | None:
    """Returns the distribution of the count at `index`, or None if it is past a limit.

    It is in fractions if the count has a largest value and they are affordable.
    """
    law = _law(
        chain, index, MOST_LEVELS, expected=float(value.mean) + 3 * math.sqrt(value.variance or 0)
    )
    if law and not law.tail and len(law.chances) <= _MOST_EXACT_LEVELS:
        with suppress(TooDearError):
            return _law(chain.in_fractions, index, _MOST_EXACT_LEVELS, expected=0) or law
    return law


def _law(chain: Chain, index: int, most_levels: int, expected: float) -> Law | None:
    """Computes the chances of 0, 1, 2, … until the tail is negligible; None if too costly."""
    steps, moves = chain.rewards(index), chain.moves
    can_add = moves.can_reach(np.unique(moves.sources[steps > 0]))
    idle = moves.where((steps == 0) & can_add[moves.sources])
    sizes = sorted(set(map(int, steps.tolist())) - {0})
    work = len(steps) + (1 + len(sizes)) * (moves.states + _A_PRODUCT)
    most_levels = min(most_levels, int(MOST_WORK / work))
    largest = min(max(sizes, default=1), most_levels)
    if expected > most_levels or largest * moves.states > _MOST_HELD or not idle.can_eliminate:
        return None
    adding = {size: moves.where(steps == size) for size in sizes}
    zero = np.full(moves.states, Fraction(0) if moves.is_exact else 0.0)
    just, above = deque[Numbers](maxlen=largest), deque[Numbers](maxlen=largest)
    chances = []
    for level in range(most_levels):
        is_over = zero + ~can_add * (level == 0)
        just.appendleft(_next_level(idle, adding, just, is_over, below_zero=zero))
        above.appendleft(_next_level(idle, adding, above, zero, below_zero=zero + 1))
        chances.append(just[0][START])
        tail = above[0][START]
        if tail == 0 or (tail < NEGLIGIBLE_TAIL and not moves.is_exact):
            if moves.is_exact:
                return Law(chances, tail)
            return Law(list(map(float, chances)), float(tail) + (chain.cut or 0))
    return None


def _next_level(
    idle: Moves,
    adding: dict[int, Moves],
    latest_first: deque[Numbers],
    own: Numbers,
    below_zero: Numbers,
) -> Numbers:
    """Solves the recurrence above for one more level, given the levels before it."""
    right = own
    for size, moves in adding.items():
        earlier = latest_first[size - 1] if size <= len(latest_first) else below_zero
        right = right + moves.after(earlier)
    return idle.total(right)
