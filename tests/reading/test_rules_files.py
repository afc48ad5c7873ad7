"""A table about a user's own game is read in that game's names, whatever they are."""

import io

import pytest

import oddsaudit
from oddsaudit.base.errors import InputError
from tests.reading.following import examples, with_words

# Each name is one that the reader would otherwise take for a word of its own.
COINS = """
METRICS = {"total": "count", "median": "mean", "a_beats_b": "chance", "b_beats_a": "chance"}

def start(rng, score, n: int, p: float = 0.5, shift: int = 0, doubled: bool = False):
    heads = sum(rng.choices([1, 0], [p, 1 - p], k=n))
    score("total", heads)
    score("median", heads * (1 + doubled) + shift)
    score("a_beats_b", heads > 0)
    score("b_beats_a", heads == 0)
"""
DIE = """
METRICS = {"value": "mean", "games": "count"}

def start(rng, score):
    score("value", rng.randint(1, 6))
    score("games", 2)
"""


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "odd_coins.py").write_text(COINS)
    (folder / "one_die.py").write_text(DIE)
    return lambda game, text, **options: oddsaudit.audit(
        io.StringIO(text), game=str(folder / f"{game}.py"), **options
    )


@pytest.mark.parametrize(
    ("game", "text", "count"),
    [
        ("odd_coins", "n,p,Total,Median,A beats B,B beats A\n2,0.25,0.50,0.50,43.75%,56.25%", 4),
        ("odd_coins", "n,2,4\nMean total,1.0,2.0\nSD of total,0.71,1.00", 4),
        ("odd_coins", "n = 2, p = 0.25\nMetric,Value\ntotal,0.50", 1),
        ("odd_coins", "Coins with n = 2 and shift = -3\nMetric,Value\nmedian,-2.0", 1),
        ("odd_coins", "n,doubled,median\n2,true,2.0\n2,False,1.0", 2),
        ("odd_coins", "Coins with n = 2 and doubled = yes\nMetric,Value\nmedian,2.0", 1),
        ("odd_coins", "game,params,metric,printed\nodd_coins,n=2 doubled=True,median,2.0", 1),
        ("one_die", "Value,Games\n3.5,2.0", 2),
        ("one_die", "Our house rules\nMean value: 3.5\nMean games: 2.0", 2),
    ],
)
def test_right_numbers_under_awkward_names_are_confirmed(audit, game, text, count):
    table = audit(game, text)
    assert list(table["verdict"]) == ["confirmed"] * count
    assert not table.attrs["unchecked"]


def test_a_parameter_that_a_title_only_speaks_of_bars_a_refutation(audit):
    table = "Doubled coins\nn,median\n2,2.0"
    assert list(audit("odd_coins", table)["verdict"]) == ["undecidable"]
    assert list(audit("odd_coins", table, doubled=True)["verdict"]) == ["confirmed"]


def test_a_wrong_number_of_a_game_without_parameters_is_refuted(audit):
    assert list(audit("one_die", "Mean value: 3.6")["verdict"]) == ["refuted"]


def test_a_missing_parameter_gets_an_example_that_runs(audit):
    with pytest.raises(InputError, match="n is missing") as caught:
        audit("odd_coins", "Mean total: 1.5")
    (words,) = examples(caught.value.problems[0])
    assert len(audit("odd_coins", "Mean total: 1.5", **with_words({}, words)["params"])) == 1


def test_a_cell_cannot_name_a_rules_file_even_one_that_was_opened(audit):
    table = "game,params,metric,printed\none_die,,value,3.5"
    assert list(audit("one_die", table)["verdict"]) == ["confirmed"]
    with pytest.raises(InputError, match=r"--game FILE\.py"):
        oddsaudit.audit(io.StringIO(table))
