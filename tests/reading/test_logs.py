"""A log gives the same games however it is written, or is refused with the cause."""

import gzip
import io
import json
import random

import openpyxl
import pandas as pd
import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.model.game import Key
from oddsaudit.reading.formats import limits
from oddsaudit.reading.logs import text
from oddsaudit.reading.logs.reader import make_log_options, read_log
from oddsaudit.reading.logs.sources import open_logs

GAMES = [(1, 7), (2, 5), (3, 5), (1, 12), (3, 9)]
WINNERS, SPINS = {1: 2, 2: 1, 3: 2}, {5: 2, 7: 1, 9: 1, 12: 1}
RUIN = {"players": 3, "coins": 3}


def read(content, game="dreidel_ruin", given=RUIN, columns=None, seats_from=None):
    content = content.encode() if isinstance(content, str) else content
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    reading = make_log_options(game, given, columns or {}, seats_from)
    (log,) = [read_log(each, reading) for each in open_logs(source, reading.meanings.knows, "log")]
    return log


def counts(log, metric, seat=None, case=0):
    return dict(zip(*log.cases[case].columns[Key(metric, seat)].sample, strict=True))


def lines(header, row, end="\n"):
    rows = (row.format(n=n, w=w, z=w - 1, s=s) for n, (w, s) in enumerate(GAMES))
    return end.join(filter(None, [header, *rows])) + end


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Homework 3",), (), ("Winner", "Spins"), *GAMES, ("Total", 38)]:
        book.active.append(row)
    book.create_sheet("Notes").append(["by", "me"])
    book.save(file)
    return file.getvalue()


