"""Plays a share of one game's planted bugs, or of the clean families."""

from pathlib import Path

from oddsaudit.base.files import write_sealed
from oddsaudit.selfcheck.calibration import play_families
from oddsaudit.selfcheck.design import SIZES
from oddsaudit.selfcheck.detection import plant_bugs


def run(output: Path, size: str, share: str, seed: int) -> None:
    design = SIZES[size]
    if share in design.bug_jobs:
        game, bugs = design.bug_jobs[share]
        write_sealed(output, plant_bugs(game, bugs, design, seed))
    else:
        write_sealed(output, play_families(design.family_jobs[share], seed))
