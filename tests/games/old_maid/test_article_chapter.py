"""The chapter on the Old Maid article: its answer, cells and figures, from typed-in findings."""

import pytest

from oddsaudit.games.old_maid.section import article, chapters
from oddsaudit.report import style
from tests.report.making import audited, exact, findings, statement, swept
from tests.report.seeing import NAN, Page, near, picture_of, plot_of, said

# By pairs, the chances of the dealer and of the maid's holder, from a separate solver.
WINS = {
    1: (2 / 3, 0),
    2: (3 / 5, 4 / 15),
    3: (3 / 5, 1 / 7),
    4: (19 / 35, 12 / 35),
    5: (43 / 77, 23 / 99),
}
METRICS = "dealer_wins", "maid_holder_wins"
SOURCE = "lost_math_lessons"
TITLES = ["The dealer wins", "The player dealt the maid wins"]
PARITIES = ["Even number of pairs", "Odd number of pairs"]


@pytest.fixture(autouse=True)
def short_formulas(monkeypatch):
    monkeypatch.setattr(
        article, "shipped_latex", {"sums": ["s"], "closed_forms": ["c"]}.__getitem__
    )


def cell(pairs, which, **cells):
    text = f"{WINS[pairs][which]:.1%}"
    usual = {
        "printed": text,
        "should_print": text,
        "exact": WINS[pairs][which],
        "note": "summary table",
    }
    return audited(
        f"old_maid pairs={pairs}",
        METRICS[which],
        source=SOURCE,
        file="published:articles.csv",
        **usual | cells,
    )


def duel(pairs, *chances):
    return swept(f"old_maid pairs={pairs}", **dict(zip(METRICS, map(exact, chances), strict=False)))


def chapter(*cases, favoured="holds"):
    audit = [cell(pairs, which) for pairs in WINS for which in (0, 1)]
    audit[-1] |= {"printed": "25.0%", "verdict": "refuted"}
    audit.append(
        cell(
            4,
            1,
            note="its run",
            printed="34%",
            verdict="within_noise",
            trials=1000,
            p=0.9,
            fraction="12/35",
        )
    )
    statements = [statement("old_maid", SOURCE, name) for name in ("sums", "closed_forms")]
    statements.append(statement("old_maid", SOURCE, "dealer_favoured", favoured))
    return next(
        chapters(findings(*cases, config={"articles": True}, audit=audit, statements=statements))
    )


def test_the_answer_compares_the_third_deck_with_the_largest():
    chances = (
        "The dealer wins 60.0% of games with 7 cards and 55.8% with 11. Whoever is dealt the maid "
        "wins 14.3% and 23.2%."
    )
    question = "Who is favoured in Old Maid?"
    assert said(chapter(duel(25, 0.5, 0.5)).answers[0]) == (
        f"{question} The dealer. {chances} The dealer is ahead with every deck checked, 2 to 9."
    )
    assert (
        said(chapter(favoured="fails").answers[0])
        == f"{question} It depends on the deck. {chances}"
    )


@pytest.mark.parametrize(
    ("chance", "short"),
    [(0.509, "The dealer, but barely with a full deck."), (0.51, "The dealer.")],
)
def test_a_lead_under_one_point_is_called_bare(chance, short):
    assert chapter(duel(5, chance)).answers[0].short == short


def test_the_summary_table_is_rebuilt_with_even_and_odd_pairs_apart():
    found = chapter()
    page = Page(found)
    assert page.table("The article’s summary table") == [
        "5 | 2 | 60.0% | 26.7% | 3 | 1 | 66.7% | 0.0%",
        "9 | 4 | 54.3% | 34.3% | 7 | 3 | 60.0% | 14.3%",
        " |  |  |  | 11 | 5 | 55.8% | 23.2%",
    ]
    assert "of 10 chances. Our verdicts on them: 9 ✓ confirmed, 1 ✗ refuted." in page.text
    assert page.flagged == ["23.2%", "11 25.0% 23.232% ✗ refuted"]
    assert (found.title, "Exact win chances by deck" in page.text) == ("Two-player Old Maid", True)


def test_a_cell_that_was_simulated_has_its_estimate_and_interval():
    page = Page(chapter(duel(2, 0.6)))
    assert page.table("The dealer wins. Intervals are simultaneous at 95%.")[:2] == [
        "3 | 66.7% | 66.667% | ✓ confirmed |  |  | ",
        "5 | 60.0% | 60.000% | ✓ confirmed | 60.100% | 59.100% to 62.100% | ✓ agrees",
    ]
    assert "Markers are simulated" in page.text


