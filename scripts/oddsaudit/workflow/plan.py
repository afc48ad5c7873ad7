"""Names every file of a build. A name holds a hash of the code and settings that its file depends
on, so a change reruns exactly what it touches, and a stray job cannot overwrite other results.
"""

import json
import math
import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from oddsaudit import published
from oddsaudit.agreement.checks import Subject
from oddsaudit.base.errors import RunError
from oddsaudit.base.files import digest
from oddsaudit.base.fingerprint import PACKAGE, code_hash, files_hash
from oddsaudit.config.settings import Settings, make_settings, name_of
from oddsaudit.model.game import Case
from oddsaudit.model.registry import game_names, part_name
from oddsaudit.selfcheck.design import SIZES
from oddsaudit.simulation.blocks import Experiment
from oddsaudit.simulation.shards import split
from oddsaudit.workflow.versions import all_versions, version_of

_CONFIG_VARIABLE = "ODDSAUDIT_CONFIG"
_JOB_SECONDS, _LONG_JOB_SECONDS = 10, 4 * 3600
_USUAL_MOST_SHARDS, _MOST_SHARDS = 32, 1000


@dataclass(frozen=True)
class Shard:
    experiment: Experiment
    blocks: range

    @property
    def arguments(self) -> list[object]:
        """For the simulate job."""
        of, blocks = self.experiment, self.blocks
        return [of.case.identity, of.trials, of.seed, of.run, blocks.start, blocks.stop]

    @property
    def minutes(self) -> int:
        """A time limit for a cluster, with room for a slow machine."""
        share = len(self.blocks) / len(self.experiment.blocks)
        return 10 + math.ceil(5 * share * self.experiment.seconds / 60)


