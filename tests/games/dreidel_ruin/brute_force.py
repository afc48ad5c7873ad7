"""The game with every seat named, in fractions, sharing nothing with the product's chain."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

FACES = ("nun", "gimel", "hay", "shin")


class Table(NamedTuple):
    hands: tuple  # None for a player who has left
    pot: int
    turn: int

    @property
    def seats_in(self):
        return [seat for seat, hand in enumerate(self.hands) if hand is not None]


def opening(params):
    stacks = params.stacks or [params.coins] * params.players
    return Table(tuple(coins - params.ante for coins in stacks), params.players * params.ante, 0)


def charged(table, seats, due, params):
    hands, pot = list(table.hands), table.pot
    for seat in seats:
        paid = min(hands[seat], due)
        hands[seat], pot = hands[seat] - paid, pot + paid
        if paid < due or (params.out == "at_zero" and hands[seat] == 0):
            hands[seat] = None
    return Table(tuple(hands), pot, table.turn)


def after(table, face, params):
    """When the game is over, the turn is the winner's, or None."""
    hands, pot, turn = list(table.hands), table.pot, table.turn
    odd_coin = pot % 2 if params.half == "up" else 0
    taken = {"gimel": pot, "hay": pot // 2 + odd_coin}.get(face, 0)
    hands[turn] += taken
    table = Table(tuple(hands), pot - taken, turn)
    if face == "shin":
        table = charged(table, [turn], params.penalty, params)
    scheduled = {"never": False, "spin": True, "round": max(table.seats_in) <= turn}
    if len(table.seats_in) > 1 and (scheduled[params.ante_every] or table.pot <= params.refill_at):
        table = charged(table, table.seats_in, params.ante, params)
    in_order = [seat for seat in table.seats_in if seat > turn] + table.seats_in + [None]
    return table._replace(turn=in_order[0])


def moves(params, until=1):
    """For each table that has more than `until` players, the chances of the next ones."""
    found, waiting = {}, [opening(params)]
    top = params.top._asdict()
    while waiting:
        table = waiting.pop()
        if table not in found and len(table.seats_in) > until:
            found[table] = Counter()
            for face in filter(top.get, FACES):
                found[table][after(table, face, params)] += top[face]
            waiting.extend(found[table])
    return found


def surely_ends(params):
    """Whether the end can be reached from every table that can be reached."""
    following = moves(params)
    earlier = {}
    for table, nexts in following.items():
        for next_table in nexts:
            earlier.setdefault(next_table, []).append(table)
    waiting = [table for table in earlier if table not in following]
    stuck = set(following)
    while waiting:
        freed = stuck.intersection(earlier.get(waiting.pop(), ()))
        stuck -= freed
        waiting.extend(freed)
    return not stuck


def outcome(params, until=1):
    """The chance of each last table, and under "spins" the mean length, by eliminating tables."""
    rows = {table: Counter({**row, "spins": 1}) for table, row in moves(params, until).items()}
    rows["start"] = Counter({opening(params): 1})
    for table in sorted(rows.keys() - {"start"}, key=lambda t: (-t.pot, str(t))):
        row = rows.pop(table)
        leaves = 1 - Fraction(row.pop(table, 0))
        for other in rows.values():
            if table in other:
                visits = other.pop(table) / leaves
                for target, chance in row.items():
                    other[target] += visits * chance
    return rows["start"]


def length_chances(params, levels, until=1):
    """The chances that the game takes 0, 1, ... spins."""
    following = moves(params, until)
    now, chances = Counter({opening(params): Fraction(1)}), []
    for _ in range(levels):
        chances.append(sum(chance for table, chance in now.items() if table not in following))
        later = Counter()
        for table, chance in now.items():
            for next_table, step in following.get(table, {}).items():
                later[next_table] += chance * step
        now = later
    return chances
