"""Knockout dreidel

Everyone still in antes before each round, and again after a gimel. A player with no coins pays
nothing and spins on, and leaves only if they still have none when the round ends.
"""

METRICS = {"wins": "chance by seat", "rounds": "count"}


def start(players: int, coins: int):
    return (coins,) * players, 0, tuple(range(players)), 0  # purses, pot, who is in, whose turn


def turn(state, rng, score, round_ante: int = 1, gimel_ante: int = 2):
    purses, pot, playing, place = list(state[0]), *state[1:]
    me = playing[place]

    def collect(seats, due):
        paid = {seat: min(due, purses[seat]) for seat in seats}
        for seat in seats:
            purses[seat] -= paid[seat]
        return sum(paid.values())

    if place == 0:
        score("rounds")
        pot += collect(playing, round_ante)
    face = rng.choice(["nun", "gimel", "hay", "shin"])
    taken = {"gimel": pot, "hay": (pot + 1) // 2}.get(face, 0)
    purses[me] += taken
    pot -= taken
    if face == "gimel":
        pot += collect(playing, gimel_ante)
    if face == "shin":
        pot += collect([me], 1)

    if place + 1 < len(playing):
        return tuple(purses), pot, playing, place + 1
    playing = tuple(seat for seat in playing if purses[seat]) or playing  # all broke: all stay
    if len(playing) == 1:
        score("wins", seat=playing[0] + 1)
        return None
    return tuple(purses), pot, playing, 0
