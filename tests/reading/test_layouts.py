"""Each way to lay out a table gives the claims that a person reads in it, or says what is wrong."""

import pytest

from tests.reading.tables import brief

NINE = "old_maid pairs=4 dealer_wins 0.543"
ELEVEN = "old_maid pairs=5 dealer_wins 0.558"
FIVE = "old_maid pairs=2 dealer_wins 0.6"
HOLDER = "old_maid pairs=4 maid_holder_wins 0.343"
TWO = ["dreidel players=2 winnings[1] 1.143", "dreidel players=2 winnings[2] 0.857"]
THREE = [f"dreidel players=3 winnings[{k}] {x}" for k, x in enumerate([1.361, 0.956, 0.68], 1)]
POT = ["dreidel players=2 takes_pot[1] 0.571", "dreidel players=2 takes_pot[2] 0.429"]
GRID = ["dreidel_ruin coins=2 players=2 spins 7.48", "dreidel_ruin coins=2 players=3 spins 16.93"]
SPINS = "dreidel players=2 spins"
LONG = "game,params,metric,seat,level,printed\n"

READ = {
    "reversed columns": ("dealer wins,cards\n54.3%,9", [NINE]),
    "blocks": ("cards,dealer,cards,dealer\n9,54.3%,11,55.8%", [NINE, ELEVEN]),
    "reversed blocks": ("dealer,cards,dealer,cards\n54.3%,9,55.8%,11", [NINE, ELEVEN]),
    "blocks of unequal length with a spacer": (
        "cards,dealer,,cards,dealer\n9,54.3%,,11,55.8%\n,,,5,60%",
        [NINE, ELEVEN, FIVE],
    ),
    "blocks with different metrics": ("cards,dealer,cards,holder\n9,.543,9,.343", [NINE, HOLDER]),
    "a column common to the blocks": (
        "players,cards,dealer,cards,dealer\n3,9,70%,11,71%",
        [
            "old_maid pairs=4 players=3 dealer_wins 0.7",
            "old_maid pairs=5 players=3 dealer_wins 0.71",
        ],
    ),
    "a repeated header": ("cards,dealer\n9,54.3%\ncards,dealer\n11,55.8%", [NINE, ELEVEN]),
    "two tables": (
        "cards,dealer\n9,54.3%\n\nDreidel\nPlayers,Player 1,Player 2\n2,1.143,0.857",
        [NINE, *TWO],
    ),
    "one metric twice": (
        "cards,dealer (fraction),dealer (%)\n5,3/5,60.0",
        [FIVE, FIVE],
    ),
    "dashes": ("Players;Seat 1;Seat 2;Seat 3\n2;1,143;0,857;—", TWO),
    "a seat column": ("Players,Player,Mean winnings\n2,1,1.143\n2,Player 2,0.857", TWO),
    "a metric of the game beside seats": (
        "players,seat,winnings,spins\n2,1,1.143,4.0",
        [TWO[0], "dreidel players=2 spins 4"],
    ),
    "seats with their metric": (
        "cards,players,Player 3 loses,seat_1_first_out\n9,3,30%,40%",
        [
            "old_maid pairs=4 players=3 loses[3] 0.3",
            "old_maid pairs=4 players=3 first_out[1] 0.4",
        ],
    ),
    "the metric in the title": ("Chance of taking the pot\nPlayers,P1,P2\n2,57.1%,42.9%", POT),
    "metrics above the seats": (
        "Players,Winnings,,Takes the pot,\n,Seat 1,Seat 2,Seat 1,Seat 2\n2,1.143,0.857,.571,.429",
        TWO + POT,
    ),
    "the only metric that seats have": (
        "players,coins,Player 1\n2,3,52%",
        ["dreidel_ruin coins=3 players=2 wins[1] 0.52"],
    ),
    "a metric of two games": ("players,spins\n2,4.0", ["dreidel players=2 spins 4"]),
    "a parameter in the title": ("Dreidel for two players\nSeat,Winnings\n1,1.143", TWO[:1]),
    "a parameter in subheadings": (
        "seat,winnings\n2 players\n1,1.143\n3 players\n1,1.361",
        [TWO[0], THREE[0]],
    ),
    "a range in the title": ("Table 3 - from 1 to 51 cards\npairs,dealer\n4,54.3%", [NINE]),
    "a year in the title": ("Old Maid, 2016\ncards,dealer\n9,54.3%", [NINE]),
    "cards in the title of pairs": ("A pack has 52 cards\npairs,dealer\n4,54.3%", [NINE]),
    "a total beside labels": ("row,pairs,dealer\na,4,54.3%\nTotal,4,54.3%", [NINE]),
    "a deck in the title": (
        "With the joker deck\nplayers,dealer wins\n4,75%",
        ["old_maid deck=joker players=4 dealer_wins 0.75"],
    ),
    "a row of units": ("cards,dealer\n,%\n9,0.5", ["old_maid pairs=4 dealer_wins 0.005"]),
    "a name over two qualifiers": ("cards,dealer,\n,exact,simulated\n9,.543,.543", [NINE, NINE]),
    "a level column": ("cards,level,pairs left\n5,1,0.4", ["old_maid pairs=2 pairs_left@1 0.4"]),
    "levels under the metric's name": (
        "cards,Pairs left,Probability\n5,0,20%",
        ["old_maid pairs=2 pairs_left@0 0.2"],
    ),
    "a level in the name": (
        "players,P(spins = 1),mean spins\n2,1/4,4",
        ["dreidel players=2 spins@1 0.25", "dreidel players=2 spins 4"],
    ),
    "decks of both kinds": (
        "deck,pairs,dealer\npairs,4,54.3%\nQueen,,50%",
        [NINE, "old_maid deck=queen dealer_wins 0.5"],
    ),
    "an index column": (",cards,dealer\n0,9,54.3%\n1,11,55.8%", [NINE, ELEVEN]),
    "negative winnings": (
        "players,seat,winnings\n2,2,−0.143",
        ["dreidel players=2 winnings[2] -0.143"],
    ),
    "long, with parameter columns": (
        "game,pairs,players,metric,seat,value\n"
        "Dreidel,,2,Winnings,1,1.143\nOld Maid,4,,Dealer wins,,54.3%",
        [TWO[0], NINE],
    ),
    "long, without a game": (
        "params,metric,printed\nCards = 9,dealer_wins,54.3%\nplayers=2,Player 1 winnings,1.143",
        [NINE, TWO[0]],
    ),
    "long, with a decimal comma in params": (
        "params;metric;printed\nplayers=2, ante=0,5;spins;4",
        ["dreidel ante=0.5 players=2 spins 4"],
    ),
    "pasted with single spaces": (
        "Cards Dealer wins Old maid wins\n9 54,3 % 34,3 %",
        [NINE, HOLDER],
    ),
    "a triangle pasted with single spaces": (
        "Table 1\nPlayers Player 1 Player 2 Player 3\n2 1.143 0.857\n3 1.361 0.956 0.680\nSee p 81",
        TWO + THREE,
    ),
    "aligned with spaces": (
        "Cards   Dealer wins   Remarks\n-----   -----------\n    9         54.3%   as in table 2",
        [NINE],
    ),
    "Markdown among prose": (
        "# Results\n\nIn 2016, 3, 4, or 5 of us played.\n\n**Cards** | `dealer_wins`\n:--|--:\n"
        "9 | **54.3%**\n\nThat is all, 1, 2.\n",
        [NINE],
    ),
    "turned round": ("Cards,9,11\nDealer wins,54.3%,55.8%", [NINE, ELEVEN]),
    "turned round, below another table": (
        "cards,dealer\n5,60%\n\nCards,9,11\nDealer wins,54.3%,55.8%",
        [FIVE, NINE, ELEVEN],
    ),
    "turned round, with seats": ("Players,2\nPlayer 1,1.143\nPlayer 2,0.857", TWO),
    "turned round, with a rule in words": (
        "players,2,4\ndeck,queen,joker\ndealer wins,50%,75%",
        ["old_maid deck=queen dealer_wins 0.5", "old_maid deck=joker players=4 dealer_wins 0.75"],
    ),
    "a grid under a spanning key": ("Mean spins\n,Players,\nCoins,2,3\n2,7.48,16.93", GRID),
    "a grid with both keys in its corner": ("Mean spins\nCoins \\ Players,2,3\n2,7.48,16.93", GRID),
    "a grid with its keys in words": (
        "Mean spins\n,two players,3 people\n2 coins,7.48,16.93",
        GRID,
    ),
    "a grid under a metric and a key": (
        ",Spins,\n,Players,\nCoins,2,3\n2,7.48,16.93",
        GRID,
    ),
    "a pivot as pandas prints it": (
        "Mean spins\nplayers     2      3\ncoins               \n2        7.48  16.93",
        GRID,
    ),
    "a sparse index": (
        "              winnings\nplayers seat          \n2       1        1.143\n"
        "        2        0.857",
        TWO,
    ),
    "a frame as R prints it": (
        "  players coins spins\n1       2     2  7.48\n2       3     2 16.93",
        GRID,
    ),
    "a tibble": (
        "# A tibble: 2 × 3\n  players coins spins\n    <dbl> <dbl> <dbl>\n"
        "1       2     2  7.48\n2       3     2 16.93",
        GRID,
    ),
    "R's write.table": ('"players" "coins" "spins"\n"1" 2 2 7.48\n"2" 3 2 16.93', GRID),
    "seats down, pasted with single spaces": (
        "Seat 2 players 3 players\n1 1.143 1.361",
        [TWO[0], THREE[0]],
    ),
    "parameters over blocks": (
        "2 players,,3 players,\ncards,dealer,cards,dealer\n9,54.3%,9,70%",
        [NINE, "old_maid pairs=4 players=3 dealer_wins 0.7"],
    ),
    "an unknown name over blocks": (
        "Even,,Odd,\ncards,dealer wins,cards,dealer wins\n9,54.3%,11,55.8%",
        [NINE, ELEVEN],
    ),
    "labelled lines": (
        "players: 2\ncoins: 2\nmean spins: 7.48\n\nplayers: 3\nmean spins: 16.93 spins",
        GRID,
    ),
    "labelled lines with the case last": (
        "spins = 7.48\nplayers = 2\ncoins = 2\nspins = 16.93\nplayers = 3\ncoins = 2",
        GRID,
    ),
    "a subheading under single spaces": ("Seat Winnings\n2 players\n1 1.143\n2 0.857", TWO),
    "two keys over the columns": (
        ",players,players\n,2,3\n,penalty,penalty\n,1,2\nSeat 1 winnings,1.143,1.2",
        [TWO[0], "dreidel penalty=2 players=3 winnings[1] 1.2"],
    ),
    "numbers in words": (
        "Two-handed dreidel with twenty-five coins\nSeat 1 wins: 50 percent",
        ["dreidel_ruin coins=25 players=2 wins[1] 0.5"],
    ),
    "labelled seats": ("Dreidel with 2 players...\nPlayer 0: 1.143\nPlayer 1: 0.857", TWO),
    "errors among single spaces": ("cards dealer\n9 54.3 ± 0.5%\n11 0.558 (0.005)", [NINE, ELEVEN]),
    "errors in columns of their own": ("cards,dealer,,\n9,0.543,±,0.005", [NINE]),
    "errors in rows of their own": ("cards,dealer\n9,0.543\n,(0.005)", [NINE]),
    "rules and a count in the title": (
        "With ante 2 and 3 players, 5 coins each; hay rounds down\nSpins: 20",
        ["dreidel_ruin ante=2 coins=5 half=down players=3 spins 20"],
    ),
    "labelled values on one line": (
        "players=2 coins=2 mean_spins=7.48\nplayers: 3, coins: 2, mean spins: 16,93",
        GRID,
    ),
    "a list of quantities": ("Quantity,Value\nCards,9\nDealer wins,54.3%", [NINE]),
    "the case in a small table above": (
        "Players,Coins\n2,2\n\nStatistic,Spins\nMean,7.48",
        GRID[:1],
    ),
    "the case in rows above": ("Players,2\n\nSeat,Winnings\n1,1.143\n2,0.857", TWO),
    "the case in rows between": (
        "seat,winnings\nPlayers,2\n1,1.143\nPlayers,3\n1,1.361",
        [TWO[0], THREE[0]],
    ),
    "captions below both tables": (
        "seat,winnings\n1,1.143\nTable 1: 2 players\nseat,winnings\n1,1.361\nTable 2: 3 players",
        [TWO[0], THREE[0]],
    ),
    "the case in a note": ("seat,winnings\n1,1.361\nNote: all games have 3 players.", THREE[:1]),
    "a rule in the title": (
        "Sevivon for 2 people, shin costs 2 coins\nseat,winnings\n1,1.055",
        ["dreidel penalty=2 players=2 winnings[1] 1.055"],
    ),
    "everyday words": ("People,Gelt per player,Average turns\n2,2,7.48", GRID[:1]),
    "seats from 0 in the header": ("players,Player 0,Player 1\n2,1.143,0.857", TWO),
    "seats as floats": ("players,seat,winnings\n2.0,1.0,1.143\n2.000,2.000,0.857", TWO),
    "summaries side by side": (
        "players,Mean spins,SD,Median,90th percentile,Games over 10 spins (%)\n2,4,3.5,3,9,5.6",
        [SPINS + end for end in (" 4", " sd 3.5", " median 3", " q90 9", " above@10 0.056")],
    ),
    "a mean with its sd": (
        "players;spins, mean (SD)\n2;4.0 (3.5)",
        [SPINS + " 4", SPINS + " sd 3.5"],
    ),
    "a distribution with its tail": (
        "2 players\nSpins,Probability\n1,25%\n2+,75%",
        [SPINS + "@1 0.25", SPINS + " at_least@2 0.75"],
    ),
    "a distribution turned round": (
        "2 players\nSpins,1,2\nProbability,0.25,0.19",
        [SPINS + "@1 0.25", SPINS + "@2 0.19"],
    ),
    "a cumulative distribution": (
        "players,spins,Cumulative probability\n2,2,0.44",
        [SPINS + " at_most@2 0.44"],
    ),
    "summaries in the long form": (
        "params,metric,level,summary,printed\nplayers=2,spins,,,4\nplayers=2,spins,,q2.5,1\n"
        "players=2,spins,2,below,0.25",
        [SPINS + " 4", SPINS + " q2.5 1", SPINS + " below@2 0.25"],
    ),
    "a parameter named like a metric": (
        "pairs,holder,turns\n3,1,3.5\n3,2,4.33",
        ["old_maid holder=1 pairs=3 turns 3.5", "old_maid holder=2 pairs=3 turns 4.33"],
    ),
    "unequal stacks": (
        "stacks,Seat 1 wins,nobody wins,ante_every\n3+5,0.3,0.1,spin",
        [
            "dreidel_ruin ante_every=spin players=2 stacks=3+5 wins[1] 0.3",
            "dreidel_ruin ante_every=spin players=2 stacks=3+5 no_winner 0.1",
        ],
    ),
    "a box": (
        "┌───────┬────────┐\n│ cards │ dealer │\n├───────┼────────┤\n│ 9     │ 54.3%  │\n└─┴─┘",
        [NINE],
    ),
}

