"""Computes the exact values of any rules file.

`ways` lists every way that one call can go, `exploring` joins the calls into a Markov chain with
rewards, and `moments` and `laws` solve that with the `equations`.
"""

import math
from dataclasses import replace
from functools import lru_cache

from oddsaudit.games.rules_file.declaring import RulesParameters
from oddsaudit.games.rules_file.referee import Rules
from oddsaudit.games.rules_file.solver.chain import Chain
from oddsaudit.games.rules_file.solver.equations import TooDearError
from oddsaudit.games.rules_file.solver.exploring import explore
from oddsaudit.games.rules_file.solver.laws import law_of
from oddsaudit.games.rules_file.solver.moments import moments
from oddsaudit.games.rules_file.trial import nanoseconds_a_game
from oddsaudit.model.game import Key, Kind
from oddsaudit.theory.values import OutOfReachError, Solution, Value, Wanted

# How far a mean and a variance may move under a deeper cut, as shares of themselves.
_MEAN_SLACK, _VARIANCE_SLACK = 1e-9, 1e-7


def solve(params: RulesParameters, wanted: Wanted) -> Solution:
    rules = params.rules()
    nanoseconds_a_game(rules)  # its trial games check the file
    chains = _chains(rules)
    if isinstance(chains, str):
        raise OutOfReachError(chains)
    return solve_chains(rules, chains, wanted)


def solve_chains(rules: Rules, chains: list[Chain], wanted: Wanted) -> Solution:
    """Computes the wanted metrics from a game's Markov chain.

    `chains` has the whole game's chain or, if its states never end, one cut short and a deeper one.
    """
    solution = {}
    for index, (key, kind) in enumerate(zip(rules.keys, rules.kinds, strict=True)):
        if wanted.any_of(key.metric):
            *shallower, value = (moments(chain, index, kind, wanted.spread) for chain in chains)
            value = _settled(key, value, *shallower) if shallower else value
            solution[key] = _in_fractions(chains[-1], index, kind, value, wanted)
            if kind is Kind.DISTRIBUTION and wanted.laws:
                solution[key] = replace(solution[key], law=law_of(chains[-1], index, value))
    return solution


@lru_cache(maxsize=2)  # an audit asks several questions of one case
def _chains(rules: Rules) -> list[Chain] | str:
    """Returns the game's explored chains, or in words why it is out of reach."""
    try:
        return explore(rules)
    except OutOfReachError as error:
        return str(error)


def _in_fractions(chain: Chain, index: int, kind: Kind, value: Value, wanted: Wanted) -> Value:
    """Returns a float value recomputed in fractions, or unchanged if that costs too much."""
    try:
        exact = moments(chain.in_fractions, index, kind, wanted.spread)
    except TooDearError:
        return value
    if exact.variance:
        return replace(exact, kurtosis=value.kurtosis)
    return replace(exact, rounding=value.rounding)


def _settled(key: Key, deep: Value, shallow: Value) -> Value:
    """Returns the part of a value that stays put when an endless chain is cut deeper.

    A cut bounds chances but not amounts. A mean that moves raises OutOfReachError.
    """

    def steady(one: object, other: object, slack: float) -> bool:
        if not (isinstance(one, float) and isinstance(other, float)):
            return False
        return math.isclose(one, other, rel_tol=slack, abs_tol=slack) and math.isfinite(one)

    if not steady(deep.mean, shallow.mean, _MEAN_SLACK):
        raise OutOfReachError(
            f"the states never end, and the mean of {key.metric} does not settle as rarer ones "
            "are counted, so it may be infinite (--metric asks for the others alone)"
        )
    if not steady(deep.variance, shallow.variance, _VARIANCE_SLACK):
        return replace(deep, variance=None, kurtosis=None)
    return deep  # an infinite kurtosis comes out huge, which rules out the normal law, as it should
