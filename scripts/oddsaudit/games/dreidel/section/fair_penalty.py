"""The penalty, if there is one, at which every seat has exactly the same mean winnings.

Every pot and every gain is linear in the penalty, so seat k's mean is aₖ + bₖ·penalty. The exact
means at two penalties give the a and b, and a fair penalty is a point that all these lines share.
"""

from fractions import Fraction

from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.solver import solve
from oddsaudit.theory.values import Wanted

_MEAN_WINNINGS = Wanted(frozenset({"winnings"}), spread=False, laws=False)


def fair_penalty(params: Parameters) -> Fraction | None:
    """Finds the penalty that gives all seats the same mean winnings, or None if none does.

    All other rules are as in `params`. If every penalty is fair, that of `params` is returned.
    """
    leads = _leads_over_seat_1(params, penalty=0)
    at_one = _leads_over_seat_1(params, penalty=1)
    lines = [(lead, later - lead) for lead, later in zip(leads, at_one, strict=True)]
    penalty = next((-lead / slope for lead, slope in lines if slope), params.penalty)
    is_fair = all(lead + slope * penalty == 0 for lead, slope in lines)
    return penalty if is_fair and penalty >= 0 else None


def _leads_over_seat_1(params: Parameters, penalty: int) -> list[Fraction]:
    """How much more each seat wins on average than seat 1, at this penalty."""
    solution = solve(params.model_copy(update={"penalty": Fraction(penalty)}), _MEAN_WINNINGS)
    means = [Fraction(value.mean) for key, value in solution.items() if key.metric == "winnings"]
    return [mean - means[0] for mean in means]
