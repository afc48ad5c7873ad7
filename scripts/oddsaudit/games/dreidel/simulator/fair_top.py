"""Dreidel with a fair top, at two random bits a spin and with no bias.

A game's opening, its first eight spins, is 16 bits with the first spin lowest. All openings are
drawn and counted, and then each distinct one is scored once by the rules. The tenth of the games
that have had no gimel by then are played on, one at a time, with fresh bits.
"""

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.games.dreidel.simulator.scoring import (
    GIMEL,
    Accounts,
    Floats,
    enter,
    gain,
    new_accounts,
    to_tally,
)
from oddsaudit.simulation.tally import Tally
from oddsaudit.simulation.words import Bits, bits_from, next_word

VERSION = 1  # raise it whenever a seed gives other games
SUPPORTS = {"players", "ante", "penalty", "nun", "gimel", "hay", "shin"}  # if the weights are equal
_OPENING = 8
_OPENINGS = 4**_OPENING
_SPINS_IN_A_WORD = 32


def simulate(params: Parameters, games: int, rng: np.random.Generator) -> Tally:
    accounts = new_accounts(params)
    first_pot, penalty = float(params.players * params.ante), float(params.penalty)
    _play(first_pot, penalty, games, bits_from(rng), accounts)
    return to_tally(params, games, accounts)


@kernel
def _play(first_pot: float, penalty: float, games: int, bits: Bits, accounts: Accounts) -> None:
    """Play so many games, and enter them in the accounts."""
    players = len(accounts.sums)
    after_opening, winnings = np.empty(players), np.empty(players)
    next_to_spin = u64(_OPENING % players)
    drawn = _draw_openings(games, bits)

    for opening in range(_OPENINGS):
        if drawn[opening] == 0:
            continue
        for seat in range(players):
            after_opening[seat] = 0.0
        spins, pot, _, over = _spin(
            u64(opening), _OPENING, first_pot, penalty, u64(0), after_opening
        )
        if over:
            enter(accounts, after_opening, spins, drawn[opening])
            continue
        for _ in range(drawn[opening]):
            for seat in range(players):
                winnings[seat] = after_opening[seat]
            spins = _OPENING + _play_on(pot, penalty, next_to_spin, winnings, bits)
            enter(accounts, winnings, spins, 1)


@step
def _draw_openings(games: int, bits: Bits) -> NDArray[np.uint32]:
    """Draw an opening for each game, four to a word, and count the games with each."""
    drawn = np.zeros(_OPENINGS, np.uint32)
    for _ in range(games // 4):
        word = next_word(bits)
        for shift in range(0, 64, 16):
            drawn[np.uint16(word >> u64(shift))] += 1
    for _ in range(games % 4):
        drawn[np.uint16(next_word(bits))] += 1
    return drawn


@step
def _play_on(pot: float, penalty: float, seat: u64, winnings: Floats, bits: Bits) -> int:
    """Spin until a gimel, and return how many spins that took."""
    total, over = 0, False
    while not over:
        word = next_word(bits)
        spins, pot, seat, over = _spin(word, _SPINS_IN_A_WORD, pot, penalty, seat, winnings)
        total += spins
    return total


@step
def _spin(
    faces: u64, most: int, pot: float, penalty: float, seat: u64, winnings: Floats
) -> tuple[int, float, u64, bool]:
    """Play up to `most` of these faces. Return the spins, pot, next seat and whether it is over."""
    spins, over = 0, False
    while spins < most and not over:
        face = faces & u64(3)
        won = gain(face, pot, penalty)
        winnings[seat] += won
        pot -= won
        faces >>= u64(2)
        seat = seat + u64(1) if np.int64(seat) + 1 < len(winnings) else u64(0)
        spins += 1
        over = bool(face == u64(GIMEL))
    return spins, pot, seat, over
