"""The default build from clean and again with few games, and its simulation stage by cores."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, Usage
from benchmarks.release import (
    LAST_RELEASE,
    Workplace,
    export_release,
    not_measured,
    race,
    speedup,
    workplaces,
)
from benchmarks.simulators import nanoseconds_a_game, plain_player
from oddsaudit.model.registry import make_case

_CLEAN = f"The default report from clean on two cores, against {LAST_RELEASE}"
_AGAIN = f"The same again with 10⁴ games a case and a new seed, against {LAST_RELEASE}"
# The articles' own numbers of games.
_ARTICLES = {
    **{make_case("old_maid", {"pairs": pairs}): 10**6 for pairs in range(26)},
    **{make_case("dreidel", {"players": players}): 10**7 for players in range(2, 6)},
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        release = Path(name, "release")
        if not export_release(LAST_RELEASE, release):
            yield not_measured(_CLEAN, LAST_RELEASE)
            return
        places = workplaces(release, Path(name))
        ours, theirs = race(places, Workplace.build)
        yield speedup(_CLEAN, ours, theirs, at_least=1)
        yield speedup(_AGAIN, *race(places, _rebuild), at_least=2)
        yield _two_cores_against_one(places[0])
    yield _against_plain_players(ours.seconds)


def _rebuild(place: Workplace) -> Usage:
    """Builds where the first build has left its compiled kernels and exact values."""
    return place.build("--config", "trials=1e4", "seed=2")


def _two_cores_against_one(place: Workplace) -> Row:
    one, two = (_simulation_stage(place, cores) for cores in (1, 2))
    what = "The default simulation stage with 5·10⁷ games a case on two cores, against one"
    return Row(what, f"{two:.1f} s against {one:.1f} s", one / two, at_least=1.7)


def _simulation_stage(place: Workplace, cores: int) -> float:
    """Times all simulate jobs, with Snakemake's own start-up; the kernels are compiled already.

    The default games take so few seconds that the start-up would hide how the jobs scale.
    """
    for stage in "shards", "tests", "bundles", "receipts":
        shutil.rmtree(place.folder / "results" / stage, ignore_errors=True)
    return place.build("--until", "simulate", "--config", "trials=5e7", cores=cores).seconds


def _against_plain_players(build: float) -> Row:
    costs = nanoseconds_a_game(*map(plain_player, _ARTICLES))
    plain = sum(ns * games for ns, games in zip(costs, _ARTICLES.values(), strict=True)) / 1e9
    return Row(
        "The default report from clean on two cores, against the plain players with a tenth of "
        "its games (extrapolated)",
        f"{build:.0f} s against {plain:,.0f} s",
        plain / build,
        at_least=8,
    )
