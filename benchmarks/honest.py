"""How often the audit refutes a number of an honest table. The experiment is seeded.

An honest author plays a right simulator and prints what NumPy makes of the games.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.stats import binom

from benchmarks.measuring import Row
from oddsaudit.claims import hints, noise, simulated, table
from oddsaudit.claims.verdicts import Verdict
from oddsaudit.model.claim import Claim, Origin, StatedError
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.model.printed import Printed
from oddsaudit.model.registry import load_part, parse_identity
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.solving import solve

TABLES = {30: 500, 100: 500, 1000: 500, 10**4: 500, 10**6: 100}  # by the author's games
CASES = (
    *(f"dreidel players={players}" for players in (2, 5, 20, 30, 50)),
    "old_maid pairs=25",
    "dreidel_ruin players=2 coins=3",
)
PAST_THE_LIMIT = ("old_maid players=5 deck=joker", "old_maid players=8 deck=queen")
RUNS = (3, 5, 10)
TABLES_OVER_RUNS = {100: 500, 10**4: 500}  # by the games of one run
_SEED = 1
_DECIMALS = 6  # so many that rounding excuses next to nothing


class Count(NamedTuple):
    setting: str
    refuted: int
    tables: int


def measure() -> Iterator[Row]:
    for what, cases, sizes in (
        ("Honest tables", CASES, TABLES),
        ("Honest tables past the limit", PAST_THE_LIMIT, {100: 300, 10**4: 300}),
    ):
        by_kind = defaultdict(list)
        for case in cases:
            for games, tables in sizes.items():
                for kind, count in refutations(case, games, tables).items():
                    by_kind[kind].append(count)
        settings = sum(map(len, by_kind.values()))
        yield from (_row(f"{what}: {kind}", each, settings) for kind, each in by_kind.items())
    for runs in RUNS:
        counts = [
            refutations_over_runs(case, runs, games, tables)
            for case in CASES
            for games, tables in TABLES_OVER_RUNS.items()
        ]
        yield _row(f"Honest tables: means with errors over {runs} runs", counts, len(counts))
    yield _row("Right numbers held against our own games", [refutations_of_right(300)], 1)


def most_by_chance(tables: int, settings: int) -> int:
    """An audit that refutes just 1% of tables passes this in no setting, 99 times in 100."""
    return int(binom.isf(0.01 / settings, tables, DEFAULT_ALPHA))


def refutations(identity: str, games: int, tables: int) -> dict[str, Count]:
    """For each kind of table, how many of so many honest ones have a number refuted."""
    case = parse_identity(identity)
    simulate = load_part(case.game, "simulator").simulate
    rng = np.random.default_rng([_SEED, games, *identity.encode()])
    claims: list[Claim] = []
    for author in range(tables):
        for kind, numbers in _tables(case, simulate(case.params, games, rng)).items():
            claims += (replace(claim, source=f"{author} {kind}") for claim in numbers)
    kinds = dict.fromkeys(claim.source.partition(" ")[2] for claim in claims)
    refuted = [source.partition(" ")[2] for source in _refuted_sources(claims)]
    setting = f"{identity}, {games:,} games"
    return {kind: Count(setting, refuted.count(kind), tables) for kind in kinds}


def refutations_over_runs(identity: str, runs: int, games: int, tables: int) -> Count:
    """Each table has all of a case's means, with NumPy's error over the runs and no `trials`."""
    case = parse_identity(identity)
    simulate = load_part(case.game, "simulator").simulate
    rng = np.random.default_rng([_SEED, runs, games, *identity.encode()])
    claims = []
    for author in range(tables):
        tallies = [simulate(case.params, games, rng) for _ in range(runs)]
        for key in (key for metric in case.metrics.values() for key in case.keys_of(metric)):
            means = np.array([float(tally.sums_of(key)[0] / games) for tally in tallies])
            mean, se = _printed(means.mean()), _printed(means.std() / math.sqrt(runs))
            error = StatedError(se.high)
            claims.append(Claim(str(author), case, key, None, mean, error=error, runs=runs))
    setting = f"{identity}, {runs} runs of {games:,} games"
    return Count(setting, len(_refuted_sources(claims)), tables)


def refutations_of_right(tables: int) -> Count:
    """Exact values to all their digits, with the solver held back. Each case has its own games."""
    claims = []
    for author in range(tables):
        case = parse_identity(f"dreidel players=3 shin={1 + author / 1000:.3f}")
        for key, value in solve(case).items():
            claims.append(Claim(str(author), case, key, None, _printed(float(value.mean))))
    few_games = patch.multiple(simulated, WORK_PER_CASE=2e6, FIRST_LOOK_WORK=0)
    with patch.object(table, "SOLVING_WORK", 0), few_games:
        return Count("dreidel players=3", len(_refuted_sources(claims)), tables)


def _refuted_sources(claims: Sequence[Claim]) -> set[str]:
    # Hints, and the error that would have gone unnoticed, take long and change no verdict.
    with (
        patch.object(hints, "MAX_HINTED", 0),
        patch.object(noise, "largest_passing_gap", lambda *_: 1.0),
    ):
        judged = zip(claims, table.audit_claims(claims).judgements, strict=True)
    return {claim.source for claim, each in judged if each.verdict is Verdict.REFUTED}


def _tables(case: Case, tally: Tally) -> dict[str, list[Claim]]:
    """What an author might print of these games, by the kind of table."""
    games, tables = tally.games, defaultdict(list)

    def add(
        kind: str, key: Key, value: float, summary: str = "", level: int | None = None
    ) -> Claim:
        tables[kind].append(Claim("", case, key, level, _printed(value), games, summary=summary))
        return tables[kind][-1]

    for metric in case.metrics.values():
        name = {Kind.PROPORTION: "chances", Kind.MEAN: "money"}.get(metric.kind, "counts")
        for key in case.keys_of(metric):
            total, squares = tally.sums_of(key)
            sd = math.sqrt(max(float(squares - total**2 / games), 0) / (games - 1))
            mean = add(f"means of {name}", key, float(total / games))
            error = StatedError(Fraction(sd / math.sqrt(games)) + Fraction(1, 2 * 10**_DECIMALS))
            tables[f"means of {name}, with errors"].append(replace(mean, trials=None, error=error))
            if games >= 100:
                unsized = replace(mean, trials=None, origin=Origin.SIMULATED)
                tables["means, only called simulated"].append(unsized)
            if metric.kind is not Kind.PROPORTION:
                add(f"standard deviations of {name}", key, sd, "sd")
            if metric.kind is Kind.DISTRIBUTION:
                _add_shape(add, key, tally)
    return tables


def _add_shape(add: Callable[..., Claim], key: Key, tally: Tally) -> None:
    histogram = tally.histograms[key]
    outcomes = np.repeat(list(histogram), list(histogram.values()))
    median, q90, q99 = np.quantile(outcomes, [0.5, 0.9, 0.99])
    add("medians", key, median, "median")
    add("percentiles", key, q90, "q90")
    add("percentiles", key, q99, "q99")
    add("tails and bars", key, np.mean(outcomes > 12), "above", 12)
    add("tails and bars", key, np.mean(outcomes == 3), "", 3)


def _printed(value: float) -> Printed:
    text = f"{value:.{_DECIMALS}f}"
    return Printed(text, Fraction(text), _DECIMALS)


def _row(what: str, counts: Sequence[Count], settings: int) -> Row:
    """The ratio is the worst setting's refutations over the most that 1% gives by chance."""

    def excess(count: Count) -> float:
        return count.refuted / most_by_chance(count.tables, settings)

    worst = max(counts, key=excess)
    share = sum(count.refuted for count in counts) / sum(count.tables for count in counts)
    measured = (
        f"{share:.2%} refuted; at worst {worst.refuted} of {worst.tables:,} ({worst.setting})"
    )
    return Row(what, measured, excess(worst), at_most=1)
