"""What the self-check plays of Old Maid. A test holds it against the shipped configs."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.model.registry import make_case

_METRICS = ("dealer_wins", "maid_holder_wins", "maid_picks", "turns", "pairs_left")
REPORTED = [Subject(make_case("old_maid", {"cards": n}), 10**7, _METRICS) for n in range(1, 52, 2)]
PLANTED_IN = [each for each in REPORTED if each.case.given["pairs"] in ("2", "25")]
REPEATS = {"quick": (5, 3), "full": (50, 20, 10)}
