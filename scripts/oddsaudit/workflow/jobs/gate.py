"""Fails the build if simulation disagrees with theory. The report that shows it is already out."""

import sys
from pathlib import Path

from oddsaudit.base.terminal import Status, say
from oddsaudit.workflow.bundles import disagreements

_MOST_LISTED = 10


def run(bundle: str) -> None:
    failed = disagreements(Path(bundle))
    if not failed:
        return
    say(f"simulation disagrees with theory in {len(failed)} of the tests; see the report")
    for test in failed[:_MOST_LISTED]:
        seat = f" seat {test['seat']}" if test["seat"] else ""
        say(f"  {test['game']} {test['params']} {test['metric']}{seat}: {test['test']} test")
    sys.exit(Status.FINDING)
