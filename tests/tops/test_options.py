"""The user can say what any file of spins means, and the messages show how."""

import json
import re
import shlex

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.cli.arguments import meanings_of
from oddsaudit.reading.spins.reader import read_spins
from tests.cli.typing_in import INPUTS, oddsaudit

TABLE = "face,count / nun,1 / gimel,2 / hay,3 / shin,4"
LONG = " / ".join(["top,face,count", *(f"{t},{r}" for t in "ab" for r in TABLE.split(" / ")[1:])])


@pytest.fixture
def read(tmp_path):
    def read(text, columns=None, patterns=None):
        (tmp_path / "t").write_text(text.replace(" / ", "\n") + "\n")
        return read_spins(tmp_path / "t", columns, patterns)

    return read


def counts(spins):
    return {top.name: top.counts for top in spins.tops}


def advised(message):
    """The columns and patterns that a message shows."""
    found = re.findall(r"--(column|pattern) ((?:'[^']*'|\"[^\"]*\")+)", message)
    given = [(option, *shlex.split(value)) for option, value in found]
    columns = meanings_of(value for option, value in given if option == "column")
    return columns, [value for option, value in given if option == "pattern"]


@pytest.mark.parametrize(
    ("name", "options", "spins"),
    [
        ("labelled_spins.txt", ["--pattern", "spin: {face}"], {"labelled_spins.txt": 5}),
        ("spin_trace.csv", ["--column", "result=face"], {"spin_trace.csv": 5}),
        ("percent_name.csv", [], {"100% wood": 95, "Plastic": 96}),
    ],
)
def test_each_sample_gives_its_spins(name, options, spins):
    status, out, _ = oddsaudit("spins", INPUTS / "tops" / name, "--format=json", *options)
    assert (status, {row["top"]: row["spins"] for row in json.loads(out)}) == (0, spins)


@pytest.mark.parametrize(
    "text",
    [
        "gimel,12 of 40",
        "Gimel: 12 of 40",
        "gimel 12 out of 40",
        "gimel: 12 of 40 spins",
        "face,count / gimel,12 of 40 / other,28 of 40",
        "gimel,other / 12 of 40,28 of 40",
        "top,gimel / t,12 of 40",
    ],
)
def test_a_count_may_give_its_spins(read, text):
    spins = read(text)
    assert (counts(spins), spins.unchecked) == ({"t": (12, 28)}, ())


def test_counts_that_give_different_spins_are_refused(read):
    with pytest.raises(InputError, match="this total differs"):
        read("gimel,12 of 40 / nun,9 of 50")


@pytest.mark.parametrize(
    ("text", "tops"),
    [
        (f"{TABLE} / Altogether,10", ["t"]),
        (f"{TABLE} / ,10", ["t"]),
        (f"{TABLE} / Σ,10", ["t"]),
        ("face,count / Gesamt,10 / nun,1 / gimel,2 / hay,3 / shin,4", ["t"]),
        ("Nun: 1 / Gimel: 2 / Hay: 3 / Shin: 4 / In all: 10", ["t"]),
        ("face,a,b / nun,1,1 / gimel,2,2 / hay,3,3 / shin,4,4 / Summe,10,10", ["a", "b"]),
        ("top,nun,gimel,hay,shin / Everyone,2,4,6,8 / a,1,2,3,4 / b,1,2,3,4", ["a", "b"]),
        ("top,nun,gimel,hay,shin / Total,2,4,6,8 / a,1,2,3,4 / b,1,2,3,4", ["a", "b"]),
        ("top,nun,gimel,hay,shin / a,1,2,3,4 / b,1,2,3,4 / ,2,4,6,8", ["a", "b"]),
        (f"{LONG} / Both,,20", ["a", "b"]),
        (f"{LONG} / Both,nun,2 / Both,gimel,4 / Both,hay,6 / Both,shin,8", ["a", "b"]),
        (" / ".join([*"NGGHHHSSSS", "Gesamt,10"]), ["t"]),
    ],
)
def test_a_total_row_may_have_any_name(read, text, tops):
    spins = read(text)
    assert (counts(spins), spins.unchecked) == (dict.fromkeys(tops, (1, 2, 3, 4)), ())


def test_a_misspelled_face_is_no_total(read):
    with pytest.raises(InputError, match="'shim' is not a face"):
        read("nun,1 / gimel,2 / hay,3 / shim,6")


@pytest.mark.parametrize(
    "name", ["100% wood", "100 % oak", "wood 100%", "5% tin", "90 percent tin"]
)
def test_a_percentage_in_a_name_makes_no_shares(read, name):
    across = f"top,nun,gimel,hay,shin / {name},1,2,3,4 / b,5,5,5,5"
    down = f"face,{name},b / nun,1,5 / gimel,2,5 / hay,3,5 / shin,4,5"
    assert counts(read(across)) == counts(read(down)) == {name: (1, 2, 3, 4), "b": (5, 5, 5, 5)}


