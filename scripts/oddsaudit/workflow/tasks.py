"""A task is one job with all that it is given: its settings, its inputs and its output.

Starting a job takes far longer than most cases do, so short tasks become the parts of one job.
Each part keeps its own file, and a job skips the parts whose files are there.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from oddsaudit.base.files import digest, write_atomically
from oddsaudit.base.fingerprint import files_hash, imported, source_files
from oddsaudit.model.registry import folder_of, rules_file_of
from oddsaudit.workflow.versions import LIBRARIES, version_of

Files = Sequence[str | Path]  # text names another task's output, a Path any file

_GROUP_SECONDS = 5


@dataclass(frozen=True)
class Task:
    """One piece of a build's work, and the file that it makes."""

    job: str  # a module of jobs/, whose `run` takes the settings and the inputs by name
    output: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, Files]
    # The files that no task makes, by their hash.
    sources: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rules: Sequence[str] = ()  # the rules files that it runs
    seconds: float = 0  # of work, by estimate
    parts: Sequence["Task"] = ()  # if it has any, its own output only marks them as done

    @property
    def minutes(self) -> int:
        """A time limit for a cluster, with room for a slow machine."""
        return 10 + math.ceil(5 * self.seconds / 60)

    @property
    def urgency(self) -> float:
        """A priority from 0 to 1. Long jobs start first, so that the cores finish together."""
        return self.seconds / (1 + self.seconds)

    @property
    def settings_file(self) -> Path:
        return Path("results/settings", self.job, f"{Path(self.output).stem}.json")

    @property
    def arguments(self) -> list[str]:
        """The words after `python -m oddsaudit.workflow.jobs` that run this task."""
        inputs = (word for name, files in self.inputs.items() for word in (f"--{name}", *files))
        return list(map(str, [self.job, self.settings_file, self.output, *inputs]))

    @property
    def given(self) -> dict[str, Any]:
        """What the job's `run` is called with."""
        return {**self.settings} | {k: list(map(Path, files)) for k, files in self.inputs.items()}

    def write_settings(self) -> None:
        content = {"settings": self.settings, "sources": self.sources, "rules": self.rules}
        content["parts"] = {part.output: part.settings for part in self.parts}
        write_atomically(self.settings_file, json.dumps(content, indent=1))


def make_task(
    job: str, output: str, games: Sequence[str], settings: Mapping[str, Any], **inputs: Files
) -> Task:
    """Makes a task whose output is named by a hash of its settings, inputs, code and libraries.

    `output` lies in results/, and its `{}` becomes that hash. `games` are those whose parts the job
    may load, and whose rules files it runs.
    """
    code, sources, libraries = _code_of(job, tuple(dict.fromkeys(map(folder_of, games))))
    rules = [path for game in games if (path := rules_file_of(game))]
    files = [*rules, *(file for some in inputs.values() for file in some)]
    names = [files_hash([file]) if isinstance(file, Path) else file for file in files]
    given = {name: [str(f)] for name, f in zip(names, files, strict=True) if isinstance(f, Path)}
    named = f"results/{output.format(digest([settings, names, code, libraries])[:12])}"
    return Task(job, named, settings, inputs, {code: sources} | given, list(map(str, rules)))


def grouped(tasks: Iterable[Task]) -> list[Task]:
    """Makes jobs of a few seconds from tasks of one kind. Each job serves one game."""
    by_game = defaultdict(list)
    for task in tasks:
        by_game[Path(task.output).parent].append(task)
    return [
        replace(
            parts[0],
            output=f"{folder}/{digest(outputs_of(parts))[:12]}.done",
            settings={},
            seconds=sum(part.seconds for part in parts),
            parts=parts,
        )
        for folder, of_game in by_game.items()
        for parts in _fill_jobs(of_game)
    ]


def outputs_of(tasks: Iterable[Task]) -> list[str]:
    return [task.output for task in tasks]


def _fill_jobs(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    """Cuts the tasks into runs that each fit into one job.

    A rules file's tasks stay apart: only running it tells their cost, and every process that
    plans must find the same jobs.
    """
    parts: list[Task] = []
    seconds = 0.0
    for task in tasks:
        seconds += task.seconds
        if parts and (task.rules or seconds > _GROUP_SECONDS):
            yield parts
            parts, seconds = [], task.seconds
        parts.append(task)
    yield parts


@cache
def _code_of(job: str, games: tuple[str, ...]) -> tuple[str, list[str], list[str]]:
    """Finds what a job can load: our files' hash, those files, and the libraries' versions."""
    module = f"oddsaudit.workflow.jobs.{job}"
    files = source_files(module, games=games)
    packages = {name.partition(".")[0] for name in imported(module, games=games)}
    libraries = [version_of(library) for library in LIBRARIES if library in packages]
    return files_hash(files), sorted(map(str, files)), libraries
