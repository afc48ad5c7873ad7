"""Each planted bug does what its description says, so a survivor is no bug that was never there."""

import math
from collections import Counter
from itertools import product

import pytest

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case
from oddsaudit.selfcheck.design import plantings
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.theory.solving import solve
from tests.games.making import all_bugs
from tests.games.old_maid.shipped import closed_forms

BUGS = all_bugs()

BY_NAME = {bug.name: bug for bug in BUGS}


def tally_of(name, games, **params):
    bug = BY_NAME[name]
    return play(Experiment(make_case(bug.game, params), games), bug.simulator)


def is_near(observed, expected, sd, games):
    return abs(observed - expected) < 4 * sd / math.sqrt(games)


@pytest.mark.parametrize("game", ["old_maid", "dreidel"])
def test_without_a_bug_the_players_agree_with_the_solver(game):
    simulator = BY_NAME[f"{game}_control"].simulator
    [subjects] = [subjects for name, subjects in plantings() if name == game]
    family = [
        Evidence(subject, solve(subject.case), play(Experiment(subject.case, 250_000), simulator))
        for subject in subjects
    ]
    assert "disagrees" not in set(judge_family(family, 0.01)["verdict"])


@pytest.mark.parametrize(("name", "chance"), [("wrong_first_player", 4 / 9), ("coin_toss", 1 / 2)])
def test_the_dealers_chance_with_three_cards_is_no_longer_two_thirds(name, chance):
    # Drawing first, the dealer wins two thirds of the two thirds of deals that leave a pair.
    assert is_near(tally_of(name, 10**5, cards=3).mean(Key("dealer_wins")), chance, 0.5, 10**5)


def test_without_the_first_discard_every_pair_is_still_in_play():
    assert tally_of("no_first_discard", 1000, cards=9).histograms[Key("pairs_left")] == {4: 1000}


def test_the_biased_shuffle_deals_as_an_enumeration_of_its_swaps_does():
    left = Counter()
    for swaps in product(range(5), repeat=5):
        deck = [0, 1, 1, 2, 2]
        for place, other in enumerate(swaps):
            deck[place], deck[other] = deck[other], deck[place]
        left[sum(deck[::2].count(rank) == 1 for rank in (1, 2))] += 1
    biased, fair = [left[k] / 5**5 for k in range(3)], [0.2, 0.4, 0.4]
    games = 2 * 10**6
    seen = tally_of("biased_shuffle", games, cards=5).histograms[Key("pairs_left")]

    def fits(law):
        return all(
            is_near(seen[k] / games, p, math.sqrt(p - p * p), games) for k, p in enumerate(law)
        )

    assert fits(biased)
    assert not fits(fair)


def test_the_shy_maid_is_drawn_a_little_too_rarely():
    # Four deals in five reach a draw from two cards; the picks there are geometric.
    games, maid = 2 * 10**6, 1 / 2 * (0.99 + 0.01 / 2)
    picks = tally_of("shy_maid", games, cards=5).mean(Key("maid_picks"))
    assert is_near(picks, 0.8 * maid / (1 - maid), 1.33, games)
    assert not is_near(picks, 0.8, 1.33, games)


def test_the_wrong_term_changes_the_dealers_chance_alone():
    case = make_case("old_maid", {"pairs": 2})
    wrong, right = BY_NAME["wrong_term"].solve(case), solve(case)
    assert [key for key in right if wrong[key] != right[key]] == [Key("dealer_wins")]
    assert wrong[Key("dealer_wins")].mean == 1 / 2 + 3 / (2 * 3 * 4) != closed_forms(2).dealer


def test_a_rounded_pot_pays_whole_coins():
    def is_whole(name):
        sums = tally_of(name, 1000, players=3).sums.values()
        return all(total.denominator == squares.denominator == 1 for total, squares in sums)

    assert is_whole("half_pot_rounded")
    assert not is_whole("dreidel_control")


def test_an_unpaid_shin_is_the_game_with_no_penalty():
    free = make_case("dreidel", {"players": 4, "penalty": 0})
    evidence = Evidence(
        Subject(free, 10**6), solve(free), tally_of("shin_unpaid", 10**6, players=4)
    )
    assert set(judge_family([evidence], 0.01)["verdict"]) == {"agrees"}


def test_games_that_are_cut_short_end_at_twenty_spins_with_no_winner():
    tally = tally_of("cut_short", 10**5, players=4)
    unfinished, chance = 1 - sum(tally.hits.values()) / tally.games, 0.75**20
    assert max(tally.histograms[Key("spins")]) == 20
    assert is_near(unfinished, chance, math.sqrt(chance), tally.games)


def test_on_the_same_stream_the_loaded_top_needs_a_thousandth_fewer_spins():
    loaded, fair = (
        tally_of(name, 2 * 10**6, players=4).mean(Key("spins"))
        for name in ("loaded_top", "dreidel_control")
    )
    assert fair / loaded - 1 == pytest.approx(0.001, rel=0.15)


def test_only_the_last_block_replays_a_stream():
    bug = BY_NAME["stream_used_twice"]
    given = make_case("dreidel", {"players": 4}), 10**4
    faulty, sound = bug.experiment(*given), Experiment(*given)
    *earlier, last = sound.blocks
    assert [faulty.stream(b).random() for b in earlier] == [
        sound.stream(b).random() for b in earlier
    ]
    assert faulty.stream(last).random() == sound.stream(last - 1).random()
