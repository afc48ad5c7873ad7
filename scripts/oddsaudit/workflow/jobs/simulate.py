"""Plays one shard."""

from pathlib import Path

from oddsaudit.games.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment
from oddsaudit.simulation.shards import play_shard, write_shard


def run(output: str, case: str, trials: str, seed: str, number: str, start: str, stop: str) -> None:
    experiment = Experiment(parse_identity(case), int(trials), int(seed), run=int(number))
    write_shard(Path(output), experiment, play_shard(experiment, range(int(start), int(stop))))
