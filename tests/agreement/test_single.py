"""One case in this process, with a stand-in for its simulator."""

from types import SimpleNamespace

import pytest

from oddsaudit.agreement import single, summaries
from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import silently
from oddsaudit.model.summary import Summary
from oddsaudit.model.tables import records
from oddsaudit.simulation import blocks
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.stats.proportions import clopper_pearson
from tests.agreement.making import DEALER, FIVE_CARDS, LEFT, drawn


@pytest.fixture
def simulated(monkeypatch):
    whole = single.Subject
    monkeypatch.setattr(single, "Subject", lambda *args: whole(*args, ("dealer_wins",)))

    def simulated(simulator, *args):
        monkeypatch.setattr(blocks, "load_part", lambda *_: SimpleNamespace(simulate=simulator))
        return records(single.simulate_case(FIVE_CARDS, *args))

    return simulated


def test_a_sound_simulator_is_played_once_on_the_streams_of_a_build(simulated):
    passes = []
    [row] = simulated(drawn, "1e6", "7", lambda items, doing: passes.append(doing) or items)
    assert row["estimate"] == play(Experiment(FIVE_CARDS, 10**6, 7), drawn).mean(DEALER)
    assert (row["verdict"], passes) == ("agrees", ["Playing"])
    assert "summary" not in row


def test_a_biased_simulator_is_played_again_on_fresh_streams(simulated):
    def biased(*args):
        return drawn(*args, dealer=0.61)

    [row] = simulated(biased, 10**6, 7)
    again = play(Experiment(FIVE_CARDS, 4 * 10**6, 7, purpose=Purpose.SECOND_LOOK), biased)
    assert (row["verdict"], row["second_estimate"]) == ("disagrees", again.mean(DEALER))


def test_dependent_games_disagree(simulated):
    def sixteenfold(params, games, rng):
        return sum(
            [drawn(params, games // 16, rng)] * 15, drawn(params, games - games // 16 * 15, rng)
        )

    assert simulated(sixteenfold, 2**20, 1)[-1]["test"] == "batch_spread"


def test_a_summary_that_is_asked_for_gets_a_row_and_a_column(simulated, monkeypatch):
    everything = summaries.summarised
    monkeypatch.setattr(
        summaries, "summarised", lambda *args: [x for x in everything(*args) if x[1] == LEFT]
    )
    rows = simulated(drawn, 10**4, 1, silently, [Summary("above", 1)])
    [tail] = [row for row in rows if row["summary"]]
    assert (tail["summary"], tail["exact"]) == ("above", pytest.approx(0.4))
    assert (tail["low"], tail["high"]) == clopper_pearson(
        round(tail["estimate"] * 1e4), 10**4, 0.01
    )


def test_both_numbers_are_checked_at_once(simulated):
    with pytest.raises(InputError, match=r"^trials .*\nseed "):
        simulated(drawn, 0, -1)
    assert simulated(drawn, 1, 0)[0]["trials"] == 1
