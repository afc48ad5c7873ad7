"""Bounds true values past the solver's limit by simulating, with as many games as verdicts need.

The tally is looked at each time that the games have doubled. A claim's intervals share one level
over all the looks, so they hold together, and stopping at any look is safe. That level is then
added to the claim's p-value (Berger and Boos's method), which counts both sides' errors.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from oddsaudit.base.progress import Progress
from oddsaudit.claims.facts import Question
from oddsaudit.claims.noise import Noise, miss_of
from oddsaudit.claims.reasons import prints_so
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case, Kind
from oddsaudit.model.summary import Form
from oddsaudit.simulation.blocks import Experiment, Purpose, play_blocks
from oddsaudit.simulation.estimates import Estimate, sample_sd
from oddsaudit.simulation.summaries import Tallied
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.facts import Chance, Deviation, Fact, Mean, Quantile

# Work is the game's own estimate in nanoseconds, so that no verdict depends on the machine.
WORK_PER_CASE = 8e9
WORK_IN_ALL = 60e9
FEWEST_GAMES = 1000
FIRST_LOOK_WORK = 1e7  # costs next to nothing, and makes the interval worth reading
OUR_SHARE = 0.1  # of a number's level, which goes to our own interval

# Our interval for a mean leans on the normal law: it needs this many games per unit of kurtosis,
# or where the tally gives no kurtosis, a mean this many standard errors from 0.
_GAMES_PER_KURTOSIS = 100
_CLEAR_OF_ZERO = 30


def simulate_claims(
    claims: Mapping[int, Claim], levels: Mapping[str, float], progress: Progress
) -> dict[int, Fact]:
    """Simulates the claims' cases, and returns bounds on each true value under the claim's key.

    A claim is left out if the games give no bounds that can be trusted. `levels` has for each
    source the significance level of one number.
    """
    by_case: dict[Case, dict[int, Claim]] = defaultdict(dict)
    for index, claim in claims.items():
        by_case[claim.case][index] = claim
    facts: dict[int, Fact] = {}
    left = WORK_IN_ALL
    for done, case in enumerate(progress(list(by_case), "Simulating")):
        work = min(WORK_PER_CASE, left / (len(by_case) - done))
        found, games = _play_until_settled(case, by_case[case], levels, work)
        left -= games * case.params.nanoseconds()
        facts |= found
    return facts


def sampled_fact(question: Question, sample: Tallied, alpha: float) -> Fact | None:
    """Returns bounds on the answer from simulated games, which miss it with chance `alpha`.

    Returns None if the games are too few for bounds that can be trusted.
    """
    summary = question.summary
    form = summary.form(question.metric)
    estimate = sample.estimate(summary, alpha / 2 if summary.share else alpha)
    if estimate.low is None or estimate.high is None:
        return None
    low, high = Fraction(estimate.low), Fraction(estimate.high)
    fact: Fact | None
    if form is Form.CHANCE:
        fact = Chance.between(None, low, high)
    elif summary.share:
        cdf = partial(sample.at_most, alpha=alpha / 2)
        fact = Quantile(value=None, low=low, high=high, least=0, share=summary.share, at_most=cdf)
    elif form is Form.SD:
        fact = _deviation(sample, low, high)
    else:
        fact = _mean(question, sample, estimate, low, high)
    return fact and replace(fact, games=sample.games, risk=alpha)


def _mean(
    question: Question, sample: Tallied, estimate: Estimate, low: Fraction, high: Fraction
) -> Mean | None:
    """Returns the bounds as a fact about a mean, or None if the normal law does not yet apply."""
    kurtosis, is_count = sample.moment(4), question.metric.kind is Kind.DISTRIBUTION
    if kurtosis is not None:
        is_normal = sample.games >= _GAMES_PER_KURTOSIS * kurtosis
    else:
        is_normal = 0 < _CLEAR_OF_ZERO * (estimate.se or 0) < abs(estimate.value)
    if not is_normal:
        return None
    return Mean(
        value=None,
        low=low,
        high=high,
        least=0 if is_count else None,
        is_counted=is_count,
        variance=sample_sd(sample.tally, sample.key) ** 2,
        kurtosis=kurtosis,
    )


def _deviation(sample: Tallied, low: Fraction, high: Fraction) -> Deviation | None:
    """Returns the bounds as a fact about a standard deviation, or None if the games are too few."""
    fourth, sixth, eighth = map(sample.moment, (4, 6, 8))
    fact = Deviation(
        value=None, low=low, high=high, least=0, kurtosis=fourth, sixth=sixth, eighth=eighth
    )
    squares = fact.kurtosis_of_squares
    return fact if squares and sample.games >= _GAMES_PER_KURTOSIS * squares else None


def _play_until_settled(
    case: Case, claims: Mapping[int, Claim], levels: Mapping[str, float], work: float
) -> tuple[dict[int, Fact], int]:
    """Plays one case until every verdict is settled or `work` is spent.

    Returns the bounds on each claim's true value, and the number of games played.
    """
    most_games = int(work / case.params.nanoseconds())
    if most_games < FEWEST_GAMES:
        return {}, 0
    experiment = Experiment(case, most_games, purpose=Purpose.AUDIT)
    looks = list(_looks(experiment))
    tally = Tally(0)
    for first, last in pairwise([0, *looks]):
        tally = sum(play_blocks(experiment, range(first, last)), tally)
        facts = dict(_facts_of(claims, tally, levels, len(looks)))
        if len(facts) == len(claims) and all(
            _is_settled(claim, facts[index], levels[claim.source])
            for index, claim in claims.items()
        ):
            break
    return facts, tally.games


def _looks(experiment: Experiment) -> Iterator[int]:
    """Yields the counts of blocks after which to look: whenever the games double, and last all."""
    due = max(FEWEST_GAMES, FIRST_LOOK_WORK / experiment.case.params.nanoseconds())
    blocks = len(experiment.blocks)
    for played in range(1, blocks):
        if (games := experiment.games_before(played)) >= due:
            due = 2 * games
            yield played
    yield blocks


def _facts_of(
    claims: Mapping[int, Claim], tally: Tally, levels: Mapping[str, float], looks: int
) -> Iterator[tuple[int, Fact]]:
    """Yields each claim's key with the bounds that the games give at one of `looks` looks."""
    samples = {claim.key: Tallied(tally, claim.case, claim.key) for claim in claims.values()}
    known: dict[tuple[Question, float], Fact | None] = {}
    for index, claim in claims.items():
        question, risk = Question.about(claim), OUR_SHARE * levels[claim.source]
        if (question, risk) not in known:
            fact = sampled_fact(question, samples[claim.key], risk / looks)
            known[question, risk] = fact and replace(fact, risk=risk)
        if fact := known[question, risk]:
            yield index, fact


def _is_settled(claim: Claim, fact: Fact, level: float) -> bool:
    """Tells whether more games are needless for this claim.

    They are if it is confirmed or refuted, or if no true value within our bounds would refute it.
    """
    miss, noise = miss_of(claim, fact, level), Noise.of(claim)
    if prints_so(claim.printed, fact) or (miss.p is not None and miss.p <= level):
        return True
    if noise is None:
        return False
    at_ends = (replace(fact, low=end, high=end) for end in (fact.low, fact.high))
    # A quantile's test goes by the distribution function, which narrows with our games alone.
    is_sharp = not isinstance(fact, Quantile) or (fact.games or 0) >= 10 * (noise.trials or 0)
    return is_sharp and all(miss_of(claim, end, level).fits(level) for end in at_ends)
