"""Judges what the self-check's jobs found. Its own checks share one false-alarm rate."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.model.naming import game_title
from oddsaudit.model.tables import KEY_COLUMNS, make_table
from oddsaudit.selfcheck.calibration import CleanFamily, Sample
from oddsaudit.selfcheck.design import COVERAGE
from oddsaudit.selfcheck.detection import RungRow
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.stats.proportions import at_least, clopper_pearson

Row = dict[str, Any]

TEST_NAMES = {"chi_square": "chi-square", "cdf_bound": "CDF bound", "chebyshev": "Chebyshev"}
_BUG_COLUMNS = (
    *KEY_COLUMNS,
    *("test", "bug", "description", "trials", "repeats", "alarms", "rate", "low", "high"),
    "tests_rejecting",
)
_CHECK_COLUMNS = (
    *KEY_COLUMNS,
    *("test", "check", "samples", "count", "observed", "promised", "low", "high", "p", "verdict"),
)
_CHECK_NAMES = {
    "uniformity": "{test} p-values are uniform",
    "coverage": "intervals of the {test} test cover",
    "control": "the control raises no alarm",
    "family_alarms": "clean families raise no alarm",
    "family_coverage": "all of a family’s intervals cover",
}


@dataclass(frozen=True)
class Results:
    size: str
    rungs: Sequence[RungRow]
    families: Sequence[CleanFamily]

    @cached_property
    def bugs(self) -> list[RungRow]:
        """Each bug at the last rung that it reached."""
        return list({row["bug"]: row for row in self.rungs if not row["control"]}.values())

    @cached_property
    def survivors(self) -> list[RungRow]:
        return [row for row in self.bugs if row["alarms"] < row["repeats"]]

    @cached_property
    def samples(self) -> dict[tuple[str, str], list[Sample]]:
        """By game and kind of test. Those in one list are independent."""
        grouped = defaultdict(list)
        for family in self.families:
            for sample in family["samples"]:
                grouped[sample["game"], sample["test"]].append(sample)
        return dict(grouped)

    @cached_property
    def checks(self) -> list[Row]:
        rows = [*self._of_tests(), *self._of_controls(), *self._of_families()]
        each = DEFAULT_ALPHA / len(rows)
        return [row | {"verdict": "fails" if row["p"] <= each else "holds"} for row in rows]

    @cached_property
    def failures(self) -> list[str]:
        missed = (row for row in self.survivors if not row["excuse"])
        return [
            *(f"the bug {row['bug']} survived" for row in missed),
            *(f"“{name_check(row)}” fails" for row in self.checks if row["verdict"] == "fails"),
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        checks = make_table(self.checks, _CHECK_COLUMNS).astype({"count": "Int64"})
        return {"planted_bugs": make_table(self.rungs, _BUG_COLUMNS), "calibration": checks}

    def summary(self) -> Row:
        return {
            "status": "failed" if self.failures else "passed",
            "size": self.size,
            "bugs": len(self.bugs),
            "survivors": [row["bug"] for row in self.survivors],
            "families": len(self.families),
            "false_alarms": sum(family["alarm"] for family in self.families),
            "failures": self.failures,
        }

    def _of_tests(self) -> Iterator[Row]:
        for (game, test), samples in self.samples.items():
            about = {"game": game, "test": test}
            misses = sum(not each["covered"] for each in samples)
            yield about | _uniformity([each["p"] for each in samples])
            yield about | _rate("coverage", misses, len(samples), 1 - COVERAGE)

    def _of_controls(self) -> Iterator[Row]:
        for game in dict.fromkeys(row["game"] for row in self.rungs if row["control"]):
            rungs = [row for row in self.rungs if row["control"] and row["game"] == game]
            alarms, repeats = sum(r["alarms"] for r in rungs), sum(r["repeats"] for r in rungs)
            yield {"game": game} | _rate("control", alarms, repeats, rungs[0]["alpha"])

    def _of_families(self) -> Iterator[Row]:
        alarms = sum(family["alarm"] for family in self.families)
        misses = sum(not family["covered"] for family in self.families)
        yield _rate("family_alarms", alarms, len(self.families), DEFAULT_ALPHA)
        yield _rate("family_coverage", misses, len(self.families), DEFAULT_ALPHA)


def name_check(row: Row) -> str:
    """Such as "Dreidel: z p-values are uniform"."""
    test = row.get("test", "")
    words = _CHECK_NAMES[row["check"]].format(test=TEST_NAMES.get(test, test))
    return f"{game_title(row['game'])}: {words}" if "game" in row else words.capitalize()


def _uniformity(p_values: Sequence[float]) -> Row:
    """The largest gap between their ECDF and the diagonal; its p is the DKW bound."""
    ordered, n = np.sort(p_values), len(p_values)
    gap = float(max((np.arange(1, n + 1) / n - ordered).max(), (ordered - np.arange(n) / n).max()))
    p = min(1.0, 2 * math.exp(-2 * n * gap**2))
    return {"check": "uniformity", "samples": n, "observed": gap, "promised": 0.0, "p": p}


def _rate(check: str, count: int, samples: int, promised: float) -> Row:
    """A one-sided binomial test: the promise is only that the rate is no higher."""
    low, high = clopper_pearson(count, samples, 1 - COVERAGE)
    return {
        "check": check,
        "samples": samples,
        "count": count,
        "observed": count / samples,
        "promised": promised,
        "low": low,
        "high": high,
        "p": at_least(count, samples, promised),
    }
