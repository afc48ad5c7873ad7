"""A shard is a run of blocks stored in one file; a batch is a run that is tallied apart.

Batches depend on the experiment alone. Merging checks that the shards fit together exactly.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError, read_sealed, write_sealed
from oddsaudit.base.progress import Progress, silently
from oddsaudit.simulation.blocks import Experiment, Simulator, play_blocks
from oddsaudit.simulation.tally import Tally


class Segment(NamedTuple):
    """The tally of consecutive blocks that lie within one batch."""

    blocks: range
    tally: Tally


def split(blocks: range, parts: int) -> list[range]:
    """Cuts the blocks into at most so many runs of nearly equal length."""
    parts = min(parts, len(blocks))
    return [blocks[a:b] for a, b in pairwise(len(blocks) * i // parts for i in range(parts + 1))]


def play_shard(
    experiment: Experiment,
    blocks: range,
    simulator: Simulator | None = None,
    progress: Progress = silently,
) -> Iterator[Segment]:
    """Plays the blocks, and yields one segment for each batch that they reach into.

    Tallies are added up as they come, so that memory does not grow with the games.
    """
    start, tally = blocks.start, Tally(0)
    played = play_blocks(experiment, progress(blocks, "Playing"), simulator)
    for block, more in zip(blocks, played, strict=True):
        tally += more
        if block == blocks[-1] or _starts_batch(experiment, block + 1):
            yield Segment(range(start, block + 1), tally)
            start, tally = block + 1, Tally(0)


def merge(experiment: Experiment, segments: Iterable[Segment]) -> list[Tally]:
    """Joins an experiment's segments, given in order, into one tally for each batch.

    Raises RunError if a block is missing or repeated, or has the wrong number of games.
    """
    batches, batch, next_block = [], Tally(0), 0
    for blocks, tally in segments:
        if blocks.start != next_block:
            fault = "repeated" if blocks.start < next_block else "missing"
            raise RunError(f"{experiment.case}: block {min(blocks.start, next_block)} is {fault}")
        batch, next_block = batch + tally, blocks.stop
        first, end = map(experiment.games_before, (blocks.start, blocks.stop))
        if tally.games != end - first:
            raise RunError(f"{experiment.case}: block {blocks.start} has the wrong number of games")
        if _starts_batch(experiment, next_block):
            batches.append(batch)
            batch = Tally(0)
    if experiment.games_before(next_block) != experiment.trials:
        raise RunError(f"{experiment.case}: block {next_block} is missing")
    return batches


def play_batches(
    experiment: Experiment, simulator: Simulator | None = None, progress: Progress = silently
) -> list[Tally]:
    """Plays all of an experiment in this process, and returns one tally for each batch."""
    return merge(experiment, play_shard(experiment, experiment.blocks, simulator, progress))


def write_shard(path: Path, experiment: Experiment, segments: Iterable[Segment]) -> None:
    stored = [[blocks.start, blocks.stop, tally.to_json()] for blocks, tally in segments]
    write_sealed(path, {"streams": _streams(experiment), "segments": stored})


def read_shard(path: Path, experiment: Experiment) -> list[Segment]:
    """Reads a shard's segments. The file of another experiment counts as damaged."""
    stored = read_sealed(path)
    if stored["streams"] != _streams(experiment):
        raise DamagedFileError(path)
    return [Segment(range(a, b), Tally.from_json(tally)) for a, b, tally in stored["segments"]]


def _streams(experiment: Experiment) -> list[object]:
    """Lists what fixes an experiment's random numbers, so that a stored shard can be recognised."""
    return [experiment.case.identity, experiment.seed, experiment.run, int(experiment.purpose)]


def _starts_batch(experiment: Experiment, block: int) -> bool:
    """Whether a new batch begins with this block.

    Batches double in size at first, which shows convergence. Then there are up to 32 alike.
    """
    games, full_size = experiment.games_before(block), 1 << (experiment.trials // 32).bit_length()
    return games.bit_count() == 1 or games % full_size == 0 or games == experiment.trials
