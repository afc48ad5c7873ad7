"""Tests one of the config's logs, and diagnoses it if it disagrees."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from oddsaudit.base.files import write_sealed
from oddsaudit.checking.simulators import check_file
from oddsaudit.config.logs import LogEntry


def run(output: Path, log: list[Path], entry: dict[str, Any], alpha: float) -> None:
    stated, (path,) = LogEntry.model_validate(entry), log
    checked = check_file(path, stated.reading(path), stated.file, alpha)
    write_sealed(output, [asdict(each) for each in checked])
