"""Records of runs with one case, whose tests found what they are told to."""

from oddsaudit.history import records
from oddsaudit.history.records import ExactRecord, Results, Run

CASE = {"game": "dreidel", "params": "players=2 ante=1", "seat": None, "level": None}
ABOUT = {"case": "dreidel players=2", "metric": "spins"}


def row(test="z", **cells):
    numbers = {"trials": 400, "estimate": 4.1, "exact": 4.0, "se": 0.2, "verdict": "agrees"}
    return {**CASE, "metric": "spins", "test": test, **numbers, **cells}


def finished(number, *tests, kernel="same 1", exact=4.0):
    results = Results(
        simulators={},
        kernels={ABOUT["case"]: kernel},
        tallies={},
        exact=(ExactRecord(**ABOUT, part="mean", value=exact),),
        tests=tuple(records.TestedRecord(**ABOUT | each) for each in tests),
        claims=(),
        statements=(),
    )
    return Run(run=number, status="agrees", alpha=0.01 / (number * (number + 1))), results
