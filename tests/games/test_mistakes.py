"""The players behind the known mistakes are right under any rules when no bug is switched on."""

import numpy as np
import pytest

from oddsaudit.agreement.bugs import bugs_of
from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case, parse_identity
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.theory.solving import solve
from tests.games.making import all_bugs

GAMES = 40_000
CASES = [
    "dreidel players=3 ante=2 penalty=0.5 hay=3 nun=2",
    "dreidel players=3 stop_after=7",
    "dreidel_ruin players=3 coins=3",
    "dreidel_ruin players=3 coins=3 half=down out=at_zero shin=2",
    "dreidel_ruin stacks=2+3+5 ante=2 penalty=3 refill_at=1",
    "dreidel_ruin players=3 coins=3 ante_every=round",
    "dreidel_ruin players=2 coins=4 ante_every=spin out=at_zero",
    "old_maid players=3 pairs=4 first=2 draw_from=next",
    "old_maid pairs=3 holder=2",
    "old_maid players=3 deck=queen ranks=3",
    "old_maid players=4 pairs=3",
    "old_maid deck=joker",
]


def control_of(game):
    return next(bug for bug in bugs_of(game) if bug.is_control)


def test_without_a_bug_the_players_agree_with_the_solvers_under_house_rules():
    cases = map(parse_identity, CASES)
    family = [
        Evidence(
            Subject(c, GAMES), solve(c), play(Experiment(c, GAMES), control_of(c.game).simulator)
        )
        for c in cases
    ]
    assert "disagrees" not in set(judge_family(family, 0.01)["verdict"])


def test_bugs_have_numbers_and_names_of_their_own():
    bugs = all_bugs()
    assert len({bug.number for bug in bugs}) == len({bug.name for bug in bugs}) == len(bugs)


@pytest.mark.parametrize("bug", bugs_of("dreidel"), ids=lambda bug: bug.name)
def test_the_amounts_of_single_games_are_those_that_the_tally_adds_up(bug):
    params = parse_case("dreidel", "players=3").params
    tally = bug.simulator(params, 500, np.random.default_rng(1))
    winnings = bug.amounts(params, 500, np.random.default_rng(1))["winnings"]
    means = [tally.mean(Key("winnings", seat)) for seat in (1, 2, 3)]
    assert means == pytest.approx(winnings.mean(axis=0))