@pytest.mark.parametrize(
    ("text", "columns", "patterns"),
    [
        ("1,2,3,4", {1: "nun", 2: "gimel", 3: "hay", 4: "shin"}, None),
        ("face,x,y / nun,1,9 / gimel,2,9 / hay,3,9 / shin,4,9", {2: "count", "y": "note"}, None),
        ("nun,1,7 / gimel,2,5 / hay,3,7 / shin,4,7", {3: "ignore"}, None),
        ("nun,gimel,hay,shin,Gesamt / 1,2,3,4,10", {"gesamt": "total"}, None),
        ("face,n / N,1 / G,2 / H,3 / S,4", {"n": "count"}, None),
        (" / ".join(f"{face},t" for face in "NGGHHHSSSS"), {2: "top"}, None),
        ("Of 10: 1 N, 2 G, 3 H.", None, "Of {spins}: {nun} N, {gimel} G, {hay} H"),
        (
            "1 nuns / 2 gimels / 3 hays / 4 shins",
            None,
            [f"{{{f}}} {f}s" for f in ("nun", "gimel", "hay", "shin")],
        ),
        ("<html><p>We got N. We got GGHHH.</p><p>We got SSSS.</html>", None, "got {face}"),
    ],
)
def test_the_user_says_what_a_file_means(read, text, columns, patterns):
    spins = read(text, columns, patterns)
    assert (counts(spins), spins.unchecked) == ({"t": (1, 2, 3, 4)}, ())


@pytest.mark.parametrize(
    ("text", "spins"),
    [
        ("spin: nun / spin: gimel / spin: nun", 3),
        ("Ann spun nun / Bo spun gimel / (pause) / Ann spun nun", 3),
        (
            "1: Ann gets nun, pot 4 / 2: Bo gets hay, pot 2 / 3: Ann gets hay, pot 1",
            3,
        ),
        ("12 of 40 spins were gimel", 40),
        ("I got 12 gimels in 1,040 spins.", 1040),
        (
            "Nun fell 1 time / Gimel fell 2 times / Hay fell 3 times / Shin fell 4 times",
            10,
        ),
        ("A,B,C,D / 1,2,3,4", 10),
        ("1,2,3,4", 10),
        ("side,count / red,1 / blue,2 / green,3 / gold,4", 10),
        ("A / B / A / C / D", 5),
        ("game,seat,result,purse / 1,1,gimel,7 / 1,2,nun,4 / 1,1,gimel,8", 3),
        ("nun,7,1 / hay,4,5 / nun,8,1", 3),
        ("nun / gimle / hay / gimle", 4),
        ("nun / oops / hay / nun", 3),
        (f"{TABLE} / dropped,3", 10),
        (f"{TABLE} / total,11", 10),
        ("nun,gimel,hay,shin,total / 1,2,3,4,11", 10),
        ("top,nun,gimle,hay,shin / a,1,2,3,4", 10),
        ("top,nun,gimel,hay,shin / a,1,2,3,4 / b,lost,,,", 10),
        ("face,fair share / nun,1 / gimel,2 / hay,3 / shin,4", 10),
        ("face,time / nun,5 / gimel,2 / hay,3 / shin,4", 14),
    ],
)
def test_the_example_in_a_refusal_works(read, text, spins):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert [top.spins for top in read(text, *advised(refusal.value.problems[0])).tops] == [spins]


@pytest.mark.parametrize(
    "text",
    [
        "face,count,grams / nun,1,90 / gimel,2,91 / hay,3, / shin,4,",
        "face,count,% / nun,1,10 / gimel,2,25 / hay,3,30 / shin,4,40",
        "top,nun,gimel,hay,shin,grams / t,1,2,3,4,90",
        "top,nun,gimel,hay,shin / t,1,2,3,4 / expected,2.5,2.5,2.5,2.5",
        "top,nun,gimel,hay,shin / t,1,2,3,4 / total,1,2,3,5",
        "nun,gimel,hay,shin,other / 1,2,3,4,7",
        f"{TABLE} / other,7",
        f"Room 12 / {TABLE}",
        "Room 12 / nun,gimel,hay,shin / 1,2,3,4",
    ],
)
def test_the_example_beside_an_unchecked_number_settles_it(read, text):
    (reason,) = {number.reason for number in read(text).unchecked}
    spins = read(text, *advised(reason))
    assert (counts(spins), spins.unchecked) == ({"t": (1, 2, 3, 4)}, ())


def test_each_cause_gets_one_line(read):
    with pytest.raises(InputError) as refusal:
        read(" / ".join(["nun", "hay", *(f"x{n}" for n in range(50)), *["nun"] * 60]))
    (problem,) = refusal.value.problems
    assert "line 3, column 1 (and 49 more like it): 'x0' is not a face" in problem
    table = "top,nun,gimel,hay,shin,grams\n" + "".join(f"t{n},3,1,2,1,9{n}\n" for n in range(2))
    listed = [line for line in oddsaudit("spins", "-", stdin=table).err.split("\n") if "90" in line]
    assert len(listed) == 1
    assert "line 2, column 6: 90 and 1 more" in listed[0]


def test_lines_without_a_match_are_counted(read):
    spins = read("Hi / got nun / pot 4 / got nun", patterns="got {face}")
    assert spins.remarks == ("t: skipped 2 lines without a match, from line 1, 'Hi'",)


def test_a_meaning_that_spins_lack_is_refused_and_a_header_that_is_not_there_is_named(read):
    with pytest.raises(InputError, match="unknown meaning 'fase'; did you mean 'face'"):
        read(TABLE, {"x": "fase"})
    assert "ignored --column 'x'" in read(TABLE, {"x": "face"}).remarks[0]
