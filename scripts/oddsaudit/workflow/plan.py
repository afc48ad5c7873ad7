"""Every task of a build. An output's name holds a hash of all that it depends on, so a change
reruns exactly what it touches, and a stray job cannot overwrite other results.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from oddsaudit.agreement.checks import Subject
from oddsaudit.base.errors import InputError
from oddsaudit.base.files import digest, read_sealed, source_names
from oddsaudit.config.logs import log_entries
from oddsaudit.config.rules_files import stems_in
from oddsaudit.config.settings import Settings, locate, name_of
from oddsaudit.model.game import Case
from oddsaudit.model.registry import RULES_FILES, game_names
from oddsaudit.selfcheck.design import SIZES
from oddsaudit.simulation.blocks import Experiment, Purpose
from oddsaudit.simulation.shards import split
from oddsaudit.theory.solving import work_within_reach
from oddsaudit.workflow.tasks import Task, grouped, make_task, outputs_of
from oddsaudit.workflow.versions import all_versions

MOST_JOBS = 10_000
_JOB_SECONDS, _LONG_JOB_SECONDS = 10, 4 * 3600
_USUAL_MOST_SHARDS, _MOST_SHARDS = 32, 1000


@dataclass(frozen=True)
class Plan:
    """The tasks that a config asks for. Raises InputError if they are too many."""

    settings: Settings

    def __post_init__(self) -> None:
        seconds = (self.settings.experiment(s).seconds for s in self.settings.subjects)
        if (jobs := sum(1 + _shard_count(each) for each in seconds)) > MOST_JOBS:
            raise InputError(
                f"solving and simulating these sweeps takes {jobs:,} jobs, and a build may have at "
                f"most {MOST_JOBS:,}; lower trials, or spread the cases over several configs"
            )

    def task(self, output: str) -> Task:
        """Finds the task that makes this file. One that reads the tests is given the final ones."""
        task = self.tasks.get(output) or self.second_look[output]
        if "tests" in task.inputs:
            return replace(task, inputs={**task.inputs, "tests": [self.final_tests]})
        return task

    @property
    def final_tests(self) -> str:
        """The file of the final tests: the second look's if there is one, else the first's."""
        return [self.test.output, *self.second_look][-1]

    @property
    def simulating_again(self) -> list[Task]:
        """The jobs that play the shards of the second look."""
        return list(self.second_look.values())[:-1]

    @property
    def second_look(self) -> dict[str, Task]:
        """The second look's tasks by output: those that simulate, then the one that tests.

        There are none unless the first look is over and has rejected something.
        """
        return self._second_look if Path(self.test.output).exists() else {}

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """All tasks that are known from the start, by output, each after those that it needs."""
        tasks = [*self.compilations.values(), *self.solving, *self.simulating]
        tasks += [self.test, self.audit, *self.logs, *self.selfchecks, *self.bundles]
        for bundle in self.bundles:
            inputs, folder = {"bundle": [bundle.output]}, {"folder": str(self.settings.output)}
            tasks.append(Task("publish", self.receipt(bundle.output, "published"), folder, inputs))
            tasks.append(Task("gate", self.receipt(bundle.output, "passed"), {}, inputs))
        return {task.output: task for task in tasks}

    @property
    def groups(self) -> list[Task]:
        """The jobs that have parts, those of the second look included."""
        return [*self.solving, *self.simulating, *self.simulating_again]

    @property
    def bundles(self) -> list[Task]:
        """The tasks that each pack all that one target publishes into one zip file."""
        return [self.render, self.render_selfcheck, self.tabulate]

    @cached_property
    def solutions(self) -> list[Task]:
        """A task for each case, which finds its exact values."""
        return [_solution(subject.case) for subject in self.settings.subjects]

    @cached_property
    def solving(self) -> list[Task]:
        """The jobs that make the solutions."""
        return grouped(self.solutions)

    @cached_property
    def compilations(self) -> dict[str, Task]:
        """A task for each game, which compiles its kernels before any shard is played.

        The cases stay out of its name, or a new one would replay all the others.
        """
        cases = [subject.case for subject in self.settings.subjects]
        return {
            game: replace(
                make_task("compile", f"compiled/{game}/{{}}.done", [game], {}),
                settings={"cases": [case.identity for case in cases if case.game == game]},
            )
            for game in dict.fromkeys(case.game for case in cases)
        }

    @cached_property
    def shards(self) -> dict[Subject, list[Task]]:
        """For each case, the tasks that between them play all its games."""
        return {s: list(_shards(self.settings.experiment(s))) for s in self.settings.subjects}

    @cached_property
    def simulating(self) -> list[Task]:
        """The jobs that play the shards."""
        return grouped(chain(*self.shards.values()))

    @cached_property
    def test(self) -> Task:
        """The task that takes the first look, at every simulation against its exact values."""
        of, shards = self.settings, self.shards
        settings = {
            "subjects": _described(shards),
            "streams": [of.config.seed, of.config.run],
            "alpha": of.family_alpha,
            "least_expected": of.least_expected,
        }
        games = stems_in(of.config.sweeps)
        exact, played = outputs_of(self.solutions), outputs_of(chain(*shards.values()))
        return make_task("test", "tests/{}.json", games, settings, exact=exact, shards=played)

    @cached_property
    def _second_look(self) -> dict[str, Task]:
        wanted = read_sealed(Path(self.test.output)).get("to_replay")
        if not wanted:
            return {}
        shards = {}
        for subject in (s for s in self.settings.subjects if s.case.identity in wanted):
            again = replace(subject, trials=wanted[subject.case.identity])
            experiment = replace(self.settings.experiment(again), purpose=Purpose.SECOND_LOOK)
            shards[again] = list(_shards(experiment, most=MOST_JOBS // len(wanted)))
        tasks = list(chain(*shards.values()))
        settings = {**self.test.settings, "second_subjects": _described(shards)}
        inputs = {**self.test.inputs, "second_shards": outputs_of(tasks)}
        games = stems_in(self.settings.config.sweeps)
        test = make_task("test", "second_looks/{}.json", games, settings, **inputs)
        return {task.output: task for task in (*grouped(tasks), test)}

    @cached_property
    def audit(self) -> Task:
        """The task that judges the config's claims and formulas."""
        files = self.settings.files("claims")
        settings = {
            "names": list(map(name_of, files)),
            "options": list(files.values()),
            "alpha": float(self.settings.config.alpha),
            "formulas": self.settings.config.formulas,
        }
        games = [
            *game_names(),
            *stems_in(self.settings.config.claims, self.settings.config.formulas),
        ]
        return make_task("audit", "audits/{}.json", games, settings, claims=list(files))

    @cached_property
    def logs(self) -> list[Task]:
        """A task for each of the config's logs, which checks it."""
        config, tasks = self.settings.config, []
        entries = log_entries(config.logs)
        for entry, name in zip(entries, source_names([e.file for e in entries]), strict=True):
            settings = {"entry": entry.model_dump() | {"file": name}, "alpha": float(config.alpha)}
            file = [locate(entry.file)]
            games = [*game_names(), *stems_in([settings["entry"]])]
            tasks.append(make_task("check_log", "checks/{}.json", games, settings, log=file))
        return tasks

    @cached_property
    def tabulate(self) -> Task:
        """The task that bundles the audit's tables alone."""
        return make_task("tabulate", "bundles/audit-{}.zip", (), {}, audit=[self.audit.output])

    @cached_property
    def render(self) -> Task:
        """The task that draws and bundles the report."""
        return self._report("render", "report")

    @cached_property
    def selfchecks(self) -> list[Task]:
        """The tasks that plant bugs and calibrate the tests. No sweep changes them."""
        size = self.settings.config.selfcheck
        common, output = {"size": size, "seed": self.settings.config.seed}, "selfcheck/{}.json"
        shares = (common | {"share": share} for share in SIZES[size].jobs)
        games = [*game_names(), RULES_FILES]
        return [make_task("play_selfcheck", output, games, share) for share in shares]

    @cached_property
    def render_selfcheck(self) -> Task:
        return self._report("render_selfcheck", "selfcheck", shares=outputs_of(self.selfchecks))

    def receipt(self, bundle: str, step: str) -> str:
        """Names the file that marks a bundle as "published", or as having "passed" the gate."""
        folder = digest(str(self.settings.output))[:12]
        return f"results/receipts/{folder}-{Path(bundle).stem}.{step}"

    def _report(self, job: str, name: str, **more: list[str]) -> Task:
        """Makes a task that draws a report from all results, and from `more` inputs."""
        tops = self.settings.files("tops")
        inputs = {
            "exact": self.test.inputs["exact"],
            "tests": [self.test.output],
            "audit": [self.audit.output],
            "tops": list(tops),
            "logs": outputs_of(self.logs),
        }
        settings = {
            "config": self.settings.to_portable_json(),
            "versions": all_versions(),
            "tops_options": list(tops.values()),
        }
        config = self.settings.config
        games = [*game_names(), RULES_FILES] if more else [*game_names()]
        games += stems_in(config.sweeps, config.claims, config.formulas, config.logs)
        return make_task(job, f"bundles/{name}-{{}}.zip", games, settings, **inputs, **more)


