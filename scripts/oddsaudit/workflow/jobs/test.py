"""Tests the whole family against the exact values: the first look, or both once there are two."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence
from oddsaudit.agreement.looks import first_look
from oddsaudit.base.files import write_sealed
from oddsaudit.model import tables
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, Purpose
from oddsaudit.simulation.shards import merge, read_shard
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.storage import read_solution


def run(
    output: Path,
    exact: list[Path],
    shards: list[Path],
    subjects: list[list[Any]],
    streams: tuple[int, int],
    alpha: float,
    least_expected: int,
    second_subjects: Sequence[list[Any]] = (),
    second_shards: Sequence[Path] = (),
) -> None:
    """Writes the tables, or else the cases that need a second look, with their games."""
    played = _merged(subjects, shards, streams, Purpose.SWEEP)
    family = [
        Evidence.of(subject, read_solution(solved)[0], batches)
        for (subject, batches), solved in zip(played, exact, strict=True)
    ]
    first = first_look(family, alpha, least_expected)
    if first.to_replay and not second_subjects:
        write_sealed(output, {"to_replay": {s.case.identity: s.trials for s in first.to_replay}})
        return
    again = _merged(second_subjects, second_shards, streams, Purpose.SECOND_LOOK)
    results = first.tables({subject.case: batches for subject, batches in again})
    tallies = {evidence.subject.case.identity: evidence.tally.to_json() for evidence in family}
    write_sealed(output, {"tables": tables.store(results), "tallies": tallies})


def _merged(
    subjects: Sequence[list[Any]], shards: Sequence[Path], streams: tuple[int, int], why: Purpose
) -> Iterator[tuple[Subject, list[Tally]]]:
    """Reads the shards, and yields each case with the tallies of its batches.

    Each subject says how many of the shards are its own.
    """
    unread = iter(shards)
    for case, trials, metrics, margin, count in subjects:
        subject = Subject(parse_identity(case), trials, metrics and tuple(metrics), margin)
        experiment = Experiment(subject.case, trials, *streams, why)
        own = (read_shard(path, experiment) for path in islice(unread, count))
        yield subject, merge(experiment, (segment for shard in own for segment in shard))
