"""A study's findings in sentences, for the terminal and for the page alike."""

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
    return f"{finding.verdict.replace('_', ' ')} in {counted(finding.top.spins, 'spin')}"


def evidence(finding: Finding) -> str:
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
    """The chance of a count as far out, on the side where it fell."""
    count = top.fairest_counts[0]
    tail, side = (at_least, "more") if count >= FAIR_SHARE * top.spins else (at_most, "fewer")
    chance = tail(count, top.spins, FAIR_SHARE)
    shown = significant(chance, 3) if chance > 1e-15 else p_value(chance)
    return f"A fair top's chance of {count:,} or {side} {top.faces[0]}s is {shown}"


def spins_needed(study: Study) -> str:
    each = " of each top" if len(study.findings) > 1 else ""
    return (
        f"To detect a bias of {points(study.bias)} (one face at "
        f"{100 * (FAIR_SHARE + study.bias):g}% instead of {percent(FAIR_SHARE, 0)}) with a chance "
        f"of {percent(POWER, 0)}, at the {level(study.alpha)} level, takes about "
        f"{counted(study.spins_needed, 'spin')}{each}."
    )


def count_unfair(study: Study) -> str:
    unfair = sum(finding.is_unfair for finding in study.findings)
    words = f"{counted(len(study.findings), 'top')}: {unfair or 'none'} found unfair"
    return f"{words}; {count_unchecked(study)}" if study.unchecked else words


def count_unchecked(study: Study) -> str:
    return f"{counted(len(study.unchecked), 'number was', 'numbers were')} not checked"


def _p(p: float) -> str:
    text = p_value(p).replace("\u00a0", " ")
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def points(share: float) -> str:
    text = f"{100 * share:.3g}"
    return f"{text} point{'s' * (text != '1')}"
