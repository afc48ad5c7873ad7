"""What is known of each case that was swept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from oddsaudit.agreement.family import Evidence
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.model.top import Top
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known
from oddsaudit.report.seating import Seating

_SPINS = Key("spins")
_STAKES = "players", "coins", "stacks"


@dataclass(frozen=True)
class RuinCase:
    """What the chapter shows of one case. A metric that was not swept is None."""

    params: Parameters
    winning: Seating | None
    no_winner: Known | None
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
    def in_words(self) -> str:
        """Describes the case, without rules that were stated but are the usual ones."""
        return ", ".join(filter(None, [self.table, self.params.words_for(self.house_rules)]))

    @property
    def table(self) -> str:
        """The players, their coins and the top, in words."""
        return self.params.words_for(self._departures(_STAKES + Top._fields))

    @property
    def rules(self) -> str:
        """The rules and weights that differ from the usual ones, in words."""
        return self.params.words_for(self.house_rules | self._departures(Top._fields))

    @property
    def house_rules(self) -> dict[str, object]:
        """The rules that differ from the usual ones, apart from players, coins and top."""
        return self._departures(Parameters.model_fields.keys() - {*_STAKES, *Top._fields})

    def _departures(self, among: Collection[str]) -> dict[str, object]:
        departures = self.params.departures()
        return {name: value for name, value in self.params if name in among and name in departures}


def largest_group(games: Sequence[RuinCase], by: Callable[[RuinCase], Hashable]) -> list[RuinCase]:
    """Groups the cases by a key, and returns the group that has the most."""
    groups = defaultdict(list)
    for game in games:
        groups[by(game)].append(game)
    return max(groups.values(), key=len, default=[])


def ruin_case(findings: Findings, evidence: Evidence) -> RuinCase:
    case = evidence.subject.case
    wins = findings.known(case, "wins")
    others = (findings.known(case, name) for name in ("no_winner", "spins", "first_exit"))
    no_winner, spins, first_exit = (known[0] if known else None for known in others)
    law = evidence.solution[_SPINS].law if _SPINS in evidence.solution else None
    median, long = (
        law.quantile(share) if law else _simulated_quantile(evidence, share) for share in (0.5, 0.9)
    )
    return RuinCase(
        cast(Parameters, case.params),
        Seating(case.in_words, wins) if wins else None,
        no_winner,
        spins,
        first_exit,
        median,
        long,
        has_exact_law=law is not None,
    )


def _simulated_quantile(evidence: Evidence, share: float) -> int:
    spins, games = zip(*evidence.tally.histograms[_SPINS].items(), strict=True)
    return int(np.quantile(spins, share, weights=games, method="inverted_cdf"))
