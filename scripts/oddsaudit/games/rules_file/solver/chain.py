"""Describes a game as a Markov chain with rewards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsaudit.games.rules_file.referee import Scores
from oddsaudit.games.rules_file.solver.equations import Indexes, Moves, Numbers, TooDearError

END, START = 0, 1  # the first two states; no move leaves END


@dataclass(frozen=True)
class Chain:
    moves: Moves
    scored: Indexes  # for each move, its place in `scores`
    scores: Sequence[Scores]
    ratios: Sequence[tuple[int, int]] | None  # the moves' chances, if they are exact and few
    unexplored: Indexes  # states that have no moves yet; none, unless the chain is cut

    def rewards(self, index: int) -> Numbers:
        """Returns what each move adds to the metric and seat at `index` among the keys."""
        number = Fraction if self.moves.is_exact else float
        totals = [number(sum(a for key, a in each if key == index)) for each in self.scores]
        return np.array(totals, self.moves.chances.dtype)[self.scored]

    @cached_property
    def cut(self) -> float | None:
        """Returns the chance that a game leaves the explored states; None if all are explored."""
        if not len(self.unexplored):
            return None
        leaves = np.isin(self.moves.targets, self.unexplored).astype(float)
        return max(0.0, float(self.moves.total(self.moves.expect(leaves))[START]))

    @cached_property
    def in_fractions(self) -> "Chain":
        """Returns this chain with exact chances, or raises TooDearError if it has none."""
        if self.ratios is None or len(self.unexplored):
            raise TooDearError
        chances = np.array([Fraction(*ratio) for ratio in self.ratios], object)
        return replace(self, moves=replace(self.moves, chances=chances))
