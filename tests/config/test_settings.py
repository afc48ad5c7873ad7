import re
from fractions import Fraction

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.base.location import DEFAULT_CONFIG
from oddsaudit.claims.auditing import Told, audit_files
from oddsaudit.config.loading import write_config
from oddsaudit.config.settings import Config, load_settings
from oddsaudit.config.sweeps import Sweep

CONFIGS = DEFAULT_CONFIG.parent


@pytest.fixture
def load(tmp_path):
    def load(text, **overrides):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_settings([DEFAULT_CONFIG, path], [f"{k}={v}" for k, v in overrides.items()])

    return load


def sweep(params, rest="trials: 10", game="old_maid"):
    return f"sweeps: [{{game: {game}, params: {{{params}}}, {rest}}}]"


def test_the_default_is_ten_times_the_articles(load):
    found = {(s.case.game, s.case.label): s.trials for s in load("").subjects}
    assert found == {("old_maid", f"pairs={p}"): 10**7 for p in range(26)} | {
        ("dreidel", f"players={n}"): 10**8 for n in range(2, 6)
    }


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_the_config_that_a_report_prints_gives_the_same_settings(path, load):
    settings = load_settings([DEFAULT_CONFIG, path])
    again = load(write_config(settings.to_portable_json()))
    assert settings.subjects
    assert (again.subjects, again.files("claims")) == (settings.subjects, settings.files("claims"))


def test_every_key_is_documented():
    documented = set(re.findall(r"^\| `(\w+)`", (CONFIGS / "README.md").read_text(), re.MULTILINE))
    assert documented == {*Config.model_fields, *Sweep.model_fields}


@pytest.mark.parametrize("text", ["1e7", "10_000_000", "1.0e+7", "010000000", "'1E7'"])
def test_numbers_are_read_as_people_mean_them(text, load):
    assert {subject.trials for subject in load(f"trials: {text}").subjects} == {10**7}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding, load):
    config = load("seed: 7\r\ntitle: Zoë’s\r\n".encode(encoding)).config
    assert (config.seed, config.title) == (7, "Zoë’s")


def test_the_command_line_overrides_the_files(load):
    config = load("seed: 3", seed=7, trials=1e5, output=2024, alpha=0.05).config
    assert (config.seed, config.trials, config.output) == (7, 100_000, "2024")
    assert config.alpha == Fraction(1, 20)


def test_lists_and_ranges_multiply_out(load):
    params = "players: [2, {from: 4, to: 5}], penalty: {from: 0, to: 0.2, step: 0.1}"
    labels = [subject.case.label for subject in load(sweep(params, game="dreidel")).subjects]
    assert labels == [f"players={n} penalty={c}" for n in (2, 4, 5) for c in (0, 0.1, 0.2)]


