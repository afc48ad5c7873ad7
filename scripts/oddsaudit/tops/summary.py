"""Puts a study's findings into sentences, for the terminal and for the report alike."""

from oddsaudit.base.wording import counted, fixed, level, listed, p_value, percent, significant
from oddsaudit.reading.spins.counts import CountedTop
from oddsaudit.stats.proportions import at_least, at_most
from oddsaudit.tops.fairness import FAIR_SHARE, POWER, Finding, Study

_TESTS = {
    "exact": "the exact multinomial test",
    "chi-square": "the chi-square test",
    "binomial": "the two-sided binomial test",
}


def headline(finding: Finding) -> str:
    """Returns a top's verdict in a few words, such as "no bias found in 200 spins"."""
    return f"{finding.verdict.replace('_', ' ')} in {counted(finding.top.spins, 'spin')}"


def evidence(finding: Finding) -> str:
    """Returns the sentences behind a verdict: the test, the bias still possible, any assumption."""
    test, statistic, p = finding.evenness
    holm = f", {_p(finding.p_holm)} after Holm's correction" if _p(finding.p_holm) != _p(p) else ""
    top, room = finding.top, points(finding.largest_bias)
    found = _tail(top) if len(top.faces) == 2 else f"χ² = {fixed(statistic, 3)}"
    sentences = [f"{found}; {_TESTS[test]} gives {_p(p)}{holm}."]
    if not finding.is_unfair and top.has_all_faces:
        sentences.append(f"A face's chance may still be off by up to {room}.")
    elif not finding.is_unfair:
        faces = listed(top.faces[:-1], conjunction="or")
        sentences.append(
            f"The chance of {faces} may still be off by up to {room}, "
            "and the other faces were not told apart."
        )
    return " ".join(sentences + [f"Assumed: {top.assumed}."] * bool(top.assumed))


def _tail(top: CountedTop) -> str:
    """Says how likely a fair top is to give as many of one face as this top did, or as few."""
    count = top.fairest_counts[0]
    tail, side = (at_least, "more") if count >= FAIR_SHARE * top.spins else (at_most, "fewer")
    chance = tail(count, top.spins, FAIR_SHARE)
    shown = significant(chance, 3) if chance > 1e-15 else p_value(chance)
    return f"A fair top's chance of {count:,} or {side} {top.faces[0]}s is {shown}"


def spins_needed(study: Study) -> str:
    """Returns the sentence on how many spins it takes to detect the study's bias."""
    each = " of each top" if len(study.findings) > 1 else ""
    return (
        f"To detect a bias of {points(study.bias)} (one face at "
        f"{100 * (FAIR_SHARE + study.bias):g}% instead of {percent(FAIR_SHARE, 0)}) with a chance "
        f"of {percent(POWER, 0)}, at the {level(study.alpha)} level, takes about "
        f"{counted(study.spins_needed, 'spin')}{each}."
    )


def count_unfair(study: Study) -> str:
    """Returns the closing line, such as "3 tops: 1 found unfair", with any numbers not checked."""
    unfair = sum(finding.is_unfair for finding in study.findings)
    words = f"{counted(len(study.findings), 'top')}: {unfair or 'none'} found unfair"
    return f"{words}; {count_unchecked(study)}" if study.unchecked else words


def count_unchecked(study: Study) -> str:
    """Returns words such as "2 numbers were not checked"."""
    return f"{counted(len(study.unchecked), 'number was', 'numbers were')} not checked"


def _p(p: float) -> str:
    """Writes a p-value for a sentence, with its sign: "p = 0.03", or "p < " and a bound."""
    text = p_value(p).replace("\u00a0", " ")
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def points(share: float) -> str:
    """Writes a difference of chances in percentage points: 0.05 is "5 points"."""
    text = f"{100 * share:.3g}"
    return f"{text} point{'s' * (text != '1')}"
