"""How files, programs and functions are asked for their games. Judging is left to a stand-in."""

import random
from dataclasses import replace

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.checking import simulators
from oddsaudit.checking.result import CheckResult
from oddsaudit.checking.simulators import check_file, check_function, check_program
from oddsaudit.reading.logs.reader import make_log_options

READING = make_log_options("dreidel", {"players": 2}, {})


class Judge:
    """Keeps what it is given, and takes a second look if it is told to."""

    def __init__(self):
        self.looks_again = False

    def __call__(self, log, replay=None, alpha=0.01, margin=None):
        self.first, self.alpha, self.margin = log, alpha, margin
        self.second = replay(log) if self.looks_again else None
        return CheckResult(log.name, log.games, remarks=log.remarks)


@pytest.fixture
def judge(monkeypatch):
    monkeypatch.setattr(simulators, "judge_log", judge := Judge())
    return judge


@pytest.fixture
def program(monkeypatch):
    """Stands for the shell: "GAMES SEED" prints the spins SEED, SEED + 1, and so on."""
    runs = []

    def output_of(command, seconds):
        games, seed = map(int, command.split()[:2])
        runs.append((games, seed, seconds))
        yield b"Starting up\nspins\n" + b"".join(b"%d\n" % (seed + n) for n in range(games))

    monkeypatch.setattr(simulators, "output_of", output_of)
    return runs


def later_seed(first, run):
    """As in every release, so that a check gives the same result again."""
    return random.Random(f"{first} {run}").randrange(1, 2**31 - 1)


def spins(log):
    [column] = log.cases[0].columns.values()
    return column.opening.tolist()


def test_a_file_is_judged_under_its_given_name_and_level(judge, tmp_path):
    (tmp_path / "games.csv").write_text("A title\nspins\n3\n")
    [found] = check_file(tmp_path / "games.csv", READING, "mine", 0.05)
    assert (found.source, judge.alpha, spins(judge.first)) == ("mine", 0.05, [3])


def test_files_and_functions_are_judged_with_the_users_margin(judge, tmp_path):
    (tmp_path / "games.csv").write_text("spins\n3\n")
    check_file(tmp_path / "games.csv", make_log_options("dreidel", {"players": 2}, {}, margin="2%"))
    assert judge.margin == 0.02
    check_function(lambda: {"spins": 3}, replace(READING, margin=0.03), 1, 1)
    assert judge.margin == 0.03


def test_a_program_gets_the_users_games_and_seed(judge, program):
    found = check_program("{trials} {seed}", READING, 3, 7, None)
    assert (found.source, spins(judge.first), program) == ("program", [7, 8, 9], [(3, 7, 30)])
    assert len(found.remarks) == 1 and "line 1" in found.remarks[0]


@pytest.mark.parametrize(
    ("trials", "timeout", "seconds"), [(100_000, None, 30), (100_001, None, 60), (100_001, "1", 1)]
)
def test_a_program_has_thirty_seconds_for_each_100_000_games(
    judge, program, trials, timeout, seconds
):
    check_program("2 1", READING, trials, 1, timeout)
    assert program == [(2, 1, seconds)]


def test_a_second_look_has_four_times_the_games_and_the_time_and_another_seed(judge, program):
    judge.looks_again = True
    check_program("{trials} {seed}", READING, 3, 7, 5)
    assert (program[1:], judge.second.games) == ([(12, later_seed(7, 10), 20)], 12)


def test_a_program_that_takes_no_number_of_games_is_run_four_times_more(judge, program):
    judge.looks_again = True
    check_program("30 {seed}", READING, 3, 7, 5)
    assert program[1:] == [(30, later_seed(7, run), 5) for run in range(10, 14)]
    assert judge.second.games == 120


def test_a_fixed_seed_gives_a_second_look_only_the_games_that_are_new(judge, program):
    judge.looks_again = True
    check_program("{trials} 1", READING, 3, 7, 5)
    assert spins(judge.second) == list(range(4, 16))


@pytest.mark.parametrize("command", ["3 1", "3 1 {trials}"])
def test_the_same_games_again_are_no_second_look(judge, program, command):
    judge.looks_again = True
    check_program(command, READING, 3, 7, 5)
    assert judge.second is None


def test_known_games_are_skipped_across_batches():
    class Batch(list):
        places = property(lambda self: self)
        rows = list.__getitem__

    batches = [Batch([1, 2]), Batch([3, 4]), Batch([5]), Batch([6, 7])]
    assert list(simulators._after(3, batches)) == [[], [4], [5], [6, 7]]


