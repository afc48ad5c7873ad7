"""Dreidel under any rules, with a switch for each bug."""

from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.base.compiled import kernel, step
from oddsaudit.games.dreidel.parameters import Parameters
from oddsaudit.model.game import Key
from oddsaudit.simulation.tally import Sums, Tally, by_seat, from_counts
from oddsaudit.simulation.words import Bits, bits_from, next_word

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Thresholds = tuple[float, float, float]

SUPPORTS = {"players", "ante", "penalty", "nun", "gimel", "hay", "shin", "stop_after"}
_NUN, _HAY, _SHIN, _GIMEL = range(4)
_LOADING = 1.001
_LONGEST_IN_MEANS = 250  # a longer game has a chance below 10⁻¹⁰⁰, and would be cut there


class DreidelFault(IntEnum):
    """The bug that the player is to have. `BUGS` describes each."""

    NONE = 0
    HALF_POT_ROUNDED = 1
    SHIN_UNPAID = 2
    CUT_SHORT = 3
    LOADED_TOP = 4
    HALF_POT_FLOORED = 5
    SHIN_VANISHES = 6
    NET_OF_ANTE = 7
    SECOND_SEAT_STARTS = 8
    LAST_SPIN_UNCOUNTED = 9
    FACES_MIXED_UP = 10
    POT_LEFT_EMPTY = 11


class PotRules(NamedTuple):
    """The top, the stakes and the end of a game, as plain numbers."""

    thresholds: Thresholds  # where hay, shin and gimel start
    ante: float
    penalty: float
    most_spins: int
    gimel_ends: bool


def simulate(
    fault: DreidelFault, cap: int, params: Parameters, games: int, rng: np.random.Generator
) -> Tally:
    """Play so many games with this bug. CUT_SHORT stops a game after `cap` spins."""
    unkept = np.empty((0, params.players))
    ledger, takes_pot, lengths = _play(
        fault, _rules(fault, cap, params), games, bits_from(rng), unkept
    )
    sums = {Key("winnings", seat): Sums.of(*row) for seat, row in enumerate(ledger.tolist(), 1)}
    if params.stop_after:
        return Tally(games, sums=sums)
    return Tally(games, by_seat("takes_pot", takes_pot), sums, {Key("spins"): from_counts(lengths)})


def amounts(
    fault: DreidelFault, cap: int, params: Parameters, games: int, rng: np.random.Generator
) -> dict[str, Floats]:
    """Play like `simulate`, but return the winnings of every game and seat, not their sums."""
    kept = np.empty((games, params.players))
    _play(fault, _rules(fault, cap, params), games, bits_from(rng), kept)
    return {"winnings": kept}


def _rules(fault: DreidelFault, cap: int, params: Parameters) -> PotRules:
    """Put the rules into plain numbers, with the bug built in if it changes one of them."""
    params.require(SUPPORTS)
    top = params.top
    if fault == DreidelFault.FACES_MIXED_UP:
        top = top._replace(hay=top.shin, shin=top.hay)
    most_spins = params.stop_after or int(_LONGEST_IN_MEANS / top.gimel)
    if fault == DreidelFault.CUT_SHORT:
        most_spins = min(most_spins, cap)
    others = 1.0  # what is left of the other faces' chances
    if fault == DreidelFault.LOADED_TOP and top.gimel < 1:
        others = (1 - _LOADING * top.gimel) / (1 - top.gimel)
    hay, shin, gimel = (others * start for start in accumulate([top.nun, top.hay, top.shin]))
    penalty = 0.0 if fault == DreidelFault.SHIN_UNPAID else float(params.penalty)
    return PotRules(
        (hay, shin, gimel), float(params.ante), penalty, most_spins, not params.stop_after
    )


@kernel
def _play(
    fault: DreidelFault, rules: PotRules, games: int, bits: Bits, kept: Floats
) -> tuple[Floats, Counts, Counts]:
    """Play the games. Return each seat's sums of winnings and squares, its pots, and the lengths.

    `kept` has a column for each seat, and gets the winnings of as many games as it has rows.
    """
    players = kept.shape[1]
    ledger, takes_pot = np.zeros((players, 2)), np.zeros(players, np.int64)
    lengths, winnings = np.zeros(rules.most_spins + 1, np.int64), np.empty(players)
    # By face: the share of the pot that the spinner takes, and what the spinner pays.
    share, fine = np.zeros(4), np.zeros(4)
    share[_HAY], share[_GIMEL], fine[_SHIN] = 0.5, 1.0, rules.penalty
    for game in range(games):
        for seat in range(players):
            winnings[seat] = -rules.ante if fault == DreidelFault.NET_OF_ANTE else 0.0
        pot, seat, spins = players * rules.ante, int(fault == DreidelFault.SECOND_SEAT_STARTS), 0
        while spins < rules.most_spins:
            face, spins = _spin(rules.thresholds, bits), spins + 1
            taken = _rounded(fault, face, share[face] * pot)
            winnings[seat] += taken - fine[face]
            pot += (0.0 if fault == DreidelFault.SHIN_VANISHES else fine[face]) - taken
            if face == _GIMEL:
                takes_pot[seat] += 1
                if rules.gimel_ends:
                    break
                pot = 0.0 if fault == DreidelFault.POT_LEFT_EMPTY else players * rules.ante
            seat = seat + 1 if seat + 1 < players else 0
        lengths[spins - (fault == DreidelFault.LAST_SPIN_UNCOUNTED)] += 1
        for seat in range(players):
            ledger[seat, 0] += winnings[seat]
            ledger[seat, 1] += winnings[seat] * winnings[seat]
            if game < len(kept):
                kept[game, seat] = winnings[seat]
    return ledger, takes_pot, lengths


@step
def _spin(thresholds: Thresholds, bits: Bits) -> int:
    """Spin the top once, and return the face."""
    point = np.int64(next_word(bits) >> np.uint64(11)) * 2.0**-53
    hay, shin, gimel = thresholds
    return int(point >= hay) + int(point >= shin) + int(point >= gimel)


@step
def _rounded(fault: DreidelFault, face: int, taken: float) -> float:
    """Round what a hay takes, if that is the bug."""
    if fault == DreidelFault.HALF_POT_ROUNDED and face == _HAY:
        return float(np.ceil(taken))
    if fault == DreidelFault.HALF_POT_FLOORED and face == _HAY:
        return float(np.floor(taken))
    return taken
