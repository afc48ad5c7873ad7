"""Copies a bundle into the output folder."""

from pathlib import Path

from oddsaudit.base.terminal import say
from oddsaudit.workflow.bundles import publish, read_bundle


def run(output: Path, bundle: list[Path], folder: str) -> None:
    files = read_bundle(*bundle)
    publish(files, Path(folder))
    say(f"published {', '.join(files)} in {folder}")
