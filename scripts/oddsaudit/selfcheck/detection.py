"""Puts each planted bug through the production tests, again and again, and counts the alarms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.model.tables import records
from oddsaudit.selfcheck.design import COVERAGE, Rung, default_alpha_of_each, planted_family
from oddsaudit.simulation.blocks import Purpose, play
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.proportions import clopper_pearson

Row = dict[str, Any]

_TEST_COLUMNS = ("params", "metric", "seat", "test")
_RUNS_FOR_EACH_BUG = 10_000


def plant_bugs(game: str, share: slice, ladder: Sequence[Rung], seed: int) -> list[Row]:
    """A row for each of these bugs of the game, at each rung that it reached."""
    return [row for bug in bugs_of(game)[share] for row in climb(bug, ladder, seed)]


def climb(bug: Bug, ladder: Sequence[Rung], seed: int) -> Iterator[Row]:
    """A bug that any repeat misses goes on to more games. No two repeats share a stream."""
    runs = count(_RUNS_FOR_EACH_BUG * bug.number)
    for rung in ladder:
        row = _try_rung(bug, rung.trials, seed, list(islice(runs, rung.repeats)))
        yield row | {"number": bug.number}
        if row["alarms"] == rung.repeats:
            return


def _try_rung(bug: Bug, trials: int, seed: int, runs: Sequence[int]) -> Row:
    subjects = planted_family(bug.game, trials)
    solutions = {subject: bug.solve(subject.case) for subject in subjects}
    # Holm then starts from the same threshold as in the default build's larger family.
    alpha = default_alpha_of_each() * sum(len(subject.checks()) for subject in subjects)

    def rejections(run: int) -> list[Row]:
        family = []
        for subject, solution in solutions.items():
            experiment = bug.experiment(subject.case, trials, seed, run, Purpose.PLANTED_BUGS)
            family.append(Evidence(subject, solution, play(experiment, bug.simulator)))
        tests = records(judge_family(family, alpha))
        return [test for test in tests if test["verdict"] == Agreement.DISAGREES]

    repeats = [rejections(run) for run in runs]
    alarms = sum(map(bool, repeats))
    low, high = clopper_pearson(alarms, len(runs), 1 - COVERAGE)
    return _keenest_test([test for rejected in repeats for test in rejected]) | {
        "game": bug.game,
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
    }


def _keenest_test(rejected: Sequence[Row]) -> Row:
    """The test that rejected most often; among equals, the one that had the smallest p."""
    clearest_first = sorted(rejected, key=lambda test: test["p"])
    times = Counter(tuple(test[name] for name in _TEST_COLUMNS) for test in clearest_first)
    keenest = times.most_common(1)[0][0] if times else (None,) * len(_TEST_COLUMNS)
    return dict(zip(_TEST_COLUMNS, keenest, strict=True)) | {"tests_rejecting": len(times)}
