"""Finds a game's states, the likeliest first, and the moves between them.

If the states never end, it stops once a game leaves those explored with a chance under
NEGLIGIBLE_TAIL, and then goes on to a second, deeper cut to hold the first against.
"""

import heapq
import math
from array import array
from collections.abc import Callable, Hashable

import numpy as np

from oddsaudit.base.progress import long_work
from oddsaudit.games.rules_file.referee import OPENING, Rules, Scores
from oddsaudit.games.rules_file.solver.chain import END, START, Chain
from oddsaudit.games.rules_file.solver.equations import Moves
from oddsaudit.games.rules_file.solver.ways import Lister
from oddsaudit.games.rules_file.states import size_of
from oddsaudit.model.game import Kind
from oddsaudit.theory.values import NEGLIGIBLE_TAIL, OutOfReachError

MOST_STATES, MOST_MOVES, MOST_WAYS_IN_ALL = 200_000, 5_000_000, 20_000_000
MOST_BYTES = 200_000_000  # of the states themselves
_MOST_EXACT_MOVES = 30_000
# A first cut is tried after so many states, or at this depth: −ln of the likeliest way to a state.
_FIRST_STATES, _FIRST_DEPTH = 4096, 100.0


def explore(rules: Rules) -> list[Chain]:
    """Returns the whole game's chain or, if the states never end, one cut short and a deeper one.

    Raises OutOfReachError past a limit.
    """
    with rules.script.watched(), long_work("Exploring states", MOST_STATES) as show:
        explorer = _Explorer(rules, show)
        states, depth = _FIRST_STATES, _FIRST_DEPTH
        while not explorer.extend(states, depth):
            if math.exp(-explorer.depth) < NEGLIGIBLE_TAIL:
                chain = explorer.chain()
                if (chain.cut or 0) < NEGLIGIBLE_TAIL:
                    is_whole = explorer.extend(2 * explorer.explored, 2 * explorer.depth)
                    return [explorer.chain()] if is_whole else [chain, explorer.chain()]
            if explorer.explored >= states:
                states *= 2
            else:
                depth = 2 * explorer.depth
        return [explorer.chain()]


class _Explorer:
    """Builds a game's chain state by state, the likeliest state first."""

    def __init__(self, rules: Rules, show: Callable[[int], None]) -> None:
        self._rules, self._lister, self._show = rules, Lister(rules), show
        self.explored = self._bytes = 0
        self._states: list[object] = [None, OPENING]
        self._numbers: dict[Hashable, int] = {None: END}
        self._depths = [-1.0, 0.0]  # −1 once a state needs no exploring
        self._waiting = [(0.0, START)]
        self._sources, self._targets, self._scored = array("i"), array("i"), array("i")
        self._chances = array("d")
        self._ratios: list[tuple[int, int]] = []
        self._scores: dict[Scores, int] = {}

    @property
    def depth(self) -> float:
        """Returns −ln of the chance of the likeliest way to the next state in line."""
        return self._waiting[0][0]

    def extend(self, states: int, depth: float) -> bool:
        """Explores up to so many states, or up to this depth. Tells whether none is left."""
        waiting = self._waiting
        while waiting:
            reached, number = waiting[0]
            if self._depths[number] >= 0 and (self.explored >= states or reached >= depth):
                return False
            heapq.heappop(waiting)
            if self._depths[number] >= 0:  # or a likelier way has led there first
                self._explore(number, reached)
                if self.explored % 16 == 0 or self._lister.ways > MOST_WAYS_IN_ALL:
                    self._check_limits()
        return True

    def _explore(self, source: int, depth: float) -> None:
        """Adds all moves out of one state, and queues the states that they lead to."""
        numbers, depths, scores = self._numbers, self._depths, self._scores
        depths[source] = -1
        self.explored += 1
        outcomes = self._lister.outcomes(self._states[source])
        for state, key, scored, weight, total in outcomes:
            if (target := numbers.get(key)) is None:
                target = numbers[key] = len(depths)
                self._states.append(state)
                depths.append(math.inf)
                self._bytes += size_of(state)
            if depths[target] > depth:
                further = depth + math.log(total) - math.log(weight)
                if further < depths[target]:
                    depths[target] = further
                    heapq.heappush(self._waiting, (further, target))
            self._targets.append(target)
            self._chances.append(weight / total)
            self._scored.append(scores.setdefault(scored, len(scores)))
        self._sources.extend([source] * len(outcomes))
        if len(self._sources) <= _MOST_EXACT_MOVES:
            self._ratios += [outcome[-2:] for outcome in outcomes]

    def _check_limits(self) -> None:
        self._show(len(self._states))
        for count, most, what in (
            (len(self._states), MOST_STATES, "states"),
            (len(self._sources), MOST_MOVES, "moves between states"),
            (self._lister.ways, MOST_WAYS_IN_ALL, "ways in all its calls"),
            (self._bytes, MOST_BYTES, "bytes of states"),
        ):
            if count > most:
                raise OutOfReachError(
                    f"the game has more than the solver's limit of {most:,} {what}"
                )

    def chain(self) -> Chain:
        """Returns the chain explored so far, or raises InputError if it shows a faulty rule."""
        sources, targets, scored = map(np.array, (self._sources, self._targets, self._scored))
        moves = Moves(len(self._states), sources, targets, np.array(self._chances))
        is_exact = len(sources) <= _MOST_EXACT_MOVES and not self._lister.has_floats
        ratios = list(self._ratios) if is_exact else None
        unexplored = np.flatnonzero(np.array(self._depths) >= 0)
        chain = Chain(moves, scored, list(self._scores), ratios, unexplored)
        self._check_that_it_ends(chain)
        for index, kind in enumerate(self._rules.kinds):
            if kind is Kind.PROPORTION:
                self._check_chance(chain, index)
        return chain

    def _check_that_it_ends(self, chain: Chain) -> None:
        """Raises InputError if there is a state from which the game can never end."""
        trapped = np.flatnonzero(~chain.moves.can_reach(np.append(chain.unexplored, END)))
        if len(trapped):
            last = trapped[chain.moves.parts[trapped].argmin()]  # in a part that leads to no other
            raise self._rules.refusal(
                self._states[last],
                "from here the game can never end. Add a rule that ends it, such as a draw after "
                "so many turns, and `return None` there",
            )

    def _check_chance(self, chain: Chain, index: int) -> None:
        """Raises InputError if some game can score the chance at `index` more than once."""
        rewards, moves = chain.rewards(index), chain.moves
        scoring = moves.where(rewards > 0)
        twice = moves.sources[rewards > 1]
        if not len(twice) and (scoring.targets != END).any():
            twice = scoring.sources[moves.can_reach(np.unique(scoring.sources))[scoring.targets]]
        if len(twice):
            self._rules.refuse_second_score(self._states[twice[0]], index)
