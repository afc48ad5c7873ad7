"""Our own games as the columns of a log, from a player whose games are typed in."""

import numpy as np
import pytest

from oddsaudit.agreement.bugs import Bug
from oddsaudit.checking import reference as module
from oddsaudit.checking.reference import Reference, games_against, reference
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, Purpose
from oddsaudit.simulation.tally import Sums, Tally
from tests.checking.making import DUEL

CASE = parse_identity(DUEL)


def as_dict(sample):
    return dict(zip(sample.values.tolist(), sample.games.tolist(), strict=True))


def ten_games(params, games, rng):
    hits = {Key("takes_pot", 1): 6, Key("takes_pot", 2): 3}
    sums = {Key("winnings", 1): Sums.of(30, 130), Key("winnings", 2): Sums.of(30, 89.999)}
    return Tally(10, hits, sums, histograms={Key("spins"): {1: 7, 5: 3}})


def played(games=10, amounts=None):
    return Reference(Experiment(CASE, games), Bug(0, "", "dreidel", "", ten_games, amounts=amounts))


def test_seats_flags_and_counts_come_from_the_tally():
    ours = played()
    assert as_dict(ours.column(Key("takes_pot"))) == {0: 1, 1: 6, 2: 3}
    assert as_dict(ours.column(Key("takes_pot", 2))) == {0: 7, 1: 3}
    assert as_dict(ours.column(Key("spins"))) == {1: 7, 5: 3}
    assert as_dict(ours.total("takes_pot")) == {0: 1, 1: 9}


def test_what_the_player_does_not_keep_has_no_column():
    ours = played()
    assert ours.column(Key("turns")) is ours.total("turns") is ours.column(Key("winnings")) is None


def test_the_outline_of_an_amount_has_its_mean_and_spread():
    ours = played()
    assert as_dict(ours.outline(Key("winnings", 1))) == {1: 5, 5: 5}
    assert as_dict(ours.outline(Key("winnings", 2))) == {3: 10}  # float sums may lose all spread
    assert ours.outline(Key("spins")) is None


def test_amounts_are_kept_by_seat_and_in_all_to_a_logs_six_digits():
    ours = played(3, lambda *_: {"winnings": np.array([[1 / 3, 2], [1 / 3, 2], [4, -1]])})
    assert as_dict(ours.column(Key("winnings", 1))) == {0.333333: 2, 4: 1}
    assert as_dict(ours.column(Key("winnings", 2))) == {-1: 1, 2: 2}
    assert as_dict(ours.total("winnings")) == {2.33333: 2, 3: 1}


@pytest.mark.parametrize(("games", "blocks"), [(10, [4, 4, 2]), (99, [4, 4, 4, 1])])
def test_amounts_are_played_in_blocks_on_streams_of_their_own(monkeypatch, games, blocks):
    monkeypatch.setattr(module, "_AMOUNTS_AT_ONCE", 8)
    monkeypatch.setattr(module, "ENOUGH", 13)
    sizes = []

    def amounts(params, games, rng):
        sizes.append(games)
        return {"winnings": rng.random((games, params.players))}

    sample = played(games, amounts).column(Key("winnings", 2))
    assert (sizes, sample.size, len(sample.values)) == (blocks, sum(blocks), sum(blocks))


def test_without_a_bug_the_games_are_right():
    ours = Reference(Experiment(CASE, 4096))
    assert as_dict(ours.total("winnings")) == {2: 4096}
    assert ours.column(Key("spins")).mean() == pytest.approx(4, abs=5 * (12 / 4096) ** 0.5)


def test_a_game_without_a_control_keeps_no_amounts(monkeypatch):
    monkeypatch.setattr(module, "bugs_of", lambda game: ())
    assert Reference(Experiment(CASE, 10)).column(Key("winnings", 1)) is None


def test_each_look_has_a_stream_that_no_sweep_uses():
    make, bug = reference.__wrapped__, played().bug
    assert make(CASE, 8) == Reference(Experiment(CASE, 8, run=0, purpose=Purpose.CHECK))
    assert make(CASE, 8, bug, 1) == Reference(Experiment(CASE, 8, 1, 1, Purpose.CHECK), bug)


@pytest.mark.parametrize(
    ("nanoseconds", "logged", "games"),
    [
        (1, 10, 2**16),  # the fewest
        (1, 2**13, 2**17),  # 16 times the log
        (1, 2**13 + 1, 2**18),
        (1, 2**21, 2**23),  # the most, unless the log itself has more
        (1, 2**23 + 1, 2**24),
        (1e6, 10, 1024),  # a second's worth
        (1e6, 3000, 4096),
    ],
)
def test_we_play_many_more_games_than_the_log_has_if_they_are_cheap(
    monkeypatch, nanoseconds, logged, games
):
    monkeypatch.setattr(type(CASE.params), "nanoseconds", lambda _: nanoseconds)
    assert games_against(CASE, logged) == games
