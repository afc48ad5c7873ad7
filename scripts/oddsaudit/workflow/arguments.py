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

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.location import DEFAULT_CONFIG, ROOT, SNAKEFILE
from oddsaudit.config.settings import Settings, load_settings

# With any of these, Snakemake only lists, draws, checks or tidies.
_BUILD_NOTHING = (
    *("dryrun", "touch", "unlock", "lint", "dag", "rulegraph", "filegraph", "d3dag", "summary"),
    *("detailed_summary", "report", "reporter", "list_rules", "list_target_rules", "list_changes"),
    *("list_untracked", "list_conda_envs", "list_input_changes", "list_params_changes"),
    *("print_compilation", "containerize", "archive", "delete_all_output", "delete_temp_output"),
    *("cleanup_metadata", "cleanup_shadow", "conda_create_envs_only", "conda_cleanup_envs"),
    "generate_unit_tests",
)
_BUILD_A_PART = ("until", "omit_from", "batch", "allowed_rules", "immediate_submit")


@dataclass(frozen=True)
class Sources:
    """Where a build's config comes from, on top of the default one."""

    files: tuple[Path, ...] | None  # None if they are not known
    overrides: tuple[str, ...] = ()  # the words after --config
    kept: Mapping[str, object] | None = None  # a whole config, read in place of both

    def with_overrides(self, words: Sequence[str]) -> "Sources":
        """Adds words of the form KEY=VALUE, each in place of an earlier one for its key."""
        by_key = {word.partition("=")[0]: word for word in [*self.overrides, *words]}
        return replace(self, overrides=tuple(by_key.values()))


@dataclass(frozen=True)
class Launch:
    """How Snakemake is to be started: its arguments, and where its config comes from."""

    arguments: list[str]
    options: Namespace  # the same, as Snakemake parses them
    sources: Sources

    @property
    def folder(self) -> Path:
        """Snakemake's working folder."""
        return Path(self.options.directory or ".").absolute()

    @property
    def is_dry(self) -> bool:
        return bool(self.options.dryrun or self.options.executor == "dryrun")

    @property
    def building_nothing(self) -> list[str]:
        """Lists those of the given flags with which Snakemake runs no job."""
        flags = self._flags(_BUILD_NOTHING)
        if self.options.executor in ("dryrun", "touch"):
            flags.append(f"--executor {self.options.executor}")
        return flags

    def check_full_build(self) -> None:
        """Raises InputError for any flag or target with which a rerun would give no report.

        Such a run would only use up a number of the series. A dry run uses none, and is allowed.
        """
        flags = [*self.building_nothing, *self._flags(_BUILD_A_PART)]
        problems = Problems(
            f"a rerun builds the whole report, so it takes no {flag}"
            for flag in flags
            if not flag.endswith("dryrun")
        )
        problems += [f"a rerun takes no target, but was given {t}" for t in self.options.targets]
        problems.raise_any()

    def settings(self) -> Settings:
        """Reads and checks the config, with its paths taken from Snakemake's working folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with chdir(self.folder):
            if self.sources.kept:
                return load_settings([], kept=self.sources.kept)
            files = [DEFAULT_CONFIG, *(self.sources.files or ())]
            return load_settings(files, self.sources.overrides)

    def _flags(self, names: Sequence[str]) -> list[str]:
        """Spells as flags those of Snakemake's options with these names that were given."""
        given = (name for name in names if getattr(self.options, name, None))
        return [f"--{name.replace('_', '-')}" for name in given]


def read_arguments(words: Sequence[str]) -> Launch:
    """Completes and parses the user's arguments for Snakemake.

    It adds the project's Snakefile and profile, and all cores unless the words give a number.
    """
    # Unless a profile is named, Snakemake takes anything called "default" for it.
    defaults = ["--snakefile", str(SNAKEFILE), "--workflow-profile", "profiles/default"]
    arguments = list(map(_shipped_if_absent, [*defaults, *words]))
    options = _parse(arguments)
    if configs := [name for name in options.targets if name.endswith((".yaml", ".yml"))]:
        raise InputError(f"a config file is named with its option: --configfile {configs[0]}")
    if not (options.cores or options.jobs) and options.executor in (None, "local", "touch"):
        arguments = ["--cores", "all", *arguments]
    files = tuple(Path(_shipped_if_absent(str(f))).absolute() for f in options.configfile or ())
    return Launch(arguments, options, Sources(files, tuple(options.config or ())))


def _parse(arguments: Sequence[str]) -> Namespace:
    """Parses arguments with Snakemake's own parser, and turns its complaints into InputError."""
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
    """Points a path such as config/quick.yaml to the shipped file, if the user has none."""
    is_shipped = (
        re.fullmatch(r"(config|profiles)/[\w.]+/?", argument) and (ROOT / argument).exists()
    )
    return str(ROOT / argument) if is_shipped and not Path(argument).exists() else argument
