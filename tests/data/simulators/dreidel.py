"""One pot of dreidel, sharing no code with oddsaudit: python dreidel.py MISTAKE GAMES SEED"""

import math
import random
import sys

PLAYERS = 4


def play(mistake, faces, rounds, starter):
    money = [-1 if mistake == "net_of_ante" else 0] * PLAYERS
    pot, spins, taker = PLAYERS, 0, None
    while spins < rounds * PLAYERS:
        if mistake == "cut_short" and spins == 15:
            break
        who = (starter + spins) % PLAYERS
        spins += 1
        face = random.choice(faces)
        if face == "G":
            money[who] += pot
            taker = who + 1
            if rounds == math.inf:
                break
            pot = 0 if mistake == "pot_left_empty" else PLAYERS
        elif face == "H":
            half = {"half_pot_floored": pot // 2, "half_pot_rounded": (pot + 1) // 2}
            money[who] += half.get(mistake, pot / 2)
            pot -= half.get(mistake, pot / 2)
        elif face == "S" and mistake != "shin_unpaid":
            money[who] -= 1
            pot += mistake != "shin_vanishes"
    return taker, spins - (mistake == "gimel_uncounted"), money


def games(mistake, count, seed, faces="NGHS", rounds=math.inf):
    random.seed(seed)
    if mistake == "faces_mixed_up":
        faces = faces.translate(str.maketrans("HS", "SH"))
    starter, purse = int(mistake == "second_seat_starts"), [0] * PLAYERS
    for number in range(count):
        if mistake == "reseeded" and number % 100 == 0:
            random.seed(seed)
        taker, spins, money = play(mistake, faces, rounds, starter)
        if mistake == "state_carried":
            starter = taker % PLAYERS
        if mistake == "running_totals":
            money = purse = [old + new for old, new in zip(purse, money, strict=True)]
        ending = {"takes_pot": taker, "spins": spins} if rounds == math.inf else {}
        yield ending | {f"winnings_{seat}": won for seat, won in enumerate(money, 1)}


if __name__ == "__main__":
    import csv

    out = csv.writer(sys.stdout)
    for number, game in enumerate(games(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))):
        out.writerows([game.values()] if number else [game.keys(), game.values()])
