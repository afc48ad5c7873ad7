"""How often `check` blames a right log, and how often it passes one that is off by its margin."""

import io
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchmarks.measuring import Row
from benchmarks.suite import FOLDER, RIGHT, Simulator
from oddsaudit.checking import judging
from oddsaudit.checking.simulators import check_file
from oddsaudit.model.registry import split_assignments
from oddsaudit.reading.logs.reader import make_log_options

_LOGS_BY_GAMES = {50: 120, 100: 120, 300: 100, 1000: 100, 3000: 40, 10_000: 16, 100_000: 4}
_DIGITS = "%.1f", "%.2f", "%.2g", "%.3g", "%.4g"
_MARGINS_AND_GAMES = (0.05, 5000), (0.05, 20_000), (0.02, 40_000), (0.02, 100_000)
_LOGS_AT_THE_MARGIN = 400
_JUST_OVER = 1.001

Writer = Callable[[pd.DataFrame, int], str]  # is given the games and the log's number


def measure() -> Iterator[Row]:
    for style in STYLES:
        blamed, logs = count_blamed(style, _LOGS_BY_GAMES)
        what = f"Right logs of 50 to 10⁵ games, {style}: blamed, in percent"
        yield Row(what, f"{blamed} of {logs:,}", 100 * blamed / logs, at_most=1)
    logs = _LOGS_AT_THE_MARGIN
    for aspect in DEPARTURES:
        passed = count_passed(aspect, _JUST_OVER, logs)
        what = f"Logs with a {aspect} off by just over the margin: passed, in percent"
        yield Row(what, f"{passed} of {logs}", 100 * passed / logs, at_most=1)
    passed = count_passed("mean", 0, logs)
    yield Row("Right logs of those sizes and margins: passed", f"{passed} of {logs}")


def _sorted(games: pd.DataFrame, number: int) -> str:
    """By each column in turn, rising or falling, and now and then as text."""
    column = games.columns[number // 7 % games.shape[1]]
    key = (lambda cells: cells.astype(str)) if number % 3 == 0 else None
    return games.sort_values(column, ascending=number % 2 == 0, key=key).to_csv(index=False)


def _rounded(games: pd.DataFrame, number: int) -> str:
    return games.to_csv(index=False, float_format=_DIGITS[number % len(_DIGITS)])


def _net(games: pd.DataFrame, number: int) -> str:
    """Rounded after the ante of 1 is taken off."""
    gross = games.filter(like="winnings")
    net = (gross - 1).rename(columns=lambda name: name.replace("winnings", "net"))
    return _rounded(games.drop(columns=gross.columns).join(net), number)


_IN_PYTHON = [each for each in RIGHT if each.file.endswith(".py")]
_WITH_MONEY = [each for each in _IN_PYTHON if each.file == "dreidel.py"]
STYLES: dict[str, tuple[Writer, list[Simulator]]] = {
    "as they came": (lambda games, _: games.to_csv(index=False), _IN_PYTHON),
    "sorted": (_sorted, _IN_PYTHON),
    "rounded": (_rounded, _WITH_MONEY),
    "net": (_net, [each for each in _WITH_MONEY if "stop_after" not in each.rules]),
}


def count_blamed(style: str, logs_by_games: dict[int, int]) -> tuple[int, int]:
    """Returns the logs that disagree, and all. Each has a seed of its own."""
    write, simulators = STYLES[style]
    sizes = [games for games, logs in logs_by_games.items() for _ in range(logs)]
    blamed = 0
    for number, games in enumerate(sizes):
        simulator, seed = simulators[number % len(simulators)], f"{style} {number}"
        played = pd.DataFrame(_games_of(simulator.file)("none", games, seed, **simulator.options))
        rules = split_assignments(simulator.rules.split())
        with _no_diagnosis():
            reading = make_log_options(Path(simulator.file).stem, rules, {})
            (checked,) = check_file(io.StringIO(write(played, number)), reading)
        blamed += checked.disagrees
    return blamed, len(sizes)


@cache
def _games_of(file: str) -> Any:
    return runpy.run_path(str(FOLDER / file))["games"]


# Two players of dreidel: seat 1 takes the pot in 4 of 7 games, and the spins are geometric with a
# mean of 4 and a variance of 12. Each departure is `off` in one aspect, and less in the others.


def _chance(off: float, games: int, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    return {"takes_pot": 1 + (rng.random(games) >= 4 / 7 + off)}


def _mean(off: float, games: int, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    return {"spins": rng.geometric(1 / (4 + 2 * off * 12**0.5), games)}


def _distribution(off: float, games: int, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """Of the 3 games in 16 that have two spins, some get one fewer and as many one more."""
    spins, moved = rng.geometric(1 / 4, games), off * 16 / 3
    steps = rng.choice([-1, 0, 1], games, p=[moved, 1 - 2 * moved, moved])
    return {"spins": spins + steps * (spins == 2)}


DEPARTURES = {"chance": _chance, "mean": _mean, "distribution": _distribution}


def count_passed(aspect: str, margins_off: float, logs: int) -> int:
    """Returns how many logs agree that are off by this multiple of their margin."""
    passed, rng = 0, np.random.default_rng(1)
    for number in range(logs):
        margin, games = _MARGINS_AND_GAMES[number % len(_MARGINS_AND_GAMES)]
        log = pd.DataFrame(DEPARTURES[aspect](margins_off * margin, games, rng))
        with _no_diagnosis():
            (checked,) = check_file(
                log, make_log_options("dreidel", {"players": 2}, {}, margin=margin)
            )
        passed += checked.verdict == "agrees"
    return passed


@contextmanager
def _no_diagnosis() -> Iterator[None]:
    """Only verdicts are counted, and a diagnosis takes far longer."""
    with mock.patch.multiple(judging, diagnose=lambda *_: [], describe=lambda *_: ""):
        yield
