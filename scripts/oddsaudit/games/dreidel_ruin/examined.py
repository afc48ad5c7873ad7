"""What the self-check plays of this game. A test holds it against the shipped configs."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.model.registry import make_case

_SMALL = make_case("dreidel_ruin", {"players": 3, "coins": 3})

REPORTED: list[Subject] = []  # the default report has none
PLANTINGS = {"dreidel_ruin": [Subject(_SMALL, 10**6)]}
