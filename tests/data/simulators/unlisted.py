"""Simulators with ten bugs that are in no catalogue, sharing no code with oddsaudit.

They measure what `check` says of a bug that nobody foresaw, so none of them may be added to a
game's known mistakes. Each function plays rightly when it is given any other bug's name.
"""

import random


def dreidel(bug, players=4):
    """Play for one pot.

    hay_takes_a_third: hay takes a third of the pot.
    fifth_face: randint includes its upper end, and the extra face falls through to shin.
    turns_backwards: after seat 1 comes the last seat.
    """
    money, pot, seat, spins = [0] * players, players, 0, 0
    while True:
        spins += 1
        face = random.randint(0, 4 if bug == "fifth_face" else 3)
        if face == 0:
            money[seat] += pot
            winnings = {f"winnings_{place}": won for place, won in enumerate(money, 1)}
            return {"takes_pot": seat + 1, "spins": spins, **winnings}
        if face == 1:
            gain = 0
        elif face == 2:
            gain = pot / (3 if bug == "hay_takes_a_third" else 2)
        else:
            gain = -1
        money[seat] += gain
        pot -= gain
        seat = (seat + (-1 if bug == "turns_backwards" else 1)) % players


def dreidel_ruin(bug, players=3, coins=3):
    """Play to the last coin.

    counter_from_one: the counter of spins starts at 1.
    gimel_spins_again: whoever spins gimel keeps the top.
    taker_antes_nothing: whoever emptied the pot is left out of the next ante.
    """
    purses = dict.fromkeys(range(players), coins - 1)
    pot, seat, spins, first_exit = players, 0, int(bug == "counter_from_one"), None

    def collect(payer):
        if purses[payer] == 0:
            del purses[payer]
            return 0
        purses[payer] -= 1
        return 1

    while len(purses) > 1:
        spins += 1
        face = random.choice("NGHS")
        if face == "S":
            pot += collect(seat)
        elif face != "N":
            taken = pot if face == "G" else (pot + 1) // 2
            purses[seat] += taken
            pot -= taken
        if pot == 0:
            spared = seat if bug == "taker_antes_nothing" else None
            pot = sum(collect(payer) for payer in list(purses) if payer != spared)
        if first_exit is None and len(purses) < players:
            first_exit = spins
        if not (face == "G" and bug == "gimel_spins_again"):
            seat = min(purses, key=lambda other: (other - seat - 1) % players)
    return {"winner": min(purses) + 1, "spins": spins, "first_exit": first_exit}


def old_maid(bug, players=3, pairs=5):
    """Play Old Maid; the maid is card -1.

    newest_card_drawn: in the first round, the drawer takes the card that the neighbour got last.
    loser_one_seat_on: the seat after the loser's is reported.
    """
    hands = [[] for _ in range(players)]

    def receive(seat, card):
        if card in hands[seat]:
            hands[seat].remove(card)
        else:
            hands[seat].append(card)

    deck = [*range(pairs), *range(pairs), -1]
    random.shuffle(deck)
    for position, card in enumerate(deck):
        receive(position % players, card)
    order, turns, picks = [seat for seat in range(players) if hands[seat]], 0, 0
    while len(order) > 1:
        offered = hands[order[-1]]
        # Without a limit, two players could hand the newest card to and fro for ever.
        is_newest = bug == "newest_card_drawn" and turns < players
        card = offered.pop(-1 if is_newest else random.randrange(len(offered)))
        receive(order[0], card)
        turns, picks = turns + 1, picks + (card == -1)
        order = [seat for seat in order[1:] + order[:1] if hands[seat]]
    loser = (order[0] + (bug == "loser_one_seat_on")) % players
    return {"loser": loser + 1, "turns": turns, "maid_picks": picks}


def first_six(bug, players=3):
    """Play config/rules/first_six.py.

    five_sided_die: randrange leaves out its upper end, and the highest face wins.
    round_played_out: the others still roll after the first six, and their rolls are counted.
    """
    sides, rolls = 5 if bug == "five_sided_die" else 6, 1
    while random.randint(1, sides) != sides:
        rolls += 1
    winner = (rolls - 1) % players + 1
    if bug == "round_played_out":
        rolls += players - winner
    return {"wins": winner, "rolls": rolls}


def games(bug, count, seed, game):
    random.seed(seed)
    play = {each.__name__: each for each in (dreidel, dreidel_ruin, old_maid, first_six)}[game]
    for _ in range(count):
        yield play(bug)
