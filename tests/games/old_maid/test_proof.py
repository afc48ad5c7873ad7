"""Each step of games/old_maid/PROOF.md, in its own symbols and in exact arithmetic."""

from collections import Counter
from fractions import Fraction as F  # noqa: N817
from functools import cache
from itertools import combinations
from math import comb, factorial

from oddsaudit.games.old_maid.article.statements import exact_chances
from oddsaudit.games.old_maid.solver.duel import Position, count_deals, drawer_wins
from tests.games.old_maid.shipped import articles_sums, closed_forms

PAIRS = range(81)
EVEN, ODD = PAIRS[::2], PAIRS[1::2]
HALF = F(1, 2)


def hands(p):
    return comb(2 * p + 1, p)


def d(p):
    return (p + 1) * (p + 3)


def r(p):
    return F(comb(p, (p - 1) // 2), hands(p)) if p % 2 else F(0)


def s(p):
    return (p + 4) * r(p)


def c(p):
    return F(1) if p % 2 else HALF


def m(k):
    return HALF - c(k) / (k + 1)


def n(k):
    return HALF + c(k + 1) / (k + 2)


@cache
def t(p, k):
    rest = factorial((p - k) // 2) * factorial((p - k + 1) // 2)
    return F(2**k * factorial(p), factorial(k) * rest)


def with_maid(p):
    return range(p % 2, p + 1, 2)


def without_maid(p):
    return range(1 - p % 2, p + 1, 2)


def x(p):
    return sum((t(p, k) / (k + 1) for k in with_maid(p)), F(0)) / hands(p)


def y(p):
    return sum((t(p, k) / (k + 2) for k in without_maid(p)), F(0)) / hands(p)


def dealer(p):
    return HALF + c(p) * (3 - (p + 4) * r(p)) / d(p)


def holder(p):
    return HALF - c(p) * (2 * p + 3 - (p + 2) * r(p)) / d(p)


def test_the_theorem_is_the_closed_forms_and_what_the_solver_finds():
    for p in PAIRS:
        assert (dealer(p), holder(p)) == closed_forms(p) == exact_chances(p)


def test_the_chances_from_each_position_solve_the_recursion():
    wins = drawer_wins(PAIRS[-1])
    assert (m(0), n(0)) == (0, 1)
    for k in PAIRS[1:]:
        assert m(k) == 1 - n(k - 1) == wins[Position(k, True)]
        assert (k + 1) * n(k) == (1 - n(k)) + k * (1 - m(k - 1))
        assert (k + 2) * n(k) == k + 1 - F(k, 2) + c(k - 1)
        assert n(k) == wins[Position(k, False)]


def test_t_counts_the_hands_of_a_real_deck():
    for p in range(8):
        counted = Counter()
        for hand in combinations([*range(p), *range(p), "maid"], p + 1):
            split = sum(hand.count(rank) == 1 for rank in range(p))
            counted[split, "maid" in hand] += 1
        assert counted == {(k, k in with_maid(p)): t(p, k) for k in range(p + 1)}


def test_the_hands_with_and_without_the_maid_add_up_to_binomial_coefficients():
    for p in PAIRS:
        assert count_deals(p) == {(k, k in with_maid(p)): t(p, k) for k in range(p + 1)}
        assert sum(t(p, k) for k in with_maid(p)) == comb(2 * p, p)
        assert sum(t(p, k) for k in without_maid(p)) == comb(2 * p, p + 1)


def test_both_chances_are_made_of_x_and_y():
    for p in PAIRS:
        assert all(m(k) == HALF - c(p) / (k + 1) for k in with_maid(p))
        assert all(1 - n(k) == HALF - c(p) / (k + 2) for k in without_maid(p))
        assert dealer(p) == HALF + c(p) * (x(p) - y(p))
        assert holder(p) == HALF - c(p) * (x(p) + y(p))


def test_a_divisor_is_absorbed_by_one_more_pair():
    for p in PAIRS:
        assert all(t(p, k) / (k + 1) == t(p + 1, k + 1) / (2 * (p + 1)) for k in range(p + 1))


def test_x_collapses():
    for p in PAIRS:
        missing = t(p + 1, 0) if p % 2 else 0
        assert comb(2 * p + 2, p + 1) == 2 * hands(p)
        assert missing == 2 * r(p) * hands(p)
        assert hands(p) * x(p) == F(2 * hands(p) - missing, 2 * (p + 1))
        assert x(p) == (1 - r(p)) / (p + 1)


def test_y_collapses():
    for p in PAIRS:
        u, v = (F(0), t(p + 2, 0)) if p % 2 else (t(p + 1, 0), t(p + 2, 1))
        once, twice = comb(2 * p + 2, p + 2), comb(2 * p + 4, p + 3)
        assert hands(p) * y(p) == (once - u) / (2 * (p + 1)) - (twice - v) / (4 * (p + 1) * (p + 2))
        assert v == (4 * r(p) * hands(p) * (p + 2) / (p + 3) if p % 2 else 2 * (p + 2) * u)
        assert once == F(2 * hands(p) * (p + 1), p + 2)
        assert twice == F(4 * hands(p) * (2 * p + 3), p + 3)
        assert y(p) == F(1, p + 2) - F(2 * p + 3, (p + 2) * d(p)) + r(p) / d(p) == (p + r(p)) / d(p)


def test_the_articles_terms_count_the_same_hands():
    for p in PAIRS:
        h, odd = divmod(p, 2)
        for k in range(h + 1):
            a = comb(p, h - k + odd) * comb(h + k, 2 * k) * 2 ** (2 * k)
            b = comb(p, h - k) * comb(h + k + odd, 2 * k + 1) * 2 ** (2 * k + 1)
            assert a == t(p, 2 * k)
            assert b == (t(p, 2 * k + 1) if 2 * k < p else 0)
        assert articles_sums(p) == (dealer(p), holder(p))


def test_the_articles_weights_are_the_chances_from_each_position():
    for k in PAIRS:
        assert (1 - m(2 * k), m(2 * k)) == (F(k + 1, 2 * k + 1), F(k, 2 * k + 1))
        assert 1 - n(2 * k + 1) == F(k + 1, 2 * k + 3)
        assert 1 - n(2 * k) == m(2 * k + 1) == F(k, 2 * k + 2)
        assert 1 - m(2 * k + 1) == F(k + 2, 2 * k + 2)


def test_r_falls_fast_enough():
    assert (s(1), s(3), s(5)) == (F(5, 3), F(3, 5), F(15, 77))
    assert F(9, 35) * F(56, 30) < 1
    for p in ODD:
        assert r(p + 2) / r(p) == F((p + 2) ** 2, 4 * (p + 2) ** 2 - 1) <= F(9, 35)
        assert F((p + 6) * (p + 7), (p + 4) * (p + 5)) <= F(56, 30)
        assert (p + 7) * s(p + 2) < (p + 5) * s(p) <= 10


def test_the_dealer_is_ahead_and_the_holder_behind_by_less_and_less():
    for p in PAIRS:
        assert x(p) > 0 <= y(p)
        assert 0 < dealer(p) - HALF <= HALF - holder(p) <= x(p) + y(p)
        assert x(p) + y(p) <= F(2 * p + 3, d(p)) < F(2, p + 1)
        assert dealer(p + 2) < dealer(p)
        assert holder(p + 2) > holder(p)


def test_the_bounds_that_make_each_parity_monotone():
    for p in EVEN:
        assert F(2 * p + 3, d(p)) == F(1, 2 * (p + 1)) + F(3, 2 * (p + 3))
    for p in ODD:
        # Each margin, times (p+1)(p+5), is the quantity that (b) shows to be positive.
        of_dealer = (3 - s(p)) / (p + 1) - F(3, p + 5)
        of_holder = (2 * p + 3 - (p + 2) * r(p)) / (p + 1) - F(2 * p + 7, p + 5)
        assert of_dealer * (p + 1) * (p + 5) == 12 - (p + 5) * s(p) > 0
        assert of_holder * (p + 1) * (p + 5) == (p + 2) * (4 - (p + 5) * r(p)) > 0
        assert (dealer(p) - dealer(p + 2)) * (p + 3) > of_dealer
        assert (holder(p + 2) - holder(p)) * (p + 3) > of_holder


def test_an_odd_count_beats_the_next_always_and_the_previous_from_five_on():
    assert [dealer(p) for p in range(4)] == [1, F(2, 3), F(3, 5), F(3, 5)]
    for p in ODD:
        needed = F(3, 2) * (1 + F(1, p)) * (1 + F(1, p + 2))
        assert p == 1 or 3 - s(p) > F(3, 2)
        assert dealer(p) > dealer(p + 1)
        assert (dealer(p) - dealer(p - 1)) * d(p) == 3 - s(p) - needed
        assert p < 5 or 3 - s(p) >= F(216, 77) > F(72, 35) >= needed
