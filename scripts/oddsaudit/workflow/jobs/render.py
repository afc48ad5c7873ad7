"""Draws the report and bundles it with its tables."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from oddsaudit.agreement.family import Evidence
from oddsaudit.base.files import read_sealed
from oddsaudit.model import tables
from oddsaudit.reading.spins.reader import read_tops
from oddsaudit.report.contents import render_report
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.pdf import to_pdf
from oddsaudit.report.summary import summarise
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.storage import read_solution
from oddsaudit.theory.table import exact_table
from oddsaudit.tops.fairness import study_tops
from oddsaudit.workflow.bundles import SUMMARY, write_bundle
from oddsaudit.workflow.plan import Plan
from oddsaudit.workflow.versions import all_versions


def run(output: str) -> None:
    plan = Plan.from_environment()
    plan.confirm(plan.bundle_file(plan.report_name), output)
    write_report(plan, output, extras=[], more_tables={}, more_summary={})


def write_report(
    plan: Plan,
    output: str,
    extras: Sequence[Chapter],
    more_tables: Mapping[str, pd.DataFrame],
    more_summary: Mapping[str, object],
) -> None:
    write_bundle(Path(output), report_files(gather(plan), extras, more_tables, more_summary))


def report_files(
    findings: Findings,
    extras: Sequence[Chapter],
    more_tables: Mapping[str, pd.DataFrame],
    more_summary: Mapping[str, object],
) -> dict[str, bytes]:
    """All that is published, by its path in the output folder."""
    html = render_report(findings, extras)
    csv_files = tables.csv_files({**findings.tables, **more_tables})
    entries = {**summarise(findings), **more_summary, "tables": list(csv_files)}
    texts = {"report.html": html, SUMMARY: json.dumps(entries, indent=2) + "\n", **csv_files}
    return {"report.pdf": to_pdf(html)} | {name: text.encode() for name, text in texts.items()}


def gather(plan: Plan) -> Findings:
    settings = plan.settings
    tested, audited = (read_sealed(Path(name)) for name in (plan.tests_file, plan.audit_file))
    evidence, out_of_reach = [], {}
    for subject in settings.subjects:
        solution, reason = read_solution(Path(plan.solution_file(subject.case)))
        tally = Tally.from_json(tested["tallies"][subject.case.identity])
        evidence.append(Evidence(subject, solution, tally))
        if reason:
            out_of_reach[subject.case] = reason
    exact = exact_table((each.subject.case, each.solution) for each in evidence)
    tops = [top for path in settings.tops_files for top in read_tops(path)]
    return Findings(
        settings=settings,
        evidence=evidence,
        out_of_reach=out_of_reach,
        tables={"exact": exact} | tables.restore(tested["tables"] | audited["tables"]),
        remarks=audited["remarks"],
        tops=study_tops(tops, float(settings.config.alpha)) if tops else None,
        versions=all_versions(),
    )
