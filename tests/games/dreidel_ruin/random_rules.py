"""Small games under random rules, for the property tests."""

from hypothesis import reject, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from oddsaudit.games.dreidel_ruin.parameters import Parameters
from tests.games.dreidel_ruin.brute_force import FACES

seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)


RULES = {
    "half": ("up", "down"),
    "out": ("cannot_pay", "at_zero"),
    "ante": (1, 0, 2),
    "penalty": (1, 0, 2, 3, 50),
    "refill_at": (0, 1, 3, 8),
    "ante_every": ("never", "round", "spin"),
}


@st.composite
def small_games(draw):
    given = {name: draw(st.sampled_from(values)) for name, values in RULES.items()}
    given |= {face: draw(st.sampled_from([1, 0, 2, 3, 10])) for face in FACES}
    least = max(1, given["ante"] + (given["out"] == "at_zero"))
    given["stacks"] = draw(st.lists(st.integers(least, least + 2), min_size=2, max_size=4))
    try:
        return Parameters(**given)
    except ValidationError:
        reject()
