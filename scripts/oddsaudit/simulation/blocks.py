"""Seeded blocks of games. A block's result depends on the seed, the case and its number alone."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from oddsaudit.base.files import digest
from oddsaudit.model.game import Case, GameParameters
from oddsaudit.model.registry import load_part
from oddsaudit.simulation.tally import Tally

Simulator = Callable[[GameParameters, int, np.random.Generator], Tally]

DEFAULT_SEED = 1
MAX_SEED = 2**128 - 1
MAX_TRIALS = 10**13
_FIRST_BLOCK = 256
_BLOCK_NANOSECONDS = 5e7


class Purpose(IntEnum):
    """Keeps apart the random streams of work that must be independent."""

    SWEEP = 0
    AUDIT = 1
    PLANTED_BUGS = 2
    CALIBRATION = 3
    SECOND_LOOK = 4
    CHECK = 9


@dataclass(frozen=True)
class Experiment:
    """So many games of one case, on the streams of one seed and run."""

    case: Case
    trials: int
    seed: int = DEFAULT_SEED
    run: int = 0
    purpose: Purpose = Purpose.SWEEP

    @cached_property
    def block_size(self) -> int:
        """The games in a full block: a power of two that takes a fraction of a second."""
        games = _BLOCK_NANOSECONDS / self.case.params.nominal_nanoseconds()
        return 1 << min(max(int(math.log2(games)), 0), 22)

    @property
    def blocks(self) -> range:
        """The numbers of all the blocks that it takes to play the games."""
        return range(bisect_left(range(self.trials), self.trials, key=self.games_before))

    @property
    def seconds(self) -> float:
        """Roughly how long all the games take, by an estimate that is the same everywhere."""
        return self.trials * self.case.params.nominal_nanoseconds() / 1e9

    def games_before(self, block: int) -> int:
        """Counts the games in all blocks before this one.

        The first blocks double in size, so that the report can show an estimate converging.
        """
        smallest = min(_FIRST_BLOCK, self.block_size)
        doublings = (self.block_size // smallest).bit_length() - 1
        if block > doublings:
            return min(self.trials, (block - doublings) * self.block_size)
        return min(self.trials, smallest << (block - 1)) if block else 0

    def games_in(self, block: int) -> int:
        return self.games_before(block + 1) - self.games_before(block)

    def stream(self, block: int) -> np.random.Generator:
        """Makes the random generator of one block, which is independent of all others."""
        # SeedSequence joins the key's 32-bit words, so each part gets a fixed number of them.
        case_hash = int(digest(self.case.identity)[:16], 16)
        key = (int(self.purpose), self.run, *divmod(case_hash, 2**32), *divmod(block, 2**32))
        return np.random.Generator(
            np.random.SFC64(np.random.SeedSequence(self.seed, spawn_key=key))
        )


def play_blocks(
    experiment: Experiment, blocks: Iterable[int], simulator: Simulator | None = None
) -> Iterator[Tally]:
    """Plays each block and yields its tally, with the game's simulator unless another is given."""
    case = experiment.case
    simulate = simulator or load_part(case.game, "simulator").simulate
    for block in blocks:
        yield simulate(case.params, experiment.games_in(block), experiment.stream(block))


def play(experiment: Experiment, simulator: Simulator | None = None) -> Tally:
    """Plays all of an experiment in this process, and returns the tally of all its games."""
    return sum(play_blocks(experiment, experiment.blocks, simulator), Tally(0))
