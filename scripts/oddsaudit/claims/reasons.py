"""The verdict on one number, and the reason in words."""

import math
from dataclasses import replace
from fractions import Fraction

from oddsaudit.base.wording import counted
from oddsaudit.claims import noise
from oddsaudit.claims.noise import Held, Noise
from oddsaudit.claims.verdicts import IN_DOUBT, Code, Judgement, Verdict
from oddsaudit.model.claim import Claim, Origin, UnreadCount
from oddsaudit.model.printed import Printed
from oddsaudit.model.variants import write_changes
from oddsaudit.theory.facts import Chance, Fact

_FEW_DIGITS = 10
_REMEDY = "say it with --trials, or in a column trials"


def judge(
    claim: Claim, fact: Fact, held: Held, p_holm: float | None, alpha: float, each: float
) -> Judgement:
    """`alpha` is the level of the whole source, and `each` this number's share of it."""
    if held.gap == 0:
        found = _overlapping(claim, fact, each)
    else:
        found = _missing(claim, fact, held, p_holm, alpha, each)
        found = found._replace(miss=float(held.gap) / noise.scale(claim.printed, fact))
    if found.verdict is not Verdict.REFUTED:
        if claim.doubt and found.verdict is not Verdict.UNDECIDABLE:
            found = found._replace(reason=f"{found.reason}{IN_DOUBT}{claim.doubt}")
        return found._replace(assumed=claim.assumed) if claim.assumed else found
    if claim.doubt:
        reason = f"{found.reason}; but {claim.doubt}"
        return found._replace(code=Code.DOUBTED, reason=reason, assumed=claim.assumed)
    assumed = claim.assumed + (() if held.impossible else _default_rules(claim))
    reason = f"{found.reason}; assumed: {'; '.join(assumed)}" if assumed else found.reason
    return found._replace(reason=reason, assumed=assumed)


def doubted_by_count(refuted: Judgement, count: UnreadCount) -> Judgement:
    """Withdraws a refutation that a count in the file, as the number of games, would explain."""
    reason = refuted.reason.removesuffix(f"; assumed: {'; '.join(refuted.assumed)}")
    doubt = f"the file has the count {count.games:,}, and noise in so many games explains that"
    joint = "also" if refuted.code is Code.DOUBTED else "but"
    reason += f"; {joint} {doubt}; if they are its games, say so with {count.remedy}"
    return refuted._replace(code=Code.DOUBTED, reason=reason)


def known_digits(printed: Printed, fact: Fact, more: int = 0) -> Printed:
    """Returns the author's form with `more` decimals, but none that the solver does not know."""
    if printed.decimals is None:
        return printed
    decimals, width = printed.decimals + more, float(fact.high - fact.low)
    if fact.value is not None and width:
        decimals = min(decimals, max(0, math.floor(-math.log10(width)) - 2 * printed.percent))
    return printed if decimals == printed.decimals else replace(printed, decimals=decimals)


def finer(printed: Printed, fact: Fact) -> str:
    """Writes the exact value with two more digits than the author's, as far as they are known."""
    if (known := known_digits(printed, fact, 2)).decimals is None:
        return printed.finer(fact.middle)
    return replace(known, text="%" * known.percent).alike(fact.middle)


def prints_so(printed: Printed, fact: Fact) -> bool:
    """Whether every value within the fact's bounds would be printed like this."""
    return printed.low <= fact.low and fact.high <= printed.high


def _overlapping(claim: Claim, fact: Fact, each: float) -> Judgement:
    printed = claim.printed
    if fact.value is None:
        truth = _truth(printed, fact)
        if prints_so(printed, fact):
            return Judgement(Code.FITS, f"{truth}, which rounds to this")
        allowed = Noise.of(claim)
        if fact.games and allowed and any(allowed):
            words = f"{truth}; {_source_of(claim, allowed)} explains any gap"
            return _within_noise(claim, fact, allowed, each, words)
        return Judgement(Code.TOO_FINE, f"{truth}, and is not known to the printed digits")
    if claim.tolerance and noise.gap(printed, fact):
        words = f"which is within the tolerance of {float(claim.tolerance):g} of its size"
        return Judgement(Code.FITS, f"{_truth(printed, fact)}, {words}")
    if printed.ends:
        return Judgement(Code.FITS, f"{_truth(printed, fact)}, which this allows")
    if printed.decimals is None and fact.low == fact.high == printed.value:
        return Judgement(Code.FITS, "equals the exact value")
    if fact.low != fact.high and printed.unit < fact.high - fact.low:
        return Judgement(Code.FITS, "equals the exact value, to the solver's precision")
    if _is_as_fine_as_a_float(printed) and (fact.high < printed.low or printed.high < fact.low):
        return Judgement(Code.FITS, "equals the exact value, to a float's precision")
    return Judgement(Code.FITS, "the exact value rounds to this")


