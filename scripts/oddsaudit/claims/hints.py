"""What may have gone wrong: one diagnosis for a source, or else hints for each refuted number.

Neither ever changes a verdict.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from oddsaudit.base.progress import Progress
from oddsaudit.base.wording import counted, listed
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Facts, Question
from oddsaudit.claims.meant import net_of_stake
from oddsaudit.claims.reasons import finer
from oddsaudit.claims.search import Explanation, Search, SearchResult
from oddsaudit.claims.verdicts import Code, Hint, Judgement, SharedCause, Verdict
from oddsaudit.model.claim import Claim, Origin
from oddsaudit.model.printed import Printed
from oddsaudit.model.variants import write_changes
from oddsaudit.theory.facts import Fact

MAX_HINTED = 1000
_MOST_NAMED = 4
_MANY_DIGITS = 5
_TRUNCATED = "truncated instead of rounded"
_LEADS = {
    Code.OTHER_RULES: "other rules",
    Code.OTHER_DECK: "another deck",
    Code.OTHER_METRIC: "another metric",
}
_TYPED_AS_RULES = (Code.OTHER_RULES, Code.OTHER_DECK)


def find_hints(
    claims: Sequence[Claim],
    truths: Mapping[int, Fact],
    judgements: Sequence[Judgement],
    facts: Facts,
    alpha: float,
    progress: Progress,
) -> tuple[dict[int, tuple[Hint, ...]], dict[str, SharedCause]]:
    """Hints by index into `claims`, and diagnoses by source. Searches `MAX_HINTED` times."""
    refuted: dict[str, list[int]] = defaultdict(list)
    others: dict[str, list[int]] = defaultdict(list)
    for row, judgement in enumerate(judgements):
        if judgement.verdict is Verdict.REFUTED:
            refuted[claims[row].source].append(row)
        elif judgement.verdict is not Verdict.UNDECIDABLE:
            others[claims[row].source].append(row)
    if not refuted:
        return {}, {}
    search = Search(claims, truths, facts, alpha)
    hints: dict[int, tuple[Hint, ...]] = {}
    diagnoses: dict[str, SharedCause] = {}
    alone: dict[int, SearchResult | None] = {}
    for source in progress(list(refuted)[:MAX_HINTED], "Looking for one cause"):
        rows, rest = refuted[source], others[source]
        if len(rows) > 1 and _all_truncated(rows, rest, claims, truths):
            words = f"All {len(rows):,} refuted numbers are {_TRUNCATED}."
            diagnoses[source] = SharedCause(source, Code.MISWRITTEN, words, tuple(rows))
            hints |= dict.fromkeys(rows, (Hint(Code.MISWRITTEN, _TRUNCATED),))
            continue
        found = search.explain(rows, rest)
        if found.explanations and (len(rows) > 1 or not found.explanations[0].is_loose):
            diagnoses[source] = _diagnosis(source, rows, bool(rest), found.explanations)
        if len(rows) == 1:
            alone[rows[0]] = found if found.explanations or not rest else None
            continue
        parts = [found.explanations] if found.explanations else _by_column(search, rows, claims)
        for explanations in parts:
            for row in explanations[0].fitted:
                hints[row] = tuple(_explained(row, claims[row], explanations))
        alone |= dict.fromkeys(row for row in rows if row not in hints)
    for row in progress(sorted(alone)[:MAX_HINTED], "Looking for slips"):
        found = alone[row] or search.explain([row], is_part=True)
        hints[row] = tuple(_hints_alone(row, claims[row], truths[row], found, facts))
    return hints, diagnoses


def _by_column(
    search: Search, refuted: Sequence[int], claims: Sequence[Claim]
) -> Iterator[list[Explanation]]:
    """Where nothing explains a whole source, something may explain one metric's numbers."""
    columns: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row in refuted:
        columns[claims[row].case.game, claims[row].key.metric].append(row)
    for rows in columns.values():
        if 1 < len(rows) < len(refuted):
            found = search.explain(rows, is_part=True).explanations
            if found and not found[0].is_loose:
                yield found


def _diagnosis(
    source: str, rows: Sequence[int], has_others: bool, explanations: Sequence[Explanation]
) -> SharedCause:
    first, is_one = explanations[0], len(rows) == 1
    ways = [each.fitted[rows[0]][0].words if is_one else each.words for each in explanations]
    if len(ways) > 1:
        cause = f"each of {len(ways):,} explanations: {listed(ways, _MOST_NAMED, 'or')}"
    else:
        cause = f"{_LEADS.get(first.code, 'one slip')}: {ways[0]}"
    subject = "The refuted number fits" if is_one else f"All {len(rows):,} refuted numbers fit"
    words = f"{subject} {cause}{', if only loosely' * first.is_loose}."
    if has_others:
        words += " The other numbers still fit."
    rules = tuple(each.words for each in explanations if each.code in _TYPED_AS_RULES)
    return SharedCause(source, first.code, words, tuple(rows), rules)


