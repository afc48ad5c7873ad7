"""A task is one job with all that it is given: its settings, its inputs and its output."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from oddsaudit.base.files import digest, write_atomically
from oddsaudit.base.fingerprint import files_hash, imported, source_files
from oddsaudit.model.registry import folder_of, rules_file_of
from oddsaudit.workflow.versions import LIBRARIES, version_of

Files = Sequence[str | Path]  # text names another task's output, a Path any file


@dataclass(frozen=True)
class Task:
    job: str  # a module of jobs/, whose `run` takes the settings and the inputs by name
    output: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, Files]
    # The files that no task makes, by their hash.
    sources: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rules: Sequence[str] = ()  # the rules files that it runs
    seconds: float = 0  # of work, by estimate

    @property
    def minutes(self) -> int:
        """A time limit for a cluster, with room for a slow machine."""
        return 10 + math.ceil(5 * self.seconds / 60)

    @property
    def settings_file(self) -> Path:
        return Path("results/settings", self.job, f"{Path(self.output).stem}.json")

    @property
    def arguments(self) -> list[str]:
        inputs = (word for name, files in self.inputs.items() for word in (f"--{name}", *files))
        return list(map(str, [self.job, self.settings_file, self.output, *inputs]))

    @property
    def given(self) -> dict[str, Any]:
        """What the job's `run` is called with."""
        return {**self.settings} | {k: list(map(Path, files)) for k, files in self.inputs.items()}

    def write_settings(self) -> None:
        content = {"settings": self.settings, "sources": self.sources, "rules": self.rules}
        write_atomically(self.settings_file, json.dumps(content, indent=1))


def make_task(
    job: str, output: str, games: Sequence[str], settings: Mapping[str, Any], **inputs: Files
) -> Task:
    """`output` lies in results/, and its `{}` becomes a hash of settings, inputs, code and
    libraries. `games` are those whose parts the job may load, and whose rules files it runs.
    """
    code, sources, libraries = _code_of(job, tuple(dict.fromkeys(map(folder_of, games))))
    rules = [path for game in games if (path := rules_file_of(game))]
    files = [*rules, *(file for some in inputs.values() for file in some)]
    names = [files_hash([file]) if isinstance(file, Path) else file for file in files]
    given = {name: [str(f)] for name, f in zip(names, files, strict=True) if isinstance(f, Path)}
    named = f"results/{output.format(digest([settings, names, code, libraries])[:12])}"
    return Task(job, named, settings, inputs, {code: sources} | given, list(map(str, rules)))


@cache
def _code_of(job: str, games: tuple[str, ...]) -> tuple[str, list[str], list[str]]:
    module = f"oddsaudit.workflow.jobs.{job}"
    files = source_files(module, games=games)
    packages = {name.partition(".")[0] for name in imported(module, games=games)}
    libraries = [version_of(library) for library in LIBRARIES if library in packages]
    return files_hash(files), sorted(map(str, files)), libraries
