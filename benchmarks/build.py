"""The whole default build from clean, and its simulation stage on one core and on two."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, run_process
from benchmarks.simulators import nanoseconds_a_game, plain_player
from oddsaudit.base.location import SNAKEFILE
from oddsaudit.model.registry import make_case

# The articles' own numbers of games.
_ARTICLES = {
    **{make_case("old_maid", {"pairs": pairs}): 10**6 for pairs in range(26)},
    **{make_case("dreidel", {"players": players}): 10**7 for players in range(2, 6)},
}


def measure() -> Iterator[Row]:
    for cache in "ODDSAUDIT_CACHE", "MPLCONFIGDIR":
        os.environ.pop(cache, None)  # so that the build starts with neither
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build = _snakemake(folder, cores=2)
        one, two = (_simulation_stage(folder, cores) for cores in (1, 2))
    costs = nanoseconds_a_game(*map(plain_player, _ARTICLES))
    plain = sum(ns * games for ns, games in zip(costs, _ARTICLES.values(), strict=True)) / 1e9
    yield Row(
        "The default report from clean on two cores, against the plain players with a tenth of "
        "its games (extrapolated)",
        f"{build:.0f} s against {plain:,.0f} s",
        plain / build,
        at_least=8,
    )
    yield Row(
        "Its simulation stage on two cores, against one",
        f"{two:.1f} s against {one:.1f} s",
        one / two,
        at_least=1.7,
    )


def _simulation_stage(folder: Path, cores: int) -> float:
    """All simulate jobs, with Snakemake's own start-up; the kernels are compiled already."""
    for stage in "shards", "tests", "bundles", "receipts":
        shutil.rmtree(folder / "results" / stage, ignore_errors=True)
    return _snakemake(folder, cores, "--until", "simulate")


def _snakemake(folder: Path, cores: int, *arguments: str) -> float:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    return run_process([*snakemake, "--cores", str(cores), *arguments], folder).seconds