def _explained(row: int, claim: Claim, explanations: Sequence[Explanation]) -> Iterator[Hint]:
    rules = []
    for code, _, fitted, _ in explanations:
        slip, fact = fitted[row]
        with_value = f"{slip.words} ({finer(claim.printed, fact)})"
        if code is Code.OTHER_RULES:
            rules.append(with_value)
        elif code is Code.OTHER_DECK:
            yield Hint(code, f"fits another deck: {with_value}")
        else:
            yield Hint(code, with_value if code is Code.OTHER_METRIC else slip.words)
    if rules:
        loosely = ", if only loosely" * explanations[0].is_loose
        words = f"fits other rules: {listed(rules, _MOST_NAMED, 'or')}{loosely}"
        yield Hint(Code.OTHER_RULES, words)


def _hints_alone(
    row: int, claim: Claim, fact: Fact, found: SearchResult, facts: Facts
) -> Iterator[Hint]:
    yield from _explained(row, claim, found.explanations)
    if fact.value is not None:
        yield from (Hint(Code.MISWRITTEN, words) for words in _miswritten(claim.printed, fact))
    if found.untried and not found.explanations:
        single = [write_changes(changes) for changes in found.untried if len(changes) == 1]
        untried = listed(single, _MOST_NAMED) or counted(len(found.untried), "combination")
        yield Hint(Code.UNTRIED_RULES, f"other rules were too costly to try: {untried}")
    if digits := _agreeing_digits(claim, fact):
        advice = (
            f"if it comes from an iterative solver, allow for that with --tolerance 1e-{digits}"
        )
        yield Hint(Code.MISWRITTEN, f"the two agree to {digits} digits; {advice}")
    elif games := _unstated_games(claim, fact, facts):
        yield Hint(Code.ORDINARY_NOISE, f"ordinary noise in a simulation of up to {games:,} games")


def _agreeing_digits(claim: Claim, fact: Fact) -> int | None:
    """Returns the leading digits that are right, if they are many and still more are printed."""
    gap, size = noise.gap(claim.printed, fact), abs(fact.middle)
    if not (gap and size) or gap <= claim.printed.unit or noise.Noise.of(claim):
        return None
    digits = math.floor(math.log10(size / gap))
    return digits if digits >= _MANY_DIGITS else None


def _is_truncated(printed: Printed, fact: Fact) -> bool:
    unit = printed.unit
    return bool(unit) and math.trunc(fact.middle / unit) * unit == printed.value


def _all_truncated(
    refuted: Sequence[int],
    others: Sequence[int],
    claims: Sequence[Claim],
    truths: Mapping[int, Fact],
) -> bool:
    """Of the other numbers, only the decimals in the same columns count."""
    metrics = {claims[row].key.metric for row in refuted}
    beside = (row for row in others if claims[row].key.metric in metrics)
    rows = [*refuted, *(row for row in beside if claims[row].printed.unit)]
    return all(_is_truncated(claims[row].printed, truths[row]) for row in rows)


def _miswritten(printed: Printed, fact: Fact) -> Iterator[str]:
    if _is_truncated(printed, fact):
        yield _TRUNCATED
    right = printed.alike(fact.middle)
    written, meant = (re.sub(r"[^\d/]", "", text) for text in (printed.alike(printed.value), right))
    swaps = (meant[:i] + meant[i + 1] + meant[i] + meant[i + 2 :] for i in range(len(meant) - 1))
    if len(meant.lstrip("0")) >= 3 and written != meant and written in swaps:
        yield f"two digits of {right} swapped"


def _unstated_games(claim: Claim, fact: Fact, facts: Facts) -> int | None:
    """How large a simulation could have given the number, if its origin is left open."""
    is_open = claim.origin is Origin.UNSTATED and noise.Noise.of(claim) is None
    if not is_open or claim.printed.decimals is None:
        return None
    spread = fact if fact.games else facts.answer(Question.about(claim)._replace(spread=True))
    if isinstance(spread, str):
        return None
    spread = spread if fact.games else net_of_stake(claim, spread)
    if noise.hold(claim, spread, noise.ORDINARY).impossible:
        return None
    return noise.ordinary_games(claim.printed, spread)
