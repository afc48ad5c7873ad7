"""Plays one shard."""

from pathlib import Path

from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, Purpose
from oddsaudit.simulation.shards import play_shard, write_shard


def run(output: Path, case: str, trials: int, streams: list[int], blocks: list[int]) -> None:
    seed, number, purpose = streams
    experiment = Experiment(parse_identity(case), trials, seed, number, Purpose(purpose))
    write_shard(output, experiment, play_shard(experiment, range(*blocks)))
