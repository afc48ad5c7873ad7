"""A short simulation to set beside a claim that has no exact value. It decides nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from oddsaudit.base.progress import Progress
from oddsaudit.base.wording import level
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.simulation.estimates import estimate

# Times are the games' own estimates, not the clock's, so that an audit gives the same each time.
SECONDS_PER_CASE = 1
SECONDS_IN_ALL = 30
MOST_GAMES = 10**6
FEWEST_GAMES = 100


def simulate_claims(
    claims: Mapping[int, Claim], alpha: float, progress: Progress
) -> Iterator[tuple[int, float | None, float | None, str]]:
    """Each claim's key, its interval, and that in words. The cases share the time evenly."""
    by_case: dict[Case, list[int]] = defaultdict(list)
    for index, claim in claims.items():
        by_case[claim.case].append(index)
    seconds = min(SECONDS_PER_CASE, SECONDS_IN_ALL / len(by_case))
    for case in progress(list(by_case), "Simulating"):
        games = min(MOST_GAMES, int(float(f"{seconds * 1e9 / case.params.nanoseconds():.1g}")))
        if games < FEWEST_GAMES:
            yield from ((index, None, None, "too slow to simulate here") for index in by_case[case])
            continue
        tally = play(Experiment(case, games, purpose=Purpose.AUDIT))
        for index in by_case[case]:
            claim = claims[index]
            _, _, low, high = estimate(tally, case, claim.key, claim.level, alpha)
            ends = " to ".join(claim.printed.finer(Fraction(end or 0)) for end in (low, high))
            words = f"{games:,} simulated games give {ends} ({level(1 - alpha)} interval)"
            yield index, low, high, words
