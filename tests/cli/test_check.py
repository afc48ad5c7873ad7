import io
import re
import shlex
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest
from filelock import FileLock
from pypdf import PdfReader

from benchmarks.suite import Simulator
from oddsaudit.reading.logs.program import output_of
from tests.cli.typing_in import INPUTS, oddsaudit

pytestmark = pytest.mark.xdist_group("check")
DREIDEL = ("check", "dreidel", "players=4")


def awk(mistake, *games_and_seed):
    return Simulator("dreidel.awk", "", mistake).command(*games_and_seed)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, mistake, games=1000):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(b"".join(output_of(awk(mistake, games, 1), 60)))
    return name


@pytest.mark.parametrize("name", ["spins_only.csv", "winner_and_spins.csv"])
def test_two_hundred_right_games_neither_disagree_nor_agree(name):
    status, out, err = oddsaudit("check", "dreidel_ruin", INPUTS / "logs" / name, "--format", "csv")
    table = pd.read_csv(io.StringIO(out))
    assert (status, set(table["verdict"])) == (0, {"inconclusive", "not_rejected"})
    assert (set(table["source"]), set(table["trials"])) == ({name}, {200})
    assert "more games would settle them" in err


def test_several_files_give_a_roster_and_a_page_each():
    files = save("a/log.txt", "none"), save("b/log.txt", "half_pot_floored"), "lost.txt"
    status, out, err = oddsaudit(*DREIDEL, *files, "--pdf", "marks.pdf")
    assert [re.split(r"\s{2,}", line) for line in out.splitlines()[2:5]] == [
        ["a/log.txt", "inconclusive", "1000"],
        ["b/log.txt", "disagrees", "1000", "Half the pot is rounded down"],
        ["lost.txt", "unreadable", "0", "there is no such file"],
    ]
    assert (status, err.splitlines()[-1]) == (2, "error: lost.txt: there is no such file")
    roster, right, wrong, lost = (page.extract_text() for page in PdfReader("marks.pdf").pages)
    assert "Do the 2 simulators play by the rules? 1 does not." in roster
    assert "Diagnosis" not in right
    assert "Half the pot is rounded down" in wrong
    assert "Expected" in wrong
    assert "there is no such file" in lost


def test_standard_input_is_a_log_and_its_text_is_only_shown():
    status, out, _ = oddsaudit(*DREIDEL, "-", stdin='spins,"a\x07b"\n3,x\n0,y\n')
    assert status == 1
    assert "line 3: spins is 0" in out
    assert "\x07" not in out


@pytest.mark.parametrize(
    ("command", "trials", "look"),
    [
        (awk("half_pot_floored"), 1000, "4,000 fresh games"),
        (awk("half_pot_floored", 1000, "{seed}"), 1000, "4,000 fresh games"),
        (awk("half_pot_floored", "{trials}", 7), 1000, "4,000 fresh games"),
        (awk("half_pot_floored", 1000, 7), 1000, "no second look"),
    ],
    ids=["both", "no trials", "fixed seed", "neither"],
)
def test_a_program_gets_a_second_look_on_games_that_are_fresh(command, trials, look):
    status, out, err = oddsaudit(*DREIDEL, "--run", command, "--trials", trials)
    assert (status, look in err, "Half the pot is rounded down" in out) == (1, True, True)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (
            "echo spins; echo 3; echo 'pot < 0' >&2; exit 4",
            3,
            "exit status 4. Its last words: pot < 0",
        ),
        ("./no-such-program", 3, "exit status 127"),
        ("echo Hello, world", 2, "program: there is no game in it"),
        ("echo spins; echo 3; echo Done; echo 4", 2, "line 3, column 'spins': 'Done' is not"),
        ("echo spins; yes 3 # {trials}", 2, "far more than it was asked for"),
        ("yes spins | tr -d '\\n'", 2, "this is not lines of text"),
    ],
)
def test_a_program_that_fails_gets_a_clear_message(command, status, words):
    outcome = oddsaudit(*DREIDEL, "--run", command)
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err


@pytest.mark.skipif(not shutil.which("flock"), reason="needs flock")
def test_a_program_that_never_ends_is_stopped_with_its_children():
    command = f"flock lock sh -c {shlex.quote('touch held; sleep 600')} & sleep 600"
    status, _, err = oddsaudit(*DREIDEL, "--run", command, "--timeout", 1)
    assert (status, "had not ended after the limit of 1 s" in err) == (3, True)
    if Path("held").exists():
        with FileLock("lock", timeout=30) as lock:  # free only once the child is gone
            assert lock.is_locked


@pytest.mark.parametrize(
    "how",
    [
        "process_group=0",
        "process_group=0, env={}",
        "start_new_session=True",
    ],
)
def test_a_child_in_a_group_of_its_own_does_not_outlive_the_program(how):
    Path("forks.py").write_text(
        "import subprocess as s, sys\n"
        "sleeps = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        f"child = s.Popen(sleeps, stdout=s.DEVNULL, stderr=s.DEVNULL, {how})\n"
        "print(child.pid)\n"
    )
    child = int(b"".join(output_of(f"{shlex.quote(sys.executable)} forks.py", 60)))
    with suppress(psutil.NoSuchProcess):
        for _ in range(1000):
            if psutil.Process(child).status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.01)
        pytest.fail("the child lives on")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "name a log of games"),
        (("log.csv", "--timeout", "5"), "goes with --run"),
        (("log.csv", "--margin", "2"), "--margin must be from 0.01% to 50%, such as 2% or 0.02"),
        (("log.csv", "--column", "x=spinz"), "did you mean 'spins'"),
        (("log.csv", "antee=2"), "did you mean 'ante'"),
        (("--run", "true", "--trials", "0"), "trials must be a whole number"),
    ],
)
def test_bad_arguments_are_named(words, cause):
    status, _, err = oddsaudit(*DREIDEL, *words)
    assert (status, cause in err) == (2, True)
