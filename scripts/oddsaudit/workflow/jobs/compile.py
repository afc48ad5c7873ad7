"""Compiles a game's kernels into the cache once, instead of in every simulation job."""

from pathlib import Path

from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, play


def run(output: Path, cases: list[str]) -> None:
    for case in cases:
        play(Experiment(parse_identity(case), trials=1))
