"""What the self-check plays of Old Maid. A test holds it against the shipped configs."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.model.registry import make_case

_METRICS = ("dealer_wins", "maid_holder_wins", "maid_picks", "turns", "pairs_left")
_CIRCLE = make_case("old_maid", {"players": 3, "deck": "joker"})

REPORTED = [Subject(make_case("old_maid", {"cards": n}), 10**7, _METRICS) for n in range(1, 52, 2)]
PLANTINGS = {
    "old_maid": [each for each in REPORTED if each.case.given["pairs"] in ("2", "25")],
    "old_maid_circle": [Subject(_CIRCLE, 10**6, ("loses", "first_out", "turns"))],
}
