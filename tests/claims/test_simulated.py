"""Past the solver's limit."""

import re

import pytest
from scipy.stats import binom

from oddsaudit.claims import search, simulated
from oddsaudit.claims import table as audit
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.claim import Origin
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.stats.proportions import clopper_pearson
from tests.claims.making import audited, claim

FIVE = "old_maid players=5 deck=joker"
DREIDEL = "dreidel players=2"


@pytest.fixture(autouse=True)
def no_hints(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_WORK", 0)
    monkeypatch.setattr(search, "COMBINING_WORK", 0)


@pytest.fixture
def unsolved(monkeypatch):
    """Dreidel, whose values are known, is treated as out of reach."""
    monkeypatch.setattr(audit, "SOLVING_WORK", 0)
    monkeypatch.setattr(simulated, "WORK_PER_CASE", 2e7)
    monkeypatch.setattr(simulated, "FIRST_LOOK_WORK", 0)


def games_of(row):
    return int(re.search(r"([\d,]+) simulated games", row["reason"])[1].replace(",", ""))


def test_seat_4_of_five_with_a_joker_does_not_lose_one_game_in_five():
    row = audited(FIVE, "loses", "20%", seat=4)
    assert (row["verdict"], row["basis"], row["exact"]) == ("refuted", "simulation", None)
    assert row["low"] < 0.114 < row["high"] < row["low"] + 0.02
    assert games_of(row) < 200_000
    assert audited(FIVE, "loses", "20%", seat=4) == row


@pytest.mark.parametrize(
    ("metric", "text", "more", "verdict"),
    [
        ("takes_pot", "57%", {"seat": 1}, "confirmed"),
        ("takes_pot", "58%", {"seat": 1}, "refuted"),
        ("takes_pot", "57.143%", {"seat": 1}, "undecidable"),
        ("takes_pot", "57.143%", {"seat": 1, "origin": Origin.SIMULATED}, "undecidable"),
        ("takes_pot", "57.143%", {"seat": 1, "trials": 10**5}, "within_noise"),
        ("takes_pot", "59.0%", {"seat": 1, "trials": 1000}, "within_noise"),
        ("takes_pot", "62.0%", {"seat": 1, "trials": 1000}, "refuted"),
        ("takes_pot", "60.5%", {"seat": 1, "trials": 100}, "refuted"),
        ("winnings", "1.1", {"seat": 1}, "confirmed"),
        ("winnings", "1.3", {"seat": 1, "trials": 10**4}, "refuted"),
        ("winnings", "1.15", {"seat": 1, "trials": 10**4}, "within_noise"),
        ("spins", "4.0", {}, "confirmed"),
        ("spins", "4.2", {"trials": 1000}, "within_noise"),
        ("spins", "4.5", {"trials": 1000}, "refuted"),
        ("spins", "4.25", {"trials": 10}, "refuted"),
        ("spins", "3", {"summary": "median"}, "confirmed"),
        ("spins", "2", {"summary": "median", "trials": 100}, "within_noise"),
        ("spins", "2", {"summary": "median", "trials": 1000}, "refuted"),
        ("spins", "3.5", {"summary": "sd"}, "confirmed"),
        ("spins", "3.7", {"summary": "sd", "trials": 1000}, "within_noise"),
        ("spins", "4.0", {"summary": "sd", "trials": 10**5}, "refuted"),
        ("spins", "56%", {"summary": "above", "level": 2}, "confirmed"),
    ],
)
def test_our_own_games_decide_with_both_errors_counted(unsolved, metric, text, more, verdict):
    row = audited(DREIDEL, metric, text, **more)
    assert (row["verdict"], row["basis"]) == (verdict, "simulation")


def test_only_as_many_games_are_played_as_the_verdict_needs(unsolved):
    texts = ["70%", "60%", "57%", "57.143%"]
    games = [games_of(audited(DREIDEL, "takes_pot", text, seat=1)) for text in texts]
    assert games == sorted(set(games))
    assert (games[0], games[-1]) == (1024, int(2e7 / parse_identity(DREIDEL).params.nanoseconds()))
    assert games_of(audited(DREIDEL, "takes_pot", "59%", seat=1, trials=100)) == 1024


def test_our_interval_is_at_a_tenth_of_the_level_shared_over_numbers_and_looks(unsolved):
    wrong = claim(DREIDEL, "takes_pot", "80%", seat=1, trials=100)
    row = audit_claims([wrong, wrong]).table.loc[0]
    case = parse_identity(DREIDEL)
    experiment = Experiment(case, int(2e7 / case.params.nanoseconds()))
    looks = [experiment.games_before(blocks) for blocks in simulated._looks(experiment)]
    assert looks == [2**k for k in range(10, 23)] + [experiment.trials]
    games, risk = games_of(row), 0.01 / 2 / 10
    hits = round((row["low"] + row["high"]) / 2 * games)
    intervals = [clopper_pearson(n, games, risk / len(looks)) for n in range(hits - 3, hits + 4)]
    assert (row["low"], row["high"]) in intervals
    assert row["p"] == pytest.approx(2 * binom.sf(79, 100, row["high"]) + risk)


def test_cases_share_the_budget_and_leave_what_they_do_not_need(unsolved, monkeypatch):
    monkeypatch.setattr(simulated, "WORK_IN_ALL", 3e6)
    cases = [f"{DREIDEL} ante={ante}" for ante in (1, 2, 3)]
    texts = ["70%", "57.143%", "57.143%"]
    claims = [claim(case, "takes_pot", text, 1) for case, text in zip(cases, texts, strict=True)]
    games = [games_of(row) for _, row in audit_claims(claims).table.iterrows()]
    assert games[1] == pytest.approx(games[2], abs=2)
    assert sum(games) == pytest.approx(3e6 / claims[0].case.params.nanoseconds(), abs=2)


@pytest.mark.parametrize(
    ("case", "metric", "more"),
    [
        ("dreidel players=50", "winnings", {"seat": 45}),
        ("old_maid pairs=0", "turns", {}),
        (DREIDEL, "spins", {"summary": "q99.99999"}),
        (DREIDEL, "winnings", {"seat": 1, "summary": "sd"}),
    ],
)
def test_no_verdict_rests_on_an_interval_that_cannot_be_trusted(unsolved, case, metric, more):
    row = audited(case, metric, "500.0", **more)
    assert (row["verdict"], row["basis"]) == ("undecidable", None)


def test_other_rules_are_searched_by_simulation_too(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_WORK", 1e10)
    monkeypatch.setattr(search, "_SAMPLE_WORK", 2e7)
    tally = play(Experiment(parse_identity(f"{FIVE} draw_from=next"), 10**5, seed=5))
    claims = [
        claim(
            f"{FIVE} first=1", "loses", f"{tally.mean(Key('loses', seat)):.4f}", seat, trials=10**5
        )
        for seat in range(1, 6)
    ]
    assert audit_claims(claims).diagnoses["author"].rules == ("draw_from=next",)
