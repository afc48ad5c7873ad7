"""Says which number of a metric's distribution is meant: its mean, a quantile, a tail and so on.

`theory.facts` gives one its exact value and sampling error; `simulation.summaries` estimates it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import quote
from oddsaudit.model.game import Case, Key, Kind, Metric

TAILS = ("above", "at_least", "below", "at_most")
_QUANTILE = re.compile(r"q(\d{1,2}(\.\d{1,6})?)")
_TYPED_TAIL = re.compile(rf"({'|'.join(TAILS)})[\s:=_]*(\d{{1,12}})")
_SIGNS = {"": "=", "above": ">", "at_least": "≥", "below": "<", "at_most": "≤"}


class Form(Enum):
    """Groups the summaries that are computed and tested alike."""

    CHANCE = auto()
    MEAN = auto()
    SD = auto()
    QUANTILE = auto()


@dataclass(frozen=True, slots=True)
class Summary:
    """Names one number of a metric's distribution, such as its median or the chance of over 100.

    With no name it is the plain chance or mean, or with a `level` the chance of just that value.
    """

    name: str = ""  # or "sd", "median", "q90" and the like, or one of TAILS
    level: int | None = None

    def __post_init__(self) -> None:
        if self.name in TAILS:
            if self.level is None:
                raise ValueError(f"the summary {self.name} needs a level")
        elif self.name not in ("", "sd") and not self.share:
            known = ", ".join(("sd", "median", "q90 and the like", *TAILS))
            raise ValueError(f"a summary is one of {known}")
        elif self.name and self.level is not None:
            raise ValueError(f"the summary {self.name} takes no level")

    @property
    def share(self) -> Fraction | None:
        """Returns the share of games at or below a quantile, 9/10 for q90; None if no quantile."""
        found = _QUANTILE.fullmatch("q50" if self.name == "median" else self.name)
        return Fraction(found[1]) / 100 if found else None

    @property
    def needs_law(self) -> bool:
        """Tells whether it takes the whole distribution, which only a count has, to compute."""
        return self.level is not None or self.name not in ("", "sd")

    @property
    def outcomes(self) -> tuple[int, int | None]:
        """Returns the outcomes that a bar or tail covers, as a start and an exclusive stop.

        "Above 100" gives (101, None).
        """
        level = self.level or 0
        return {
            "": (level, level + 1),
            "above": (level + 1, None),
            "at_least": (level, None),
            "below": (0, level),
            "at_most": (0, level + 1),
        }[self.name]

    def applies_to(self, metric: Metric) -> bool:
        """Tells whether the metric has this summary: only counts have quantiles, bars and tails."""
        return metric.kind is Kind.DISTRIBUTION or not self.needs_law

    def form(self, metric: Metric) -> Form:
        """Says whether this summary of the metric is a chance, a mean, an sd or a quantile."""
        if self.level is not None:
            return Form.CHANCE
        if self.name:
            return Form.SD if self.name == "sd" else Form.QUANTILE
        return Form.CHANCE if metric.kind is Kind.PROPORTION else Form.MEAN

    def words(self, metric: str) -> str:
        """Names this summary of `metric`: "median of spins" or "chance of spins > 100"."""
        if self.level is not None:
            return f"chance of {metric.lower()} {_SIGNS[self.name]} {self.level}"
        names = {"sd": "standard deviation", "median": "median"}
        name = names.get(self.name, f"{self.name[1:]}% quantile")
        return f"{name} of {metric.lower()}" if self.name else metric


def summarised(case: Case, summaries: Sequence[Summary]) -> list[tuple[Metric, Key, Summary]]:
    """Pairs each metric and seat of a case with those of the summaries that it has.

    A chance gets no summary but the plain one.
    """
    return [
        (metric, key, summary)
        for metric in case.metrics.values()
        for key in case.keys_of(metric)
        for summary in summaries
        if summary.applies_to(metric) and not (summary.name and metric.kind is Kind.PROPORTION)
    ]


def check_summaries(case: Case, summaries: Sequence[Summary]) -> None:
    """Raises InputError for a summary that none of the case's metrics has."""
    lacking = [summary.name for summary in summaries if not summarised(case, [summary])]
    if lacking:
        raise InputError(f"{case} has no count of which to take the summary {lacking[0]}")


def parse_summaries(names: str | Iterable[str]) -> list[Summary]:
    """Parses typed summaries: mean, sd, median, q90 or above=100. Raises InputError."""
    problems, summaries = Problems(), []
    typed = names if isinstance(names, str) else ",".join(map(str, names))
    for name in (part.strip().lower() for part in typed.split(",") if part):
        try:
            tail = _TYPED_TAIL.fullmatch(name)
            plain = "" if name == "mean" else name
            summaries.append(Summary(tail[1], int(tail[2])) if tail else Summary(plain))
        except ValueError:
            problems.append(
                f"unknown summary {quote(name)}; choose from mean, sd, median, a percentile such "
                "as q90, or a tail such as above=100, at_least=100, below=100 or at_most=100"
            )
    problems.raise_any()
    return list(dict.fromkeys(summaries))
