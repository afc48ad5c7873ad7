"""The general figure of a sweep: which are drawn, and what they plot."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import beta

from oddsaudit.model.game import Key
from oddsaudit.report.chapters.sweeps import sweep_figures
from oddsaudit.report.contents import render_report
from tests.report.building import findings_of, text_of

GAMES = 2000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def swept(game, *params, metrics):
    sweeps = [{"game": game, "params": p, "metrics": metrics, "trials": GAMES} for p in params]
    return findings_of(articles=False, sweeps=sweeps)


def lines(axes, style):
    return [line.get_xydata() for line in axes.lines if line.get_linestyle() == style]


def chance_of_the_pot(seat, players, gimel):
    miss = 3 / (3 + gimel)
    return miss ** (seat - 1) * (1 - miss) / (1 - miss**players)


def test_seats_are_lines_of_exact_values_with_estimates_in_their_simultaneous_bands():
    findings = swept("dreidel", {"players": [2, 3], "gimel": [2, "1/2", 1]}, metrics=["takes_pot"])
    (drawing,) = sweep_figures(findings, "dreidel", set()).files
    assert drawing.name == "sweep_dreidel_takes_pot_by_gimel"
    hits = {
        (e.subject.case.params.players, e.subject.case.params.gimel): e.tally.hits
        for e in findings.evidence
    }
    weights, tail = [Fraction(1, 2), 1, 2], 0.01 / (3 * (2 + 3)) / 2
    for players, axes in zip((2, 3), drawing.figure.axes, strict=True):
        assert (axes.get_title("left"), axes.get_xlabel()) == (f"{players} players", "gimel")
        bands, bars = axes.collections[::2], axes.collections[1::2]
        drawn = zip(lines(axes, "-"), lines(axes, "None"), bands, bars, strict=True)
        for seat, (curve, points, band, bar) in zip(range(1, players + 1), drawn, strict=True):
            x = np.array(weights, float)
            won = np.array([hits[players, weight][Key("takes_pot", seat)] for weight in weights])
            low, high = beta.ppf(tail, won, GAMES - won + 1), beta.isf(tail, won + 1, GAMES - won)
            assert curve == pytest.approx(np.c_[x, chance_of_the_pot(seat, players, x)])
            assert points == pytest.approx(np.c_[x, won / GAMES])
            ends = np.stack([np.c_[x, low], np.c_[x, high]], axis=1)
            assert np.array(bar.get_segments()) == pytest.approx(ends)
            corners = np.unique(band.get_paths()[0].vertices, axis=0)
            assert corners == pytest.approx(ends.reshape(-1, 2))


def test_words_are_not_joined_by_a_line():
    findings = swept("old_maid", {"ranks": 1, "deck": ["queen", "joker"]}, metrics=["turns"])
    (axes,) = sweep_figures(findings, "old_maid", set()).files[0].figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["queen", "joker"]
    assert not lines(axes, "-")
    levels = np.array(axes.collections[0].get_segments())
    assert levels[:, :, 0].mean(axis=1) == pytest.approx([0, 1])
    assert levels[:, 0, 1] == pytest.approx(
        [each.solution[Key("turns")].mean for each in findings.evidence]
    )


def test_a_value_that_is_only_simulated_is_hollow_and_on_no_exact_curve():
    findings = swept("old_maid", {"players": [2, 6], "deck": "joker"}, metrics=["turns"])
    (axes,) = sweep_figures(findings, "old_maid", set()).files[0].figure.axes
    assert np.isnan(lines(axes, "-")[0][:, 1]).tolist() == [False, True]
    hollow = [line.get_xdata().tolist() for line in axes.lines if line.get_mfc() == "white"]
    assert hollow == [[6]]
    assert "Hollow markers have no exact value." in text_of(findings)


def test_a_figure_says_which_seats_and_panels_it_leaves_out():
    findings = swept(
        "dreidel",
        *({"players": players, "hay": [1, 2]} for players in range(2, 16)),
        metrics=["takes_pot"],
    )
    left_out = "Not drawn: the seats after seat 8; 14 players; and 15 players"
    report = render_report(findings)
    (figure,) = (each.figure for each in report.drawings if each.name.startswith("sweep"))
    assert (len(figure.axes), figure.get_suptitle()) == (12, left_out)
    assert "the seats after seat 8; 14 players; and 15 players</bdi>" in report.html


def test_a_sweep_that_a_games_own_figure_shows_is_a_file_but_not_in_the_report_again():
    findings = swept("dreidel", {"players": 2, "penalty": [1, 2]}, metrics=["winnings", "spins"])
    report = render_report(findings)
    in_report = {each.name: str(each) in report.html for each in report.drawings}
    assert in_report["dreidel_penalties"]
    assert in_report["sweep_dreidel_spins_by_penalty"]
    assert not in_report["sweep_dreidel_winnings_by_penalty"]


def test_the_figure_of_seats_names_the_decks_that_it_leaves_to_the_general_one():
    text = text_of(swept("old_maid", {"players": 3, "pairs": [1, 2, 3, 4, 5]}, metrics=["loses"]))
    assert "Not drawn: 9 cards, pairs and a maid; and 11 cards, pairs and a maid." in text
    assert "Loses: the chance of each seat, by pairs." in text
