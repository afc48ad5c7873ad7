"""The general solver against separate values, enumeration and working by hand."""

import csv
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from oddsaudit.games.rules_file.solver import equations, exploring
from oddsaudit.model.game import Key
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import OutOfReachError, Wanted
from tests.cli.typing_in import oddsaudit
from tests.games.rules_file.making import SAMPLES, case_of, written
from tests.games.test_engines import verdicts

REFERENCE = defaultdict(dict)
for row in csv.DictReader((SAMPLES / "values.csv").read_text().splitlines()):
    seat = int(row["seat"]) if row["seat"] else None
    REFERENCE[row["game"], row["params"]][Key(row["metric"], seat)] = float(row["value"])
LARGEST = {("lcr", "players=5"), ("cherries", "players=4")}
CASES = [
    pytest.param(*case, marks=pytest.mark.slow if case in LARGEST else ()) for case in REFERENCE
]


@pytest.mark.parametrize(("game", "params"), CASES)
def test_the_reference_values_are_matched_and_simulation_agrees(game, params):
    case = case_of(SAMPLES / f"{game}.py", params)
    is_large = (game, params) == ("lcr", "players=5")
    solution = solve(case, Wanted(laws=not is_large))
    means = {key: float(value.mean) for key, value in solution.items()}
    assert means == pytest.approx(REFERENCE[game, params], abs=1e-9, rel=0)
    tally = play(Experiment(case, 10**4 if is_large else 10**5))
    assert set(verdicts(case, tally, solution=solution)["verdict"]) <= {"agrees", "inconclusive"}


def random_game(rng):
    """Three turns of two draws each, of any kind, which decide the scores and the next state."""
    draws = [
        "rng.choice('aab')",
        "rng.choice([1, 1.0, True, 2])",
        "rng.randint(1, 3)",
        "rng.randrange(0, 5, 3)",
        "rng.choices('xyz', [Fraction(1, 3), 0, 2])[0]",
        "tuple(rng.choices([1, 2], cum_weights=[1, 4], k=2))",
        "tuple(rng.choices('pq', k=2))",
        "tuple(rng.sample([1, 1, 2], 2))",
        "tuple(rng.sample('ab', 2, counts=[2, 1]))",
        "shuffled(rng, [1, 2, 2])",
    ]
    first, second = rng.sample(draws, 2)
    return f"""
        import zlib
        from fractions import Fraction
        METRICS = {{"wins": "chance by seat", "steps": "count", "gain": "mean"}}

        def shuffled(rng, cards):
            rng.shuffle(cards)
            return tuple(cards)

        def start(players: int = 2):
            return 0, 0

        def turn(state, rng, score):
            drawn = {first}, {second} if state[0] != 1 else None
            code = zlib.crc32(repr((state, drawn, {rng.random()})).encode())
            score("steps", code % 3)
            score("gain", Fraction(code % 7 - 3, 2))
            if state[0] == 2 or code % 5 == 0:
                score("wins", code % 11 > 2, seat=1 + code % 13 % 2)
                return None
            return state[0] + 1, code % 17 % 3
    """


class Enumerating(random.Random):
    """The standard library's own methods, on a list of draws that runs out."""

    def __init__(self, drawn):
        self.left, self.chance = list(drawn), Fraction(1)

    def _randbelow(self, count):
        if not self.left:
            raise EOFError(count)
        self.chance /= count
        return self.left.pop(0)

    def choices(self, population, weights=None, *, cum_weights=None, k=1):
        if cum_weights:
            weights = [b - a for a, b in zip([0, *cum_weights], cum_weights, strict=False)]
        weights = weights or [1] * len(population)
        scale = math.lcm(*(Fraction(weight).denominator for weight in weights))
        urn = [x for x, w in zip(population, weights, strict=True) for _ in range(int(w * scale))]
        return [self.choice(urn) for _ in range(k)]


def enumerated(module, keys):
    """The chance of each row of totals, carried forward turn by turn, with nothing merged."""
    playing, ended = Counter({(module.start(), (0,) * len(keys)): Fraction(1)}), Counter()
    while playing:
        (state, before), chance = playing.popitem()
        waiting = [()]
        while waiting:
            rng, totals = Enumerating(drawn := waiting.pop()), dict(zip(keys, before, strict=True))

            def score(metric, amount=1, seat=None, totals=totals):
                totals[metric, seat] += amount

            try:
                following = module.turn(state, rng, score)
            except EOFError as more:
                waiting += [(*drawn, index) for index in range(more.args[0])]
                continue
            after = tuple(totals.values())
            (playing if following else ended)[(following, after) if following else after] += (
                chance * rng.chance
            )
    return ended


@pytest.mark.parametrize("seed", range(12))
def test_a_random_small_game_matches_its_enumeration_in_fractions(seed):
    case = case_of(written(random_game(random.Random(seed))))
    solution = solve(case)
    ended = enumerated(case.params.SCRIPT.module, list(solution))
    for column, (key, value) in enumerate(solution.items()):
        law = Counter()
        for totals, chance in ended.items():
            law[totals[column]] += chance
        mean = sum(x * chance for x, chance in law.items())
        second, fourth = (sum((x - mean) ** k * p for x, p in law.items()) for k in (2, 4))
        assert (value.mean, type(value.mean)) == (mean, Fraction)
        if key.metric != "wins":
            assert value.variance == second
            assert value.kurtosis == pytest.approx(float(fourth / second**2))
        if key.metric == "steps":
            assert (value.law.chances, value.law.tail) == ([law[x] for x in range(max(law) + 1)], 0)
    assert "disagrees" not in set(verdicts(case, play(Experiment(case, 20_000)))["verdict"])


