"""The mean length of dreidel to the last coin, from our solver and from the Storm model checker.

Both sides are timed from the rules to the answer, building the model included. Neither pays for
imports or for compiling its own machine code: Storm comes compiled, and our kernels are compiled
once and then read from disk. Storm runs with its default settings, which aim at six digits.
"""

import importlib.util
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Row, cpu_seconds
from oddsaudit.model.game import Key
from oddsaudit.model.registry import make_case
from oddsaudit.theory.solving import solve
from oddsaudit.theory.values import Wanted

WHAT = "Mean length of dreidel with 4 players and 10 coins, against Storm"
MODEL = Path(__file__).with_name("dreidel_ruin.prism")
AT_LEAST = 3


def measure() -> Iterator[Row]:
    if importlib.util.find_spec("stormpy") is None:
        advice = "not measured; install Storm with `./run python -m pip install 'stormpy>=2,<3'`"
        yield Row(WHAT, advice)
        return
    ours, our_seconds = _timed(_our_mean)
    storms, storm_seconds = _timed(_storms_mean)
    if not math.isclose(ours, storms, rel_tol=1e-5):
        raise AssertionError(f"our mean length is {ours}, and Storm's is {storms}")
    measured = (
        f"{our_seconds:.2f} CPU s for {ours:.7f}; "
        f"Storm {storm_seconds:.2f} CPU s for {storms:.7f}; "
        "model building counted, compiling not"
    )
    yield Row(WHAT, measured, storm_seconds / our_seconds, at_least=AT_LEAST)


def _timed(mean: Callable[[], float]) -> tuple[float, float]:
    return mean(), cpu_seconds(mean)


def _our_mean() -> float:
    case = make_case("dreidel_ruin", {"players": 4, "coins": 10})
    wanted = Wanted(frozenset({"spins"}), spread=False, laws=False)
    return float(solve(case, wanted)[Key("spins")].mean)


def _storms_mean() -> float:
    import stormpy

    program = stormpy.parse_prism_program(MODEL)
    length = stormpy.parse_property('R=? [F "over"]', program)
    model = stormpy.build_model(program, length)
    result = stormpy.model_checking(model, length, only_initial_states=True)
    return float(result[model.initial_states[0]])
