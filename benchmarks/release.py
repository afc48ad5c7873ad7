"""The code of earlier releases, and builds that are timed beside this checkout's."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import Row, Usage, run_process

FIRST_RELEASE, LAST_RELEASE = "7c1aefd", "d37801a"
CHECKOUT = Path(__file__).parents[1]


class Workplace(NamedTuple):
    """A version of the project, and a working folder in which it builds."""

    code: Path
    folder: Path

    def build(self, *arguments: str, cores: int = 2) -> Usage:
        """Runs Snakemake with no cache and no code but what this folder and version have."""
        for setting in "ODDSAUDIT_CACHE", "MPLCONFIGDIR", "PYTHONPATH":
            os.environ.pop(setting, None)
        self.folder.mkdir(exist_ok=True)
        snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(self.code / "Snakefile")]
        return run_process([*snakemake, "--cores", str(cores), *arguments], self.folder)


def export_release(commit: str, folder: Path) -> bool:
    """Puts a release's files into a new folder. Returns whether git had them."""
    archive = folder.with_suffix(".tar")
    try:
        run_process(["git", "archive", f"--output={archive}", commit], CHECKOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    folder.mkdir()
    run_process(["tar", "-xf", str(archive)], folder)
    return True


def not_measured(what: str, commit: str) -> Row:
    return Row(what, f"not measured; it needs git and a clone that holds commit {commit}")


def workplaces(release: Path, scratch: Path) -> list[Workplace]:
    """Makes four, in the order ours, theirs, theirs, ours: a machine's drift favours neither."""
    for code in CHECKOUT, release:
        run_process([sys.executable, "-m", "compileall", str(code / "scripts")])
    codes = CHECKOUT, release, release, CHECKOUT
    return [Workplace(code, scratch / str(number)) for number, code in enumerate(codes)]


def race(places: list[Workplace], build: Callable[[Workplace], Usage]) -> tuple[Usage, Usage]:
    """Builds in each of the four in turn, and returns our faster build and the release's."""
    first, second, third, last = map(build, places)
    ours, theirs = (min(two, key=lambda u: u.seconds) for two in ((first, last), (second, third)))
    return ours, theirs


def speedup(what: str, ours: Usage, theirs: Usage, at_least: float, more: str = "") -> Row:
    """The row that says how many times as fast as the release's our build was."""
    measured = (
        f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s "
        f"({ours.cpu_seconds:.0f} CPU s against {theirs.cpu_seconds:.0f}){more}"
    )
    return Row(what, measured, theirs.seconds / ours.seconds, at_least)
