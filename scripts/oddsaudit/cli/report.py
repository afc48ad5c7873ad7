"""Defines the command `oddsaudit report`."""

import typer

PASS_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def report(context: typer.Context) -> None:
    """Build the full report in the current folder. All arguments go to Snakemake.

    Its output goes to results/logs/report.log, or with --verbose to the screen.

    \b
    Examples:
      oddsaudit report --cores 8
      oddsaudit report --configfile config/quick.yaml
      oddsaudit report --config trials=1e5 seed=7 output=my_report
      oddsaudit report selfcheck

    Exit status: 1 if simulation disagrees with theory, or the self-check fails; 2 for a bad config;
    3 if the build failed.
    """
    from oddsaudit.workflow.arguments import read_arguments
    from oddsaudit.workflow.reporting import build_report

    raise typer.Exit(build_report(read_arguments(context.args)))
