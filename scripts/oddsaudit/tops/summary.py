"""A study's findings in sentences, for the terminal and for the page alike."""

from oddsaudit.base.wording import counted, fixed, level, p_value, percent
from oddsaudit.tops.fairness import FAIR_SHARE, POWER, Finding, Study


def headline(finding: Finding) -> str:
    return f"{finding.verdict.replace('_', ' ')} in {counted(finding.top.spins, 'spin')}"


def evidence(finding: Finding) -> str:
    test, statistic, p = finding.evenness
    name = "the exact multinomial test" if test == "exact" else "the chi-square test"
    holm = f", {_p(finding.p_holm)} after Holm's correction" if _p(finding.p_holm) != _p(p) else ""
    words = f"χ² = {fixed(statistic, 3)}; {name} gives {_p(p)}{holm}."
    if finding.is_unfair:
        return words
    return f"{words} A face's chance may still be off by up to {points(finding.largest_bias)}."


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
    return f"{counted(len(study.findings), 'top')}: {unfair or 'none'} found unfair"


def _p(p: float) -> str:
    text = p_value(p).replace("\u00a0", " ")
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def points(share: float) -> str:
    text = f"{100 * share:.3g}"
    return f"{text} point{'s' * (text != '1')}"
