"""The user can say what any log means, and each refusal shows how, with an example that works."""

import io
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import oddsaudit
from oddsaudit.base.errors import InputError
from oddsaudit.cli.arguments import meanings_of
from oddsaudit.config.logs import log_entries
from oddsaudit.reading.logs.objects import read_results
from oddsaudit.reading.logs.reader import make_log_options, read_log
from oddsaudit.reading.logs.sources import open_logs
from tests.cli import typing_in
from tests.reading.test_logs import counts

SAMPLES = Path(__file__).parents[1] / "data" / "inputs" / "logs"
COLOURS = "Red,Green,Blue,Gold"
SENTENCE = "{winner} wins after {spins} spins"


def read(source, players=2, columns=None, game="dreidel", **options):
    reading = make_log_options(game, {"players": players}, columns or {}, **options)
    source = io.StringIO(source) if isinstance(source, str) else source
    logs = open_logs(source, reading.meanings.knows, "log", reading.patterns)
    (log,) = [read_log(records, reading) for records in logs]
    return log


def with_advice(options, message):
    """Adds the first option that the message shows."""
    found = re.search(r"--(column|pattern|seats) ('[^']*'|\"[^\"]*\")+|--seats-from 0", message)
    option, value = shlex.split(found[0])
    if option == "--column":
        return options | {"columns": options.get("columns", {}) | meanings_of([value])}
    names = {"--pattern": "patterns", "--seats": "seats", "--seats-from": "seats_from"}
    return options | {names[option]: value}


@pytest.mark.parametrize(
    ("name", "options", "games"),
    [
        ("named_seats.csv", ["--seats", COLOURS], 2000),
        ("sentence_lines.txt", ["--seats", COLOURS, "--pattern", SENTENCE], 2000),
        (
            "node_objects.txt",
            ["--seats-from=0", "--pattern=winner: {winner}, numSpins: {spins},"],
            300,
        ),
    ],
)
def test_the_command_reads_each_sample_with_its_options(name, options, games):
    words = "check", "dreidel", "players=4", SAMPLES / name, "--format=json"
    status, out, _ = typing_in.oddsaudit(*words, *options)
    assert {row["trials"] for row in json.loads(out)} == {games}
    assert status == 0 or name == "node_objects.txt"  # whose top is bent


def test_python_and_the_config_take_the_same_options():
    path, seats = SAMPLES / "sentence_lines.txt", COLOURS.split(",")
    table = oddsaudit.check("dreidel", path, players=4, pattern=SENTENCE, seats=seats)
    assert (set(table["trials"]), table.attrs["verdict"]) == ({2000}, "inconclusive")
    given = {"file": "x", "game": "dreidel", "params": {"players": 4}, "seats": seats}
    (entry,) = log_entries([given | {"pattern": SENTENCE}])
    reading = entry.reading(path)
    assert (reading.patterns.each[0].text, list(reading.meanings.seats.names)) == (SENTENCE, seats)


@pytest.mark.parametrize(
    ("source", "players", "games"),
    [
        (SAMPLES / "named_seats.csv", 4, 2000),
        (SAMPLES / "sentence_lines.txt", 4, 2000),
        (SAMPLES / "node_objects.txt", 4, 300),
        ("Ann won after 1 spin\nBo won after 2 spins\nAnn won after 3 spins\n" * 9, 2, 27),
        ("Ann wins in 3 spins\nAnn loses in 4 spins\nAnn wins in 1 spins\n" * 9, 2, 27),
        ("Game over, it's 3 spins\n... thinking\nGame over, it's 14 spins\n" * 9, 2, 18),
        ("winner=1 spins=3\nwinner=2 spins=4\nWait!\nwinner=1 spins=1\n", 2, 3),
        ("Ann's $,b\n1,2\n7,2\n", 2, 2),
        ("1 2\n2 7\n", 2, 2),
        ('purse\n"[1, 1]"\n', 2, 1),
        ("spins,spins\n1,2\n", 2, 1),
        ("spins,length\n1,2\n", 2, 1),
        ("spins,count\n3,40\n4,25\n5,31\n", 2, 3),
        ("winner,winnings\n0,4\n", 2, 1),
        ("winner,spins\n1,x\n2,3\n", 2, 2),
        ("winner\n1\n2\n", 3, 2),
        ("penalty,spins\nhigh,3\n", 2, 1),
        ("game,spins\n1,1\n1,2\n2,1\n2,2\n2,3\n", 2, 5),
    ],
)
def test_following_the_refusals_reads_every_game(source, players, games):
    with pytest.raises(InputError) as first:
        read(source, players)
    options = with_advice({}, str(first.value))
    try:
        log = read(source, players, **options)
    except InputError as second:
        log = read(source, players, **with_advice(options, str(second)))
    assert log.games == games


