"""What the self-check plays of dreidel. A test holds it against the shipped configs."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.model.registry import make_case

REPORTED = [Subject(make_case("dreidel", {"players": n}), 10**8) for n in range(2, 6)]
PLANTED_IN = [each for each in REPORTED if each.case.params.players == 4]
REPEATS = {"quick": (5, 5, 5), "full": (100, 100, 50, 20, 5)}
