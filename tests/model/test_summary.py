import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.model.summary import Summary, parse_summaries


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("mean", "Spins"),
        ("SD", "standard deviation of spins"),
        ("median", "median of spins"),
        ("q97.5", "97.5% quantile of spins"),
        ("above=100", "chance of spins > 100"),
        ("at_least 100", "chance of spins ≥ 100"),
        ("below:3", "chance of spins < 3"),
        ("at_most_0", "chance of spins ≤ 0"),
    ],
)
def test_a_typed_summary_reads_as_words(typed, words):
    [summary] = parse_summaries([typed])
    assert summary.words("Spins") == words


def test_summaries_may_be_listed_and_count_once():
    assert parse_summaries(["sd,median", "sd"]) == [Summary("sd"), Summary("median")]


@pytest.mark.parametrize("typed", ["mode", "q0", "q100", "above", "above=-1", "median=3"])
def test_an_unknown_summary_is_refused_with_the_choices(typed):
    with pytest.raises(InputError, match="above=100"):
        parse_summaries([typed])
