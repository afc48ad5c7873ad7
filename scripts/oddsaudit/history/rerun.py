"""One run of a series: reserve its number, build in private, then publish and record.

Only this process publishes and records, and only while it holds the history's lock. It records
last, so a kill at any earlier point leaves the run interrupted and its findings to the next one.
"""

from functools import partial
from pathlib import Path

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import write
from oddsaudit.base.files import remove_drafts
from oddsaudit.base.terminal import say
from oddsaudit.config.settings import Settings, make_settings
from oddsaudit.history.conditions import current_versions, kept_config, settings_of
from oddsaudit.history.records import Run, RunStatus, now
from oddsaudit.history.store import History
from oddsaudit.history.summary import note_failure
from oddsaudit.history.workspace import build, output_of, private_folder
from oddsaudit.workflow.bundles import publish
from oddsaudit.workflow.launch import Launch


def rerun(history: History, launch: Launch, start: bool) -> Run:
    """Returns the record of a run that finished, and raises for any other."""
    _check_place(history, launch)
    if not start:
        history.series()  # a mistyped history must not be made a folder by taking its lock
    with history.locked():
        settings, output = next_settings(history, launch, start), output_of(launch)
        run = _opening_record(settings)
        try:
            with private_folder(launch) as folder:
                remove_drafts(history.folder, history.folder / "runs", output, output / "tables")
                if start:
                    history.start(settings.config.alpha)
                config = kept_config(history, settings, launch.folder)
                run = run.model_copy(update={"config": config})
                history.reserve(run)
                say(f"run {run.run} tests at a level of {run.alpha:.3g}")
                plan = build(launch, settings_of(history, run), folder)
                # Not before: it takes seconds, and memory that a long build should not hold.
                from oddsaudit.history.edition import make_edition

                edition = make_edition(history, run, plan, folder)
            with history.recording(edition.run, edition.results):
                publish(edition.files, output)
        except BaseException as error:
            _give_up(history, run, error, output)
            raise
    return edition.run


def next_settings(history: History, launch: Launch, start: bool) -> Settings:
    """Those of the run that comes next. Writes nothing."""
    config, problems = launch.settings.config, []
    if config.run:
        problems.append("a rerun takes its number from the history, so the config must not set run")
    if start:
        history.check_unused()
    elif config.alpha > (alpha := history.series().alpha):
        problems.append(
            f"alpha is {write(config.alpha)}, but this series began with {write(alpha)} and may "
            "not spend more; lower it, or begin a new series in another folder"
        )
    if problems:
        raise InputError(*problems)
    number = 1 if start else history.next_number()
    return make_settings(launch.settings.to_json() | {"run": number})


def _check_place(history: History, launch: Launch) -> None:
    for name in "results", ".snakemake":
        if history.folder.resolve().is_relative_to((launch.folder / name).resolve()):
            raise InputError(f"{name}/ holds files that may be deleted; keep the history elsewhere")


def _opening_record(settings: Settings) -> Run:
    return Run(
        run=settings.config.run,
        status=RunStatus.RUNNING,
        alpha=settings.family_alpha,
        started=now(),
        seed=settings.config.seed,
        versions=current_versions(),
    )


def _give_up(history: History, run: Run, error: BaseException, output: Path) -> None:
    """Tells the history and the summary, each as far as its disk allows."""
    if isinstance(error, Exception):
        outcome = {"status": RunStatus.FAILED, "error": str(error) or type(error).__name__}
    else:
        outcome = {"status": RunStatus.INTERRUPTED, "error": "stopped by a signal"}
    run = run.model_copy(update=outcome | {"finished": now()})
    for note in history.abandon, partial(note_failure, output):
        try:
            note(run)
        except OSError as cause:
            say(f"warning: the failure could not be noted: {cause}")
