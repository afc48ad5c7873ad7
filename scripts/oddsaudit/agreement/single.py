"""Simulates and tests one case in this process."""

import pandas as pd

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence, judge_family
from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.model.game import Case
from oddsaudit.simulation.blocks import MAX_SEED, MAX_TRIALS, Experiment, play_blocks
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.solving import solve_within_reach


def simulate_case(
    case: Case, trials: object, seed: object, progress: Progress = silently
) -> pd.DataFrame:
    problems = Problems()
    with problems.caught("trials "):
        games = parse_whole(trials, 1, MAX_TRIALS)
    with problems.caught("seed "):
        whole_seed = parse_whole(seed, 0, MAX_SEED)
    problems.raise_any()
    experiment = Experiment(case, games, whole_seed)
    solution, _ = solve_within_reach(case)
    tally = sum(play_blocks(experiment, progress(experiment.blocks, "Playing")), Tally(0))
    return judge_family([Evidence(Subject(case, games), solution, tally)], DEFAULT_ALPHA)