NOT_CHECKED = {
    "no header": ("9,54.3%", [], ["9", "54.3%"]),
    "an unknown name": ("Results\ncards,odds\n9,1.2", [], ["1.2"]),
    "no metric": ("cards,probability\n9,54.3%", [], ["54.3%"]),
    "numbers above the header": ("9,54.3%\ncards,dealer\n11,55.8%", [ELEVEN], ["9", "54.3%"]),
    "a second header": ("cards,dealer\n9,54.3%\ncards,dealer loses\n9,45.7%", [NINE], ["45.7%"]),
    "a second header, in spaces": (
        "cards dealer\n9 54.3%\ncards other wins\n9 45.7%",
        [NINE],
        ["9", "45.7%"],
    ),
    "numbers for headers": ("Mean spins\ncoins,2,3\n2,7.48,16.93", [], ["7.48", "16.93"]),
    "a number in the header": ("cards,dealer,2019\n9,54.3%,7", [NINE], ["7"]),
    "a caption about the opposite": (
        "Chance that the dealer doesn't win\nCards,2 players\n9,45.7%",
        [],
        ["45.7%"],
    ),
    "a caption that only names a player": (
        "The dealer's hand\nCards,2 players\n9,2.1",
        [],
        ["2.1"],
    ),
    "no column": ("cards;dealer\n9;54.3%;34.3%", [NINE], ["34.3%"]),
    "another separator": (
        "cards;dealer\n9;54.3%\n11\t55.8%\n5;60%",
        [NINE, FIVE],
        ["11", "55.8%"],
    ),
    "a total": ("cards,dealer\n9,54.3%\nTotal,110.1%", [NINE], ["110.1%"]),
    "a mean under one block": (
        "cards,dealer,cards,dealer\n9,54.3%,11,55.8%\nMean,54.3%,5,60%",
        [NINE, ELEVEN, FIVE],
        ["54.3%"],
    ),
    "a row to complete": (
        LONG + "old_maid,pairs=4,dealer,,,54.3%\nold_maid,,,,,45.3%\n,,,,,12",
        [NINE],
        ["45.3%", "12"],
    ),
    "an unknown row": ("Cards,9\nDealer wins,54.3%\nComebacks,12%", [NINE], ["12%"]),
    "an unknown summary": (
        "2 players\n,Spins\nMean,4.0\nMax,61\n25%,1",
        ["dreidel players=2 spins 4"],
        ["61", "1"],
    ),
    "an unknown labelled line": ("cards: 9\nelapsed: 3.2 s\ndealer wins: 0.543", [NINE], ["3.2"]),
    "another unit": ("cards: 9\ndealer: 0.543\ngame length: 12 minutes", [NINE], ["12"]),
    "a remark": ("cards,dealer,remark\n9,54.3%,Ann found 55%", [NINE], ["55%"]),
    "a count beside its share": ("cards;dealer\n5;30 (60%)", [FIVE], ["30"]),
    "an error of nothing": ("cards,comebacks,se\n9,0.4,0.01", [], ["0.4", "0.01"]),
    "the median of an amount": ("players,seat,median winnings\n2,1,1.0", [], ["1.0"]),
    "another game's table": (
        "cards,dealer\n9,54.3%\n\nYear,Sales\n2019,4.5",
        [NINE],
        ["2019", "4.5"],
    ),
}

