"""The words around a table are read, or cast a doubt that the offered remedy settles."""

import re

import pytest

from oddsaudit.claims.auditing import audit_reading
from tests.reading.tables import brief

GRID = "Coins \\ Players,2,3\n3,16.1,10.3\n"
BARS = "Spins,Probability\n2,43.8%\n"
SEATS = "Player,Expected winnings\n1,1.309\n"
LOSES = "Seat,Loses\n1,37.4%\n"
DEALER = "Cards,Dealer wins\n9,54.3%\n"
MARKDOWN = "Table 1. Four players\n\n|Player|Winnings|\n|-|-|\n|1|1.309|"
FOUR, THREE = "Dreidel, 4 players, ", "Old Maid, 3 players, 13 cards, "


def titled(title, table):
    return f'"{title}"\n{table}'


def doubts(reading):
    assert reading.claims
    return {claim.doubt for claim in reading.claims} - {""}


def unchecked(reading):
    return [number.printed for number in reading.unchecked]


def page(before, after=""):
    table = "<table><caption>Table 1. Four players</caption><tr><th>Player<th>Winnings"
    return f"<h1>Dreidel</h1>{before}{table}<tr><td>1<td>1.309</table>{after}"


@pytest.mark.parametrize(
    ("title", "table", "remedy"),
    [
        ("Mean spins until the first player is out", GRID, "metric=first_exit"),
        ("Mean spins per player", GRID, "metric=spins"),
        ("Half of all games are over within this many spins", GRID, "summary=median"),
        ("Mean spins (you are out when you run out)", GRID, "out=at_zero"),
        ("Length in minutes", "Players,Coins,Mean length\n2,5,5.9", "half=up"),
        (FOUR + "chance that the game is over by this spin", BARS, "summary=at_most"),
        (FOUR + "chance that the game is still going", BARS, "summary=above"),
        (FOUR + "chance of this many spins or more", BARS, "summary=at_least"),
        (FOUR + "in cents", SEATS, "ante=100"),
        (FOUR + "everyone puts in 2 to start", SEATS, "ante=2"),
        (FOUR + "10 spins", SEATS, "stop_after=10"),
        (FOUR + "a lopsided wooden top", SEATS, "gimel=2"),
        (FOUR + "Shin: add 3", SEATS, "penalty=3"),
        (FOUR + "shin = put in three", SEATS, "penalty=3"),
        (THREE + "dealer starts", LOSES, "first=3"),
        (THREE + "each takes a card from the player on their left", LOSES, "draw_from=next"),
        (THREE + "each takes a card from the player on their left.", LOSES, "draw_from=next"),
        ("Old Maid, dealer has the maid", DEALER, "holder=2"),
        ("Old Maid (out of 50)", "Cards,Dealer wins\n9,27", "trials=50"),
    ],
)
def test_a_titles_unread_words_cast_doubt_until_the_user_says_what_they_mean(
    read, title, table, remedy
):
    content = titled(title, table)
    assert doubts(read(content))
    settled = read(content, params=dict([remedy.split("=")]))
    assert not (doubts(settled) or settled.unchecked)


def test_a_level_that_a_title_gives_is_not_listed(read):
    reading = read(titled("Chance that the game ends within 20 spins", "Players,Coins,%\n2,3,74.0"))
    assert brief(reading) == ["dreidel_ruin coins=3 players=2 spins at_most@20 0.74"]
    assert not (doubts(reading) or reading.unchecked)


def test_a_titles_idle_words_are_among_the_assumptions(read):
    (claim,) = read(titled("Belmont School", DEALER)).claims
    assert "that the other words of 'Belmont School' change nothing" in claim.assumed


def test_the_user_can_say_that_words_change_nothing_but_not_by_giving_the_players(read):
    content = titled("Dreidel on the last night", SEATS)
    (doubt,) = doubts(read(content, params={"players": "4"}))
    words = re.search("--column '(.*)=ignore'", doubt)[1]
    reading = read(content, params={"players": "4"}, columns={words: "ignore"})
    assert not doubts(reading)
    assert not reading.remarks


