"""Dreidel to the last coin, sharing no code with oddsaudit. Three players have three coins each."""

import random


class Player:
    def __init__(self, name, coins):
        self.name, self.coins, self.playing = name, coins, True


class Game:
    def __init__(self, mistake, players, coins):
        self.mistake = mistake
        self.players = [Player(f"P{number + 1}", coins) for number in range(players)]
        self.pot = self.spins = 0
        if mistake == "first_pot_free":
            self.pot = players
        else:
            self.ante()

    def active(self):
        return [player for player in self.players if player.playing]

    def charge(self, player):
        if player.coins > 0:
            player.coins -= 1
            return 1
        player.playing = False
        return 1 if self.mistake == "broke_pay" else 0

    def ante(self):
        for player in self.active():
            if self.mistake == "ante_on_credit":
                player.coins -= 1
                self.pot += 1
            else:
                self.pot += self.charge(player)

    def spin(self, player):
        face = random.randrange(4)
        if face == 0 and player.playing:
            paid = self.charge(player)
            self.pot += 0 if self.mistake == "ruin_shin_vanishes" else paid
        elif face in (1, 2):
            kept = (self.pot + (self.mistake == "half=down")) // 2 if face == 1 else 0
            player.coins += self.pot - kept
            self.pot = kept
            player.playing = player.playing or self.mistake == "eliminated_return"
        if self.pot == 0:
            self.ante()

    def play(self):
        first_exit, queue = None, self.players[:]
        if self.mistake == "ruin_second_seat_starts":
            queue.append(queue.pop(0))
        while len(self.active()) > 1 and not (
            self.mistake.endswith("_at_cap") and self.spins == 80
        ):
            player = queue.pop(0)
            queue.append(player)
            if player.playing or self.mistake.startswith("eliminated"):
                self.spins += 1
            if player.playing or self.mistake in ("eliminated_return", "eliminated_take"):
                self.spin(player)
            if first_exit is None and len(self.active()) < len(self.players):
                first_exit = self.spins
        by_wealth = sorted(self.active(), key=lambda player: -player.coins)
        winner = by_wealth[0].name if by_wealth else None
        if self.mistake == "no_winner_at_cap" and len(self.active()) > 1:
            winner = None
        uncounted = self.mistake == "last_spin_uncounted"
        spins, first_exit = self.spins - uncounted, (first_exit or self.spins) - uncounted
        return {"winner": winner, "spins": spins, "first_exit": first_exit}


def games(mistake, count, seed, players=3, coins=3):
    random.seed(seed)
    for _ in range(count):
        yield Game(mistake, players, coins).play()