REFUSED = {
    "seats without players": ("N,Player 1,Player 2\n2,1.143,0.857", "players is missing"),
    "thousands among commas": (
        "cards,dealer,trials,note\n9,0.543,10,000,",
        "column 3: this line has",
    ),
    "a parameter in percent": ("players,gimel,spins\n2,25%,4", "gimel: write a plain number"),
    "a parameter from an earlier title": (
        "3 players\ncards,dealer\n9,70%\nThe usual game\ncards,dealer\n9,54.3%",
        "players=3 may or may not hold",
    ),
    "short rows under a wide header": ("cards,dealer," * 400 + "\n9,1" * 10_001, "8,000,000 cells"),
    "only a header": ("cards,dealer wins\n", "there is no number to check"),
    "only dashes": ("cards,dealer wins\n9,-", "there is no number to check"),
    "a decimal comma among commas": ("cards,dealer\n9,54,3%", "line 2, column 2: this line has"),
    "a decimal comma that fills an empty cell": ("cards,dealer,note\n9,54,3%,", "more cells"),
    "a gap that spaces hide": ("cards dealer holder\n9 34.3%", "write a dash"),
    "a stray quotation mark": (
        'cards,dealer,note\n9,54.3%,"\n11,55.8%,"\n5,60%,',
        "line 2, column 3: a quotation mark",
    ),
    "an empty cell that may be a ditto": (
        "players,cards,dealer\n3,9,70%\n,11,71%",
        "line 3, column 1: players is empty",
    ),
    "a missing parameter": ("cards,dealer\n9,54.3%\n,55.8%", "line 3, column 1: pairs (or cards)"),
    "a misspelt parameter": ("plyers,cards,dealer\n3,9,70%", "may be the parameter players"),
    "a parameter twice": ("cards,cards,dealer\n9,11,54.3%", "line 1, column"),
    "unlike blocks": ("cards,dealer,players,cards,dealer\n9,54.3%,3,9,70%", "the same parameter"),
    "titles that disagree": (
        "2 players\n3 players\ncards,dealer\n9,54.3%",
        "players as 2 and 3",
    ),
    "bare seats in Old Maid": ("cards,Player 1\n9,45%", "METRIC is loses or first_out"),
    "bare seats with percentages": ("players,Player 1\n2,57.1%", "percentages are not winnings"),
    "bare seats under chances": ("Probabilities\nplayers,Player 1\n2,0.571", "a seat alone"),
    "bare seats twice": ("players,Seat 1,Seat 1\n2,1.143,0.571", "says the same as column 2"),
    "a seat too many": ("players,Player 3\n2,0.5", "line 2, column 2: 2 players have no seat 3"),
    "no seat": ("players,winnings\n2,1.143", "winnings needs a seat"),
    "a seat for the whole game": (LONG + "dreidel,players=2,spins,1,,4", "column 4: spins is of"),
    "a level for a proportion": (LONG + "old_maid,pairs=4,dealer_wins,,1,0.5", "a level is for"),
    "a percentage for a mean": ("cards,turns\n9,40%", "turns is a mean"),
    "an undefined metric": ("deck,holder wins\nqueen,50%", "not defined for old_maid deck=queen"),
    "an unknown metric": (LONG + "old_maid,pairs=4,dealr_wins,,,0.5", "did you mean 'dealer_wins'"),
    "another game's metric": (LONG + "old_maid,pairs=4,spins,,,4", "3: in old_maid, unknown"),
    "an unknown game": (LONG + "poker,pairs=4,turns,,,4", "column 1: unknown game 'poker'"),
    "an unknown parameter": (LONG + "old_maid,piars=4,turns,,,4", "column 2: unknown parameter"),
    "params without a value": (LONG + "old_maid,4,turns,,,4", "column 2: a parameter is written"),
    "trials that are no count": ("cards,dealer,trials\n9,54.3%,0", "column 3: trials must be"),
    "a column of rules": ("rule,cards,dealer\nreversed,9,70%", "--column 'rule=ignore'"),
    "a column that speaks of players": ("players at table,cards,dealer\n3,9,70%", "table=players'"),
    "a row that speaks of players": ("Cards,9\nPlayers seated,3\nDealer,70%", "parameter players"),
    "a log of single games": ("cards,turns\n9,3\n9,5\n9,3", "oddsaudit check old_maid"),
    "counts for chances": (
        "cards,dealer\n9,543\n11,558",
        "(and 1 more like it): '543' is no chance",
    ),
}


