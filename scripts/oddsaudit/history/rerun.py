"""Makes one run of a series: reserves its number, builds in private, publishes and records.

Only this process publishes and records, and only while it holds the history's lock. It records
last, so a kill at any earlier point leaves the run interrupted and its findings to the next one.
"""

from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

from oddsaudit.base.errors import InputError, Problems, RunError
from oddsaudit.base.fields import write
from oddsaudit.base.files import is_writable, remove_drafts
from oddsaudit.base.terminal import describe, say
from oddsaudit.config.settings import Settings, make_settings
from oddsaudit.history.conditions import (
    continued_sources,
    current_versions,
    keep_conditions,
    settings_of,
)
from oddsaudit.history.records import Run, RunStatus, now
from oddsaudit.history.store import History
from oddsaudit.history.summary import note_failure
from oddsaudit.history.wording import config_in_brief
from oddsaudit.history.workspace import build, private_folder
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.bundles import publish
from oddsaudit.workflow.plan import Plan


def rerun(
    history: History, launch: Launch, start: bool, reason: str | None = None
) -> tuple[Run, Path]:
    """Makes the next run of a series, and returns its record and its output folder.

    With a `reason`, the run closes the open alarms. A run that cannot finish is recorded, and
    raises.
    """
    launch, settings = next_run(history, launch, start)  # refusals must make no folder or lock
    output = launch.folder / settings.output
    _check_places(history, launch, output)
    with history.locked():
        settings = _numbered(history, launch, settings, start)
        run = _opening_record(settings)
        if reason is not None:
            run = run.model_copy(update=_closing(history, reason))
        try:
            with private_folder(launch) as folder:
                remove_drafts(history.folder, history.folder / "runs", output)
                remove_drafts(output / "tables", output / "figures")
                if start:
                    history.start(settings.config.alpha)
                run = run.model_copy(update=keep_conditions(history, settings, launch))
                history.reserve(run)
                say(f"run {run.run} of {history.folder}, with {config_in_brief(run)}")
                log_name = f"rerun-{history.folder.name}"
                plan = build(launch, settings_of(history, run), folder, log_name)
                # Not before: it takes seconds, and memory that a long build should not hold.
                from oddsaudit.history.edition import make_edition

                edition = make_edition(history, run, plan, folder)
            with history.recording(edition.run, edition.results):
                publish(edition.files, output)
        except BaseException as error:
            _give_up(history, run, error, output)
            raise
    return edition.run, output


def next_run(history: History, launch: Launch, start: bool) -> tuple[Launch, Settings]:
    """Works out and checks the launch and settings of the next run, without recording it.

    It has the last run's config, unless the arguments name a config file.
    """
    if not (start or launch.sources.files):
        launch = replace(launch, sources=continued_sources(history, launch))
    settings = launch.settings()
    config, problems = settings.config, Problems()
    if config.run:
        problems.append("a rerun takes its number from the history, so the config must not set run")
    if not start and config.alpha > (alpha := history.series().alpha):
        problems.append(
            f"alpha is {write(config.alpha)}, but this series began with {write(alpha)} and may "
            "not spend more; lower it, or begin a new series in another folder"
        )
    problems.raise_any()
    numbered = _numbered(history, launch, settings, start)
    return launch, Plan(numbered).settings  # it refuses too many jobs


def _numbered(history: History, launch: Launch, settings: Settings, start: bool) -> Settings:
    """Returns the settings with `run` set to the series' next number."""
    if start:
        history.check_unused()
    number = 1 if start else history.next_number()
    if settings.config.run == number:
        return settings
    with chdir(launch.folder):
        return make_settings(settings.to_json() | {"run": number})


def _check_places(history: History, launch: Launch, output: Path) -> None:
    """Raises if the run could not write its files, or if the history lies among scratch files."""
    for folder in output, launch.folder / "results":
        if not is_writable(folder):
            raise RunError(f"{folder} cannot be written to, so no run was begun")
    for name in "results", ".snakemake":
        if history.folder.resolve().is_relative_to((launch.folder / name).resolve()):
            raise InputError(f"{name}/ holds files that may be deleted; keep the history elsewhere")


def _opening_record(settings: Settings) -> Run:
    """Returns the record of a run that has just begun."""
    return Run(
        run=settings.config.run,
        status=RunStatus.RUNNING,
        alpha=settings.family_alpha,
        started=now(),
        seed=settings.config.seed,
        versions=current_versions(),
        open_alarms=(),
    )


def _closing(history: History, reason: str) -> dict[str, object]:
    """Returns the record's fields that close the open alarms, if the run finishes."""
    from oddsaudit.history.alarms import open_alarms

    if not (alarms := open_alarms(history, history.runs())):
        raise InputError(f"{history.folder} has no open pooled alarm; leave out --close-alarms")
    return {"closed_alarms": alarms, "reason_for_closing": reason}


def _give_up(history: History, run: Run, error: BaseException, output: Path) -> None:
    """Notes a failed run in the history and in summary.json, each as far as its disk allows."""
    if isinstance(error, Exception):
        outcome = {"status": RunStatus.FAILED, "error": describe(error)}
    else:
        outcome = {"status": RunStatus.INTERRUPTED, "error": "stopped by a signal"}
    run = run.model_copy(update=outcome | {"finished": now(), "closed_alarms": ()})
    for note in history.abandon, partial(note_failure, output):
        try:
            note(run)
        except OSError as cause:
            say(f"warning: the failure could not be noted: {describe(cause)}")
