"""Expands the config's sweeps into the cases to simulate, and decides how many games each gets."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from oddsaudit.agreement.checks import Subject, alpha_of_each
from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import amount, explain, parse_number, whole, write
from oddsaudit.model.game import Case, Key, Kind
from oddsaudit.model.ranges import parse_values, steps
from oddsaudit.model.registry import check_metrics, make_case, open_game
from oddsaudit.simulation.blocks import MAX_TRIALS
from oddsaudit.stats.precision import games_for_margin, games_for_rare_event
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import OutOfReachError, Wanted

MAX_CASES = 2000
_TO_BE_WORKED_OUT = 0


class Sweep(BaseModel):
    """Holds one item of the config's `sweeps`: a game, ranges of parameters, and its games."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    params: dict[str, object] = {}
    metrics: tuple[str, ...] | None = None
    trials: Annotated[int | None, whole(1, MAX_TRIALS)] = None
    margin: Annotated[Fraction | None, amount(1e-9, 10**6)] = None


@dataclass(frozen=True)
class Swept:
    """Holds the cases of one sweep, each after its parameters as the config writes them."""

    game: str
    parameter: str  # the one with the most values, or the first such; empty if none has several
    cases: Sequence[tuple[Mapping[str, str], Case]]


def swept_cases(given: Mapping[str, object]) -> Swept:
    """Returns the cases of a sweep that `expand_sweeps` has accepted, and what varies most."""
    sweep = Sweep.model_validate(_stated(given))
    axes = {name: dict.fromkeys(map(write, _values(each))) for name, each in sweep.params.items()}
    varied = [name for name, values in axes.items() if len(values) > 1]
    combinations = product(*map(_values, sweep.params.values()))
    written = (dict(zip(axes, map(write, values), strict=True)) for values in combinations)
    game = open_game(sweep.game)
    cases = zip(written, _cases(game, sweep.params, Problems()), strict=True)
    longest = max(varied, key=lambda name: len(axes[name]), default="")
    return Swept(game, longest, list(cases))


def expand_sweeps(sweeps: Sequence[object], trials: int | None) -> list[Subject]:
    """Returns every case of the sweeps once, or raises InputError with all their problems.

    `trials` overrides each sweep's own. A case that has only a margin gets 0, for `meet_margins`.
    """
    subjects: dict[Case, Subject] = {}
    problems = Problems()
    for number, sweep in enumerate(sweeps, start=1):
        with problems.caught(f"sweep {number}: "):
            for subject in _expand(sweep, trials):
                if subjects.setdefault(subject.case, subject) != subject:
                    raise InputError(f"{subject.case} is in an earlier sweep with other settings")
        if len(subjects) > MAX_CASES:
            raise InputError(*problems, f"the sweeps may hold at most {MAX_CASES:,} cases in all")
    problems.raise_any()
    return list(subjects.values())


def meet_margins(subjects: Sequence[Subject], alpha: float) -> list[Subject]:
    """Gives the cases that have a margin and no trials enough games for it."""
    each = alpha_of_each(subjects, alpha)
    return [s if s.trials else replace(s, trials=_games_for_margin(s, each)) for s in subjects]


def _expand(given: object, trials: int | None) -> list[Subject]:
    """Checks one sweep and returns its cases to simulate, or raises InputError."""
    if not isinstance(given, dict):
        raise InputError("a sweep holds the keys game, params and trials")
    given = _stated(given)
    problems, cases = Problems(), []
    try:
        sweep = Sweep.model_validate(given)
    except ValidationError as error:
        problems += explain(error, Sweep, "key")
    if "trials" in given and "margin" in given:
        problems.append("give trials or margin, not both")
    if "trials" not in given and "margin" not in given and trials is None:
        problems.append("trials (or margin) is missing")
    if isinstance(game := given.get("game"), str) and isinstance(given.get("params", {}), dict):
        with problems.caught():
            cases = _cases(open_game(game), given.get("params", {}), problems)
    problems.raise_any()

    _check_metrics(sweep, cases)
    games = trials or sweep.trials or _TO_BE_WORKED_OUT
    margin = None if sweep.margin is None else float(sweep.margin)
    return [Subject(case, games, sweep.metrics, margin) for case in cases]


