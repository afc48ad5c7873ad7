"""Gives the verdict on one number, with the reason in words."""

import math
from dataclasses import replace
from fractions import Fraction

from oddsaudit.base.wording import counted
from oddsaudit.claims import noise
from oddsaudit.claims.noise import Miss, Noise
from oddsaudit.claims.verdicts import IN_DOUBT, Code, Judgement, Verdict
from oddsaudit.model.claim import Claim, Origin, UnreadCount
from oddsaudit.model.printed import Printed
from oddsaudit.model.variants import write_changes
from oddsaudit.theory.facts import Chance, Fact

_FEW_DIGITS = 10
_REMEDY = "say it with --trials, or in a column trials"


def judge(
    claim: Claim, fact: Fact, miss: Miss, p_holm: float | None, alpha: float, level: float
) -> Judgement:
    """Returns the verdict on one claim, with its reason and what was assumed in reading it.

    A claim whose reading is in doubt is never refuted. `alpha` is the significance level of the
    whole source, which `p_holm` is compared with, and `level` is this number's share of it.
    """
    if miss.gap == 0:
        found = _judge_overlap(claim, fact, level)
    else:
        found = _judge_gap(claim, fact, miss, p_holm, alpha, level)
    if found.verdict is not Verdict.REFUTED:
        if claim.doubt and found.verdict is not Verdict.UNDECIDABLE:
            found = found._replace(reason=f"{found.reason}{IN_DOUBT}{claim.doubt}")
        return found._replace(assumed=claim.assumed) if claim.assumed else found
    if claim.doubt:
        reason = f"{found.reason}; but {claim.doubt}"
        return found._replace(code=Code.DOUBTED, reason=reason, assumed=claim.assumed)
    assumed = claim.assumed + (() if miss.impossible else _default_rules(claim))
    reason = f"{found.reason}; assumed: {'; '.join(assumed)}" if assumed else found.reason
    return found._replace(reason=reason, assumed=assumed)


def doubted_by_count(refuted: Judgement, count: UnreadCount) -> Judgement:
    """Turns a refutation into "undecidable", naming the count of games that would explain it."""
    reason = refuted.reason.removesuffix(f"; assumed: {'; '.join(refuted.assumed)}")
    doubt = f"the file has the count {count.games:,}, and noise in so many games explains that"
    link = "also" if refuted.code is Code.DOUBTED else "but"
    reason += f"; {link} {doubt}; if they are its games, say so with {count.remedy}"
    return refuted._replace(code=Code.DOUBTED, reason=reason)


def known_digits(printed: Printed, fact: Fact, more: int = 0) -> Printed:
    """Returns `printed` with `more` decimal places, but no more than the true value is known to."""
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
    """Tells whether every value within the true value's bounds rounds to the printed number."""
    return printed.low <= fact.low and fact.high <= printed.high


def _judge_overlap(claim: Claim, fact: Fact, level: float) -> Judgement:
    """Judges a number whose printed range holds the true value, or overlaps its bounds."""
    printed = claim.printed
    if fact.value is None:
        truth = _truth_in_words(printed, fact)
        if prints_so(printed, fact):
            return Judgement(Code.FITS, f"{truth}, which rounds to this")
        allowed = Noise.of(claim)
        if fact.games and allowed and allowed.has_size:
            words = f"{truth}; {_noise_in_words(claim, allowed)} explains any gap"
            return _within_noise(claim, fact, allowed, level, words)
        return Judgement(Code.TOO_FINE, f"{truth}, and is not known to the printed digits")
    if claim.tolerance and noise.gap(printed, fact):
        words = f"which is within the tolerance of {float(claim.tolerance):g} of its size"
        return Judgement(Code.FITS, f"{_truth_in_words(printed, fact)}, {words}")
    if printed.ends:
        return Judgement(Code.FITS, f"{_truth_in_words(printed, fact)}, which this allows")
    if printed.decimals is None and fact.low == fact.high == printed.value:
        return Judgement(Code.FITS, "equals the exact value")
    if fact.low != fact.high and printed.unit < fact.high - fact.low:
        return Judgement(Code.FITS, "equals the exact value, to the solver's precision")
    if _is_as_fine_as_a_float(printed) and (fact.high < printed.low or printed.high < fact.low):
        return Judgement(Code.FITS, "equals the exact value, to a float's precision")
    return Judgement(Code.FITS, "the exact value rounds to this")


def _is_as_fine_as_a_float(printed: Printed) -> bool:
    """Tells whether a number has so many digits that floating-point error may show in them."""
    return len(printed.text) > _FEW_DIGITS or (printed.decimals or 0) > _FEW_DIGITS


