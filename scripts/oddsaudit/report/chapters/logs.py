"""Other people's simulators as a chapter: a roster, then a page for each file."""

import math
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsaudit.base.wording import counted, listed
from oddsaudit.checking.margins import ASPECTS, PRESET
from oddsaudit.checking.result import NOTHING_FITS, WHOLE_GAMES, Bars, CheckResult
from oddsaudit.model.naming import case_in_words, game_title, metric_title, name_quantity
from oddsaudit.model.rows import AuditRow, TestRow
from oddsaudit.report import style
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.stats.comparison import Agreement
from oddsaudit.stats.proportions import clopper_pearson

MOST_TESTS_LISTED = 18
_ACROSS = 3
_COVERAGE = 0.99
_ASPECTS = {
    **ASPECTS,
    "impossible": "impossible games",
    "neighbours": "link to the last game",
    "repeats": "repeated runs",
}


class ListedTest(NamedTuple):
    case: str
    quantity: str
    aspect: str
    test: TestRow
    number: AuditRow | None  # of a summary


class Page(NamedTuple):
    checked: CheckResult
    title: str  # the game, and its case if there is only one
    lines: list[ListedTest]
    has_cases: bool


def logs_chapter(checked: Sequence[CheckResult]) -> Chapter:
    numbers = accumulate(not each.problems for each in checked)  # among the files that were read
    figures = [
        style.drawing(f"log_{number:d}")(_draw)(each.bars) if each.bars else None
        for number, each in zip(numbers, checked, strict=True)
    ]
    context = {
        "roster": checked,
        "pages": [_page(each) for each in checked],
        "figures": figures,
        "nothing_fits": NOTHING_FITS,
        "margin": _margin_in_words(checked),
        "coverage": _COVERAGE,
    }
    title = "Your simulator" if len(checked) == 1 else "Simulators"
    return Chapter(title, "report/chapters/logs.html.j2", context, [_answer(checked)])


def _margin_in_words(checked: Sequence[CheckResult]) -> str:
    margins = {each.margin or PRESET for each in checked if each.tests and not each.numbers}
    return f"a margin of {100 * margins.pop():g}%" if len(margins) == 1 else "its margin"


def _answer(checked: Sequence[CheckResult]) -> Answer:
    wrong = [each for each in checked if each.disagrees]
    are_right = all(each.verdict == Agreement.AGREES and not each.gaps for each in checked)
    if len(checked) == 1:
        question, no = "Does the simulator play by the rules?", "No."
        finding = "" if checked[0].numbers else f"{checked[0].finding} "  # else it comes twice
        detail = finding + _sentence(checked[0].in_short)
    else:
        unread = sum(bool(each.problems) for each in checked)
        read = len(checked) - unread
        question = (
            f"{'Does' if read == 1 else 'Do'} the {counted(read, 'simulator')} play by the rules?"
        )
        no = f"{len(wrong):,} {'does' if len(wrong) == 1 else 'do'} not."
        games = counted(sum(each.games for each in checked if not each.numbers), "game")
        found = f"These disagree: {listed(each.source for each in wrong)}." if wrong else ""
        detail = f"The logs hold {games}. {found}"
        detail += f" {counted(unread, 'other file')} could not be read." if unread else ""
    if wrong:
        return Answer(question, no, detail, "bad")
    if are_right:
        return Answer(question, "Yes.", detail, "good")
    is_tested = any(each.tests for each in checked)
    return Answer(question, "No fault was found." if is_tested else "Not tested.", detail)


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}." if words else ""


def _page(checked: CheckResult) -> Page:
    """With too many tests for a page, those that disagree and those with the smallest p-values."""
    tests = checked.tests
    if checked.problems:
        return Page(checked, "", [], has_cases=False)
    cases = list(dict.fromkeys(case_in_words(test["game"], test["params"]) for test in tests))
    ranks = [(test["verdict"] != Agreement.DISAGREES, test["p"] or 0) for test in tests]
    kept = sorted(range(len(tests)), key=ranks.__getitem__)[:MOST_TESTS_LISTED]
    numbers: Sequence[AuditRow | None] = checked.numbers or [None] * len(tests)
    about = cases[0] if len(cases) == 1 else counted(len(cases), "case")
    title = f"{game_title(tests[0]['game'])}, {about}"
    return Page(checked, title, [_line(tests[i], numbers[i]) for i in sorted(kept)], len(cases) > 1)


def _line(test: TestRow, number: AuditRow | None) -> ListedTest:
    is_whole = test["metric"] == WHOLE_GAMES
    metric = "Whole games" if is_whole else metric_title(test["game"], test["metric"])
    case = case_in_words(test["game"], test["params"])
    return ListedTest(
        case,
        name_quantity(number or test, metric),
        _ASPECTS.get(test["test"], "mean"),
        test,
        number,
    )


def _draw(columns: Sequence[Bars]) -> Figure:
    across = 2 if len(columns) == 4 else min(len(columns), _ACROSS)
    rows = math.ceil(len(columns) / across)
    figure = style.new_figure(0.45 + 1.45 * rows)
    has_cases = len({bars.case for bars in columns}) > 1
    for index, bars in enumerate(columns):
        axes = figure.add_subplot(rows, across, index + 1)
        _draw_bars(axes, bars)
        if has_cases:
            axes.set_title(
                textwrap.fill(bars.case, 110 // across, max_lines=2), fontsize=style.SMALL_TEXT
            )
        if index % across == 0:
            axes.set_ylabel("Share of games (%)")
    style.legend_below(figure)
    return figure


def _draw_bars(axes: Axes, bars: Bars) -> None:
    places, observed = np.array(bars.places), np.array(bars.observed)
    width = places[1] - places[0] if len(places) > 1 else 1
    counts = np.round(observed * bars.games).astype(int).tolist()
    low, high = np.array([clopper_pearson(n, bars.games, 1 - _COVERAGE) for n in counts]).T
    arms = 100 * np.abs([observed - low, high - observed])
    expected = 100 * np.array(bars.expected)
    axes.bar(places, expected, 0.85 * width, color=style.INNER_BAND, label="Expected")
    look = style.series(0) | {"markersize": style.SMALL_MARKER, "linestyle": "", "elinewidth": 0.7}
    axes.errorbar(places, 100 * observed, arms, label="Observed", **look)
    axes.set_xlabel(bars.quantity + ("" if bars.is_exact else " *"))
    axes.set_ylim(bottom=0)
    if 0 < len(bars.labels) <= 9:
        axes.set_xticks(places, bars.labels)
    elif width >= 1:
        style.whole_ticks(axes)
