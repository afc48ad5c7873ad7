"""Puts a checked formula into words, for the terminal, the sheet and the report alike."""

from decimal import Decimal
from fractions import Fraction
from itertools import chain

from pydantic import BaseModel

from oddsaudit.base.wording import counted
from oddsaudit.claims.formulas.checking import FLOAT_TOLERANCE, CheckedFormula, as_fraction
from oddsaudit.claims.formulas.lines import typeset_lines
from oddsaudit.claims.formulas.patterns import patterns
from oddsaudit.claims.statements import OWN_SOURCE, Statement
from oddsaudit.theory.values import Number

_MOST_COUNTEREXAMPLES = 5
_LONGEST_FRACTION = 24


class Counterexample(BaseModel):
    """Holds one case where a formula fails, with both values and the error as text to show."""

    case: str
    formula: str
    exact: str
    error: str


class Outcome(BaseModel):
    """Holds all that is shown of a checked formula, as text."""

    game: str
    metric: str
    title: str
    text: str
    latex: list[str]  # line by line, the definitions first
    checked: str  # "0 to 300 pairs"
    holds: bool
    finding: str  # "It fails for 150 of 301 values."
    remarks: list[str]  # the largest error, and any pattern
    counterexamples: list[Counterexample]  # the first few

    @property
    def sentences(self) -> str:
        """Joins the finding and the remarks into one paragraph."""
        return " ".join([self.finding, *self.remarks])


def outcome_of(checked: CheckedFormula) -> Outcome:
    """Describes a checked formula: whether it holds, any pattern, and the first counterexamples."""
    formula = checked.formula
    return Outcome(
        game=formula.game,
        metric=formula.metric,
        title=formula.title,
        text=formula.text,
        latex=list(chain(*typeset_lines(formula.expression, formula.metric))),
        checked=formula.range_in_words,
        holds=not checked.failures,
        finding=_finding(checked),
        remarks=[*_largest_error(checked), *patterns(checked)],
        counterexamples=[
            Counterexample(
                case=formula.in_words(each.point),
                formula=_shown(each.given),
                exact=_shown(each.exact),
                error="" if each.error is None else _decimal(each.error, 3),
            )
            for each in checked.failures[:_MOST_COUNTEREXAMPLES]
        ],
    )


def statement_of(checks: list[CheckedFormula], source: str, name: str, words: str) -> Statement:
    """Sums up formulas that were checked over the same range as one row of statements.csv."""
    failures = dict.fromkeys(
        check.formula.label(each.point) for check in checks for each in check.failures
    )
    detail = " ".join(dict.fromkeys(pattern for check in checks for pattern in patterns(check)))
    return Statement(source, name, words, checks[0].formula.range_in_words, list(failures), detail)


def own_statements(checks: list[CheckedFormula]) -> list[tuple[str, Statement]]:
    """Turns each of a config's checked formulas into a row of statements.csv, with its game."""
    statements = []
    for number, check in enumerate(checks, 1):
        formula = check.formula
        name, words = f"formula_{number}", f"{formula.metric} = {formula.text}"
        statements.append((formula.game, statement_of([check], OWN_SOURCE, name, words)))
    return statements


def _finding(checked: CheckedFormula) -> str:
    """Says in a sentence whether the formula holds, for which cases, and how precisely."""
    count, scope = len(checked.comparisons), checked.formula.range_in_words
    if checked.failures:
        return f"For {scope}, it fails at {len(checked.failures):,} of {counted(count, 'value')}."
    values = f"all {count:,} values agree" if count > 1 else "the one value agrees"
    if any(each.tolerance for each in checked.comparisons):
        digits = len(str(FLOAT_TOLERANCE.denominator)) - 1
        return f"It holds for {scope}: {values} to about {digits} digits, as the solver has floats."
    return f"It holds for {scope}: {values} exactly, in fractions."


def _largest_error(checked: CheckedFormula) -> list[str]:
    """Returns a sentence on the largest error and its case, or nothing if there is no error."""
    errors = [(each.error, each) for each in checked.failures if each.error is not None]
    if not errors:
        return []
    error, worst = max(errors, key=lambda pair: abs(pair[0]))
    case = checked.formula.in_words(worst.point)
    return [f"The largest error is {_decimal(error, 3)}, for {case}."]


def _shown(number: Number | str) -> str:
    """Writes a value for a reader: a short fraction with its decimal, or else ten digits."""
    if isinstance(number, str):
        return f"undefined: {number}"
    fraction, decimal = as_fraction(number), _decimal(Fraction(number), 10)
    if not fraction or len(fraction) > _LONGEST_FRACTION:
        return decimal
    fraction = fraction.replace("-", "−")
    return f"{fraction} ({_decimal(Fraction(number), 6)})" if "/" in fraction else fraction


def _decimal(number: Fraction, digits: int) -> str:
    """Writes a fraction to so many significant digits, even one outside the range of floats."""
    return f"{Decimal(number.numerator) / number.denominator:.{digits}g}".replace("-", "−")
