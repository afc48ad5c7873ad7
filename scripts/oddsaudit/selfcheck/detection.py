"""Puts each planted bug through the production tests, again and again, and counts the alarms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.model.rows import MetricRow, TestRow
from oddsaudit.selfcheck.dependence import dependence_bugs
from oddsaudit.selfcheck.design import (
    COVERAGE,
    Planting,
    Rung,
    Size,
    default_alpha_of_each,
    plantings,
)
from oddsaudit.selfcheck.looking import both_looks
from oddsaudit.simulation.blocks import Purpose
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.proportions import clopper_pearson

_RUNS_FOR_EACH_BUG = 10_000


class RungRow(MetricRow):
    """Says how often one bug was caught at one number of games.

    `params` to `test` name the test that caught it most often, or are empty.
    """

    seat: int | None
    test: str
    planting: str
    number: int
    bug: str
    description: str
    control: bool
    excuse: str | None
    trials: int
    alpha: float
    repeats: int
    alarms: int
    rate: float
    low: float
    high: float
    tests_rejecting: int


def planted_bugs(game: str) -> list[tuple[Planting, Bug]]:
    """Pairs each of a game's bugs with the first planting in which it can show.

    Every planting also gets the control, which is no bug, and the bugs of dependence.
    """
    planted, waiting = [], list(bugs_of(game))
    for planting in (each for each in plantings() if each.game == game):
        rules = [subject.case.params for subject in planting.subjects]
        here = [bug for bug in waiting if all(map(bug.applies_to, rules))]
        waiting = [bug for bug in waiting if bug.is_control or bug not in here]
        planted += [(planting, bug) for bug in (*here, *dependence_bugs(planting))]
    return planted


def plant_bugs(game: str, share: slice, size: Size, seed: int) -> list[RungRow]:
    """Tries a slice of a game's bugs, and returns a row for each number of games tried."""
    ours = planted_bugs(game)[share]
    return [row for where, bug in ours for row in climb(bug, where, size.ladder(where), seed)]


def climb(bug: Bug, planting: Planting, ladder: Sequence[Rung], seed: int) -> Iterator[RungRow]:
    """Tries a bug with ever more games until every repeat catches it, yielding a row each time.

    No two repeats share a stream.
    """
    runs = count(_RUNS_FOR_EACH_BUG * bug.number)
    for rung in ladder:
        row = _try_rung(bug, planting, rung.trials, seed, list(islice(runs, rung.repeats)))
        yield row
        if row["alarms"] == rung.repeats:
            return


def _try_rung(bug: Bug, planting: Planting, trials: int, seed: int, runs: Sequence[int]) -> RungRow:
    """Simulates and tests a bug at `trials` games once for each run, and counts the alarms."""
    solutions = {replace(each, trials=trials): bug.solve(each.case) for each in planting.subjects}
    # Holm then starts from the same threshold as in the default build's larger family.
    alpha = default_alpha_of_each() * sum(len(subject.checks()) for subject in solutions)

    def disagreements(run: int) -> list[TestRow]:
        streams = bug.experiment(planting.subjects[0].case, trials, seed, run, Purpose.PLANTED_BUGS)
        _, tests = both_looks(solutions, alpha, streams, bug.simulator)
        return [test for test in tests if test["verdict"] == Agreement.DISAGREES]

    repeats = [disagreements(run) for run in runs]
    alarms = sum(map(bool, repeats))
    low, high = clopper_pearson(alarms, len(runs), 1 - COVERAGE)
    # The keenest test disagreed most often; among equals, it had the smallest p.
    clearest_first = sorted(chain(*repeats), key=lambda test: test["p"] or 0)
    times = Counter((t["params"], t["metric"], t["seat"], t["test"]) for t in clearest_first)
    params, metric, seat, test = times.most_common(1)[0][0] if times else ("", "", None, "")
    return {
        "game": bug.game,
        "params": params,
        "metric": metric,
        "seat": seat,
        "test": test,
        "planting": planting.name,
        "number": bug.number,
        "bug": bug.name,
        "description": bug.description,
        "control": bug.is_control,
        "excuse": bug.excuse if trials < planting.trials else None,
        "trials": trials,
        "alpha": alpha,
        "repeats": len(runs),
        "alarms": alarms,
        "rate": alarms / len(runs),
        "low": low,
        "high": high,
        "tests_rejecting": len(times),
    }
