"""A rules file serves wherever a game is named."""

import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
import yaml

import oddsaudit as api
from oddsaudit.base.errors import InputError
from oddsaudit.config.settings import make_settings
from oddsaudit.games.rules_file.declaring import RESERVED
from oddsaudit.model.game import Key
from oddsaudit.theory.solving import solve
from oddsaudit.workflow.plan import Plan
from tests.cli.typing_in import ROOT, oddsaudit
from tests.docs.pages import save_files
from tests.games.rules_file.making import EXAMPLES, case_of, written
from tests.report.building import findings_of, text_of

PAGE = (ROOT / "docs" / "your-own-game.md").read_text(encoding="utf-8")
COIN = """
    from fractions import Fraction
    METRICS = {"heads": "chance", "cards": "count"}
    def start(rng, score, p: Fraction = Fraction(1, 2), n: int = 1):
        score("heads", rng.choices([True, False], [p, 1 - p])[0])
        score("cards", n)
"""


def test_the_pages_report_has_the_games_chapter():
    save_files(ROOT / "docs" / "your-own-game.md")
    text = text_of(findings_of(**yaml.safe_load(Path("pig.yaml").read_text())))
    assert "Roll until the total reaches `hold`, and bank it." in text
    assert "One file, pig.py, fed both sides." in text
    assert "except that both sides read pig.py" in text
    assert "Banked: the mean, by hold." in text
    assert "hold 20 10⁶ 8.142 " in text
    assert "Does simulation agree with theory? Yes." in text


def test_the_page_lists_the_reserved_names_and_the_examples():
    assert (
        tuple(re.findall(r"`(\w+)`", PAGE.partition("and these: ")[2].split("\n")[0])) == RESERVED
    )
    helped = oddsaudit("new", "--help").out
    assert all(f"`{path.stem}`" in PAGE and path.stem in helped for path in EXAMPLES.glob("*.py"))


@pytest.mark.parametrize("example", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_new_writes_a_file_on_which_the_command_that_it_prints_works(example):
    status, out, _ = oddsaudit("new", "my-game.py", "--from", example)
    _, *command = shlex.split(out.splitlines()[-1])
    assert (status, oddsaudit(*command, "--summary", "mean").status) == (0, 0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["mine.py"], "exists already"),
        (["mine"], "ends in .py"),
        (["old_maid.py"], "is taken"),
        (["nowhere/a.py"], "there is no folder"),
        (["a.py", "--from", "family_dredel"], "did you mean 'family_dreidel'"),
    ],
)
def test_new_overwrites_nothing_and_leaves_nothing_when_it_refuses(words, cause):
    written("my work")
    status, _, err = oddsaudit("new", *words)
    assert (status, cause in err) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"mine.py": "my work"}


@pytest.mark.parametrize("words", [["rounds=3"], ["--metric", "rounds"]])
def test_what_a_built_in_game_lacks_is_referred_to_new(words):
    assert "`oddsaudit new my_game.py`" in oddsaudit("exact", "dreidel", "players=2", *words).err


def test_parameters_are_read_by_their_types_and_may_be_named_like_our_methods():
    rules = """
        from __future__ import annotations
        from fractions import Fraction
        from typing import Literal
        METRICS = {"x": "mean"}
        def start(score, a: Fraction, *, metrics=0.5, copy=True, side: Literal[4, 6] = 6):
            score("x", a)
            return 0
        def turn(metrics, copy, side, score, cap: int | None = None, departures="no"):
            return score("x", metrics + copy + side + (cap or 0) + len(departures))
    """
    case = case_of(written(rules), "a=1/4 metrics=1e-1 copy=no side=4 cap=10 departures=abc")
    assert solve(case)[Key("x")].mean == pytest.approx(0.25 + 0.1 + 0 + 4 + 10 + 3)
    assert case_of("mine.py", case.identity.partition(" ")[2]) == case
    assert case_of("mine.py", "a=0.25 side=6").identity == "mine a=0.25"
    with pytest.raises(InputError, match="side must be 4 or 6, not '5'"):
        case_of("mine.py", "a=1 side=5")


def test_the_files_own_names_come_before_ours_in_an_audit():
    Path("table.csv").write_text("p,n,heads,cards\n0.25,3,0.25,3.0\n0.75,2,0.70,2.0\n")
    table = api.audit("table.csv", game=written(COIN))
    assert list(table["verdict"]) == ["confirmed", "confirmed", "refuted", "confirmed"]
    assert api.formula("mine.py", "heads", "p", p=["1/3", "1/5"]).attrs["holds"]


def test_a_cell_never_makes_a_file_run():
    written("open('it ran', 'w').close()\n" + COIN.replace("\n    ", "\n"))
    Path("table.csv").write_text("game,p,heads\nmine.py,0.25,0.25\n")
    assert oddsaudit("audit", "table.csv").status == 2
    assert not Path("it ran").exists()


def test_an_edit_between_two_calls_is_seen():
    Path("table.csv").write_text("p,heads\n0.25,0.75\n")
    assert list(api.audit("table.csv", game=written(COIN))["verdict"]) == ["refuted"]
    written(COIN.replace("[p, 1 - p]", "[1 - p, p]"))
    assert list(api.audit("table.csv", game="mine.py")["verdict"]) == ["confirmed"]
    assert api.exact(Path("mine.py"), p=Fraction(1, 3))["fraction"][0] == "2/3"


def test_an_edit_reruns_the_files_jobs_and_no_others():
    def planned():
        games = {"mine.py": {}, "other.py": {}, "dreidel": {"players": 2}}
        sweeps = [{"game": game, "params": params} for game, params in games.items()]
        return Plan(make_settings({"sweeps": sweeps, "trials": 10})).tasks

    written(COIN), written(COIN, "other.py")
    before = planned()
    written(COIN.replace("1, 2", "1, 3"))
    new = (task for output, task in planned().items() if output not in before)
    assert {" ".join([task.job, *Path(task.output).parts[2:-1]]) for task in new} == {
        *("compile mine", "solve mine", "simulate mine"),
        *("test", "render", "render_selfcheck", "publish", "gate"),
    }


def test_two_files_of_one_stem_are_refused():
    Path("b").mkdir()
    sweeps = [{"game": written(COIN, name)} for name in ("mine.py", "b/mine.py")]
    with pytest.raises(InputError, match="would be one game"):
        make_settings({"sweeps": sweeps, "trials": 10})


def test_a_case_without_parameters_leaves_no_gap_in_a_sentence():
    Path("table.csv").write_text("heads\n0.25\n")
    failed = oddsaudit("formula", written(COIN), "heads", "1/4").out
    assert failed.startswith("For the usual rules, it fails")
    assert "(, " not in oddsaudit("audit", "table.csv", "--game", "mine.py").out