@pytest.mark.parametrize(("content", "claims"), READ.values(), ids=READ)
def test_a_layout_gives_its_claims(read, content, claims):
    assert brief(read(content)) == claims


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_doubtful_layout_is_refused_with_its_cause(refusal, content, message):
    assert message in refusal(content)


def test_the_lines_that_are_skipped_are_counted_in_one_remark(read):
    reading = read("My results\ncards,dealer\n9,54.3%\n7,n/a\n11,55.8%\nSource: Nahin, 2014\n")
    assert (brief(reading), reading.unchecked) == ([NINE, ELEVEN], ())
    (remark,) = reading.remarks
    assert remark.startswith("t.csv, line 1 (and 2 more like it): skipped 'My results'")


@pytest.mark.parametrize(("content", "claims", "numbers"), NOT_CHECKED.values(), ids=NOT_CHECKED)
def test_a_number_that_is_not_understood_is_listed(read, content, claims, numbers):
    reading = read(content)
    assert (brief(reading), [number.printed for number in reading.unchecked]) == (claims, numbers)


def test_all_causes_of_bad_cells_are_named_at_once_and_in_order(refusal):
    message = refusal("cards,dealer,holder\n8,5-Mar,34.3%\n\n9,54.3%,oops\n11,#DIV/0!,\n")
    places = [line.split(": ")[0] for line in message.splitlines()]
    cells = ["2, column 1", "2, column 2", "4, column 3", "5, column 2"]
    assert places == [f"t.csv, line {cell}" for cell in cells]


