"""Holds the published numbers, and their authors' statements, against exact values."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from oddsaudit.base.files import write_sealed
from oddsaudit.claims import sums, table
from oddsaudit.claims.auditing import Told, audit_reading, read_files
from oddsaudit.claims.formulas.checking import check_formulas
from oddsaudit.claims.formulas.formula import formula_from
from oddsaudit.claims.formulas.outcome import outcome_of, own_statements
from oddsaudit.claims.statements import statements_table, statements_with
from oddsaudit.model import tables
from oddsaudit.model.claim import Unchecked


def run(
    output: Path,
    claims: list[Path],
    names: list[str],
    options: list[dict[str, Any]],
    alpha: float,
    formulas: list[object],
) -> None:
    # File by file, so that a user's copy of a shipped table cannot sway the original's verdicts.
    told = zip(claims, options, strict=True)
    audits = [audit_reading(read_files([path], Told(**own)), alpha) for path, own in told]
    checks = check_formulas(list(map(formula_from, formulas)))

    def joined(parts: list[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
        named = (part.assign(file=name) for part, name in zip(parts, names, strict=True))
        return tables.make_table(chain(*map(tables.records, named)), (*columns, "file"))

    results = {
        "audit": joined([audit.table for audit in audits], table.COLUMNS),
        "sums": joined([audit.sums for audit in audits], sums.COLUMNS),
        "unchecked": joined([audit.unchecked for audit in audits], Unchecked._fields),
        "statements": statements_table([*statements_with(claims), *own_statements(checks)]),
    }
    words = {
        "diagnoses": dict(chain(*(audit.diagnoses.items() for audit in audits))),
        "remarks": [remark for audit in audits for remark in audit.remarks],
        "formulas": [outcome_of(check).model_dump() for check in checks],
    }
    write_sealed(output, {"tables": tables.store(results), **words})
