"""Copies a bundle into the output folder."""

from pathlib import Path

from oddsaudit.base.terminal import say
from oddsaudit.workflow.bundles import publish, read_bundle


def run(bundle: str, output: str) -> None:
    files = read_bundle(Path(bundle))
    publish(files, Path(output))
    say(f"published {', '.join(files)} in {output}")
