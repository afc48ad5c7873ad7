"""A parameter that is added to a game is never ignored by code that was written without it."""

import random
from importlib import import_module
from unittest import mock

import numpy as np
import pytest
from pydantic import create_model

from oddsaudit.agreement.bugs import bugs_of
from oddsaudit.games.old_maid import solver
from oddsaudit.games.old_maid.solver import circle
from oddsaudit.model.registry import load_part, parse_identity
from oddsaudit.theory.values import EVERYTHING

ONE_FOR_EACH_KERNEL = [
    "old_maid pairs=3",
    "old_maid players=4 deck=joker",
    "old_maid pairs=40",
    "dreidel players=2",
    "dreidel players=2 stop_after=3",
    "dreidel_ruin players=2 coins=2",
    "dreidel_ruin players=2 coins=70",
]


def extended(case):
    return create_model("Extended", __base__=type(case.params), new_rule=(int, 0))


def with_new_rule(case, new_rule):
    """Set after the validators have run, so that a player must refuse the rule on its own."""
    return extended(case)(**case.given).model_copy(update={"new_rule": new_rule})


@pytest.mark.parametrize("name", ONE_FOR_EACH_KERNEL)
def test_a_new_rule_changes_no_digit_at_its_default_and_is_refused_otherwise(name):
    case = parse_identity(name)

    def play(params):
        return load_part(case.game, "simulator").simulate(params, 100, np.random.default_rng(1))

    assert play(with_new_rule(case, 0)) == play(case.params)
    with pytest.raises(NotImplementedError, match="new_rule"):
        play(with_new_rule(case, 1))


@pytest.mark.parametrize("name", [ONE_FOR_EACH_KERNEL[i] for i in (0, 3, 5)])
def test_the_plain_loops_and_the_players_of_mistakes_refuse_a_new_rule(name):
    case = parse_identity(name)
    params = with_new_rule(case, 1)
    with pytest.raises(NotImplementedError, match="new_rule"):
        import_module(f"benchmarks.plain.{case.game}").simulate(params, 1, random.Random(1))
    bugs = bugs_of(case.game)
    for player in filter(None, (each for bug in bugs for each in (bug.simulator, bug.amounts))):
        with pytest.raises(NotImplementedError, match="new_rule"):
            player(params, 1, np.random.default_rng(1))


def test_so_does_the_test_for_endless_games():
    case = parse_identity("dreidel_ruin players=2 coins=2")
    with pytest.raises(NotImplementedError, match="new_rule"):
        extended(case)(**case.given, new_rule=1)


@pytest.mark.parametrize("new_rule", [0, 1])
def test_a_new_rule_goes_to_the_general_solver(new_rule):
    with mock.patch.object(circle, "solve") as general:
        solver.solve(with_new_rule(parse_identity("old_maid pairs=3"), new_rule), EVERYTHING)
    assert general.call_count == new_rule
