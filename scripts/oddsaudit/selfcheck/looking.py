"""Takes both looks at one family in this process, by the code that a build uses."""

from collections.abc import Mapping
from dataclasses import replace

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence
from oddsaudit.agreement.looks import first_look
from oddsaudit.model.rows import TestRow
from oddsaudit.simulation.blocks import Experiment, Simulator
from oddsaudit.simulation.shards import play_batches
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.values import Solution

_SECOND_LOOK = 2**31  # is added to the run, which gives a second look streams of its own


def both_looks(
    solutions: Mapping[Subject, Solution],
    alpha: float,
    streams: Experiment,
    simulator: Simulator | None = None,
) -> tuple[list[Evidence], list[TestRow]]:
    """Simulates and tests the cases, with a second look at any rejected test.

    Returns the first look's evidence, and the final rows. Each case is played on the seed, run and
    purpose of `streams`.
    """

    def play(subject: Subject, run: int = streams.run + _SECOND_LOOK) -> list[Tally]:
        experiment = replace(streams, case=subject.case, trials=subject.trials, run=run)
        return play_batches(experiment, simulator)

    family = [Evidence.of(s, solved, play(s, streams.run)) for s, solved in solutions.items()]
    return family, first_look(family, alpha).concluded_by(play)
