"""Each kind of reason, word for word, since a referee sends it on. The facts are made up."""

from dataclasses import replace
from fractions import Fraction

import pytest

from oddsaudit.claims.noise import miss_of
from oddsaudit.claims.reasons import judge
from oddsaudit.model.claim import Origin
from oddsaudit.theory.facts import Chance, Deviation, Mean
from tests.claims.making import claim

F = Fraction
HALF = Chance.between(F(1, 2), F(1, 2), F(1, 2))
NEAR_HALF = Chance.between(0.5, F("0.4999999"), F("0.5000001"))
TINY = Chance.between(None, F(0), F("1.234e-14"))
NEARLY_ALL = Chance.between(None, 1 - F("1.234e-14"), F(1))
OURS = replace(Chance.between(None, F("0.49"), F("0.51")), games=4096, risk=0.001)
LONG = Mean(value=F(2000), low=F(2000), high=F(2000), least=1000, variance=1e6, kurtosis=3)
SIMULATED = {"origin": Origin.SIMULATED}
REMEDY = "their number is not given (say it with --trials, or in a column trials)"
GAMES = "past the solver's limit, 4,096 simulated games give "

REASONS = [
    ("1/2", {}, HALF, "fits", "equals the exact value"),
    ("0.5", {}, HALF, "fits", "the exact value rounds to this"),
    ("1/2", {}, NEAR_HALF, "fits", "equals the exact value, to the solver's precision"),
    ("0.5000000", {}, NEAR_HALF, "fits", "equals the exact value, to the solver's precision"),
    ("0.500000", {}, NEAR_HALF, "fits", "the exact value rounds to this"),
    ("0.50000000000001", {}, HALF, "fits", "equals the exact value, to a float's precision"),
    ("0.49999999999999", {}, HALF, "fits", "equals the exact value, to a float's precision"),
    ("0%", {}, TINY, "fits", "the exact value is at most 1.2e-14, which rounds to this"),
    (
        "1/1",
        {"trials": 5},
        NEARLY_ALL,
        "too_fine",
        "the exact value is within 1.2e-14 of 1, and is not known to the printed digits",
    ),
    ("60%", {}, HALF, "misses", "the exact value is 50.00%, which does not print so"),
    (
        "60%",
        {"origin": Origin.EXACT},
        HALF,
        "misses",
        "the exact value is 50.00%, which does not print so",
    ),
    (
        "60%",
        {"origin": Origin.EXACT, "trials": 10},
        HALF,
        "misses",
        "the exact value is 50.00%, which does not print so; "
        "a number called exact gets no allowance for noise",
    ),
    ("101%", {}, HALF, "out_of_range", "a chance lies from 0 to 1; the exact value is 50.00%"),
    ("9", {}, LONG, "out_of_range", "no game gives less than 1,000; the exact value is 2000.00"),
    (
        "3001",
        {},
        replace(LONG, most=3000),
        "out_of_range",
        "every game gives from 1,000 to 3,000; the exact value is 2000.00",
    ),
    (
        "-1",
        {"summary": "sd"},
        Deviation(value=2.0, low=F(2), high=F(2), least=0),
        "out_of_range",
        "a standard deviation is never below 0; the exact value is 2.00",
    ),
    (
        "60%",
        {"trials": 1},
        HALF,
        "no_such_count",
        "no count out of 1 game prints so; the exact value is 50.00%",
    ),
    (
        "100%",
        {"trials": 10},
        HALF,
        "too_far",
        "the exact value is 50.00%, too far for noise in 10 games (p = 0.0020, Holm = 0.0039)",
    ),
    (
        "100%",
        SIMULATED,
        HALF,
        "too_far",
        "the exact value is 50.00%, too far for noise in even 100 games (p < 1e-15, Holm < 1e-15)",
    ),
    (
        "2100",
        {"trials": 400},
        LONG,
        "noise",
        "the exact value is 2000.00; noise in 400 games explains that (p = 0.047, Holm = 0.093); "
        "an error of up to 130 would have gone unnoticed",
    ),
    (
        "52%",
        {"se": 0.01},
        HALF,
        "noise",
        "the exact value is 50.00%; the stated error explains that (p = 0.13, Holm = 0.27); "
        "an error of up to 3.1 points would have gone unnoticed",
    ),
    (
        "0.000",
        {"se": 0.001},
        Chance.between(F(1, 100), F(1, 100), F(1, 100)),
        "no_trials",
        "the exact value is 0.01000, too far for the stated error; but that error may rest on too "
        f"few games or events to be trusted, and {REMEDY}",
    ),
    (
        "2100",
        SIMULATED,
        LONG,
        "no_trials",
        "the exact value is 2000.00; that can be noise in a simulation of up to 390 games, "
        f"and {REMEDY}",
    ),
    (
        "2100",
        {"trials": 400},
        replace(LONG, variance=None),
        "unknown",
        "the exact value is 2000.00, but its sampling error is not known",
    ),
    (
        "60%",
        {"doubt": "a note speaks of 3 players"},
        HALF,
        "doubted",
        "the exact value is 50.00%, which does not print so; but a note speaks of 3 players",
    ),
    (
        "60%",
        {"assumed": ("this", "that")},
        HALF,
        "misses",
        "the exact value is 50.00%, which does not print so; assumed: this; that",
    ),
    ("0.5", {}, OURS, "fits", f"{GAMES}0.490 to 0.510, which rounds to this"),
    ("60%", {}, OURS, "misses", f"{GAMES}49.00% to 51.00%, which does not print so"),
    (
        "50%",
        SIMULATED,
        OURS,
        "too_fine",
        f"{GAMES}49.00% to 51.00%, and is not known to the printed digits",
    ),
    (
        "50%",
        {"se": 0.01},
        OURS,
        "noise",
        f"{GAMES}49.00% to 51.00%; the stated error explains any gap; "
        "an error of up to 4.1 points would have gone unnoticed",
    ),
]


def judged(number, fact):
    """As one of two numbers, which doubles its p."""
    miss = miss_of(number, fact, 0.01)
    return judge(number, fact, miss, None if miss.p is None else 2 * miss.p, 0.01, 0.01)


@pytest.mark.parametrize(("text", "stated", "fact", "code", "reason"), REASONS)
def test_each_code_has_its_reason(text, stated, fact, code, reason):
    judgement = judged(claim("dreidel players=2", "spins", text, **stated), fact)
    assert (judgement.code, judgement.reason) == (code, reason)


def test_a_bound_is_confirmed_in_its_own_words():
    number = claim("dreidel players=2", "spins", "55%")
    number = replace(number, printed=replace(number.printed, ends=(F(0), F("0.55"))))
    assert judged(number, HALF).reason == "the exact value is 50.00%, which this allows"


@pytest.mark.parametrize(("text", "rules"), [("60%", True), ("160%", False)])
def test_unstated_rules_are_named_unless_no_rules_could_give_the_number(text, rules):
    number = claim("old_maid pairs=2 draw_from=next", "dealer_wins", text)
    expected = ("the usual rules (first=1), since no others are given",) * rules
    assert judged(number, HALF).assumed == expected
