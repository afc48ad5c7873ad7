"""Checks a rerun's arguments for Snakemake, before they can cost a run number."""

from oddsaudit.base.errors import InputError
from oddsaudit.workflow.arguments import Launch

# With any of these, Snakemake builds a part of the workflow, another workflow, or nothing.
_NO_FULL_BUILD = (
    *("until", "omit_from", "batch", "allowed_rules", "touch", "immediate_submit", "unlock"),
    *("lint", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary", "report"),
    *("list_rules", "list_target_rules", "list_changes", "list_untracked", "list_conda_envs"),
    *("list_input_changes", "list_params_changes", "print_compilation", "containerize", "archive"),
    *("delete_all_output", "delete_temp_output", "cleanup_metadata", "cleanup_shadow"),
    *("conda_create_envs_only", "conda_cleanup_envs", "generate_unit_tests"),
)


def check_full_build(launch: Launch) -> None:
    given = launch.options
    flags = [f"--{name.replace('_', '-')}" for name in _NO_FULL_BUILD if getattr(given, name, None)]
    problems = [f"a rerun builds the whole report, so it takes no {flag}" for flag in flags]
    problems += [f"a rerun takes no target, but was given {target}" for target in given.targets]
    if problems:
        raise InputError(*problems)