def test_an_unread_list_is_read_by_the_advised_column():
    path = SAMPLES / "rounded_spinner.jsonl"
    options = with_advice({}, " ".join(read(path, 4).remarks))
    assert options == {"columns": {"money": "winnings"}}
    log = read(path, 4, **options)
    lines = path.read_text().splitlines()
    zeros = sum(json.loads(line)["money"][3] == 0 for line in lines)
    assert (counts(log, "winnings", 4)[0], log.unread) == (zeros, [])


@pytest.mark.parametrize(
    ("source", "columns", "seats"),
    [
        ('{"m": [1.5, 0.5]}\n{"m": [-1, 3]}\n', {"m": "winnings"}, None),
        ('{"m": [0.5, -0.5]}\n{"m": [-2, 2]}\n', {"m": "net"}, None),
        ('m\n"[0.5, -0.5]"\n"[-2, 2]"\n', {"m": "net"}, None),
        ('{"m": {"Bo": 0.5, "Al": 1.5}}\n{"m": {"Bo": 3, "Al": -1}}\n', {"m": "winnings"}, "Al,Bo"),
        ("m_0,m_1\n1.5,0.5\n-1,3\n", {"m": "winnings"}, None),
        ("Bo,Al\n0.5,1.5\n3,-1\n", {}, "Al,Bo"),
        ("Bo,Al\n-0.5,0.5\n2,-2\n", {"Al": "net", "Bo": "net"}, "Al,Bo"),
        ("Al's winnings,bo_winnings\n1.5,0.5\n-1,3\n", {}, "Al,Bo"),
        ("x,y\n-0.5,0.5\n2,-2\n", {1: "net_2", 2: "net_1"}, None),
        (pd.DataFrame({"m": [[1.5, 0.5], [-1, 3]]}), {"m": "winnings"}, None),
    ],
    ids=range(10),
)
def test_amounts_are_read_by_seat_under_any_name(source, columns, seats):
    log = read(source, columns=columns, seats=seats)
    assert counts(log, "winnings", 1) == {1.5: 1, -1: 1}
    assert counts(log, "winnings", 2) == {0.5: 1, 3: 1}


@pytest.mark.parametrize(
    ("cells", "seats"),
    [("Bo al BO", "Al,Bo"), ("A B A", "B,A"), ("1 2 1", "2,1"), ("7 0 7", [0, 7])],
)
def test_named_seats_come_before_any_other_reading(cells, seats):
    log = read("\n".join(["winner", *cells.split()]), seats=seats)
    assert counts(log, "takes_pot") == {1: 1, 2: 2}


def test_seats_that_do_not_cover_the_log_are_refused():
    with pytest.raises(InputError, match=r"line 3, .*'Cy' is not among the names in --seats"):
        read("winner\nAl\nCy\n", seats="Al,Bo")
    with pytest.raises(InputError, match="names 2 seats, too few"):
        read("winner\nAl\nBo\n", 3, seats="Al,Bo")


def test_patterns_gather_a_game_from_its_lines_and_count_the_others():
    text = "Hi\nWinner: 1\n...\nSpins: 4\nWinner: 2\nSpins: 2\n"
    log = read(text, patterns=["Winner: {winner}", "Spins: {spins}"])
    assert (counts(log, "takes_pot"), counts(log, "spins")) == ({1: 1, 2: 1}, {4: 1, 2: 1})
    assert log.remarks[0] == "skipped 2 lines without a match, from line 1, 'Hi'"
    with pytest.raises(InputError, match="line 3, column 'spins': 'many'"):
        read("took 3\n\ntook many\n", patterns="took {spins}")
    with pytest.raises(InputError, match=r"no line matches .* the first is line 1, 'Hi'"):
        read(text, patterns="took {spins}")


def told(lengths):
    return "".join(
        f"Game {game}: {('Al', 'Bo')[game % 2]} wins the pot after {n} spin{'s' * (n > 1)}!\n"
        for game, n in enumerate(lengths, 1)
    )


def test_the_advised_pattern_takes_every_result_whichever_line_it_is_made_from():
    text = told([1, 5, 3, 1] * 10)
    with pytest.raises(InputError) as refusal:
        read(text)
    log = read(text, seats="Al,Bo", **with_advice({}, str(refusal.value)))
    assert (counts(log, "spins"), log.unread) == ({1: 20, 3: 10, 5: 10}, [])


@pytest.mark.parametrize(
    ("lengths", "unread"), [([5, 1, 3, 2], ["the number in 'after 5 spins!'"]), ([5] * 4, [])]
)
def test_a_varying_number_that_no_field_takes_is_not_read(lengths, unread):
    assert read(told(lengths), seats="Al,Bo", patterns="{winner} wins").unread == unread


