"""What is known of each case that was swept."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from oddsaudit.agreement.family import Evidence
from oddsaudit.base.fields import write
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known
from oddsaudit.report.seating import Seating

_SPINS = Key("spins")


@dataclass(frozen=True)
class RuinCase:
    label: str
    params: Parameters
    winning: Seating | None
    spins: Known | None
    first_exit: Known | None
    median: int | None
    long: int | None  # one game in ten takes more spins
    has_exact_law: bool

    @property
    def stakes(self) -> tuple[int, int]:
        """The players, and the coins of each; 0 if those differ."""
        return self.params.players, self.params.coins or 0

    @property
    def rules(self) -> str:
        """The rules that differ from the usual ones."""
        unusual = self.params.departures().keys() - {"players", "coins", "stacks"}
        return " ".join(f"{name}={write(value)}" for name, value in self.params if name in unusual)


def largest_group(games: Sequence[RuinCase], by: Callable[[RuinCase], Hashable]) -> list[RuinCase]:
    groups = defaultdict(list)
    for game in games:
        groups[by(game)].append(game)
    return max(groups.values(), key=len, default=[])


def ruin_case(findings: Findings, evidence: Evidence) -> RuinCase:
    case = evidence.subject.case
    wins, spins, exits = (findings.known(case, name) for name in ("wins", "spins", "first_exit"))
    law = evidence.solution[_SPINS].law if _SPINS in evidence.solution else None
    median, long = (
        law.quantile(share) if law else _simulated_quantile(evidence, share) for share in (0.5, 0.9)
    )
    return RuinCase(
        case.label,
        cast(Parameters, case.params),
        Seating(case.label, wins) if wins else None,
        spins[0] if spins else None,
        exits[0] if exits else None,
        median,
        long,
        has_exact_law=law is not None,
    )


def _simulated_quantile(evidence: Evidence, share: float) -> int:
    spins, games = zip(*evidence.tally.histograms[_SPINS].items(), strict=True)
    return int(np.quantile(spins, share, weights=games, method="inverted_cdf"))
