"""Lists bugs for the self-check, each made by replacing one step of the solver or simulator."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numpy as np

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.games.rules_file import referee
from oddsaudit.games.rules_file.declaring import RulesParameters
from oddsaudit.games.rules_file.examined import SAMPLE
from oddsaudit.games.rules_file.referee import Rules, Scores
from oddsaudit.games.rules_file.simulator import simulate
from oddsaudit.games.rules_file.simulator.playing import Player
from oddsaudit.games.rules_file.simulator.table import CallTable
from oddsaudit.games.rules_file.solver import solve_chains, ways
from oddsaudit.games.rules_file.solver.chain import END, Chain
from oddsaudit.games.rules_file.solver.exploring import explore
from oddsaudit.model.game import Case
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.values import EVERYTHING, Solution

Patching = Callable[[], AbstractContextManager[object]]

_options_of, _rewards = ways.options_of, Chain.rewards
_shape_of, _place_of = CallTable._shape_of, CallTable._place_of


def _alike_counted_once(items: Sequence[Any], weights: Sequence[int]) -> ways.Branches:
    once = [(index, weights[index]) for index, _ in _options_of(items, weights).ways]
    return ways.Branches(once, sum(weight for _, weight in once))


def _last_call_unscored(chain: Chain, index: int) -> Any:
    return _rewards(chain, index) * (chain.moves.targets != END)


def _first_cut_moved(table: CallTable, cuts: tuple[float, ...]) -> int:
    return _shape_of(table, (cuts[0] * 0.99, *cuts[1:]))


def _two_scores_kept(table: CallTable, scores: Scores) -> int:
    return _place_of(table, scores[:2])


def _solve(patching: Patching, case: Case) -> Solution:
    """Solves a case while a bug is patched into the solver."""
    params: Any = case.params
    with patching():
        return solve_chains(params.rules(), explore(params.rules()), EVERYTHING)


def _simulate(patching: Patching, params: Any, games: int, rng: np.random.Generator) -> Tally:
    """Plays games while a bug is patched into the simulator."""
    with patching():
        return _player(patching, params.rules()).play(games, rng)


@cache
def _player(patching: Patching, rules: Rules) -> Player:
    """Returns a player for this bug alone, so that none shares its table of remembered calls."""
    return Player(rules)


def _bug(number: int, name: str, description: str, **how: Any) -> Bug:
    """Makes a bug of the sample game. `how` has its broken solver or simulator."""
    how.setdefault("simulator", simulate)
    return Bug(number, name, SAMPLE.game, description, applies_to=_is_the_sample, **how)


def _is_the_sample(params: RulesParameters) -> bool:
    return params.CODE == SAMPLE.params.CODE


def _in_solver(*replacement: Any) -> dict[str, Any]:
    """Returns a bug's fields for a solver in which one attribute is replaced."""
    return {"solve": partial(_solve, partial(patch.object, *replacement))}


def _in_simulator(*replacement: Any) -> dict[str, Any]:
    """Returns a bug's fields for a simulator in which one attribute is replaced."""
    return {"simulator": partial(_simulate, partial(patch.object, *replacement))}


def _state_itself(state: object) -> object:
    return state


BUGS = (
    _bug(70, "rules_control", "No bug (control)", is_control=True),
    _bug(
        71,
        "alike_counted_once",
        "The solver counts items that are alike once",
        **_in_solver(ways, "options_of", _alike_counted_once),
    ),
    _bug(
        72,
        "solver_ignores_classes",
        "The solver takes equal states of two classes for one",
        **_in_solver(ways, "key_of", _state_itself),
    ),
    _bug(
        73,
        "last_call_unscored",
        "The solver drops the last turn's scores",
        **_in_solver(Chain, "rewards", _last_call_unscored),
    ),
    _bug(
        74,
        "table_ignores_classes",
        "The kernel's table takes equal states of two classes for one",
        **_in_simulator(referee, "key_of", _state_itself),
    ),
    _bug(
        75,
        "weight_misremembered",
        "The kernel gives a weighted item 1% too little chance",
        **_in_simulator(CallTable, "_shape_of", _first_cut_moved),
        excuse=TOO_SMALL,
    ),
    _bug(
        76,
        "third_score_lost",
        "The kernel adds only two of a turn's scores",
        **_in_simulator(CallTable, "_place_of", _two_scores_kept),
    ),
)
