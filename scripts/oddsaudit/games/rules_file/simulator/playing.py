"""Plays a block of games: in the kernel where the table knows the way, and else in Python."""

from collections import Counter
from typing import NoReturn

import numpy as np

from oddsaudit.games.rules_file.referee import OPENING, Referee, Rules
from oddsaudit.games.rules_file.simulator.draws import Hurrying, Recording, moved
from oddsaudit.games.rules_file.simulator.kernel import MOST_TURNS, Games, follow
from oddsaudit.games.rules_file.simulator.table import OPENING_SLOT, OVER, CallTable, ConflictError
from oddsaudit.model.game import Kind
from oddsaudit.simulation.tally import Sums, Tally, from_outcomes

# Learning a run costs about ten calls in plain Python, and pays only if the run comes again. So it
# takes credit. A run that leads back to a known state earns some, as it shows that states repeat.
ON_TRUST = 30_000
_FOR_A_RETURN, _FOR_A_SERVED_CALL, _FOR_A_PLAYED_CALL = 1.25, 1 / 25, 1 / 200
_MOST_LESSONS = 300  # from one game, which may be wandering off for ever


class Player:
    """Plays one case, and keeps what it has learnt from block to block."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._table, self._credit = rules, CallTable(), float(ON_TRUST)
        self._recording, self._hurrying = Recording(), Hurrying()
        self._teacher, self._plain = Referee(rules, self._recording), Referee(rules, self._hurrying)

    def play(self, count: int, rng: np.random.Generator) -> Tally:
        """Plays so many games, each on a stream of its own from `rng`, and tallies them."""
        starts = rng.bit_generator.random_raw(count)
        totals = np.zeros((count, len(self._rules.keys)))
        games = Games(np.full(count, OPENING_SLOT), starts.copy(), np.zeros(count, int), totals)
        waiting, helped = np.arange(count), Counter[int]()
        with self._rules.script.watched():
            while count:
                count, stuck, served = follow(self._table.arrays, games, waiting, count)
                self._credit += served * _FOR_A_SERVED_CALL
                for game in waiting[count : count + stuck].tolist():
                    helped[game] += 1
                    if self._help(games, game, may_learn=helped[game] <= _MOST_LESSONS):
                        waiting[count] = game
                        count += 1
            self._check_chances(totals, starts.tolist())
        return self._tally(totals)

    def _help(self, games: Games, game: int, may_learn: bool) -> bool:
        """Moves on a game that the table cannot: by one call that is learnt, or else to its end.

        Tells whether the game goes back to the kernel.
        """
        number, position = int(games.states[game]), int(games.positions[game])
        state, turns = self._table.states[number], int(games.turns[game])
        totals = games.totals[game].tolist()
        if may_learn and turns < MOST_TURNS and self._credit > 0 and self._table.has_room:
            number = games.states[game] = self._learn(number, position)
            games.positions[game] = moved(position, self._recording._used)
            games.turns[game] = turns + 1
            for index, amount in self._teacher.scores:
                totals[index] += float(amount)
        else:
            number = OVER
            self._credit += self._finish(state, position, turns, totals) * _FOR_A_PLAYED_CALL
        games.totals[game] = totals
        return number != OVER

    def _learn(self, number: int, position: int) -> int:
        """Plays and learns one call of state `number`, and returns the next state's number."""
        table, teacher, state = self._table, self._teacher, self._table.states[number]
        known_states = len(table.states)
        self._recording._seek(position)
        following = teacher.call(state)
        after = table.number_of(teacher.key_after(state, following), following)
        try:
            is_learnt = table.learn(number, self._recording._draws, tuple(teacher.scores), after)
        except ConflictError:
            self._rules.refuse_as_impure(state)
        returns = is_learnt and after != OVER and len(table.states) == known_states
        self._credit += returns * _FOR_A_RETURN - 1
        return after

    def _finish(self, state: object, position: int, turns: int, totals: list[float]) -> int:
        """Plays to the game's end in Python. Returns the calls that it took."""
        call, scores, rng = self._plain.call, self._plain.scores, self._hurrying
        rng._seek(position)
        for calls in range(1, MOST_TURNS - turns + 1):
            rng._fetched = 0
            state = call(state)
            for index, amount in scores:
                totals[index] += amount
            if state is None:
                return calls
        raise self._rules.refusal(
            state,
            f"a game has not ended after {MOST_TURNS:,} turns, and a game that is cut short is "
            "never counted. Add a rule that ends it, and `return None` there",
        )

    def _check_chances(self, totals: np.ndarray, starts: list[int]) -> None:
        """Raises InputError if any game scored a chance more than once."""
        for index, kind in enumerate(self._rules.kinds):
            if kind is Kind.PROPORTION and totals[:, index].max() > 1:
                self._refuse_second_score(starts[totals[:, index].argmax()], index)

    def _refuse_second_score(self, start: int, index: int) -> NoReturn:
        """Plays a game again to find where it scores a chance twice, and raises InputError."""
        self._hurrying._seek(start)
        state, total = OPENING, 0.0
        while state is not None:
            following = self._plain.call(state)
            total += sum(amount for key, amount in self._plain.scores if key == index)
            if total > 1:
                self._rules.refuse_second_score(state, index)
            state = following
        self._rules.refuse_as_impure(OPENING)

    def _tally(self, totals: np.ndarray) -> Tally:
        """Sums up the games' totals, in the order of the games, whichever ended first."""
        hits, sums, histograms = {}, {}, {}
        for key, kind, column in zip(self._rules.keys, self._rules.kinds, totals.T, strict=True):
            if kind is Kind.PROPORTION:
                hits[key] = int(np.count_nonzero(column))
            elif kind is Kind.DISTRIBUTION:
                histograms[key] = from_outcomes(column.astype(np.int64))
            elif np.abs(column).max() < 1e150:
                sums[key] = Sums.of(column.sum(), (column * column).sum())
            else:
                raise self._rules.refusal(
                    OPENING, f"a game's {key.metric} is too large for a float"
                )
        return Tally(len(totals), hits, sums, histograms)
