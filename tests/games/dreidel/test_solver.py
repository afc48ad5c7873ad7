from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from oddsaudit.base.errors import InputError
from oddsaudit.games.dreidel import article
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.solver import solve
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_case
from oddsaudit.simulation.blocks import Experiment, play
from oddsaudit.theory.values import EVERYTHING

FACES = "nun", "gimel", "hay", "shin"
rules = st.fixed_dictionaries(
    {
        "players": st.integers(2, 4),
        "ante": st.sampled_from([1, 3, "1/2"]),
        "penalty": st.sampled_from([1, 0, "5/2"]),
        **{face: st.sampled_from([1, 0, 2, 7]) for face in FACES},
    }
)


def every_game(params, spins):
    """The chance and the winnings of each run of spins, cut off after `spins`."""
    first_pot = params.players * params.ante
    games = [(Fraction(1), first_pot, (0,) * params.players)]
    for spin in range(spins):
        later, seat = [], spin % params.players
        for chance, pot, won in games:
            gains = 0, pot, pot / 2, -params.penalty
            for face, share, gain in zip(FACES, params.top, gains, strict=True):
                after = (*won[:seat], won[seat] + gain, *won[seat + 1 :])
                if face == "gimel" and not params.stop_after:
                    yield chance * share, after
                elif share:
                    later.append(
                        (chance * share, first_pot if face == "gimel" else pot - gain, after)
                    )
        games = later
    yield from ((chance, won) for chance, _, won in games)


def moments(games, seat):
    mean = sum(chance * won[seat] for chance, won in games)
    return mean, *(sum(chance * (won[seat] - mean) ** k for chance, won in games) for k in (2, 4))


@settings(max_examples=40)
@given(rules, st.integers(1, 5))
def test_a_fixed_number_of_spins_equals_the_enumeration_of_all_runs(given_rules, spins):
    assume(any(given_rules[face] for face in FACES))
    params = Parameters(**given_rules, stop_after=spins)
    games = list(every_game(params, spins))
    for (_, seat), value in solve(params, EVERYTHING).items():
        mean, variance, fourth = moments(games, seat - 1)
        assert (value.mean, value.variance) == (mean, variance)
        if variance:
            assert value.kurtosis == pytest.approx(float(fourth / variance**2))


@pytest.mark.parametrize("players", [2, 3])
def test_the_endless_game_is_the_limit_of_the_enumeration(players):
    # Seven spins leave out one game in 10¹⁰.
    params = Parameters(players=players, nun=2, gimel=200, hay=3, shin=3, penalty=2)
    games, solution = list(every_game(params, 7)), solve(params, EVERYTHING)
    for seat in range(players):
        value, (mean, variance, fourth) = solution[Key("winnings", seat + 1)], moments(games, seat)
        found = float(value.mean), float(value.variance), value.kurtosis
        assert found == pytest.approx((mean, variance, fourth / variance**2), rel=1e-5)


@settings(max_examples=40)
@given(rules)
def test_money_is_conserved_and_someone_takes_the_pot(given_rules):
    assume(given_rules["gimel"])
    case = parse_case("dreidel", " ".join(f"{k}={v}" for k, v in given_rules.items()))
    solution, tally = solve(case.params, EVERYTHING), play(Experiment(case, 300))
    winnings, takes = (case.keys_of(case.metrics[name]) for name in ("winnings", "takes_pot"))
    antes = case.params.players * case.params.ante
    assert sum(solution[key].mean for key in winnings) == antes
    assert sum(tally.mean(key) for key in winnings) == pytest.approx(antes)
    assert sum(solution[key].mean for key in takes) == 1
    assert sum(tally.hits[key] for key in takes) == 300
    law = solution[Key("spins")].law
    assert float(sum(law.chances) + law.tail) == pytest.approx(1, abs=1e-12)


def test_nahins_feinermans_and_trachtenbergs_statements_hold():
    statements = [*article.check_nahin(), *article.check_literature()]
    assert [statement.verdict for statement in statements] == ["holds"] * 5


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("players=4 gimel=0", "never ends"),
        ("players=4 gimel=1e-9", "at least once in 1000"),
        ("players=4 nun=0 gimel=0 hay=0 shin=0 stop_after=3", "above 0"),
        ("players=4 ante=0", "ante must be from"),
        ("players=201", "from 2 to 200"),
    ],
)
def test_games_that_cannot_be_played_are_refused(label, cause):
    with pytest.raises(InputError, match=cause):
        parse_case("dreidel", label)
