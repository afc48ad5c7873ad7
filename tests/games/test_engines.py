"""One suite for every simulator, and for the benchmarks' baselines."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chi2_contingency, norm

from benchmarks.simulators import plain_player
from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.games.dreidel.simulator import any_top, fair_top
from oddsaudit.games.old_maid.simulator import circle, duel, real_deck
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.simulation.estimates import sample_sd
from oddsaudit.theory.solving import solve

# For each test here. A sound engine then fails some test of this file for 1 seed in 200 or so.
ALPHA = 1e-4
WOODEN = "nun=302 gimel=109 hay=255 shin=134"
CASES = [
    *(f"old_maid pairs={pairs}" for pairs in (0, 1, 2, 7, 8, 16, 25, 31, 32)),
    "old_maid pairs=6 first=2",
    "old_maid players=3 deck=queen",
    "old_maid deck=joker",
    "old_maid players=5 pairs=4 first=3",
    "old_maid pairs=9 holder=2 first=2",
    "old_maid players=3 deck=queen ranks=16 draw_from=next",
    "old_maid deck=joker ranks=16",
    "old_maid players=3 pairs=25 draw_from=next",
    *(f"dreidel players={players}" for players in (2, 3, 8, 9, 100)),
    "dreidel players=3 ante=0.1 penalty=2.5",
    f"dreidel players=4 {WOODEN}",
    "dreidel players=2 nun=0 hay=0 shin=0 ante=0.1",
    "dreidel players=3 stop_after=7",
    "dreidel players=5 stop_after=3 gimel=0",
    "dreidel_ruin players=3 coins=4",
    f"dreidel_ruin players=4 coins=2 half=down out=at_zero {WOODEN}",
]


def verdicts(case, tally, alpha=ALPHA, solution=None):
    evidence = Evidence(Subject(case, tally.games), solution or solve(case), tally)
    return judge_family([evidence], alpha)


@pytest.mark.parametrize("name", [*CASES, "old_maid pairs=500"])
def test_the_compiled_simulator_matches_the_solver(name):
    case = parse_identity(name)
    games = min(10**6, int(3e8 / case.params.nanoseconds())) + 3
    table = verdicts(case, play(Experiment(case, games)))
    assert set(table["trials"]) == {games}
    assert set(table["verdict"]) <= {"agrees", "inconclusive"}


@pytest.mark.parametrize("name", CASES)
def test_the_benchmarks_plain_loop_matches_the_solver(name):
    case = parse_identity(name)
    tally = plain_player(case)(5000)
    assert set(verdicts(case, tally)["verdict"]) <= {"agrees", "inconclusive"}


@pytest.mark.parametrize(
    ("name", "fast", "general"),
    [
        *((f"old_maid pairs={pairs}", duel, circle) for pairs in (3, 12, 31)),
        ("old_maid players=6 deck=joker draw_from=next first=5", real_deck, circle),
        ("old_maid players=8 deck=queen", real_deck, circle),
        ("old_maid players=7 pairs=20 first=3", real_deck, circle),
        *((f"dreidel players={n} penalty=2", fair_top, any_top) for n in (2, 5, 11)),
    ],
)
def test_a_fast_kernel_plays_the_same_game_as_the_general_one(name, fast, general):
    case, games = parse_identity(name), 400_000
    one = play(Experiment(case, games), fast.simulate)
    other = play(Experiment(case, games, purpose=Purpose.CALIBRATION), general.simulate)
    p_values = []
    for key in [*one.hits, *one.sums, *one.histograms]:
        se = np.hypot(sample_sd(one, key), sample_sd(other, key)) / np.sqrt(games)
        p_values.append(2 * norm.sf(abs(one.mean(key) - other.mean(key)) / se))
    for key, histogram in one.histograms.items():
        counts = np.array([[n, other.histograms[key].get(x, 0)] for x, n in histogram.items()])
        p_values.append(chi2_contingency(counts[counts.sum(axis=1) >= 200]).pvalue)
    assert min(p_values) > ALPHA / len(p_values)


@pytest.mark.parametrize("games", [1, 2, 959, 960, 961, 5000])
def test_the_lockstep_kernel_finishes_every_game_that_it_deals(games):
    tally = duel.simulate(
        parse_identity("old_maid pairs=25").params, games, np.random.default_rng(1)
    )
    totals = {key.metric: tally.sums_of(key).total for key in tally.histograms}
    assert [sum(histogram.values()) for histogram in tally.histograms.values()] == [games] * 3
    assert totals["turns"] == totals["pairs_left"] + totals["maid_picks"]


def test_a_processor_without_vector_or_popcount_instructions_gets_the_same_tallies():
    names = ["old_maid pairs=25", "old_maid players=6 deck=queen", "dreidel players=4"]
    names += [f"dreidel players=3 {WOODEN}", f"dreidel_ruin players=4 coins=2 {WOODEN}"]
    program = (
        "import json, sys\n"
        "from oddsaudit.model.registry import parse_identity\n"
        "from oddsaudit.simulation.blocks import Experiment, play\n"
        "print(json.dumps([play(Experiment(parse_identity(name), 50_000)).to_json()"
        " for name in sys.argv[1:]]))"
    )
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program, *names], env=generic)
    here = [play(Experiment(parse_identity(name), 50_000)).to_json() for name in names]
    assert json.loads(printed) == json.loads(json.dumps(here))
