"""A shard is one job's run of blocks. Merging checks that the shards fit together exactly."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError, read_sealed, write_sealed
from oddsaudit.simulation.blocks import Experiment, play_blocks
from oddsaudit.simulation.tally import Tally


class Segment(NamedTuple):
    blocks: range
    tally: Tally


def split(blocks: range, parts: int) -> list[range]:
    parts = min(parts, len(blocks))
    return [blocks[a:b] for a, b in pairwise(len(blocks) * i // parts for i in range(parts + 1))]


def play_shard(experiment: Experiment, blocks: range) -> Iterator[Segment]:
    """The blocks' tallies, added up between milestones, so that memory does not grow with games."""
    start, tally = blocks.start, Tally(0)
    for block, more in zip(blocks, play_blocks(experiment, blocks), strict=True):
        tally += more
        if block == blocks[-1] or _is_milestone(experiment, block + 1):
            yield Segment(range(start, block + 1), tally)
            start, tally = block + 1, Tally(0)


def merge(experiment: Experiment, segments: Iterable[Segment]) -> list[Tally]:
    """The running total at each milestone; the last is that of all games. Takes them in order."""
    totals, total, next_block = [], Tally(0), 0
    for blocks, tally in segments:
        if blocks.start != next_block:
            fault = "repeated" if blocks.start < next_block else "missing"
            raise RunError(f"{experiment.case}: block {min(blocks.start, next_block)} is {fault}")
        total, next_block = total + tally, blocks.stop
        if total.games != experiment.games_before(next_block):
            raise RunError(f"{experiment.case}: block {blocks.start} has the wrong number of games")
        if _is_milestone(experiment, next_block):
            totals.append(total)
    if total.games != experiment.trials:
        raise RunError(f"{experiment.case}: block {next_block} is missing")
    return totals


def write_shard(path: Path, experiment: Experiment, segments: Iterable[Segment]) -> None:
    stored = [[blocks.start, blocks.stop, tally.to_json()] for blocks, tally in segments]
    write_sealed(path, {"streams": _streams(experiment), "segments": stored})


def read_shard(path: Path, experiment: Experiment) -> list[Segment]:
    stored = read_sealed(path)
    if stored["streams"] != _streams(experiment):
        raise DamagedFileError(path)
    return [Segment(range(a, b), Tally.from_json(tally)) for a, b, tally in stored["segments"]]


def _streams(experiment: Experiment) -> list[object]:
    return [experiment.case.identity, experiment.seed, experiment.run, int(experiment.purpose)]


def _is_milestone(experiment: Experiment, block: int) -> bool:
    games = experiment.games_before(block)
    return games.bit_count() == 1 or games == experiment.trials
