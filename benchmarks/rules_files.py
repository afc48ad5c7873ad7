"""Rules files: the solver against stormvogel with Storm, and the simulator against plain Python.

Both solvers are timed from the rules to all the means. Stormvogel is given each turn's outcomes
with their chances worked out, and ours only the file. Neither pays for imports or for compiling.
"""

import importlib.util
import inspect
import math
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.measuring import Row, cpu_seconds, run_process
from oddsaudit.games.rules_file import simulator, solver, trial
from oddsaudit.model.game import Case
from oddsaudit.model.registry import open_game, parse_case
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "data" / "rules_files"
GAMES, PLAIN_GAMES, WANDERING_GAMES = 10**7, 50_000, 300_000

State = tuple[tuple[int, ...], int]


def measure() -> Iterator[Row]:
    # First, since a child process inherits this one's peak, and stormvogel raises that.
    megabytes = run_process([sys.executable, "-m", __name__]).megabytes
    for players in 4, 5:
        yield from _against_storm(players)
    for name, params in ("lcr", "players=4"), ("cherries", "players=2"):
        yield _against_plain(_case(SAMPLES / f"{name}.py", params), GAMES, at_least=30)
    yield _against_plain(_wandering(), WANDERING_GAMES, at_least=0.5)
    yield Row("Its peak memory, against 500 MB", f"{megabytes:.0f} MB", megabytes / 500, at_most=1)


def _case(path: Path, params: str) -> Case:
    return parse_case(open_game(path), params)


def _wandering() -> Case:
    return _case(SAMPLES / "wandering.py", "")


def _forget() -> None:
    for remembering in solver._chains, simulator._player, trial.nanoseconds_a_game:
        remembering.cache_clear()


def _against_plain(case: Case, games: int, at_least: float) -> Row:
    play(Experiment(case, 10))  # compiles
    plain = partial(cpu_seconds, partial(_play_plainly, case, PLAIN_GAMES), repeats=2)
    before = plain()
    _forget()
    ours = cpu_seconds(partial(play, Experiment(case, games)), repeats=1) / games
    theirs = min(before, plain()) / PLAIN_GAMES
    what = f"{games:,} games of `{case}`, learning included, against its file in plain Python"
    return Row(
        what, f"{ours * 1e6:.2f} µs a game against {theirs * 1e6:.1f} µs", theirs / ours, at_least
    )


def _play_plainly(case: Case, games: int) -> None:
    """The file's own functions on `random.Random`, with scores added up over all games."""
    params: Any = case.params
    totals = Counter[tuple[str, int | None]]()

    def score(metric: str, amount: int = 1, seat: int | None = None) -> None:
        totals[metric, seat] += amount

    given = {**dict(params), "rng": random.Random(1), "score": score}
    start, turn = params.SCRIPT.module.start, params.SCRIPT.module.turn
    for_start = [given[name] for name in inspect.signature(start).parameters]
    for_turn = [given[name] for name in list(inspect.signature(turn).parameters)[1:]]
    for _ in range(games):
        state = start(*for_start)
        while state is not None:
            state = turn(state, *for_turn)


def _against_storm(players: int) -> Iterator[Row]:
    what = f"The means of `lcr players={players}`, against stormvogel with Storm"
    if importlib.util.find_spec("stormvogel") is None:
        yield Row(what, "not measured; `./run python -m pip install stormvogel 'stormpy>=2,<3'`")
        return
    repeats = 3 if players < 5 else 1
    _our_means(4), _stormvogels_means(2)  # imports and compiles
    ours, our_seconds = _timed(partial(_our_means, players), repeats)
    rivals = ("", _stormvogels_means, 1), (", converted once for stormpy", _storms_means, None)
    for how, means, target in rivals:
        theirs, seconds = _timed(partial(means, players), repeats)
        if not all(math.isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, theirs, strict=True)):
            raise AssertionError(f"our means are {ours}, and Storm's are {theirs}")
        measured = f"{our_seconds:.2f} CPU s against {seconds:.2f}"
        yield Row(what + how, measured, seconds / our_seconds, at_least=target)


def _timed(means: Callable[[], list[float]], repeats: int) -> tuple[list[float], float]:
    timings = []
    for _ in range(repeats):
        start = time.process_time()
        found = means()
        timings.append(time.process_time() - start)
    return found, min(timings)


def _our_means(players: int) -> list[float]:
    _forget()
    solution = solve(_case(SAMPLES / "lcr.py", f"players={players}"), Wanted(None, False, False))
    return [float(value.mean) for value in solution.values()]


def _stormvogels_means(players: int) -> list[float]:
    """By stormvogel's own `model_checking`, which hands the model to Storm for each question."""
    from stormvogel.stormpy_utils.model_checking import model_checking

    model = _lcr_model(players)
    return [float(model_checking(model, q).at_init()) for q in _questions(players)]


def _storms_means(players: int) -> list[float]:
    """The quickest way: the model goes to Storm once, and stormpy asks all the questions."""
    import stormpy
    from stormvogel.stormpy_utils.mapping import stormvogel_to_stormpy

    chain = stormvogel_to_stormpy(_lcr_model(players))
    asked = map(stormpy.parse_property, _questions(players))
    return [float(stormpy.model_checking(chain, q)[chain.initial_states[0]]) for q in asked]


def _questions(players: int) -> list[str]:
    return [*(f'P=? [F "wins{seat + 1}"]' for seat in range(players)), 'R=? [F "over"]']


def _lcr_model(players: int) -> Any:
    from stormvogel import bird, model

    return bird.build_bird(
        _lcr_turn,
        ((3,) * players, 0),
        rewards=lambda state: {"turns": float(state[1] >= 0)},
        labels=lambda state: ["over", f"wins{-state[1]}"] if state[1] < 0 else [],
        modeltype=model.ModelType.DTMC,
        max_size=10**6,
    )


def _lcr_turn(state: State) -> list[tuple[float, State]]:
    """A game that is over has the winner's seat, negated, in place of whose turn it is."""
    chips, me = state
    if me < 0:
        return [(1.0, state)]
    players, moves = len(chips), Counter[State]()
    for (left, centre, right), chance in _rolls(min(3, chips[me])).items():
        held = list(chips)
        held[me] -= left + centre + right
        held[(me + 1) % players] += left
        held[(me - 1) % players] += right
        holders = [seat for seat in range(players) if held[seat]]
        following = (
            ((), -1 - holders[0]) if len(holders) == 1 else (tuple(held), (me + 1) % players)
        )
        moves[following] += chance
    return [(ways / 6 ** min(3, chips[me]), following) for following, ways in moves.items()]


@cache
def _rolls(dice: int) -> Counter[tuple[int, int, int]]:
    """In how many ways so many chips go left, to the centre and right."""
    rolls = product("LCR...", repeat=dice)
    return Counter((roll.count("L"), roll.count("C"), roll.count("R")) for roll in rolls)


if __name__ == "__main__":
    play(Experiment(_wandering(), WANDERING_GAMES))
