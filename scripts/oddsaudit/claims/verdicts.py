"""The verdict on one number, and the reason in words."""

from enum import StrEnum, auto
from typing import NamedTuple

from oddsaudit.base.wording import counted
from oddsaudit.claims import noise
from oddsaudit.claims.facts import Fact
from oddsaudit.model.claim import Claim
from oddsaudit.model.printed import Printed


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    WITHIN_NOISE = "within_noise"
    REFUTED = "refuted"
    UNDECIDABLE = "undecidable"


class Code(StrEnum):
    """The kind of a reason or hint. Programs go by this, never by the wording."""

    FITS = auto()
    MISSES = auto()
    NOISE = auto()
    NO_SUCH_COUNT = auto()
    UNKNOWN = auto()
    OTHER_RULES = auto()
    SLIP = auto()
    ORDINARY_NOISE = auto()


class Hint(NamedTuple):
    code: Code
    words: str


class Judgement(NamedTuple):
    code: Code
    reason: str
    hints: tuple[Hint, ...] = ()

    @property
    def verdict(self) -> Verdict:
        graded = {Code.FITS: "confirmed", Code.MISSES: "refuted", Code.UNKNOWN: "undecidable"}
        return Verdict(graded.get(self.code, "within_noise"))


def judge(
    claim: Claim, fact: Fact | str, p: float | None, p_holm: float | None, alpha: float
) -> Judgement:
    """`p` and `p_holm` are None unless the claim is an estimate that could be tested."""
    printed = claim.printed
    if isinstance(fact, str):
        return Judgement(Code.UNKNOWN, f"no exact value: {fact}")
    if noise.gap(printed, fact) == 0:
        return _judge_fit(printed, fact)
    if fact.is_chance and not (printed.high >= 0 and printed.low <= 1):
        return Judgement(Code.MISSES, "a chance lies from 0 to 1")
    miss = f"the exact value is {_describe(printed, fact)}"
    if claim.trials is None:
        return Judgement(Code.MISSES, f"{miss}, which does not print so")
    if p is None or p_holm is None:
        return Judgement(Code.UNKNOWN, f"{miss}, but its sampling error is not known")
    games = counted(claim.trials, "game")
    test = f"(p {_p(p)}, Holm {_p(p_holm)})"
    if p_holm <= alpha:
        return Judgement(Code.MISSES, f"{miss}, too far for noise in {games} {test}")
    reason = f"{miss}; noise in {games} explains that {test}"
    if fact.is_chance and not noise.could_be_counted(printed, claim.trials):
        return Judgement(Code.NO_SUCH_COUNT, f"{reason}; yet no count out of {games} prints so")
    return Judgement(Code.NOISE, reason)


def _judge_fit(printed: Printed, fact: Fact) -> Judgement:
    if fact.value is None:
        bound = f"the exact value is {_describe(printed, fact)}"
        if printed.low <= fact.low and fact.high <= printed.high:
            return Judgement(Code.FITS, f"{bound}, which rounds to this")
        return Judgement(Code.UNKNOWN, f"{bound}, and is not known to the printed digits")
    if printed.unit < fact.high - fact.low:
        return Judgement(Code.FITS, "equals the exact value, to the solver's precision")
    if printed.decimals is None:
        return Judgement(Code.FITS, "equals the exact value")
    return Judgement(Code.FITS, "the exact value rounds to this")


def _describe(printed: Printed, fact: Fact) -> str:
    return f"at most {float(fact.high):.2g}" if fact.value is None else printed.finer(fact.middle)


def _p(p: float) -> str:
    return f"= {p:#.2g}" if p >= 1e-15 else "< 1e-15"
