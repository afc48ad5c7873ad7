"""Keeps a pooled alarm open until it is mended: until its kernel or its exact value changes.

A sum of scores can drift back inside its boundary while the bias remains, so each run's record
hands its open alarms on to the next.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import cast

from oddsaudit.agreement.family import name_test
from oddsaudit.base.errors import InputError
from oddsaudit.history.drift import moved_quantities
from oddsaudit.history.pooling import Pool, gather_pools
from oddsaudit.history.records import ExactRecord, PooledAlarm, Results, Run
from oddsaudit.history.results import exact_values
from oddsaudit.history.store import History
from oddsaudit.model.registry import parse_identity
from oddsaudit.model.rows import TestRow
from oddsaudit.simulation.kernels import kernel_of
from oddsaudit.theory.solving import solve_within_reach


def open_alarms(history: History, runs: Sequence[Run]) -> tuple[PooledAlarm, ...]:
    """Returns the pooled alarms that the last finished run left open."""
    last = next((run for run in reversed(runs) if run.status.is_finished), None)
    if last is None or not last.pooled_alarms:
        return ()
    return last.open_alarms or _recomputed(history, runs[: last.run])


def unmended(
    history: History, runs: Sequence[Run], alarms: Sequence[PooledAlarm], latest: Results
) -> list[PooledAlarm]:
    """Returns the alarms whose kernel and exact values are still as when they were raised.

    That holds also for a case that is no longer in the config.
    """

    @cache
    def moved_since(number: int, case: str) -> set[tuple[str, str, int | None]]:
        then = next(history.results([runs[number - 1]]), None)
        return moved_quantities(then.exact if then else (), exact_now(case))

    @cache
    def exact_now(case: str) -> Sequence[ExactRecord]:
        if case in latest.tallies:
            return latest.exact
        parsed = parse_identity(case)
        return list(exact_values(parsed, solve_within_reach(parsed)[0]))

    def is_mended(alarm: PooledAlarm) -> bool:
        try:
            kernel = latest.kernels.get(alarm.case) or kernel_of(parse_identity(alarm.case))
        except InputError:  # its game is gone, so nothing can show that it was mended
            return False
        return kernel != alarm.kernel or alarm.quantity in moved_since(alarm.since, alarm.case)

    return [alarm for alarm in alarms if not is_mended(alarm)]


def raised(pools: Sequence[Pool], run: Run, results: Results) -> Iterator[PooledAlarm]:
    """Yields a new alarm for each pool that lies outside its boundary and has none yet."""
    for pool in pools:
        if pool.is_outside and not pool.has_open_alarm:
            yield PooledAlarm(
                **pool.name._asdict(),
                words=name_test(pool.test),
                kernel=results.kernels[pool.name.case],
                since=run.run,
            )


def _recomputed(history: History, runs: Sequence[Run]) -> tuple[PooledAlarm, ...]:
    """Works out the last run's open alarms again, for an old record that has only their names."""
    results = next(history.results(runs[-1:]), None)
    if results is None:
        return ()
    rows = []
    for test in results.tests:
        game, _, params = test.case.partition(" ")
        rows.append(cast(TestRow, {**dict(test), "game": game, "params": params, "level": None}))
    pools = gather_pools(rows, results, history.with_results(runs))
    return tuple(raised(pools, runs[-1], results))