PLAIN = lines("winner,spins", "{w},{s}")
FRAME = pd.DataFrame(GAMES, columns=["winner", "spins"])
SAME_GAMES = {
    "plain": PLAIN,
    "no last line end": PLAIN.strip(),
    "from zero": lines("winner,spins", "{z},{s}"),
    "labels": lines("Winner,Game length", "seat{w},{s}"),
    "labels from zero": lines("winner,turns", "P{z},{s}"),
    "labels with a space": lines("winner, number of spins", "Player {w}, {s}"),
    "counters": lines("game,seed,attempt,winner,spins", "{n},7,{n},{w},{s}"),
    "whole floats": lines("winner,spins", "{w}.0,{s}.0"),
    "semicolons": lines("sep=;\r\nwinner;spins", "{w};{s},0", "\r\n"),
    "trailing separators": lines("winner,spins,", "{w},{s},"),
    "tabs": lines("winner\tspins", "P{w}\t{s}"),
    "one space": lines("game winner spins", "{n} P{w} {s}"),
    "markdown": lines("| winner | spins |\n|---|--:|", "| {w} | {s} |"),
    "R": lines('"winner" "spins"', '"{n}" {w} {s}'),
    "printed frame": FRAME.to_string(),
    "frame's csv": FRAME.to_csv(),
    "title and comments": "Dreidel, by me\n\n# seed: 1, 2\n"
    + PLAIN.replace("2,5", "\n# half\n2,5"),
    "joined logs": PLAIN.replace("3,5", "winner,spins\n3,5"),
    "NumPy": lines("# my games\n# winner spins", "{w:.18e} {s:.18e}"),
    "fenced": f"```csv\n{PLAIN}```\n",
    "numbered": lines("#,winning player,spins", "#{n},{w},{s}"),
    "closing words": PLAIN + "\nDone!\nAverage spins: 7.6, SD: 3\n-----\n0: 12\n",
    "banner above JSON": lines("Starting...", '{{"winner": {w}, "spins": {s}}}') + '{"mean": 7}',
    "printed dicts": lines("", "{{'winner': np.int64({w}), 'spins': {s}}}") + "Done",
    "pairs": lines("players=3", "Game {n}: winner={z} spins={s}") + "Total spins: 38",
    "pairs with colons": lines("", "Winner: P{w}, Spins: {s}"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "JSON lines": lines("", '{{"winner": "P{w}", "spins": {s}}}'),
    "JSON array": FRAME.to_json(orient="records"),
    "indented JSON": FRAME.to_json(orient="records", indent=2),
    "web page": FRAME.to_html(index=False),
    "workbook": workbook(),
    "frame": FRAME,
    "frame of nullable types": FRAME.convert_dtypes(),
    "open text file": io.StringIO(PLAIN),
}


@pytest.mark.parametrize("form", SAME_GAMES)
def test_every_dialect_gives_the_same_games(form):
    log = read(SAME_GAMES[form])
    assert (counts(log, "wins"), counts(log, "spins"), log.unread) == (WINNERS, SPINS, [])


@pytest.mark.parametrize(("form", "first"), [("plain", 1), ("from zero", 0), ("labels", 1)])
def test_it_says_where_the_seats_were_taken_to_start(form, first):
    assert f"were taken to count from {first}" in read(SAME_GAMES[form]).remarks[-1]


def test_the_user_settles_seats_that_could_start_at_either():
    middle = "winner\n1\n2\n2\n"
    with pytest.raises(InputError, match=r"could count from 0 or from 1.*--seats-from"):
        read(middle)
    assert counts(read(middle, seats_from=0), "wins") == {2: 1, 3: 2}
    assert counts(read(middle, seats_from=1), "wins") == {1: 1, 2: 2}


def test_where_a_game_may_have_no_winner_a_zero_is_not_guessed_at():
    rules = RUIN | {"ante_every": "spin"}
    with pytest.raises(InputError, match="--seats-from"):
        read("winner\n0\n1\n2\n", given=rules)
    assert counts(read("winner\n0\n-1\n2\n", given=rules), "wins") == {0: 1, 1: 1, 3: 1}


def test_old_maid_has_flags_and_a_dealer():
    content = "loser,dealer_wins,dealer\ndealer,False,1\nnon-dealer,yes,0\ndealer,0,1\n"
    log = read(content, "old_maid", {"pairs": 2})
    assert (counts(log, "loses"), counts(log, "dealer_wins")) == ({1: 1, 2: 2}, {0: 2, 1: 1})
    assert log.unread == ["dealer"]


@pytest.mark.parametrize(
    "content",
    [
        "winnings_1,winnings_2\n1.5,0.5\n-1,3\n",
        "winnings0,winnings1\n1.5,0.5\n-1,3\n",
        "Player 1;Player 2\n1,5;0,5\n−1;3\n",
        "P1 payoff,P2 payoff\n3/2,1/2\n-1,3\n",
        '{"winnings": [1.5, 0.5]}\n{"winnings": [-1, 3]}\n',
        '{"winnings": {"P1": 1.5, "P2": 0.5}}\n{"winnings": {"P1": -1, "P2": 3}}\n',
        pd.DataFrame({"winnings": [[1.5, 0.5], [-1, 3]]}),
        'winnings\n"[1.5, np.float64(0.5)]"\n"[-1, 3]"\n',
        "game,payoff\n1,[1.5 0.5]\n2,[-1.  3.]\n",
        "net_1,net_2\n0.5,-0.5\n-2,2\n",
    ],
    ids=range(10),
)
def test_winnings_are_read_by_seat(content):
    log = read(content, "dreidel", {"players": 2})
    assert counts(log, "winnings", 1) == {1.5: 1, -1: 1}
    assert counts(log, "winnings", 2) == {0.5: 1, 3: 1}


def test_a_header_that_only_resembles_a_metric_is_left_unread():
    log = read("spins,first_player,p1_coins,turn\n4,1,9,2\n", "dreidel", {"players": 2})
    assert log.unread == ["first_player", "p1_coins", "turn"]


def test_skipped_closing_lines_are_named():
    log = read("spins\n3\n4\nAverage 3.5\n")
    assert log.remarks == ["line 4: skipped 'Average 3.5', below the last game"]


def test_a_single_one_under_the_seats_marks_the_winner():
    log = read("p1,p2\n1,0\n0,1\n1,0\n", "dreidel", {"players": 2})
    assert (counts(log, "takes_pot", 1), log.remarks) == (
        {0: 1, 1: 2},
        ["columns that are headed by a seat were taken as takes_pot"],
    )


def test_a_loss_is_the_opposite_of_a_win_and_net_amounts_must_be_net():
    assert counts(read("dealer_lost\n1\n1\n0\n", "old_maid", {"pairs": 2}), "dealer_wins") == {
        0: 2,
        1: 1,
    }
    assert read("spins,net_1,net_2\n1,2,0\n", "dreidel", {"players": 2}).unread == [
        "net_1",
        "net_2",
    ]


def test_a_refusal_offers_the_remedy_that_fits():
    with pytest.raises(InputError, match="winner's, add --column 'winnings=ignore'"):
        read("winner,winnings\n0,4\n", "dreidel", {"players": 2})
    with pytest.raises(InputError, match="from winnings_1, takes_pot or spins"):
        read("A,B\n2,0\n", "dreidel", {"players": 2})
    with pytest.raises(InputError, match="--column 'pairs=pairs_left'"):
        read("turns,pairs\n5,4\n2,2\n0,0\n3,2\n", "old_maid", {})
    assert len(read("turns,pairs\n" + "2,2\n3,3\n" * 3, "old_maid", {}).cases) == 2


def test_parameter_columns_split_the_log_into_cases():
    content = "players,winnings_1,winnings_2,winnings_3\n2,2,0,\n3,1,1,1\n2.0,0,2,\n"
    log = read(content, "dreidel", {})
    assert [(each.case.label, each.games) for each in log.cases] == [
        ("players=2", 2),
        ("players=3", 1),
    ]
    assert counts(log, "winnings", 3, case=1) == {1: 1}


def test_the_user_names_the_other_columns():
    log = read(
        lines("who,len,spins,ms", "{w},{s},1,3"),
        columns={"WHO": "wins", "len": "spins", "spins": "ignore"},
    )
    assert (counts(log, "wins"), counts(log, "spins"), log.unread) == (WINNERS, SPINS, ["ms"])
    assert counts(read(lines("", "P{w} {s}"), columns={"2": "spins"}), "spins") == SPINS


def test_a_named_column_that_is_not_there_is_remarked_on():
    assert "ignored --column 'lenght'" in read(PLAIN, columns={"lenght": "ignore"}).remarks[0]


REFUSED = {
    "": "no game",
    "winner,spins\n": "no game",
    "spins,winner\n#DIV/0!,1\n5,3\n": "line 2, column 'spins'",
    "a,b\n1,2\n": "no column is known.*--column",
    "spins,count\n3,40\n4,25\n5,31\n": "'count': this belongs to a summary",
    "seat,wins\n1,1\n2,0\n3,1\n1,0\n": "'seat': this belongs to a summary",
    "mean spins\n16\n17\n": "summary",
    "spins\n16.108\n": "line 2, column 'spins': '16.108' is not a whole number",
    "wins\n530\n470\n": "most cells name no seat",
    "won\n0\n1\n": "could be seats, or no and yes",
    "game,spins\n1,1\n1,2\n2,1\n2,2\n2,3\n": "a game has several rows",
    "spins,gimel\n7,2\n5,1\n9,3\n": "changes from game to game",
    "coins,spins\n4,7\n": "the log has coins=4, but coins=3 was given",
    "game,spins\nOld Maid,7\n": "games of old_maid",
    "winner,spins,spins\n1,2,3\n": "two columns have this name",
    "winner,spins,length\n1,2,3\n": "holds spins too",
    "spins,winner\n7,P1\n\n5": "line 4: '5' has 1 cell, not 2",
    "winner,spins\n1,7\n3,\n": "line 3, column 'spins': empty is not",
    "winner,spins\n1,7\nAda,5\n": "line 3, column 'winner': 'Ada' is no seat",
    PLAIN + "Half way\n1,7\n": "line 7: .* start any other line with #",
    '{"winner": 3}\n{"winner": 1}\n{"seconds": 2}\n{"winner": 1}': "line 3: .* is not a game like",
    '{"winner": 3, "spins": 2}\n' * 2 + '{"winner": 1}': "line 3, .* lacks",
    '{"winner": 3}\n' * 9 + '{"winner": \n{"winner": 1}': "line 10: .* is not a game like",
}


@pytest.mark.parametrize("content", REFUSED)
def test_what_is_no_log_of_single_games_is_refused_with_the_cause(content):
    with pytest.raises(InputError, match=REFUSED[content]):
        read(content)


def test_blocks_of_any_size_give_the_same_counts_places_and_order(monkeypatch):
    rng = random.Random(1)
    rows = [f'P{rng.randint(1, 3)},"a\nb",{rng.randint(3, 60)}' for _ in range(30)]
    rows += [f"P{rng.randint(1, 3)},c,{rng.randint(3, 60)}" for _ in range(600)]
    content = "\n".join(["winner,note,spins", *rows, "", *rows[100:400], "P1,c,999"])

    def summary():
        (case,) = read(content).cases
        spins = case.columns[Key("spins")]
        order = spins.neighbours.compare(0.01), case.repeats.longest
        return spins.sample.games.tolist(), spins.first_places.tolist(), order

    whole = summary()
    monkeypatch.setattr(text, "BLOCK_SIZE", 500)
    assert summary() == whole
    assert whole[1][-1] == content.count("\n") + 1
    assert whole[2][1] == (256, 132, 663)


def test_a_log_is_not_bound_by_the_audits_limit_on_rows():
    games = limits.ROWS.most + 1
    assert read("spins\n" + "5\n" * games).games == games
    assert read(json.dumps({"spins": 5}) + "\n").games == 1
