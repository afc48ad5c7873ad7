"""oddsaudit report"""

import subprocess

import typer

from oddsaudit.base.terminal import Status

PASS_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def report(context: typer.Context) -> None:
    """Build the full report in the current folder. All arguments go to Snakemake.

    \b
    Examples:
      oddsaudit report --cores 8
      oddsaudit report --configfile config/quick.yaml
      oddsaudit report --config trials=1e5 seed=7 output=my_report
      oddsaudit report selfcheck

    Exit status: 1 if simulation disagrees with theory, or the self-check fails; 2 for a bad config;
    3 if the build failed.
    """
    from oddsaudit.workflow.launch import prepare, shows_failure

    launch = prepare(context.args)
    if subprocess.run(launch.command, check=False).returncode:
        raise typer.Exit(Status.FINDING if shows_failure(launch) else Status.COULD_NOT_RUN)
