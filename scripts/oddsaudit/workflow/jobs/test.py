"""Merges each case's shards, and tests the whole family against the exact values."""

from itertools import islice
from pathlib import Path
from typing import Any

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, convergence_table, judge_family
from oddsaudit.agreement.independence import judge_independence
from oddsaudit.base.files import write_sealed
from oddsaudit.model import tables
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment
from oddsaudit.simulation.shards import merge, read_shard
from oddsaudit.theory.storage import read_solution


def run(
    output: Path,
    exact: list[Path],
    shards: list[Path],
    subjects: list[list[Any]],
    streams: tuple[int, int],
    alpha: float,
    least_expected: int,
) -> None:
    family, unread = [], iter(shards)
    for (case, trials, metrics, margin, count), solved in zip(subjects, exact, strict=True):
        subject = Subject(parse_identity(case), trials, metrics and tuple(metrics), margin)
        experiment = Experiment(subject.case, trials, *streams)
        own = (read_shard(path, experiment) for path in islice(unread, count))
        batches = merge(experiment, (segment for shard in own for segment in shard))
        family.append(Evidence.of(subject, read_solution(solved)[0], batches))

    results = {
        "tests": judge_family(family, alpha, least_expected),
        "independence": judge_independence(family, alpha),
        "convergence": convergence_table(family),
    }
    tallies = {evidence.subject.case.identity: evidence.tally.to_json() for evidence in family}
    write_sealed(output, {"tables": tables.store(results), "tallies": tallies})
