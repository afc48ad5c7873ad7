"""The everyday names of parameters and metrics, and names that only look like them."""

import pytest

from tests.reading.tables import brief

NINE = "old_maid pairs=4 dealer_wins 0.543"


@pytest.mark.parametrize(
    "name",
    ["No. of cards", "# cards", "Number of Cards", "n_cards", "numCards", "Card count", "cARDS:"],
)
def test_a_parameter_has_everyday_names(read, name):
    assert brief(read(f"{name};dealer\n9;54.3%")) == [NINE]


@pytest.mark.parametrize(
    "name",
    [
        *("P(dealer wins)", "Pr[Dealer wins]", "Dealer win %", "dealer_wins", "DealerWins"),
        *("Dealer's chance of winning", "Probability that the dealer wins", "% won by dealer"),
        *("Dealer win rate", "Dealer wins (simulated)", "DEALER\u00a0 WINS*"),
    ],
)
def test_a_metric_has_everyday_names(read, name):
    assert brief(read(f"cards;{name}\n9;54.3%")) == [NINE]


@pytest.mark.parametrize(
    "name",
    ["Dealer loses", "Dealer does not win", "Longest game", "Winnings less ante",
     "Winnings", "Coins", "p", "N", "Value", "Average", "Variance of turns", "Exact - simulated"],
)  # fmt: skip
def test_a_name_that_means_something_else_is_not_checked(read, name):
    reading = read(f"cards;dealer wins;{name}\n9;54.3%;12")
    assert brief(reading) == [NINE]
    (number,) = reading.unchecked
    assert (number.place, number.printed, number.context) == ("line 2, column 3", "12", name)