def test_a_flood_of_one_problem_is_one_line(refusal):
    (line,) = refusal("cards,dealer\n" + "8,50%\n" * 1200).splitlines()
    assert line.startswith("t.csv, line 2, column 1 (and 1,199 more like it): a deck has an odd")


def test_the_game_option_serves_where_the_file_is_silent(read, refusal):
    assert "coins is missing" in refusal("players,spins\n2,4", game="dreidel_ruin")
    (number,) = read("players,picks\n2,4", game="dreidel").unchecked
    assert "no metric of dreidel" in number.reason
    assert "unknown game 'poker'" in refusal("cards,dealer\n9,54.3%", game="poker")
    reading = read("game,cards,dealer\nold_maid,9,54.3%", game="dreidel")
    assert brief(reading) == [NINE]
    assert "not dreidel" in reading.remarks[0]


def test_trials_source_and_note_come_from_the_row_or_else_from_outside(read):
    content = 'Source,cards,dealer,Trials,Note\nAnn,9,54.3%,"1,000,000","a,\nb"\n,11,55.8%,,\n'
    first, second = read(content, trials=500).claims
    assert (first.source, first.trials, first.note) == ("Ann", 10**6, "a,\nb")
    assert (second.source, second.trials, second.place) == ("t.csv", 500, "line 4, column 3")
