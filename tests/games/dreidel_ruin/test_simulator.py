import math
import random
from fractions import Fraction
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import given

from benchmarks.plain import dreidel_ruin as plain
from oddsaudit.games.dreidel_ruin import simulator
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.games.dreidel_ruin.simulator import lockstep, play, spinning
from oddsaudit.games.dreidel_ruin.solver import solve
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.model.top import Top
from oddsaudit.simulation.words import bits_from
from oddsaudit.theory.values import Wanted
from tests.games.dreidel_ruin import brute_force
from tests.games.dreidel_ruin.random_rules import seeded, small_games


def stream():
    return np.random.Generator(np.random.SFC64(1))


@numba.njit
def play_one(seats, purses, setup, bits):
    return play.play(seats, purses, setup, bits)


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


def check_against_a_replay(params, games):
    setup = play.prepare(params)
    bits, same_bits = bits_from(stream()), bits_from(stream())
    seats, purses = np.zeros((2, params.players), np.int64)
    for _ in range(games):
        winners, spins, first_exit, pot = play_one(seats, purses, setup, bits)
        hand = purses[0] + (params.out == "at_zero") if winners else 0
        assert hand + pot == sum(params.starting_coins)
        table, *lengths = replay(params, setup.spinner, same_bits)
        assert [spins, first_exit] == lengths
        assert (seats[0] if winners else None, pot) == (table.turn, table.pot)


@seeded
@given(small_games())
def test_each_game_conserves_its_coins_and_follows_the_rules_spin_for_spin(params):
    check_against_a_replay(params, 20)


@pytest.mark.parametrize(
    "label",
    [
        "players=20 coins=2",  # too many purses to pack
        "players=9 coins=7 ante_every=round",  # 63 coins and 63 bits: the packing is full
        "players=4 coins=8 penalty=500",  # dips wider than a purse
        "players=6 coins=400 ante=60 penalty=90 refill_at=70",  # pots without a row
    ],
)
def test_so_do_games_at_the_edges_of_the_tables_of_runs(label):
    check_against_a_replay(parse_case("dreidel_ruin", label).params, 10)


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
def test_all_players_agree_with_the_solver(params):
    solution = solve(params, Wanted(laws=False))
    tallies = (
        simulator.simulate(params, 50_000, stream()),
        play.simulate(params, 10_000, stream()),
        plain.simulate(params, 500, random.Random(1)),
    )
    assert all({*tally.hits, *tally.histograms} == {*solution} for tally in tallies)
    for tally, (key, value) in product(tallies, solution.items()):
        variance = value.mean * (1 - value.mean) if key in tally.hits else value.variance
        # Five standard errors, and two games' grace for a chance too small for the normal law.
        allowed = 5 * math.sqrt(variance / tally.games) + 2 / tally.games * bool(variance)
        assert abs(tally.mean(key) - value.mean) <= allowed


@pytest.mark.parametrize(
    "label",
    [
        "stacks=9+2+30+2+7 nun=0 gimel=0 hay=0 penalty=4 ante_every=round",
        "stacks=3+3+9+4 nun=0 gimel=0 hay=0 penalty=2 ante_every=spin out=at_zero",
        "stacks=1+2+1+1 gimel=0 hay=0 shin=0 ante_every=spin",  # three leave at once
        "stacks=60+40+9 gimel=0 hay=0 shin=0 ante=6 ante_every=spin",  # 109 + 18 fill a byte
        "players=20 coins=5 gimel=0 hay=0 shin=0 ante_every=round",  # all leave at once
    ],
)
@pytest.mark.parametrize("games", [1, 3 * lockstep.LANES + 1])
def test_with_one_face_every_game_in_lockstep_is_the_brute_forces(label, games):
    params = parse_case("dreidel_ruin", label).params
    table, spins, first_exit = replay(params, play.prepare(params).spinner, bits_from(stream()))
    tally = lockstep.simulate(params, games, stream())
    assert tally.histograms == {
        Key("spins"): {spins: games},
        Key("first_exit"): {first_exit: games},
    }
    winner = Key("no_winner") if table.turn is None else Key("wins", table.turn + 1)
    assert {key: hits for key, hits in tally.hits.items() if hits} == {winner: games}


def test_the_largest_table_is_played_to_the_end():
    params = Parameters(players=20, coins=500, nun=0, gimel=0, hay=0)
    tally = simulator.simulate(params, 3, stream())
    assert tally.hits[Key("wins", 20)] == 3
    assert tally.histograms[Key("spins")] == {20 * 499 + 19: 3}
    assert len(play.play_games.signatures) == 1
