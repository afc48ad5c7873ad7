"""Small games under random rules, for the property tests."""

from hypothesis import reject, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from tests.games.dreidel_ruin.brute_force import FACES

seeded = settings(derandomize=True, deadline=None, max_examples=50, database=None)


@st.composite
def small_games(draw):
    given = {
        "players": draw(st.integers(2, 4)),
        "coins": draw(st.integers(1, 3)),
        **{name: draw(st.sampled_from(values)) for name, values in Parameters.VARIANTS.items()},
        **{face: draw(st.sampled_from([1, 0, 2, 3, 10])) for face in FACES},
    }
    try:
        return Parameters(**given)
    except ValidationError:
        reject()
