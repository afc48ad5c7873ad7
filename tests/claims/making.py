"""Claims for tests, written as an author would print them."""

from fractions import Fraction

from oddsaudit.claims.table import audit_claims
from oddsaudit.model.claim import Claim, StatedError
from oddsaudit.model.game import Key
from oddsaudit.model.printed import Printed
from oddsaudit.model.registry import parse_case
from oddsaudit.model.tables import records


def printed(text):
    digits = text.replace(",", ".").removesuffix("%").strip()
    percent = text.endswith("%")
    decimals = None if "/" in digits else len(digits.partition(".")[2])
    return Printed(text, Fraction(digits) / 100**percent, decimals, percent)


def claim(case, metric, text, seat=None, level=None, trials=None, source="author", se=None, **more):
    game, _, label = case.partition(" ")
    error = None if se is None else StatedError(Fraction(str(se)))
    key = Key(metric, seat)
    return Claim(
        source, parse_case(game, label), key, level, printed(text), trials, error=error, **more
    )


def audited(*args, **kwargs):
    """The audit's row for one claim, with the cells of its judgement."""
    table, [judgement], _ = audit_claims([claim(*args, **kwargs)])
    return records(table)[0] | {"code": judgement.code, "unnoticed": judgement.unnoticed}


def table_of(claims):
    return audit_claims(claims).table