def test_a_guessed_meaning_is_offered_with_its_condition():
    with pytest.raises(InputError, match=r"if column '2' holds spins, add .*oddsaudit audit"):
        read("Simulated 4000 games\nPlayer 1: won 1477 games (36.9%)\n")


def test_a_pattern_reads_a_documents_sentences():
    page = "<html><p>It took 3 spins. The next took 5 spins.</p><pre>took 3 spins</pre></html>"
    assert counts(read(page, patterns="took {spins} spins"), "spins") == {3: 2, 5: 1}


@pytest.mark.parametrize(
    ("source", "games"),
    [
        (SAMPLES / "first_extra_key.jsonl", 300),
        ('{"spins": 1, "a": 0}\n{"spins": 2, "b": 0}\n{"spins": 3}\n{"spins": 4}\n', 4),
        ('{"spins": 1}\n{"spins": 2, "a": 0}\n{"spins": 3, "a": 0}\n', 3),
        ('{"players": 2, "seed": 1}\n{"spins": 1, "a": [0]}\n{"spins": 2}\n', 2),
        ("spins=100\nspins=2 seed=1\nspins=3 seed=2\n", 2),
        ("spins=1 note=first\nspins=2\nspins=3\n", 3),
    ],
)
def test_no_game_is_dropped_for_a_key_that_others_lack(source, games):
    assert read(source).games == games


@pytest.mark.parametrize("digits", [20, 39, 400, 5000])
@pytest.mark.parametrize("line", ["{0},{1}", "{1},{0}", "spins={0} seed={1}"])
def test_a_seed_of_any_size_is_ignored(digits, line):
    header = "" if "=" in line else line.format("spins", "seed")
    log = read("\n".join([header, *(line.format(n, str(n) * digits) for n in (3, 5))]))
    assert (counts(log, "spins"), log.unread) == ({3: 1, 5: 1}, [])


def test_the_sample_with_big_seeds_is_read_without_them():
    log = read(SAMPLES / "big_seed_last.csv")
    assert (log.games, log.unread) == (39, [])


def test_a_result_may_hold_any_object_beside_the_game():
    results = [{"spins": 3, "out": {1}, "id": 10**5000, "deck": object(), "big": 2**70}] * 2
    log = read_log(read_results(results, "f"), make_log_options("dreidel", {"players": 2}, {}))
    assert (counts(log, "spins"), log.unread) == ({3: 2}, ["out", "deck", "big"])


@pytest.mark.parametrize(
    "source",
    [
        "spins" + ",c" * 1000 + "\n" + "1," * 1000 + "1\n",
        "".join(f'{{"spins": 1, "k{n}": 1}}\n' for n in range(1001)),
        (json.dumps({"spins": 1, "k": [1] * 1000}) + "\n") * 2,
        f'winnings\n"{[1] * 1001}"\n',
        pd.DataFrame([range(1001)]),
    ],
    ids=range(5),
)
def test_a_log_has_a_limit_on_columns_and_keys(source):
    with pytest.raises(InputError, match="over the limit of 1,000 columns"):
        read(source)


def test_skipped_lines_get_one_note_for_each_cause():
    log = read("Hi\nthere\nspins\n3\n4\nAverage 3.5\nAll done\nBye now\n")
    assert log.remarks == [
        "line 1: skipped 'Hi' and 1 more line, above the header",
        "line 6: skipped 'Average 3.5' and 2 more lines, below the last game",
    ]


def test_a_word_that_the_games_have_marks_no_footer():
    assert read("note,spins\n" + "max,3\n" * 20).games == 20


def test_true_and_false_under_the_seats_mark_the_winner():
    log = read("p1,p2\nTrue,False\nFalse,True\nTrue,False\n")
    assert counts(log, "takes_pot", 1) == {0: 1, 1: 2}


def test_amounts_that_are_stated_to_be_net_are_read_so_even_if_they_do_not_add_up():
    log = read('spins,m\n1,"[2, 1]"\n', columns={2: "net"})
    assert (counts(log, "winnings", 1), counts(log, "winnings", 2)) == ({3: 1}, {2: 1})


def test_a_program_that_prints_sentences_is_read_by_the_advised_pattern():
    words = "check", "dreidel", "players=2", "--run", "seq -f 'It took %g spins' 1 3"
    status, _, err = typing_in.oddsaudit(*words)
    assert (status, with_advice({}, err)) == (2, {"patterns": "It took {spins} spins"})
    out = typing_in.oddsaudit(*words, "--pattern", "It took {spins} spins", "--format=json").out
    assert {row["trials"] for row in json.loads(out)} == {3}
