"""The report's chapter on the self-check."""

import numpy as np
from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, listed
from oddsaudit.model.naming import game_title, metric_title
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.selfcheck import design
from oddsaudit.selfcheck.detection import RungRow
from oddsaudit.selfcheck.results import TEST_NAMES, Results, name_check
from oddsaudit.stats.distributions import dkw_width
from oddsaudit.stats.precision import DEFAULT_ALPHA

_QUESTION = "Would these tests notice a mistake?"


def selfcheck_chapter(results: Results) -> Chapter:
    family = design.default_family()
    context = {
        "results": results,
        "design": design,
        "rungs": [{**row, **_names(row)} for row in results.rungs],
        "checks": [row | {"name": name_check(row)} for row in results.checks],
        "cases": len(family),
        "tests": sum(len(subject.checks()) for subject in family),
        "planted_in": {
            game_title(game): [subject.case.label for subject in design.planted_family(game, 1)]
            for game in design.SIZES[results.size].ladders
        },
        "uniformity": _draw_uniformity(results),
    }
    return Chapter("The checks, checked", "selfcheck/chapter.html.j2", context, [_answer(results)])


def _answer(results: Results) -> Answer:
    if results.failures:
        detail = f"The self-check failed: {listed(results.failures, most=2)}."
        return Answer(_QUESTION, "Do not count on it.", detail, "bad")
    caught, alarms = len(results.bugs) - len(results.survivors), results.summary()["false_alarms"]
    detail = (
        f"They caught {caught} of {len(results.bugs)} planted bugs every time, and raised "
        f"{counted(alarms, 'false alarm')} in {counted(len(results.families), 'clean run')}."
    )
    return Answer(_QUESTION, "Most kinds." if results.survivors else "Yes.", detail, "good")


def _names(row: RungRow) -> dict[str, str | None]:
    keenest = None
    if row["test"]:
        seat = f", seat {row['seat']}" if row["seat"] else ""
        test = TEST_NAMES.get(row["test"], row["test"])
        keenest = f"{metric_title(row['game'], row['metric'])}{seat}, {row['params']}: {test}"
    return {"title": game_title(row["game"]), "keenest": keenest}


@style.drawing("selfcheck_uniformity")
def _draw_uniformity(results: Results) -> Figure:
    games, tests = (list(dict.fromkeys(names)) for names in zip(*results.samples, strict=True))
    figure = style.new_figure(3.3)
    grid = figure.subplots(len(games), len(tests), sharex=True, sharey="row", squeeze=False)
    for (game, test), samples in results.samples.items():
        axes = grid[games.index(game), tests.index(test)]
        p_values, n = np.sort([each["p"] for each in samples]), len(samples)
        # The ECDF just before and just after each of its jumps.
        at, below = p_values.repeat(2), np.arange(1, 2 * n + 1) // 2 / n
        width = dkw_width(n, DEFAULT_ALPHA / len(results.checks))
        axes.axhspan(-width, width, color=style.BAND, linewidth=0)
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        axes.plot([0, *at, 1], [0, *(below - at), 0], color=style.BLUE, linewidth=0.7)
        axes.set(title=f"{game_title(game)}: {TEST_NAMES.get(test, test)}", xlim=(0, 1))
    figure.supxlabel("p-value", fontsize="medium")
    figure.supylabel("Share at or below it − p-value", fontsize="medium")
    return figure
