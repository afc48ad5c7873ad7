"""Holds the published numbers, and their authors' statements, against exact values."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from oddsaudit.base.files import write_sealed
from oddsaudit.claims import sums, table
from oddsaudit.claims.auditing import audit_reading
from oddsaudit.claims.statements import statements_table
from oddsaudit.model import tables
from oddsaudit.model.claim import Unchecked
from oddsaudit.reading.claims.reader import read_claims


def run(output: Path, claims: list[Path], names: list[str], alpha: float) -> None:
    # File by file, so that a user's copy of a shipped table cannot sway the original's verdicts.
    audits = [audit_reading(read_claims(path), alpha) for path in claims]

    def joined(parts: list[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
        named = (part.assign(file=name) for part, name in zip(parts, names, strict=True))
        return tables.make_table(chain(*map(tables.records, named)), (*columns, "file"))

    results = {
        "audit": joined([audit.table for audit in audits], table.COLUMNS),
        "sums": joined([audit.sums for audit in audits], sums.COLUMNS),
        "unchecked": joined([audit.unchecked for audit in audits], Unchecked._fields),
        "statements": statements_table(claims),
    }
    words = {
        "diagnoses": dict(chain(*(audit.diagnoses.items() for audit in audits))),
        "remarks": [remark for audit in audits for remark in audit.remarks],
    }
    write_sealed(output, {"tables": tables.store(results), **words})
