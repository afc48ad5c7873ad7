"""The released house-rules config, built from clean by this checkout and by the release."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measuring import Row
from benchmarks.release import LAST_RELEASE, export_release, not_measured, race, speedup, workplaces

_WHAT = f"The house-rules report of {LAST_RELEASE} from clean on two cores, against that release"
_EXACT = "reports/house_rules/tables/exact.csv"
_KEY = ["game", "params", "metric", "seat", "level"]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        release = Path(name, "release")
        if not export_release(LAST_RELEASE, release):
            yield not_measured(_WHAT, LAST_RELEASE)
            return
        config, places = release / "config" / "house_rules.yaml", workplaces(release, Path(name))
        ours, theirs = race(places, lambda place: place.build("--configfile", str(config)))
        values, difference = _compare_exact_values(places[0].folder, places[1].folder)
    accuracy = f"; its {values:,} exact values differ by at most {difference:.0e} of their size"
    yield speedup(_WHAT, ours, theirs, at_least=1.5, more=accuracy)


def _compare_exact_values(ours: Path, theirs: Path) -> tuple[int, float]:
    """Counts the release's exact values, and finds their largest relative difference from ours.

    Raises AssertionError if one is missing or has moved, since speed must cost no digit.
    """
    new, old = (pd.read_csv(folder / _EXACT, usecols=[*_KEY, "value"]) for folder in (ours, theirs))
    both = old.merge(new, how="left", on=_KEY, suffixes=("_old", ""))
    gaps = (both["value"] - both["value_old"]).abs()
    if not (gaps <= 1e-10 * both["value_old"].abs()).all():
        raise AssertionError("an exact value of the release is missing or has changed")
    return len(both), float((gaps / both["value_old"].abs()).max())
