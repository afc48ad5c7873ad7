"""Solves the equations x = right + P·x of a chain's moves P, in floats or in fractions.

States are taken in the order of their strongly connected parts, so elimination fills in little
beyond each part. It only adds and multiplies numbers of one sign, but for the pivots, so a chance
is exactly 0 just where no way leads.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from oddsaudit.theory.values import OutOfReachError

Indexes = NDArray[np.integer[Any]]
Numbers = NDArray[Any]  # floats, or Fractions as objects

_MOST_FILL = 3_000_000  # entries that elimination may add; past that, floats are iterated
_FRACTION_WORK = 400_000  # products of short fractions, for one chain: about a second
_RESIDUAL, _WORST_RESIDUAL, _MOST_ROUNDS = 1e-14, 1e-9, 8


class TooDearError(Exception):
    """Says that solving in fractions would take too long, so that floats must serve."""


@dataclass
class _Purse:
    """Counts down the work that is left for fractions, and raises TooDearError at its end."""

    left: float = _FRACTION_WORK

    def pay(self, products: int, factor: Fraction) -> None:
        self.left -= products * (1 + (factor.denominator.bit_length() / 400) ** 2)
        if self.left < 0:
            raise TooDearError


@dataclass(frozen=True)
class Moves:
    """Holds a chain's transitions, each from a source state to a target with a chance."""

    states: int
    sources: Indexes
    targets: Indexes
    chances: Numbers
    purse: _Purse = field(default_factory=_Purse)  # shared with every part taken from these

    @property
    def is_exact(self) -> bool:
        return bool(self.chances.dtype == object)

    def where(self, chosen: NDArray[np.bool_]) -> "Moves":
        """Returns only the chosen moves, among the same states."""
        sources, targets = self.sources[chosen], self.targets[chosen]
        return replace(self, sources=sources, targets=targets, chances=self.chances[chosen])

    def expect(self, by_move: Numbers) -> Numbers:
        """Returns for each state the sum over its moves of their chance times their value."""
        sums = np.full(self.states, Fraction(0) if self.is_exact else 0.0)
        if self.is_exact and len(by_move):
            self.purse.pay(len(by_move), max(map(Fraction, by_move), key=_denominator))
        np.add.at(sums, self.sources, self.chances * by_move)
        return sums

    def after(self, by_state: Numbers) -> Numbers:
        """Returns P·x: for each state, the expected value of the next state."""
        return self.expect(by_state[self.targets]) if self.is_exact else self._matrix @ by_state

    def total(self, right: Numbers) -> Numbers:
        """Returns for each state the expected sum of `right` over the rest of the game."""
        return self._solve(right) if right.any() else right

    def residual(self, right: Numbers, x: Numbers) -> float:
        """Returns the largest error that `x` leaves in the equations, relative above 1."""
        return float(np.max(np.abs(right + self.after(x) - x) / np.maximum(1, np.abs(x))))

    def can_reach(self, goals: Indexes) -> NDArray[np.bool_]:
        """Tells for each state whether some run of moves leads from it to one of the goals."""
        if not len(goals):
            return np.zeros(self.states, bool)
        steps = csgraph.dijkstra(self._graph.T, indices=goals, unweighted=True, min_only=True)
        return np.isfinite(steps)

    @cached_property
    def parts(self) -> Indexes:
        """Numbers each state's strongly connected part, a part after those that it leads to."""
        return csgraph.connected_components(self._graph, connection="strong")[1]

    @cached_property
    def can_eliminate(self) -> bool:
        """Tells whether Gaussian elimination would stay sparse enough to afford.

        A state's row may fill in across each part that it has a move into.
        """
        sizes = np.bincount(self.parts)
        entered = np.unique(self.sources.astype(np.int64) * len(sizes) + self.parts[self.targets])
        return bool(sizes[entered % len(sizes)].sum() <= _MOST_FILL + 10 * len(self.sources))

    @cached_property
    def _graph(self) -> Any:
        return self._with(np.ones(len(self.sources)))

    @cached_property
    def _matrix(self) -> Any:
        return self._with(self.chances)

    def _with(self, entries: Numbers) -> Any:
        """Returns the sparse matrix that has one of these entries for each move."""
        return sparse.csr_array((entries, (self.sources, self.targets)), (self.states,) * 2)

    @cached_property
    def _solve(self) -> Callable[[Numbers], Numbers]:
        """Returns a function that solves the equations for any `right`, factorising only once."""
        order = np.argsort(self.parts, kind="stable")
        if self.is_exact:
            return _eliminated_in_fractions(self, order.tolist())
        if not self.can_eliminate:
            return self._iterate
        system = (sparse.eye_array(self.states, format="csr") - self._matrix)[order][:, order]
        try:
            factors = splu(system.tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0)
        except RuntimeError:
            raise OutOfReachError("a game ends too seldom for floats to solve it") from None
        places = np.argsort(order)
        return lambda right: factors.solve(right[order])[places]

    def _iterate(self, right: Numbers) -> Numbers:
        """Solves the equations by iteration, or raises OutOfReachError if that does not settle."""
        from oddsaudit.theory.bicgstab import approximate  # brings in Numba

        def multiply(x: Numbers, product: Numbers) -> None:
            product[:] = self._matrix @ x

        x = np.zeros_like(right)
        for _ in range(_MOST_ROUNDS):
            x += approximate(multiply, right + self.after(x) - x, shrink=1e-8)
            if not (residual := self.residual(right, x)) > _RESIDUAL:
                break
        if residual > _WORST_RESIDUAL:
            raise OutOfReachError(
                f"its equations keep a residual of {residual:.1e}, so a game may never end"
            )
        return x


def _eliminated_in_fractions(moves: Moves, order: list[int]) -> Callable[[Numbers], Numbers]:
    """Returns a function that solves the equations exactly, by Gaussian elimination.

    It eliminates within each strongly connected part. Moves into earlier parts only add to `right`.
    """
    parts, purse = moves.parts.tolist(), moves.purse
    rows: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in order]
    outward: list[list[tuple[int, Fraction]]] = [[] for _ in order]
    for source, target, chance in zip(moves.sources, moves.targets, moves.chances, strict=True):
        if parts[source] == parts[target]:
            rows[source][int(target)] += chance
        else:
            outward[source].append((target, chance))
    members = defaultdict(list)
    for state in order:
        members[parts[state]].append(state)
    pivots: dict[int, Fraction] = {}
    # For each state, the later ones of its part that took a share of its row.
    takers: dict[int, list[tuple[int, Fraction]]] = defaultdict(list)
    for states in members.values():
        purse.pay(len(states) ** 2 // 20, Fraction(1))
        for place, state in enumerate(states):
            pivots[state] = 1 - rows[state].pop(state, Fraction(0))
            for later in (each for each in states[place + 1 :] if state in rows[each]):
                takers[state].append((later, share := rows[later].pop(state) / pivots[state]))
                purse.pay(len(rows[state]), share)
                for target, chance in rows[state].items():
                    rows[later][target] += share * chance

    def solve(right: Numbers) -> Numbers:
        x = right.copy()
        for states in members.values():
            for state in states:
                x[state] += sum(chance * x[target] for target, chance in outward[state])
                for later, share in takers[state]:
                    x[later] += share * x[state]
            for state in reversed(states):
                ahead = sum(chance * x[target] for target, chance in rows[state].items())
                x[state] = (x[state] + ahead) / pivots[state]
                purse.pay(1 + len(outward[state]) + 2 * len(rows[state]), x[state])
        return x

    return solve


def _denominator(number: Fraction) -> int:
    return number.denominator
