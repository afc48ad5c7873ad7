"""The known mistakes of programs that play one pot of dreidel."""

from functools import partial

import numpy as np

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.games.dreidel.mistakes.player import Fault, simulate
from oddsaudit.simulation.blocks import Experiment

_NO_BIAS = (
    "Repeated games bias no estimate. They only make its spread a little larger than the tests "
    "assume, and more games do not help. The way in which streams are seeded has to prevent this."
)


class _StreamUsedTwice(Experiment):
    def stream(self, block: int) -> np.random.Generator:
        return super().stream(block - 1 if block == self.blocks[-1] > 0 else block)


def _bug(number: int, name: str, description: str, fault: Fault, excuse: str | None = None) -> Bug:
    return Bug(number, name, "dreidel", description, partial(simulate, fault), excuse=excuse)


_RIGHT = partial(simulate, Fault.NONE)

BUGS = (
    Bug(7, "dreidel_control", "dreidel", "No bug (control)", _RIGHT, is_control=True),
    _bug(8, "half_pot_rounded", "Half the pot is rounded up", Fault.HALF_POT_ROUNDED),
    _bug(9, "shin_unpaid", "Shin costs nothing", Fault.SHIN_UNPAID),
    _bug(10, "cut_short", "Games are cut at 20 spins", Fault.CUT_SHORT),
    _bug(11, "loaded_top", "Gimel is 0.1% too likely, at 25.025%", Fault.LOADED_TOP, TOO_SMALL),
    Bug(
        12,
        "stream_used_twice",
        "dreidel",
        "The last two blocks share a random stream",
        _RIGHT,
        experiment=_StreamUsedTwice,
        excuse=_NO_BIAS,
    ),
)
