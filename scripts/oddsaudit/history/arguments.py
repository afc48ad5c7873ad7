"""Checks a rerun's arguments for Snakemake, before they can cost a run number."""

import io
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace

from snakemake.cli import parse_args
from snakemake.exceptions import CliException

from oddsaudit.base.errors import InputError
from oddsaudit.workflow.launch import Launch, prepare

# With any of these, Snakemake builds a part of the workflow, another workflow, or nothing.
_NO_FULL_BUILD = (
    *("until", "omit_from", "batch", "allowed_rules", "touch", "immediate_submit", "unlock"),
    *("lint", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary", "report"),
    *("list_rules", "list_target_rules", "list_changes", "list_untracked", "list_conda_envs"),
    *("list_input_changes", "list_params_changes", "print_compilation", "containerize", "archive"),
    *("delete_all_output", "delete_temp_output", "cleanup_metadata", "cleanup_shadow"),
    *("conda_create_envs_only", "conda_cleanup_envs", "generate_unit_tests"),
)


def read_arguments(arguments: Sequence[str]) -> Launch:
    complaints = io.StringIO()
    try:
        with redirect_stderr(complaints):
            launch = prepare(arguments)
            _, given = parse_args(launch.command[launch.command.index("snakemake") + 1 :])
    except CliException as error:
        raise InputError(str(error)) from None
    except SystemExit as stop:  # for a missing profile its status is 1, which would be an alarm
        if not stop.code:
            raise
        raise InputError(complaints.getvalue().splitlines()[-1].split("rror: ", 1)[-1]) from None

    flags = [f"--{name.replace('_', '-')}" for name in _NO_FULL_BUILD if getattr(given, name, None)]
    problems = [f"a rerun builds the whole report, so it takes no {flag}" for flag in flags]
    problems += [f"a rerun takes no target, but was given {target}" for target in given.targets]
    if problems:
        raise InputError(*problems)
    return replace(launch, is_dry_run=given.dryrun)
