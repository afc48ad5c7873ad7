"""Which circles the solver takes on. This needs none of the libraries that are slow to import."""

from oddsaudit.games.old_maid.solver.circle_positions import Circle
from oddsaudit.theory.values import OutOfReachError

_MOST_MILLIONS_OF_POSITIONS = 1.5  # with every law, about half a minute and 600 MB


def check_reach(circle: Circle) -> float:
    """Estimates the number of positions. Raises OutOfReachError if they are too many."""
    millions = circle.estimated_positions() / 1e6
    if millions > _MOST_MILLIONS_OF_POSITIONS:
        size = f"about {millions:.3g} million" if millions < 500 else "over 500 million"
        raise OutOfReachError(
            f"the game has {size} positions, "
            f"and the solver's limit is {_MOST_MILLIONS_OF_POSITIONS} million"
        )
    if _largest_weight(circle) >= 2**63:
        raise OutOfReachError("the deck has too many ranks for the solver to count its deals")
    return millions * 1e6


def _largest_weight(circle: Circle) -> int:
    """A bound on the weights of `circle_deal`. Those of ranks with two holders grow fastest.

    Such a rank's other pair goes to a holder with the weight 1, or to another seat with 3.
    """
    return int((2 + 3 * (circle.players - 2)) ** circle.ranks) if circle.copies == 4 else 1
