"""What the Snakefile does before it defines any rule."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from oddsaudit.base.files import DamagedFileError, read_sealed
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.base.location import DEFAULT_CONFIG
from oddsaudit.base.terminal import errors_as_messages, say
from oddsaudit.config.settings import load_settings
from oddsaudit.workflow.bundles import is_published, read_bundle
from oddsaudit.workflow.locks import take_working_folder
from oddsaudit.workflow.plan import Plan
from oddsaudit.workflow.tasks import outputs_of

# -P keeps a user's random.py or numbers.py in the working folder from shadowing the real ones.
_COMMAND = '"$ODDSAUDIT_PYTHON" -P -m oddsaudit.workflow.jobs {params.arguments:q}'
JOB, JOB_ALOUD = _COMMAND + " 2> {log}", _COMMAND + " 2>&1 | tee {log} >&2"
_DEFAULT_JOBS_A_SECOND = 100  # Snakemake's


def start(workflow: Any) -> Plan:
    """Check the config, and plan the build. Exits with every problem if the config is bad."""
    gc.set_threshold(100_000)  # or Snakemake keeps walking through all that it has imported
    atexit.register(gc.freeze)  # spares a last walk through it
    # All is read again: Snakemake hides a repeated key, and makes 2026.1 of output=2026.10.
    given = workflow.config_settings
    with errors_as_messages():
        plan = plan_from(map(Path, given.configfiles), given.config_args or ())
        if workflow.is_main_process and not workflow.output_settings.dryrun:
            take_working_folder(Path.cwd())
            _discard_damaged_results(plan)
            _forget_undone_parts(plan)
            _forget_undone_publications(plan)
    os.environ.update(_environment())
    return plan


def plan_from(files: Iterable[Path], overrides: Sequence[str] = ()) -> Plan:
    """Plans a build from the default config, these files and the overrides.

    The Snakefile and the commands that start it all plan this way, so that they agree.
    """
    return Plan(load_settings([DEFAULT_CONFIG, *files], overrides))


def arguments_from(plan: Plan, workflow: Any) -> Callable[[Any, list[str]], list[str]]:
    """Makes the function that gives a job its command line and writes its settings file."""

    def arguments(wildcards: Any, output: list[str]) -> list[str]:
        task = plan.task(output[0])
        if not workflow.output_settings.dryrun:
            task.write_settings()
        return task.arguments

    return arguments


def before_jobs(plan: Plan, workflow: Any) -> None:
    """Does what needs the settings of the run, which Snakemake has only once its jobs are due."""
    discard_forced_parts(plan, workflow.dag_settings)
    # Local jobs never start as often as the default limit, and its timer delays the exit by 1 s.
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if workflow.local_exec and limit and limit.max_jobs >= _DEFAULT_JOBS_A_SECOND * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


def discard_forced_parts(plan: Plan, forced: Any) -> None:
    """Removes the cases of the rules that the user forces to run, or jobs would skip them."""
    for task in plan.groups:
        if forced.forceall or task.job in forced.forcerun:
            for part in task.parts:
                Path(part.output).unlink(missing_ok=True)


def _environment() -> dict[str, str]:
    """The environment variables that every job needs, to find this Python, code and caches."""
    caches = Path("results/cache").absolute()
    search_path = [str(PACKAGE.parent)] * (PACKAGE.parent.name == "scripts")
    return {
        "ODDSAUDIT_PYTHON": sys.executable,
        "PYTHONHASHSEED": "0",  # a rules file may draw from a set of strings
        "PYTHONPATH": os.pathsep.join(filter(None, [*search_path, os.getenv("PYTHONPATH")])),
        "ODDSAUDIT_CACHE": os.getenv("ODDSAUDIT_CACHE") or str(caches),
        "MPLCONFIGDIR": os.getenv("MPLCONFIGDIR") or str(caches / "matplotlib"),
    }


def _discard_damaged_results(plan: Plan) -> None:
    """Removes the results that fail their checksums, so that this build makes them again.

    Shards are read only if they are still to be merged.
    """
    tests, inputs = plan.test.output, plan.test.inputs
    shards = [] if Path(tests).exists() else inputs["shards"]
    bundles = [task.output for task in plan.bundles]
    _discard_if_damaged([tests, plan.audit.output, *inputs["exact"], *shards, *bundles])
    # The second look is planned from the tests' file, so that had to be checked first.
    for task in plan.second_look.values():
        _discard_if_damaged(outputs_of(task.parts or [task]))


def _discard_if_damaged(files: Iterable[str | Path]) -> None:
    for path in map(Path, files):
        try:
            (read_bundle if path.suffix == ".zip" else read_sealed)(path)
        except FileNotFoundError:
            continue
        except DamagedFileError as error:
            say(f"warning: {error}, so it will be made again")
            path.unlink(missing_ok=True)


def _forget_undone_parts(plan: Plan) -> None:
    """Has Snakemake run a job again if one of its parts is gone: it sees only the job's mark."""
    for task in plan.groups:
        if not all(Path(part.output).exists() for part in task.parts):
            Path(task.output).unlink(missing_ok=True)


def _forget_undone_publications(plan: Plan) -> None:
    """Has Snakemake publish a bundle again if the output folder no longer holds it.

    That folder is no rule's output, so the mark that it was written may outlive its files.
    """
    for task in plan.bundles:
        if not is_published(Path(task.output), plan.settings.output):
            for step in "published", "passed":
                Path(plan.receipt(task.output, step)).unlink(missing_ok=True)
