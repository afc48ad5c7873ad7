"""A race whose states seldom repeat: each player's rolls so far are part of the state"""

METRICS = {"wins": "chance by seat", "rolls": "count"}


def start(players: int = 2):
    return ((),) * players, 0


def turn(state, rng, score, players, goal: int = 60):
    rolls, me = list(state[0]), state[1]
    score("rolls")
    rolls[me] += (rng.randint(1, 6),)
    if sum(rolls[me]) >= goal:
        return score("wins", seat=me + 1)
    return tuple(rolls), (me + 1) % players
