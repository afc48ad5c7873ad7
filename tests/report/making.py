"""A build's findings, typed in by hand. No game is played, and none is solved."""

from typing import NamedTuple

from oddsaudit.agreement.checks import Subject
from oddsaudit.agreement.family import Evidence
from oddsaudit.config.settings import Config, Settings
from oddsaudit.model.claim import Unchecked
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.model.rows import AuditRow, EstimateRow, StatementRow, SumRow, TestRow
from oddsaudit.model.tables import key_cells, make_table
from oddsaudit.report.findings import Findings
from oddsaudit.simulation.tally import Tally
from oddsaudit.theory.values import Value

GAMES = 10_000
_COLUMNS = {
    "tests": TestRow.__annotations__,
    "independence": TestRow.__annotations__,
    "convergence": EstimateRow.__annotations__,
    "audit": [*AuditRow.__annotations__, "file"],
    "sums": [*SumRow.__annotations__, "file"],
    "unchecked": [*Unchecked._fields, "file"],
    "statements": StatementRow.__annotations__,
    "exact": ["residual"],
}


def exact(value, miss=0.001, **cells):
    """The cells of a test. Its interval reaches 0.01 below the estimate, and 0.02 above."""
    test = {"test": "z", "exact": float(value), "p": 0.5, "verdict": "agrees", "value": value}
    return simulated(float(value) + miss) | test | cells


def simulated(estimate, **cells):
    """The same, for a number that has no exact value."""
    interval = {"estimate": estimate, "low": estimate - 0.01, "high": estimate + 0.02}
    return {"test": "none", "verdict": "no_exact_value", "se": 0.004} | interval | cells


class Swept(NamedTuple):
    evidence: Evidence
    tests: list[dict]


def swept(case, games=GAMES, margin=None, laws=None, counts=None, shapes=None, **metrics):
    """A metric has one test, or one for each seat. `laws`, `counts` and `shapes` go by metric."""
    case, tests, solution = parse_identity(case), [], {}
    for metric, cells in metrics.items():
        for seat, test in enumerate(cells, 1) if isinstance(cells, list) else [(None, cells)]:
            tests.append(key_cells(case, Key(metric, seat)) | {"trials": games} | test)
            if "value" in test:
                solution[Key(metric, seat)] = Value(test["value"], law=(laws or {}).get(metric))
    for metric, cells in (shapes or {}).items():
        shape = exact(0, test="chi_square", se=None) | cells
        tests.append(key_cells(case, Key(metric)) | {"trials": games} | shape)
    tally = Tally(games, histograms={Key(metric): each for metric, each in (counts or {}).items()})
    return Swept(Evidence(Subject(case, games, tuple(metrics), margin), solution, tally), tests)


def row(case, metric="spins", seat=None, **cells):
    return key_cells(parse_identity(case), Key(metric, seat)) | cells


def audited(case, metric, seat=None, **cells):
    texts = dict.fromkeys(("reason", "hint", "place", "note", "summary", "assumed"), "")
    usual = {"source": "mine", "file": "mine.csv", "printed": "1", "verdict": "confirmed"}
    return row(case, metric, seat) | texts | usual | cells


def statement(game, source, name, verdict="holds", **cells):
    words = {
        "statement": f"It is {name}.",
        "checked": "2 to 9",
        "counterexamples": "",
        "detail": "",
    }
    return {"game": game, "source": source, "name": name, "verdict": verdict} | words | cells


_EMPTY = {name: make_table([], columns) for name, columns in _COLUMNS.items()}


def table(name, rows):
    return make_table(rows, _COLUMNS[name]) if rows else _EMPTY[name]


def findings(*cases, config=None, **given):
    """`given` are the rows of tables, by their name, and other fields of the findings."""
    rows = {name: list(given.pop(name, [])) for name in _COLUMNS}
    rows["tests"][:0] = [test for case in cases for test in case.tests]
    evidence = [case.evidence for case in cases]
    config = Config(**{"articles": False, "alpha": 0.05} | (config or {}))
    usual = {"out_of_reach": {}, "diagnoses": {}, "remarks": [], "tops": None, "versions": {}}
    return Findings(
        settings=Settings(config, tuple(each.subject for each in evidence)),
        evidence=evidence,
        tables={name: table(name, some) for name, some in rows.items()},
        **usual | given,
    )
