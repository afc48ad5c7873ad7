"""Judges what the self-check's jobs found. Its own checks share one false-alarm rate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from oddsaudit.agreement.independence import SHARE_OF_ALPHA
from oddsaudit.model.naming import game_title
from oddsaudit.model.tables import KEY_COLUMNS, make_table
from oddsaudit.selfcheck.calibration import CleanFamily, CleanTest
from oddsaudit.selfcheck.design import COVERAGE, plantings
from oddsaudit.selfcheck.detection import RungRow
from oddsaudit.stats.batches import BATCH_TESTS, REPEATS, SPREAD
from oddsaudit.stats.distributions import dkw_p
from oddsaudit.stats.precision import DEFAULT_ALPHA, SECOND_ALPHA
from oddsaudit.stats.proportions import at_least, clopper_pearson

Row = dict[str, Any]

TEST_NAMES = {
    SPREAD: "batch spread",
    REPEATS: "repeated batch",
    "chi_square": "chi-square",
    "cdf_bound": "CDF bound",
    "chebyshev": "Chebyshev",
}
_WITH_INDEPENDENCE = 1 + SHARE_OF_ALPHA
_BUG_COLUMNS = (
    *KEY_COLUMNS,
    *("test", "bug", "description", "trials", "repeats", "alarms", "rate", "low", "high"),
    *("tests_rejecting", "planting"),
)
_CHECK_COLUMNS = (
    *KEY_COLUMNS,
    *("test", "check", "samples", "count", "observed", "promised", "low", "high", "p", "verdict"),
    "planting",
)
_CHECK_NAMES = {
    "uniformity": "{test} p-values are uniform",
    "coverage": "intervals of the {test} test cover",
    "control": "the control raises no alarm",
    "dependence": "the {test} test keeps its level",
    "family_rejections": "first looks keep their level",
    "family_alarms": "clean families raise no alarm",
    "family_coverage": "all of a family’s intervals cover",
}


@dataclass(frozen=True)
class SelfcheckResults:
    """Holds what the self-check's jobs found, and judges whether the self-check passed."""

    size: str
    rungs: Sequence[RungRow]
    families: Sequence[CleanFamily]

    @cached_property
    def bugs(self) -> list[RungRow]:
        """Returns each bug's row at the most games that it was tried with."""
        return list({row["bug"]: row for row in self.rungs if not row["control"]}.values())

    @cached_property
    def survivors(self) -> list[RungRow]:
        """Returns the bugs that some repeat missed even at the most games."""
        return [row for row in self.bugs if row["alarms"] < row["repeats"]]

    @cached_property
    def samples(self) -> dict[tuple[str, str], list[CleanTest]]:
        """Groups the clean tests by planting and kind. Those in one group are independent."""
        grouped = defaultdict(list)
        for family in self.families:
            for sample in family["samples"]:
                grouped[sample["planting"], sample["test"]].append(sample)
        return dict(grouped)

    @cached_property
    def checks(self) -> list[Row]:
        """Returns a row for each promise of the tests, with whether the clean runs kept it."""
        rows = [*self._of_tests(), *self._of_controls(), *self._of_batches(), *self._of_families()]
        each = DEFAULT_ALPHA / len(rows)
        return [row | {"verdict": "fails" if row["p"] <= each else "holds"} for row in rows]

    @cached_property
    def failures(self) -> list[str]:
        """Lists in words the bugs that survived without excuse, and the checks that fail."""
        missed = (row for row in self.survivors if not row["excuse"])
        return [
            *(f"the bug {row['bug']} survived" for row in missed),
            *(f"“{name_check(row)}” fails" for row in self.checks if row["verdict"] == "fails"),
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        checks = make_table(self.checks, _CHECK_COLUMNS).astype({"count": "Int64"})
        return {"planted_bugs": make_table(self.rungs, _BUG_COLUMNS), "calibration": checks}

    def summary(self) -> Row:
        """Returns the self-check's outcome and counts, as plain data for JSON."""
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
        """Yields for each kind of test a check of its p-values' uniformity, and of its coverage."""
        for (planting, test), samples in self.samples.items():
            about = _about(planting) | {"test": test}
            misses = sum(not each["covered"] for each in samples)
            yield about | _uniformity([each["p"] for each in samples])
            yield about | _rate("coverage", misses, len(samples), 1 - COVERAGE)

    def _of_controls(self) -> Iterator[Row]:
        """Yields for each planting a check that its control, with no bug, raises no alarms."""
        for planting in dict.fromkeys(row["planting"] for row in self.rungs if row["control"]):
            rungs = [row for row in self.rungs if row["control"] and row["planting"] == planting]
            alarms, repeats = sum(r["alarms"] for r in rungs), sum(r["repeats"] for r in rungs)
            promised = rungs[0]["alpha"] * _WITH_INDEPENDENCE * SECOND_ALPHA
            yield _about(planting) | _rate("control", alarms, repeats, promised)

    def _of_batches(self) -> Iterator[Row]:
        """Yields a check that each test of independence rejects no more often than it may.

        Their p-values err on the safe side, so they are not expected to be uniform.
        """
        for test in BATCH_TESTS:
            if p_values := [p for family in self.families for p in family["of_batches"][test]]:
                small = sum(p <= 1 - COVERAGE for p in p_values)
                yield {"test": test} | _rate("dependence", small, len(p_values), 1 - COVERAGE)

    def _of_families(self) -> Iterator[Row]:
        """Yields checks on how often whole clean families are rejected, alarmed or not covered."""
        runs, first_look = len(self.families), DEFAULT_ALPHA * _WITH_INDEPENDENCE
        rejected = sum(family["rejected"] for family in self.families)
        alarms = sum(family["alarm"] for family in self.families)
        misses = sum(not family["covered"] for family in self.families)
        yield _rate("family_rejections", rejected, runs, first_look)
        yield _rate("family_alarms", alarms, runs, first_look * SECOND_ALPHA)
        yield _rate("family_coverage", misses, runs, DEFAULT_ALPHA)


def name_check(row: Row) -> str:
    """Names a check for a reader: "Dreidel: z p-values are uniform"."""
    test = row.get("test", "")
    words = _CHECK_NAMES[row["check"]].format(test=TEST_NAMES.get(test, test))
    return f"{name_planting(row['planting'])}: {words}" if "game" in row else words.capitalize()


def name_planting(name: str) -> str:
    """Names a planting for a reader: "Dreidel" or "Dreidel, any top"."""
    game = _about(name)["game"]
    simulator = name.removeprefix(game).replace("_", " ")
    return f"{game_title(game)},{simulator}" if simulator else game_title(game)


def _about(planting: str) -> Row:
    """Returns the cells `game` and `planting` for the planting of this name."""
    return next({"game": p.game, "planting": planting} for p in plantings() if p.name == planting)


def _uniformity(p_values: Sequence[float]) -> Row:
    """Tests whether p-values are uniform, by the DKW bound on their CDF's largest gap."""
    ordered, n = np.sort(p_values), len(p_values)
    gap = float(max((np.arange(1, n + 1) / n - ordered).max(), (ordered - np.arange(n) / n).max()))
    p = dkw_p(n, gap)
    return {"check": "uniformity", "samples": n, "observed": gap, "promised": 0.0, "p": p}


def _rate(check: str, count: int, samples: int, promised: float) -> Row:
    """Tests whether `count` in `samples` exceeds the promised rate, by a binomial test."""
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
