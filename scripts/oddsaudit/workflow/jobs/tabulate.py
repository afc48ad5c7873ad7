"""Bundles the audit's tables alone, for the `audit` target."""

from pathlib import Path

from oddsaudit.base.files import read_sealed
from oddsaudit.base.terminal import say
from oddsaudit.model import tables
from oddsaudit.workflow.bundles import write_bundle


def run(output: Path, audit: list[Path]) -> None:
    results = tables.restore(read_sealed(*audit)["tables"])
    write_bundle(output, tables.csv_files(results))
    for name in "audit", "statements":
        counts = results[name]["verdict"].value_counts()
        say(f"{name}: {', '.join(f'{n} {verdict}' for verdict, n in counts.items()) or 'empty'}")
    if unchecked := len(results["unchecked"]):
        say(f"not checked: {unchecked:,}; see tables/unchecked.csv")