def _judge_gap(
    claim: Claim, fact: Fact, miss: Miss, p_holm: float | None, alpha: float, level: float
) -> Judgement:
    """Judges a number that rounding does not explain: refuted, within noise, or undecidable."""
    truth, allowed = _truth_in_words(claim.printed, fact), Noise.of(claim)
    if miss.impossible is Code.OUT_OF_RANGE:
        return Judgement(Code.OUT_OF_RANGE, f"{_range_in_words(claim, fact)}; {truth}")
    if allowed is None:
        is_headed = claim.origin is Origin.EXACT and (claim.trials or claim.error)
        why = "; a number called exact gets no allowance for noise" if is_headed else ""
        return Judgement(Code.MISSES, f"{truth}, which does not print so{why}")
    source = _noise_in_words(claim, allowed)
    if miss.impossible:
        games = counted(allowed.trials or 0, "game")
        return Judgement(Code.NO_SUCH_COUNT, f"no count out of {games} prints so; {truth}")
    if miss.p is None or p_holm is None:
        return Judgement(Code.UNKNOWN, f"{truth}, but its sampling error is not known")
    test = f"(p {_p_in_words(miss.p)}, Holm {_p_in_words(p_holm)})"
    if p_holm <= alpha:
        return Judgement(Code.TOO_FAR, f"{truth}, too far for {source} {test}")
    if allowed.se is not None and not allowed.covers(miss.gap, level):
        return Judgement(
            Code.NO_TRIALS,
            f"{truth}, too far for {source}; but that error may rest on too few games or events "
            f"to be trusted, and their number is not given ({_REMEDY})",
        )
    if allowed.has_size:
        return _within_noise(claim, fact, allowed, level, f"{truth}; {source} explains that {test}")
    games = counted(noise.ordinary_games(claim.printed, fact) or noise.FEWEST_GAMES, "game")
    return Judgement(
        Code.NO_TRIALS,
        f"{truth}; that can be noise in a simulation of up to {games}, and their number is not "
        f"given ({_REMEDY})",
    )


def _within_noise(claim: Claim, fact: Fact, allowed: Noise, level: float, words: str) -> Judgement:
    """Returns the verdict "within noise", adding to `words` how large an error would pass."""
    printed = claim.printed
    error = noise.largest_passing_gap(allowed, fact, level) + float(
        printed.unit / 2 + (fact.high - fact.low) / 2
    )
    shown = float(f"{error * (100 if printed.percent else 1):.2g}")
    size = f"{shown:,.0f}" if shown >= 10 else f"{shown:#.2g}"
    unit = " points" if printed.percent else ""
    words += f"; an error of up to {size}{unit} would have gone unnoticed"
    return Judgement(Code.NOISE, words, unnoticed=error)


def _truth_in_words(printed: Printed, fact: Fact) -> str:
    """Says what the true value is, in the author's notation: "the exact value is 54.286%"."""
    if fact.games:
        low, high = (printed.finer(_to_six_digits(end)) for end in (fact.low, fact.high))
        interval = low if low == high else f"{low} to {high}"
        return f"past the solver's limit, {fact.games:,} simulated games give {interval}"
    if fact.value is not None:
        return f"the exact value is {finer(printed, fact)}"
    side = "within {:.2g} of 1" if fact.low else "at most {:.2g}"
    return f"the exact value is {side.format(float(fact.high - fact.low))}"


def _to_six_digits(end: Fraction) -> Fraction:
    return Fraction(f"{float(end):.6g}")


def _noise_in_words(claim: Claim, allowed: Noise) -> str:
    """Names the allowance that a number gets: "noise in 1,000 games" or "the stated error"."""
    if allowed.trials:
        return f"noise in {counted(allowed.trials, 'game')}"
    if claim.error is None:
        return f"noise in even {noise.FEWEST_GAMES} games"
    how = f" ({claim.error.taken_as})" if claim.error.taken_as else ""
    over = f" over {claim.runs:,} runs" if claim.runs else ""
    return f"the stated error{over}{how}"


def _range_in_words(claim: Claim, fact: Fact) -> str:
    """Says which values are possible at all: "a chance lies from 0 to 1"."""
    if isinstance(fact, Chance):
        return "a chance lies from 0 to 1"
    if claim.summary == "sd":
        return "a standard deviation is never below 0"
    if fact.most is None:
        return f"no game gives less than {fact.least:,}"
    return f"every game gives from {fact.least:,} to {fact.most:,}"


def _default_rules(claim: Claim) -> tuple[str, ...]:
    """Returns a note that names the rules which the author left unstated, or nothing if none."""
    params, given = claim.case.params, claim.case.given
    rules = write_changes({n: getattr(params, n) for n in params.VARIANTS if n not in given})
    return (f"the usual rules ({rules}), since no others are given",) if rules else ()


def _p_in_words(p: float) -> str:
    """Writes a p-value with its sign: "= 0.031" or "< 1e-15"."""
    return f"= {p:#.2g}" if p >= 1e-15 else "< 1e-15"
