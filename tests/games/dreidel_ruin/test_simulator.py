import math
import random
from fractions import Fraction
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import given

from oddsaudit.games.dreidel_ruin import plain, simulator
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.simulator import play, spinning
from oddsaudit.games.dreidel_ruin.solver import solve
from oddsaudit.model.game import Key
from oddsaudit.model.top import Top
from oddsaudit.simulation.words import bits_from
from oddsaudit.theory.values import Wanted
from tests.games.dreidel_ruin import brute_force
from tests.games.dreidel_ruin.random_rules import seeded, small_games


def stream():
    return np.random.Generator(np.random.SFC64(1))


@numba.njit
def play_one(seats, purses, rules, spinner, duels, bits):
    return play.play(seats, purses, rules, spinner, duels, bits)


@numba.njit
def spin_word(spinner, bits):
    return spinning.spin_word(spinner, bits)


def replay(params, spinner, bits):
    """A game by the brute force's rules, on the faces that the simulator draws from `bits`."""
    table, spins, first_exit = brute_force.opening(params), 0, 0
    while len(table.seats_in) > 1:
        word = spin_word(spinner, bits)
        for shift in range(0, 64, 2):
            before = len(table.seats_in)
            table = brute_force.after(table, brute_force.FACES[word >> shift & 3], params)
            spins += 1
            if len(table.seats_in) < before:
                first_exit = first_exit or spins
                if len(table.seats_in) <= 2:  # the last two start on a fresh word
                    break
    return table, spins, first_exit


@seeded
@given(small_games())
def test_each_game_conserves_its_coins_and_follows_the_rules_spin_for_spin(params):
    rules, spinner, duels = play.prepare(params)
    bits, same_bits = bits_from(stream()), bits_from(stream())
    seats, purses = np.zeros((2, params.players), np.int64)
    for _ in range(20):
        spins, first_exit, pot = play_one(seats, purses, rules, spinner, duels, bits)
        hand = purses[0] + (params.out == "at_zero")
        assert hand + pot == params.players * params.coins
        table, *lengths = replay(params, spinner, same_bits)
        assert [spins, first_exit] == lengths
        assert (seats[0], pot) == (table.turn, table.pot)


@pytest.mark.parametrize(
    "weights", [(1, 1, 1, 1), (302, 109, 255, 134), (0, 1, 0, 2), (0, 0, 0, 1), (10**12, 1, 7, 0)]
)
def test_each_run_of_faces_is_spun_with_its_own_chance(weights):
    top = Top.weighted(*map(Fraction, weights))
    spinner = spinning.make_spinner(top)
    words = spinner.keep.tolist()
    for keep, alias in zip(spinner.keep.tolist(), spinner.alias.tolist(), strict=True):
        words[alias] += spinning.COLUMN - keep
    for drawn, faces in zip(words, product(top, repeat=4), strict=True):
        chance = math.prod(faces)
        assert abs(Fraction(drawn, 2**64) - chance) < Fraction(1, 2**56)
        assert chance or not drawn


@seeded
@given(small_games())
def test_both_players_agree_with_the_solver(params):
    solution = solve(params, Wanted(laws=False))
    tallies = (
        simulator.simulate(params, 50_000, stream()),
        plain.simulate(params, 500, random.Random(1)),
    )
    for tally, (key, value) in product(tallies, solution.items()):
        variance = value.mean * (1 - value.mean) if key.seat else value.variance
        # Five standard errors, and two games' grace for a chance too small for the normal law.
        allowed = 5 * math.sqrt(variance / tally.games) + 2 / tally.games * bool(variance)
        assert abs(tally.mean(key) - value.mean) <= allowed


def test_the_largest_table_is_played_to_the_end():
    params = Parameters(players=20, coins=500, nun=0, gimel=0, hay=0)
    tally = simulator.simulate(params, 3, stream())
    assert tally.hits[Key("wins", 20)] == 3
    assert tally.histograms[Key("spins")] == {20 * 499 + 19: 3}
    assert len(play.play_games.signatures) == 1
