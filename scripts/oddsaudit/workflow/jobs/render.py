"""Draws the report and bundles it with its tables."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from oddsaudit.agreement.family import Evidence
from oddsaudit.base.files import read_sealed
from oddsaudit.checking.result import CheckResult, roster_table, tests_table
from oddsaudit.claims.formulas.outcome import Outcome
from oddsaudit.config.rules_files import rename_rules
from oddsaudit.config.settings import make_settings, name_of
from oddsaudit.model import tables
from oddsaudit.model.registry import rules_file_of
from oddsaudit.reading.spins.reader import read_spins
from oddsaudit.report.contents import render_report
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.press import print_report
from oddsaudit.report.summary import summarise
from oddsaudit.report.values import value_files
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.storage import read_solution
from oddsaudit.theory.table import exact_table
from oddsaudit.tops.fairness import study_tops
from oddsaudit.workflow.bundles import SUMMARY, write_bundle


def run(output: Path, **given: Any) -> None:
    write_bundle(output, report_files(gather(**given), extras=[], more_tables={}, more_summary={}))


def report_files(
    findings: Findings,
    extras: Sequence[Chapter],
    more_tables: Mapping[str, pd.DataFrame],
    more_summary: Mapping[str, object],
) -> dict[str, bytes]:
    """Makes every file that is published, by its path in the output folder."""
    summary = {**summarise(findings), **more_summary}

    def tables_and_values() -> dict[str, bytes]:
        texts = tables.csv_files({**findings.tables, **more_tables})
        texts |= value_files(findings, str(summary["status"]))
        return {name: text.encode() for name, text in texts.items()}

    files = print_report(render_report(findings, extras), tables_and_values)
    summary |= {kind: [n for n in files if n.startswith(kind)] for kind in ("tables", "figures")}
    return files | {SUMMARY: json.dumps(summary, indent=2).encode() + b"\n"}


def gather(
    config: dict[str, Any],
    versions: dict[str, str],
    tops_options: list[dict[str, Any]],
    **inputs: list[Path],
) -> Findings:
    """Reads the results of the earlier jobs, and studies the config's tops."""
    # The config names its rules files without their folders, but the job has opened them.
    settings = make_settings(rename_rules(config, lambda name: str(rules_file_of(Path(name).stem))))
    tested, audited = read_sealed(*inputs["tests"]), read_sealed(*inputs["audit"])
    evidence, out_of_reach = [], {}
    for subject, solved in zip(settings.subjects, inputs["exact"], strict=True):
        solution, reason = read_solution(solved)
        tally = Tally.from_json(tested["tallies"][subject.case.identity])
        evidence.append(Evidence(subject, solution, tally))
        if reason:
            out_of_reach[subject.case] = reason
    exact = exact_table((each.subject.case, each.solution) for each in evidence)
    told = zip(inputs["tops"], tops_options, strict=True)
    spins = [(name_of(path), read_spins(path, **options)) for path, options in told]
    tops = [top for _, file in spins for top in file.tops]
    unread = [number for _, file in spins for number in file.unchecked]
    results = tables.restore(tested["tables"] | audited["tables"])
    of_tops = [n._asdict() | {"file": name} for name, file in spins for n in file.unchecked]
    unchecked = [*tables.records(results["unchecked"]), *of_tops]
    results["unchecked"] = tables.make_table(unchecked, list(results["unchecked"].columns))
    logs = [CheckResult.restored(each) for path in inputs["logs"] for each in read_sealed(path)]
    of_logs = {"logs": roster_table(logs), "log_tests": tests_table(logs)} if logs else {}
    return Findings(
        settings=settings,
        evidence=evidence,
        out_of_reach=out_of_reach,
        tables={"exact": exact} | results | of_logs,
        diagnoses=audited["diagnoses"],
        remarks=audited["remarks"],
        tops=study_tops(tops, float(settings.config.alpha), unchecked=unread) if tops else None,
        versions=versions,
        formulas=list(map(Outcome.model_validate, audited["formulas"])),
        logs=logs,
    )
