"""A formula has the value that Python would give it in fractions, or is refused at once."""

import math
import random
import re
from fractions import Fraction

import pytest

from oddsaudit.claims.formulas import arithmetic
from oddsaudit.claims.formulas.arithmetic import evaluate
from oddsaudit.claims.formulas.lines import typeset_lines
from oddsaudit.claims.formulas.syntax import parse
from oddsaudit.report.formulas import typeset

FORMS = [
    *(f"{{}} {sign} {{}}" for sign in ("+", "-", "*", "/", "//", "%")),
    *("({})", "-{}", "({})^2", "2^-n * {}", "abs({})", "floor({})/1", "min({}, {})", "max({}, {})"),
    "({} if {} < {} <= 4 or n == 3 else {})",
    "sum(k * {} for k in range(n, 9, 2) if k != 5)/1",
    "comb(n, 2)/1 * {}",
]


def random_formula(chance, depth):
    if not depth:
        return chance.choice(["n", "1", "3", "0.1", "7"])
    form = chance.choice(FORMS)
    return form.format(*(random_formula(chance, depth - 1) for _ in range(form.count("{}"))))


def by_python(text, n):
    in_fractions = re.sub(r"[\d.]+", r"F('\g<0>')", text)
    names = {
        "F": Fraction,
        "n": Fraction(n),
        "floor": math.floor,
        "comb": lambda n, k: math.comb(int(n), int(k)),
    }
    names["range"] = lambda *ends: range(*map(int, ends))
    try:
        return eval(f"F(0) + ({in_fractions.replace('^', '**')})", names)
    except ZeroDivisionError:
        return "division by zero"


def value(text, n=5):
    return evaluate(parse(text, ["n"]), [{"n": n}])[0]


def test_random_formulas_have_pythons_values():
    chance = random.Random(1)
    for _ in range(400):
        text, n = random_formula(chance, 3), chance.randint(2, 6)
        assert value(text, n) == by_python(text, n), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*3^2", 18),
        ("-2^2 + 2^3^2 + 2^-1", Fraction(1017, 2)),
        ("0.1 + 0.2 − 3×1e-1", 0),
        ("h = n//2; A(k, j) = k*h + j; dealer = A(3, n)", 11),
        ("r = 1/(n - 5); 1 if n == 5 else r", 1),
        ("f(x) = x + n; sum(f(n) for n in range(3))", 18),
        ("comb(n, -1) + comb(n, 6) + factorial(n) + ceil(n/2)", 123),
        ("1/(n - 5)", "division by zero"),
        ("0^-1", "division by zero"),
        ("comb(n, n/2)", "comb of a number that is not whole"),
        ("factorial(-n)", "factorial of a negative number"),
        ("sum(1 for k in range(1, 2, 0))", "range has a step of 0"),
    ],
)
def test_a_formula_has_its_value(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("2n + 1", "a * is missing in '2n'"),
        ("(n+1)(n+3)", "a * is missing"),
        ("n(n+1)", "a * is missing"),
        ("n!", "factorial(n)"),
        ("(n + 1", "1 opening brackets and 0 closing"),
        ("n +", "ends too early"),
        ("p + 1", "or start with 'p = n;'"),
        ("binom(n, 2)", "unknown function 'binom'"),
        ("comb(n)", "takes 2 arguments, not 1"),
        ("sum(range(n))", "a sum is written"),
        ("n = 2; n", "has a meaning already"),
        ("f(x) = f(x); f(1)", "unknown function 'f'"),
        ("n.real", "not arithmetic"),
        ("n.conjugate()", "not arithmetic"),
        ("'n'", "not arithmetic"),
        ("n²", "not arithmetic"),
        ("[n][0]", "not arithmetic"),
        ("True", "must be a number"),
        ("1e999", "must be a number"),
        ("2^0.5", "not whole"),
        ("-" * 4000 + "1", "nested more than"),
        ("(" * 2000 + "1" + ")" * 2000, "nested more than"),
        ("1" + "+1" * 2000, "nested more than"),
        ("1" * 6000, "more than 5,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_a_formula_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "(1/3)^-(10^99)",
        "factorial(10^9)",
        "comb(10^9, 10^8)",
        "a = 9^9999; b = a*a*a*a; c = b*b*b*b; c*c",
        "sum(k for k in range(10^30))",
        "sum(sum(sum(1 for i in range(999)) for j in range(999)) for k in range(999))",
        "sum(factorial(k) for k in range(9999))",
        "f0(x) = x;" + "".join(f"f{n + 1}(x) = f{n}(x) + f{n}(x);" for n in range(30)) + "f30(1)",
    ],
    ids=range(9),
)
def test_a_costly_formula_is_refused_before_the_work_is_done(text, monkeypatch):
    operations, bits = [], arithmetic._bits
    monkeypatch.setattr(arithmetic, "_bits", lambda x: operations.append(1) or bits(x))
    with pytest.raises(ValueError, match=r"more than [\d,]+ (digits|steps)"):
        value(text)
    assert len(operations) < 10_000


def test_a_range_too_long_for_its_formula_is_refused():
    with pytest.raises(ValueError, match="narrow the range"):
        evaluate(parse("sum(k for k in range(10^5))", ["n"]), [{"n": n} for n in range(1000)])


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1 - (n - 1)", r"1-\left(n-1\right)"),
        ("(-n)^2 - -n^2", r"\left(-n\right)^{2}-\left(-n^{2}\right)"),
        ("(2^n)^3", r"\left(2^{n}\right)^{3}"),
        ("2*3 * (1/2) * n", r"2\cdot 3\cdot \frac{1}{2} n"),
        ("(1/2)^n", r"\left(\frac{1}{2}\right)^{n}"),
        ("factorial(2*n)", r"\left(2 n\right)!"),
        (
            "sum(k + 1 for k in range(1, n + 1))*2",
            r"\left(\sum_{k=1}^{n}\left(k+1\right)\right)\cdot 2",
        ),
        ("sum(k for k in range(n))", r"\sum_{k=0}^{n-1}k"),
    ],
)
def test_typeset_brackets_keep_the_meaning(text, latex):
    assert typeset_lines(parse(text, ["n"]), "x")[1] == [rf"\text{{x}}={latex}"]


def test_any_formula_can_be_typeset():
    chance = random.Random(2)
    texts = [f"a_b = {random_formula(chance, 2)}; comb(a_b/2, abs(abs(n)))" for _ in range(5)]
    for text in [*texts, "2^" * 30 + "n", "comb(n, " * 6 + "n" + ")" * 6]:
        definitions, formula = typeset_lines(parse(text, ["n"]), "x")
        assert all("image/svg+xml" in typeset(line) for line in definitions + formula)


def test_a_deep_part_gets_a_name_and_a_line_of_its_own():
    _, lines = typeset_lines(parse("2^" * 7 + "n", ["n"]), "x")
    assert lines == [r"\text{x}=2^{2^{2^{2^{2^{\Phi_{1}}}}}}", r"\Phi_{1}=2^{2^{n}}"]
