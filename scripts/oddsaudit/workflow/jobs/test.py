"""Merges each case's shards, and tests the whole family against the exact values."""

from pathlib import Path

from oddsaudit.agreement.family import Evidence, convergence_table, judge_family
from oddsaudit.base.files import write_sealed
from oddsaudit.model import tables
from oddsaudit.simulation.shards import merge, read_shard
from oddsaudit.theory.storage import read_solution
from oddsaudit.workflow.plan import Plan


def run(output: str) -> None:
    plan = Plan.from_environment()
    plan.confirm(plan.tests_file, output)
    settings = plan.settings
    family, progress = [], []
    for subject in settings.subjects:
        experiment = settings.experiment(subject)
        shards = (read_shard(Path(name), experiment) for name in plan.shard_files(subject))
        totals = merge(experiment, (segment for shard in shards for segment in shard))
        solution, _ = read_solution(Path(plan.solution_file(subject.case)))
        family.append(Evidence(subject, solution, totals[-1]))
        progress.append((subject, totals))

    results = {
        "tests": judge_family(family, settings.level, settings.least_expected),
        "convergence": convergence_table(progress),
    }
    tallies = {evidence.subject.case.identity: evidence.tally.to_json() for evidence in family}
    write_sealed(Path(output), {"tables": tables.store(results), "tallies": tallies})
