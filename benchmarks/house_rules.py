"""The released house-rules config, built from clean by this checkout and by the release."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measuring import Row, Usage, run_process
from benchmarks.release import CHECKOUT, MISSING, RELEASE, export_release

WHAT = f"The house-rules report of {RELEASE} from clean on two cores"
_EXACT = "reports/house_rules/tables/exact.csv"
_KEY = ["game", "params", "metric", "seat", "level"]


def measure() -> Iterator[Row]:
    for setting in "ODDSAUDIT_CACHE", "MPLCONFIGDIR", "PYTHONPATH":
        os.environ.pop(setting, None)  # so that neither build has a cache, or the other's code
    with tempfile.TemporaryDirectory() as name:
        release, *folders = (Path(name, part) for part in ("release", *"1234"))
        if not export_release(release):
            yield Row(WHAT, MISSING)
            return
        config = release / "config" / "house_rules.yaml"
        # In the order ours, theirs, theirs, ours, so that a machine's drift favours neither.
        codes = CHECKOUT, release, release, CHECKOUT
        first, second, third, last = map(_build, codes, [config] * 4, folders)
        values, difference = _compare_exact_values(*folders[:2])
    ours, theirs = (min(two, key=lambda u: u.seconds) for two in ((first, last), (second, third)))
    yield Row(
        f"{WHAT}, against that release",
        f"{ours.seconds:.0f} s against {theirs.seconds:.0f} s "
        f"({ours.cpu_seconds:.0f} CPU s against {theirs.cpu_seconds:.0f}); "
        f"its {values:,} exact values differ by at most {difference:.0e} of their size",
        theirs.seconds / ours.seconds,
        at_least=1.5,
    )


def _build(code: Path, config: Path, folder: Path) -> Usage:
    folder.mkdir()
    run_process([sys.executable, "-m", "compileall", str(code / "scripts")])
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(code / "Snakefile")]
    return run_process([*snakemake, "--cores", "2", "--configfile", str(config)], folder)


def _compare_exact_values(ours: Path, theirs: Path) -> tuple[int, float]:
    """How many the release has, and the largest relative difference. Speed must cost no digit."""
    new, old = (pd.read_csv(folder / _EXACT, usecols=[*_KEY, "value"]) for folder in (ours, theirs))
    both = old.merge(new, how="left", on=_KEY, suffixes=("_old", ""))
    gaps = (both["value"] - both["value_old"]).abs()
    if not (gaps <= 1e-10 * both["value_old"].abs()).all():
        raise AssertionError("an exact value of the release is missing or has changed")
    return len(both), float((gaps / both["value_old"].abs()).max())
