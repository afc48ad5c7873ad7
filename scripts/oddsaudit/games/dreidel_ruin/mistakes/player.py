"""Dreidel to the last coin under any rules, with a switch for each bug."""

from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, lean_step, step
from oddsaudit.games.dreidel_ruin.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Tally, by_seat, from_outcomes
from oddsaudit.simulation.words import Bits, bits_from, next_word

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

SUPPORTS = {"players", "coins", "stacks", "half", "out", "nun", "gimel", "hay", "shin"}
SUPPORTS |= {"ante", "penalty", "refill_at", "ante_every"}
# Under some bugs a game hardly ever ends. It is given up, with no winner, at this many times
# the typical length.
_PATIENCE = 200


class RuinFault(IntEnum):
    """The bug that the player is to have. `BUGS` describes each."""

    NONE = 0
    SECOND_SEAT_STARTS = 1
    SHIN_VANISHES = 2
    CUT_SHORT = 3
    RICHEST_WINS_AT_CAP = 4
    ELIMINATED_RETURN = 5
    ELIMINATED_TAKE = 6
    ELIMINATED_COUNTED = 7
    BROKE_PAY = 8
    ANTE_ON_CREDIT = 9
    FIRST_POT_FREE = 10
    LAST_SPIN_UNCOUNTED = 11


class RuinRules(NamedTuple):
    """The top, the house rules and the longest game, as plain numbers."""

    thresholds: tuple[float, float, float]  # where gimel, hay and shin start
    ante: int
    penalty: int
    refill_at: int
    ante_every_spin: bool
    ante_every_round: bool
    half_up: bool
    out_at_zero: bool
    most_spins: int


def simulate(
    fault: RuinFault, cap: int, params: Parameters, games: int, rng: np.random.Generator
) -> Tally:
    """Play so many games with this bug. The two bugs with a cap stop a game after `cap` spins."""
    params.require(SUPPORTS)
    stacks, players = np.array(params.starting_coins), params.players
    rules = _rules(fault, cap, params)
    winner, spins, first_exit = _play(fault, rules, stacks, games, bits_from(rng))
    if fault == RuinFault.LAST_SPIN_UNCOUNTED:
        spins, first_exit = spins - 1, first_exit - 1
    wins = np.bincount(winner, minlength=players + 1)
    lengths = {Key("spins"): from_outcomes(spins), Key("first_exit"): from_outcomes(first_exit)}
    hits = by_seat("wins", wins[:players]) | {Key("no_winner"): int(wins[players])}
    return Tally(games, hits, histograms=lengths)


def _rules(fault: RuinFault, cap: int, params: Parameters) -> RuinRules:
    gimel, hay, shin, _ = map(float, accumulate(params.top))
    is_capped = fault in (RuinFault.CUT_SHORT, RuinFault.RICHEST_WINS_AT_CAP)
    return RuinRules(
        (gimel, hay, shin),
        params.ante,
        params.penalty,
        params.refill_at,
        ante_every_spin=params.ante_every == "spin",
        ante_every_round=params.ante_every == "round",
        half_up=params.half == "up",
        out_at_zero=params.out == "at_zero",
        most_spins=cap if is_capped else int(_PATIENCE * (params.typical_spins() + 10)),
    )


@kernel
def _play(fault: RuinFault, rules: RuinRules, stacks: Numbers, games: int, bits: Bits) -> Numbers:
    """Play the games. Return a column for each: winner, spins, and spins until someone left."""
    results = np.empty((3, games), np.int64)
    hands, is_in = np.empty_like(stacks), np.empty(len(stacks), np.bool_)
    for game in range(games):
        for seat in range(len(stacks)):
            hands[seat] = stacks[seat] - (0 if fault == RuinFault.FIRST_POT_FREE else rules.ante)
            is_in[seat] = True
        spins, first_exit = _spin_to_the_end(fault, rules, hands, is_in, bits)
        results[0, game] = _winner(fault, hands, is_in)
        results[1, game], results[2, game] = spins, first_exit or spins
    return results


@lean_step
def _spin_to_the_end(
    fault: RuinFault, rules: RuinRules, hands: Numbers, is_in: Flags, bits: Bits
) -> tuple[int, int]:
    """Play one game. Return its spins, and those until someone left (0 if nobody did)."""
    players = left = len(hands)
    everyone_spins = RuinFault.ELIMINATED_RETURN <= fault <= RuinFault.ELIMINATED_COUNTED
    pot, seat = players * rules.ante, int(fault == RuinFault.SECOND_SEAT_STARTS)
    spins = first_exit = 0
    while left > 1 and spins < rules.most_spins:
        if is_in[seat] or everyone_spins:
            spins += 1
            if is_in[seat] or fault != RuinFault.ELIMINATED_COUNTED:
                pot = _take_turn(fault, rules, hands, is_in, seat, pot, bits)
            left = _still_in(is_in, 0)
            if left < players and not first_exit:
                first_exit = spins
        seat = seat + 1 if seat + 1 < players else 0
    return spins, first_exit


@lean_step
def _take_turn(
    fault: RuinFault,
    rules: RuinRules,
    hands: Numbers,
    is_in: Flags,
    seat: int,
    pot: int,
    bits: Bits,
) -> int:
    """Play one seat's spin and any ante after it, and return the new pot."""
    point = np.int64(next_word(bits) >> np.uint64(11)) * 2.0**-53
    gimel, hay, shin = rules.thresholds
    if point >= shin:
        paid = _pay(fault, rules, hands, is_in, seat, rules.penalty)
        pot += 0 if fault == RuinFault.SHIN_VANISHES else paid
    elif point >= gimel:
        taken = (pot + rules.half_up) // 2 if point >= hay else pot
        hands[seat], pot = hands[seat] + taken, pot - taken
        if taken and fault == RuinFault.ELIMINATED_RETURN:
            is_in[seat] = True
    ends_round = rules.ante_every_round and not _still_in(is_in, seat + 1)
    is_ante_due = pot <= rules.refill_at or rules.ante_every_spin or ends_round
    if is_ante_due and _still_in(is_in, 0) > 1:
        for payer in range(len(hands)):
            if fault == RuinFault.ANTE_ON_CREDIT and is_in[payer]:
                hands[payer], pot = hands[payer] - rules.ante, pot + rules.ante
            else:
                pot += _pay(fault, rules, hands, is_in, payer, rules.ante)
    return pot


@lean_step
def _pay(
    fault: RuinFault, rules: RuinRules, hands: Numbers, is_in: Flags, seat: int, owed: int
) -> int:
    """Make a seat pay, and return what the pot gets. Whoever is short pays all, and leaves."""
    if not (is_in[seat] and owed):
        return 0
    paid = max(0, min(owed, int(hands[seat])))
    hands[seat] -= paid
    is_in[seat] = paid == owed and not (rules.out_at_zero and hands[seat] == 0)
    return owed if fault == RuinFault.BROKE_PAY else paid


@lean_step
def _still_in(is_in: Flags, first_seat: int) -> int:
    """Count the players who are still in, from this seat on."""
    count = 0
    for seat in range(first_seat, len(is_in)):
        count += is_in[seat]
    return count


@step
def _winner(fault: RuinFault, hands: Numbers, is_in: Flags) -> int:
    """Return the winner's seat from 0, or the number of players if nobody has won."""
    left = _still_in(is_in, 0)
    if left > 1 and fault == RuinFault.RICHEST_WINS_AT_CAP:
        return int(np.argmax(hands))
    return int(np.argmax(is_in)) if left == 1 else len(hands)
