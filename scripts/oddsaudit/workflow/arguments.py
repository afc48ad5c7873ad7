"""Reads Snakemake's arguments as Snakemake will, profiles included, and checks the config."""

import io
import re
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import chdir, redirect_stderr
from dataclasses import dataclass, replace
from pathlib import Path

from snakemake.cli import parse_args
from snakemake.exceptions import CliException

from oddsaudit.base.errors import InputError
from oddsaudit.base.location import DEFAULT_CONFIG, ROOT, SNAKEFILE
from oddsaudit.config.settings import Settings, load_settings


@dataclass(frozen=True)
class Sources:
    """Where a build's config comes from, on top of the default one."""

    files: tuple[Path, ...] | None  # None if they are not known
    overrides: tuple[str, ...] = ()  # the words after --config
    kept: Mapping[str, object] | None = None  # a recorded config, read in place of the files

    def with_overrides(self, words: Sequence[str]) -> "Sources":
        by_key = {word.partition("=")[0]: word for word in [*self.overrides, *words]}
        return replace(self, overrides=tuple(by_key.values()))


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    options: Namespace  # the same, as Snakemake parses them
    sources: Sources

    @property
    def folder(self) -> Path:
        """Snakemake's working folder."""
        return Path(self.options.directory or ".").absolute()

    def settings(self) -> Settings:
        files = () if self.sources.kept else self.sources.files or ()
        self.folder.mkdir(parents=True, exist_ok=True)
        with chdir(self.folder):
            return load_settings(
                [DEFAULT_CONFIG, *files], self.sources.overrides, self.sources.kept
            )


def read_arguments(words: Sequence[str]) -> Launch:
    """For the project's Snakefile, from any folder. Uses all cores unless the words say."""
    arguments = ["--snakefile", str(SNAKEFILE), *map(_shipped_if_absent, words)]
    options = _parse(arguments)
    if not (options.cores or options.jobs or options.executor):
        arguments = ["--cores", "all", *arguments]
    files = tuple(Path(_shipped_if_absent(str(f))).absolute() for f in options.configfile or ())
    return Launch(arguments, options, Sources(files, tuple(options.config or ())))


def _parse(arguments: Sequence[str]) -> Namespace:
    complaints = io.StringIO()
    try:
        with redirect_stderr(complaints):
            options: Namespace = parse_args(list(arguments))[1]
    except CliException as error:
        raise InputError(str(error)) from None
    except SystemExit as stop:  # for a missing profile its status is 1, which would be an alarm
        if not stop.code:
            raise
        raise InputError(complaints.getvalue().splitlines()[-1].split("rror: ", 1)[-1]) from None
    return options


def _shipped_if_absent(argument: str) -> str:
    """So that config/quick.yaml and profiles/slurm mean the same in an empty folder."""
    is_shipped = (
        re.fullmatch(r"(config|profiles)/[\w.]+/?", argument) and (ROOT / argument).exists()
    )
    return str(ROOT / argument) if is_shipped and not Path(argument).exists() else argument
