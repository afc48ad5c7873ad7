"""What the Snakefile does before it defines any rule."""

import os
import sys
from pathlib import Path
from typing import Any

from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError, read_sealed
from oddsaudit.base.location import DEFAULT_CONFIG
from oddsaudit.base.terminal import errors_as_messages, say
from oddsaudit.config.settings import load_settings
from oddsaudit.workflow.bundles import is_intact, is_published
from oddsaudit.workflow.locks import take_working_folder
from oddsaudit.workflow.plan import Plan


def start(workflow: Any) -> Plan:
    """Check the config, and plan the build. Exits with every problem if the config is bad."""
    # The files are read again, because Snakemake's own reading hides a repeated key.
    given = workflow.config_settings
    with errors_as_messages():
        plan = Plan(load_settings([DEFAULT_CONFIG, *map(Path, given.configfiles)], given.config))
    os.environ.update(plan.environment(), ODDSAUDIT_PYTHON=sys.executable)
    if workflow.is_main_process and _is_alone(workflow.output_settings.dryrun):
        _discard_damaged_results(plan)
        _forget_undone_publications(plan)
    return plan


def job(arguments: str, aloud: bool = False) -> str:
    """The shell command of a rule. Its messages go to its log, and with `aloud` to the user too."""
    # -P keeps a user's random.py or numbers.py in the working folder from shadowing the real ones.
    command = f'"$ODDSAUDIT_PYTHON" -P -m oddsaudit.workflow.jobs {arguments}'
    return command + (" 2>&1 | tee {log} >&2" if aloud else " 2> {log}")


def _is_alone(is_dry_run: bool) -> bool:
    """Whether no other build is alive in this folder. Only a dry run may go on beside one."""
    with errors_as_messages():
        is_alone = take_working_folder(Path.cwd()) is not None
        if not (is_alone or is_dry_run):
            raise RunError(f"another build is running in {Path.cwd()}")
    return is_alone


def _discard_damaged_results(plan: Plan) -> None:
    """So that this build makes them again. Shards are read only if they are still to be merged."""
    shards = [] if Path(plan.tests_file).exists() else plan.all_shard_files
    for path in map(Path, [plan.tests_file, plan.audit_file, *plan.solution_files, *shards]):
        try:
            read_sealed(path)
        except FileNotFoundError:
            continue
        except DamagedFileError as error:
            say(f"warning: {error}, so it will be made again")
            path.unlink(missing_ok=True)


def _forget_undone_publications(plan: Plan) -> None:
    """The output folder is not Snakemake's, so a receipt may outlive what it vouches for."""
    for name in *plan.report_names, plan.audit_name:
        bundle = Path(plan.bundle_file(name))
        if not is_intact(bundle):
            bundle.unlink(missing_ok=True)
        if not is_published(bundle, plan.output):
            for step in "published", "passed":
                Path(plan.receipt_file(name, step)).unlink(missing_ok=True)