@pytest.mark.parametrize(
    ("command", "trials", "said"),
    [
        ("2 1 {trials}", None, ["10,000 games were asked for, and 2 came"]),
        ("2 1", 3, ["3 games were asked for, and 2 came"]),
        ("2 1", None, []),
        ("2 1", 2, []),
    ],
)
def test_fewer_games_than_were_asked_for_are_noted(judge, program, command, trials, said):
    assert check_program(command, READING, trials, 1, None).remarks[:-1] == said


def test_a_program_is_stopped_past_twice_the_games_and_ten(judge, program):
    assert check_program("16 1 {trials}", READING, 3, 1, None).games == 16
    with pytest.raises(InputError, match="printed over 16 games"):
        check_program("17 1 {trials}", READING, 3, 1, None)


def test_a_program_that_prints_no_game_is_named(judge, program):
    with pytest.raises(InputError, match=r"^program: there is no game in it"):
        check_program("0 1", READING, 3, 1, None)


def test_a_program_that_prints_no_text_is_named(judge, monkeypatch):
    monkeypatch.setattr(simulators, "output_of", lambda *_: (b"spins" * 10**5 for _ in range(99)))
    with pytest.raises(InputError, match=r"^program\b.*not lines of text"):
        check_program("", READING, None, 1, None)


def test_sentences_are_read_by_a_pattern_which_is_advised_if_there_is_none(
    judge, monkeypatch, tmp_path
):
    text = b"The game took 3 spins\nThe game took 5 spins\n"
    (tmp_path / "games.txt").write_bytes(text)
    monkeypatch.setattr(simulators, "output_of", lambda *_: (chunk for chunk in [text]))
    reading = make_log_options("dreidel", {"players": 2}, {}, patterns="took {spins} spins")
    assert check_file(tmp_path / "games.txt", reading)[0].games == 2
    assert check_program("", reading, None, 1, None).games == 2
    with pytest.raises(InputError, match=r"^program.* --pattern .*took \{spins\}"):
        check_program("", READING, None, 1, None)


def test_bad_numbers_are_named_with_their_limits():
    with pytest.raises(InputError) as caught:
        check_program("", READING, 0, -1, None)
    assert [problem.partition(", not")[0] for problem in caught.value.problems] == [
        "trials must be a whole number from 1 to 1,000,000,000,000",
        "seed must be a whole number from 0 to 2,147,483,647",
    ]
    with pytest.raises(InputError, match=r"^--timeout must be a whole number from 1 to 1,000,000,"):
        check_program("", READING, 1, 0, 0)


def test_a_function_gets_a_generator_with_the_users_seed_and_then_a_fresh_one(judge):
    def play(rng, players):
        return {"spins": players + rng.randrange(1000)}

    judge.looks_again, same = True, random.Random(7)
    assert check_function(play, READING, 3, 7).source == "play"
    assert spins(judge.first) == [2 + same.randrange(1000) for _ in range(3)]
    fresh = random.Random(later_seed(7, 1))
    assert spins(judge.second) == [2 + fresh.randrange(1000) for _ in range(12)]
    assert judge.first.unit == "game"


def test_a_function_with_a_seed_of_its_own_gives_a_second_look_only_new_games(judge):
    calls, states = iter([*range(1, 4), *range(1, 13), *range(1, 16)]), []
    judge.looks_again = True
    check_function(
        lambda rng: states.append(rng.getstate()) or {"spins": next(calls)}, READING, 3, 7
    )
    assert spins(judge.second) == list(range(4, 16))
    assert states[-1] == random.Random(later_seed(7, 2)).getstate()


def test_a_function_gets_only_the_parameters_that_it_takes(judge):
    check_function(lambda **given: {"spins": given["players"] + len(given)}, READING, 1, 1)
    assert spins(judge.first) == [3]
    with pytest.raises(
        InputError, match=r"^<lambda>: .*'n'.* may take players and rng, by name, as"
    ):
        check_function(lambda n: {"spins": n}, READING, 1, 1)


def test_a_function_gets_the_games_default_where_it_has_none_of_its_own(judge):
    check_function(lambda ante, penalty=7: {"spins": 10 * ante + penalty}, READING, 1, 1)
    assert spins(judge.first) == [17]


def test_a_function_that_hides_its_name_and_signature_is_called_bare(judge):
    class Hidden:
        @property
        def __signature__(self):
            raise ValueError

        def __call__(self):
            return {"spins": 1}

    assert check_function(Hidden(), READING, 1, 1).source == "function"


def test_a_function_may_give_the_parameters_that_the_user_left_out(judge):
    options = make_log_options("dreidel", {}, {})
    check_function(lambda players=3: {"players": players, "spins": 1}, options, 1, 1)
    assert judge.first.cases[0].case.params.players == 3
