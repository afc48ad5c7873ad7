"""A count that was not read withholds the refutations that it would explain, and no others."""

import pytest

from oddsaudit.claims.table import audit_claims

# The exact chance is 60%. One standard error is 0.15 points in 100,000 games.
TABLE = "Cards,Dealer wins\n5,{}\n"
NEAR, FAR = TABLE.format("60.1%"), TABLE.format("70.1%")


def judged(reading):
    return audit_claims(reading.claims).table.iloc[0]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("I ran it 100,000 times.", 100_000),
        ("I let it go for 100 000 rounds of play, which took all night to finish.", 100_000),
        ("Old Maid (40k)", 40_000),
        ("Old Maid; 100000 deals", 100_000),
        ("The program did a million.", 1_000_000),
        ("It looped 10⁵ times.", 100_000),
        ("It looped two hundred thousand times.", 200_000),
        ("I did it 2000 times.", 2000),
        ("We did 10**5 loops.", 100_000),
        ("LOOPS = 100_000", 100_000),
    ],
)
@pytest.mark.parametrize("form", ["{text}\n\n{table}", "{table}\n{text}"])
def test_an_unread_count_explains_a_small_gap_until_the_user_gives_the_games(
    read, form, text, games
):
    content = form.format(text=f'"{text}"', table=NEAR)
    row = judged(read(content))
    assert row["verdict"] == "undecidable"
    assert f"--trials {games}" in row["reason"]
    assert judged(read(content, trials=games))["verdict"] == "within_noise"
    assert judged(read(content, trials=10**9))["verdict"] == "refuted"


@pytest.mark.parametrize(
    "content",
    [
        "Cards,Dealer wins,Loops\n5,60.1%,100000",
        "Cards,Dealer wins (loop of 100000)\n5,60.1%",
        "Cards,Dealer wins,note\n5,60.1%,we dealt 100000",
        "<table><tr><th>Cards<th>Dealer wins<tr><td>5<td>60.1%</table><p>It looped 1e5 times.</p>",
        "<table><tr><th>Cards<th>Dealer wins<tr><td>5<td>60.1%</table>"
        "<table><tr><th>Setting<th>Size<tr><td>Loops<td>100000<tr><td>Cores<td>8</table>",
    ],
)
def test_a_count_casts_its_doubt_wherever_it_stands(read, content):
    columns = {"2": "dealer_wins"} if "loop of" in content else {}
    assert judged(read(content, columns=columns))["verdict"] == "undecidable"


@pytest.mark.parametrize(
    "content",
    [
        "I ran it 100,000 times.\n" + FAR.replace(",", ";"),
        "Old Maid (40k)\n" + FAR,
        "I ran it a billion times.\n" + NEAR,
        "I wrote this in 2016.\n" + NEAR,
        "Three runs\n" + NEAR,
        "Cards,Dealer wins,Simulated (1000 games)\n5,60.4%,60.1%",
        "Belmont 2016\n" + NEAR,
        "Belmont School, room 999, where we did all the work that is reported here.\nTable 1\n"
        + NEAR,
        "I ran it 100000 times.\n" + NEAR.replace("Dealer", "Exact dealer"),
        "I ran it 100000 times.\nTable 1. Exact chances\n" + NEAR,
    ],
)
def test_a_gap_that_no_count_explains_and_an_exact_number_are_still_refuted(read, content):
    assert judged(read(content))["verdict"] == "refuted"


def test_a_number_that_the_user_calls_exact_is_refuted(read):
    reading = read("I ran it 100000 times.\n" + NEAR, params={"origin": "exact"})
    assert judged(reading)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("content", "games"),
    [
        ("pairs,runs,games per run,dealer wins\n4,5,1000,0.5432", 5000),
        ("pairs,games,replications,dealer wins\n4,1000,5,0.5432", 5000),
        ("5 runs of 1000 games\npairs,dealer wins\n4,0.5432", 5000),
        ("pairs,dealer wins (5 runs of 1000 games)\n4,0.5432", 5000),
        ("1000 games each\npairs,runs,dealer wins\n4,5,0.5432", 5000),
        ("pairs,runs,dealer wins\n4,5000,0.5432", 5000),
        ("pairs,runs,dealer wins,se\n4,5,0.6,0.24", 5),
    ],
)
def test_runs_beside_games_multiply_them_and_alone_are_games(read, content, games):
    row = judged(read(content))
    assert (row["trials"], row["verdict"]) == (games, "within_noise")


@pytest.mark.parametrize(("printed", "verdict"), [(0.5459, "within_noise"), (0.6459, "refuted")])
def test_runs_beside_an_error_that_so_few_games_cannot_give_are_replications(
    read, printed, verdict
):
    # The first is 4.3 errors off: far for the normal law, and ordinary for t with 2 degrees.
    row = judged(read(f"pairs,runs,dealer wins,se\n4,3,{printed},0.0007"))
    assert row["verdict"] == verdict
    assert "over 3 runs" in row["reason"]


def test_games_that_may_be_the_total_of_the_runs_bar_a_refutation(read):
    content = "pairs,runs,games,dealer wins\n4,100,1000,0.560"
    row = judged(read(content))
    assert (row["verdict"], row["reason"][-22:]) == ("undecidable", "--column 'runs=ignore'")
    assert judged(read(content, columns={"runs": "ignore"}))["verdict"] == "within_noise"
