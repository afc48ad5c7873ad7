"""Makes the bugs that any simulator can have, which bias nothing but make games dependent."""

from copy import deepcopy
from functools import partial

import numpy as np

from oddsaudit.agreement.bugs import TOO_SMALL, Bug
from oddsaudit.model.game import GameParameters, Kind
from oddsaudit.model.registry import load_part
from oddsaudit.selfcheck.design import Planting
from oddsaudit.simulation.blocks import Experiment, Simulator
from oddsaudit.simulation.tally import Tally


def dependence_bugs(planting: Planting) -> list[Bug]:
    """Returns two bugs that make the real simulator reuse its random bits.

    There are none if the case has no distribution, since only that is tested for dependence.
    """
    metrics = planting.subjects[0].case.metrics.values()
    if not any(metric.kind is Kind.DISTRIBUTION for metric in metrics):
        return []
    name, game = planting.name, planting.game
    right = load_part(game, "simulator").simulate
    reused, same = "Each block uses its random bits twice", "All blocks have the same stream"
    return [
        Bug(50, f"{name}_bits_reused", game, reused, partial(_twice, right), excuse=TOO_SMALL),
        Bug(51, f"{name}_one_stream", game, same, right, _OneStream, excuse=TOO_SMALL),
    ]


def _twice(
    simulate: Simulator, params: GameParameters, games: int, rng: np.random.Generator
) -> Tally:
    """Plays the games in two halves that both start from the same random bits."""
    halves = filter(None, (games // 2, games - games // 2))
    return sum((simulate(params, half, deepcopy(rng)) for half in halves), Tally(0))


class _OneStream(Experiment):
    """Is an experiment with a bug: every block of games gets the same random stream."""

    def stream(self, block: int) -> np.random.Generator:
        return super().stream(0)