def test_the_worked_examples_and_the_other_numbers_have_their_tables():
    page = Page(chapter())
    deals = page.table("The 10 equally likely deals")
    assert [row[-1] for row in deals] == list("1133335555")
    assert page.table("The worked sums")[2:5] == [
        "5 | 0 | 2 of 10 | 2 of 10 | 1 | 1 | 0 | 0 | ✓ confirmed",
        " | 1 | 4 of 10 | 4 of 10 | 1/3 | 1/3 | 1/3 | 1/3 | ✓ confirmed",
        " | 2 | 4 of 10 | 4 of 10 | 2/3 | 2/3 | 1/3 | 1/3 | ✓ confirmed",
    ]
    assert page.table("The other numbers") == [
        "9 | Maid holder wins | its run, 1,000 games | 34% | 0.3429 | 12/35 | 0.90 | ≈ within noise"
    ]
    assert "Both sets of formulas hold for every deck" in page.text


def curve(which, *pairs):
    return [(2 * n + 1, 100 * WINS[n][which]) for n in pairs]


def test_the_headline_has_the_articles_decks_with_hollow_markers_for_the_maids_holder():
    panel = chapter(duel(6, 0.5, 0.4)).panel
    plot = plot_of(panel.draw)
    assert plot.marks == near(
        [
            (curve(0, 2, 4), "-", "o", style.BLUE, False),
            (curve(1, 2, 4), "-", "o", style.BLUE, True),
            (curve(0, 1, 3, 5), "-", "s", style.RED, False),
            (curve(1, 1, 3, 5), "-", "s", style.RED, True),
        ]
    )
    assert (plot.title, plot.labels) == ("Old Maid", ("Cards in the deck", "Chance (%)"))
    assert (plot.levels, plot.legend, plot.texts) == ([(50, "--")], PARITIES, TITLES)
    plot.axes.autoscale_view()
    upper, lower = (
        plot.axes.transAxes.inverted().transform(
            each.get_transform().transform(each.get_position())
        )
        for each in plot.axes.texts
    )
    assert 0 < lower[1] < 0.5 < upper[1] < 1 and 0.5 < upper[0] < 1
    assert panel.caption == "Exact chances in two-player Old Maid with 3 to 11 cards."


def test_without_a_simulation_the_figure_has_only_exact_lines():
    dealer, holder = picture_of(chapter(), "old_maid_chances").plots
    assert dealer.curves == near([curve(0, 2, 4), curve(0, 1, 3, 5)])
    assert holder.curves == near([curve(1, 2, 4), curve(1, 1, 3, 5)])
    assert [dealer.title, holder.title] == TITLES
    assert (dealer.labels, dealer.legend) == (("Cards in the deck", "Chance (%)"), PARITIES)
    assert dealer.levels == holder.levels == [(50, "--")]


def test_simulated_chances_stand_in_their_band_and_their_misses_below_them():
    cases = duel(4, 0.54, 0.34), duel(6, 0.53, 0.37)
    made = chapter(*cases, swept("old_maid pairs=2 first=2", dealer_wins=exact(0.1)))
    found = picture_of(made, "old_maid_chances")
    dealer, holder, dealers_misses, holders_misses = found.plots
    assert dealer.curves[0] == near([(5, 60), (9, 54), (13, 53)])
    assert holder.points[0] == near([(5, NAN), (9, 34.1), (13, 37.1)])
    assert holder.bands == near([[(9, 33.1, 36.1), (13, 36.1, 39.1)], []])
    for misses in dealers_misses, holders_misses:
        assert misses.points[0] == near([(5, NAN), (9, 0.1), (13, 0.1)])
        assert misses.intervals == near([(9, -0.9, 2.1), (13, -0.9, 2.1)])
    assert dealers_misses.labels == ("Cards in the deck", "Simulated − exact\n(percentage points)")
    assert (dealer.labels, found.share("x")) == (("", "Chance (%)"), True)
    assert made.plotted == {
        (each.evidence.subject.case, name) for each in cases for name in METRICS
    }


@pytest.mark.parametrize(("pairs", "is_log"), [(100, False), (101, True)])
def test_decks_of_over_a_hundred_pairs_get_a_log_scale(monkeypatch, pairs, is_log):
    monkeypatch.setattr(article, "exact_chances", lambda _: (0.5, 0.5))
    plot = picture_of(chapter(duel(pairs)), "old_maid_chances").plots[-1]
    assert (plot.ticks() == {10: "10¹", 100: "10²"}) == is_log
    assert plot.axes.get_xscale() == ("log" if is_log else "linear")
