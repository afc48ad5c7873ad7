"""The three functions for use from Python. They return the commands' tables as DataFrames."""

import os

import pandas as pd

from oddsaudit.agreement.single import simulate_case
from oddsaudit.claims.auditing import audit_files
from oddsaudit.model.registry import make_case
from oddsaudit.simulation.blocks import DEFAULT_SEED
from oddsaudit.theory.table import solved_table


def exact(game: str, **params: object) -> pd.DataFrame:
    """Exact values of one case, such as `exact("old_maid", cards=51)`.

    Raises InputError for bad parameters, and for a case past the solver's limit.
    """
    return solved_table(make_case(game, params))


def simulate(
    game: str, *, trials: int | float, seed: int = DEFAULT_SEED, **params: object
) -> pd.DataFrame:
    """Play one case and test it against its exact values: one row for each test.

    For example `simulate("dreidel", players=4, trials=1e7)`. Raises InputError for bad input.
    """
    return simulate_case(make_case(game, params), trials, seed)


def audit(
    *files: str | os.PathLike[str], game: str | None = None, trials: int | float | None = None
) -> pd.DataFrame:
    """A verdict on each number in these files, or with none on those of the two articles.

    `game` is needed if a header does not tell; `trials` is the number of games behind each
    number, if the author simulated. Raises InputError with every bad cell.
    """
    return audit_files([os.fspath(file) for file in files], game, trials).table