@dataclass(frozen=True)
class Plan:
    settings: Settings

    @classmethod
    def from_environment(cls) -> Self:
        """The plan of the build that started this job."""
        return cls(make_settings(json.loads(os.environ[_CONFIG_VARIABLE])))

    def confirm(self, planned: str, output: str) -> None:
        """A job plans anew, and must not write results under a name that other code earned."""
        if planned != output:
            raise RunError("the code or an input file changed during the build; start it again")

    def environment(self) -> dict[str, str]:
        caches = Path("results/cache").absolute()
        search_path = [str(PACKAGE.parent)] * (PACKAGE.parent.name == "scripts")
        return {
            _CONFIG_VARIABLE: json.dumps(self.settings.to_json()),
            "PYTHONPATH": os.pathsep.join(filter(None, [*search_path, os.getenv("PYTHONPATH")])),
            "ODDSAUDIT_CACHE": os.getenv("ODDSAUDIT_CACHE") or str(caches),
            "MPLCONFIGDIR": os.getenv("MPLCONFIGDIR") or str(caches / "matplotlib"),
        }

    @property
    def output(self) -> Path:
        return Path(self.settings.config.output).expanduser()

    @cached_property
    def cases(self) -> dict[str, Case]:
        """By the name of the file that holds the case's exact values."""
        return {_solution_name(subject.case): subject.case for subject in self.settings.subjects}

    @cached_property
    def shards(self) -> dict[str, Shard]:
        return {
            n: s for subject in self.settings.subjects for n, s in self._shards(subject).items()
        }

    def solution_file(self, case: Case) -> str:
        return f"results/exact/{_solution_name(case)}.json"

    def shard_files(self, subject: Subject) -> list[str]:
        return [f"results/shards/{name}.json" for name in self._shards(subject)]

    def compiled_file(self, shard: str) -> str:
        game = self.shards[shard].experiment.case.game
        return f"results/compiled/{game}/{_simulator_hash(game)}.done"

    @cached_property
    def solution_files(self) -> list[str]:
        return [self.solution_file(case) for case in self.cases.values()]

    @cached_property
    def all_shard_files(self) -> list[str]:
        return [f"results/shards/{name}.json" for name in self.shards]

    @cached_property
    def tests_file(self) -> str:
        settings = self.settings
        subjects = [(s.case.label, s.metrics, s.margin) for s in settings.subjects]
        inputs = self.solution_files, self.all_shard_files, subjects, settings.level
        code = _job_hash("test"), *map(version_of, ["scipy", "statsmodels"])
        return f"results/tests/{_short(inputs, code)}.json"

    @cached_property
    def audit_file(self) -> str:
        config = self.settings.config
        claims = [(name_of(path), files_hash([path])) for path in self.settings.claims_files]
        shipped = files_hash(published.FOLDER.glob("*.csv"))
        parts = _parts("parameters", "solver", "article", "slips")
        code = _job_hash("audit", *parts), *map(version_of, ["scipy", "statsmodels"])
        inputs = claims, shipped, str(config.alpha)
        return f"results/audits/{_short(inputs, code)}.json"

    @cached_property
    def report_name(self) -> str:
        config = self.settings.to_portable_json()
        tops = [files_hash([path]) for path in self.settings.tops_files]
        inputs = self.tests_file, self.audit_file, tops, config
        templates = files_hash([*PACKAGE.rglob("*.j2"), *PACKAGE.rglob("*.css")])
        code = _job_hash("render", *_parts("section")), templates, all_versions()
        return f"report-{_short(inputs, code)}"

    @property
    def report_names(self) -> list[str]:
        """Of each edition of the report that a target can ask for."""
        return [self.report_name, self.selfcheck_name]

    @cached_property
    def selfcheck_files(self) -> dict[str, str]:
        """By job. They depend on no sweep, so they outlast most changes to the config."""
        config = self.settings.config
        work = "oddsaudit.selfcheck.detection", "oddsaudit.selfcheck.calibration"
        libraries = [version_of(name) for name in ("numpy", "numba", "scipy", "statsmodels")]
        code = code_hash(*work, *_parts("solver", "simulator")), libraries
        folder = f"results/selfcheck/{_short(config.selfcheck, config.seed, code)}"
        return {job: f"{folder}/{job}.json" for job in SIZES[config.selfcheck].jobs}

    @cached_property
    def selfcheck_name(self) -> str:
        inputs = self.report_name, self.selfcheck_files
        return f"selfcheck-{_short(inputs, _job_hash('selfcheck'))}"

    @cached_property
    def audit_name(self) -> str:
        return f"audit-{_short(self.audit_file, _job_hash('tabulate'))}"

    def bundle_file(self, name: str) -> str:
        """All that is to be published, as one file, so that it is complete or absent."""
        return f"results/bundles/{name}.zip"

    def receipt_file(self, name: str, step: str) -> str:
        return f"results/receipts/{_short(str(self.output))}/{name}.{step}"

    def _shards(self, subject: Subject) -> dict[str, Shard]:
        experiment = self.settings.experiment(subject)
        streams = experiment.case.identity, experiment.trials, experiment.seed, experiment.run
        folder = _readable(subject.case, _short(streams, _simulator_hash(subject.case.game)))
        return {
            f"{folder}/{blocks.start}-{blocks.stop}": Shard(experiment, blocks)
            for blocks in split(experiment.blocks, _shard_count(experiment.seconds))
        }


def _shard_count(seconds: float) -> int:
    """Seconds of work for each job, but no more jobs than a scheduler takes gladly."""
    usual = min(math.ceil(seconds / _JOB_SECONDS), _USUAL_MOST_SHARDS)
    return min(max(usual, math.ceil(seconds / _LONG_JOB_SECONDS)), _MOST_SHARDS)


def _solution_name(case: Case) -> str:
    code = _job_hash("solve", part_name(case.game, "solver"))
    return _readable(case, _short(case.identity, code))


def _simulator_hash(game: str) -> str:
    code = _job_hash("simulate", part_name(game, "simulator"))
    return _short(code, version_of("numpy"), version_of("numba"))


@cache
def _job_hash(job: str, *modules: str) -> str:
    return code_hash(f"oddsaudit.workflow.jobs.{job}", *modules)


def _parts(*parts: str) -> list[str]:
    return [part_name(game, part) for game in game_names() for part in parts]


def _readable(case: Case, suffix: str) -> str:
    words = re.sub(r"\W+", "-", case.identity.removeprefix(case.game).strip())
    return f"{case.game}/{words[:80]}-{suffix}"


def _short(*content: object) -> str:
    return digest(content)[:12]
