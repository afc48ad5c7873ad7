"""The chapter of a game that has none of its own, such as a rules file's."""

from collections import Counter
from collections.abc import Sequence

from oddsaudit.base.wording import counted, listed, significant
from oddsaudit.model.game import Case, Kind, Metric
from oddsaudit.model.registry import parameters_of
from oddsaudit.report.chapters.estimates import value_tables
from oddsaudit.report.chapters.sweeps import SweepFigures, sweeps_context
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.known import Known
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.theory.table import RESTS_ON_A_CUT

_MOST_METRICS, _MOST_SEATS = 3, 4  # in the answer on the first page


def game_chapter(findings: Findings, game: str, figures: SweepFigures) -> Chapter:
    parameters, evidence = parameters_of(game), findings.evidence_of(game)
    cases = [each.subject.case for each in evidence]
    tests = [row for row in findings.tests if row["game"] == game]
    is_cut = any(value.cut is not None for each in evidence for value in each.solution.values())
    context = {
        "paragraphs": list(filter(None, parameters.DESCRIPTION.split("\n\n"))),
        "file": parameters.FILE,
        "cases": len(cases),
        "games": sum(each.subject.trials for each in evidence),
        "verdicts": Counter(row["verdict"] for row in tests if row["test"] not in BATCH_TESTS),
        "is_dependent": any(row["test"] in BATCH_TESTS for row in tests),
        "cut": RESTS_ON_A_CUT if is_cut else None,
        "tables": list(value_tables(findings, game)),
        "out_of_reach": [each for each in findings.out_of_reach.items() if each[0].game == game],
        **sweeps_context(findings, game, figures),
    }
    template = "report/chapters/any_game.html.j2"
    return Chapter(parameters.TITLE, template, context, [_answer(findings, cases)])


def _answer(findings: Findings, cases: Sequence[Case]) -> Answer:
    """Sums up a game for the first page, with the numbers of its first case."""
    case, file = cases[0], cases[0].params.FILE
    known = {metric: findings.known(case, name) for name, metric in case.metrics.items()}
    numbers = [_in_words(metric, seats) for metric, seats in known.items() if seats]
    detail = f"With {case.in_words}: {'; '.join(numbers[:_MOST_METRICS])}."
    if file:
        detail += (
            f" Solver and simulator both read {file}, so their agreement does not show that its "
            "rules are the intended ones."
        )
    exact = len(cases) - sum(each in findings.out_of_reach for each in cases)
    short = f"Exact values for {exact:,} of {counted(len(cases), 'case')}."
    return Answer(f"What do the rules of “{case.params.TITLE}” give?", short, detail)


def _in_words(metric: Metric, seats: Sequence[Known]) -> str:
    """Puts a metric's values in words: "the chance of “wins” is 0.545 and 0.455 by seat"."""
    kind = "chance" if metric.kind is Kind.PROPORTION else "mean"
    basis = "" if all(each.is_exact for each in seats) else "simulated "
    values = listed((significant(each.value, 3) for each in seats), _MOST_SEATS)
    by_seat = " by seat" if metric.per_seat else ""
    return f"the {basis}{kind} of “{metric.title.lower()}” is {values}{by_seat}"
