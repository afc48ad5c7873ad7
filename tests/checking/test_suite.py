"""Simulators that share no code with ours: right ones pass, and each mistake is named first."""

import re

import pytest

from benchmarks.mistakes import count_blamed, is_named_first
from benchmarks.suite import FOLDER, WRONG
from tests.games.making import all_bugs

pytestmark = pytest.mark.xdist_group("check")  # our own games are played once
QUICK = [each for each in WRONG if each.games <= 10**4]  # the benchmark has the others too


@pytest.mark.parametrize("simulator", QUICK, ids=str)
def test_a_mistake_is_caught_and_named_first(simulator):
    assert is_named_first(simulator, seed=1)


def test_right_simulators_are_seldom_blamed():
    # At a rate of 1%, three or more of 63 have a chance of 2.5%. The benchmark has 1,000 logs.
    assert count_blamed(63, sizes=(30, 100, 300, 1000, 50)) <= 2


def test_every_known_mistake_has_a_simulator():
    assert {bug.name for bug in all_bugs() if bug.look_for} <= {each.mistake for each in WRONG}


def test_the_docs_state_the_games_that_each_mistake_takes():
    page = (FOLDER / "README.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\| `([\w=]+)` \|.*\| ([\d,]+) \|$", page, re.MULTILINE)
    in_python = {each.mistake: each.games for each in WRONG if each.file.endswith(".py")}
    games = {each.mistake: each.games for each in WRONG} | in_python
    assert {name: int(number.replace(",", "")) for name, number in stated} == games
