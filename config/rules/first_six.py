"""First six

The players roll a die in turn, and the first to roll a six wins.
"""

# What a game scores. A chance happens at most once, a count goes up in whole steps, and a mean is
# any amount. With "by seat", each player has their own.
METRICS = {"wins": "chance by seat", "rolls": "count"}


# Arguments other than state, rng and score are the game's parameters.
def start(players: int = 2):
    # The state is all that the next turn must know: any value that cannot change, such as a tuple.
    return 1  # whose turn it is


def turn(state, rng, score, players, sides: int = 6):
    seat = state
    score("rolls")
    # All chance comes from rng: choice, choices, randint, randrange, sample and shuffle.
    if rng.randint(1, sides) == sides:
        score("wins", seat=seat)
        return None  # the game is over
    return seat % players + 1  # the next state
