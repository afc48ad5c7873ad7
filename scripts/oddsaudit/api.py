"""Offers the commands as Python functions, which return their tables as DataFrames."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd

from oddsaudit.agreement.single import simulate_case
from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import write
from oddsaudit.claims.auditing import Told, audit_files
from oddsaudit.claims.formulas.checking import check_formulas
from oddsaudit.claims.formulas.formula import make_formula
from oddsaudit.claims.formulas.outcome import outcome_of
from oddsaudit.model.registry import make_case, open_game
from oddsaudit.model.summary import parse_summaries
from oddsaudit.model.tables import records
from oddsaudit.reading.formats.grid import Source
from oddsaudit.simulation.blocks import DEFAULT_SEED
from oddsaudit.theory.handout import handout, with_floats

Game = str | os.PathLike[str]  # a built-in game's name, or the path of a rules file
Texts = str | Iterable[str] | None


def exact(
    game: Game,
    *,
    summary: str | Iterable[str] = (),
    metric: str | Iterable[str] = (),
    digits: int | None = None,
    wide: bool = False,
    **params: object,
) -> pd.DataFrame:
    """Returns the exact values of a game, such as `exact("old_maid", cards=51)`.

    A parameter may be a list or a range. `summary` names summaries to give instead, such as "q90".
    `metric`, `digits` and `wide` shape the table for a handout. Raises InputError for bad
    parameters, and for a case past the solver's limit.
    """
    return with_floats(handout(str(game), params, parse_summaries(summary), metric, digits, wide))


def simulate(
    game: Game,
    *,
    trials: int | float,
    seed: int = DEFAULT_SEED,
    summary: str | Iterable[str] = (),
    **params: object,
) -> pd.DataFrame:
    """Plays one case and tests it against its exact values, with one row for each test.

    For example `simulate("dreidel", players=4, trials=1e7)`. Raises InputError for bad input.
    """
    return simulate_case(
        make_case(open_game(game), params), trials, seed, summaries=parse_summaries(summary)
    )


def audit(
    *files: Source,
    game: Game | None = None,
    trials: int | float | None = None,
    columns: Mapping[str, str] | None = None,
    pattern: Texts = None,
    patterns: Texts = None,
    seats: Texts = None,
    tolerance: float | str | None = None,
    **params: object,
) -> pd.DataFrame:
    """Returns a verdict on each number in these paths, open files or DataFrames.

    With no file it audits the two articles. `game`, `trials` (if the author simulated) and `params`
    say what the files leave out. The other keywords are the command's options. The result's `attrs`
    hold the lists `unchecked`, `failed_sums`, `remarks` and the articles' `formulas`, and the
    `diagnoses` by source. Raises InputError with every bad cell.
    """
    given = {name: write(value) for name, value in params.items()}
    named = None if game is None else str(game)
    told = Told(named, trials, given, columns or {}, _either(pattern, patterns), seats, tolerance)
    found = audit_files([Path(f) if isinstance(f, os.PathLike) else f for f in files], told)
    found.table.attrs = {
        "unchecked": records(found.unchecked),
        "failed_sums": records(found.failed_sums),
        "remarks": list(found.remarks),
        "formulas": list(found.formulas),
        "diagnoses": dict(found.diagnoses),
    }
    return found.table


def formula(game: Game, metric: str, expression: str, /, **params: object) -> pd.DataFrame:
    """Compares a formula with the exact values, with one row for each case and seat.

    For example `formula("dreidel", "spins", "4", players=range(2, 9))`. The result's `attrs` has
    `holds`, and the `finding` in words. Raises InputError for bad input.
    """
    (checked,) = check_formulas([make_formula(str(game), metric, expression, params)])
    table, outcome = checked.table(), outcome_of(checked)
    table.attrs = {"holds": outcome.holds, "finding": outcome.sentences}
    return table


def check(
    game: Game,
    source: "Source | Callable[..., object]",
    *,
    trials: int | float | None = None,
    seed: int = DEFAULT_SEED,
    columns: Mapping[str, str] | None = None,
    seats_from: int | None = None,
    pattern: Texts = None,
    patterns: Texts = None,
    seats: Texts = None,
    margin: float | str | None = None,
    **params: object,
) -> pd.DataFrame:
    """Tests a simulator, by its log or as a function that plays a game, with a row for each test.

    A log is a path, an open file or a DataFrame; a path may also name a summary or a folder. A
    function is called `trials` times. The result's `attrs` hold the `verdict`, and the lists
    `diagnoses`, `departures`, `evidence`, `remarks` and `roster`. Warns of what was not tested, and
    raises InputError if nothing could be read.
    """
    from oddsaudit.checking import marking, result, simulators  # slow to import
    from oddsaudit.checking.submissions import submissions_in
    from oddsaudit.reading.logs.reader import make_log_options

    reading = make_log_options(
        game, params, columns or {}, seats_from, _either(pattern, patterns), seats, margin
    )
    if callable(source):
        checked = [simulators.check_function(source, reading, trials, seed)]
    elif isinstance(source, str | os.PathLike):
        checked = marking.mark(submissions_in([os.fspath(source)]), reading, trials)
    elif trials is not None:
        raise InputError("trials goes with a function or a summary; a log is read to its end")
    elif isinstance(source, pd.DataFrame) or hasattr(source, "read"):
        checked = simulators.check_file(source, reading)
    else:
        kinds = "a path, an open file, a DataFrame or a function that plays one game"
        raise InputError(f"source must be {kinds}, not a {type(source).__name__}")
    if all(each.problems for each in checked):
        raise InputError(*(problem for each in checked for problem in each.problems))
    for each in checked:
        for warning in (*each.problems[:1], *(f"{each.source}: {gap}" for gap in each.gaps)):
            warnings.warn(warning, stacklevel=2)
    table = result.tests_table(checked)
    table.attrs.update(result.in_all(checked).items())
    table.attrs["roster"] = records(result.roster_table(checked))
    return table


def _either(pattern: Texts, patterns: Texts) -> Texts:
    """Returns whichever of `pattern` and `patterns` was given. Raises InputError for both."""
    if pattern is not None and patterns is not None:
        raise InputError("give `pattern` or `patterns`, not both; either takes a list")
    return patterns if pattern is None else pattern
