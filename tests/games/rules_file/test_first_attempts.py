"""Mistakes that would give a wrong number in silence are refused, with their place and a remedy."""

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.simulation.blocks import Experiment, play
from tests.cli.typing_in import oddsaudit
from tests.games.rules_file.making import case_of, written

HEAD = """\
import random
import numpy as np
METRICS = {"wins": "chance by seat", "tie": "chance", "turns": "count", "gain": "mean"}
DECK, OWN, SEEN = [1, 2, 3], random.Random(), []
class Table: pass
def start(players: int = 2):
    return 0
def turn(state, rng, score):
"""  # the turn's own lines begin at line 9

IN_TURN = {
    "if rng.choice([0, 1]): return state": "line 8|in the state 0|write `return None`",
    "return score('tie', random.random() < 0.5)": "line 4|`rng`",
    "random.choice('ab'); return None": "uses a global generator|`rng`",
    "np.random.rand(); return None": "uses a global generator|`rng`",
    "return score('tie', OWN.random() < 0.5)": "mine.py|`rng`",
    "return score('tie', random.SystemRandom().random() < 0.5)": "state 0|two results|`rng`",
    "global point; point = rng.randint(1, 6); return None": "line 9|changes the global point",
    "Table.point = rng.randint(1, 6); return None": "line 9|changes the global Table",
    "SEEN[:] = [] if state else [1]; return None if state else 1": "changes the global SEEN",
    "start.calls = 1; return None": "changes the global start",
    "while True: score('turns')": "line 9|does its loop end",
    "SEEN.append(1); return score('turns', len(SEEN))": "state 0|change no global",
    "rng.shuffle(DECK); return None": "line 9|outside `rng`|Shuffle a copy",
    "return Table()": "state 0|holds a Table|named tuples",
    "return (1, [2])": "state (1, [2]) cannot be hashed|tuples",
    "score('tie'); return rng.choice([1, None])": 'in the state |tie can reach 2|"count"',
    "return score('tie', 2)": "line 9|takes 0 or 1",
    "return score('wins')": "line 9|seat=N",
    "return score('wins', seat=0)": "line 9|seats count from 1 to 2, not 0",
    "return score('wins', seat=3)": "line 9|seats count from 1 to 2, not 3",
    "return score('tie', seat=1)": "line 9|leave seat out",
    "return score('turn')": "line 9|did you mean 'turns'",
    "return score('turns', 0.5)": 'line 9|whole steps|"mean"',
    "return score('turns', -1)": "line 9|whole steps",
    "return score('gain', '3')": "line 9|an amount is a number",
    "return score('gain', float('nan'))": "line 9|no float can hold",
    "rng.choices('ab', [2, -1]); return None": "line 9|0 or more, not -1",
    "rng.choices('ab', cum_weights=[2, 1]); return None": "line 9|0 or more, not -1",
    "rng.choices('ab', [0, 0]); return None": "line 9|every weight is 0",
    "rng.random()": "line 9|rng.choices([True, False], [p, 1 - p])",
    "try: rng.uniform(0, 1)\n    except Exception: return None": "line 9|rng has no uniform",
    "return 1 if state or rng.choice([0, 1]) else None": "state 1|can never end",
    "return 1 / state": "line 9 (`return 1 / state`), with players=2, in the state 0: ZeroDivision",
    "raise SystemExit(0)": "line 9|SystemExit",
    "return input()": "line 9|EOFError",
    "yield state": "holds a generator",
    "while True: rng.choice('ab')": "line 9|never to end",
}

WHOLE_FILES = {
    "": "METRICS must name|no `def start",
    "def start(:": "line 1: this is not valid Python",
    "METRICS = {'x': 'chance'}\n1 / 0": "line 2|ZeroDivisionError",
    "METRICS = {'x': 'probability'}\ndef start(): pass": "a chance, a mean or a count",
    "METRICS = {'x': 'chance by seat'}\ndef start(): pass": "start needs `players: int`",
    "METRICS = {'seed': 'chance'}\ndef start(trials: int): pass": "seed is a word|trials is a word",
    "METRICS = {'x': 'chance'}\ndef start(): return True": "no `def turn|score(...)",
    "METRICS = {'x': 'chance'}\ndef start(): pass\ndef turn(): pass": "start reached its end",
    "METRICS = {'x': 'chance'}\ndef start(n): pass": "line 2|`n: int`",
    "METRICS = {'x': 'chance'}\ndef start(n=[1]): pass": "line 2|one of the types",
    "METRICS = {'x': 'chance'}\ndef start(n=1): pass\ndef turn(n=2): pass": "line 3|two defaults",
    "METRICS = {'x': 'chance'}\ndef start(n: int): pass\ndef turn(n: str): pass": "two types",
    "METRICS = {'x': 'chance'}\ndef start(**options): pass": "name each argument",
    "METRICS = {'x': 'chance'}\ndef start(): raise ValueError('too few')": "too few",
    "import oddsaudit": "line 1|nothing from beside it or from oddsaudit",
    "import beside": "line 1|nothing from beside it",
    "import random\nrandom.shuffle([1, 2])": "line 2|`rng`",
}


