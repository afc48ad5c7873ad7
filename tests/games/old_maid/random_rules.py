"""Every rule of Old Maid, in random combination."""

from hypothesis import strategies as st

from oddsaudit.games.old_maid.parameters import Parameters


@st.composite
def random_games(draw, most_cards):
    """`most_cards` gives the largest deck for a number of players."""
    players = draw(st.just(2) | st.integers(2, 8))
    rules = {
        "deck": draw(st.sampled_from(["pairs", "queen", "joker"])),
        "draw_from": draw(st.sampled_from(["previous", "next"])),
        "first": draw(st.integers(1, players)),
    }
    if rules["deck"] != "pairs":
        rules["ranks"] = draw(st.integers(1, most_cards(players) // 4))
    else:
        rules["pairs"] = draw(st.integers(0, most_cards(players) // 2))
        if players == 2 and (holder := draw(st.integers(0, 2))):
            rules["holder"] = holder
    return Parameters(players=players, **rules)


def solvable_games():
    return random_games(lambda players: {2: 53, 3: 43}.get(players, 72 // players))
