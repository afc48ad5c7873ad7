"""Prepares a Snakemake command for the project's Snakefile, from any folder."""

import re
import sys
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from snakemake.cli import get_argument_parser, parse_config

from oddsaudit.base.errors import InputError
from oddsaudit.base.location import DEFAULT_CONFIG, ROOT, SNAKEFILE
from oddsaudit.config.settings import Settings, load_settings
from oddsaudit.workflow.bundles import failures, is_published
from oddsaudit.workflow.plan import Plan


@dataclass(frozen=True)
class Launch:
    command: list[str]
    folder: Path  # Snakemake's working folder
    settings: Settings
    is_dry_run: bool = False


def prepare(arguments: Sequence[str]) -> Launch:
    """Checks the config before Snakemake sees it. Uses all cores unless the arguments say."""
    arguments = [_shipped_if_absent(argument) for argument in arguments]
    given = get_argument_parser().parse_args(arguments)
    try:
        overrides = parse_config(given.config)
    except ValueError:
        raise InputError("--config takes words of the form KEY=VALUE") from None
    files = [DEFAULT_CONFIG, *(Path(file).absolute() for file in given.configfile or ())]
    folder = Path(given.directory or ".").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        settings = load_settings(files, overrides)

    cores = [] if given.cores or given.jobs or given.profile else ["--cores", "all"]
    snakemake = [sys.executable, "-P", "-m", "snakemake", *cores, "--snakefile", str(SNAKEFILE)]
    return Launch([*snakemake, *arguments], folder, settings)


def shows_failure(launch: Launch) -> bool:
    """Whether a failed build got as far as publishing its report, and that shows a failure."""
    with chdir(launch.folder):
        bundles = (Path(task.output) for task in Plan(launch.settings).bundles)
        return any(is_published(b, launch.settings.output) and failures(b) for b in bundles)


def _shipped_if_absent(argument: str) -> str:
    """So that config/quick.yaml and profiles/slurm mean the same in an empty folder."""
    is_shipped = (
        re.fullmatch(r"(config|profiles)/[\w.]+/?", argument) and (ROOT / argument).exists()
    )
    return str(ROOT / argument) if is_shipped and not Path(argument).exists() else argument
