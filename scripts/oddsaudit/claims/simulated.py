"""A short simulation to set beside a claim that has no exact value. It decides nothing."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from oddsaudit.base.progress import Progress
from oddsaudit.base.wording import level
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.simulation.estimates import estimate
from oddsaudit.simulation.tally import Tally

# Times are the games' own estimates, not the clock's, so that an audit gives the same each time.
SECONDS_PER_CASE = 1
SECONDS_IN_ALL = 30
MOST_GAMES = 10**6
FEWEST_GAMES = 100


class Interval(NamedTuple):
    low: float | None
    high: float | None
    words: str


def simulate_claims(
    claims: Mapping[int, Claim], alpha: float, progress: Progress
) -> dict[int, Interval]:
    """An interval for each claim, under the same keys. The cases share the time evenly."""
    by_case: dict[Case, list[int]] = defaultdict(list)
    for index, claim in claims.items():
        by_case[claim.case].append(index)
    seconds = min(SECONDS_PER_CASE, SECONDS_IN_ALL / len(by_case))
    intervals = dict.fromkeys(claims, Interval(None, None, "too slow to simulate here"))
    for case in progress(list(by_case), "Simulating"):
        games = min(MOST_GAMES, int(float(f"{seconds * 1e9 / case.params.nanoseconds():.1g}")))
        if games >= FEWEST_GAMES:
            tally = play(Experiment(case, games, purpose=Purpose.AUDIT))
            intervals |= {index: _interval(claims[index], tally, alpha) for index in by_case[case]}
    return intervals


def _interval(claim: Claim, tally: Tally, alpha: float) -> Interval:
    _, _, low, high = estimate(tally, claim.case, claim.key, claim.level, alpha)
    ends = " to ".join(claim.printed.finer(Fraction(end)) for end in (low, high) if end is not None)
    words = f"{tally.games:,} simulated games give {ends} ({level(1 - alpha)} interval)"
    return Interval(low, high, words)
