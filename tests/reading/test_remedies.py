"""Each message gives an example made from the file, and pasting it settles what it is about."""

import re
import shlex

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.claims.table import audit_claims
from oddsaudit.reading.claims.reader import read_claims, require_claims
from tests.reading.following import examples, messages, with_words
from tests.reading.tables import brief
from tests.reading.test_layouts import NOT_CHECKED

FITTING = ({"confirmed"}, {"within_noise"})
FOUR = "Dreidel with 4 players\n"
# Right numbers, all of which the first example of each message, or one of its choices, leads to.
UNSAID = {
    "a parameter": "Player 1,Player 2\n1.143,0.857",
    "a parameter's column": "N,Player 1\n2,1.143",
    "a metric's name": "Players,Coins,Duration\n2,3,16.11",
    "a chance's name": FOUR + "Seat,Gets it all\n1,36.6%",
    "any metric": "Cards,Value\n9,54.3%",
    "a seat's metric": FOUR + "Seat,Probability\n1,36.6%",
    "a seat": "Players,Winnings\n2,1.143",
    "names of seats": "Dreidel\nPlayer,Winnings\nAnn,1.143\nO'Neil,0.857",
    "names of seats in headers": "Dreidel\nPlayer A,Player B\n1.143,0.857",
    "names alone as headers": "Dreidel\nPlayers,Ann,Bob\n2,1.143,0.857",
    "a column of names": "Dreidel with 2 players\nName,Winnings\nAnn,1.143\nBob,0.857",
    "a net amount's name": FOUR + "Seat,Net gain\n1,0.62",
    "profits in a title": "Expected profit in dreidel\nPlayers,Player 1\n2,0.14",
    "net means": FOUR + "Net amounts\nSeat,Mean winnings\n1,0.62",
    "a page's sentence": "<h1>Old Maid, 3 players</h1><p>With 9 cards the dealer wins 85.3%.</p>",
    "a few runs": "Cards,Runs,Dealer wins\n9,5,0.5432",
    "the games": "I dealt 10000 times.\nCards,Dealer wins\n9,5431",
    "a count beside its share": "Cards,Dealer wins\n9,27 (54%)",
    "a stray column": "Cards,Dealer wins,$ per 'round'\n9,54.3%,1.5",
    "a column without a name": "Cards,Dealer wins\n9,54.3%,1.5",
    "a total": FOUR + "Seat,Takes the pot\n1,36.6%\nTotal,100%",
    "a bad column": "Cards,Dealer wins,Turns\n9,54.3%,soon",
    "a sentence": "Old Maid\nWith 9 cards the dealer wins 54.3% of games.",
    "a spelled sentence": "Dreidel\nWith two players, player 2 has winnings of 0.857 on average.",
    "a rule in a footnote": "Cards,Dealer wins\n9,85.3%\n* 3 players",
    "net amounts": FOUR + "Net amounts\nPlayer 1,Player 2\n0.62,0.10",
    "a scale": "Cards,Dealer wins %\n9,0.543",
    "titles that differ": "2 players\n3 players\nCards,Dealer wins\n9,54.3%",
    "quartiles": "Players,Coins,Median spins\n2,3,12 (7–21)",
}


@pytest.mark.parametrize("content", UNSAID.values(), ids=UNSAID)
def test_following_the_examples_audits_the_whole_file_within_two_tries(save, content):
    path, options = save(content), {}
    assert messages(path, options)
    assert any(verdicts_after_two_tries(path, choice) in FITTING for choice in range(8))


def verdicts_after_two_tries(path, choice):
    options = {}
    for _ in range(2):
        for message in messages(path, options):
            if not (offered := examples(message)):  # a wrong choice may be refused
                return None
            at = choice % len(offered) if "METRIC" in message else 0
            options = with_words(options, offered[at])
    if messages(path, options) or not (claims := read_claims(path, **options).claims):
        return None
    return set(audit_claims(claims).table["verdict"])


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        ("Dreidel\nPlayers,1st,2nd\n2,1.14,0.86", "--seats SEATS, where SEATS is '1st,2nd' put"),
        ("Dreidel\nWho,Profit\nEli,-0.14\nNoa,0.14", "order of play, as in --seats SEATS"),
        (FOUR + ",Player 1\nTheory,1.616\nDifference,0.038", "'Difference=METRIC', where"),
        (FOUR + "Run,Player 1\n1,1.59\nMean,1.616", "--template"),
        ("Cards,Value\n9,54.3%", "metric=METRIC, where METRIC is dealer_wins, "),
        ("2 3 16.11\n2 2 7.48", "--game GAME --column '1=MEANING' --column '2=MEANING'"),
        ("Old Maid\n4 9 0.543", "each MEANING is players, pairs, "),
    ],
)
def test_an_example_does_not_pass_off_a_guess_as_the_meaning(save, content, offered):
    (message,) = messages(save(content), {})
    assert offered in message