@pytest.mark.parametrize("words", ["Shin: add 3", "shin = 3"])
def test_a_face_in_a_title_may_mean_its_cost_or_its_weight(read, words):
    (doubt,) = doubts(read(titled(FOUR + words, SEATS)))
    assert re.search(r"penalty=\d.* or shin=\d", doubt)


def test_a_tail_that_the_user_names_takes_the_tables_levels(read, refusal):
    reading = read(BARS, params={"players": "4", "summary": "at_most"})
    assert brief(reading) == ["dreidel players=4 spins at_most@2 0.438"]
    assert "median, q90" in refusal(BARS, params={"summary": "typical"})


def test_a_number_that_fits_in_doubt_gets_no_yes(read):
    reading = read(titled("Old Maid, dealer starts", DEALER))
    counts = audit_reading(reading).counts
    assert (counts.doubted, counts.is_yes) == (1, False)
    assert "dealer starts" in reading.claims[0].doubt
    assert audit_reading(read(titled("Old Maid", DEALER))).counts.is_yes


def test_prose_gives_a_rule_that_holds_throughout(read):
    reading = read(page("<h2>Methods</h2><p>Throughout, shin costs 3.</p><h2>Results</h2>"))
    assert brief(reading) == ["dreidel penalty=3 players=4 winnings[1] 1.309"]
    assert not (doubts(reading) or reading.unchecked)


def test_other_prose_casts_doubt_and_has_its_unused_number_listed(read):
    content = page("", "<p>In our house a shin costs 3 coins, as it always did.</p>")
    assert "penalty=3" in doubts(read(content)).pop()
    assert unchecked(read(content)) == ["3"]
    settled = read(content, params={"penalty": "3"})
    assert not (doubts(settled) or settled.unchecked)


@pytest.mark.parametrize("text", ["<p>The top is lopsided.</p>", "<h2>A lopsided top</h2>"])
def test_the_words_just_above_a_documents_table_cast_doubt(read, text):
    assert doubts(read(page(text)))


@pytest.mark.parametrize(
    ("content", "games"),
    [
        (page("<p>We simulated 1,000 games for each case.</p><h2>Results</h2>"), 1000),
        (page("", "<p>We played 10 games.</p>"), 10),
        (titled("Old Maid (each played 50 times)", DEALER), 50),
    ],
)
def test_the_games_played_are_read_wherever_they_stand(read, content, games):
    assert read(content).claims[0].trials == games


@pytest.mark.parametrize("form", [page, lambda text: f"# Dreidel\n\n{text}\n\n{MARKDOWN}"])
@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        ("Our wooden top is not fair: gimel comes up twice as often as any other face.", True),
        ("We follow my grandmother's rule, and put in another coin after every round.", True),
        ("The figures below are net of the coin that each player paid at the start.", True),
        ("At this table everyone antes two coins before the first spin of a game.", True),
        ("By the rules a gimel takes the whole pot, and so the first seat does best.", False),
        ("We summed the series over all the spins that come before the first gimel.", False),
    ],
)
def test_a_house_rule_in_the_paragraph_above_a_table_is_not_passed_over(
    read, form, text, is_doubted
):
    reading = read(form(f"<p>{text}</p>" if form is page else text))
    assert bool(doubts(reading) or reading.claims[0].case.params.ante == 2) == is_doubted


def test_a_documents_paragraph_that_points_at_the_table_is_no_title(read):
    text = "<p>Table 1 shows how the lead of the first seat grows when the pot is large.</p>"
    assert not doubts(read(page(text)))


def test_a_deck_in_the_paragraph_above_a_table_is_taken_or_doubted(read):
    text = "Old Maid\n\nWe use a standard deck from which one queen has been removed.\n\n"
    assert doubts(read(text + "Players,Cards,Dealer wins\n5,51,78.1%"))
    assert "deck=queen" in brief(read(text + "Players,Dealer wins\n5,78.1%"))[0]


