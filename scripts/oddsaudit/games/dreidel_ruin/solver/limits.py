"""What a case would cost to solve, and the limits on that.

Work is counted in visits to a state and never read from a clock, so that a case has exact values
on every machine or on none. A visit takes about 4 ns in a solve, and half that in a law.
"""

import math
from dataclasses import dataclass

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.theory.values import OutOfReachError, Wanted

MOST_STATES = 12 * 10**6  # each counted once for each player, if their chances are wanted
MOST_WORK = 3 * 10**9  # for the equations
MOST_LAW_WORK = 3 * 10**9  # for each law
_ALLOWED_OVERRUN = 1.5


@dataclass
class Budget:
    """Stops equations that converge far more slowly than the estimate had it."""

    left: float = MOST_WORK * _ALLOWED_OVERRUN

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfReachError("with this top the equations do not settle within the work limit")


def layer_sizes(params: Parameters) -> dict[int, int]:
    """The number of states for each number of players still in."""
    most_held = sum(params.starting_coins) - (params.ante > 0)  # antes keep a coin in the pot
    return {
        players: math.comb(most_held + players, players)
        * (players if antes_by_round(params) else 1)
        for players in range(2, params.players + 1)
    }


def antes_by_round(params: Parameters) -> bool:
    """Whether a state has to say where the round ends."""
    return params.ante_every == "round" and params.ante > 0


def pass_work(states: int) -> int:
    """The work of one pass over so many states, with the overhead of the calls around it."""
    return states + 500


def check_reach(params: Parameters, wanted: Wanted) -> float:
    """Estimates a solve's nanoseconds. Raises OutOfReachError if the equations cost too much."""
    sizes = layer_sizes(params)
    followed = [players * size for players, size in sizes.items()] if wanted.any_of("wins") else []
    states = sum(followed or sizes.values())
    if states > MOST_STATES:
        raise OutOfReachError(
            f"the game has {states:.2e} states, and the solver's limit is {MOST_STATES:.2e}"
        )
    lengths = [*sizes.values()] * wanted.any_of("spins")
    lengths += [sizes[params.players]] * wanted.any_of("first_exit")
    moments = 4 if wanted.spread else 1
    no_winner = [*sizes.values()] * (params.may_have_no_winner and wanted.any_of("no_winner"))
    spins = params.typical_spins()
    iterations = 10 + math.sqrt(spins) + spins / 400  # a fit to fair and loaded tops
    work = iterations * 4 * sum(map(pass_work, followed + no_winner + moments * lengths))
    if work > MOST_WORK:
        raise OutOfReachError(
            f"the game's {states:,} states would take {work:.2e} steps to solve, "
            f"and the solver's limit is {MOST_WORK:.2e}"
        )
    law_work = 25 * spins * sum(size * (2 / players) ** 3 for players, size in sizes.items())
    return 4 * work + 2 * min(law_work, MOST_LAW_WORK) * wanted.laws
