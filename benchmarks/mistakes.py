"""How often `check` blames a right simulator, names a mistake first, and gives a wrong cause."""

from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks import right_logs, unlisted
from benchmarks.measuring import Row
from benchmarks.suite import RIGHT, WRONG, Simulator

_RIGHT_LOGS = 1000
_SIZES = (30, 100, 300, 1000, 3000, 10_000, 200)  # seven, so that each simulator meets every one
_GAMES_FOR_A_MISTAKE, _MOST_LOGS = 10**7, 20


def measure() -> Iterator[Row]:
    blamed = count_blamed(_RIGHT_LOGS)
    yield Row(
        "Logs of right simulators that are blamed, in percent",
        f"{blamed} of {_RIGHT_LOGS:,}",
        100 * blamed / _RIGHT_LOGS,
        at_most=1,
    )
    for simulator in WRONG:
        logs = max(1, min(_MOST_LOGS, _GAMES_FOR_A_MISTAKE // simulator.games))
        named = sum(is_named_first(simulator, seed) for seed in range(1, logs + 1))
        what = f"{simulator}: named first at {simulator.games:,} games"
        yield Row(what, f"{named} of {logs}", named / logs, at_least=0.9)
    yield from unlisted.measure()
    yield from right_logs.measure()


def count_blamed(logs: int, sizes: tuple[int, ...] = _SIZES) -> int:
    plan = islice(zip(cycle(RIGHT), cycle(sizes)), logs)
    return sum(each.check(seed, games).disagrees for seed, (each, games) in enumerate(plan, 1))


def is_named_first(simulator: Simulator, seed: int) -> bool:
    return [each.name for each in simulator.check(seed).diagnoses[:1]] == [simulator.mistake]
