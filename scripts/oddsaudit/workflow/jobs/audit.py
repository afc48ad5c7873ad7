"""Holds the published numbers, and their authors' statements, against exact values."""

from pathlib import Path

from oddsaudit.base.files import write_sealed
from oddsaudit.claims import sums
from oddsaudit.claims import table as verdicts
from oddsaudit.claims.statements import statements_table
from oddsaudit.model import tables
from oddsaudit.reading.claims.reader import read_claims


def run(output: Path, claims: list[Path], names: list[str], alpha: float) -> None:
    judged, added = [], []
    remarks: list[str] = []
    # File by file, so that a user's copy of a shipped table cannot sway the original's verdicts.
    for path, file in zip(claims, names, strict=True):
        reading = read_claims(path)
        audit = verdicts.audit_claims(reading.claims, alpha).table
        judged += tables.records(audit.assign(file=file))
        added += tables.records(sums.check_sums(reading.claims).assign(file=file))
        remarks += reading.remarks
    results = {
        "audit": tables.make_table(judged, (*verdicts.COLUMNS, "file")),
        "sums": tables.make_table(added, (*sums.COLUMNS, "file")),
        "statements": statements_table(claims),
    }
    write_sealed(output, {"tables": tables.store(results), "remarks": remarks})
