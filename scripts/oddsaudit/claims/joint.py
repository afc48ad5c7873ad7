"""Tests whether simulated percentages, which may each fit their exact value, fit all together."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from scipy.special import chdtrc

from oddsaudit.model.rows import AuditRow


class JointFit(NamedTuple):
    """Holds the result of Pearson's chi-square test, and the largest gap of any one share."""

    largest_gap: float
    chi_square: float
    freedom: int
    p: float


def joint_fit(runs: Collection[Sequence[AuditRow]]) -> JointFit | None:
    """Tests the printed percentages of several simulations against the exact chances, all at once.

    Each run is independent, and has a row for every outcome. Returns None if a row lacks its exact
    value or its number of games.
    """
    gaps, chi_square = [], 0.0
    for row in (row for run in runs for row in run):
        if not (row["exact"] and row["trials"]):
            return None
        gaps.append(abs(float(row["printed"].rstrip("%")) / 100 - row["exact"]))
        chi_square += row["trials"] * gaps[-1] ** 2 / row["exact"]
    freedom = len(gaps) - len(runs)
    p = float(chdtrc(freedom, chi_square))
    return JointFit(max(gaps), chi_square, freedom, p) if gaps else None
