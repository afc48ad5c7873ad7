"""What the self-check plays of dreidel. A test holds it against the shipped configs."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.model.registry import make_case

_WOODEN = make_case("dreidel", {"players": 4, "nun": 302, "gimel": 109, "hay": 255, "shin": 134})
_TWO_ROUNDS = make_case("dreidel", {"players": 4, "penalty": 2, "stop_after": 8})

REPORTED = [Subject(make_case("dreidel", {"players": n}), 10**8) for n in range(2, 6)]
PLANTINGS = {
    "dreidel": [each for each in REPORTED if each.case.params.players == 4],
    "dreidel_any_top": [Subject(_WOODEN, 10**7, ("winnings",))],
    "dreidel_fixed_spins": [Subject(_TWO_ROUNDS, 10**7)],
}