def test_a_margin_is_turned_into_games():
    subjects = load_settings([CONFIGS / "certify.yaml"]).subjects
    games = {str(subject.case): subject.trials for subject in subjects}
    assert games["old_maid pairs=25"] == pytest.approx(6.7e7, rel=0.01)
    assert 10**9 < games["dreidel players=5"] < 3 * 10**9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sead: 1", "unknown key 'sead'; did you mean 'seed'"),
        ("__use_yte__: true", "unknown key"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is given twice"),
        ("seed: -1", "seed must be a whole number from 0"),
        ("seed: true", "seed must be a number"),
        ("seed:", "seed must be a number, not empty"),
        ("alpha: .nan", "alpha must be a number"),
        ("alpha: 0", "alpha must be from"),
        ("trials: 0", "trials must be a whole number from 1"),
        ("trials: 2.5", "trials must be a whole number"),
        ("trials: 1e14", "to 10,000,000,000,000"),
        ("trials: 1e999999999", "trials must be a number"),
        ("articles: maybe", "true or false"),
        ("claims: [nowhere.csv]", "nowhere.csv"),
        (f"output: {__file__}", "must be a folder"),
        ("sweeps: 3", "sweeps must be a list"),
        ("sweeps: [3]", "sweep 1: a sweep holds"),
        ("- 1", "key: value"),
        ("seed: [1", "not valid YAML"),
        (b"title: \x01\xfa", "not a text file"),
        ("a: &a [*a]", "nested too deeply"),
        (sweep("cards: 52"), "odd number of cards"),
        (sweep("cards: 9, pairs: 5"), "9 cards are 4 pairs"),
        (sweep("pairs: 5001"), "from 0 to 5,000"),
        (sweep("pairs: []"), "empty list"),
        (sweep("pairs: {from: 5, to: 1}"), "empty range"),
        (sweep("pairs: {from: 1, upto: 5}"), "is not a range"),
        (sweep("pairs: {from: 0, to: 1e12}"), "at most 2,000 cases"),
        (sweep("pairs: 1, pairs: 2"), "'pairs' is given twice"),
        (sweep("pears: 1"), "unknown parameter 'pears'"),
        (sweep("players: 1", game="dreidel"), "players must be a whole number from 2"),
        (sweep("players: 2", game="poker"), "unknown game 'poker'"),
        (sweep("pairs: 1", "metrics: [turn], trials: 1"), "did you mean 'turns'"),
        (sweep("pairs: 1", "metrics: [], trials: 1"), "none of the listed metrics"),
        (sweep("pairs: 1", "metrics: [turns], margin: 0.1"), "give trials"),
        (sweep("pairs: 1", "trials: 1, margin: 0.1"), "not both"),
        (sweep("pairs: 1", "margin: 1e-9"), "the limit is"),
        (sweep("pairs: 1", ""), "trials (or margin) is missing"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(text, cause, load):
    with pytest.raises(InputError, match=re.escape(cause)):
        load(text)


def test_all_problems_come_together(load):
    text = """
        colour: red
        alpha: NaN
        alpha: NaN
        sweeps:
          - {game: old_maid, params: {cards: [4, 5]}, trials: 0}
          - {game: dreidel, params: {players: 1, ante: -1}, trials: 10}
    """
    with pytest.raises(InputError) as refusal:
        load(text)
    assert len(refusal.value.problems) == 7


def test_a_case_may_recur_only_with_the_same_settings(load):
    first = "sweeps:\n- {game: old_maid, params: {pairs: 2}, trials: 10}\n"
    assert len(load(first + "- {game: old_maid, params: {cards: 5}, trials: 10}").subjects) == 1
    with pytest.raises(InputError, match="sweep 2: old_maid pairs=2 is in an earlier sweep"):
        load(first + "- {game: old_maid, params: {cards: 5}, trials: 20}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_a_config_is_read_however_it_was_saved(load, encoding):
    assert load("title: Café – odds\r\n".encode(encoding)).config.title == "Café – odds"


@pytest.mark.parametrize("text", ["", "# seed: 2\n", "---\n# nothing yet\n"])
def test_a_config_with_no_keys_changes_nothing(load, text):
    assert load(text) == load_settings([DEFAULT_CONFIG])


@pytest.mark.parametrize(
    "text",
    ["2026.10", "Run #3", "007", "1e3", "yes", "a: b", "[draft]", "x=y", "'Tis", "null"],
)
def test_text_on_the_command_line_stays_as_typed(load, text):
    config = load("", title=text, output=text).config
    assert (config.title, config.output) == (text, text)


def test_the_command_line_takes_numbers_and_lists_too(load):
    sweeps = "[{game: dreidel, params: {players: [2, 3]}}]"
    settings = load("", seed=2**70, trials="1e5", articles=False, sweeps=sweeps, output="'10'")
    assert (settings.config.seed, settings.config.articles) == (2**70, False)
    assert [subject.trials for subject in settings.subjects] == [10**5] * 2
    assert settings.config.output == "10"


def test_a_claims_entry_takes_the_options_of_the_audit(load, tmp_path):
    post = tmp_path / "post.txt"
    post.write_text("Ann gains 0.1428572.\nBob gains -0.1428572.\n")
    options = "game: dreidel, seats: [Ann, Bob], pattern: '{seat} gains {net}', tolerance: 1e-6"
    settings = load(f"claims: [{{file: '{post}', {options}}}]")
    audit = audit_files([post], Told(**settings.files("claims")[post]))
    assert list(audit.table["verdict"]) == ["confirmed"] * 2
    assert load(write_config(settings.to_json())).files("claims") == settings.files("claims")
    with pytest.raises(InputError, match="--tolerance must be"):
        load(f"claims: [{{file: '{post}', tolerance: lax}}]")
