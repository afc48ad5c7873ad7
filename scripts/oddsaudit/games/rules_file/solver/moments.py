"""Computes the mean, variance and kurtosis of a metric's total over a game.

With r a move's reward and ′ its target, a state's mean is m = E[r + m′]. The move's surprise is
d = r + m′ − m, and the central moments from a state onwards are

    c₂ = E[d² + c₂′]      c₃ = E[d³ + 3d·c₂′ + c₃′]      c₄ = E[d⁴ + 6d²·c₂′ + 4d·c₃′ + c₄′]
"""

import math
from statistics import median

import numpy as np

from oddsaudit.games.rules_file.solver.chain import START, Chain
from oddsaudit.games.rules_file.solver.equations import Moves, Numbers
from oddsaudit.model.game import Kind
from oddsaudit.theory.values import Value

_ROUNDING = 1e-10  # a spread below this share of the amounts is that of a constant


@np.errstate(over="ignore", invalid="ignore")  # a moment may be infinite
def moments(chain: Chain, index: int, kind: Kind, spread: bool) -> Value:
    """Returns the mean of the metric at `index` and, with `spread`, its variance and kurtosis.

    A chain in fractions gives no kurtosis: a float serves for that.
    """
    moves, rewards = chain.moves, chain.rewards(index)
    means = moves.total(right := moves.expect(rewards))
    has_spread = spread and kind is not Kind.PROPORTION
    surprises = rewards + means[moves.targets] - means[moves.sources] if has_spread else None
    variances = None if surprises is None else moves.total(moves.expect(surprises**2))
    if moves.is_exact:
        return Value(means[START], None if variances is None else variances[START])

    mean, variance, kurtosis, rounding = float(means[START]), None, None, 0.0
    if kind is Kind.PROPORTION:
        mean = min(max(mean, 0.0), 1.0)
    if surprises is not None and variances is not None and math.isfinite(variances[START]):
        amounts = [
            abs(float(a)) for scores in chain.scores for key, a in scores if key == index and a
        ]
        scale = abs(mean) + float(median(amounts or [0]))
        variance = float(variances[START]) if variances[START] > (_ROUNDING * scale) ** 2 else 0.0
        kurtosis = _kurtosis(moves, surprises, variances) if variance else None
        rounding = 0 if variance else _ROUNDING * scale
    return Value(mean, variance, kurtosis, None, moves.residual(right, means), chain.cut, rounding)


def _kurtosis(moves: Moves, surprises: Numbers, variances: Numbers) -> float:
    d = surprises / math.sqrt(variances[START])
    second = variances[moves.targets] / variances[START]
    third = moves.total(moves.expect(d**3 + 3 * d * second))[moves.targets]
    fourth = moves.total(moves.expect(d**4 + 6 * d**2 * second + 4 * d * third))[START]
    return float(fourth) if fourth < 1e300 else 1e300
