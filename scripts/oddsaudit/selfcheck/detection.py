"""Puts each planted bug through the production tests, again and again, and counts the alarms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.model.rows import MetricRow, TestRow
from oddsaudit.model.tables import rows_of
from oddsaudit.selfcheck.design import COVERAGE, Rung, default_alpha_of_each, planted_family
from oddsaudit.simulation.blocks import Purpose, play
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.proportions import clopper_pearson

_RUNS_FOR_EACH_BUG = 10_000


class RungRow(MetricRow):
    """One bug at one number of games. `params` to `test` name the keenest test, or are empty."""

    seat: int | None
    test: str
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


def plant_bugs(game: str, share: slice, ladder: Sequence[Rung], seed: int) -> list[RungRow]:
    """A row for each of these bugs of the game, at each rung that it reached."""
    rules = [subject.case.params for subject in planted_family(game, 1)]
    bugs = (bug for bug in bugs_of(game)[share] if any(map(bug.applies_to, rules)))
    return [row for bug in bugs for row in climb(bug, ladder, seed)]


def climb(bug: Bug, ladder: Sequence[Rung], seed: int) -> Iterator[RungRow]:
    """A bug that any repeat misses goes on to more games. No two repeats share a stream."""
    runs = count(_RUNS_FOR_EACH_BUG * bug.number)
    for rung in ladder:
        row = _try_rung(bug, rung.trials, seed, list(islice(runs, rung.repeats)))
        yield row
        if row["alarms"] == rung.repeats:
            return


def _try_rung(bug: Bug, trials: int, seed: int, runs: Sequence[int]) -> RungRow:
    subjects = planted_family(bug.game, trials)
    solutions = {subject: bug.solve(subject.case) for subject in subjects}
    # Holm then starts from the same threshold as in the default build's larger family.
    alpha = default_alpha_of_each() * sum(len(subject.checks()) for subject in subjects)

    def rejections(run: int) -> list[TestRow]:
        family = []
        for subject, solution in solutions.items():
            experiment = bug.experiment(subject.case, trials, seed, run, Purpose.PLANTED_BUGS)
            family.append(Evidence(subject, solution, play(experiment, bug.simulator)))
        return rows_of(judge_family(family, alpha), TestRow, verdict=Agreement.DISAGREES)

    repeats = [rejections(run) for run in runs]
    alarms = sum(map(bool, repeats))
    low, high = clopper_pearson(alarms, len(runs), 1 - COVERAGE)
    # The keenest test rejected most often; among equals, it had the smallest p.
    clearest_first = sorted(chain(*repeats), key=lambda test: test["p"] or 0)
    times = Counter((t["params"], t["metric"], t["seat"], t["test"]) for t in clearest_first)
    params, metric, seat, test = times.most_common(1)[0][0] if times else ("", "", None, "")
    return {
        "game": bug.game,
        "params": params,
        "metric": metric,
        "seat": seat,
        "test": test,
        "number": bug.number,
        "bug": bug.name,
        "description": bug.description,
        "control": bug.is_control,
        "excuse": bug.excuse,
        "trials": trials,
        "alpha": alpha,
        "repeats": len(runs),
        "alarms": alarms,
        "rate": alarms / len(runs),
        "low": low,
        "high": high,
        "tests_rejecting": len(times),
    }
