"""Plays one shard."""

import sys
from pathlib import Path

from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment
from oddsaudit.simulation.shards import play_shard, write_shard


def run(output: str, case: str, trials: str, seed: str, number: str, start: str, stop: str) -> None:
    # Numba would load SciPy's linear algebra just to see if it is there: a fifth of a short job.
    sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]
    experiment = Experiment(parse_identity(case), int(trials), int(seed), run=int(number))
    write_shard(Path(output), experiment, play_shard(experiment, range(int(start), int(stop))))
