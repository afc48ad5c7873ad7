"""The steps of the `selfcheck` target. Each imports only what it needs, which saves seconds."""

import json
import sys
from pathlib import Path

from oddsaudit.base.files import read_sealed, write_sealed
from oddsaudit.base.terminal import Status, say
from oddsaudit.selfcheck.design import SIZES
from oddsaudit.workflow.bundles import SUMMARY, read_bundle
from oddsaudit.workflow.plan import Plan


def run(step: str, path: str) -> None:
    {"play": _play, "render": _render, "gate": _gate}[step](path)


def _play(output: str) -> None:
    """A share of one game's planted bugs, or of the clean families."""
    from oddsaudit.selfcheck.calibration import play_families
    from oddsaudit.selfcheck.detection import plant_bugs

    plan, job = Plan.from_environment(), Path(output).stem
    plan.confirm(plan.selfcheck_files[job], output)
    config = plan.settings.config
    size = SIZES[config.selfcheck]
    if job in size.bug_jobs:
        game, share = size.bug_jobs[job]
        write_sealed(Path(output), plant_bugs(game, share, size.ladders[game], config.seed))
    else:
        write_sealed(Path(output), play_families(size.family_jobs[job], config.seed))


def _render(output: str) -> None:
    from oddsaudit.selfcheck.chapter import selfcheck_chapter
    from oddsaudit.selfcheck.results import Results
    from oddsaudit.workflow.jobs.render import write_report

    plan = Plan.from_environment()
    plan.confirm(plan.bundle_file(plan.selfcheck_name), output)
    name = plan.settings.config.selfcheck
    rungs, families = (
        [row for job in jobs for row in read_sealed(Path(plan.selfcheck_files[job]))]
        for jobs in (SIZES[name].bug_jobs, SIZES[name].family_jobs)
    )
    results = Results(name, sorted(rungs, key=lambda row: row["number"]), families)
    summary = {"selfcheck": results.summary()}
    write_report(plan, output, [selfcheck_chapter(results)], results.tables(), summary)


def _gate(bundle: str) -> None:
    """Fails the target if the self-check failed. The report that shows it is already out."""
    failures = json.loads(read_bundle(Path(bundle))[SUMMARY])["selfcheck"]["failures"]
    if failures:
        say("the self-check failed; see the report")
        for failure in failures:
            say(f"  {failure}")
        sys.exit(Status.FINDING)