@pytest.mark.parametrize(
    "content",
    [
        "Dreidel\nPlayer,Winnings\nEli,0.857\nNoa,1.143",  # Noa spins first
        "Dreidel\nPlayer A,Player B\n0.857,1.143",
        "3 2 16.11\n2 2 7.48",  # coins, and then players
    ],
)
def test_an_example_pasted_without_thought_claims_nothing(save, content):
    path = save(content)
    (message,) = messages(path, {})
    example = re.search(r"as in (--.*?), where", message)[1]
    with pytest.raises(InputError):
        require_claims(read_claims(path, **with_words({}, shlex.split(example))))


def test_a_count_of_wins_is_not_offered_as_the_games_once_those_are_read(read):
    text = "Dreidel, 3 players, 20000 games\nPlayer 1 won 8671 times (43.36%).\nSpins: 4.02"
    (reason,) = {number.reason for number in read(text).unchecked}
    assert "--pattern" in reason
    assert "--trials" not in reason


@pytest.mark.parametrize("content", [case[0] for case in NOT_CHECKED.values()], ids=NOT_CHECKED)
def test_every_number_not_checked_has_an_example_that_settles_it(save, content):
    path = save(content)
    for number in read_claims(path).unchecked:
        assert examples(number.reason), number.reason
        for words in examples(number.reason):
            if words[0] != "--template":
                assert number.reason not in messages(path, with_words({}, words))


@pytest.mark.parametrize(
    "content",
    [
        "Seat,Winnings\nann,1.143\nBOB,0.857",
        "Ann,Bob\n1.143,0.857",
        "Ann's winnings,Bob's winnings\n1.143,0.857",
        "Name,Winnings\nAnn,1.143\nBob,0.857",
        "Ann: 1.143\nBob: 0.857",
        "Player,Ann,Bob\nWinnings,1.143,0.857",
    ],
)
def test_named_seats_are_read_wherever_they_stand_and_give_the_players(read, content):
    assert brief(read(content, game="dreidel", seats="Ann,Bob")) == [
        "dreidel players=2 winnings[1] 1.143",
        "dreidel players=2 winnings[2] 0.857",
    ]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Seat,Net winnings\n1,0.14", {}),
        ("Seat,Winnings (net of the ante)\n1,0.14", {}),
        ("Seat,Gain\n1,0.14", {"columns": {"Gain": "net"}}),
        ("Gain\n0.14", {"columns": {1: "net_1"}}),
        ("Player 1\n0.14", {"params": {"metric": "net"}}),
        ("Seat,Expected profit\n1,+0.14", {}),
    ],
)
def test_a_net_amount_is_held_against_the_winnings_less_the_ante(read, content, options):
    claims = read("Dreidel with 2 players\n" + content, **options).claims
    (row,) = audit_claims(claims).table.to_dict("records")
    assert (row["summary"], row["verdict"], row["fraction"]) == ("net", "confirmed", "1/7")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Players,Cards,Non-dealer wins\n3,9,14.7%", "only between two players"),
        ("Players,Stop after,Seat,Profit\n2,3,1,0.1", "needs a fixed stake"),
    ],
)
def test_a_name_without_a_meaning_in_its_case_is_not_checked(read, content, cause):
    reading = read(content)
    assert not reading.claims
    assert cause in reading.unchecked[0].reason


def test_a_position_is_refused_for_a_line_that_lacks_a_cell(refusal):
    columns = {1: "players", 2: "coins", 3: "spins"}
    assert "fewer cells" in refusal("2 3 16.11\n2 7.48", columns=columns)


def test_bad_patterns_seats_and_tolerances_come_together(refusal):
    message = refusal("Cards,Dealer wins\n9,54.3%", patterns="{", seats="A,a", tolerance="lax")
    assert [line.split()[0] for line in message.splitlines()] == [
        *("--tolerance", "--seats", "--pattern")
    ]