@pytest.mark.parametrize(
    ("title", "games"),
    [("Exact winnings", None), ("Simulated winnings", 1000), ("Winnings against theory", 1000)],
)
def test_an_exact_table_takes_no_games_from_the_prose(read, title, games):
    content = page("", "<p>To check, we simulated 1,000 games.</p>")
    assert read(content.replace("Table 1.", f"Table 1. {title}.")).claims[0].trials == games


@pytest.mark.parametrize(
    ("printed", "verdict"), [("55.8%", "undecidable"), ("60%", "within_noise")]
)
def test_the_games_of_a_sentence_make_no_number_impossible(read, printed, verdict):
    text = "Each pair of my pupils played 10 games with each of the decks.\n\nTable 1\n"
    reading = read(f"{text}Cards,Dealer wins\n9,{printed}")
    assert list(audit_reading(reading).table["verdict"]) == [verdict]


def test_a_named_column_keeps_the_games_in_its_header(read):
    header = "Dealer wins (7B; 50 games)"
    reading = read(f"Cards,{header}\n9,48%", columns={header: "dealer_wins"})
    assert reading.claims[0].trials == 50


def test_a_heading_holds_for_its_tables_and_standard_rules_end_a_house_rule(read):
    table = "\n\n|Player|Winnings|\n|-|-|\n|1|1.5|\n\n"
    content = (
        f"# Dreidel with 4 players\n\nTable 1. Shin costs 3{table}Table 2. Standard rules{table}"
    )
    cases = [claim.case.identity for claim in read(content).claims]
    assert cases == ["dreidel penalty=3 players=4", "dreidel players=4"]
    typed = read(content, params={"penalty": "3"})
    assert [bool(claim.doubt) for claim in typed.claims] == [False, True]


@pytest.mark.parametrize("columns", [{}, {"Median spins (IQR)": "median spins"}])
def test_the_quartiles_beside_a_median_are_claims(read, columns):
    reading = read("Players,Coins,Median spins (IQR)\n2,5,34 (30–99)", columns=columns)
    found = [(claim.summary, claim.printed.value) for claim in reading.claims]
    assert found == [("q25", 30), ("median", 34), ("q75", 99)]


@pytest.mark.parametrize(
    ("content", "listed"),
    [
        ("Players,Coins,Median spins\n2,5,34 (30–99)", ["30", "99"]),
        ("Players,Coins,Median spins (IQR)\n2,5,34 (38)", ["38"]),
        ('Cards,Dealer wins,95% CI\n9,54.3%,"[60.1%, 70.2%]"', ["[60.1%, 70.2%]"]),
        ('Cards,Dealer wins\n9,"0.543 [0.601, 0.702]"', ["0.601", "0.702"]),
    ],
)
def test_what_is_no_uncertainty_of_its_number_is_listed(read, content, listed):
    reading = read(content)
    assert unchecked(reading) == listed
    assert [claim.error for claim in reading.claims] == [None]


@pytest.mark.parametrize(
    ("content", "last"),
    [
        (titled(FOUR, "Position,1st,2nd\nWinnings,1.6,1.1"), "players=4 winnings[2] 1.1"),
        ("Cards,Draw from,Dealer wins\n9,previous,0.5\n9,next player,0.4", "draw_from=next"),
        (titled("Old Maid: three players with a joker", LOSES), "deck=joker players=3"),
        (titled("Old Maid, a standard deck with one queen removed", LOSES), "deck=queen"),
        (titled("Old Maid, three players, 52 cards and a joker", LOSES), "deck=joker players=3"),
        ("Players,First player,Last player\n3,1.2,0.8", "players=3 winnings[3] 0.8"),
        (titled(THREE, "Seat,Loses\n3 (dealer),37.4%"), "loses[3] 0.374"),
        ("|Cards|Dealer wins|\n|-|-|\n|11|~~58.5%~~ 55.8%|", "dealer_wins 0.558"),
        (titled("Dreidel for four players when shin costs 3", SEATS), "penalty=3 players=4"),
    ],
)
def test_everyday_ways_to_give_a_case_are_read(read, content, last):
    reading = read(content)
    assert last in brief(reading)[-1]
    assert not (doubts(reading) or reading.unchecked)
