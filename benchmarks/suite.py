"""The simulators of tests/data/simulators: right ones, and one for each known mistake.

`games` is the number at which a mistake is caught and named first. The README.md there states it,
and `python -m benchmarks mistakes` measures how often that holds.
"""

import runpy
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from oddsaudit.checking.judging import judge_log
from oddsaudit.checking.result import CheckResult
from oddsaudit.model.registry import split_assignments
from oddsaudit.reading.logs.objects import read_results
from oddsaudit.reading.logs.program import output_of
from oddsaudit.reading.logs.reader import make_log_options, read_log
from oddsaudit.reading.logs.sources import read_chunks

FOLDER = Path(__file__).parents[1] / "tests" / "data" / "simulators"
_HOUR = 3600


@dataclass(frozen=True)
class Simulator:
    file: str
    rules: str
    mistake: str = "none"
    games: int = 1000
    options: Mapping[str, object] = field(default_factory=dict)
    game: str = ""  # if the file is not named for it

    def __str__(self) -> str:
        return f"{self.file} {self.rules} {self.mistake}"

    def command(self, games: object = "{trials}", seed: object = "{seed}") -> str:
        """Of one in awk or Perl."""
        if self.file.endswith(".pl"):
            return f"perl {shlex.quote(str(FOLDER / self.file))} {self.mistake} {games} {seed}"
        variables = f"-v mistake={self.mistake} -v games={games} -v seed={seed}"
        return f"awk {variables} -f {shlex.quote(str(FOLDER / self.file))}"

    def check(self, seed: int, games: int | None = None) -> CheckResult:
        """As a file is checked: with one look."""
        games = games or self.games
        game = self.game or Path(self.file).stem
        reading = make_log_options(game, split_assignments(self.rules.split()), {})
        if not self.file.endswith(".py"):
            chunks = output_of(self.command(games, seed), _HOUR)
            (records,) = read_chunks(chunks, self.file, reading.meanings.knows)
        else:
            records = read_results(self.play(games, seed), self.file)
        return judge_log(read_log(records, reading))

    def play(self, games: int, seed: int) -> Any:
        """Yields the games of one in Python."""
        return _load(self.file)["games"](self.mistake, games, seed, **self.options)


@cache
def _load(file: str) -> dict[str, Any]:
    return runpy.run_path(str(FOLDER / file))


def _each(file: str, rules: str, games: Mapping[str, int], **options: object) -> list[Simulator]:
    return [Simulator(file, rules, mistake, count, options) for mistake, count in games.items()]


_RIGHT = {"none": 1000}
SUITE = [
    *_each(
        "dreidel.py",
        "players=4",
        _RIGHT
        | {"half_pot_rounded": 1000, "half_pot_floored": 1000, "shin_unpaid": 1000}
        | {"shin_vanishes": 100, "net_of_ante": 100, "second_seat_starts": 300}
        | {"gimel_uncounted": 100, "cut_short": 1000}
        | {"reseeded": 300, "state_carried": 1000, "running_totals": 100},
    ),
    *_each("dreidel.py", "players=4 hay=2", _RIGHT | {"faces_mixed_up": 1000}, faces="NGHHS"),
    *_each("dreidel.py", "players=4 stop_after=8", _RIGHT | {"pot_left_empty": 100}, rounds=2),
    *_each(
        "dreidel.awk",
        "players=4",
        _RIGHT
        | {"half_pot_floored": 1000, "shin_vanishes": 100, "net_of_ante": 100, "reseeded": 300},
    ),
    *_each("dreidel.pl", "players=4", {"loaded_top": 3 * 10**7}),
    *_each(
        "dreidel_ruin.py",
        "players=3 coins=3",
        _RIGHT
        | {"ruin_second_seat_starts": 3000, "ruin_shin_vanishes": 1000, "first_pot_free": 1000}
        | {"no_winner_at_cap": 300, "richest_wins_at_cap": 3000, "last_spin_uncounted": 3000}
        | {"eliminated_return": 1000, "eliminated_take": 3000, "eliminated_counted": 1000}
        | {"broke_pay": 3000, "ante_on_credit": 1000, "half=down": 3000},
    ),
    *_each(
        "dreidel_ruin.awk",
        "players=3 coins=3",
        _RIGHT | {"ruin_shin_vanishes": 3000, "eliminated_counted": 3000},
    ),
    *_each(
        "old_maid.py",
        "pairs=2",
        _RIGHT
        | {"no_first_discard": 300, "coin_toss": 1000, "wrong_dealer": 1000, "maid_pairs": 1000}
        | {"biased_shuffle": 30_000, "cyclic_shuffle": 3000, "shy_maid": 3 * 10**6},
    ),
    # With two pairs these two mistakes give the same games.
    *_each(
        "old_maid.py",
        "pairs=3",
        _RIGHT | {"wrong_first_player": 5000, "dealer_dealt_first": 5000},
        pairs=3,
    ),
    *_each(
        "old_maid.py",
        "players=4 pairs=6",
        _RIGHT | {"skip_after_exit": 3000, "draw_from=next": 3000},
        players=4,
        pairs=6,
    ),
]
RIGHT = [each for each in SUITE if each.mistake == "none"]
WRONG = [each for each in SUITE if each.mistake != "none"]
