"""Fits continuous parameters to a log, and gives their intervals.

This is the method of simulated moments. The log's columns give some shares and means, each in units
of its standard error. Gauss–Newton steps move the logarithms of the parameters until our simulator
gives the same. The interval comes from the slopes and the covariance of the moments.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import write
from oddsaudit.base.wording import decimals_for, fixed, listed, percent
from oddsaudit.checking.reference import Reference, games_against, reference
from oddsaudit.checking.result import Diagnosis
from oddsaudit.model.game import Key
from oddsaudit.model.top import Top
from oddsaudit.model.variants import Changes, changed
from oddsaudit.reading.logs.outcomes import CaseLog
from oddsaudit.reading.logs.values import Floats, OutcomeForm
from oddsaudit.stats.precision import critical_z

_ALPHA = 1e-3
_STEPS, _LONGEST_STEP = 4, 1.0
_NUDGE = 0.2  # of a logarithm, for a slope. Downwards, so that a chance stays under 1
_UNKNOWN_SD = 2.0  # of a logarithm that the log says nothing about
_MOST_NANOSECONDS = 3e8  # for playing all cases once
_MOST_DENOMINATOR = 12
_TRADED = 0.8  # of one face's weight, to see whether a log can tell it from another


class FittedParameters(NamedTuple):
    """The values of some parameters that suit a log best, with their uncertainty."""

    names: Sequence[str]
    values: Floats
    covariance: Floats  # of their logarithms

    def candidates(self) -> list[Changes]:
        """Returns the simplest fractions near the values, and then the values themselves.

        A payment must be just right for the amounts to be, and programs hold simple numbers.
        """
        reaches = np.exp(2.5 * np.sqrt(self.covariance.diagonal()))
        simplest = map(_simplest, self.values, reaches)
        return [dict(zip(self.names, simplest, strict=True)), _as_changes(self.names, self.values)]


class Moment(NamedTuple):
    """The mean of a column, or the share of games in which it lies in a range."""

    key: Key
    above: float | None = None
    at_most: float = math.inf

    def of(self, values: Floats) -> Floats:
        """Returns what each value adds to this moment: itself, or 1 if it lies in the range."""
        if self.above is None:
            return values
        return ((values > self.above) & (values <= self.at_most)).astype(float)


def explanations(logs: Sequence[CaseLog]) -> Iterator[tuple[FittedParameters, Diagnosis]]:
    """Yields the fit and the diagnosis of each parameter that is clearly not as it was stated.

    The weights of a top's faces are fitted together.
    """
    stated = _continuous(logs)
    has_top = dict(logs[0].case.params).keys() >= set(Top._fields)
    for name, value in stated.items():
        is_face = has_top and name in Top._fields
        if value > 0 and not is_face and (found := estimate(logs, {name: value})):
            yield from ((found, each) for each in _of_parameter(found, value))
    if stated.keys() >= set(Top._fields):
        weights = {face: stated[face] for face in Top._fields}
        # Only the ratios of the weights matter, so the first stays as it is.
        free = [(face, weight) for face, weight in weights.items() if weight > 0][1:]
        if free and (found := estimate(logs, dict(free))):
            alike = _faces_alike(logs, weights)
            yield from ((found, each) for each in _of_top(found, weights, alike))


def _faces_alike(logs: Sequence[CaseLog], weights: dict[str, float]) -> set[str]:
    """Returns the faces that can trade most of their weight without the log showing it.

    The slopes between such faces are our simulator's noise, and so are their fitted chances.
    """
    moments = [LoggedMoments(log) for log in logs]
    alike: set[str] = set()
    for pair in combinations((face for face, weight in weights.items() if weight > 0), 2):
        giver, taker = (weights[face] for face in pair)
        traded = _as_changes(pair, np.array([(1 - _TRADED) * giver, taker + _TRADED * giver]))
        stated = _as_changes(pair, np.array([giver, taker]))
        if not any(each.tell_apart(stated, traded) for each in moments):
            alike.update(pair)
    return alike


def estimate(logs: Sequence[CaseLog], start: dict[str, float]) -> FittedParameters | None:
    """Fits the parameters in `start` to the logs, beginning at those values.

    Returns None if the games take too long, or a step leads to one that cannot be played.
    """
    cost = sum(_games(log) * log.case.params.nanoseconds() for log in logs)
    if cost > _MOST_NANOSECONDS:
        return None
    names, values, unit = list(start), np.array(list(start.values())), np.eye(len(start))
    moments = [LoggedMoments(log) for log in logs]

    def misfits(at: Floats) -> Floats:
        return np.concatenate([each.misfits(_as_changes(names, at)) for each in moments])

    try:
        for _ in range(_STEPS):
            here = misfits(values)
            nudged = [misfits(values * np.exp(-_NUDGE * row)) for row in unit]
            slopes = (np.array(nudged) - here).T / _NUDGE
            gain = np.linalg.solve(slopes.T @ slopes + unit / _UNKNOWN_SD**2, slopes.T)
            step = gain @ here
            values = values * np.exp(step / max(1, np.abs(step).max() / _LONGEST_STEP))
    except InputError:
        return None
    unknown = _UNKNOWN_SD * (unit - gain @ slopes)
    noise = block_diag(*(each.covariance for each in moments))
    return FittedParameters(names, values, gain @ noise @ gain.T + unknown @ unknown.T)


class LoggedMoments:
    """The moments of one case's log, ready to be held against our games under any rules.

    Only moments that vary between games are used, each in units of its standard error.
    """

    def __init__(self, log: CaseLog) -> None:
        self._log = log
        by_game = {each: each.of(log.columns[each.key].opening) for each in _moments(log)}
        by_game = {moment: games for moment, games in by_game.items() if np.ptp(games)}
        self._errors = {each: games.std() / math.sqrt(log.games) for each, games in by_game.items()}
        scores = np.array([(games - games.mean()) / games.std() for games in by_game.values()])
        # Our own games add their noise to the log's.
        self.covariance = np.empty((0, 0))
        if by_game:
            self.covariance = scores @ scores.T / scores.shape[1] * (1 + log.games / _games(log))

    def misfits(self, changes: Changes) -> Floats:
        """Returns the log's moments less ours under the changed rules, in standard errors.

        Raises InputError for rules that are no game.
        """
        if not (case := changed(self._log.case, changes)):
            raise InputError("these rules cannot be played")
        ours = reference(case, _games(self._log))
        return np.array([self._gap(each, ours) / error for each, error in self._errors.items()])

    def tell_apart(self, one: Changes, other: Changes) -> bool:
        """Tells whether some moment differs between two sets of rules by more than the noise."""
        try:
            gaps = np.abs(self.misfits(one) - self.misfits(other))
        except InputError:
            return False
        return bool((gaps > critical_z(_ALPHA) * np.sqrt(self.covariance.diagonal())).any())

    def _gap(self, moment: Moment, ours: Reference) -> float:
        """Returns one moment in the log, less the same moment in our games."""
        logged = self._log.columns[moment.key].sample
        played = ours.column(moment.key) or ours.outline(moment.key)
        if not played:
            raise InputError("these rules lack a column of the log")
        one, other = (moment.of(each.values) @ each.games / each.size for each in (logged, played))
        return float(one - other)


def _moments(log: CaseLog) -> Iterator[Moment]:
    """Yields the means and shares of a log's columns that the parameters are fitted to.

    Each changes smoothly with any parameter, as the share of one particular amount does not.
    """
    ours = reference(log.case, _games(log))
    for key, outcomes in log.columns.items():
        if outcomes.form is OutcomeForm.SEAT:
            yield from (Moment(key, seat - 1, seat) for seat in outcomes.sample.values.tolist())
            continue
        yield Moment(key)
        if outcomes.form is OutcomeForm.COUNT:
            quartiles = np.quantile(outcomes.opening, [0.25, 0.5, 0.75])
            yield from (Moment(key, quartile) for quartile in quartiles.tolist())
        elif outcomes.form is OutcomeForm.AMOUNT and ours.column(key):
            near_zero = log.rounding(key.metric)
            yield from (Moment(key, near_zero), Moment(key, -2 * near_zero))


def _games(log: CaseLog) -> int:
    """Returns how many of our own games are played for each trial value of a fitted parameter.

    That is `games_against` the log, or fewer for a small log, since many values are tried.
    """
    return min(games_against(log.case, log.games), 1 << (32 * log.games).bit_length())


def _continuous(logs: Sequence[CaseLog]) -> dict[str, float]:
    """Returns the parameters that need not be whole, and are the same in every case."""
    first, *others = (dict(log.case.params) for log in logs)
    return {
        name: float(value)
        for name, value in first.items()
        if isinstance(value, Fraction | float) and all(each[name] == value for each in others)
    }


def _of_parameter(found: FittedParameters, stated: float) -> Iterator[Diagnosis]:
    """Yields a diagnosis with the fitted value, if its interval excludes the stated one."""
    (name,), (value,) = found.names, found.values
    reach = math.exp(critical_z(_ALPHA) * math.sqrt(found.covariance[0, 0]))
    low, high = value / reach, value * reach
    if not low <= stated <= high:
        about, *ends = (fixed(each, decimals_for(high - low)) for each in (value, low, high))
        yield Diagnosis(
            f"fitted_{name}",
            f"The parameter {name} is about {about} ({' to '.join(ends)}), not {stated:g}",
            f"The value of {name} in the code. If it is meant, check again with it.",
        )


def _of_top(
    found: FittedParameters, stated: dict[str, float], alike: Collection[str] = ()
) -> Iterator[Diagnosis]:
    """Yields a diagnosis that names each face whose fitted chance is clearly not the stated one.

    Faces in `alike` are never named, since the log cannot tell them apart.
    """
    weights = stated | dict(zip(found.names, found.values, strict=True))
    chances = {face: weight / sum(weights.values()) for face, weight in weights.items()}
    clauses = []
    for face, chance in chances.items():
        slopes = np.array([chance * ((name == face) - chances[name]) for name in found.names])
        reach = critical_z(_ALPHA / len(chances)) * math.sqrt(slopes @ found.covariance @ slopes)
        if face not in alike and abs(chance - stated[face] / sum(stated.values())) > reach:
            decimals = decimals_for(200 * reach)
            ends = (
                percent(end, decimals) for end in np.clip([chance - reach, chance + reach], 0, 1)
            )
            clauses.append(f"{face} has about {percent(chance, decimals)} ({' to '.join(ends)})")
    if clauses:
        wrong = "equally likely" if len(set(stated.values())) == 1 else "as likely as stated"
        yield Diagnosis(
            "fitted_top",
            f"The faces are not {wrong}: {listed(clauses)}",
            "How a random number becomes a face: a round for a floor, or a range with an end too "
            "many or too few.",
        )


def _as_changes(names: Sequence[str], values: Floats) -> Changes:
    """Writes parameters' values as the texts that a user would type."""
    return {name: f"{value:.6g}" for name, value in zip(names, values, strict=True)}


def _simplest(value: float, reach: float) -> str:
    """Returns the fraction with the least denominator within a factor of `reach`, or `value`."""
    nearest = (Fraction(round(value * n), n) for n in range(1, _MOST_DENOMINATOR + 1))
    near = (write(each) for each in nearest if value / reach <= each <= value * reach)
    return next(near, f"{value:.6g}")
