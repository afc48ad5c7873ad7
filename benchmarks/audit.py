"""The audit's start-up against importing its libraries, and its growth with the number of rows."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measuring import Row, Usage, run_process
from benchmarks.release import CHECKOUT, FIRST_RELEASE, export_release, not_measured
from oddsaudit.published import ARTICLES

_AUDIT = (sys.executable, "-m", "oddsaudit", "audit")
_IMPORTS = (sys.executable, "-c", "import pandas, scipy.stats")
_TABLE = Path(__file__).parents[1] / "tests" / "data" / "inputs" / "side_by_side.csv"


def measure() -> Iterator[Row]:
    audit, imports = _least([*_AUDIT, str(_TABLE)], 5), _least(_IMPORTS, 5)
    yield Row(
        "Audit of the 52-cell table, against importing pandas and scipy.stats",
        f"{audit.cpu_seconds:.2f} s against {imports.cpu_seconds:.2f} s",
        audit.cpu_seconds / imports.cpu_seconds,
        at_most=2,
    )
    small, large = _audit_of(10_000), _audit_of(100_000)
    yield Row(
        "Audit of 100,000 rows against 10,000: time",
        f"{large.cpu_seconds:.1f} s against {small.cpu_seconds:.1f} s",
        large.cpu_seconds / small.cpu_seconds,
        at_most=10,
    )
    yield Row(
        "Audit of 100,000 rows against 10,000: memory",
        f"{large.megabytes:.0f} MB against {small.megabytes:.0f} MB",
        large.megabytes / small.megabytes,
        at_most=10,
    )
    yield from _against_the_release()


def _against_the_release() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        release = Path(name, "release")
        is_there = export_release(FIRST_RELEASE, release)
        for rows in 50, 10_000:
            what = f"Audit of a CSV of {rows:,} rows, against {FIRST_RELEASE}"
            if not is_there:
                yield not_measured(what, FIRST_RELEASE)
                continue
            turns = [[_audit_of(rows, code) for code in (CHECKOUT, release)] for _ in range(5)]
            ours, theirs = (min(turn[side].cpu_seconds for turn in turns) for side in (0, 1))
            yield Row(what, f"{ours:.2f} s against {theirs:.2f} s", ours / theirs, at_most=1)


def _audit_of(rows: int, code: Path = CHECKOUT) -> Usage:
    """The articles' numbers over and over, without the wrong one, each copy as its own source."""
    header, *lines = ARTICLES.read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if ",0.956," not in line]
    copies = (f"{row // len(lines)}_{lines[row % len(lines)]}" for row in range(rows))
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "claims.csv")
        table.write_text("\n".join([header, *copies]), encoding="utf-8")
        path = f"PYTHONPATH={code / 'scripts'}"
        return _least(["env", path, *_AUDIT, str(table), "--format", "csv"], 2)


def _least(command: Sequence[str], repeats: int) -> Usage:
    return min((run_process(command) for _ in range(repeats)), key=lambda usage: usage.cpu_seconds)
