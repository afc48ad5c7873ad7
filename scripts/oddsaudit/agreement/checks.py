"""Which tests make up a family. The config fixes this before any game is played."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from oddsaudit.model.game import Case, Key, Kind, Metric


class Check(NamedTuple):
    metric: Metric
    key: Key
    of_shape: bool  # a distribution has two checks: of its mean and of its shape


@dataclass(frozen=True)
class Subject:
    """A case to simulate and test."""

    case: Case
    trials: int
    metrics: tuple[str, ...] | None = None  # None: all
    margin: float | None = None  # for probabilities and amounts; counts keep their preset one

    def checks(self) -> list[Check]:
        return [
            Check(metric, key, of_shape)
            for metric in self.case.metrics.values()
            if self.metrics is None or metric.name in self.metrics
            for key in self.case.keys_of(metric)
            for of_shape in ([False, True] if metric.kind is Kind.DISTRIBUTION else [False])
        ]


def alpha_of_each(subjects: Iterable[Subject], alpha: float) -> float:
    """Bonferroni's share of `alpha`, which makes all the intervals hold at once."""
    return alpha / max(1, sum(len(subject.checks()) for subject in subjects))
