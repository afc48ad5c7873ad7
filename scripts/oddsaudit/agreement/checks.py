"""Lists the tests of a family, which share one false-alarm rate and are fixed before any game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from oddsaudit.model.game import Case, Key, Kind, Metric


class Check(NamedTuple):
    """Names one test of a case: of a chance or a mean, or of a distribution's shape."""

    metric: Metric
    key: Key
    of_shape: bool  # a distribution has two checks: of its mean and of its shape


@dataclass(frozen=True)
class Subject:
    """Holds a case to simulate and test, with its number of games and the metrics to test."""

    case: Case
    trials: int
    metrics: tuple[str, ...] | None = None  # None: all
    margin: float | None = None  # for probabilities and amounts; counts keep their preset one

    def checks(self) -> list[Check]:
        """Returns the tests for this case: one for each metric and seat, or two for a count."""
        return [
            Check(metric, key, of_shape)
            for metric in self.case.metrics.values()
            if self.metrics is None or metric.name in self.metrics
            for key in self.case.keys_of(metric)
            for of_shape in ([False, True] if metric.kind is Kind.DISTRIBUTION else [False])
        ]


def alpha_of_each(subjects: Iterable[Subject], alpha: float) -> float:
    """Divides `alpha` among all the subjects' tests, so that all their intervals hold at once."""
    return alpha / max(1, sum(len(subject.checks()) for subject in subjects))