def _stated(given: Mapping[str, object]) -> dict[str, Any]:
    """Returns a sweep without those of its known keys that are empty.

    Unknown ones stay: in `{trials: 10,000}`, the key 000 must not go unnoticed.
    """
    return {
        k: value for k, value in given.items() if value is not None or k not in Sweep.model_fields
    }


def _cases(game: str, params: dict[str, object], problems: Problems) -> list[Case]:
    """Returns a case for every combination of the parameters' values, and adds to `problems`."""
    axes = {}
    for name, given in params.items():
        with problems.caught(f"{name} "):
            axes[name] = list(islice(_values(given), MAX_CASES + 1))
        if math.prod(map(len, axes.values())) > MAX_CASES:
            problems.append(f"a sweep may hold at most {MAX_CASES:,} cases")
            return []
    if len(axes) < len(params):
        return []
    cases = []
    for values in product(*axes.values()):
        with problems.caught():
            cases.append(make_case(game, dict(zip(axes, values, strict=True))))
    return cases


def _values(given: object) -> Iterable[object]:
    """Returns a parameter's values, from one value, a range, text such as 2..4, or a list."""
    if not isinstance(given, list):
        return _range(given) if isinstance(given, dict) else parse_values(given)
    if not given:
        raise ValueError("is an empty list")
    return (value for item in given for value in _values(item))


def _range(given: dict[str, object]) -> list[object]:
    """Returns the values of a range that is written {from: 1, to: 51, step: 2}."""
    if not {"from", "to"} <= set(given) <= {"from", "to", "step"}:
        raise ValueError("is not a range; write {from: 1, to: 51, step: 2}, where step is optional")
    first, last, step = (parse_number(given.get(key, 1)) for key in ("from", "to", "step"))
    return steps(first, last, step, MAX_CASES)


def _check_metrics(sweep: Sweep, cases: Sequence[Case]) -> None:
    """Raises InputError if a sweep lists an unknown metric, or none that a case of it has."""
    if sweep.metrics is None:
        return
    check_metrics(cases[0].game, sweep.metrics)
    if bare := [case for case in cases if case.metrics.keys().isdisjoint(sweep.metrics)]:
        raise InputError(f"{bare[0]} has none of the listed metrics")


def _games_for_margin(subject: Subject, alpha: float) -> int:
    """Returns the games that bring all of a case's chances and amounts within its margin.

    A chance is sized for the worst case, a fair coin, so it needs no solving.
    """
    case, margin, checks = subject.case, subject.margin or 0.0, subject.checks()
    spreads = [0.5 for check in checks if check.metric.kind is Kind.PROPORTION]
    if amounts := [check.key for check in checks if check.metric.kind is Kind.MEAN]:
        spreads += _standard_deviations(case, amounts)
    if not spreads:
        raise InputError(f"{case}: a margin applies to probabilities and amounts, so give trials")
    games = max(games_for_margin(max(spreads), margin, alpha), games_for_rare_event(margin, alpha))
    if games > MAX_TRIALS:
        raise InputError(
            f"{case}: a margin of {margin:g} needs {games:,} games; the limit is {MAX_TRIALS:,}"
        )
    return games


def _standard_deviations(case: Case, keys: Sequence[Key]) -> list[float]:
    """Returns the exact standard deviation of each key, or raises InputError if one is unknown."""
    try:
        solution = solve(case, Wanted(frozenset(key.metric for key in keys), laws=False))
    except OutOfReachError:
        solution = {}
    variances = [solution[key].variance if key in solution else None for key in keys]
    if None in variances:
        raise InputError(f"{case}: no exact variance is known to size a margin by, so give trials")
    return [math.sqrt(variance or 0) for variance in variances]
