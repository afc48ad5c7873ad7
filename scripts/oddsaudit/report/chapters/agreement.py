"""The chapter that holds simulation against theory. It goes by the kind of metric alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from oddsaudit.agreement.family import SHAPE_TESTS, name_test
from oddsaudit.base.wording import counted, level
from oddsaudit.model.naming import game_title, metric_title
from oddsaudit.model.rows import TestRow
from oddsaudit.report.chapters import agreement_figures as figures
from oddsaudit.report.chapters.distribution_figure import choose_distributions, draw_distributions
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.summary import overall_verdict
from oddsaudit.stats.batches import BATCH_TESTS, SPREAD
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.precision import POWER, SECOND_ALPHA

_MOST_LISTED = 25
_QUESTION = "Does simulation agree with theory?"


@dataclass(frozen=True)
class Group:
    """The tests of one metric of one game, over all cases and seats."""

    game: str
    quantity: str
    verdicts: Counter[str]
    smallest_p: float
    detectable: float | None


def agreement_chapter(findings: Findings) -> Chapter:
    against_exact = [row for row in findings.tests if row["test"] not in BATCH_TESTS]
    tested = [row for row in against_exact if row["verdict"] != Agreement.NO_EXACT_VALUE]
    counts = Counter(row["verdict"] for row in against_exact)
    failed = [row for row in findings.tests if row["verdict"] == Agreement.DISAGREES]
    failed.sort(key=lambda row: row["p"] or 0)
    distributions = choose_distributions(findings)
    context = {
        "games": sum(subject.trials for subject in findings.settings.subjects),
        "cases": len(findings.evidence),
        "tests": len(tested),
        "counts": counts,
        "alpha": findings.settings.family_alpha,
        "groups": _groups(tested),
        "power": POWER,
        "detectable_chance": _least_favourable(t for t in tested if t["test"] == "binomial"),
        "failed": _named(failed),
        "all_failed": len(failed),
        "cleared": _named(findings.cleared),
        "second_alpha": SECOND_ALPHA,
        "spreads": [row for row in findings.independence if row["test"] == SPREAD],
        "dependent": any(row["test"] in BATCH_TESTS for row in failed),
        "trials_needed": sorted(filter(None, (row["trials_needed"] for row in tested))),
        "deviations": figures.draw_deviations(findings) if figures.deviations(findings) else None,
        "convergence": figures.draw_convergence(findings) if figures.paths(findings) else None,
        "distributions": draw_distributions(findings, distributions) if distributions else None,
    }
    answer = _answer(findings, counts, failed)
    template = "report/chapters/agreement.html.j2"
    return Chapter("Simulation against theory", template, context, [answer])


def _answer(findings: Findings, counts: Counter[str], failed: list[TestRow]) -> Answer:
    """Answers "Does simulation agree with theory?" for the first page."""
    subjects = findings.settings.subjects
    tests = counted(counts.total() - counts[Agreement.NO_EXACT_VALUE], "test")
    games = counted(sum(subject.trials for subject in subjects), "game")
    basis = f"{tests} on {games}, at a joint level of {level(findings.settings.family_alpha)}"
    untested = counts[Agreement.NO_EXACT_VALUE]
    aside = f" There is no exact value for {counted(untested, 'estimate')}." if untested else ""
    if cleared := findings.cleared:
        aside += f" A second look cleared {counted(len(cleared), 'test')} that the first rejected."
    if failed and not counts[Agreement.DISAGREES]:
        detail = (
            "The simulated games depend on each other, so no interval can be trusted. The clearest "
            f"test is that of {name_test(failed[0])}."
        )
        return Answer(_QUESTION, "No.", detail + aside, "bad")
    match overall_verdict(counts):
        case Agreement.DISAGREES:
            detail = (
                f"Simulation disagrees in {counts[Agreement.DISAGREES]:,} of {basis}; most clearly "
                f"for {name_test(failed[0])}. Until the cause is found, trust neither side."
            )
            return Answer(_QUESTION, "No.", detail + aside, "bad")
        case Agreement.INCONCLUSIVE:
            detail = (
                f"Nothing disagrees in {basis}, but for {counts[Agreement.INCONCLUSIVE]:,} of "
                "them the games are too few to show agreement."
            )
            return Answer(_QUESTION, "Too early to say.", detail + aside)
        case Agreement.AGREES:
            detail = f"Nothing disagrees in {basis}, and every interval lies within its margin."
            return Answer(_QUESTION, "Yes.", detail + aside, "good")
    reason = "No simulated case has an exact value." if subjects else "Nothing was simulated."
    return Answer(_QUESTION, "Not tested.", reason)


def _groups(tested: list[TestRow]) -> list[Group]:
    """Sums up the tests for each game and metric, with those of distributions apart."""
    grouped = defaultdict(list)
    for row in tested:
        grouped[row["game"], row["metric"], row["test"] in SHAPE_TESTS].append(row)
    return [
        Group(
            game_title(game),
            metric_title(game, metric) + (", distribution" if of_shape else ""),
            Counter(row["verdict"] for row in rows),
            min(row["p"] or 0 for row in rows),
            _least_favourable(rows),
        )
        for (game, metric, of_shape), rows in grouped.items()
    ]


def _least_favourable(tests: Iterable[TestRow]) -> float | None:
    """Finds the largest of the errors that these tests can just detect.

    Returns None if a test has too few games to detect any.
    """
    errors = [row["detectable"] for row in tests if row["test"] != "constant"]
    return None if None in errors else max(filter(None, errors), default=None)


def _named(tests: Sequence[TestRow]) -> list[dict[str, object]]:
    """Takes as many tests as the chapter lists, and adds each one's name in words."""
    return [{**row, "name": name_test(row)} for row in tests[:_MOST_LISTED]]
