"""Fails the build if its report shows a failure. That report is already out."""

import sys
from pathlib import Path

from oddsaudit.base.terminal import Status, say
from oddsaudit.workflow.bundles import failures

_MOST_LISTED = 10


def run(output: Path, bundle: list[Path]) -> None:
    failed = failures(*bundle)
    for heading, details in failed.items():
        say(f"{heading}; see the report")
        for detail in details[:_MOST_LISTED]:
            say(f"  {detail}")
    if failed:
        sys.exit(Status.FINDING)
