"""A game's digits depend on its file, its parameters and the seed, and on nothing remembered."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chisquare

from oddsaudit.games.rules_file.simulator import draws, playing, table
from oddsaudit.games.rules_file.simulator.playing import Player
from oddsaudit.model.game import Key
from oddsaudit.simulation.blocks import Experiment, play
from tests.games.rules_file.making import EXAMPLES, SAMPLES, case_of, written

CASES = [
    (SAMPLES / "lcr.py", "players=3"),
    (SAMPLES / "tempting_maid.py", "pairs=4 lure=3/2"),
    (EXAMPLES / "divided_pot.py", "players=3 ante=0.1 hay=2.7"),
    (EXAMPLES / "family_old_maid.py", "players=3 deck=queen ranks=4"),
]


def block(player, seed=1):
    return player.play(700, np.random.default_rng(seed))


@pytest.mark.parametrize(("path", "params"), CASES, ids=lambda each: getattr(each, "stem", ""))
def test_a_block_is_the_same_whatever_the_table_knows(monkeypatch, path, params):
    rules = case_of(path, params).params.rules()
    taught = Player(rules)
    first = block(taught)
    block(taught, seed=2)
    assert block(taught) == first != block(taught, seed=3)
    with monkeypatch.context() as patch:
        patch.setattr(table, "MOST_BYTES", 5000)
        assert block(Player(rules)) == first
    monkeypatch.setattr(playing, "ON_TRUST", -(10**9))
    in_python = Player(rules)
    assert block(in_python) == first
    assert len(in_python._table.states) == 1


def test_the_stream_is_splitmix64():
    """Its first words from the seed 1234567, as published with the generator."""
    rng = draws.RandomRng()
    rng._seek(1234567)
    words = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [next(rng._words) for _ in words] == [word >> 11 for word in words]


def test_draws_among_very_many_are_even_in_their_first_and_last_digits():
    rules = """
        METRICS = {"first": "count", "last": "count"}
        def start(rng, score):
            number = rng.randrange(10**25)
            score("first", number // 10**24), score("last", number % 10)
    """
    tally = play(Experiment(case_of(written(rules)), 5000))
    for name in "first", "last":
        assert chisquare([tally.histograms[Key(name)][digit] for digit in range(10)]).pvalue > 1e-4


def test_a_command_gives_the_same_digits_under_any_hash_seed():
    rules = """
        METRICS = {"length": "count"}
        def start(rng, score):
            score("length", len(rng.choice(list({"a", "bb", "ccc", "dddd", "eeeee"}))))
    """
    written("raise SystemExit('a file in the working folder was imported')", "pydantic.py")
    command = [sys.executable, "-m", "oddsaudit", "simulate", written(rules), "--trials", "100"]
    outputs = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
