"""Finds how a replay's results differ from those recorded, and what explains each difference.

Only what both have is compared, so a new metric, test or column is no difference.
"""

import math
from collections.abc import Iterator, Set
from typing import NamedTuple

from oddsaudit.base.errors import RunError
from oddsaudit.history.drift import changed_results
from oddsaudit.history.records import Results, TestedRecord
from oddsaudit.simulation.tally import Tally

_SUM_ROUNDING = 1e-12  # sums of winnings are sums of floats
_RANDOM_STREAMS = {"numpy"}  # whose generators may change between its versions
_METHODS = {"code", "scipy", "statsmodels"}


class Difference(NamedTuple):
    """Holds one way in which a replay differs from its record, with the cause if one is known."""

    what: str
    cause: str | None  # None if no change explains it, which is an alarm


def differences(old: Results, new: Results, changed: Set[str]) -> list[Difference]:
    """Lists how a replay's results differ from the recorded ones, the unexplained first.

    `changed` names the versions that differ, which may be a cause. Nothing excuses an exact value
    that moved.
    """
    method = "the methods have changed since" if changed & _METHODS else None
    counts = dict(_other_counts(old, new, changed, method))
    found = [
        Difference(str(change), None if change.kind == "exact" else method)
        for change in changed_results([old], new)
    ]
    verdicts = {_name(test): test.verdict for test in old.tests}
    for test in new.tests:
        if (before := verdicts.get(_name(test), test.verdict)) != test.verdict:
            what = f"the verdict of {_name(test)} changed from {before} to {test.verdict}"
            cause = counts[test.case].cause if test.case in counts else method
            found.append(Difference(what, cause))
    return sorted([*counts.values(), *found], key=lambda each: each.cause is not None)


def _other_counts(
    old: Results, new: Results, changed: Set[str], method: str | None
) -> Iterator[tuple[str, Difference]]:
    """Yields each case whose simulated games or counts differ in the replay, with how and why."""
    for case in filter(new.tallies.__contains__, old.tallies):
        try:
            before, after = (Tally.from_json(results.tallies[case]) for results in (old, new))
        except (KeyError, TypeError, ValueError, ZeroDivisionError):
            raise RunError(f"the field tallies of this run is damaged, at {case}") from None
        if before.games != after.games:  # a margin was met by another number of games
            yield (
                case,
                Difference(f"{case} has {after.games:,} games, not {before.games:,}", method),
            )
        elif not _has_same_counts(before, after):
            cause = "NumPy's random numbers may have changed" if changed & _RANDOM_STREAMS else None
            if (then := old.kernels.get(case)) != (now := new.kernels[case]):
                cause = f"the kernel has changed from {then} to {now}"
            yield case, Difference(f"the counts of {case} differ", cause)


def _has_same_counts(before: Tally, after: Tally) -> bool:
    """Tells whether two tallies agree in every metric that both have."""
    return (
        all(after.hits.get(key, hits) == hits for key, hits in before.hits.items())
        and all(after.histograms.get(key, bars) == bars for key, bars in before.histograms.items())
        and all(
            math.isclose(a, b, rel_tol=_SUM_ROUNDING)
            for key, sums in before.sums.items()
            for a, b in zip(sums, after.sums.get(key, sums), strict=True)
        )
    )


def _name(test: TestedRecord) -> str:
    return f"the {test.test} test of {test.name}"
