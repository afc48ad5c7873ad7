"""Guesses what went wrong behind refuted numbers. No guess ever changes a verdict.

One cause for all of a source's refuted numbers is sought first, and then hints for each number.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from oddsaudit.base.progress import Progress
from oddsaudit.base.wording import counted, listed
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Facts
from oddsaudit.claims.meant import with_spread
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
    """Returns hints for the refuted claims, by their index, and each source's shared cause if any.

    At most `MAX_HINTED` sources are searched, and as many single numbers.
    """
    refuted = _rows_by_source(claims, judgements, {Verdict.REFUTED})
    others = _rows_by_source(claims, judgements, {Verdict.CONFIRMED, Verdict.WITHIN_NOISE})
    if not refuted:
        return {}, {}
    search = Search(claims, truths, facts, alpha)
    hints: dict[int, tuple[Hint, ...]] = {}
    diagnoses: dict[str, SharedCause] = {}
    alone: dict[int, SearchResult | None] = {}  # rows to hint at singly, with any search made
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
        parts = (
            [found.explanations] if found.explanations else _explain_by_metric(search, rows, claims)
        )
        for explanations in parts:
            for row in explanations[0].fitted:
                hints[row] = tuple(_hints_from(row, claims[row], explanations))
        alone |= dict.fromkeys(row for row in rows if row not in hints)
    for row in progress(sorted(alone)[:MAX_HINTED], "Looking for slips"):
        found = alone[row] or search.explain([row], is_part=True)
        hints[row] = tuple(_hints_for_one(row, claims[row], truths[row], found, facts))
    return hints, diagnoses


def _rows_by_source(
    claims: Sequence[Claim], judgements: Sequence[Judgement], verdicts: set[Verdict]
) -> defaultdict[str, list[int]]:
    """Returns for each source the indices of its claims that got one of these verdicts."""
    rows = defaultdict(list)
    for row, judgement in enumerate(judgements):
        if judgement.verdict in verdicts:
            rows[claims[row].source].append(row)
    return rows


def _explain_by_metric(
    search: Search, refuted: Sequence[int], claims: Sequence[Claim]
) -> Iterator[list[Explanation]]:
    """Yields the explanations that fit all refuted numbers of one metric, for each such metric.

    This is for a source that no single cause explains as a whole.
    """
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
    """Puts into words the explanations that fit all the refuted numbers of a source."""
    first, is_one = explanations[0], len(rows) == 1
    ways = [each.fitted[rows[0]][0].words if is_one else each.words for each in explanations]
    if len(ways) > 1:
        cause = f"each of {len(ways):,} explanations: {listed(ways, _MOST_NAMED, 'or')}"
    else:
        cause = f"{_LEADS.get(first.code, 'one slip')}: {ways[0]}"
    subject = "The refuted number fits" if is_one else f"All {len(rows):,} refuted numbers fit"
    words = f"{subject} {cause}{_caveat(first)}."
    if has_others:
        words += " The other numbers still fit."
    rules = tuple(each.words for each in explanations if each.code in _TYPED_AS_RULES)
    return SharedCause(source, first.code, words, tuple(rows), rules)


def _caveat(explanation: Explanation) -> str:
    """Returns ", if only loosely" for an explanation that could fit by luck, and else nothing."""
    return ", if only loosely" if explanation.is_loose else ""


def _hints_from(row: int, claim: Claim, explanations: Sequence[Explanation]) -> Iterator[Hint]:
    """Yields the explanations as hints for one claim. All changes of rules share one hint."""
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
        words = f"fits other rules: {listed(rules, _MOST_NAMED, 'or')}{_caveat(explanations[0])}"
        yield Hint(Code.OTHER_RULES, words)


def _hints_for_one(
    row: int, claim: Claim, fact: Fact, found: SearchResult, facts: Facts
) -> Iterator[Hint]:
    """Yields every hint for a refuted number that shares no cause with others.

    Beside what the search found, these are copying errors, untried rules and plain noise.
    """
    yield from _hints_from(row, claim, found.explanations)
    if fact.value is not None:
        yield from (Hint(Code.MISWRITTEN, words) for words in _copying_errors(claim.printed, fact))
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
    """Returns how many leading digits are right, if at least five are and later ones are wrong.

    That suggests an iterative solver that stopped early. A simulated number gives None.
    """
    gap, size = noise.gap(claim.printed, fact), abs(fact.middle)
    if not (gap and size) or gap <= claim.printed.unit or noise.Noise.of(claim):
        return None
    digits = math.floor(math.log10(size / gap))
    return digits if digits >= _MANY_DIGITS else None


def _is_truncated(printed: Printed, fact: Fact) -> bool:
    """Tells whether the number is the true value cut off: 0.666 for 2/3."""
    unit = printed.unit
    return bool(unit) and math.trunc(fact.middle / unit) * unit == printed.value


def _all_truncated(
    refuted: Sequence[int],
    others: Sequence[int],
    claims: Sequence[Claim],
    truths: Mapping[int, Fact],
) -> bool:
    """Tells whether a source cuts its numbers off throughout, in place of rounding them.

    The refuted numbers must all be cut off, and so must the other decimals of the same metrics.
    """
    metrics = {claims[row].key.metric for row in refuted}
    beside = (row for row in others if claims[row].key.metric in metrics)
    rows = [*refuted, *(row for row in beside if claims[row].printed.unit)]
    return all(_is_truncated(claims[row].printed, truths[row]) for row in rows)


def _copying_errors(printed: Printed, fact: Fact) -> Iterator[str]:
    """Yields how the true value may have been miscopied: cut off, or two digits swapped."""
    if _is_truncated(printed, fact):
        yield _TRUNCATED
    right = printed.alike(fact.middle)
    written, meant = (re.sub(r"[^\d/]", "", text) for text in (printed.alike(printed.value), right))
    swaps = (meant[:i] + meant[i + 1] + meant[i] + meant[i + 2 :] for i in range(len(meant) - 1))
    if len(meant.lstrip("0")) >= 3 and written != meant and written in swaps:
        yield f"two digits of {right} swapped"


def _unstated_games(claim: Claim, fact: Fact, facts: Facts) -> int | None:
    """Returns the most games in which this miss would be ordinary noise, had the author simulated.

    Returns None if the author says how the number was found, or if no simulation explains it.
    """
    is_open = claim.origin is Origin.UNSTATED and noise.Noise.of(claim) is None
    if not is_open or claim.printed.decimals is None:
        return None
    spread = with_spread(claim, fact, facts)
    if spread is None or noise.miss_of(claim, spread, noise.ORDINARY).impossible:
        return None
    return noise.ordinary_games(claim.printed, spread)
