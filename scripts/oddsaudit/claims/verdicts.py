"""The verdict on one number whose exact value is known, and the reason in words."""

from enum import StrEnum
from typing import NamedTuple

from oddsaudit.claims import noise
from oddsaudit.claims.facts import Fact
from oddsaudit.model.claim import Claim
from oddsaudit.model.printed import Printed

NO_SUCH_COUNT = "no count out of"


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    WITHIN_NOISE = "within_noise"
    REFUTED = "refuted"
    UNDECIDABLE = "undecidable"


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str


def judge(
    claim: Claim, fact: Fact, p: float | None, p_holm: float | None, alpha: float
) -> Judgement:
    """`p` and `p_holm` are None unless the claim is an estimate that could be tested."""
    printed = claim.printed
    if noise.gap(printed, fact) == 0:
        return _judge_fit(printed, fact)
    if fact.is_chance and not (printed.high >= 0 and printed.low <= 1):
        return Judgement(Verdict.REFUTED, "a chance lies from 0 to 1")
    miss = f"the exact value is {_describe(printed, fact)}"
    if claim.trials is None:
        return Judgement(Verdict.REFUTED, f"{miss}, which does not print so")
    if p is None or p_holm is None:
        return Judgement(Verdict.UNDECIDABLE, f"{miss}, but its sampling error is not known")
    games = f"{claim.trials:,} game{'s' * (claim.trials != 1)}"
    test = f"(p {_p(p)}, Holm {_p(p_holm)})"
    if p_holm <= alpha:
        return Judgement(Verdict.REFUTED, f"{miss}, too far for noise in {games} {test}")
    reason = f"{miss}; noise in {games} explains that {test}"
    if fact.is_chance and not noise.could_be_counted(printed, claim.trials):
        reason += f"; yet {NO_SUCH_COUNT} {games} prints so"
    return Judgement(Verdict.WITHIN_NOISE, reason)


def _judge_fit(printed: Printed, fact: Fact) -> Judgement:
    if fact.value is None:
        bound = f"the exact value is {_describe(printed, fact)}"
        if printed.low <= fact.low and fact.high <= printed.high:
            return Judgement(Verdict.CONFIRMED, f"{bound}, which rounds to this")
        return Judgement(Verdict.UNDECIDABLE, f"{bound}, and is not known to the printed digits")
    if printed.unit < fact.high - fact.low:
        return Judgement(Verdict.CONFIRMED, "equals the exact value, to the solver's precision")
    if printed.decimals is None:
        return Judgement(Verdict.CONFIRMED, "equals the exact value")
    return Judgement(Verdict.CONFIRMED, "the exact value rounds to this")


def _describe(printed: Printed, fact: Fact) -> str:
    return f"at most {float(fact.high):.2g}" if fact.value is None else printed.finer(fact.middle)


def _p(p: float) -> str:
    return f"= {p:#.2g}" if p >= 1e-15 else "< 1e-15"
