"""`check` on long logs, against `pandas.read_csv` on the same file. Both are whole processes."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, Usage, run_process

_GAMES = 10**7
_WRITE = (
    sys.executable,
    "-m",
    "benchmarks.long_logs",
)  # apart, or our memory would count as theirs
_CHECK = (sys.executable, "-m", "oddsaudit", "check")
_READ = (sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])")
_LOGS = {"dreidel": "winner, spins and four winnings", "dreidel_ruin": "winner and spins"}
_RULES = {"dreidel": ["players=4"], "dreidel_ruin": []}


def measure() -> Iterator[Row]:
    for game, columns in _LOGS.items():
        with tempfile.TemporaryDirectory() as folder:
            logs = {games: Path(folder, f"{games}.csv") for games in (1000, _GAMES // 10, _GAMES)}
            for games, path in logs.items():
                run_process([*_WRITE, game, str(games), str(path)])
            start, small, large = (_least(*_CHECK, game, *_RULES[game], p) for p in logs.values())
            pandas = _least(*_READ, logs[_GAMES])
        what = f"Check of 10⁷ games ({columns})"
        yield Row(
            f"{what}, against pandas.read_csv",
            f"{large.cpu_seconds:.1f} s against {pandas.cpu_seconds:.1f} s",
            large.cpu_seconds / pandas.cpu_seconds,
            at_most=3,
        )
        yield Row(f"{what}, in MB", f"{large.megabytes:.0f} MB", large.megabytes, at_most=500)
        yield Row(
            f"{what}, against 10⁶",
            f"{large.cpu_seconds:.1f} s against {small.cpu_seconds:.1f} s; "
            f"1,000 games take {start.cpu_seconds:.1f} s",
            large.cpu_seconds / small.cpu_seconds,
            at_most=12,
        )


def _least(*command: object) -> Usage:
    runs = (run_process(list(map(str, command))) for _ in range(2))
    return min(runs, key=lambda usage: usage.cpu_seconds)
