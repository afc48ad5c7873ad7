"""Each simulator on one core, beside its plain-Python player, with all metrics tallied."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import product
from types import ModuleType
from unittest import mock

import numpy as np

from benchmarks import straightforward
from benchmarks.measuring import Row, cpu_seconds
from oddsaudit.base.compiled import kernel
from oddsaudit.games.dreidel.simulator import fair_top
from oddsaudit.games.old_maid.simulator import duel
from oddsaudit.model.game import Case
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.simulation.words import Bits, bits_from, fill

Player = Callable[[int], object]  # plays so many games

_REAL_DECKS = tuple(
    f"old_maid players={players} deck={deck} draw_from={side}"
    for players, deck, side in product((4, 6), ("joker", "queen"), ("previous", "next"))
)
_HOUSE_RULES = (
    "old_maid players=3 pairs=25",
    "old_maid players=3 pairs=25 draw_from=next",
    "old_maid players=4 deck=joker ranks=8",
    "old_maid players=4 deck=joker ranks=20",
    "old_maid pairs=25 holder=1",
    "dreidel players=4 nun=302 gimel=109 hay=255 shin=134",
    "dreidel players=4 stop_after=8",
    "dreidel_ruin players=4 coins=10",
    "dreidel_ruin players=4 coins=10 ante=2",
    "dreidel_ruin players=4 coins=10 penalty=3",
    "dreidel_ruin players=4 coins=10 refill_at=1",
    "dreidel_ruin players=4 coins=10 ante_every=round",
    "dreidel_ruin players=4 coins=10 ante_every=spin",
    "dreidel_ruin stacks=3+5+8",
    "dreidel_ruin players=6 coins=3 out=at_zero nun=302 gimel=109 hay=255 shin=134",
)
_ROUNDS = 5
_SECONDS_A_TIMING = 0.4


def measure() -> Iterator[Row]:
    rng = np.random.Generator(np.random.SFC64(1))
    yield from _articles_game(
        "old_maid cards=51", duel, lambda games: straightforward.old_maid(25, games, rng), 500
    )
    yield from _articles_game(
        "dreidel players=4", fair_top, lambda games: straightforward.dreidel(4, games, rng), 100
    )
    for name, target in (
        dict.fromkeys(_REAL_DECKS, 150) | dict.fromkeys(_HOUSE_RULES, 100)
    ).items():
        case = parse_identity(name)
        ours, plain = nanoseconds_a_game(_compiled(case), plain_player(case))
        yield _against(f"`{name}` against plain Python", ours, plain, at_least=target)


def plain_player(case: Case) -> Player:
    """Return the case's baseline, from benchmarks/plain."""
    plain = import_module(f"benchmarks.plain.{case.game}")
    return partial(plain.simulate, case.params, rng=random.Random(1))


def nanoseconds_a_game(*players: Player) -> list[float]:
    """Time a game of each player. They take turns, so that a busy spell slows them all."""
    batches = [(player, _games_to_time(player)) for player in players]
    rounds = [
        [cpu_seconds(partial(player, games), repeats=1) / games * 1e9 for player, games in batches]
        for _ in range(_ROUNDS)
    ]
    return [min(timings) for timings in zip(*rounds, strict=True)]


def _articles_game(name: str, fast: ModuleType, simple: Player, target: int) -> Iterator[Row]:
    """Time an article's kernel against plain Python, a simple Numba loop and its random words."""
    case = parse_identity(name)
    words = _words_a_game(case, fast)
    bits = bits_from(np.random.default_rng(1))
    ours, plain, numba_loop, floor = nanoseconds_a_game(
        _compiled(case), plain_player(case), simple, lambda n: _draw(int(n * words), bits)
    )
    yield _against(f"`{name}` against plain Python", ours, plain, at_least=target)
    yield _against(f"`{name}` against a straightforward Numba loop", ours, numba_loop)
    yield _against(f"`{name}` against the floor, its {words:.2f} random words a game", ours, floor)


def _against(what: str, ours: float, theirs: float, at_least: float | None = None) -> Row:
    return Row(what, f"{ours:,.1f} ns a game against {theirs:,.1f} ns", theirs / ours, at_least)


def _compiled(case: Case) -> Player:
    """Return a player that plays the case as a job does: in seeded blocks, with tallies merged."""
    return lambda games: play(Experiment(case, games))


def _games_to_time(player: Player) -> int:
    """Find how many games this player plays in the time of one timing."""
    games = 16
    player(games)  # compiles
    while (seconds := cpu_seconds(partial(player, games), repeats=1)) < _SECONDS_A_TIMING / 4:
        games *= 4
    return max(1, int(games * _SECONDS_A_TIMING / seconds))


def _words_a_game(case: Case, fast: ModuleType) -> float:
    """Count a kernel's random words a game, by the counter in the last word of SFC64's state."""
    rng, games = np.random.default_rng(1), 1 << 20
    bits = bits_from(rng)
    before = int(bits[3])
    with mock.patch.object(fast, "bits_from", return_value=bits):
        fast.simulate(case.params, games, rng)
    return (int(bits[3]) - before) / games


@kernel
def _draw(count: int, bits: Bits) -> None:
    """Draw so many random words, and do nothing with them."""
    words = np.empty(512, np.uint64)
    for _ in range(count // len(words)):
        fill(words, bits)
