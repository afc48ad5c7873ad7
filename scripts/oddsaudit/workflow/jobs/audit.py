"""Holds the published numbers, and their authors' statements, against exact values."""

from pathlib import Path

from oddsaudit.base.files import write_sealed
from oddsaudit.claims import sums
from oddsaudit.claims import table as verdicts
from oddsaudit.claims.statements import statements_table
from oddsaudit.config.settings import name_of
from oddsaudit.model import tables
from oddsaudit.reading.claims.reader import read_claims
from oddsaudit.workflow.plan import Plan


def run(output: str) -> None:
    plan = Plan.from_environment()
    plan.confirm(plan.audit_file, output)
    settings = plan.settings
    judged, added = [], []
    remarks: list[str] = []
    # File by file, so that a user's copy of a shipped table cannot sway the original's verdicts.
    for path in settings.claims_files:
        reading, file = read_claims(path), name_of(path)
        audit = verdicts.audit_claims(reading.claims, float(settings.config.alpha)).table
        judged += tables.records(audit.assign(file=file))
        added += tables.records(sums.check_sums(reading.claims).assign(file=file))
        remarks += reading.remarks
    results = {
        "audit": tables.make_table(judged, (*verdicts.COLUMNS, "file")),
        "sums": tables.make_table(added, (*sums.COLUMNS, "file")),
        "statements": statements_table(settings.claims_files),
    }
    write_sealed(Path(output), {"tables": tables.store(results), "remarks": remarks})
