"""Draws the report with a chapter on the self-check."""

from pathlib import Path
from typing import Any

from oddsaudit.base.files import read_sealed
from oddsaudit.selfcheck.chapter import selfcheck_chapter
from oddsaudit.selfcheck.design import SIZES
from oddsaudit.selfcheck.results import SelfcheckResults
from oddsaudit.workflow.bundles import write_bundle
from oddsaudit.workflow.jobs.render import gather, report_files


def run(output: Path, shares: list[Path], **given: Any) -> None:
    findings = gather(**given)
    size = findings.settings.config.selfcheck
    played = dict(zip(SIZES[size].jobs, map(read_sealed, shares), strict=True))
    rungs = [row for share in SIZES[size].bug_jobs for row in played[share]]
    families = [row for share in SIZES[size].family_jobs for row in played[share]]
    results = SelfcheckResults(size, sorted(rungs, key=lambda row: row["number"]), families)
    chapters, summary = [selfcheck_chapter(results)], {"selfcheck": results.summary()}
    write_bundle(output, report_files(findings, chapters, results.tables(), summary))
