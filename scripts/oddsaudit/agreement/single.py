"""Simulates and tests one case in this process."""

from collections.abc import Sequence

import pandas as pd

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import COLUMNS, NOT_REJECTED, Evidence
from oddsaudit.agreement.looks import first_look
from oddsaudit.agreement.summaries import summary_rows
from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.model.game import Case
from oddsaudit.model.summary import Summary, check_summaries
from oddsaudit.model.tables import make_table
from oddsaudit.simulation.blocks import MAX_SEED, MAX_TRIALS, Experiment, Purpose
from oddsaudit.simulation.shards import play_batches
from oddsaudit.simulation.tally import Tally
from oddsaudit.stats.precision import DEFAULT_ALPHA
from oddsaudit.theory.solving import solve_within_reach


def simulate_case(
    case: Case,
    trials: object,
    seed: object,
    progress: Progress = silently,
    summaries: Sequence[Summary] = (),
) -> pd.DataFrame:
    """Simulates one case, tests it against its exact values, and returns the table of tests.

    Tests of independence are listed only if a look rejected them. `trials` and `seed` are as the
    user gave them, and raise InputError if they are bad.
    """
    problems = Problems()
    with problems.caught("trials "):
        games = parse_whole(trials, 1, MAX_TRIALS)
    with problems.caught("seed "):
        whole_seed = parse_whole(seed, 0, MAX_SEED)
    problems.raise_any()
    check_summaries(case, summaries)

    def play(subject: Subject, purpose: Purpose = Purpose.SECOND_LOOK) -> list[Tally]:
        experiment = Experiment(case, subject.trials, whole_seed, purpose=purpose)
        return play_batches(experiment, progress=progress)

    subject, (solution, _) = Subject(case, games), solve_within_reach(case)
    evidence = Evidence.of(subject, solution, play(subject, Purpose.SWEEP))
    rows = first_look([evidence], DEFAULT_ALPHA).concluded_by(play)
    shown = (row for row in rows if row["verdict"] != NOT_REJECTED or row["second_trials"])
    more = summary_rows(evidence, summaries, DEFAULT_ALPHA)
    return make_table([*shown, *more], [*COLUMNS, "summary"] if summaries else COLUMNS)
