"""Checks a simulator in each form that it can come in: a log, a program or a function."""

import inspect
import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit.agreement.looks import LEAST_FACTOR
from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.wording import listed
from oddsaudit.checking.judging import judge_log
from oddsaudit.checking.result import CheckResult
from oddsaudit.model.registry import make_case
from oddsaudit.reading.formats.grid import Source
from oddsaudit.reading.logs.batches import Batch, OpenLog
from oddsaudit.reading.logs.objects import read_results
from oddsaudit.reading.logs.outcomes import GameLog
from oddsaudit.reading.logs.program import output_of
from oddsaudit.reading.logs.reader import LogOptions, read_log
from oddsaudit.reading.logs.sources import open_logs, read_chunks
from oddsaudit.stats.precision import DEFAULT_ALPHA

PROGRAM = "program"  # its name as a source
DEFAULT_TRIALS = 10_000
_SECONDS, _GAMES_IN_THAT_TIME = 30, 100_000
_MOST_TRIALS = 10**12
_SEEDS = 2**31 - 1  # which every language's generator takes

# Is given a number of games and which run this is, from 0.
Play = Callable[[int, int], Iterable[Batch]]


def check_file(
    source: Source, options: LogOptions, name: str | None = None, alpha: float = DEFAULT_ALPHA
) -> list[CheckResult]:
    """Checks a log, and returns one result, or one for each sheet of a workbook."""
    logs = open_logs(source, options.meanings.knows, name, options.patterns)
    return [judge_log(read_log(each, options), None, alpha, options.margin) for each in logs]


def check_program(
    command: str, options: LogOptions, trials: object, seed: object, timeout: object
) -> CheckResult:
    """Runs a shell command that prints a log, and checks that log.

    `{trials}` and `{seed}` in it are filled in. `timeout` is in seconds, for `trials` games.
    """
    games, first_seed = _numbers(trials, seed)
    seconds = _time_limit(timeout, games)
    takes_trials, blank = "{trials}" in command, OpenLog(PROGRAM, ())

    def play(asked: int, run: int) -> Iterator[Batch]:
        # Without {trials}, more games take more runs.
        times = max(1, asked // games)
        for repeat in range(1 if takes_trials else times):
            filled = command.replace("{trials}", str(asked))
            filled = filled.replace("{seed}", str(_seed(first_seed, 10 * run + repeat)))
            with closing(output_of(filled, seconds * (times if takes_trials else 1))) as chunks:
                for records in read_chunks(
                    chunks, PROGRAM, options.meanings.knows, options.patterns
                ):
                    blank.head[:] = records.head
                    yield from records.batches
                    blank.remarks.extend(records.remarks)

    checked = _check_player(play, blank, options, games, takes_trials)
    if checked.games < games and (takes_trials or trials is not None):
        remark = f"{games:,} games were asked for, and {checked.games:,} came"
        return replace(checked, remarks=[remark, *checked.remarks])
    return checked


def check_function(
    function: Callable[..., object], options: LogOptions, trials: object, seed: object
) -> CheckResult:
    """Calls a Python function once for each game, and checks what it returns as a log.

    It is given those of the parameters, and `rng`, that it takes.
    """
    games, first_seed = _numbers(trials, seed)
    name = getattr(function, "__name__", "function")
    arguments, takes_rng = _arguments_for(function, name, options)

    def play(asked: int, run: int) -> Iterable[Batch]:
        rng = {"rng": random.Random(_seed(first_seed, run))} if takes_rng else {}
        one_game = partial(function, **arguments, **rng)
        return read_results((one_game() for _ in range(asked)), name).batches

    return _check_player(play, OpenLog(name, (), "game"), options, games, takes_trials=True)


def _arguments_for(
    function: Callable[..., object], name: str, options: LogOptions
) -> tuple[dict[str, object], bool]:
    """Returns the parameters that a function takes, and whether it takes `rng`.

    One that the user did not give has the game's default, unless the function has its own.
    """
    try:
        signature = inspect.signature(function)
    except ValueError:  # a function written in C may not tell
        return {}, False
    takes = signature.parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in takes.values())
    usual: dict[str, object] = {}
    with suppress(InputError):  # the function's results may give the missing ones
        usual = dict(make_case(options.meanings.game, options.given).params)
    needed = (key for key, each in takes.items() if each.default is each.empty)
    arguments = {key: usual[key] for key in needed if key in usual}
    arguments |= {key: value for key, value in options.given.items() if key in takes or takes_any}
    try:
        signature.bind(**arguments, **dict.fromkeys({"rng"} & takes.keys()))
    except TypeError as error:
        raise InputError(
            f"{name}: {error}. It is called once for each game, and may take "
            f"{listed([*options.given, 'rng'])}, by name, as well as the game's other parameters"
        ) from None
    return arguments, "rng" in takes


def _check_player(
    play: Play, blank: OpenLog, options: LogOptions, games: int, takes_trials: bool
) -> CheckResult:
    """Checks the games that `play` gives, and asks it for more if a second look is needed.

    `blank` carries the log's name and remarks. `takes_trials` is whether it plays as many games as
    it is asked for.
    """

    def read(asked: int, run: int, skipped: int = 0) -> GameLog:
        most = 2 * asked + 10 if takes_trials else None
        batches = _after(skipped, play(asked, run))
        with closing(batches):
            return read_log(replace(blank, batches=batches), options, most)

    def replay(first: GameLog) -> GameLog | None:
        fresh = read(LEAST_FACTOR * games, 1)
        if not _start_alike(first, fresh):
            return fresh
        # Its seed is fixed. Only a longer run of a single case has games that are new.
        is_longer = takes_trials and len(first.cases) == 1 and fresh.games > first.games
        return read((LEAST_FACTOR + 1) * games, 2, skipped=first.games) if is_longer else None

    return judge_log(read(games, 0), replay, margin=options.margin)


def _after(skipped: int, batches: Iterable[Batch]) -> Generator[Batch]:
    """Yields the batches without their first `skipped` games."""
    for batch in batches:
        yield batch.rows(slice(skipped, None))
        skipped = max(0, skipped - len(batch.places))


def _start_alike(first: GameLog, second: GameLog) -> bool:
    """Tells whether two logs open with the same games, as with a fixed seed."""
    ones, others = first.cases[0].columns, second.cases[0].columns
    return ones.keys() == others.keys() and all(
        np.array_equal(each.opening, others[key].opening[: len(each.opening)])
        for key, each in ones.items()
    )


def _seed(first: int, run: int) -> int:
    """Returns the seed for a run of a program, counted from 0; the first has the user's own.

    The others are far from it, since some programs add a game's number to their seed.
    """
    return random.Random(f"{first} {run}").randrange(1, _SEEDS) if run else first


def _time_limit(timeout: object, games: int) -> int:
    """Returns the seconds that a program may take: the user's, or else more for more games."""
    if timeout is None:
        return _SECONDS * math.ceil(games / _GAMES_IN_THAT_TIME)
    try:
        return parse_whole(timeout, 1, 10**6)
    except ValueError as error:
        raise InputError(f"--timeout {error}") from None


def _numbers(trials: object, seed: object) -> tuple[int, int]:
    """Parses the user's number of games and seed, and raises InputError for either."""
    problems = Problems()
    with problems.caught("trials "):
        games = parse_whole(DEFAULT_TRIALS if trials is None else trials, 1, _MOST_TRIALS)
    with problems.caught("seed "):
        first_seed = parse_whole(seed, 0, _SEEDS)
    problems.raise_any()
    return games, first_seed