def check_refusal(outcome, parts):
    assert (outcome.status, outcome.out) == (2, ""), outcome.err
    assert all(part in outcome.err for part in parts.split("|")), outcome.err
    assert "Traceback" not in outcome.err
    assert "oddsaudit/" not in outcome.err


@pytest.mark.parametrize("body", IN_TURN)
def test_a_mistake_in_a_turn_is_refused(body):
    check_refusal(oddsaudit("exact", written(f"{HEAD}    {body}\n")), IN_TURN[body])


@pytest.mark.parametrize("text", WHOLE_FILES)
def test_a_mistake_in_the_file_is_refused(text):
    written("", "beside.py")
    check_refusal(oddsaudit("exact", written(text)), WHOLE_FILES[text])


@pytest.mark.parametrize(
    ("body", "parts"),
    [
        ("score('tie'); return None if state else 1", "in the state 1|tie can reach 2"),
        ("return 1 if state or rng.choice([0, 1]) else None", "state 1|after 1,000,000 turns"),
    ],
)
def test_the_simulator_refuses_what_the_solver_did_not_reach(body, parts):
    unsolvable = HEAD.replace("(players", "(rng, players").replace(
        "return 0", "return 0 * rng.randrange(10**9)"
    )
    outcome = oddsaudit("simulate", written(f"{unsolvable}    {body}\n"), "--trials", 100)
    check_refusal(outcome, parts)


@pytest.mark.parametrize("name", ["dreidel.py", "my game.py"])
def test_a_stem_that_cannot_name_the_game_is_refused(name):
    check_refusal(oddsaudit("exact", written(f"{HEAD}    return None", name)), "rename")


def test_what_a_file_prints_goes_to_standard_error_and_soon_stops():
    text = f"print('hello')\n{HEAD}    print(state); return score('turns', 3)\n"
    status, out, err = oddsaudit(
        "exact", written(text), "--metric", "turns", "--wide", "--format", "csv"
    )
    assert (status, out) == (0, "turns\n3.0\n")
    lines = err.splitlines()
    assert (lines[0], lines[-1], len(lines)) == (
        "mine.py: hello",
        "mine.py: (the rest is not shown)",
        21,
    )


def test_globals_that_are_only_read_or_remember_results_are_no_mistake():
    rules = """
        import enum, functools, dataclasses, typing
        from collections import defaultdict
        from fractions import Fraction
        import numpy as np
        METRICS = {"x": "mean"}
        LADDERS, PRIZES, HALF = defaultdict(int, {1: 2}), np.arange(3), Fraction(1, 2)
        class Coin(enum.Flag): HEADS, TAILS = 1, 2
        class Pair(typing.NamedTuple): first: int

        @dataclasses.dataclass(frozen=True)
        class Board:
            size: int
            @functools.cached_property
            def twice(self): return 2 * self.size

        BOARD = Board(3)
        @functools.cache
        def square(n): return n * n

        def start(rng, score):
            n = rng.randint(1, 2)
            score("x", LADDERS[n] + PRIZES[n] + square(n) + BOARD.twice + HALF)
            return Coin.HEADS | Coin(n), BOARD, Pair(n)
        def turn(): return None
    """
    assert "23/2" in oddsaudit("exact", written(rules)).out


def test_a_game_that_may_wander_off_for_ever_is_refused_by_the_simulator():
    rules = """
        METRICS = {"bets": "count"}
        def start(): return 1
        def turn(state, rng): return state + rng.choice([1, 1, -1]) or None
    """
    with pytest.raises(InputError, match="has not ended after 1,000,000 turns"):
        play(Experiment(case_of(written(rules)), 50))
