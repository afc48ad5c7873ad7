"""The article's sums, as its program lists them, and the closed forms that they collapse to.

These are under audit, so they use nothing from the solver.
"""

from fractions import Fraction
from math import comb
from typing import NamedTuple


class Chances(NamedTuple):
    dealer: Fraction
    holder: Fraction


def articles_sums(p: int) -> Chances:
    h, all_deals = p // 2, comb(2 * p + 1, p + 1)
    dealer = holder = Fraction(0)
    for k in range(h + 1):
        if p % 2 == 0:
            a = comb(p, h - k) * comb(h + k, 2 * k) * 2 ** (2 * k)
            b = comb(p, h - k) * comb(h + k, 2 * k + 1) * 2 ** (2 * k + 1) if k < h else 0
            dealer += Fraction(k + 1, 2 * k + 1) * a + Fraction(k + 1, 2 * k + 3) * b
            holder += Fraction(k, 2 * k + 1) * a + Fraction(k + 1, 2 * k + 3) * b
        else:
            a = comb(p, h - k + 1) * comb(h + k, 2 * k) * 2 ** (2 * k)
            b = comb(p, h - k) * comb(h + k + 1, 2 * k + 1) * 2 ** (2 * k + 1)
            dealer += Fraction(k * a + (k + 2) * b, 2 * k + 2)
            holder += Fraction(k * (a + b), 2 * k + 2)
    return Chances(dealer / all_deals, holder / all_deals)


def closed_forms(p: int) -> Chances:
    half, d = Fraction(1, 2), (p + 1) * (p + 3)
    if p % 2 == 0:
        return Chances(half + Fraction(3, 2 * d), half - Fraction(2 * p + 3, 2 * d))
    r = Fraction(comb(p, (p - 1) // 2), comb(2 * p + 1, p))
    return Chances(half + (3 - (p + 4) * r) / d, half - (2 * p + 3 - (p + 2) * r) / d)
