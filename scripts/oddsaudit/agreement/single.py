"""Simulates and tests one case in this process."""

from collections.abc import Callable, Iterable

import pandas as pd

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import parse_whole
from oddsaudit.model.game import Case
from oddsaudit.simulation.blocks import MAX_SEED, MAX_TRIALS, Experiment, play_blocks
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.solving import solve_within_reach

ALPHA = 0.01

# Is given the blocks' tallies and the number of games in all, and hands the tallies on.
Watch = Callable[[Iterable[Tally], int], Iterable[Tally]]


def simulate_case(
    case: Case, trials: object, seed: object, watch: Watch = lambda tallies, _: tallies
) -> pd.DataFrame:
    experiment = Experiment(case, *_check(trials, seed))
    solution, _ = solve_within_reach(case)
    tallies = watch(play_blocks(experiment, experiment.blocks), experiment.trials)
    evidence = Evidence(Subject(case, experiment.trials), solution, sum(tallies, Tally(0)))
    return judge_family([evidence], ALPHA)


def _check(trials: object, seed: object) -> tuple[int, int]:
    numbers, problems = [], []
    for name, given, low, high in ("trials", trials, 1, MAX_TRIALS), ("seed", seed, 0, MAX_SEED):
        try:
            numbers.append(parse_whole(given, low, high))
        except ValueError as error:
            problems.append(f"{name} {error}")
    if problems:
        raise InputError(*problems)
    return numbers[0], numbers[1]
