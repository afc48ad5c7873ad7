"""Compiles a game's kernels into the cache once, instead of in every simulation job."""

from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.workflow.plan import Plan


def run(game: str) -> None:
    for subject in Plan.from_environment().settings.subjects:
        if subject.case.game == game:
            play(Experiment(subject.case, trials=1))