def _is_as_fine_as_a_float(printed: Printed) -> bool:
    return len(printed.text) > _FEW_DIGITS or (printed.decimals or 0) > _FEW_DIGITS


def _missing(
    claim: Claim, fact: Fact, held: Held, p_holm: float | None, alpha: float, each: float
) -> Judgement:
    truth, allowed = _truth(claim.printed, fact), Noise.of(claim)
    if held.impossible is Code.OUT_OF_RANGE:
        return Judgement(Code.OUT_OF_RANGE, f"{_range(claim, fact)}; {truth}")
    if allowed is None:
        is_headed = claim.origin is Origin.EXACT and (claim.trials or claim.error)
        why = "; a number called exact gets no allowance for noise" if is_headed else ""
        return Judgement(Code.MISSES, f"{truth}, which does not print so{why}")
    source = _source_of(claim, allowed)
    if held.impossible:
        games = counted(allowed.trials or 0, "game")
        return Judgement(Code.NO_SUCH_COUNT, f"no count out of {games} prints so; {truth}")
    if held.p is None or p_holm is None:
        return Judgement(Code.UNKNOWN, f"{truth}, but its sampling error is not known")
    test = f"(p {_p(held.p)}, Holm {_p(p_holm)})"
    if p_holm <= alpha:
        return Judgement(Code.TOO_FAR, f"{truth}, too far for {source} {test}")
    if allowed.se is not None and not allowed.covers(held.gap, each):
        return Judgement(
            Code.NO_TRIALS,
            f"{truth}, too far for {source}; but that error may rest on too few games or events "
            f"to be trusted, and their number is not given ({_REMEDY})",
        )
    if any(allowed):
        return _within_noise(claim, fact, allowed, each, f"{truth}; {source} explains that {test}")
    games = counted(noise.ordinary_games(claim.printed, fact) or noise.FEWEST_GAMES, "game")
    return Judgement(
        Code.NO_TRIALS,
        f"{truth}; that can be noise in a simulation of up to {games}, and their number is not "
        f"given ({_REMEDY})",
    )


def _within_noise(claim: Claim, fact: Fact, allowed: Noise, each: float, words: str) -> Judgement:
    printed = claim.printed
    error = noise.reach(allowed, fact, each) + float(printed.unit / 2 + (fact.high - fact.low) / 2)
    shown = float(f"{error * (100 if printed.percent else 1):.2g}")
    size = f"{shown:,.0f}" if shown >= 10 else f"{shown:#.2g}"
    unit = " points" if printed.percent else ""
    words += f"; an error of up to {size}{unit} would have gone unnoticed"
    return Judgement(Code.NOISE, words, unnoticed=error)


def _truth(printed: Printed, fact: Fact) -> str:
    if fact.games:
        low, high = (printed.finer(_short(end)) for end in (fact.low, fact.high))
        interval = low if low == high else f"{low} to {high}"
        return f"past the solver's limit, {fact.games:,} simulated games give {interval}"
    if fact.value is not None:
        return f"the exact value is {finer(printed, fact)}"
    side = "within {:.2g} of 1" if fact.low else "at most {:.2g}"
    return f"the exact value is {side.format(float(fact.high - fact.low))}"


def _short(end: Fraction) -> Fraction:
    return Fraction(f"{float(end):.6g}")


def _source_of(claim: Claim, allowed: Noise) -> str:
    if allowed.trials:
        return f"noise in {counted(allowed.trials, 'game')}"
    if claim.error is None:
        return f"noise in even {noise.FEWEST_GAMES} games"
    how = f" ({claim.error.taken_as})" if claim.error.taken_as else ""
    over = f" over {claim.runs:,} runs" if claim.runs else ""
    return f"the stated error{over}{how}"


def _range(claim: Claim, fact: Fact) -> str:
    if isinstance(fact, Chance):
        return "a chance lies from 0 to 1"
    if claim.summary == "sd":
        return "a standard deviation is never below 0"
    if fact.most is None:
        return f"no game gives less than {fact.least:,}"
    return f"every game gives from {fact.least:,} to {fact.most:,}"


def _default_rules(claim: Claim) -> tuple[str, ...]:
    params, given = claim.case.params, claim.case.given
    rules = write_changes({n: getattr(params, n) for n in params.VARIANTS if n not in given})
    return (f"the usual rules ({rules}), since no others are given",) if rules else ()


def _p(p: float) -> str:
    return f"= {p:#.2g}" if p >= 1e-15 else "< 1e-15"
