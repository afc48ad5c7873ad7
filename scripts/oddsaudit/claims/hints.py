"""What may have gone wrong with a refuted number. A hint never changes a verdict."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from oddsaudit.base.progress import Progress
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Fact, Facts, Question
from oddsaudit.claims.slip import Slip, other_case
from oddsaudit.claims.verdicts import Code, Hint
from oddsaudit.model.claim import Claim
from oddsaudit.model.game import Case, Key
from oddsaudit.model.printed import Printed
from oddsaudit.model.registry import has_part, load_part

MAX_HINTED = 1000
HINT_WORK = 120e9

_ORDINARY_Z = 1.96
_FEWEST_GAMES = 100
# A dozen slips are tried, so one of them would often fit a number that is vaguer than this.
_SHARP = Fraction(1, 100)


def find_hints(
    claims: Sequence[Claim], refuted: Sequence[int], facts: Facts, alpha: float, progress: Progress
) -> dict[int, tuple[Hint, ...]]:
    """Hints by index into `claims`, for the first `MAX_HINTED` of the `refuted` indices."""
    if not refuted:
        return {}
    facts.budget = HINT_WORK
    neighbours = _neighbouring_rows(claims)
    hints = {}
    for index in progress(refuted[:MAX_HINTED], "Looking for slips"):
        claim = claims[index]
        fact = facts.answer(Question.about(claim))
        if isinstance(fact, Fact) and fact.value is not None:
            is_sharp = _is_sharp(claim, fact)
            slips = _mistaken(claim, neighbours[index], facts, alpha) if is_sharp else []
            found = {
                Code.OTHER_RULES: _other_rules(claim, is_sharp, facts, alpha),
                Code.SLIP: [*_miswritten(claim.printed, fact), *slips],
                Code.ORDINARY_NOISE: _unstated_noise(claim, facts),
            }
            hints[index] = tuple(Hint(code, words) for code in found for words in found[code])
    return hints


def _fits(claim: Claim, fact: Fact, alpha: float) -> bool:
    if claim.trials is None:
        return noise.gap(claim.printed, fact) == 0
    return (noise.p_value(claim.printed, fact, claim.trials) or 0) > alpha


def _is_sharp(claim: Claim, fact: Fact) -> bool:
    """Whether rounding and noise leave so little room that a fit is unlikely to be luck."""
    room = claim.printed.unit
    if claim.trials is not None:
        room += Fraction(2 * _ORDINARY_Z * (noise.sd(fact) or 0) / math.sqrt(claim.trials))
    scale = 1 if fact.is_chance else max(abs(claim.printed.value), abs(fact.middle))
    return room < _SHARP * scale


def _other_rules(claim: Claim, is_sharp: bool, facts: Facts, alpha: float) -> Iterator[str]:
    """Which rules did the author use? Tries every choice of those that the claim leaves open."""
    case = claim.case
    unstated = {name: ways for name, ways in case.params.VARIANTS.items() if name not in case.given}
    fitting, untried = [], []
    for choice in itertools.product(*unstated.values()):
        rules = dict(zip(unstated, choice, strict=True))
        label = " ".join(f"{name}={way}" for name, way in rules.items() if way != unstated[name][0])
        for variant in other_case(label, Question.about(claim), rules):
            fact = facts.answer(variant.question)
            if isinstance(fact, str):
                untried.append(label)
            elif fact.value is not None and _fits(claim, fact, alpha):
                fitting.append(f"{label} ({claim.printed.finer(fact.middle)})")
    if fitting:
        yield f"fits other rules: {' or '.join(fitting)}{'' if is_sharp else ', if only loosely'}"
    if untried:
        yield f"other rules were too costly to try: {', '.join(untried)}"


def _miswritten(printed: Printed, fact: Fact) -> Iterator[str]:
    right = printed.alike(fact.middle)
    if printed.unit and math.trunc(fact.middle / printed.unit) * printed.unit == printed.value:
        yield "truncated instead of rounded"
    written, meant = (re.sub(r"[^\d/]", "", text) for text in (printed.alike(printed.value), right))
    swaps = (meant[:i] + meant[i + 1] + meant[i] + meant[i + 2 :] for i in range(len(meant) - 1))
    if len(meant.lstrip("0")) >= 3 and written != meant and written in swaps:
        yield f"two digits of {right} swapped"


def _mistaken(claim: Claim, neighbours: list[Case], facts: Facts, alpha: float) -> list[str]:
    """The slips that lead to the printed number. Of several ways to one value, only the first."""
    found: dict[Fraction, str] = {}
    for slip in _slips(Question.about(claim), neighbours):
        fact = facts.answer(slip.question)
        if isinstance(fact, Fact) and fact.value is not None:
            mistaken = slip.applied_to(fact)
            if _fits(claim, mistaken, alpha):
                found.setdefault(mistaken.middle, slip.words)
    return list(found.values())


def _slips(question: Question, neighbours: list[Case]) -> Iterator[Slip]:
    case, key = question.case, question.key
    if question.is_chance:
        is_duel = case.params.players == 2 and question.level is None
        words = "the other player's chance" if is_duel else "the chance of the opposite"
        yield Slip(words, question, times=Fraction(-1), plus=Fraction(1))
    yield from _other_cells(question)
    if has_part(case.game, "slips"):
        yield from load_part(case.game, "slips").slips(question)
    for other in neighbours:
        yield Slip(f"belongs to a neighbouring row, {other.label}", question._replace(case=other))
    metric = case.metrics[key.metric]
    for name, twin in case.metrics.items():
        if name != metric.name and (twin.kind, twin.per_seat) == (metric.kind, metric.per_seat):
            yield Slip(f"the value of {name}", question._replace(key=Key(name, key.seat)))


def _other_cells(question: Question) -> Iterator[Slip]:
    (metric, seat), level = question.key, question.level
    if seat is not None:
        players = question.case.params.players
        for other in (seat - 1, seat + 1, players + 1 - seat):
            if other != seat and 1 <= other <= players:
                yield Slip(f"the value for seat {other}", question._replace(key=Key(metric, other)))
    if level is not None:
        for other in (level - 1, level + 1):
            if other >= 0:
                yield Slip(f"the chance of {metric} = {other}", question._replace(level=other))


def _neighbouring_rows(claims: Sequence[Claim]) -> dict[int, list[Case]]:
    """For each claim, the cases just before and after it in its source's column."""
    neighbours: dict[int, list[Case]] = defaultdict(list)
    last: dict[object, int] = {}
    for index, claim in enumerate(claims):
        column = (claim.source, claim.case.game, claim.key, claim.level)
        if column in last:
            neighbours[index].append(claims[last[column]].case)
            neighbours[last[column]].append(claim.case)
        last[column] = index
    return neighbours


def _unstated_noise(claim: Claim, facts: Facts) -> Iterator[str]:
    """The largest simulation that misses by this much at least one time in twenty."""
    fact = facts.answer(Question.about(claim)._replace(spread=True))
    if isinstance(fact, str) or claim.printed.decimals is None:
        return
    distance, spread = float(noise.gap(claim.printed, fact)), noise.sd(fact)
    if not distance or not spread or (fact.is_chance and not 0 <= claim.printed.value <= 1):
        return
    games = min(_ORDINARY_Z * spread / distance, 1e8) ** 2
    # The normal law needs a few games on each side of a chance.
    if games >= _FEWEST_GAMES and (not fact.is_chance or games * spread**2 >= 5):
        yield f"ordinary noise in a simulation of up to {float(f'{games:.2g}'):,.0f} games"