def _solution(case: Case) -> Task:
    task = make_task("solve", _case_file("exact", case), [case.game], {"case": case.identity})
    return task if task.rules else replace(task, seconds=work_within_reach(case) / 1e9)


def _described(shards: Mapping[Subject, list[Task]]) -> list[list[object]]:
    """Describes each case as the job `test` takes it, ending with its number of shards."""
    return [[str(s.case), s.trials, s.metrics, s.margin, len(shards[s])] for s in shards]


def _shards(experiment: Experiment, most: int = MOST_JOBS) -> Iterator[Task]:
    """Cuts an experiment into at most so many tasks, each of which plays a run of its blocks."""
    case, seconds = experiment.case, experiment.seconds
    a_block = experiment.trials * case.params.nanoseconds() / 1e9 / len(experiment.blocks)
    streams = [experiment.seed, experiment.run, int(experiment.purpose)]
    common = {"case": case.identity, "trials": experiment.trials, "streams": streams}
    for blocks in split(experiment.blocks, min(most, _shard_count(seconds))):
        settings = common | {"blocks": [blocks.start, blocks.stop]}
        task = make_task("simulate", _case_file("shards", case), [case.game], settings)
        yield replace(task, seconds=a_block * len(blocks))


def _shard_count(seconds: float) -> int:
    """Counts the shards for so much work: seconds for each, but few enough for a scheduler."""
    usual = min(math.ceil(seconds / _JOB_SECONDS), _USUAL_MOST_SHARDS)
    return min(max(usual, math.ceil(seconds / _LONG_JOB_SECONDS)), _MOST_SHARDS)


def _case_file(stage: str, case: Case) -> str:
    """Names a case's file in a stage's folder, with `{}` where its hash is to go."""
    words = re.sub(r"\W+", "-", case.identity.removeprefix(case.game).strip())
    return f"{stage}/{case.game}/{words[:80]}-{{}}.json"
