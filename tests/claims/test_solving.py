"""What the audit asks of a solver, and how it judges where that gives less than all."""

from fractions import Fraction

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.claims import facts
from oddsaudit.claims import table as verdicts
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, OutOfReachError, Value
from tests.claims.making import audited, claim, table_of


def solver_gives(monkeypatch, value):
    monkeypatch.setattr(facts, "solve", lambda case, wanted: {Key("spins"): value})
    monkeypatch.setattr("oddsaudit.claims.hints.find_hints", lambda *_: ({}, {}))


@pytest.mark.parametrize(("residual", "verdict"), [(1e-6, "confirmed"), (1e-9, "refuted")])
def test_a_float_is_allowed_its_residual(monkeypatch, residual, verdict):
    solver_gives(monkeypatch, Value(4.0000001, residual=residual))
    row = audited("dreidel players=2", "spins", "4.00000000")
    assert (row["verdict"], row["fraction"]) == (verdict, None)


def test_an_estimate_is_not_refuted_without_its_variance(monkeypatch):
    solver_gives(monkeypatch, Value(4.0))
    assert audited("dreidel players=2", "spins", "4.2", trials=100)["verdict"] == "undecidable"


def test_a_mean_is_decided_where_only_its_law_is_out_of_reach(monkeypatch):
    def solve(case, wanted):
        if wanted.laws:
            raise OutOfReachError("too long a law")
        return {Key("spins"): Value(Fraction(4), law=Law([]))}

    monkeypatch.setattr(facts, "solve", solve)
    case = "dreidel players=2"
    table = table_of([claim(case, "spins", "25%", level=1), claim(case, "spins", "4")])
    assert list(table["basis"]) == ["simulation", "exact"]
    assert table["low"][0] < 0.25 < table["high"][0] < table["low"][0] + 0.01
    assert table[["low", "high"]].loc[1].isna().all()


def test_each_case_is_solved_once_and_only_for_what_is_claimed(monkeypatch):
    asked, solve = [], facts.solve
    monkeypatch.setattr(facts, "solve", lambda *args: asked.append(args[1]) or solve(*args))
    table_of(
        [
            claim("old_maid pairs=2", "dealer_wins", "60%", trials=100),
            claim("old_maid cards=5 players=2", "maid_holder_wins", "27%"),
        ]
    )
    [wanted] = asked
    assert wanted.metrics == {"dealer_wins", "maid_holder_wins"}
    assert not wanted.spread and not wanted.laws


def test_cases_past_the_budget_for_solving_are_undecidable(monkeypatch):
    monkeypatch.setattr(verdicts, "SOLVING_WORK", 4.01e7)
    monkeypatch.setattr("oddsaudit.claims.simulated.WORK_IN_ALL", 0)
    table = table_of([claim(f"dreidel players={n}", "spins", "4") for n in (200, 2)])
    assert list(table["verdict"]) == ["confirmed", "undecidable"]
    assert table["reason"][1].endswith(
        "another file; and the games that one audit can play are too few to tell"
    )


def test_too_many_cases_are_refused(monkeypatch):
    monkeypatch.setattr(verdicts, "MAX_CASES", 2)
    with pytest.raises(InputError, match="at most 2 different cases, not 3"):
        table_of([claim(f"dreidel players={n}", "spins", "4") for n in (2, 3, 4)])
