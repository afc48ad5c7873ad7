"""The chapter that holds simulation against theory. It goes by the kind of metric alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from oddsaudit.agreement.family import SHAPE_TESTS
from oddsaudit.base.wording import counted, level
from oddsaudit.model.naming import game_title, metric_title, name_row
from oddsaudit.model.rows import TestRow
from oddsaudit.report.chapters import agreement_figures as figures
from oddsaudit.report.chapters.distribution_figure import choose_distributions, draw_distributions
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.report.summary import overall_verdict
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.distributions import detectable_gap
from oddsaudit.stats.precision import POWER, detectable_error

_MOST_LISTED = 25
_QUESTION = "Does simulation agree with theory?"


@dataclass(frozen=True)
class Group:
    """The tests of one metric of one game, over all cases and seats."""

    game: str
    quantity: str
    verdicts: Counter[str]
    smallest_p: float | None
    detectable: float | None


def agreement_chapter(findings: Findings) -> Chapter:
    tested = [row for row in findings.tests if row["verdict"] != Agreement.NO_EXACT_VALUE]
    counts = Counter(row["verdict"] for row in findings.tests)
    failed = [row for row in tested if row["verdict"] == Agreement.DISAGREES]
    failed.sort(key=lambda row: row["p"] or 0)
    distributions = choose_distributions(findings)
    context = {
        "games": sum(subject.trials for subject in findings.settings.subjects),
        "cases": len(findings.evidence),
        "tests": len(tested),
        "counts": counts,
        "alpha": findings.settings.family_alpha,
        "groups": _groups(findings.tests, findings.alpha_of_each),
        "power": POWER,
        "detectable_chance": _detectable_chance(tested, findings.alpha_of_each),
        "failed": [{**row, "name": name_row(row)} for row in failed[:_MOST_LISTED]],
        "trials_needed": sorted(filter(None, (row["trials_needed"] for row in tested))),
        "deviations": figures.draw_deviations(findings) if figures.deviations(findings) else None,
        "convergence": figures.draw_convergence(findings) if figures.paths(findings) else None,
        "distributions": draw_distributions(findings, distributions) if distributions else None,
    }
    answer = _answer(findings, counts, failed)
    template = "report/chapters/agreement.html.j2"
    return Chapter("Simulation against theory", template, context, [answer])


def _answer(findings: Findings, counts: Counter[str], failed: list[TestRow]) -> Answer:
    subjects = findings.settings.subjects
    tests = counted(counts.total() - counts[Agreement.NO_EXACT_VALUE], "test")
    games = counted(sum(subject.trials for subject in subjects), "game")
    basis = f"{tests} on {games}, at a joint level of {level(findings.settings.family_alpha)}"
    untested = counts[Agreement.NO_EXACT_VALUE]
    aside = f" There is no exact value for {counted(untested, 'estimate')}." if untested else ""
    match overall_verdict(counts):
        case Agreement.DISAGREES:
            detail = (
                f"Simulation disagrees in {len(failed):,} of {basis}; most clearly for "
                f"{name_row(failed[0])}. Until the cause is found, trust neither side."
            )
            return Answer(_QUESTION, "No.", detail + aside, "bad")
        case Agreement.INCONCLUSIVE:
            detail = (
                f"Nothing is rejected in {basis}, but for {counts[Agreement.INCONCLUSIVE]:,} of "
                "them the games are too few to show agreement."
            )
            return Answer(_QUESTION, "Too early to say.", detail + aside)
        case Agreement.AGREES:
            detail = f"Nothing is rejected in {basis}, and every interval lies within its margin."
            return Answer(_QUESTION, "Yes.", detail + aside, "good")
    reason = "No simulated case has an exact value." if subjects else "Nothing was simulated."
    return Answer(_QUESTION, "Not tested.", reason)


def _groups(tests: list[TestRow], each: float) -> list[Group]:
    grouped = defaultdict(list)
    for row in tests:
        grouped[row["game"], row["metric"], row["test"] in SHAPE_TESTS].append(row)
    return [
        Group(
            game_title(game),
            metric_title(game, metric) + (", distribution" if of_shape else ""),
            Counter(row["verdict"] for row in rows),
            min((row["p"] for row in rows if row["p"] is not None), default=None),
            _detectable(rows, each),
        )
        for (game, metric, of_shape), rows in grouped.items()
    ]


def _detectable(rows: list[TestRow], each: float) -> float | None:
    """The worst case over these tests; None where some have too few games for the normal law."""
    rows = [row for row in rows if row["p"] is not None]
    if not rows or any(row["test"] == "chebyshev" for row in rows):
        return None
    if rows[0]["test"] in SHAPE_TESTS:
        gap = detectable_gap(min(row["trials"] for row in rows), each)
        return gap if gap < 1 else None
    if rows[0]["test"] == "binomial":
        return _detectable_chance(rows, each)
    return detectable_error(max(row["se"] or 0 for row in rows), each) or None


def _detectable_chance(tests: list[TestRow], each: float) -> float | None:
    """For the fewest games and the least favourable chance, a half."""
    games = [row["trials"] for row in tests if row["test"] == "binomial"]
    error = detectable_error(0.5 / min(games) ** 0.5, each) if games else 1
    return error if error < 0.5 else None
