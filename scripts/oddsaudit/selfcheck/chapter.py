"""Makes the report's chapter on the self-check."""

import math

import numpy as np
from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, listed
from oddsaudit.model.naming import metric_title
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.selfcheck import design
from oddsaudit.selfcheck.detection import RungRow
from oddsaudit.selfcheck.results import TEST_NAMES, SelfcheckResults, name_check, name_planting
from oddsaudit.stats.batches import BATCH_TESTS
from oddsaudit.stats.distributions import dkw_width
from oddsaudit.stats.precision import DEFAULT_ALPHA

_COLUMNS = 4
_QUESTION = "Would these tests notice a mistake?"


def selfcheck_chapter(results: SelfcheckResults) -> Chapter:
    family = design.default_family()
    last_rungs = {(row["planting"], row["bug"]): row for row in results.rungs}
    rungs = [{**row, "keenest": _keenest(row)} for row in last_rungs.values()]
    context = {
        "results": results,
        "design": design,
        "alpha": DEFAULT_ALPHA,
        "checks": [row | {"name": name_check(row)} for row in results.checks],
        "cases": len(family),
        "house_cases": len(design.clean_family()) - len(family),
        "tests": sum(len(subject.checks()) for subject in family),
        "plantings": [
            (name_planting(each.name), each, [r for r in rungs if r["planting"] == each.name])
            for each in design.plantings()
        ],
        "uniformity": _draw_uniformity(results),
    }
    return Chapter("The checks, checked", "selfcheck/chapter.html.j2", context, [_answer(results)])


def _answer(results: SelfcheckResults) -> Answer:
    """Answers for the report's first page whether these tests would notice a mistake."""
    if results.failures:
        detail = f"The self-check failed: {listed(results.failures, most=2)}."
        return Answer(_QUESTION, "Do not count on it.", detail, "bad")
    caught, alarms = len(results.bugs) - len(results.survivors), results.summary()["false_alarms"]
    detail = (
        f"They caught {caught} of {len(results.bugs)} planted bugs every time, and raised "
        f"{counted(alarms, 'false alarm')} in {counted(len(results.families), 'clean run')}."
    )
    return Answer(_QUESTION, "Most kinds." if results.survivors else "Yes.", detail, "good")


def _keenest(row: RungRow) -> str | None:
    """Names the test that caught a bug most often, or returns None if none did."""
    test = TEST_NAMES.get(row["test"], row["test"])
    if not test or row["test"] in BATCH_TESTS:
        return test.capitalize() or None
    seat = f", seat {row['seat']}" if row["seat"] else ""
    return f"{metric_title(row['game'], row['metric'])}{seat}: {test}"


@style.drawing("selfcheck_uniformity")
def _draw_uniformity(results: SelfcheckResults) -> Figure:
    """Plots how far each kind of test's p-values are from uniform, within the band allowed."""
    rows = math.ceil(len(results.samples) / _COLUMNS)
    figure = style.new_figure(0.35 + 1.05 * rows)
    grid = figure.subplots(rows, _COLUMNS, squeeze=False)
    for axes in grid.flat[len(results.samples) :]:
        axes.remove()
    for axes, ((planting, test), samples) in zip(grid.flat, results.samples.items(), strict=False):
        p_values, n = np.sort([each["p"] for each in samples]), len(samples)
        # The ECDF just before and just after each of its jumps.
        at, below = p_values.repeat(2), np.arange(1, 2 * n + 1) // 2 / n
        width = dkw_width(n, DEFAULT_ALPHA / len(results.checks))
        axes.axhspan(-width, width, color=style.BAND, linewidth=0)
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        axes.plot([0, *at, 1], [0, *(below - at), 0], color=style.BLUE, linewidth=0.7)
        axes.set(title=f"{name_planting(planting)}\n{TEST_NAMES.get(test, test)}", xlim=(0, 1))
    figure.supxlabel("p-value", fontsize="medium")
    figure.supylabel("Share at or below it − p-value", fontsize="medium")
    return figure
