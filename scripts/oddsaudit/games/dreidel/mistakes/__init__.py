"""The known mistakes of programs that play one pot of dreidel."""

from functools import partial
from typing import Any

import numpy as np

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.games.dreidel.mistakes.player import DreidelFault, amounts, simulate
from oddsaudit.simulation.blocks import Experiment


class _StreamUsedTwice(Experiment):
    """An experiment whose last block repeats the random stream of the block before."""

    def stream(self, block: int) -> np.random.Generator:
        return super().stream(block - 1 if block == self.blocks[-1] > 0 else block)


def _bug(
    number: int, name: str, fault: DreidelFault, description: str, cap: int = 0, **more: Any
) -> Bug:
    simulator, values = partial(simulate, fault, cap), partial(amounts, fault, cap)
    return Bug(number, name, "dreidel", description, simulator, amounts=values, **more)


def _cut_short(cap: int) -> Bug:
    """Make the bug that stops a game after so many spins."""
    return _bug(
        10,
        "cut_short",
        DreidelFault.CUT_SHORT,
        f"Games are cut at {cap:,} spins",
        cap,
        look_for="A loop over a fixed number of spins. Only a gimel may end a game.",
        with_cap=_cut_short,
    )


_HALVE = "Hay takes exactly half, so keep the pot as a float and divide with /."

BUGS = (
    _bug(7, "dreidel_control", DreidelFault.NONE, "No bug (control)", is_control=True),
    _bug(
        8,
        "half_pot_rounded",
        DreidelFault.HALF_POT_ROUNDED,
        "Half the pot is rounded up",
        look_for=f"A ceil, or (pot + 1) // 2. {_HALVE}",
    ),
    _bug(
        9,
        "shin_unpaid",
        DreidelFault.SHIN_UNPAID,
        "Shin costs nothing",
        look_for="The branch for shin: it must move the penalty from the spinner to the pot.",
        same_as=lambda _: {"penalty": 0},
    ),
    _cut_short(20),
    _bug(
        11,
        "loaded_top",
        DreidelFault.LOADED_TOP,
        "Gimel is 0.1% too likely, at 25.025%",
        look_for="How a random number becomes a face: a <= for a <, or a remainder that is uneven.",
        excuse=TOO_SMALL,
    ),
    _bug(
        12,
        "stream_used_twice",
        DreidelFault.NONE,
        "The last two blocks share a random stream",
        experiment=_StreamUsedTwice,
    ),
    _bug(
        13,
        "half_pot_floored",
        DreidelFault.HALF_POT_FLOORED,
        "Half the pot is rounded down",
        look_for=f"A division of whole numbers, such as pot // 2. {_HALVE}",
    ),
    _bug(
        14,
        "shin_vanishes",
        DreidelFault.SHIN_VANISHES,
        "Shin is paid, but not into the pot",
        look_for="The branch for shin: what the spinner loses must be added to the pot.",
    ),
    _bug(
        15,
        "net_of_ante",
        DreidelFault.NET_OF_ANTE,
        "Winnings are net of the ante",
        look_for="Winnings that start below 0. Here they leave the ante out, so add it back, or "
        "give each of these columns the meaning net with --column.",
    ),
    _bug(
        16,
        "second_seat_starts",
        DreidelFault.SECOND_SEAT_STARTS,
        "Seat 2 spins first",
        look_for="A turn that passes on before the first spin, or an index that starts at 1.",
    ),
    _bug(
        17,
        "gimel_uncounted",
        DreidelFault.LAST_SPIN_UNCOUNTED,
        "The last spin is not counted",
        look_for="A loop that is left before the count goes up. The gimel is a spin too.",
        applies_to=lambda params: params.stop_after is None,
    ),
    _bug(
        22,
        "faces_mixed_up",
        DreidelFault.FACES_MIXED_UP,
        "Hay and shin have each other’s weights",
        look_for="A list of weights that is in another order than the list of faces.",
        applies_to=lambda params: params.hay != params.shin,
    ),
    _bug(
        35,
        "pot_left_empty",
        DreidelFault.POT_LEFT_EMPTY,
        "Nobody antes after a gimel",
        look_for="The branch for gimel: when play goes on, everyone antes again.",
        applies_to=lambda params: params.stop_after is not None,
    ),
)
