"""Which movements of an exact value are alarms, and which runs pool."""

from dataclasses import replace

from oddsaudit.games.dreidel import solver
from oddsaudit.games.dreidel.simulator import fair_top
from oddsaudit.games.old_maid import solver as old_maid_solver
from oddsaudit.history.drift import changed_conditions
from oddsaudit.history.records import Run
from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law

WINNINGS, SPINS = Key("winnings", 1), Key("spins")


def change_value(monkeypatch, module, key, change, solve):
    def changed(params, wanted):
        solution = solve(params, wanted)
        return solution | {key: change(solution[key])}

    monkeypatch.setattr(module, "solve", changed)


def test_a_float_may_move_within_its_residual_but_not_beyond(series, monkeypatch):
    series.rerun("--start")
    solve = solver.solve
    for shift, residual, status in (1e-7, 1e-7, 0), (0, 0, 0), (1e-15, 0, 0), (1e-7, 1e-12, 1):

        def as_float(value, shift=shift, residual=residual):
            return replace(value, mean=float(value.mean) + shift, residual=residual)

        change_value(monkeypatch, solver, WINNINGS, as_float, solve)
        series.rerun(status=status)


def test_a_changed_distribution_is_an_alarm_even_with_the_same_mean(series, monkeypatch):
    def spread(value):
        chances, moved = list(value.law.chances), 1e-7
        chances[1:4] = chances[1] + moved, chances[2] - 2 * moved, chances[3] + moved
        return replace(value, law=Law(chances, value.law.tail))

    series.rerun("--start")
    change_value(monkeypatch, solver, SPINS, spread, solver.solve)
    assert "the exact chance <= 1 of dreidel players=2 spins changed" in series.rerun(status=1)


def test_a_changed_exact_value_behind_a_claim_is_an_alarm(series, monkeypatch):
    def halved(value):
        return replace(value, mean=value.mean / 2)

    series.rerun("--start")
    change_value(monkeypatch, old_maid_solver, Key("dealer_wins"), halved, old_maid_solver.solve)
    assert "old_maid pairs=2 dealer_wins changed from 0.6 to 0.3" in series.rerun(status=1)


def test_a_changed_list_is_told_by_the_entries_that_differ():
    kept, old, new = {"game": "dreidel"}, {"trials": "1e6"}, {"trials": "1e7"}
    before, after = (
        Run(run=run, status="agrees", alpha=0.001, config={"run": run, "sweeps": [kept, sweep]})
        for run, sweep in [(1, old), (2, new)]
    )
    (change,) = changed_conditions(before, after)
    assert (change.before, change.after) == ("[…, {trials: 1e6}]", "[…, {trials: 1e7}]")


def test_runs_of_another_version_of_the_kernel_are_not_pooled(series, monkeypatch):
    series.rerun("--start")
    with monkeypatch.context() as patch:
        patch.setattr(fair_top, "VERSION", 0)
        series.rerun()
    series.rerun()
    assert {row["runs"] for row in series.table("pooled")} == {"2"}
