"""Tests tops for fairness, with one error rate for all of them together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oddsaudit.base.errors import InputError
from oddsaudit.base.progress import Progress, silently
from oddsaudit.model.claim import Unchecked
from oddsaudit.model.tables import make_table
from oddsaudit.reading.spins.counts import OTHER, CountedTop
from oddsaudit.reading.spins.faces import FACES
from oddsaudit.stats.multinomial import (
    Evenness,
    evenness,
    trials_to_detect,
)
from oddsaudit.stats.multiplicity import holm
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.stats.proportions import binomial_p, clopper_pearson
from oddsaudit.tops.winnings import Winnings, exact_winnings, measured_winnings

DEFAULT_BIAS = 0.05
POWER = 0.8
FAIR_SHARE = 1 / len(FACES)

COLUMNS = (
    *("top", "metric", "face", "seat", "count", "estimate", "low", "high", "fair"),
    *("spins", "test", "chi_square", "p", "p_holm", "verdict", "spins_needed", "note", "assumed"),
)


@dataclass(frozen=True)
class Share:
    """Holds how often one face came up, with an interval for its chance and a fair top's chance."""

    face: str
    count: int
    estimate: float
    low: float
    high: float
    fair: float


@dataclass(frozen=True)
class Finding:
    """Holds what the test found for one top, with its faces' shares and each seat's winnings."""

    top: CountedTop
    evenness: Evenness
    p_holm: float
    is_unfair: bool
    shares: list[Share]
    winnings: list[Winnings]  # by seat; empty if the game cannot be played with this top
    note: str  # why there are no winnings

    @property
    def verdict(self) -> str:
        """Gives "unfair" or "no_bias_found". No number of spins can show that a top is fair."""
        return "unfair" if self.is_unfair else "no_bias_found"

    @property
    def largest_bias(self) -> float:
        """Gives the most by which any counted face's chance could differ from a fair top's."""
        return max(max(s.high - s.fair, s.fair - s.low) for s in self.shares if s.face != OTHER)


@dataclass(frozen=True)
class Study:
    """Holds the findings for all the tops that were tested together, and the settings used."""

    findings: list[Finding]
    alpha: float
    bias: float
    spins_needed: int  # for each top, to detect `bias` with the chance `POWER`
    fair_winnings: list[float]
    unchecked: Sequence[Unchecked]  # numbers in the files that were not read


def study_tops(
    tops: Sequence[CountedTop],
    alpha: float = DEFAULT_ALPHA,
    players: int = 4,
    bias: float = DEFAULT_BIAS,
    progress: Progress = silently,
    unchecked: Sequence[Unchecked] = (),
) -> Study:
    """Tests each top for fairness, and estimates its shares and the winnings of a game with it.

    `alpha` bounds the chance of calling any fair top unfair, and that of any interval missing its
    share. `bias` is the excess of one face for which the spins needed are given.
    """
    fair_winnings = list(map(float, exact_winnings([1] * len(FACES), players)))
    each = alpha / len(tops)
    tests = [_test(top) for top in progress(tops, "Testing")]
    adjusted = holm([test.p for test in tests])
    findings = [
        Finding(top, test, p, p <= alpha, _shares(top, each), *_winnings(top, players, each))
        for top, test, p in zip(progress(tops, "Solving"), tests, adjusted, strict=True)
    ]
    needed = trials_to_detect(bias, len(FACES), each, POWER)
    return Study(findings, alpha, bias, needed, fair_winnings, unchecked)


def study_table(study: Study) -> pd.DataFrame:
    """Returns a study as a table: for each top a row for each face, and then one for each seat.

    Every row carries its top's test.
    """
    rows = (
        {
            "top": finding.top.name,
            **cells,
            "spins": finding.top.spins,
            **finding.evenness._asdict(),
            "p_holm": finding.p_holm,
            "verdict": finding.verdict,
            "spins_needed": study.spins_needed,
            "note": finding.note,
            "assumed": finding.top.assumed,
        }
        for finding in study.findings
        for cells in _estimates(finding, study.fair_winnings)
    )
    return make_table(rows, COLUMNS).astype({"count": "Int64"})


def _test(top: CountedTop) -> Evenness:
    """Tests one top's counts against a fair top's, by the multinomial or the chi-square test.

    Where faces were counted together, each share gets a binomial test, with Bonferroni's
    correction.
    """
    counts, spins = top.fairest_counts, top.spins
    if top.has_all_faces:
        return evenness(counts)
    pairs = list(zip(counts, top.fair_shares, strict=True))
    statistic = sum((count - spins * fair) ** 2 / (spins * fair) for count, fair in pairs)
    least = min(binomial_p(count, spins, float(fair)) for count, fair in pairs)
    return Evenness("binomial", float(statistic), min(1.0, _shares_tested(top) * least))


def _shares_tested(top: CountedTop) -> int:
    """Returns how many of a top's shares are tested. One face and the rest count as one."""
    return 1 if len(top.faces) == 2 else len(top.faces)


def _shares(top: CountedTop, alpha: float) -> list[Share]:
    """Returns each face's share of the spins, with intervals that hold together at `alpha`."""
    ranges = top.ranges or [(count, count) for count in top.counts]
    shares = []
    for face, count, ends, fair in zip(top.faces, top.counts, ranges, top.fair_shares, strict=True):
        intervals = [
            clopper_pearson(end, top.spins, alpha / _shares_tested(top)) for end in set(ends)
        ]
        low, high = min(intervals)[0], max(intervals)[1]
        shares.append(Share(face, count, count / top.spins, low, high, float(fair)))
    return shares


def _winnings(top: CountedTop, players: int, alpha: float) -> tuple[list[Winnings], str]:
    """Returns each seat's mean winnings at dreidel with this top, or none and the reason why."""
    if not top.has_all_faces:
        return [], "no winnings, since they need a count for each of the four faces"
    try:
        if top.ranges:  # an interval would leave out the error of rounding
            return [Winnings(float(mean)) for mean in exact_winnings(top.counts, players)], ""
        return measured_winnings(top.counts, players, alpha), ""
    except InputError as error:
        return [], f"no winnings at the measured shares: {error}"


def _estimates(finding: Finding, fair_winnings: list[float]) -> Iterator[dict[str, Any]]:
    """Yields the table's cells for each of a top's shares, and then for each seat's winnings."""
    for share in finding.shares:
        yield {"metric": "share", **vars(share)}
    for seat, (won, fair) in enumerate(zip(finding.winnings, fair_winnings, strict=False), 1):
        cells = {"estimate": won.mean, "low": won.low, "high": won.high, "fair": fair}
        yield {"metric": "winnings", "seat": seat, **cells}