RUIN = """
    METRICS = {"rich": "chance", "bets": "count", "visits_to_1": "count", "one": "mean"}

    def start(score, goal: int, coins: int):
        score("one", 0.5), score("one", 0.5)
        return coins

    def turn(state, rng, score, goal):
        score("bets"), score("visits_to_1", state == 1)
        coins = state + rng.choice([-1, 1])
        score("rich", coins == goal)
        return coins if 0 < coins < goal else None
"""


@pytest.mark.parametrize("fill", [10**6, -(10**6)], ids=["eliminated", "iterated"])
def test_the_gamblers_ruin_has_its_closed_forms(monkeypatch, fill):
    monkeypatch.setattr(equations, "_MOST_FILL", fill)
    goal, coins = 40, 9
    case = case_of(written(f"{RUIN}    # {fill}"), f"goal={goal} coins={coins}")
    rich, bets, visits, one = solve(case).values()
    mean = coins * (goal - coins)
    assert (rich.mean, bets.mean) == pytest.approx((coins / goal, mean), rel=1e-11)
    assert bets.variance == pytest.approx(mean * (coins**2 + (goal - coins) ** 2 - 2) / 3, 1e-10)
    assert (one.mean, one.variance, rich.residual < 1e-13) == (1, 0, True)
    if fill < 0:
        assert bets.law is None
        return
    assert [bool(chance) for chance in bets.law.chances[8:12]] == [False, True, False, True]
    reaches, returns = (goal - coins) / (goal - 1), (goal - 2) / (goal - 1) / 2
    geometric = [reaches * returns**k * (1 - returns) for k in range(30)]
    assert visits.law.chances[:31] == pytest.approx([1 - reaches, *geometric], rel=1e-11)


def test_a_chain_with_cycles_is_solved_in_fractions():
    case = case_of(written(RUIN.replace("0.5", "1")), "goal=7 coins=3")
    rich, bets, *_ = solve(case).values()
    assert (rich.mean, bets.mean, bets.variance) == (Fraction(3, 7), 12, 92)


def test_cards_of_one_rank_and_equal_states_of_two_classes_are_kept_apart():
    rules = """
        from typing import NamedTuple
        METRICS = {"hearts": "chance", "rallies": "chance"}

        class Card:
            def __init__(self, suit): self.suit = suit
            def __eq__(self, other): return True
            def __hash__(self): return 0

        class Serve(NamedTuple): n: int
        class Rally(NamedTuple): n: int

        def start(rng, score):
            (card,) = rng.choice([(Card("hearts"),), (Card("clubs"),), (Card("clubs"),)])
            score("hearts", card.suit == "hearts")
            return (rng.choice([Serve(1), Rally(1), Rally(1.0), (1,)]),)

        def turn(state, score):
            return score("rallies", isinstance(state[0], Rally))
    """
    case = case_of(written(rules))
    assert [value.mean for value in solve(case).values()] == [Fraction(1, 3), Fraction(1, 2)]
    assert "disagrees" not in set(verdicts(case, play(Experiment(case, 10**4)))["verdict"])


def test_the_st_petersburg_game_has_a_length_but_no_mean_prize():
    rules = """
        METRICS = {"prize": "mean", "tosses": "count"}
        def start(): return 2
        def turn(state, rng, score):
            score("tosses")
            return 2 * state if rng.choice("HT") == "H" else score("prize", state)
    """
    refused = oddsaudit("exact", written(rules))
    assert (refused.status, "the mean of prize does not settle" in refused.err) == (2, True)
    status, out, err = oddsaudit("exact", "mine.py", "--metric", "tosses", "--format", "csv")
    tosses = next(csv.DictReader(out.splitlines()))
    assert (status, float(tosses["value"]), tosses["method"]) == (0, pytest.approx(2), "cut")
    assert "these values rest on the likeliest" in err
    assert oddsaudit("simulate", "mine.py", "--trials", 100).status == 0


@pytest.mark.parametrize(
    ("draw", "limit"),
    [
        ("rng.shuffle(list(range(53)))", "more ways than the solver's limit"),
        ("rng.randint(1, 10**30)", "more ways than the solver's limit"),
        ("while rng.choice([True, False]): pass", "more ways than the solver's limit"),
        ("return (*state, rng.choice('abc')) if len(state) < 20 else None", "limit of 500 states"),
    ],
)
def test_past_a_limit_exact_names_it_and_the_game_is_still_simulated(monkeypatch, draw, limit):
    monkeypatch.setattr(exploring, "MOST_STATES", 500)
    monkeypatch.setattr("oddsaudit.games.rules_file.solver.ways.MOST_DRAWS", 50_000)
    rules = f"""
        METRICS = {{"turns": "count"}}
        def start(): return ()
        def turn(state, rng, score):
            score("turns")
            {draw}
            return None
    """
    with pytest.raises(OutOfReachError, match=limit):
        solve(case_of(written(rules)))
    status, _, err = oddsaudit("exact", "mine.py")
    assert (status, limit in err) == (2, True)
    status, out, _ = oddsaudit("simulate", "mine.py", "--trials", 100)
    assert (status, "no_exact_value" in out) == (0, True)


@pytest.mark.parametrize("ten", ["10", "Fraction(10)"])
def test_amounts_that_always_cancel_agree_although_their_floats_do_not(ten):
    rules = f"""
        from fractions import Fraction
        METRICS = {{"balance": "mean"}}
        def start(rng, score):
            for times in rng.choice([(1, 2, -3), (7, -3, -4)]):
                score("balance", times / {ten})
    """
    case = case_of(written(rules))
    tally = play(Experiment(case, 10**4))
    assert tally.mean(Key("balance")) != 0
    assert list(verdicts(case, tally)["verdict"]) == ["agrees"]
